from dataclasses import replace

import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_differences, prepare_maps
from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.sections import WHERE
from strandline.reports.style import Style
from strandline.reports.view import View
from strandline.reports.wording import with_unit


def prepare(panels: list[Panel], style: Style) -> None:
    """The two means share a colour scale, which is the one that the user may set."""
    model, reference, bias = panels
    prepare_maps([model, reference], style)
    prepare_differences([bias], replace(style, limits=None, colours=None))
    model.heading, reference.heading = bias.facts["model"], bias.facts["reference"]
    bias.heading = f"{model.heading} minus {reference.heading}"
    bias.facts["label"] = with_unit("Bias", bias.facts["unit"])
    for panel in panels:
        panel.facts |= {"panels_across": 3, "least_plot": 150}


@figure(
    "Means and bias",
    page=VARIABLE,
    section=WHERE,
    order=399,
    by=(*OF_RUN, "model"),
    repeat="side",
    prefer=("model", "reference", "bias"),
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """Each side's mean over the steps where both have a value, and their difference."""
    return map_chart(view)
