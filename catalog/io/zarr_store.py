"""Zarr stores, versions 2 and 3, on disk or behind a URL."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.base import BaseFile, Header, dtype_name, full_index
from strandline.catalog.io.raw import Index, RawVariable
from strandline.catalog.io.remote import Folder, is_url
from strandline.catalog.io.zarr_arrays import ZarrArray
from strandline.common.errors import StrandlineError


class ZarrStore(BaseFile):
    def __init__(self, path: str) -> None:
        self.path = path
        self._folder = Folder(path)

    def chunk_keys(self, name: str, index: Index | None = None) -> list[str]:
        array = self._arrays[name]
        return array.keys(full_index(index, array.shape))

    def _read_header(self) -> Header:
        root = self._document("zarr.json")
        attrs = root.get("attributes") if root else self._document(".zattrs")
        variables = {
            name: RawVariable(name, a.dims, a.shape, dtype_name(a.dtype), a.attrs, a.chunk)
            for name, a in self._arrays.items()
        }
        return Header(attrs or {}, variables)

    def _read(self, name: str, index: Index | None) -> NDArray[Any]:
        if name not in self._arrays:
            raise self._no_variable(name)
        array = self._arrays[name]
        return array.read(full_index(index, array.shape), self.keeps_outliers)

    @cached_property
    def _arrays(self) -> dict[str, ZarrArray]:
        """The root's arrays or, in a store with a group per variable, those of its groups."""
        if not any(self._document(marker) for marker in (".zgroup", "zarr.json")):
            raise StrandlineError(
                f"{self.path} is not a Zarr group: it has no .zgroup or zarr.json."
            )
        arrays = dict(self._arrays_in(""))
        if arrays:
            return arrays
        for group in self._children(""):
            if self._document(f"{group}/.zgroup") or self._document(f"{group}/zarr.json"):
                for name, array in self._arrays_in(f"{group}/"):
                    self._check_alike(arrays.setdefault(name, array), array)
        return arrays

    def _check_alike(self, first: ZarrArray, other: ZarrArray) -> None:
        if first is other:
            return
        if len(first.shape) <= 1 and first.attrs.get("units") == other.attrs.get("units"):
            one, two = (array.read(full_index(None, array.shape)) for array in (first, other))
            if np.array_equal(one, two):
                return
        raise StrandlineError(
            f"{self.path} holds both {first.key} and {other.key}. Ingest one group, by its path."
        )

    def _arrays_in(self, prefix: str) -> Iterator[tuple[str, ZarrArray]]:
        for name in self._children(prefix):
            key = prefix + name
            if meta := self._document(f"{key}/.zarray"):
                attrs = self._document(f"{key}/.zattrs") or {}
                yield name, ZarrArray.of_version_2(self._folder, key, meta, attrs)
            elif (meta := self._document(f"{key}/zarr.json")) and meta["node_type"] == "array":
                yield name, ZarrArray.of_version_3(self._folder, key, meta)

    def _children(self, prefix: str) -> list[str]:
        if self._consolidated is None:
            return self._folder.children(prefix)
        inside = (key.removeprefix(prefix) for key in self._consolidated if key.startswith(prefix))
        return sorted({key.partition("/")[0] for key in inside if "/" in key})

    def _document(self, key: str) -> Any:
        return self._parsed(key) if self._consolidated is None else self._consolidated.get(key)

    def _parsed(self, key: str) -> Any:
        text = self._folder.get(key)
        return None if text is None else json.loads(text)

    @cached_property
    def _consolidated(self) -> dict[str, Any] | None:
        """All metadata in one request. On disk the originals are as quick, and never stale."""
        if not is_url(self.path):
            return None
        if summary := self._parsed(".zmetadata"):
            return summary["metadata"]
        root = self._parsed("zarr.json") or {}
        if summary := root.get("consolidated_metadata"):
            nodes = {f"{key}/zarr.json": meta for key, meta in summary["metadata"].items()}
            return {"zarr.json": root, **nodes}
        return None
