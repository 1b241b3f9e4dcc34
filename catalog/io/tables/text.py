"""A table in a text file."""

import codecs
import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import TextIO

import numpy as np

from strandline.catalog.io.tables.dates import looks_like_date
from strandline.catalog.io.tables.heading import (
    HEAD_LINES,
    WHITESPACE,
    Row,
    find_heading,
    rows_of,
)
from strandline.catalog.io.tables.numbers import BLANKS, marks_shown, parse_numbers, readings
from strandline.catalog.io.tables.roles import split_heading
from strandline.catalog.io.tables.table import TEXT, Column, Table, Texts
from strandline.catalog.settings import Settings, choice
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

_SAMPLE_ROWS = 100  # that tell a column's kind
_KEPT_WHOLE_BYTES = 2 << 20
_LONGEST_LINE = 4 << 20
_BATCH_CELLS = 500_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FIELD_WIDTH = re.compile(r"\d+[sdn]")  # the line under a USGS header
_CELLS = re.compile(r"[,;|\t][-\d]|\s-?[\d.]+\s+-?[\d.]+$")  # of a row with another separator


class TextTable(Table):
    def __init__(self, path: str, local: Path, settings: Settings) -> None:
        self.path, self.settings, self.attrs = path, settings, {}
        self._local = local
        self._cells: dict[int, Texts] = {}
        self._lines = np.empty(0, np.int64)
        with local.open("rb") as stored:
            begins = stored.read(4)
        if begins in _WORKBOOKS:
            raise StrandlineError(f"{path} is a workbook or an archive. Save its sheet as CSV.")
        if begins.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Excel's Unicode text
            self.settings = {"encoding": "utf-16", **settings}
        with self._opened() as file:
            head = list(
                itertools.islice(iter(lambda: file.readline(_LONGEST_LINE), ""), HEAD_LINES)
            )
            if any("\0" in line for line in head):
                raise StrandlineError(
                    f"{path} is not UTF-8 text. If it is a table, save it as CSV or give its "
                    "encoding, as in --set encoding=utf-16."
                )
            heading = find_heading(head, settings)
        if heading is None:
            raise StrandlineError(
                f"{path} has no header with a time column in its first {HEAD_LINES} lines. "
                "Add one, or name the column with --set time_column=NAME."
            )
        self._heading = heading
        self._separator, self._first_line, self._headings = heading
        self.preamble = [line.strip() for line in head[: max(heading.line - 1, 0)]]
        units = self._skip_unit_rows()
        sample = [cells for _, cells in itertools.islice(self._rows(), _SAMPLE_ROWS)]
        self.is_empty = not sample
        self._all_columns = self._describe(units, sample)
        self.columns = list(self._all_columns)
        shown = marks_shown(cell.strip() for cells in sample for cell in cells)
        self._mark = choice(settings, "decimal") or (shown.pop() if len(shown) == 1 else "")

    def __len__(self) -> int:
        if not self._lines.size:
            self.prefetch(self.columns[:1])
        return len(self._lines)

    def where(self, row: int) -> str:
        return f"line {self._lines[row]}"

    def texts(self, column: Column) -> Texts:
        cells = self._cells.get(column.position)
        return self._load([column])[column.position] if cells is None else cells

    def numbers(self, column: Column, rows: slice = slice(None)) -> Floats:
        cells = self.texts(column)
        if column.attrs.get("units") == "%":
            cells = np.strings.rstrip(cells, "% \u00a0")
        return parse_numbers(self, column, cells, self._mark)[rows]

    def prefetch(self, columns: Sequence[Column]) -> None:
        if any(column.position not in self._cells for column in columns):
            self._load(columns)

    def _load(self, columns: Sequence[Column]) -> dict[int, Texts]:
        """One pass over the file. Of a large one, only the columns last asked for are kept."""
        is_small = self._local.stat().st_size < _KEPT_WHOLE_BYTES
        positions = [column.position for column in (self._all_columns if is_small else columns)]
        if not is_small and self._separator != WHITESPACE and "encoding" not in self.settings:
            from strandline.catalog.io.tables.regular import regular_columns

            if loaded := regular_columns(self._local, self._heading, self._first_line, positions):
                self._lines = self._first_line + 1 + np.arange(len(loaded[0]))
                self._cells = loaded
                return loaded
        pick = itemgetter(*positions)
        picked = ((line, pick(cells)) for line, cells in self._rows())
        lines, batches = [], []
        while batch := list(itertools.islice(picked, _BATCH_CELLS // len(positions) + 1)):
            lines.append(np.array([line for line, _ in batch]))
            cells = np.array([cells for _, cells in batch], TEXT).reshape(len(batch), -1)
            batches.append(np.strings.strip(cells))
        self._lines = np.concatenate(lines)
        self._cells = loaded = dict(zip(positions, np.concatenate(batches).T, strict=True))
        return loaded

    def _rows(self) -> Iterator[Row]:
        """The rows of data, each as wide as the header."""
        width = len(self._headings)
        named = max(at for at, heading in enumerate(self._headings) if heading) + 1
        with self._opened() as file:
            body = itertools.islice(file, self._first_line, None)
            for line, cells in rows_of(body, self._separator, self._first_line, strict=True):
                if self._is_remark(cells):
                    continue
                if any(map(str.strip, cells[width:])) or (
                    self._separator == WHITESPACE and self._first_line and len(cells) < named
                ):
                    raise StrandlineError(
                        f"{self.path}, line {line}: {len(cells)} cells stand under {width} "
                        "headings. Quote cells that hold the separator, and fill empty ones."
                    )
                yield line, cells if len(cells) >= width else cells + [""] * (width - len(cells))

    def _is_remark(self, cells: list[str]) -> bool:
        """A comment, the header over again, or a line of prose such as a source note."""
        first = cells[0].strip()
        if first[:1].isdigit() and len(cells) > 1 and cells[1]:
            return False
        if first.startswith("# ") or [cell.strip() for cell in cells] == self._headings:
            return True
        is_alone = not any(map(str.strip, cells[1:]))
        return is_alone and not (readings(first) or looks_like_date(first) or _CELLS.search(first))

    def _skip_unit_rows(self) -> list[str]:
        """Step over rows with no number under the header. The first of them may hold units."""
        units: list[str] = []
        for line, cells in list(itertools.islice(self._rows(), 3)):
            cells = [cell.strip() for cell in cells]
            if any(looks_like_date(cell) or (readings(cell) and cell != "1") for cell in cells):
                break
            if not units and not _FIELD_WIDTH.fullmatch(cells[0]):
                units = [cell.strip("()[]") for cell in cells]
            self._first_line = line
        return units

    def _describe(self, units: list[str], sample: list[list[str]]) -> list[Column]:
        columns = []
        for position, heading in enumerate(self._headings):
            name, unit = split_heading(heading)
            unit = unit or (units[position].strip("-") if units else "")
            cells = {row[position].strip() for row in sample}
            filled = [cell for cell in cells if cell.lower() not in BLANKS]
            if filled and all(map(looks_like_date, filled)):
                kind = "time"
            elif filled and all(cell[-1] == "%" and readings(cell[:-1].strip()) for cell in filled):
                kind, unit = "number", "%"
            else:
                kind = "number" if not filled or any(map(readings, filled)) else "text"
            if name or kind == "time":
                attrs = {"units": unit} if unit else {}
                columns.append(Column(name or "time", position, kind, attrs))
        for name, count in Counter(column.name for column in columns).items():
            if count > 1:
                raise StrandlineError(
                    f"{self.path} has {count} columns called {name}. Rename them."
                )
        return columns

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        encoding = self.settings.get("encoding", "utf-8-sig")
        try:
            with self._local.open(encoding=encoding, errors="replace") as file:
                yield file
        except (LookupError, UnicodeError) as error:
            raise StrandlineError(
                f"{self.path} cannot be read as --set encoding={encoding}."
            ) from error
        except csv.Error as error:
            raise StrandlineError(f"{self.path}, {error}. Is a quote left open?") from error
