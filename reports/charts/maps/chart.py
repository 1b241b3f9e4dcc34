"""The chart of every map."""

from typing import Any

import altair as alt

from strandline.reports.charts.colour_scale import colour
from strandline.reports.charts.maps.basemap import BOX
from strandline.reports.style import INK, NO_DATA
from strandline.reports.view import View, layers, with_tooltip


def east_west(lon: str) -> str:
    wrapped = f"(({lon} + 540) % 360 - 180)"
    side = f"({wrapped} % 180 == 0 ? '' : {wrapped} < 0 ? 'W' : 'E')"
    return f"format(abs({wrapped}), '.3~f') + '°' + {side}"


def north_south(lat: str) -> str:
    return f"format(abs({lat}), '.3~f') + '°' + ({lat} == 0 ? '' : {lat} < 0 ? 'S' : 'N')"


def map_chart(view: View, legend: str | list[str] | None = None) -> alt.LayerChart:
    """Draw what `prepare_maps` made. The legend's title is the fact `label` unless given."""
    window = view.expr("window")

    def position(kind: Any, ends: str, ticks: str, label: str) -> Any:
        count = alt.ExprRef(f"{view.expr(ticks)} ? 100 : 4")  # a zoomed map finds its own ticks
        axis = view.axis(
            ticks,
            labelExpr=label,
            domain=False,
            labelFlush=False,
            tickCount=count,
            labelOverlap=True,
        )
        scale = alt.Scale(domain=alt.ExprRef(f"slice({window}, {ends})"), nice=False, zero=False)
        return kind(type="quantitative", scale=scale, axis=axis, title=None)

    x = position(alt.X, "0, 2", "meridians", east_west("datum.value"))
    y = position(alt.Y, "2, 4", "parallels", north_south("datum.value"))
    image = view.chart("image").mark_image(aspect=False, smooth=False, clip=True)
    lines = view.chart("lines").mark_geoshape(
        filled=False,
        clip=True,
        strokeJoin="round",
        stroke=alt.ExprRef("datum.properties.ink"),
        strokeWidth=alt.ExprRef("datum.properties.width"),
        strokeDash=alt.ExprRef("[3, datum.properties.dash]"),
    )
    has_room = alt.ExprRef(f"{view.expr('plot_width')} > {20 * view.style.font_size} ? 1 : 0")
    labels = view.chart("labels").mark_text(
        fontSize=view.style.font_size - 3, opacity=has_room, clip=True
    )
    stations = with_tooltip(
        view.chart("stations")
        .mark_circle(opacity=1, stroke=INK, strokeWidth=0.6, cursor="pointer", clip=True)
        .transform_filter("isValid(datum.value)")
        .transform_joinaggregate(dots="count()")
        .encode(
            x.field("x"),
            y.field("y"),
            color=colour(view, "value", legend or view.text("label")),
            size=alt.value(alt.expr(f"{view.expr('span')} / clamp(sqrt(datum.dots), 7, 30)")),
        ),
        Station="datum.station",
        Place=f"{north_south('datum.lat')} + ', ' + {east_west('datum.lon')}",
        Value=view.reading(),
        Pairs="isValid(datum.n) ? format(datum.n, ',') : datum.none",  # no line without a count
    )
    placing = _placing(view)
    return layers(
        view.chart("backdrop").mark_geoshape(fill=NO_DATA, clip=True).project(**placing),
        image.encode(x.field("west"), y.field("south"), x2="east:Q", y2="north:Q", url="url:N"),
        lines.project(**placing),
        labels.encode(x.field("x"), y.field("y"), text="text:N"),
        stations,
    )


def _placing(view: View) -> dict[str, Any]:
    """What moves the basemap's box so that the fact `window` fills the plot."""
    plane, window = view.expr("plane"), view.expr("window")
    wide = view.expr("plot_width")
    tall = f"{wide} * {view.expr('aspect')}"
    across, up = f"({window}[1] - {window}[0])", f"({window}[3] - {window}[2])"
    return {
        "type": "identity",
        "reflectY": True,
        "scale": alt.ExprRef(f"{wide} / {BOX} * ({plane}[1] - {plane}[0]) / {across}"),
        "translate": alt.ExprRef(
            f"[{wide} * ({plane}[0] - {window}[0]) / {across}, "
            f"{tall} * ({window}[3] - {plane}[2]) / {up}]"
        ),
    }
