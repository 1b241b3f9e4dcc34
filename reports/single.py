"""One figure for one selection, as an Altair chart and as a file."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from textwrap import wrap
from typing import Any

import altair as alt
import pyarrow as pa
import pyarrow.compute as pc
from altair.utils.schemapi import debug_mode

from strandline.reports.contents import ReportContents
from strandline.reports.figure import REFERENCE, Figure, Panel
from strandline.reports.rows import records
from strandline.reports.selections import SelectedRows, panels, titles_of
from strandline.reports.style import Style
from strandline.reports.view import View
from strandline.reports.wording import Row, changes_in_words

DEFAULT_WIDTH = 520
TALLEST = 330
AXIS_ROOM = 56
NARROW_PLOT = 220
MOST_NOTES = 3
LETTER = 0.47  # the mean width, in font sizes


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    selection: SelectedRows
    contents: ReportContents
    style: Style
    only: Mapping[str, str]  # the one model, or the one panel, to keep

    @cached_property
    def rows(self) -> pa.Table:
        return _kept(self.selection.rows, self.only)

    @cached_property
    def panels(self) -> list[Panel]:
        """All are prepared before some are dropped, so that the scales are those of the whole."""
        kept, model = [], self.only.get("model")
        for panel in panels(self.figure, self.selection, self.contents, self.style):
            if self.only.get(self.figure.repeat or "", panel.name) != panel.name:
                continue
            if model and "models" in panel.facts and "rows" in panel.data:
                if model not in panel.facts["models"]:
                    continue
                panel.data["rows"] = _kept(panel.rows, {"model": model})
                panel.facts |= {"models": [model], "models_and_reference": [model, REFERENCE]}
            if panel.image:
                panel.data["image"] = panel.image.painted()
            kept.append(panel)
        return kept

    def notes(self) -> list[str]:
        """What the report prints under the chart."""
        rows = self.rows
        found = rows["note"].unique().to_pylist() if "note" in rows.column_names else []
        return [text for text in found if text][:MOST_NOTES]

    @property
    def least_plot(self) -> float:
        """The width in pixels below which a panel cannot be read."""
        return max(panel.facts.get("least_plot", 0) for panel in self.panels)

    def columns(self, room: float | None) -> int:
        narrowest = (self.least_plot or NARROW_PLOT) + AXIS_ROOM
        wanted = min(len(self.panels), self.panels[0].facts.get("panels_across", 2))
        return max(1, min(wanted, int(room // narrowest))) if room else wanted

    def chart(self, room: float | None, width: float | None, height: float | None) -> Any:
        """In pixels: the whole picture's width, and the size of each panel's plot."""
        views = [View(self.contents.models, self.style, panel) for panel in self.panels]
        with debug_mode(False):  # the whole is validated when it is written
            whole = self._titled(self._joined(views, room, width, height), room)
            whole.datasets = {
                name: records(data) for view in views for name, data in view.datasets.items()
            }
        return whole

    def _joined(
        self, views: list[View], room: float | None, width: float | None, height: float | None
    ) -> Any:
        charts = [self._panel(*own, width, height) for own in zip(views, self.panels, strict=True)]
        if not self.figure.repeat:
            return charts[0]
        joined = alt.concat(*charts, columns=self.columns(room))
        scales = {
            str([panel.facts.get("ends"), panel.facts.get("models")]) for panel in self.panels
        }
        return joined.resolve_scale(color="shared" if len(scales) == 1 else "independent")

    def _titled(self, whole: Any, room: float | None) -> Any:
        letters = max(10, int((room or DEFAULT_WIDTH) / (LETTER * self.style.font_size)))
        subtitle = (
            wrap(self._subtitle(), letters, break_on_hyphens=False)
            if self.style.title is None
            else []
        )
        title = self.figure.title if self.style.title is None else self.style.title
        if lines := wrap(title, int(0.8 * letters)):
            heading = alt.Title(lines, subtitle=subtitle or alt.Undefined, offset=10)
            whole = whole.properties(title=heading)
        return whole.configure(**self.style.config())

    def _panel(self, view: View, panel: Panel, width: float | None, height: float | None) -> Any:
        aspect = panel.facts.get("aspect")
        if width is None:
            usual = DEFAULT_WIDTH * 2 / max(self.columns(None), 2)
            width = max(panel.facts.get("least_width") or 0, usual)
            width = min(width, TALLEST / aspect) if aspect else width
        if aspect:
            width = min(width, height / aspect) if height else width
            height = width * aspect
        panel.facts |= {"plot_width": width, "span": width + AXIS_ROOM}
        assert self.figure.chart is not None
        chart = self.figure.chart(view)
        if isinstance(chart, alt.Chart | alt.LayerChart):
            chart = chart.properties(width=width, **({"height": height} if height else {}))
        if panel.name is not None:
            letters = int(panel.facts["span"] / (1.2 * LETTER * self.style.font_size))
            lines = wrap(self._heading(panel), max(letters, 10))
            title = alt.Title(lines, fontSize=self.style.font_size, frame="group")
            chart = chart.properties(title=title)
        return chart

    def _heading(self, panel: Panel) -> str:
        """Several panels have letters, by which a paper's text refers to them."""
        heading, place = (
            panel.heading or str(panel.name),
            [p.name for p in self.panels].index(panel.name),
        )
        lettered = 1 < len(self.panels) <= len(ascii_lowercase)
        return f"({ascii_lowercase[place]}) {heading}" if lettered else heading

    def _subtitle(self) -> str:
        parts = []
        for name, title in titles_of(
            self.selection.key, self.selection.rows, self.contents
        ).items():
            named = name in ("reference", "station", "layer", "lead_day")
            if self.selection.key[name]:
                parts.append(f"{name.replace('_', ' ')} {title}" if named else title)
        parts += changes_in_words(self._runs())
        return ", ".join([*parts, *["invented data"] * self.contents.is_invented])

    def _runs(self) -> list[Row]:
        """Those of the variables and references that are drawn."""
        runs: list[Row] = [*self.contents.runs]
        for name, column in (("variable", "variable"), ("reference", "reference_label")):
            if name in self.selection.key:
                runs = [run for run in runs if run[column] == self.selection.key[name]]
            elif name in self.rows.column_names:
                drawn = self.rows[name].unique().to_pylist()
                runs = [run for run in runs if run[column] in drawn]
        return runs


def _kept(rows: pa.Table, only: Mapping[str, str]) -> pa.Table:
    """A row that names no model, such as a guide's, stays."""
    for name, value in only.items():
        rows = rows.filter(pc.equal(rows[name].cast(pa.string()), value).fill_null(name == "model"))
    return rows
