"""Choose the reader for a source."""

import bz2
import gzip
import os
import shutil
import tempfile
import weakref
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from strandline.catalog.io import netcdf3, netcdf4
from strandline.catalog.io.base import BaseFile, damaged, naming_faults
from strandline.catalog.io.downloads import Download
from strandline.catalog.io.file_names import ARRAY_SUFFIXES, PACKED_SUFFIXES, added_reader
from strandline.catalog.io.headers import KnownHeaders
from strandline.catalog.io.held import held_at, is_held
from strandline.catalog.io.plugins import open_with
from strandline.catalog.io.remote import is_single_file, is_url
from strandline.catalog.settings import Settings
from strandline.common.errors import EmptyFile, UnreadableFile

_GZIP, _BZIP2 = b"\x1f\x8b", b"BZh"


def open_source(
    source: Any, settings: Settings, known: KnownHeaders | None, downloads: Path | None
) -> BaseFile:
    if not isinstance(source, str | os.PathLike):
        from strandline.catalog.io.xarray_objects import XarrayFile

        return XarrayFile("the xarray object", source)
    if is_held(path := os.fspath(source)):
        return held_at(path).open(settings)
    with naming_faults(path):
        if not is_single_file(path) if is_url(path) else Path(path).is_dir():
            from strandline.catalog.io.zarr_store import ZarrStore

            return ZarrStore(path)
        if not is_url(path):
            return _open_file(path, Path(path), settings, known)
        download = Download(path, downloads)
        file = _open_file(path, download.path, settings, known)
        weakref.finalize(file, lambda _: None, download)  # the copy lasts as long as its reader
        return file


def _open_file(path: str, local: Path, settings: Settings, known: KnownHeaders | None) -> BaseFile:
    with local.open("rb", buffering=0) as file:
        signature = file.read(4)
    if not signature:
        raise EmptyFile(str(damaged(path, "it is empty")))
    if reader := added_reader(path):
        return open_with(reader, path, local)
    if path.lower().endswith(PACKED_SUFFIXES) and signature.startswith((_GZIP, _BZIP2)):
        return _open_unpacked(path, local, settings, is_gzip=signature.startswith(_GZIP))
    if signature == netcdf4.SIGNATURE:
        return netcdf4.Netcdf4File(path, local, known)
    if signature in netcdf3.SIGNATURES:
        return netcdf3.Netcdf3File(path, local)
    if signature == b"PK\x03\x04" and path.lower().endswith(ARRAY_SUFFIXES):
        raise UnreadableFile(
            f"{path} is a ZIP archive, as the Climate Data Store sends under any name. Unzip it, "
            "and ingest what it holds."
        )
    if signature == b"GRIB" or ".grb" in path[-5:].lower() or ".grib" in path[-6:].lower():
        from strandline.catalog.io.grib import GribFile

        return GribFile(path, local)
    if path.lower().endswith(ARRAY_SUFFIXES):
        if netcdf4.follows_user_block(local):
            return netcdf4.Netcdf4File(path, local, known)
        raise damaged(path, "it does not begin as NetCDF does")
    if path.lower().endswith(".cnv"):
        from strandline.catalog.sources.seabird import open_cnv

        return open_cnv(path, local)
    from strandline.catalog.io.tables import open_table

    return open_table(path, local, settings)


def _open_unpacked(path: str, local: Path, settings: Settings, *, is_gzip: bool) -> BaseFile:
    """From a temporary copy, which lasts as long as its reader."""
    with ExitStack() as cleanup:
        copy = Path(
            cleanup.enter_context(tempfile.TemporaryDirectory(prefix="strandline-")), "copy"
        )
        unpack = gzip.GzipFile if is_gzip else bz2.BZ2File
        try:
            with unpack(local) as packed, copy.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        except (EOFError, zlib.error) as error:
            raise damaged(path, "it cannot be unpacked") from error
        file = _open_file(path, copy, settings, None)
        weakref.finalize(file, cleanup.pop_all().close)
        return file
