"""A sheet of a workbook, read as the text table that it would be saved as."""

import csv
import io
import math
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from strandline.catalog.io.tables.text import TextTable
from strandline.catalog.settings import Settings
from strandline.common.errors import StrandlineError, unknown

MAX_CELLS = 20_000_000  # of a sheet, which is held in memory whole


def read_workbook(path: str, local: Path, settings: Settings) -> TextTable:
    try:
        with local.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            names, chosen = workbook.sheet_names, settings.get("sheet")
            if chosen and chosen not in names:
                raise StrandlineError(f"{path}: {unknown('sheet', chosen, names)}")
            sheets = {
                name: _as_csv(path, workbook, name) for name in ([chosen] if chosen else names)
            }
    except CalamineError as error:
        raise StrandlineError(
            f"{path} is not a workbook that can be read ({error}). If it is an archive, unpack it."
        ) from error
    tables, faults = {}, []
    for name, text in sheets.items():
        try:
            tables[name] = TextTable(path, partial(io.StringIO, text), len(text), settings)
        except StrandlineError as fault:
            faults.append(fault)
    if not tables:
        raise faults[0]
    if len(filled := [name for name, table in tables.items() if not table.is_empty]) > 1:
        raise StrandlineError(
            f"{path} has a table on each of the sheets {', '.join(filled)}. Choose one with "
            "--set sheet=NAME."
        )
    return tables[(filled or [*tables])[0]]


def _as_csv(path: str, workbook: CalamineWorkbook, name: str) -> str:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if math.prod(last + 1 for last in sheet.end or ()) > MAX_CELLS:
        raise StrandlineError(
            f"{path}: the sheet {name} spans over {MAX_CELLS:,} cells. Save it as CSV."
        )
    rows = sheet.to_python(skip_empty_area=False)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_shown, row) for row in rows)
    return text.getvalue()


def _as_shown(cell: object) -> str:
    """A workbook holds an id or a time as a float, and its times miss the second by a hair."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime):
        return (cell + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    return " ".join(str(cell).splitlines())
