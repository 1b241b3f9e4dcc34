import altair as alt

from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import SHARP
from strandline.reports.style import INK, number
from strandline.reports.view import View, layers, with_tooltip


@figure(
    "Power spectra", page=VARIABLE, section=SHARP, order=621, needs="spectra", by=OF_RUN, wide=True
)
def chart(view: View) -> alt.LayerChart:
    """A forecast that falls below the reference is blurred at those scales. Where its error
    (dashed) reaches the reference, it has no skill."""

    def y(column: str) -> alt.Y:
        axis = view.axis([10.0**power for power in range(-30, 16)], grid=True)
        scale = view.scale(type="log")
        title = f"Power{view.text('per_wave')}; dashed, of the error"
        return alt.Y(f"{column}:Q", title=title, scale=scale, axis=axis)

    scale = alt.Scale(type="log", reverse=True, nice=False, padding=8)
    ticks = view.axis([k * 10**power for power in range(5) for k in (1, 2, 5)], grid=True)
    x = alt.X("wavelength_km:Q", title="Wavelength (km)", scale=scale, axis=ticks)
    base = view.chart().encode(x)
    reference = base.mark_line(color=INK, clip=True).encode(y("reference_value"), detail="model:N")
    models = base.encode(y("model_value"), color=view.model_colour(reference=True))
    errors = models.mark_line(strokeDash=[4, 3], strokeWidth=1, clip=True).encode(y("error_value"))
    dots = with_tooltip(
        models.mark_circle(size=20, opacity=1, clip=True),
        Model="datum.model",
        Wavelength="format(datum.wavelength_km, ',.0f') + ' km'",
        Over_the_reference=number("datum.model_value / datum.reference_value"),
    )
    return layers(reference, models.mark_line(clip=True), errors, dots).properties(height=280)
