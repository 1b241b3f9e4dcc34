"""A colour scale that a selection's panels share, and that outliers do not flatten."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from strandline.reports.style import RAMPS, Style, number, round_step
from strandline.reports.view import View

STOPS = 25  # a multiple of every ramp's intervals, plus one
SHADES = 127  # colours of a raster; odd, so that the centre has its own


@dataclass(frozen=True)
class ColourScale:
    low: float
    high: float
    ramp: list[str]
    clipped: tuple[bool, bool]

    @classmethod
    def fit(
        cls, values: NDArray[np.float64], facts: Mapping[str, Any], style: Style
    ) -> "ColourScale":
        """Diverge about the fact `centre`, or about `best` where values lie to both its sides."""
        values = values[np.isfinite(values)]
        best, lowest, highest = (facts.get(name) for name in ("best", "lowest", "highest"))
        centre = facts.get("centre")
        if centre is None and best not in (lowest, highest):
            centre = best
        low, high = _bulk(values)
        if centre is not None:
            reach = _visible(max(abs(low - centre), abs(high - centre)), centre)
            reach = _round_range(0, reach, 8)[1]
            low, high, ramp = centre - reach, centre + reach, facts.get("ramp") or "blue-red"
        else:
            if best is not None and best == highest and high > 0:
                low = max(low, -1)  # efficiencies have no floor, and all below it is just bad
            high = low + _visible(high - low, low)
            if lowest is not None and highest is not None and high > highest + 1e-9:
                low, high = lowest, highest  # all values are equal, so they give no range
            low, high = _round_range(low, high, 5)
            ramp = facts.get("ramp") or ("heat" if best == lowest == 0 else "viridis")
        low, high = style.limits or (low, high)
        clipped = (bool((values < low).any()), bool((values > high).any()))
        return cls(float(low), float(high), style.palette(RAMPS[ramp]), clipped)

    def rgb(self, count: int) -> NDArray[np.uint8]:
        """[count, 3], evenly spaced from the low end to the high one."""
        return _spread(tuple(self.ramp), count)

    def shades(self, values: NDArray[np.float64]) -> NDArray[np.uint8]:
        """Indexes into `rgb(SHADES)`; `SHADES` itself where there is no value."""
        share = np.clip((values - self.low) / (self.high - self.low), 0, 1).round(9)
        return np.where(np.isfinite(values), np.rint(share * (SHADES - 1)), SHADES).astype(np.uint8)

    def facts(self) -> dict[str, Any]:
        return {
            "ends": [self.low, self.high],
            "stops": _stops(tuple(self.ramp)),
            "clipped": list(self.clipped),
            "legend_ticks": _round_ticks(self.low, self.high),
        }


@lru_cache
def _spread(ramp: tuple[str, ...], count: int) -> NDArray[np.uint8]:
    """Cached, since a report has thousands of scales and only a few ramps."""
    stops = np.array([ImageColor.getrgb(colour) for colour in ramp])
    at, known = np.linspace(0, 1, count), np.linspace(0, 1, len(stops))
    return np.rint([np.interp(at, known, band) for band in stops.T]).T.astype(np.uint8)


@lru_cache
def _stops(ramp: tuple[str, ...]) -> list[str]:
    return ["#" + bytes(colour).hex() for colour in _spread(ramp, STOPS)]


def colour(view: View, column: str, title: str | list[str] | None) -> alt.Color:
    """The encoding and legend of a panel that holds a `ColourScale`'s facts."""
    ends, stops, clipped = view.expr("ends"), view.expr("stops"), view.expr("clipped")

    def along(count: int) -> list[alt.ExprRef]:
        return [alt.ExprRef(f"lerp({ends}, {index / (count - 1)})") for index in range(count)]

    scale = alt.Scale(
        domain=along(STOPS),
        range=[alt.ExprRef(f"{stops}[{index}]") for index in range(STOPS)],
        interpolate="rgb",
        clamp=True,
    )
    legend = alt.Legend(
        type="gradient",
        direction="horizontal",
        gradientLength=alt.ExprRef(f"clamp({view.expr('span')} - 170, 150, 260)"),
        gradientThickness=10,
        gradientStrokeColor="#999",
        gradientStrokeWidth=0.5,
        values=view.ref("legend_ticks"),
        labelExpr=f"(datum.value <= {ends}[0] && {clipped}[0] ? '≤ ' : "
        f"datum.value >= {ends}[1] && {clipped}[1] ? '≥ ' : '') + {number('datum.value', 6)}",
    )
    return alt.Color(f"{column}:Q", scale=scale, legend=legend if title else None, title=title)


def _bulk(values: NDArray[np.float64]) -> tuple[float, float]:
    """The 2nd to 98th percentile, but within ten quartile ranges of the quartiles."""
    if not len(values):
        return 0, 0
    low, lower, upper, high = np.percentile(
        values, [2, 25, 75, 98] if len(values) > 100 else [0, 25, 75, 100]
    )
    if upper > lower:
        return max(low, lower - 10 * (upper - lower)), min(high, upper + 10 * (upper - lower))
    return (low, high) if high > low else (values.min(), values.max())


def _visible(extent: float, around: float) -> float:
    """Values that differ only by rounding are all one colour."""
    return extent if extent > 1e-9 * abs(around) else abs(around) or 1


def _round_ticks(low: float, high: float) -> list[float]:
    """Both ends, and between them equal steps that are round, if there are any."""
    for parts in (4, 2) if low == -high else (4, 5, 3, 2):
        step = (high - low) / parts
        digit = round(step / 10 ** np.floor(np.log10(step)), 6)
        if digit in (1, 2, 4, 5, 10) or (parts == 2 and (digit % 1 == 0 or low == -high)):
            inner = (low + step * index for index in range(1, parts))
            return [low, *(tick if abs(tick) > 1e-9 * step else 0.0 for tick in inner), high]
    return [low, high]


def _round_range(low: float, high: float, most: int) -> tuple[float, float]:
    step = round_step(high - low, most)
    return float(f"{np.floor(low / step) * step:.12g}"), float(
        f"{np.ceil(high / step) * step:.12g}"
    )
