"""The figures of a model alone, which show no reference and no score."""

import altair as alt

from strandline.reports.charts.lines import month_axis
from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_maps
from strandline.reports.figure import VARIABLE, Figure
from strandline.reports.view import View

_TOTALS = """
    SELECT shown.title AS variable, layer, model_mean AS mean, shown.written_unit AS unit,
        model_total AS total, total_unit
    FROM budgets JOIN shown USING (run_id) WHERE run_id IN ($runs) ORDER BY shown.title, layer"""
_MAPS = """
    SELECT shown.variable, shown.reference, layer, lead_day, shown.model, station, lat, lon, height,
        width, n, model_mean AS value
    FROM stored_points JOIN shown USING (run_id) WHERE run_id IN ($runs)"""
_CYCLES = """
    SELECT shown.variable, shown.reference, layer, shown.model, cycles.position, n, model_value
    FROM cycles JOIN shown USING (run_id)
    WHERE run_id IN ($runs) AND cycle = 'month' AND station IS NULL ORDER BY cycles.position"""


def _cycle(view: View) -> alt.Chart:
    values = alt.Y("model_value:Q", title=view.text("quantity"), scale=alt.Scale(zero=False))
    return (
        view.chart().mark_line(point=True).encode(month_axis(view), values).properties(height=230)
    )


_BY = ("variable", "reference", "layer")
# fmt: off
FIGURES = (
    Figure("totals", "Means and totals", _TOTALS, section="The model alone", order=1, wide=True,
           caption="Over the model's whole area and period. No reference was available."),
    Figure("own_map", "Mean", _MAPS, map_chart, page=VARIABLE, section="The model alone", order=2,
           by=(*_BY, "lead_day"), prepare=prepare_maps, caption="Over the whole period."),
    Figure("own_cycle", "Seasonal cycle", _CYCLES, _cycle, page=VARIABLE, section="The model alone",
           order=3, by=_BY, caption="The mean of each calendar month over the domain."),
)
# fmt: on
