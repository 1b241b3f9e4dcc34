"""Open each supported format as a `RawFile`.

Importing this package loads no array library: each format is imported when a file needs it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathlib import Path

    from strandline.catalog.io.headers import KnownHeaders
    from strandline.catalog.io.raw import RawFile
    from strandline.catalog.settings import Settings


def open_raw(
    source: Any,
    settings: Settings | None = None,
    known: KnownHeaders | None = None,
    downloads: Path | None = None,
) -> RawFile:
    """Open a path, an fsspec URL or an xarray object. The format is told by the content.

    A remote file is kept in the folder `downloads`.
    """
    from strandline.catalog.io.opening import open_source
    from strandline.catalog.sources.towers import StationView

    return StationView(open_source(source, settings or {}, known, downloads), settings or {})
