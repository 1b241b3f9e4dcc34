"""Tables of stations or of moving observations, shaped as the CF conventions would have them."""

import gzip
from pathlib import Path

from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.io.tables.table import Table
from strandline.catalog.io.tables.text import TextTable
from strandline.catalog.settings import Settings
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
    encoding, size = settings.get("encoding"), local.stat().st_size
    if signature.startswith(_GZIP):  # which packs a table about tenfold
        return TextTable(path, lambda: as_text(gzip.open(local), encoding), 10 * size, settings)
    return TextTable(path, lambda: as_text(local.open("rb"), encoding), size, settings)


def open_table(path: str, local: Path, settings: Settings) -> MemoryFile:
    from strandline.catalog.io.tables.layouts import arrange

    return arrange(read_table(path, local, settings))
