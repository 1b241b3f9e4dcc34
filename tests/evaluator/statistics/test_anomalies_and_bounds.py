import numpy as np
import pytest

from strandline import StrandlineError
from support.ocean import daily, details, forecast, per_step, scores

HEAT = "latent_heat"
ERROR = {"standard_name": "surface_upward_latent_heat_flux standard_error", "units": "W m-2"}


def test_anomalies_are_about_the_other_years(evaluated):
    truth = np.random.default_rng(0).normal(50, 9, 735)  # day 730 is day 0, two years later
    said = np.array([40.0, 55, 61, 47])
    model = forecast(range(4), 1, hfls=per_step(said[:, None]))
    workspace = evaluated(model, daily(np.arange(735) - 730, hfls=per_step(truth)), metrics="acc")
    usual = (truth[:4] + truth[365:369]) / 2
    s, o = said - usual, truth[730:734] - usual
    assert scores(workspace, "acc") == {1: pytest.approx(s @ o / np.sqrt((s @ s) * (o @ o)))}
    assert "truth" in details(workspace)["acc_climatology"]


def test_anomalies_need_a_second_year(evaluated):
    with pytest.raises(StrandlineError, match="longer record"):
        evaluated(forecast([0], 2, hfls=1), daily(range(5), hfls=1), metrics="acc")


def with_error(errors):
    reference = daily(range(4), hfls=10)
    reference["doubt"] = reference.hfls.dims, per_step(errors) * np.ones((2, 2)), ERROR
    return reference


def bounded(kind):
    reference = with_error([2, 2, 2, np.nan])
    if kind == "error":
        reference.hfls.attrs["ancillary_variables"] = "flags doubt"
    elif kind == "bounds":
        ends = 10 + reference.doubt.values[..., None] * [-1, 1]
        reference["ends"] = (*reference.hfls.dims, "nb"), ends
        reference.hfls.attrs["bounds"] = "ends"
    return reference


@pytest.mark.parametrize(
    ("kind", "named", "is_forecast"),
    [("error", "stated", False), ("bounds", "stated", False), ("", "doubt", True)],
)
def test_share_inside_and_error_beyond(evaluated, kind, named, is_forecast):
    values = per_step([11, 15, 4, 99])
    model = (
        forecast(range(4), 1, hfls=values[:, None]) if is_forecast else daily(range(4), hfls=values)
    )
    options = {"uncertainty": {HEAT: named}, "units": {HEAT: "kW m-2"}}
    workspace = evaluated(model, bounded(kind), **options)
    found = dict(workspace.sql("SELECT metric, value FROM scores").to_numpy())
    assert found["n"] == 16
    assert found["within_uncertainty"] == pytest.approx(1 / 3)
    assert found["rmse_beyond_uncertainty"] == pytest.approx(np.sqrt((9 + 16) / 3) / 1000)


def test_an_absent_or_unlike_uncertainty_is_refused(evaluated):
    model, reference = daily(range(4), hfls=1), with_error([1] * 4)
    with pytest.raises(StrandlineError, match=r"no stated uncertainty.*doubt"):
        evaluated(model, reference, uncertainty={HEAT: "stated"})
    reference.doubt.attrs["units"] = "%"
    with pytest.raises(StrandlineError, match="must have the unit"):
        evaluated(model, reference, uncertainty={HEAT: "doubt"})
