"""The headers of a run's NetCDF 4 files, without parsing hundreds of variables in each.

A file that lists the same variables as an earlier one has only those in use looked at anew.
The library takes 70 ms to parse a header of 300 variables, which is over a minute for a century
of monthly files.
"""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from strandline.catalog.io.base import LIBRARY_LOCK, Header
from strandline.catalog.io.raw import RawFile, RawVariable

_FEWEST_UNUSED = 20  # with fewer, the library's own parse is as quick
_LAYOUT = ("_Netcdf4Dimid", "_Netcdf4Coordinates")
_INTERNAL = {
    "CLASS", "NAME", "REFERENCE_LIST", "DIMENSION_LIST", "_NCProperties", "_nc3_strict",
}  # fmt: skip


class KnownHeaders:
    def __init__(self) -> None:
        self._in_use: dict[frozenset[str], list[str]] = {}  # by the names of all variables
        self._parsed: dict[object, Mapping[str, RawVariable]] = {}

    def learn(self, names: Collection[str], unused: Collection[str]) -> None:
        if len(unused) >= _FEWEST_UNUSED:
            self._in_use.setdefault(
                frozenset(names), [name for name in names if name not in unused]
            )

    def in_use(self, names: Collection[str]) -> list[str] | None:
        return self._in_use.get(frozenset(names))

    def header(self, path: Path, parse: Callable[[], Header]) -> Header:
        if not self._in_use:
            return parse()
        from h5py import h5, h5d, h5f, h5g

        from strandline.catalog.io.hdf5 import attributes_of, keys_of

        with LIBRARY_LOCK:
            file = h5f.open(os.fsencode(path), h5f.ACC_RDONLY)
            try:
                root, listed = h5g.open(file, b"/"), set[bytes]()
                root.links.iterate(listed.add, order=h5.ITER_NATIVE)
                names = frozenset(name.decode() for name in listed)
                known = max(filter(names.issuperset, [*self._in_use]), key=len, default=None)
                if known is None:
                    return parse()
                datasets = {
                    name: h5d.open(root, next(key for key in keys_of(name) if key in listed))
                    for name in self._in_use[known]
                }
                shapes = tuple(dataset.shape for dataset in datasets.values())
                fresh = {name: attributes_of(one, _INTERNAL) for name, one in datasets.items()}
                attrs = attributes_of(root, _INTERNAL)
            finally:
                file.close()
        layouts: list[Any] = [[own.pop(key, None) for key in _LAYOUT] for own in fresh.values()]
        # Older files do not say in an attribute how their dimensions are ordered.
        is_sure = all(
            dims is not None or len(set(shape)) == len(shape)
            for (_, dims), shape in zip(layouts, shapes, strict=True)
        )
        key = names, shapes, repr(layouts)
        if key not in self._parsed:
            header = parse()
            if is_sure and header.variables.keys() == known:
                self._parsed[key] = header.variables
            return header
        variables = self._parsed[key]
        changed = {name: replace(variables[name], attrs=own) for name, own in fresh.items()}
        return Header(attrs, {**variables, **changed})


class Narrowed:
    """A `RawFile` that lists only some of its variables, so that searches among them are short."""

    def __init__(self, file: RawFile, names: Collection[str]) -> None:
        self.path, self.attrs = file.path, file.attrs
        self.variables = {name: file.variables[name] for name in names}
        self.read, self.chunk_keys = file.read, file.chunk_keys
