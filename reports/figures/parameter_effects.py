import altair as alt

from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.style import INK, Style
from strandline.reports.view import View, with_tooltip


def prepare(panels: list[Panel], style: Style) -> None:
    for panel in panels:
        share = max(panel.rows["explained"][0].as_py(), 0)
        panel.heading = f"{panel.name} explains {share:.0%}"
        panel.facts["parameter"] = panel.name


@figure(
    "Score by parameter",
    page=VARIABLE,
    section="Which parameter matters?",
    order=710,
    by=(*OF_RUN, "name", "metric"),
    repeat="parameter",
    prepare=prepare,
    prefer=("rmse",),
    every_version=True,
)
def chart(view: View) -> alt.Chart:
    """Each dot is a version, and each panel a tag that is a number. A heading gives the share of
    the score's variance that the parameter explains alone."""
    dots = view.chart().mark_circle(size=30, color=INK, opacity=0.7, clip=True)
    dots = dots.encode(
        alt.X("parameter_value:Q", title=view.text("parameter"), scale=alt.Scale(zero=False)),
        alt.Y("value:Q", title=view.text("label"), scale=view.scale(padding=12)),
    )
    shown = {"Version": "datum.version", "Parameter": "datum.parameter_value"}
    return with_tooltip(dots, **shown, Value=view.reading()).properties(height=200)
