"""Tables of stations or of moving observations, shaped as the CF conventions would have them."""

import gzip
import io
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import TextIO

from strandline.catalog.io.file_names import HARMONIE
from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.io.tables.table import Table
from strandline.catalog.io.tables.text import TextTable
from strandline.catalog.settings import Settings
from strandline.catalog.sources.cpt import is_cpt_grid, open_cpt
from strandline.catalog.sources.donar import as_level_rows, is_donar
from strandline.catalog.sources.ghcn import as_daily_rows, is_ghcn
from strandline.catalog.sources.mos import as_forecast_rows, is_mos
from strandline.catalog.sources.pcraster import open_tss
from strandline.catalog.sources.swat import as_dated_rows
from strandline.catalog.sources.vfld import open_vfld
from strandline.common.text import as_text

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: str, local: Path, settings: Settings) -> Table:
    with local.open("rb") as file:
        signature = file.read(4)
    if signature == b"PAR1" or path.lower().endswith((".parquet", ".pq")):
        from strandline.catalog.io.tables.parquet import ParquetTable

        return ParquetTable(path, local, settings)
    if signature in _WORKBOOKS:
        from strandline.catalog.io.tables.workbook import read_workbook

        return read_workbook(path, local, settings)
    if path.lower().endswith(".rch"):
        text = as_dated_rows(path, local)
        return TextTable(path, partial(io.StringIO, text), len(text), settings)
    encoding, size = settings.get("encoding"), local.stat().st_size
    is_packed = signature.startswith(_GZIP)  # about tenfold

    def opened() -> TextIO:
        return as_text(gzip.open(local) if is_packed else local.open("rb"), encoding)

    start = _start_of(local, is_packed=is_packed)
    for fits, rewritten in (
        (is_mos(start), as_forecast_rows),
        (is_ghcn(start.partition("\n")[0]), as_daily_rows),
        (is_donar(start), as_level_rows),
    ):
        if fits:
            with opened() as lines:
                text = rewritten(path, lines)
            return TextTable(path, partial(io.StringIO, text), len(text), settings)
    return TextTable(path, opened, 10 * size if is_packed else size, settings)


def _start_of(local: Path, *, is_packed: bool) -> str:
    with gzip.open(local) if is_packed else local.open("rb") as file:
        return file.read(1000).decode("latin-1")


def open_table(path: str, local: Path, settings: Settings) -> MemoryFile:
    from strandline.catalog.io.tables.layouts import arrange

    if HARMONIE.fullmatch(PureWindowsPath(path).name):
        return open_vfld(path, local)
    if path.lower().endswith(".tss"):
        return open_tss(path, local, settings)
    if is_cpt_grid(local):
        return open_cpt(path, local)
    return arrange(read_table(path, local, settings))
