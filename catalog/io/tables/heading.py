"""Find where a text table begins, and what separates its cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from strandline.catalog.io.tables.dates import looks_like_date
from strandline.catalog.io.tables.numbers import readings
from strandline.catalog.io.tables.roles import NAMES, split_heading, squeezed
from strandline.catalog.settings import Settings

HEAD_LINES = 200  # the header lies within these
WHITESPACE = " "
_KEY_ROLES = (
    "time",
    "start",
    "year",
    "month",
    "lat",
    "utc_offset",
    "drainage_area",
    "igbp",
    "file",
)
_CAMELS_ROW = re.compile(r"\d{7,15}\s+\d{4}\s+\d\d?\s+\d\d?\s+-?[\d.]+(\s+[A-Z][A-Za-z:<>]*)?\s*")
_CAMELS_HEADINGS = ["gauge_id", "year", "month", "day", "discharge (ft3 s-1)", "flag"]

Row = tuple[int, list[str]]  # the number of its last line, and its cells


class Heading(NamedTuple):
    separator: str
    line: int  # of the header, from 1; 0 if there is none
    cells: list[str]


def rows_of(
    lines: Iterable[str], separator: str, after: int = 0, strict: bool = False
) -> Iterator[Row]:
    """The rows that are not empty, of lines that follow line `after`."""
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = after
    try:
        for cells in reader:
            line = after + reader.line_num
            if any(map(str.strip, cells)):
                yield line, cells
    except csv.Error as error:
        raise csv.Error(f"line {line + 1}: {error}") from error


def find_heading(lines: Sequence[str], settings: Settings) -> Heading | None:
    if _CAMELS_ROW.fullmatch(next((line for line in lines if line.strip()), "")):
        return Heading(WHITESPACE, 0, _CAMELS_HEADINGS)
    keys = {name for role in _KEY_ROLES for name in NAMES[role]}
    keys |= {squeezed(split_heading(name)[0]) for key, name in settings.items() if "_column" in key}
    # An id is the last resort, since a note such as "Site, Zurich" may stand above the header.
    for wanted, separators in product((keys, set(NAMES["station"])), (",;\t|", WHITESPACE)):
        ranked = [found for mark in separators for found in _candidates(lines, mark, wanted)]
        if ranked:
            return max(ranked, key=lambda found: found[0])[1]
    return None


def _candidates(
    lines: Sequence[str], separator: str, keys: set[str]
) -> Iterator[tuple[tuple[int, ...], Heading]]:
    """Rows that could be the header, ranked so that a title or a note of the site loses."""
    # Line by line, so that a stray quote in a title does not swallow the header.
    rows = [
        (number, [cell.strip() for cell in cells])
        for number, line in enumerate(lines, start=1)
        if separator in line or separator == WHITESPACE
        for _, cells in rows_of([line], separator)
    ]
    # Of a wide row, the first cells tell as much as all.
    dated = [any(map(looks_like_date, cells[:20])) for _, cells in rows] + [False]
    for at, (number, cells) in enumerate(rows):
        if dated[at] or not any(c.isalpha() for cell in cells[:20] for c in cell[:40]):
            continue
        cells = [cells[0].lstrip("#% "), *cells[1:]]
        if separator == WHITESPACE and not cells[0]:
            del cells[0]
        has_key = any(squeezed(split_heading(cell)[0]) in keys for cell in cells[:1000])
        if len(cells) < 2 or not (has_key or dated[at + 1]):
            continue
        below = [row for _, row in rows[at + 1 : at + 4]]
        has_numbers = any(readings(cell) for row in below for cell in row[:20])
        fits = not below or any(abs(len(row) - len(cells)) <= 1 for row in below)
        words = sum(bool(cell) and not readings(cell) for cell in cells)
        rank = (has_key, fits, has_numbers, sum(map(bool, cells)), words)
        yield rank, Heading(separator, number, cells)
