"""Thresholds of each season, and marine heatwaves."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from strandline import StrandlineError
from strandline.evaluator.statistics.seasonal_events import in_spells
from support import native
from support.ocean import daily, dates, forecast, per_step

T, COUNTS = "temperature", ["hits", "misses", "false_alarms"]
DAYS = np.arange(-1463, 364)  # 2020 to 2024


@pytest.fixture(scope="module")
def truth():
    """A seasonal cycle, and weather that lasts for a week."""
    noise = np.random.default_rng(0).normal(size=(DAYS.size + 6, 2, 2))
    weather = np.lib.stride_tricks.sliding_window_view(noise, 7, axis=0).sum(axis=-1) / 2
    return 15 + 5 * per_step(np.sin(DAYS / 58.13)) + weather


def hobday(series, years=slice(None)):
    """The threshold of each of `DAYS`, with pandas."""
    series = pd.Series(series, dates(DAYS))
    base = series[years]
    near = pd.concat([base.shift(days) for days in range(-5, 6)]).dropna()
    daily = near.groupby(near.index.strftime("%m%d")).quantile(0.9)
    daily["0229"] = (daily["0228"] + daily["0301"]) / 2
    smooth = pd.concat([daily] * 3).rolling(31, center=True).mean()[366:732]
    return smooth[series.index.strftime("%m%d")].to_numpy()


def spells(is_hot):
    text = "".join("x" if hot else " " for hot in is_hot)
    text = " ".join(run if len(run) >= 5 else " " * len(run) for run in text.split(" "))
    return np.array([*text.replace("x x", "xxx").replace("x  x", "xxxx")]) == "x"


def counts(said, seen):
    return [(said & seen).sum(), (~said & seen).sum(), (said & ~seen).sum()]


def test_spells_last_five_days_and_bridge_two():
    hot = np.random.default_rng(1).random((300, 40)) < 0.75
    assert (in_spells(hot) == np.apply_along_axis(spells, 0, hot)).all()


def test_a_short_run_meets_the_heatwaves_of_the_whole_record(scored, truth):
    model, threshold = truth[-403:-3] + 0.2, np.apply_along_axis(hobday, 0, truth)[-400:]
    run, record = daily(DAYS[-400:], thetao=model), daily(DAYS, thetao=truth)
    found = scored(run, record, T, events={T: "heatwave"})
    both = (np.apply_along_axis(spells, 0, side > threshold) for side in (model, truth[-400:]))
    assert found[COUNTS].tolist() == counts(*both)
    assert found[COUNTS].min() > 10


def test_a_forecast_meets_each_days_threshold_over_a_stated_baseline(scored, truth):
    threshold = np.apply_along_axis(hobday, 0, truth, slice("2020", "2022"))[-320:-290]
    model = truth[-320:-290] + 1
    found = scored(
        forecast(DAYS[-320:-290], 1, thetao=model[:, None]), daily(DAYS, thetao=truth), T,
        events={T: "above:q0.9:day"}, conventions={"event_baseline": "2020/2022"},
    )  # fmt: skip
    assert found[COUNTS].tolist() == counts(model > threshold, truth[-320:-290] > threshold)
    with pytest.raises(StrandlineError, match="lacks a time of year that is scored"):
        rules = {"event_baseline": "2020-06/2020-08"}
        scored(None, None, T, events={T: "below:q0.1:month"}, conventions=rules)


def test_heatwaves_on_a_native_grid(scored, truth):
    grid = native.roms().drop_vars(["temp", "u", "v", "zeta", "ocean_time"])
    series, dims = truth[:, 0, 0], ("ocean_time", *grid.mask_rho.dims)
    model, record = (
        grid.assign(temp_sur=(dims, per_step(own) * grid.mask_rho.values, {"units": "Celsius"}))
        .assign_coords(ocean_time=dates(DAYS + 0.5))
        for own in (series + 0.3, series)
    )  # fmt: skip
    variable = "sea_surface_temperature"
    found = scored(
        model[{"ocean_time": slice(400)}],
        record,
        variable,
        events={variable: "heatwave"},
        step="day",
    )
    both = (spells(own[:400] > hobday(series)[:400]) for own in (series + 0.3, series))
    assert (found[COUNTS] / int(grid.mask_rho.sum())).tolist() == counts(*both)


def test_water_that_stays_at_freezing_has_no_heatwave(scored):
    ice = daily(DAYS[:400], thetao=-1.8)
    assert scored(ice, ice, T, events={T: "heatwave"})["hits"] == 0


def test_oisst_against_itself_three_days_late(scored, shared):
    variable = "sea_surface_temperature"
    truth = xr.load_dataset(shared / "data" / "raw" / "oisst" / "oisst_2003_2004.nc")
    late = truth.shift(time=3).isel(time=slice(3, None))
    found = scored(late, truth, variable, events={variable: "above:q0.9"})
    assert found[COUNTS[:2]].tolist() == [725, 151]
    found = scored(None, None, variable, events={variable: "above:q0.9:month"})
    assert found[COUNTS[:2]].tolist() == [398, 533]
