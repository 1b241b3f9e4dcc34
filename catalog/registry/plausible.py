"""Stop at values that a variable cannot have, and name the likely cause."""

import math
import re

from strandline.catalog.field import Field, Observations
from strandline.catalog.variable import ZERO_CELSIUS
from strandline.common.errors import StrandlineError

# Odd values are scored like any other until they lie this many ranges beyond the range.
FAR = 20


def check_plausible(
    field: Field | Observations, lowest: float | None, highest: float | None, typical: float | None
) -> None:
    """Judge a field by its extremes and its mean or median, all in the variable's unit."""
    variable = field.variable
    if variable.plausible is None or lowest is None or highest is None or not lowest <= highest:
        return
    if typical is None or math.isnan(typical):
        typical = (lowest + highest) / 2
    if beyond_valid_range(field, lowest, highest) and not any(map(_is_fill, (lowest, highest))):
        return  # a run that blew up, whose other values bear its unit out
    cause = _cause(lowest, highest, typical, variable.plausible, variable.peak, variable.unit)
    if cause:
        low, high = variable.plausible
        raise StrandlineError(
            f"{field.dataset}: {variable.id} runs from {lowest:.6g} to {highest:.6g} "
            f"[{variable.unit}], typically {typical:.6g}, where {low:g} to {high:g} is possible. "
            f"The likely cause is {cause.format(id=variable.id)} If the values are right, set "
            f"`range` or `peak` for {variable.id} in the workspace's registry folder."
        )


def beyond_valid_range(field: Field | Observations, lowest: float, highest: float) -> str | None:
    """A sentence on a model's values that its own files call invalid, if it has any.

    A range that misses all the values, or that the variable cannot have, is a stale one.
    """
    if not (isinstance(field, Field) and field.valid_range):
        return None
    (low, high), possible = field.valid_range, field.variable.plausible or (-math.inf, math.inf)
    is_stale = high < max(lowest, possible[0]) or low > min(highest, possible[1])
    slack = 1e-6 * max(abs(lowest), abs(highest))
    if is_stale or (low - slack <= lowest and highest <= high + slack):
        return None
    return (
        f"{field.dataset}: {field.variable.id} runs from {lowest:.6g} to {highest:.6g} "
        f"[{field.variable.unit}], beyond the valid range that its files declare ({low:.6g} to "
        f"{high:.6g}). Those values are scored."
    )


def _cause(
    lowest: float,
    highest: float,
    typical: float,
    limits: tuple[float, float],
    peak: float | None,
    unit: str,
) -> str | None:
    low, high = limits
    relabel = ". Ingest it again with --replace and its true unit: --unit {id}=UNIT."
    mask = "a fill value that the file does not declare. Ingest it with --set missing=NUMBER."
    outside = [value for value in (lowest, highest) if not low <= value <= high]
    size = max(abs(lowest), abs(highest))
    if any(map(_is_fill, outside)):
        return mask
    reach = FAR * (high - low)
    if low <= typical <= high and low - reach <= lowest and highest <= high + reach:
        if peak and 0 < size < peak:
            per_day = "a factor of 86400: a rate per second labelled per day"
            return (per_day if "day-1" in unit else "a unit that is too small") + relabel
        return None

    def fits(scale: float, shift: float = 0) -> bool:
        return all(low <= end * scale + shift <= high for end in (lowest, highest))

    if unit in ("K", "degC"):
        if fits(1, -ZERO_CELSIUS):
            return "kelvin labelled as Celsius" + relabel
        if fits(1, ZERO_CELSIUS):
            return "Celsius labelled as kelvin" + relabel
    if fits(-1):
        return "a reversed sign. Ingest it again with --replace --variable {id}=-NAME."
    # Ranges are generous, so a smaller factor may fit too.
    if "day-1" in unit and fits(1 / 86400) and size / 86400 > high / 10_000:
        return "a factor of 86400: a rate per day labelled per second" + relabel
    if fits(1 / 100):
        return "a percentage labelled as a fraction, or cm labelled as m" + relabel
    if fits(1 / 1000):
        return "a factor of 1000: g labelled as kg, or mm as m" + relabel
    if fits(100):
        return "hPa labelled as Pa, or a fraction as a percentage" + relabel
    return "a wrong unit, or a fill value that the file does not declare" + relabel


def _is_fill(value: float) -> bool:
    """Whether it is huge, or a run of nines or an integer's limit after a usual conversion."""
    originals = [value / factor for factor in (1, 86400, 86400 * 12.011e-6)]
    originals += [value - ZERO_CELSIUS, value + ZERO_CELSIUS]
    return abs(value) >= 1e18 or any(
        re.match(r"9\.99+0*e|3\.276[78]0+e\+04|6\.55350+e\+04", f"{abs(original):.5e}")
        for original in originals
    )
