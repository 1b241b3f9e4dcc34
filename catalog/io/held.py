"""xarray objects and DataFrames that are read where they are, in this process's memory.

Each has a path that no file has, so that entries, indexes and readers treat it as any other file.
"""

from __future__ import annotations

import secrets
import weakref
from typing import TYPE_CHECKING, Any

from strandline.common.errors import StrandlineError

if TYPE_CHECKING:
    from strandline.catalog.io.base import BaseFile
    from strandline.catalog.settings import Settings

_FOLDER = "/<memory>/"
_alive: weakref.WeakValueDictionary[str, Held] = weakref.WeakValueDictionary()


class Held:
    """Its `path` can be opened for as long as this object lives.

    The user may change data in place between two commands. With `is_watched`, `revision` shows it.
    """

    def __init__(self, data: Any, name: str, *, is_watched: bool = False) -> None:
        self.data, self._is_watched = data, is_watched
        ending = ".parquet" if is_frame(data) else ""
        self.path = f"{_FOLDER}{secrets.token_hex(4)}/{name}{ending}"
        _alive[self.path] = self

    def revision(self) -> int:
        """A number that changes when the values do."""
        from dask.base import tokenize

        return int(tokenize(self.data)[:12], 16) if self._is_watched else 0

    def open(self, settings: Settings) -> BaseFile:
        if is_frame(self.data):
            from strandline.catalog.io.tables.frames import open_frame

            return open_frame(self.path, self.data, settings)
        from strandline.catalog.io.xarray_objects import XarrayFile

        return XarrayFile(self.path, self.data)


def is_frame(source: Any) -> bool:
    """Whether it is a pandas DataFrame or Series. Asking imports nothing."""
    return hasattr(type(source), "iloc")


def is_in_memory(source: Any) -> bool:
    return hasattr(type(source), "to_netcdf") or is_frame(source)


def is_held(path: str) -> bool:
    return path.startswith(_FOLDER)


def held_at(path: str) -> Held:
    if (held := _alive.get(path)) is None:
        raise StrandlineError(
            f"{path} was ingested with keep=False, and is no longer in memory. Its runs stay. To "
            "score it anew, ingest it again with replace=True."
        )
    return held
