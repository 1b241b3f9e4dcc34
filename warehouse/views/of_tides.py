"""The tidal constituents at each gauge."""

from strandline.warehouse.views import SqlView, of_latest

_TURN = "radians(model_phase - reference_phase)"
_COLUMNS = f"""
    station, layer, depth, lead_day, constituent, period_hours,
    model_amplitude, reference_amplitude, model_phase, reference_phase,
    model_amplitude - reference_amplitude AS amplitude_error,
    (model_phase - reference_phase + 540) % 360 - 180 AS phase_error,
    sqrt(pow(model_amplitude * cos({_TURN}) - reference_amplitude, 2)
        + pow(model_amplitude * sin({_TURN}), 2)) AS vector_error"""

VIEWS = (
    SqlView(
        "constituents",
        "Amplitudes and phases of the tide, for each latest run with --detide and each gauge",
        of_latest("constituents", _COLUMNS),
        {
            "model_amplitude": "Half the range of the model's constituent",
            "reference_amplitude": "The same for the reference",
            "amplitude_error": "Model minus reference",
            "phase_error": "Degrees, within ±180; positive where the model's tide is late",
            "vector_error": "The amplitude of the difference between the two waves",
        },
    ),
)
