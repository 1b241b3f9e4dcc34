import altair as alt

from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import SPREAD
from strandline.reports.style import INK, RAMPS, Style, number
from strandline.reports.view import PAIRS, View, layers, with_tooltip


def prepare(panels: list[Panel], style: Style) -> None:
    most = max(numbers(panel.rows, "n").max() for panel in panels)
    for panel in panels:
        low, size, unit = (panel.facts[name] for name in ("low", "size", "unit"))
        panel.facts |= {
            "ends": list(style.limits or (low, low + 40 * size)),
            "counts": [1, max(most, 2)],
            "in_unit": f" ({unit})" if unit else "",
            "aspect": 1,
            "most_width": 350,
            "least_plot": 100,
        }


@figure(
    "Model against reference",
    page=VARIABLE,
    section=SPREAD,
    order=630,
    by=OF_RUN,
    repeat="model",
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """How many values fall in each box: pairs at stations, the stored match-ups of moving
    observations, and the cells' time means on a grid."""
    scale, ends = alt.Scale(domain=view.ref("ends"), nice=False, zero=False), view.expr("ends")
    x = alt.X("reference_from:Q", scale=scale, title=view.text("reference") + view.text("in_unit"))
    y = alt.Y("model_from:Q", scale=scale, title="Model" + view.text("in_unit"))
    shades = alt.Scale(
        type="log", domain=view.ref("counts"), range=view.style.palette(RAMPS["viridis"])
    )
    legend = alt.Legend(direction="horizontal", gradientThickness=10, tickCount=3, format=",d")
    boxes = with_tooltip(
        view.chart()
        .mark_rect(clip=True)
        .transform_calculate(
            reference_to="datum.reference_from + datum.size",
            model_to="datum.model_from + datum.size",
        ),
        Reference=f"{number('datum.reference_from')} + ' to ' + {view.reading('reference_to')}",
        Model=f"{number('datum.model_from')} + ' to ' + {view.reading('model_to')}",
        Count=PAIRS,
    ).encode(
        x,
        y,
        x2="reference_to:Q",
        y2="model_to:Q",
        color=alt.Color("n:Q", scale=shades, legend=legend, title="Count"),
    )
    equal = (
        view.chart()
        .transform_aggregate(count="count()")
        .transform_calculate(reference_from=f"{ends}[0]", model_from=f"{ends}[0]", end=f"{ends}[1]")
    )
    return layers(
        boxes, equal.mark_rule(color=INK, strokeDash=[4, 3]).encode(x, y, x2="end:Q", y2="end:Q")
    )
