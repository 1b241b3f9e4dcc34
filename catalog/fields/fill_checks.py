"""Faults that show in the stored values, and that an average would hide."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.decoding import numbers_of
from strandline.catalog.registry.recipe import Recipe
from strandline.catalog.settings import SENTINELS
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

# No field has one of these as its least or greatest value by chance.
_SURE_FILLS = (*SENTINELS, -999999.0, -1e20, 1e20)
_HUGE = 1e29
# These are fills only where the variable cannot have them.
_LIKELY_FILLS = (-99.0, -99.9, -99.99, 999.0, 999.9, 9999.0, 99999.0, -32768, -32767, 32767, 65535)
_PRECISION = 2e-7  # of float32


def marks_given(settings: Mapping[str, str]) -> list[float]:
    """The numbers that `--set missing=` lists. It may also list a table's words."""
    words = settings.get("missing", "").split(",")
    return [number for word in words for number in numbers_of({"": word}, "")]


def blank_marked(values: NDArray[Any], marks: Sequence[float]) -> NDArray[Any]:
    for mark in marks:  # which were typed with as few as six digits
        values = np.where(np.abs(values - mark) <= 5e-6 * abs(mark), np.nan, values)
    return values


def _undeclared_fill(values: NDArray[Any], recipe: Recipe | None) -> float | None:
    """`recipe` converts the values, unless they are only one input of a formula."""
    if not values.size:
        return None
    for extreme in (float(end.reduce(values, axis=None)) for end in (np.fmin, np.fmax)):
        if not abs(extreme) >= 99:
            continue
        if _HUGE < abs(extreme) < np.inf or _is_among(extreme, _SURE_FILLS):
            return extreme
        limits = (
            recipe and not (recipe.periods or recipe.per_cell_area) and recipe.variable.plausible
        )
        if recipe and limits and _is_among(extreme, _LIKELY_FILLS):
            converted = extreme * recipe.scale + recipe.offset
            if not limits[0] <= converted <= limits[1]:
                return extreme
    return None


def _is_among(value: float, marks: tuple[float, ...]) -> bool:
    return any(abs(value - mark) <= _PRECISION * abs(mark) for mark in marks)


def refuse_fill(path: str, name: str, values: NDArray[Any], recipe: Recipe | None) -> None:
    if (fill := _undeclared_fill(values, recipe)) is not None:
        raise StrandlineError(
            f"{path}: {name} holds {fill:g}, a fill value that the file does not declare. "
            f"Ingest it again with --set missing={fill:g} (several go with commas between)."
        )


def first_restart(
    totals: Floats, growth: Floats, scales: Floats, days: Floats, recipe: Recipe
) -> int | None:
    """The first step over which a running total fell back towards zero, if any did.

    `totals` close each step and `growth` is what they gained in it: both are [step, level, point].
    """
    variable, axes = recipe.variable, (1, 2)
    if not variable.plausible or not growth.size:
        return None
    low, high = variable.plausible
    rates, before, after = growth * scales[:, None, None], np.abs(totals - growth), np.abs(totals)
    if variable.rarely_negative:
        low = -0.01 * high
    fell = ((after < before) & ((rates < low) | (rates > high))).any(axis=axes)
    # Packing and dew take less than this: of rain, 5 mm a day and 0.5 mm in all.
    slight = 0.001 * high * np.minimum(1, 0.1 / days)[:, None, None]
    is_empty = ~(after > 0).any(axis=axes)
    fell |= is_empty & (np.abs(rates) > slight / 10).any(axis=axes)
    if variable.rarely_negative:
        halved = np.nansum(after - before / 2, axis=axes) < 0
        fell |= halved & (rates < -slight).any(axis=axes)
    return int(fell.argmax()) if fell.any() else None
