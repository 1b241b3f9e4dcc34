import altair as alt

from strandline.reports.charts.scorecards import BETTER_INK, WORSE_INK
from strandline.reports.figure import COMPARISON, figure
from strandline.reports.sections import DIFFER
from strandline.reports.style import INK, number
from strandline.reports.view import View, layers, with_tooltip


@figure(
    "What carries the change",
    page=COMPARISON,
    section=DIFFER,
    order=205,
    by=("comparison", "variable", "reference", "layer"),
)
def chart(view: View) -> alt.LayerChart:
    """Bars give the share of the change in mean squared error that lies in each region, season or
    station, and ticks give its share of the sample. Blue is where the first model is better, and
    red where it is worse. The parts are not tested."""
    percent = alt.Axis(labelExpr="format(datum.value, ',.0%')")

    def x(column: str) -> alt.X:
        return alt.X(
            f"{column}:Q", title="Share of the change", axis=percent, scale=view.scale(zero=True)
        )

    base = with_tooltip(
        view.chart().encode(alt.Y("item:N", sort=None, title=None)),
        Part="datum.item",
        Of_the_change="format(datum.share_of_change, '.0%')",
        Of_the_sample="format(datum.share_of_sample, '.0%')",
        RMSE_of_the_first=f"{number('datum.rmse_a')} + ' ' + (datum.value_unit || '')",
        RMSE_of_the_second=f"{number('datum.rmse_b')} + ' ' + (datum.value_unit || '')",
    )
    ink = alt.ExprRef(f"datum.rmse_a < datum.rmse_b ? '{BETTER_INK}' : '{WORSE_INK}'")
    return layers(
        base.mark_bar(color=ink, opacity=0.75, clip=True).encode(x("share_of_change")),
        base.mark_tick(color=INK, thickness=2, opacity=1, clip=True).encode(x("share_of_sample")),
    ).properties(height=alt.Step(1.7 * view.style.font_size))
