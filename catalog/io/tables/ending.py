"""Whether a text table was cut short in its last line, which then has no line end."""

import re
from collections.abc import Sequence

from strandline.catalog.io.tables.numbers import readings

ROWS_TO_COMPARE = 100
_FEWEST_ROWS = 5  # that show how a column is written


def why_cut(rows: Sequence[list[str]]) -> str | None:
    """What shows that the last row is not whole, beside those before it."""
    *before, last = rows
    if len(before) >= _FEWEST_ROWS and len(last) < (fewest := min(map(len, before))):
        return f"has {len(last)} cells, where the others have at least {fewest}"
    cell, above = last[-1], _numbers_above(rows)
    if len(above) < _FEWEST_ROWS or not readings(cell) or cell in above:
        return None
    places = set(map(_decimals, above))
    if len(places) == 1 and _decimals(cell) < min(places):
        return f"ends in {cell!r}, where the numbers above have more decimals"
    # A digit lost before the decimal mark leaves a tenth of the number, or less.
    if not _decimals(cell) and 0 < 5 * _size(cell) < min(map(_size, above[-_FEWEST_ROWS:])):
        return f"ends in {cell!r}, which has fewer digits than the numbers above"
    return None


def may_be_cut(rows: Sequence[list[str]]) -> bool:
    """Whether the last cell is a number that could have gone on."""
    cell, above = rows[-1][-1], _numbers_above(rows)
    return bool(readings(cell)) and any(len(one) > len(cell) for one in above)


def _numbers_above(rows: Sequence[list[str]]) -> list[str]:
    at = len(rows[-1]) - 1
    return [row[at] for row in rows[:-1] if len(row) > at and readings(row[at])]


def _decimals(cell: str) -> int:
    """With any exponent."""
    return len(re.sub(r"^[^.,]*[.,]?", "", cell))


def _size(cell: str) -> float:
    return min(map(abs, readings(cell).values()))
