"""Tables of stations or of moving observations, shaped as the CF conventions would have them."""

from pathlib import Path

from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.io.tables.table import Table
from strandline.catalog.io.tables.text import TextTable
from strandline.catalog.settings import Settings


def read_table(path: str, local: Path, settings: Settings) -> Table:
    with local.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if is_parquet or path.lower().endswith((".parquet", ".pq")):
        from strandline.catalog.io.tables.parquet import ParquetTable

        return ParquetTable(path, local, settings)
    return TextTable(path, local, settings)


def open_table(path: str, local: Path, settings: Settings) -> MemoryFile:
    from strandline.catalog.io.tables.layouts import arrange

    return arrange(read_table(path, local, settings))
