"""One Zarr array. zarr reads its metadata; its chunks go straight through numcodecs.

Through zarr's event loop, the threads that read would wait for one another.
"""

import base64
import itertools
import lzma
import struct
import zlib
from dataclasses import replace
from functools import cached_property
from typing import Any

import numcodecs
import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.base import dtype_name, is_numeric
from strandline.catalog.io.chunks import read_chunks
from strandline.catalog.io.decoding import Decoding
from strandline.catalog.io.raw import Index, RawVariable
from strandline.catalog.io.remote import Folder
from strandline.common.errors import UnreadableFile

numcodecs.blosc.use_threads = False  # the caller's threads already fill the cores

# Not every codec is safe on a stranger's data: "pickle" runs code.
_CODECS = {
    "adler32", "astype", "bitround", "blosc", "bz2", "crc32", "crc32c", "delta",
    "fixedscaleoffset", "fletcher32", "gzip", "lz4", "lzma", "packbits", "quantize", "shuffle",
    "vlen-bytes", "vlen-utf8", "zlib", "zstd",
}  # fmt: skip
_TIME_UNITS = {
    "D": "days", "h": "hours", "m": "minutes", "s": "seconds",
    "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds",
}  # fmt: skip


class ZarrArray:
    """`array` is zarr's own, in the store at `folder`."""

    def __init__(self, folder: Folder, array: Any) -> None:
        self._folder, self._array, self.key = folder, array, array.path
        self._is_version_2 = array.metadata.zarr_format == 2
        self._dtype, self._chunk = array.dtype, array.chunks
        self._order: Any = array.order if self._is_version_2 else "C"
        attrs, dtype, fill = dict(array.attrs), array.dtype, array.fill_value
        dims = attrs.pop("_ARRAY_DIMENSIONS", None) or getattr(
            array.metadata, "dimension_names", ()
        )
        if len([*filter(None, dims or ())]) != array.ndim:
            raise UnreadableFile(
                f"{folder.root}: {self.key} does not name its dimensions. Write it with xarray."
            )
        if getattr(array.metadata, "storage_transformers", None):
            raise UnreadableFile(f"{folder.root}: {self.key} has a storage transformer.")
        if dtype.kind in "mM":
            unit, attrs["scale_factor"] = np.datetime_data(dtype)
            attrs["units"] = _TIME_UNITS[unit] + " since 1970-01-01" * (dtype.kind == "M")
            dtype = np.dtype(np.int64)
        elif self._is_version_2 and is_numeric(dtype):
            # xarray keeps the missing value here. But 0.0 is Zarr's own default, and is real data.
            if fill is not None and (dtype.kind, fill) != ("f", 0):
                attrs.setdefault("_FillValue", fill.item())
        elif dtype.kind == "f" and str(attrs.get("_FillValue")).endswith("="):  # as xarray has it
            attrs["_FillValue"] = struct.unpack("<d", base64.b64decode(attrs["_FillValue"]))[0]
        name, dims = array.basename, tuple(dims or ())
        self.variable = RawVariable(name, dims, array.shape, dtype_name(dtype), attrs, array.chunks)
        self._decoding = Decoding.of(dtype, attrs, dims == (name,)) if is_numeric(dtype) else None

    def read(self, index: Index, keeps_outliers: bool = False) -> NDArray[Any]:
        decoding = self._decoding and replace(self._decoding, keeps_outliers=keeps_outliers)
        array = self._array
        if self._decoders is not None and is_numeric(self._dtype):
            return read_chunks(self._dtype, self._chunk, index, self._load, decoding)
        raw = np.array(array.oindex[index] if index else array[...])
        raw = raw.astype(np.int64) if raw.dtype.kind in "mM" else raw
        return decoding.apply(raw) if decoding else raw

    def keys(self, index: Index) -> list[str]:
        """The files that hold a part."""
        touched = (
            np.unique(np.r_[entry] // length).tolist()
            for entry, length in zip(index, self._array.shards or self._array.chunks, strict=True)
        )
        return [self._key_of(position) for position in itertools.product(*touched)]

    def _key_of(self, position: tuple[int, ...]) -> str:
        return f"{self.key}/{self._array.metadata.encode_chunk_key(position)}"

    @cached_property
    def _decoders(self) -> list[Any] | None:
        """In the order of decoding. None: only zarr can read it, as with shards."""
        array = self._array
        if self._is_version_2:
            codecs = [*array.compressors, *reversed(array.filters)]
            for name in {codec.codec_id for codec in codecs} - _CODECS:
                raise UnreadableFile(
                    f"{self._folder.root}: {self.key} uses the codec {name!r}, which is not "
                    "read. Write it again with Blosc or Zstandard."
                )
            return codecs
        first, *rest = (codec.to_dict() for codec in array.metadata.codecs)
        is_plain = first["name"] == "bytes" and first.get("configuration") != {"endian": "big"}
        if not is_plain or {codec["name"] for codec in rest} - {"blosc", "gzip", "zstd"}:
            return None
        return [numcodecs.get_codec({"id": codec["name"]}) for codec in reversed(rest)]

    def _load(self, position: tuple[int, ...], into: NDArray[Any] | None) -> NDArray[Any]:
        key, decoders, order = self._key_of(position), self._decoders or [], self._order
        data: Any = self._folder.get(key)
        if data is None:  # zarr omits zeros if there is no fill
            return np.broadcast_to(np.array(self._array.fill_value or 0, self._dtype), self._chunk)
        for decoder in decoders:
            if decoder.codec_id == "blosc":
                # Blosc trusts its header, and would read past the end of a chunk that was cut.
                if len(data) < 16 or struct.unpack_from("<I", data, 12)[0] > len(data):
                    raise EOFError(f"the chunk {key} is incomplete")
                size = struct.unpack_from("<I", data, 4)[0]
                if into is not None and size == into.nbytes and not decoders[1:] and order == "C":
                    decoder.decode(data, into)
                    return into
            try:
                data = decoder.decode(data)
            except (zlib.error, lzma.LZMAError) as error:
                raise ValueError(error) from error
        return np.frombuffer(data, self._dtype).reshape(self._chunk, order=order)
