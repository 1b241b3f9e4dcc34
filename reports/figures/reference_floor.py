import altair as alt

from strandline.reports.charts.heat_table import UNSHADED, VALUE_AND_UNIT
from strandline.reports.figure import figure
from strandline.reports.sections import REFERENCES
from strandline.reports.style import INK, number
from strandline.reports.view import ITEMS, PAIRS, View, layers, with_tooltip


@figure(
    "Errors against the references' floor",
    section=REFERENCES,
    order=35,
    by=("lead_day", "metric"),
    prefer=("rmse",),
)
def chart(view: View) -> alt.LayerChart:
    """The floor is the error of a second reference, scored in the model's place on the same
    sample. A model in the grey band is as near to the reference as the second one is."""
    title = "Error, in multiples of the floor"
    x = alt.X("times_floor:Q", title=title, scale=view.scale(zero=True))
    dots = with_tooltip(
        view.chart()
        .mark_circle(size=50, opacity=1, clip=True)
        .encode(
            x,
            alt.Y("item:N", sort=None, title=None, axis=ITEMS, scale=alt.Scale(paddingInner=0.35)),
            alt.YOffset("model:N", sort=view.models),
            color=view.model_colour(),
        ),
        Model="datum.model",
        Error=VALUE_AND_UNIT,
        Floor=number("datum.floor"),
        Pairs=PAIRS,
    )
    once = view.chart().transform_sample(1)
    band = once.mark_rect(color=UNSHADED, clip=True).encode(x=alt.datum(0), x2=alt.datum(1))
    edge = once.mark_rule(color=INK, strokeDash=[4, 3], clip=True).encode(x=alt.datum(1))
    return layers(band, edge, dots).properties(
        height={"step": 3.2 * view.style.font_size, "for": "position"}
    )
