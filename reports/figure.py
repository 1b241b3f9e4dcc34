"""What a figure is: a query, a chart of its rows, and a place in the report."""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from strandline.reports.style import Style

if TYPE_CHECKING:
    from strandline.reports.charts.maps.image import CellImage

OVERVIEW, COMPARISON, VARIABLE, STATION, METHOD = (
    "Overview", "Comparison", "Variable", "Station", "Method",
)  # fmt: skip
REFERENCE = "Reference data"  # in a legend; no model's name has a space
# The selectors that tell one run's results apart.
OF_RUN = ("variable", "reference", "layer", "lead_day")


@dataclass
class Panel:
    """What one drawing of a chart needs: its named data, and facts such as titles and limits."""

    name: str | None  # its value of the figure's `repeat`
    data: dict[str, pa.Table | list[Any]]  # "rows" holds the query's rows
    facts: dict[str, Any] = field(default_factory=dict)
    heading: str | None = None  # in place of its name
    image: "CellImage | None" = None  # of a map of cells

    @property
    def rows(self) -> pa.Table:
        return self.data["rows"]


@dataclass(frozen=True)
class Figure:
    """A figure. Without a `chart`, it is a table of its query's rows.

    Each column in `by` becomes a selector, and the chart shows the rows of one selection. With
    `repeat`, it is drawn once for each value of that column. `prepare` may change a selection's
    panels first. A page or section appears when one of its figures has rows, and stands where
    its figure of the lowest `order` puts it. A column named as a selector with "_title" gives the
    words for that selector's value.
    """

    name: str
    title: str
    query: str
    chart: Callable[..., Any] | None = None  # View -> Altair chart
    _: KW_ONLY
    caption: str = ""
    page: str = OVERVIEW
    section: str = "More figures"
    order: float = 1000
    by: tuple[str, ...] = ()
    repeat: str | None = None
    prepare: Callable[[list[Panel], Style], None] | None = None
    wide: bool = False  # takes the page's whole width
    prefer: tuple[str, ...] = ()  # selector values that come first
    every_version: bool = False  # its query also reads the versions that are not in view
    needs: str | None = None  # a stored table: where no run has it, the query is not even planned

    @property
    def selectors(self) -> tuple[str, ...]:
        return (*self.by, self.repeat) if self.repeat else self.by


def figure(title: str, **options: Any) -> Callable[[Callable[..., Any]], Figure]:
    """Declare the chart of the query in the .sql file beside it. Its docstring is the caption."""

    def declare(chart: Callable[..., Any]) -> Figure:
        caption = " ".join((chart.__doc__ or "").split())
        return beside(inspect.getfile(chart), title, chart, caption=caption, **options)

    return declare


def beside(
    file: str, title: str, chart: Callable[..., Any] | None = None, **options: Any
) -> Figure:
    """The figure named after `file`, whose query is in the .sql file of the same name."""
    query = Path(file).with_suffix(".sql")
    return Figure(query.stem, title, query.read_text(encoding="utf-8"), chart, **options)
