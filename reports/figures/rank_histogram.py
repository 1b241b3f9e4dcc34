import altair as alt

from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import ENSEMBLE
from strandline.reports.style import INK
from strandline.reports.view import View, layers, with_tooltip


@figure(
    "Rank histogram",
    page=VARIABLE,
    section=ENSEMBLE,
    order=602,
    needs="histograms",
    by=OF_RUN,
    repeat="model",
)
def chart(view: View) -> alt.LayerChart:
    """Where the reference falls among the members. A calibrated ensemble follows the line. A U
    means too little spread, a dome too much, and a slope a bias."""
    y = alt.Y("share:Q", title="Share of pairs", scale=view.scale(zero=True))
    bars = (
        view.chart()
        .mark_bar(clip=True)
        .encode(
            alt.X(
                "rank:O",
                title="Rank of the reference",
                axis=alt.Axis(labelAngle=0, labelOverlap=True),
            ),
            y,
            color=view.model_colour(legend=False),
        )
    )
    hover = with_tooltip(
        bars, Model="datum.model", Rank="datum.rank", Pairs="format(datum.count, ',.0f')"
    )
    even = view.chart().mark_rule(color=INK, strokeDash=[4, 3]).encode(y="max(even):Q")
    return layers(hover, even).properties(height=230)
