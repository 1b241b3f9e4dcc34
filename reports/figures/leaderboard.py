import altair as alt

from strandline.reports.charts.heat_table import VALUE_AND_UNIT
from strandline.reports.charts.intervals import INTERVAL, NAMED
from strandline.reports.figure import figure
from strandline.reports.sections import BEST
from strandline.reports.view import ITEMS, PAIRS, View, layers, with_tooltip


@figure("Leaderboard", section=BEST, order=11, by=("lead_day",))
def chart(view: View) -> alt.LayerChart:
    """Each model's RMSE on the sample that all share, with its 95% interval. Filled dots rank
    first: no other model is clearly better in a paired test."""

    def x(column: str) -> alt.X:
        scale = view.scale(padding=8, nice=False)
        return alt.X(f"{column}:Q", title="RMSE, in % of the smallest", scale=scale)

    rows = view.chart().transform_calculate(
        **{
            f"{name}_share": f"isValid(datum.{name}) ? datum.{name} * datum.factor : null"
            for name in ("value", "low", "high")
        }
    )
    base = with_tooltip(
        rows.encode(
            alt.Y("item:N", sort=None, title=None, axis=ITEMS, scale=alt.Scale(paddingInner=0.35)),
            alt.YOffset("model:N", sort=view.models),
            color=view.model_colour(),
        ),
        Model=NAMED,
        Rank="datum.rank",
        Value=VALUE_AND_UNIT,
        Interval=INTERVAL,
        Pairs=PAIRS,
    )
    dots = base.encode(x("value_share"))
    return layers(
        base.mark_rule(strokeWidth=1.5, clip=True).encode(x("low_share"), x2="high_share:Q"),
        dots.mark_point(size=40, opacity=1, fill="white", clip=True),
        dots.mark_circle(size=40, opacity=1, clip=True).transform_filter("datum.rank == 1"),
    ).properties(
        height={
            "step": max(2.8 * view.style.font_size, 9 * min(len(view.models), 6)),
            "for": "position",
        }
    )
