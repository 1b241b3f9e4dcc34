"""Colours and fonts: the defaults, and what a user may set for a figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PIL import ImageColor

from strandline.common.errors import StrandlineError, unknown

# All are safe for the common kinds of colour blindness. docs/figures.md credits them.
# fmt: off
MODEL_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#332288", "#999933", "#882255", "#44aa99", "#aa4499", "#777777",
)
RAMPS = {
    "viridis": ("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c",
                "#28ae80", "#5ec962", "#addc30", "#fde725"),
    "blues": ("#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"),
    "heat": ("#ffffcc", "#fed976", "#fd8d3c", "#e31a1c", "#800026"),
    "blue-red": ("#2166ac", "#67a9cf", "#d1e5f0", "#ffffff", "#fddbc7", "#ef8a62", "#b2182b"),
    "red-blue": ("#b2182b", "#ef8a62", "#fddbc7", "#ffffff", "#d1e5f0", "#67a9cf", "#2166ac"),
    "brown-teal": ("#8c510a", "#d8b365", "#f6e8c3", "#ffffff", "#c7eae5", "#5ab4ac", "#01665e"),
    "orange-purple": ("#b35806", "#f1a340", "#fee0b6", "#ffffff", "#d8daeb", "#998ec3", "#542788"),
}
# fmt: on
INK, FAINT, NO_DATA = "#222222", "#d4d4d4", "#d0d3d6"
PROJECTIONS = ("lon-lat", "robinson", "north-polar", "south-polar")
LONGEST_LABEL = 20  # of an axis, in font sizes


@dataclass(frozen=True)
class Style:
    """`limits` are those of the colour scale, or else of the value axis. `colours` is the name
    of a ramp, or a list: the models' colours, or the stops of a colour scale."""

    title: str | None = None
    limits: tuple[float, float] | None = None
    colours: str | Sequence[str] | None = None
    font: str | None = None
    font_size: float = 12
    projection: str | None = None

    def __post_init__(self) -> None:
        if self.limits and not -math.inf < self.limits[0] < self.limits[1] < math.inf:
            raise StrandlineError("--limits takes two numbers, the lower one first.")
        if not 1 <= self.font_size <= 200:
            raise StrandlineError("--font-size is from 1 to 200 pixels.")
        if self.projection not in (None, *PROJECTIONS):
            raise unknown("projection", str(self.projection), PROJECTIONS)
        self.palette(())

    def palette(self, default: Sequence[str]) -> list[str]:
        """The chosen colours, or else `default`, as #rrggbb."""
        chosen = self.colours or default
        if isinstance(chosen, str):
            chosen = RAMPS.get(chosen) or chosen.split(",")
        try:
            return ["#" + bytes(ImageColor.getrgb(name.strip())[:3]).hex() for name in chosen]
        except ValueError as error:
            raise StrandlineError(
                f"--colours cannot be {self.colours!r}. Give one of {', '.join(RAMPS)}, "
                "or colours separated by commas, such as navy,#e69f00."
            ) from error

    def config(self) -> dict[str, Any]:
        """The Vega-Lite configuration that every figure shares."""
        size = self.font_size
        guide = {
            "labelFontSize": size - 1,
            "titleFontSize": size,
            "titleFontWeight": "normal",
            "labelColor": INK,
            "titleColor": INK,
        }
        return {
            "font": self.font or "Helvetica, Arial, Liberation Sans, sans-serif",
            "background": "white",
            "aria": False,
            "view": {"stroke": None},
            "title": {"fontSize": size + 1, "anchor": "start", "subtitleFontSize": size - 1},
            "axis": {
                **guide,
                "gridColor": "#ececec",
                "labelLimit": LONGEST_LABEL * size,
                "titlePadding": 6,
            },
            "axisQuantitative": {"labelExpr": number("datum.value", 6), "tickCount": 6},
            "axisTemporal": {"tickCount": 6, "grid": False},
            "axisBand": {"ticks": False, "domain": False, "labelPadding": 6},
            "legend": {**guide, "orient": "bottom", "offset": 10, "titleLimit": 0},
            "text": {"fontSize": size - 1, "color": INK},
        }


def number(value: str, digits: int = 4, trim: bool = True) -> str:
    """The Vega expression that writes a number for a reader: never ten digits long."""
    extreme = f"abs({value}) >= 1e6 || (abs({value}) < 1e-3 && {value} != 0)"
    form = f"{extreme} ? '.2~e' : ',.{digits}{'~' * trim}r'"
    return f"(isValid({value}) ? format({value}, {form}) : '–')"


def round_step(reach: float, most: int) -> float:
    """The finest round step that divides `reach` into at most `most` parts."""
    power = 10 ** math.floor(math.log10(reach / most))
    return float(next(power * m for m in (1, 2, 5, 10) if reach / (power * m) <= most))
