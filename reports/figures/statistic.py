from collections.abc import Mapping
from typing import Any

import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_maps
from strandline.reports.figure import Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.style import Style
from strandline.reports.view import View
from strandline.reports.wording import STATISTICS, in_words, metric_unit, with_unit, written_unit

IN_THE_DATAS_UNIT = (
    "mean", "median", "min", "max", "sum", "standard_deviation", "uncertainty", "intercept",
    "error_sd",
)  # fmt: skip


def _unit(facts: Mapping[str, Any]) -> str:
    datasets = facts["datasets"].split(", ")
    units = list(map(written_unit, facts["units"].split(", "), datasets))
    own = dict(zip(datasets, units, strict=True)).get(facts["term"], units[0])
    return {
        **dict.fromkeys(IN_THE_DATAS_UNIT, own),
        "variance": metric_unit("squared", own),
        "covariance": " × ".join(filter(None, units)),
        "sen_slope": f"{own} per {facts['step']}".strip(),
        "seasonal_slope": f"{own} per year".strip(),
        "coefficient": f"{units[0] or 1} per {own or 1}",
        "scaled_error_sd": units[0],
        "uncertainty_percent": "%",
    }.get(facts["statistic"], "")


def prepare(panels: list[Panel], style: Style) -> None:
    (panel,) = panels
    values = numbers(panel.rows, "value")
    statistic, unit = panel.facts["statistic"], _unit(panel.facts)
    title = STATISTICS.get(statistic, in_words(statistic))
    panel.facts |= {"unit": unit, "label": with_unit(title, unit)}
    if (values < 0).any() and (values > 0).any():
        panel.facts["centre"] = 0
    prepare_maps(panels, style)


@figure(
    "Statistic",
    page="Statistics",
    section="What do the datasets look like?",
    order=1500,
    by=("analysis", "analysis_id", "statistic", "term"),
    prepare=prepare,
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """A result of `strandline analyse`, for each cell or station."""
    return map_chart(view)
