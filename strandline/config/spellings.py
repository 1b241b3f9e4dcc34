"""How periods, depths and grids are written."""

import re
from fractions import Fraction

from strandline.common.errors import StrandlineError

NAMED_GRIDS = ("coarser", "model", "reference", "nested")

Date = tuple[int, ...]  # a year, and as many of month, day, hour and minute as were written

_DATE = re.compile(r"(\d{1,4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?)(?::(\d\d))?)?)?)?")
_LIMITS = (range(10_000), range(1, 13), range(1, 32), range(24), range(60))
_DEPTH = re.compile(r"(\d++\.?\d*)\s*+(?:-\s*(\d++\.?\d*))?\s*(m|cm|mm)")
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_PER_METRE = {"m": 1, "cm": 100, "mm": 1000}


def parse_month(value: object) -> int:
    """From 1, of a number or an English name, which may be cut to three letters."""
    text = str(value).strip().lower()
    for number, name in enumerate(_MONTHS, 1):
        if text.lstrip("0") == str(number) or (len(text) >= 3 and name.startswith(text)):
            return number
    raise StrandlineError(f"--year-start {value} is not a month. Write it as 10 or oct.")


def parse_period(text: str, name: str = "--period") -> tuple[Date, Date]:
    """The first and last date of FROM/TO. An end that is left open is empty."""
    if text == "overlap":
        return (), ()
    written, slash, rest = (part.strip() for part in text.partition("/"))
    first, last = _date(written), _date(rest if slash else written)
    if first is None or last is None or not (first or slash):
        raise StrandlineError(
            f"{name} {text} is not a period. Write it as 2001/2010 or 2001-06-01/2002-05-31."
        )
    if last and first[: len(last)] > last:
        raise StrandlineError(f"{name} {text} ends before it begins.")
    return first, last


def _date(text: str) -> Date | None:
    match = _DATE.fullmatch(text)
    parts = tuple(int(part) for part in match.groups() if part) if match else ()
    is_valid = all(part in limits for part, limits in zip(parts, _LIMITS, strict=False))
    return parts if is_valid and (match or not text) else None


def parse_depth(text: str) -> tuple[float | None, float]:
    """The top and bottom in metres of "0-10cm" or "100m". "surface" has no top."""
    if text.lower() == "surface":
        return None, 0.0
    match = _DEPTH.fullmatch(text.lower().strip())
    if not match or float(match[2] or match[1]) < float(match[1]):
        raise StrandlineError(f"{text!r} is not a depth. Write it like surface, 100m or 0-10cm.")
    per_metre = _PER_METRE[match[3]]
    return float(match[1]) / per_metre, float(match[2] or match[1]) / per_metre


def parse_grid(text: str) -> int | None:
    """How many rows lie between the poles at a spacing such as 0.5 or 1/12. None for a name."""
    if text in NAMED_GRIDS:
        return None
    try:
        degrees = float(Fraction(text)) if "/" in text else float(text)
    except (ValueError, ArithmeticError):
        degrees = 0.0
    rows = round(180 / degrees) if 1e-6 < degrees <= 90 else 0
    if not rows or abs(rows * degrees / 180 - 1) > 1e-5:
        raise StrandlineError(
            f"--grid {text} is not coarser, model, reference, nested, "
            "or degrees that divide 180, such as 0.5 or 1/12."
        )
    return rows
