"""The arcs, spokes and labels of the round figures."""

from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from strandline.reports.style import FAINT
from strandline.reports.view import View


class Guides:
    def __init__(self) -> None:
        self._lines: list[tuple[NDArray[np.float64], str, int]] = []
        self._labels: list[dict[str, Any]] = []

    def line(self, x: ArrayLike, y: ArrayLike, ink: str = FAINT, dash: int = 0) -> None:
        self._lines.append((np.column_stack([x, y]).round(12), ink, dash))

    def label(self, x: float, y: float, text: str, ink: str, angle: float | None = None) -> None:
        """With an `angle` (radians from east), the label stands off in that direction."""
        right, up = (0, 0) if angle is None else (np.cos(angle), np.sin(angle))
        align = "left" if right > 0.3 else "right" if right < -0.3 else "center"
        label = {"x": x, "y": y, "text": text, "ink": ink, "align": align}
        self._labels.append(label | {"dx": 5.0 * right, "dy": -9.0 * up})

    def data(self) -> dict[str, pa.Table]:
        points, inks, dashes = zip(*self._lines, strict=True)
        lengths = np.array([len(own) for own in points])
        x, y = np.concatenate(points).T
        which = np.arange(lengths.size).repeat(lengths)
        guides = {
            "x": x,
            "y": y,
            "line": (lengths.cumsum() - lengths)[which],  # its first point names a line
            "order": np.arange(x.size),
            "ink": pa.array(inks).take(which),
            "dash": np.array(dashes)[which],
        }
        return {"guides": pa.table(guides), "labels": pa.Table.from_pylist(self._labels)}


def guide_layers(view: View, x: alt.X, y: alt.Y) -> list[alt.Chart]:
    """`x` and `y` encode the columns of those names."""
    lines = view.chart("guides").mark_line(strokeWidth=1, clip=True)
    own = {name: alt.ExprRef(f"datum.{name}") for name in ("align", "dx", "dy")}
    labels = view.chart("labels").mark_text(lineBreak="\n", color=alt.ExprRef("datum.ink"), **own)  # type: ignore[arg-type]
    return [
        lines.encode(
            x, y,
            detail="line:N",
            order="order:Q",
            stroke=alt.value(alt.expr("datum.ink")),
            strokeDash=alt.value(alt.expr("[4, datum.dash]")),
        ),
        labels.encode(x, y, text="text:N"),
    ]  # fmt: skip
