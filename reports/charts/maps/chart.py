"""The chart of every map."""

import altair as alt

from strandline.reports.charts.colour_scale import colour
from strandline.reports.style import INK, NO_DATA
from strandline.reports.view import PAIRS, View, layers, with_tooltip


def east_west(lon: str) -> str:
    wrapped = f"(({lon} + 540) % 360 - 180)"
    side = f"({wrapped} % 180 == 0 ? '' : {wrapped} < 0 ? 'W' : 'E')"
    return f"format(abs({wrapped}), '.3~f') + '°' + {side}"


def north_south(lat: str) -> str:
    return f"format(abs({lat}), '.3~f') + '°' + ({lat} == 0 ? '' : {lat} < 0 ? 'S' : 'N')"


def map_chart(view: View, legend: str | None = None) -> alt.LayerChart:
    """Draw what `prepare_maps` made. The legend's title is the fact `label` unless given."""

    def axis(ticks: str, label: str) -> alt.Axis:
        return view.axis(ticks, labelExpr=label, domain=False, labelFlush=False)

    def scale(fact: str) -> alt.Scale:
        return alt.Scale(domain=view.ref(fact), nice=False, zero=False)

    x = alt.X(scale=scale("lons"), axis=axis("meridians", east_west("datum.value")), title=None)
    y = alt.Y(scale=scale("lats"), axis=axis("parallels", north_south("datum.value")), title=None)
    box = {"x": x.field("west").type("quantitative"), "x2": "east:Q"}
    box |= {"y": y.field("south").type("quantitative"), "y2": "north:Q"}
    place = f"{north_south('datum.lat')} + ', ' + {east_west('datum.lon')}"
    image = view.chart("image").mark_image(aspect=False, smooth=False).encode(url="url:N", **box)
    coast = (
        view.chart("coast")
        .mark_geoshape(filled=False, stroke="#333333", strokeWidth=0.5, strokeJoin="round")
        .project(type="identity", reflectY=True)
    )
    blocks = with_tooltip(
        view.chart("blocks")
        .mark_rect(fill="transparent", clip=True)
        .transform_calculate(
            west="datum.lon - datum.width / 2",
            east="datum.lon + datum.width / 2",
            south="datum.lat - datum.height / 2",
            north="datum.lat + datum.height / 2",
        )
        .encode(**box),
        Place=f"{place} + (datum.cells > 1 ? ', mean of ' + datum.cells + ' cells' : '')",
        Value=view.reading(),
        Pairs=PAIRS,
    )
    stations = with_tooltip(
        view.chart("stations")
        .mark_circle(opacity=1, stroke=INK, strokeWidth=0.6, cursor="pointer")
        .transform_filter("isValid(datum.value)")
        .transform_joinaggregate(dots="count()")
        .encode(
            x=x.field("lon").type("quantitative"),
            y=y.field("lat").type("quantitative"),
            color=colour(view, "value", legend or view.text("label")),
            size=alt.value(alt.expr(f"{view.expr('span')} / clamp(sqrt(datum.dots), 7, 30)")),
        ),
        Station="datum.station",
        Place=place,
        Value=view.reading(),
        Pairs=PAIRS,
    )
    return layers(image, coast, blocks, stations, view=alt.ViewBackground(fill=NO_DATA))
