import altair as alt

from strandline.reports.charts.intervals import RANKED, unranked
from strandline.reports.figure import figure
from strandline.reports.sections import BEST
from strandline.reports.style import number
from strandline.reports.view import View, layers, with_tooltip


@figure("Overall rank", section=BEST, order=10, by=("among",))
def chart(view: View) -> alt.LayerChart:
    """Bars give the relative score of the RMSE, averaged over each variable's references, then over
    the variables. Ranks go by clear wins less clear losses, and a model ties with one that clearly
    beats it nowhere."""
    base = with_tooltip(
        view.chart()
        .transform_calculate(entry=RANKED)
        .encode(alt.Y("entry:N", sort=None, title=None)),
        Model="datum.model",
        Relative_score=number("datum.value", 3),
        Note="datum.note || '–'",
    )
    x = alt.X("value:Q", title="Relative score (higher is better)", scale=view.scale(zero=True))
    bars = base.mark_bar(size=18, clip=True).encode(x, color=view.model_colour(legend=False))
    return layers(bars, unranked(base)).properties(height=alt.Step(2.6 * view.style.font_size))
