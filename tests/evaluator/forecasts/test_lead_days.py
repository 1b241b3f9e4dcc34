"""Which lead day a value belongs to, in the layouts where a day can slip."""

import numpy as np
import pytest

from strandline import StrandlineError
from support.ocean import daily, dates, forecast, gridded, observed, per_step, scores, stepped


def truth():
    return daily(np.arange(-3, 6), hfls=0)


def test_hindcast_days_before_the_start_are_no_lead_days(score):
    model = daily(np.arange(-2, 2), hfls=per_step([8, 9, 1, 2]))
    workspace = score(model.assign_coords(forecast_reference_time=dates(0)), truth())
    assert scores(workspace, "bias") == {1: 1, 2: 2}


def test_snapshots_before_the_start_are_not_pooled_into_lead_day_one(score):
    reference = gridded({"time": dates([-0.5, 0, 0.5])}, hfls=0)
    model = stepped([0], [-12, 0, 12], per_step([50, 1, 3]), "point")
    assert scores(score(model, reference), "bias") == {1: 2}


@pytest.mark.parametrize(("hour", "expected"), [(3, {1: 9, 2: 33}), (12, {1: 24}), (18, {1: 18})])
def test_a_day_takes_the_lead_day_that_holds_most_of_it(score, hour, expected):
    """Each snapshot holds its hour of lead, so a day's mean is the lead of its noon."""
    hours = np.arange(-hour, 49 - hour, 3)
    workspace = score(stepped([hour / 24], hours, per_step(hours), "point"), truth())
    assert scores(workspace, "bias") == pytest.approx(expected)


def test_a_plain_file_of_end_labelled_hours_starts_with_its_first_hour(workspace):
    model = gridded({"time": dates(np.arange(1, 49) / 24)}, thetao=per_step([1] * 24 + [2] * 24))
    workspace.ingest("model", model, role="model", forecast=True, time_label="end")
    workspace.ingest("truth", observed(np.array([0.5, 24.5]) / 24, thetao=0.0), role="reference")
    workspace.evaluate("model")
    assert scores(workspace, "bias") == {1: 1, 2: 2}


def test_a_file_that_lacks_its_first_lead_is_not_shifted(workspace, tmp_path):
    model = forecast([0, 1], 3, hfls=per_step([1, 2, 3]))

    def write():
        model.isel(first_day_datetime=[0]).to_netcdf(tmp_path / "a.nc")
        model.isel(first_day_datetime=[1], lead_day_index=[1, 2]).to_netcdf(tmp_path / "b.nc")
        return tmp_path / "*.nc"

    with pytest.raises(StrandlineError, match="different lead indexes"):
        workspace.ingest("model", write(), role="model", first_lead_day=0)
    model.lead_day_index.attrs["units"] = "days"
    workspace.ingest("model", write(), role="model", time_label="start")
    workspace.ingest("truth", truth(), role="reference")
    workspace.evaluate("model")
    assert scores(workspace, "bias") == {1: 1, 2: 2, 3: 3}


def test_two_starts_a_day_of_daily_means_do_not_overwrite_each_other(score):
    model = stepped([0, 0.25], [12, 36], per_step([[1], [2]]), "mean")
    with pytest.raises(StrandlineError, match="two starts whose lead day 1 is 2024-01-03"):
        score(model, truth())


def test_instants_take_the_mean_that_covers_each(score):
    model = daily(np.arange(3), hfls=per_step([1, 2, 6]))
    model = model.assign_coords(forecast_reference_time=dates(0))
    reference = gridded({"time": dates([0.25, 0.5, 2.5])}, hfls=0)
    assert scores(score(model, reference, step="instant"), "bias") == {1: 1, 3: 6}


def test_a_forecast_as_reference_pairs_only_its_own_starts(score):
    reference = forecast([0, 2], 3, hfls=per_step([[1, 2, 3], [10, 20, 30]]))
    assert scores(score(forecast([0, 1], 3, hfls=0), reference), "bias") == {1: -1, 2: -2, 3: -3}


def test_particles_without_a_first_lead_day_are_refused(score):
    model, reference = forecast([0], 3, uo=0, vo=0), daily([1, 2], uo=0, vo=0)
    with pytest.raises(StrandlineError, match="lead days 1 and 2"):
        score(model, reference, variables="trajectory")


@pytest.mark.parametrize(("hour", "date"), [(6, 0), (12, 1), (18, 1)])
@pytest.mark.parametrize("has_bounds", [True, False])
def test_the_mean_of_a_start_s_first_24_hours_is_lead_day_one(workspace, hour, date, has_bounds):
    days, values = np.arange(2) + hour / 24, per_step([1, 2])
    bounded = daily(days, hfls=values).assign_coords(forecast_reference_time=dates(days[0]))
    if has_bounds:
        workspace.ingest("model", bounded, role="model")
    else:
        stamped = stepped(days[:1], [24, 48], values, "mean")
        workspace.ingest("model", stamped, role="model", time_label="end")
    reference = daily(np.arange(4), hfls=per_step([0, 10, 20, 30]))
    workspace.ingest("truth", reference, role="reference")
    workspace.evaluate("model")
    assert scores(workspace, "bias") == {1: 1 - 10 * date, 2: -8 - 10 * date}


def test_daily_totals_since_an_evening_start_begin_with_lead_day_one(workspace):
    model = stepped([0.75], [0, 24, 48, 72], per_step([0, 1, 3, 6]), "point").rename(hfls="tp")
    model.tp.attrs = {"units": "mm"}
    rain = {"variables": {"precipitation": "tp"}, "accumulated": {"precipitation": "start"}}
    with pytest.raises(StrandlineError, match="--time-label end"):
        workspace.ingest("model", model, role="model", **rain)
    workspace.ingest("model", model, role="model", time_label="end", **rain)
    reference = truth().rename(hfls="pr")
    reference.pr.attrs = {"units": "mm day-1"}
    workspace.ingest("truth", reference, role="reference")
    workspace.evaluate("model")
    assert scores(workspace, "bias") == pytest.approx({1: 0.75 * 1 + 0.25 * 2, 2: 2.25})
