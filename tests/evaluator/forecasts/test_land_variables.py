"""Forecasts of variables that are not plain means: routed flows, totals and ratios."""

import numpy as np
import pytest

from strandline import StrandlineError
from support.ocean import daily, dates, forecast, gridded, per_step, scores
from support.samples import edges, stations


def measured_in(unit, data):
    data = data.rename(hfls="flux")
    data.flux.attrs = {"units": unit}
    return data


def ingest(workspace, variable, model, reference, formula="flux"):
    workspace.ingest("model", model, role="model", variables={variable: "flux"})
    workspace.ingest("truth", reference, role="reference", variables={variable: formula})


def test_a_gauge_meets_the_cell_that_drains_its_area_and_not_the_one_under_it(workspace):
    flows = per_step([1, 2]) * np.array([[5, 5], [5, 80]])
    model = measured_in("m3 s-1", forecast([0], 2, hfls=flows))
    gauges = stations(
        {"G": [70, 100], "unmatched": [1, 1]}, [10, 10], [30, 30.2],
        edges("2024-01-03", 2, "D"), {"units": "m3 s-1"},
    )  # fmt: skip
    gauges["area"] = ("station", [81_000.0, 30_000.0], {"units": "km2"})
    ingest(workspace, "streamflow", model, gauges)
    areas = model.flux.isel(first_day_datetime=0, lead_day_index=0, drop=True) * 1000
    workspace.ingest(
        "network", areas.to_dataset(), role="static",
        variables={"drainage_area": "flux"}, units={"drainage_area": "km2"},
    )  # fmt: skip
    workspace.evaluate("model")
    assert scores(workspace, "bias") == {1: 10, 2: 60}
    assert workspace.sql("FROM exclusions").station.tolist() == ["unmatched"]


def test_gauges_with_nothing_to_place_them_by_are_refused(workspace):
    gauge = stations({"G": [70]}, [10], [30], edges("2024-01-03", 1, "D"), {"units": "m3 s-1"})
    ingest(workspace, "streamflow", measured_in("m3 s-1", forecast([0], 1, hfls=5)), gauge)
    with pytest.raises(StrandlineError, match="--gauges cell"):
        workspace.evaluate("model")


@pytest.mark.parametrize(("step", "bias"), [("day", [0.25] * 60), ("month", [7.75, 7.25])])
def test_totals_add_up_over_a_longer_step(workspace, step, bias):
    model, truth = forecast([-2], 60, hfls=0.75), daily(np.arange(-2, 58), hfls=0.5)
    ingest(workspace, "wet_days", measured_in("day", model), measured_in("day", truth))
    workspace.evaluate("model", step=step)
    found = scores(workspace, "bias")
    assert [found[day] for day in sorted(found)] == pytest.approx(bias)


def test_the_persistence_of_a_ratio_is_a_ratio_of_means(workspace):
    """Every day is the same, so persistence is perfect. Its mean of ratios would be 0.45."""
    truth = stations({"A": [8, 20] * 3}, [10], [30], edges("2024-01-02", 6, "12h"))
    truth["down"] = truth.flux.copy(data=np.array([[10.0], [200.0]] * 3))
    truth.flux.attrs = truth.down.attrs = {"units": "W m-2"}
    model = measured_in("1", forecast([0], 2, hfls=0.2))
    ingest(workspace, "albedo", model, truth, "flux / down")
    workspace.evaluate("model", variables="albedo", baselines="persistence", step="day")
    for name, bias in (("model", 0.2 - 28 / 210), ("persistence", 0)):
        found = scores(workspace, "bias", where=f"model = '{name}'")
        assert found == pytest.approx({1: bias, 2: bias})


def test_a_layer_within_one_level_takes_its_share_of_an_amount(workspace):
    def soil(data):
        data = measured_in("kg m-2", data)
        data["depth_bnds"] = ("depth", "nv"), [[0, 1.0], [1, 2]]
        data.depth.attrs["bounds"] = "depth_bnds"
        return data

    model = soil(forecast([0], 1, depth=[0.5, 1.5], hfls=300))
    ingest(workspace, "water", model, soil(daily([0], depth=[0.5, 1.5], hfls=200)))
    workspace.evaluate("model", depths="0-10cm")
    assert scores(workspace, "bias") == pytest.approx({1: 10})


def test_a_depth_between_levels_needs_both_at_the_same_time(score):
    values = per_step([[np.nan, 50], *[[10, 20]] * 11])
    model = gridded({"time": dates(np.arange(1, 24, 2) / 24)}, depth=[1, 3], thetao=values)
    model.coords["forecast_reference_time"] = dates(0)
    workspace = score(model, daily([0], depth=[1, 3], thetao=15), depths="2m")
    assert scores(workspace, "bias") == pytest.approx({1: 0})
