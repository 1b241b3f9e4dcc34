"""One Zarr array. Its chunks go straight through numcodecs, with no event loop in between."""

import base64
import itertools
import struct
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.base import is_numeric
from strandline.catalog.io.chunks import read_chunks
from strandline.catalog.io.decoding import Decoding
from strandline.catalog.io.raw import Index
from strandline.catalog.io.remote import Folder
from strandline.common.errors import StrandlineError

# Not every codec is safe on a stranger's data: "pickle" runs code.
_CODECS = {
    "adler32", "astype", "bitround", "blosc", "bz2", "crc32", "crc32c", "delta",
    "fixedscaleoffset", "fletcher32", "gzip", "lz4", "lzma", "packbits", "quantize", "shuffle",
    "vlen-bytes", "vlen-utf8", "zlib", "zstd",
}  # fmt: skip
_DIRECT_IN_VERSION_3 = {"bytes", "blosc", "gzip", "zstd"}
_TIME_UNITS = {
    "D": "days", "h": "hours", "m": "minutes", "s": "seconds",
    "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds",
}  # fmt: skip


@dataclass(frozen=True)
class ZarrArray:
    folder: Folder
    key: str
    dims: tuple[str, ...]
    shape: tuple[int, ...]
    chunk: tuple[int, ...]
    dtype: np.dtype[Any]
    attrs: dict[str, Any]
    fill: Any  # of a chunk that is absent; None for text
    codecs: list[dict[str, Any]] | None  # in the order of decoding; None: leave it to zarr
    key_start: tuple[str, ...] = ()
    separator: str = "."
    order: Any = "C"
    shard: tuple[int, ...] | None = None  # the chunks that share a file

    @classmethod
    def of_version_2(
        cls, folder: Folder, key: str, meta: Mapping[str, Any], attrs: Mapping[str, Any]
    ) -> "ZarrArray":
        attrs, dtype, fill = dict(attrs), np.dtype(meta["dtype"]), meta.get("fill_value")
        dims = _dimensions(folder, key, attrs.pop("_ARRAY_DIMENSIONS", None), meta["shape"])
        if dtype.kind in "mM":
            attrs |= _time_attributes(*np.datetime_data(dtype), is_date=dtype.kind == "M")
            dtype = np.dtype(f"{dtype.str[0]}i8")
        # xarray keeps the missing value here. But 0.0 is Zarr's own default, and is real data.
        elif fill is not None and is_numeric(dtype) and (dtype.kind, fill) != ("f", 0):
            attrs.setdefault("_FillValue", float(fill) if dtype.kind == "f" else fill)
        codecs = [meta.get("compressor"), *reversed(meta.get("filters") or [])]
        return cls(
            folder, key, dims, tuple(meta["shape"]), tuple(meta["chunks"]), dtype, attrs,
            (fill or 0) if is_numeric(dtype) else None,  # zarr omits zeros if there is no fill
            [codec for codec in codecs if codec],
            separator=meta.get("dimension_separator") or ".",
            order=meta.get("order", "C"),
        )  # fmt: skip

    @classmethod
    def of_version_3(cls, folder: Folder, key: str, meta: Mapping[str, Any]) -> "ZarrArray":
        attrs, fill = dict(meta.get("attributes", {})), meta["fill_value"]
        (kind, of_kind), (grid, of_grid), (naming, of_naming) = (
            _named(meta[part]) for part in ("data_type", "chunk_grid", "chunk_key_encoding")
        )
        if grid != "regular" or meta.get("storage_transformers"):
            raise StrandlineError(
                f"{folder.root}: {key} has irregular chunks or a storage transformer. "
                "Write it again without."
            )
        is_number = kind.startswith(("int", "uint", "float", "bool"))
        dtype = np.dtype(kind if is_number else object)
        if kind in ("numpy.datetime64", "numpy.timedelta64"):
            dtype, is_date = np.dtype(np.int64), "datetime" in kind
            attrs |= _time_attributes(of_kind["unit"], of_kind["scale_factor"], is_date=is_date)
        if dtype.kind == "f" and str(attrs.get("_FillValue")).endswith("="):  # as xarray spells it
            attrs["_FillValue"] = struct.unpack("<d", base64.b64decode(attrs["_FillValue"]))[0]
        chain = [*map(_named, meta["codecs"])]
        steps, codecs = dict(chain), None
        if is_number and steps.keys() <= _DIRECT_IN_VERSION_3 and not str(fill).startswith("0x"):
            dtype = dtype.newbyteorder(">" if steps["bytes"].get("endian") == "big" else "<")
            codecs = [{"id": name} for name, _ in reversed(chain[1:])]
        chunk, is_default = of_grid["chunk_shape"], naming == "default"
        return cls(
            folder, key, _dimensions(folder, key, meta.get("dimension_names"), meta["shape"]),
            tuple(meta["shape"]),
            tuple(steps.get("sharding_indexed", {}).get("chunk_shape", chunk)),
            dtype, attrs, fill, codecs,
            shard=tuple(chunk),
            key_start=("c",) if is_default else (),
            separator=of_naming.get("separator", "/" if is_default else "."),
        )  # fmt: skip

    def read(self, index: Index, keeps_outliers: bool = False) -> NDArray[Any]:
        decoding = self._decoding and replace(self._decoding, keeps_outliers=keeps_outliers)
        if self.codecs is not None:
            return read_chunks(self.dtype, self.chunk, index, self._load, decoding)
        raw = np.array(self._in_library.oindex[index] if index else self._in_library[...])
        raw = raw.astype(np.int64) if raw.dtype.kind in "mM" else raw
        return decoding.apply(raw) if decoding else raw

    def keys(self, index: Index) -> list[str]:
        touched = (
            np.unique(np.r_[entry] // length).tolist()
            for entry, length in zip(index, self.shard or self.chunk, strict=True)
        )
        return [self._key_of(position) for position in itertools.product(*touched)]

    def _key_of(self, position: tuple[int, ...]) -> str:
        return f"{self.key}/{self.separator.join((*self.key_start, *map(str, position))) or 0}"

    @cached_property
    def _decoding(self) -> Decoding | None:
        is_axis = self.dims == (self.key.rpartition("/")[2],)
        return Decoding.of(self.dtype, self.attrs, is_axis) if is_numeric(self.dtype) else None

    @cached_property
    def _in_library(self) -> Any:
        import zarr

        return zarr.open_array(self.folder.root, path=self.key, mode="r")

    @cached_property
    def _decoders(self) -> list[Any]:
        import numcodecs

        numcodecs.blosc.use_threads = False  # the caller's threads already fill the cores
        for codec in self.codecs or ():
            if codec["id"] not in _CODECS:
                raise StrandlineError(
                    f"{self.folder.root}: {self.key} uses the codec {codec['id']!r}, which is not "
                    "read. Write it again with Blosc or Zstandard."
                )
        return [numcodecs.get_codec(dict(codec)) for codec in self.codecs or ()]

    def _load(self, position: tuple[int, ...], into: NDArray[Any] | None) -> NDArray[Any] | None:
        key = self._key_of(position)
        data: Any = self.folder.get(key)
        if data is None:
            if self.fill is None:
                return None
            return np.broadcast_to(np.array(self.fill, self.dtype), self.chunk)
        for decoder in self._decoders:
            if decoder.codec_id == "blosc":
                # Blosc trusts its header, and would read past the end of a chunk that was cut.
                if len(data) < 16 or struct.unpack_from("<I", data, 12)[0] > len(data):
                    raise EOFError(f"the chunk {key} is incomplete")
                fits = into is not None and struct.unpack_from("<I", data, 4)[0] == into.nbytes
                if fits and len(self._decoders) == 1 and self.order == "C":
                    decoder.decode(data, into)
                    return into
            data = _decode(decoder, data)
        values = data if self.dtype.kind == "O" else np.frombuffer(data, self.dtype)
        return values.reshape(self.chunk, order=self.order)


def _named(part: Any) -> tuple[str, Mapping[str, Any]]:
    """The name and configuration of a codec or the like, which may be given by name alone."""
    return (part, {}) if isinstance(part, str) else (part["name"], part.get("configuration", {}))


def _time_attributes(unit: str, count: int, *, is_date: bool) -> dict[str, Any]:
    return {"units": _TIME_UNITS[unit] + " since 1970-01-01" * is_date, "scale_factor": count}


def _decode(decoder: Any, data: Any) -> Any:
    import lzma
    import zlib

    try:
        return decoder.decode(data)
    except (zlib.error, lzma.LZMAError) as error:
        raise ValueError(error) from error


def _dimensions(folder: Folder, key: str, names: Any, shape: list[int]) -> tuple[str, ...]:
    if len([*filter(None, names or ())]) != len(shape):
        raise StrandlineError(
            f"{folder.root}: {key} does not name its dimensions. Write the store with xarray."
        )
    return tuple(names or ())
