"""Speed, direction and vector error."""

import numpy as np
import pandas as pd
import pytest

from support import native
from support.ocean import daily, dates, forecast, gridded, observed, per_step

SPEED = "current_speed"
TURN = 1.5 * np.exp(-1j * np.radians(30))  # half as fast again, and 30 degrees clockwise


def flow(current):
    return {"uo": np.real(current), "vo": np.imag(current)}


def assert_turned(found, speeds, rel=1e-9):
    speeds = np.abs(speeds)
    assert found["bias"] == pytest.approx(0.5 * speeds.mean(), rel)
    assert found["vector_rmse"] == pytest.approx(abs(TURN - 1) * np.mean(speeds**2) ** 0.5, rel)
    assert found[["direction_mae", "direction_bias"]].tolist() == pytest.approx([30, 30], rel)


@pytest.mark.parametrize("is_forecast", [False, True])
def test_a_current_that_is_turned_and_too_fast(scored, workspace, is_forecast):
    truth = per_step([0.3 + 0.4j, -1 - 0.01j, 0.2j])
    model = daily(range(3), **flow(truth * TURN))
    if is_forecast:
        model = forecast(range(3), 1, **flow(truth[:, None] * TURN))
    assert_turned(scored(model, daily(range(3), **flow(truth)), SPEED), truth)
    pairs = workspace.pairs("model", "reference", SPEED)
    assert pairs.reference_northward.values.ravel()[::4] == pytest.approx([0.4, -0.01, 0.2])


def test_slack_water_has_no_direction_and_a_model_cannot_hide_in_it(scored):
    model, truth = per_step([-1, 0, 1j]), per_step([0.01, 1, 1j])
    found = scored(daily(range(3), **flow(model)), daily(range(3), **flow(truth)), SPEED)
    assert found["direction_mae"] == pytest.approx((90 + 0) / 2)


def test_a_model_with_tides_is_perfect_against_its_daily_means(scored):
    mean = np.array([0.1, -0.1])
    tide = np.exp(2j * np.pi * np.arange(48) / 12)
    model = gridded({"time": dates(np.arange(48) / 24)}, **flow(per_step(mean.repeat(24) + tide)))
    model["time_bnds"] = ("time", "nv"), dates(np.add.outer(np.arange(48), [0, 1]) / 24)
    model.time.attrs["bounds"] = "time_bnds"
    found = scored(model, daily([0, 1], **flow(per_step(mean))), SPEED)
    assert found[["rmse", "vector_rmse"]].tolist() == pytest.approx([0, 0], abs=1e-12)


def test_a_longer_step_averages_the_speeds(scored):
    days, to_and_fro = np.arange(-2, 29), per_step((-1.0) ** np.arange(31))
    model, truth = (daily(days, **flow(speed * to_and_fro)) for speed in (2, 1))
    found = scored(model, truth, SPEED, step="month")
    assert found[["bias", "vector_rmse"]].tolist() == pytest.approx([1, 1 / 31])


@pytest.mark.parametrize("model", ["roms", "nemo"])
def test_drifters_on_a_native_grid(scored, native_run, model):
    random = np.random.default_rng(0)
    lat, lon, _ = native.place(random.integers(1, 8, 40), random.integers(5, 13, 40))
    truth = native.current(lat, lon, 15) / TURN
    rows = flow(truth.copy())
    rows["uo"][0] = rows["vo"][5] = np.nan
    days = (native.TIMES[0] - dates(0)) / np.timedelta64(1, "D") + random.uniform(0, 0.25, 40)
    found = scored(native_run(model), observed(days, lat=lat, lon=lon, depth=15, **rows), SPEED)
    assert found["n"] == 38
    assert_turned(found, np.delete(truth, [0, 5]), rel=1e-3)


def test_a_condition_on_the_drifters_speed(scored):
    drifters = observed([0.1, 0.2, 0.3], uo=[0.1, 0.3, 0], vo=[0, 0.4, 0.6])
    found = scored(daily([0, 1], uo=0, vo=0.5), drifters, SPEED, where=f"reference.{SPEED} > 0.2")
    assert found[["n", "bias"]].tolist() == pytest.approx([2, -0.05])


def test_moored_meters_on_a_native_grid(scored, native_run, workspace, tmp_path):
    row, column, depth = np.repeat([[3, 5], [6, 9], [12.0, 25]], 2, axis=1)
    lat, lon, _ = native.place(row, column)
    truth = native.current(lat, lon, depth) / TURN
    table = {"time": [*native.TIMES] * 2, "site": [*"AABB"], "lat": lat, "lon": lon, "depth": depth}
    table |= {f"{name} (m s-1)": values for name, values in flow(truth).items()}
    pd.DataFrame(table).to_csv(tmp_path / "meters.csv", index=False)
    found = scored(native_run("roms"), tmp_path / "meters.csv", SPEED, by="layer, metric")
    assert_turned(found["25m"], truth[2:], rel=1e-3)


def test_a_reference_that_has_only_the_speed(scored):
    reference = daily([0, 1], uo=0.4).rename(uo="speed")
    reference.speed.attrs["standard_name"] = "sea_water_speed"
    found = scored(daily([0, 1], uo=0.3, vo=-0.4), reference, SPEED)
    assert found["bias"] == pytest.approx(0.1)
    assert "vector_rmse" not in found


def test_a_regions_speed_is_the_mean_of_its_cells(scored):
    model, truth = (daily([0, 1], uo=np.array([-speed, speed]), vo=0) for speed in (0.5, 0.2))
    assert scored(model, truth, SPEED, average_over="global")["bias"] == pytest.approx(0.3)
