"""What a chart function draws with."""

import json
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import altair as alt

from strandline.reports.figure import REFERENCE, Panel
from strandline.reports.style import INK, MODEL_COLOURS, Style, number


class View:
    """A panel's data and facts.

    A fact is a column of the panel's first row, something that `prepare` set, or one of `label`
    (the metric and its unit), `quantity` (the variable and its unit), `unit`, `best`, `models`
    and `span` (the width in pixels). Without a panel they are placeholders that the page fills
    in, so that a chart is built once for all its selections.
    """

    def __init__(self, models: Sequence[str], style: Style, panel: Panel | None = None) -> None:
        self.models, self.style, self._panel = list(models), style, panel
        self.used_facts: set[str] = set()
        self.datasets: dict[str, Any] = {}

    def chart(self, data: str = "rows") -> alt.Chart:
        """A chart of the query's rows, or of other data that `prepare` added."""
        if self._panel is None:
            return alt.Chart({"name": data})
        # By name, since Altair copies inline rows at each change of a chart.
        name = f"{data} of {self._panel.name}" if self._panel.name else data
        self.datasets[name] = self._panel.data[data]
        return alt.Chart({"name": name})

    def text(self, fact: str) -> str:
        """A fact, for use as a title."""
        self.used_facts.add(fact)
        return f"⟦{fact}⟧" if self._panel is None else str(self._panel.facts.get(fact) or "")

    def expr(self, fact: str) -> str:
        """A fact, for use within a Vega expression."""
        self.used_facts.add(fact)
        if self._panel is None:
            return f"facts[{json.dumps(fact)}]"
        return f"({json.dumps(self._panel.facts.get(fact))})"

    def ref(self, fact: str) -> alt.ExprRef:
        """A fact, for use as a property such as a scale's domain."""
        return alt.ExprRef(self.expr(fact))

    def scale(self, **options: Any) -> alt.Scale:
        """The scale of the value axis, within the user's limits if there are any."""
        if self.style.limits:
            options |= {"domain": list(self.style.limits), "nice": False}
        return alt.Scale(**{"zero": False, **options})

    def axis(self, ticks: str | Sequence[float], **options: Any) -> alt.Axis:
        """An axis with exactly these ticks, or with those of the fact of this name."""
        values = self.ref(ticks) if isinstance(ticks, str) else list(ticks)
        return alt.Axis(**{"values": values, "tickCount": 100, "grid": False, **options})

    def model_colour(self, legend: bool = True, reference: bool = False) -> alt.Color:
        """The column `model` as a colour that is the same in every figure.

        With `reference`, the value `REFERENCE` in that column is black, and the legend
        gives the reference's name.
        """
        extra = {REFERENCE: INK} if reference else {}
        colours = list(islice(cycle(self.style.palette(MODEL_COLOURS)), len(self.models)))
        name = f"({self.expr('reference')} || '{REFERENCE}')"
        longest = max(map(len, [*self.models, *extra]), default=0) * 0.6 * self.style.font_size + 32
        key = alt.Legend(
            values=self.ref("models_and_reference" if reference else "models"),
            columns=alt.ExprRef(f"max(1, floor(({self.expr('span')} - 60) / {longest}))"),
            labelExpr=f"datum.value == '{REFERENCE}' ? {name} : datum.label",
            labelLimit=280,
            symbolOpacity=1,
        )
        scale = alt.Scale(domain=[*self.models, *extra], range=[*colours, *extra.values()])
        return alt.Color("model:N", scale=scale, legend=key if legend else None, title=None)

    def reading(self, column: str = "value") -> str:
        """The expression that writes a column's number and the panel's unit."""
        return f"{number(f'datum.{column}')} + ' ' + ({self.expr('unit')} || '')"


def layers(*charts: alt.Chart, **options: Any) -> alt.LayerChart:
    return alt.LayerChart(layer=charts, **options)


def with_tooltip(chart: alt.Chart, **lines: str) -> alt.Chart:
    """Add a tooltip. Each line is a Vega expression, under its name with spaces for underscores."""
    return chart.transform_calculate(
        **{f"tip_{name}": expression for name, expression in lines.items()}
    ).encode(tooltip=[alt.Tooltip(f"tip_{name}:N", title=name.replace("_", " ")) for name in lines])


# The axis of rows that are named in two lines, such as a variable above its reference.
ITEMS = alt.Axis(labelExpr="split(datum.label, '\\n')", labelOffset=-5, domain=False, ticks=False)
PAIRS = "isValid(datum.n) ? format(datum.n, ',') : '–'"
HOW_MADE: dict[str, Any] = {"How": "datum.recipe"}  # a tooltip's line, from shown_scores
