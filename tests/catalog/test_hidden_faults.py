"""Faults in the values that a mean would hide."""

import numpy as np
import pytest

from strandline import StrandlineError
from support.files import (
    WATTS,
    everywhere,
    field_of,
    grid,
    on_grid,
    pooled,
    save,
    series,
    timed,
    tower,
    values,
)

DAYS = np.arange(31)
HOURS = {"units": "hours since 2001-01-01"}


def january(fill):
    data = grid(np.full(31, 100.0), DAYS)
    data["hfls"][7, 0, 0] = fill
    return data


@pytest.mark.parametrize("fill", [-9999, -999.9, 9999, 1e20, -1e36])
def test_one_undeclared_fill_stops_a_monthly_mean_until_it_is_declared(workspace, tmp_path, fill):
    model = save(january(fill).astype("f4"), tmp_path / "model.nc")
    reference = grid([90], [15], [[0, 31]])
    with pytest.raises(StrandlineError, match=r"model\.nc: hfls holds .* --set missing=") as error:
        pooled(workspace, model, reference)
    typed = str(error.value).partition("missing=")[2].split()[0]
    scores = pooled(workspace, model, reference, {"settings": {"missing": typed}})
    assert (scores["n"], scores["bias"]) == (4, pytest.approx(10))


def test_a_fill_is_seen_where_a_formula_cancels_it(workspace):
    data = january(-9999)
    data["other"] = data["hfls"] * 1
    with pytest.raises(StrandlineError, match="holds -9999"):
        field_of(workspace, data, "sensible_heat", variables={"sensible_heat": "hfls - other"})


def test_a_fill_is_seen_within_the_range_of_a_discharge(workspace):
    gauge = tower([5, -999], [0, 1], attrs={"units": "m3 s-1"}).rename(hfls="discharge")
    with pytest.raises(StrandlineError, match="holds -999,"):
        values(field_of(workspace, gauge))


def test_nines_that_a_variable_can_have_are_values(workspace):
    pressure = grid([990, 999], [0, 1], name="ps", attrs={"units": "hPa"})
    assert series(field_of(workspace, pressure)) == [99000, 99900]


def total(workspace, amounts, variable="precipitation", unit="mm", reset="start"):
    data = grid(amounts, 6 * np.arange(len(amounts)), name="sum", attrs={"units": unit}, **HOURS)
    options = {"variables": {variable: "sum"}, "accumulated": {variable: reset}}
    return field_of(workspace, data, variable, **options)


@pytest.mark.parametrize(
    ("amounts", "variable", "unit"),
    [
        ([0, 2, 4, 1, 3], "precipitation", "mm"),
        ([0, 90, 99, 80, 85], "precipitation", "mm"),  # a bucket was emptied
        ([0, 0.2, 0.4, 0, 0.1], "precipitation", "mm"),
        ([0, 2, 4, 3, 5], "precipitation", "mm"),  # less than half was lost
        ([0, 0.2, 0.4, 0.1, 0.3], "snowfall", "mm"),
        ([0, 0.2, 0.4, 0.1, 0.3], "subsurface_runoff", "mm"),
        ([0, 2e5, 4e5, 0, 1e5], "sensible_heat", "J m-2"),
        ([30, 31, 32, 1, 2], "evapotranspiration", "mm"),
        ([0, 2e7, 4e7, 1e6, 2e6], "latent_heat", "J m-2"),
    ],
)
def test_a_running_total_that_restarts_stops(workspace, amounts, variable, unit):
    field = total(workspace, amounts, variable, unit)
    with pytest.raises(StrandlineError, match=r"falls back in the step to 2001-01-01 18:00"):
        field.parts[0].read(np.array([2]))


def test_a_total_may_fall_by_dew_by_rounding_or_at_its_declared_reset(workspace):
    dew = total(workspace, [0, 0.1, 0.02], "evapotranspiration")
    assert series(dew) == pytest.approx([0.4, -0.32])
    heat = total(workspace, [0, 2.16e6, 2160], "sensible_heat", "J m-2")
    assert series(heat) == pytest.approx([100, -99.9])
    assert series(total(workspace, [0, 0.003, 0])) == pytest.approx([0.012, -0.012])
    assert series(total(workspace, [0, 512, 511.5])) == pytest.approx([2048, -2])
    assert series(total(workspace, [9, 1, 2, 3, 4, 1], reset="day")) == pytest.approx([4] * 5)


def test_a_small_restart_is_seen_where_many_cells_fall_at_once(workspace):
    drizzle = np.linspace(0.001, 0.02, 16).reshape(4, 4) * np.array([0, 1, 2, 3, 1])[:, None, None]
    cells = {"pr": (("time", "lat", "lon"), drizzle, {"units": "mm"})}
    data = timed(on_grid(cells, np.arange(4.0), np.arange(4.0)), 6 * np.arange(5), **HOURS)
    field = field_of(workspace, data, accumulated={"precipitation": "start"})
    with pytest.raises(StrandlineError, match=r"falls back in the step to 2001-01-02"):
        values(field)


@pytest.mark.parametrize("variable", ["runoff", "surface_runoff"])
def test_amounts_of_runoff_are_not_taken_for_a_running_total(workspace, variable):
    showers = np.stack([np.arange(25.0), np.arange(25.0)[::-1] ** 2]).reshape(2, 5, 5) / 20
    showers[1, 2:] = 0.1
    cells = {"ro": (("time", "lat", "lon"), showers, {"units": "mm"})}
    data = timed(on_grid(cells, np.arange(5.0), np.arange(5.0)), [6, 12], **HOURS)
    named = {"variables": {variable: "ro"}, "time_label": "end"}
    with pytest.raises(StrandlineError, match="an amount per step, =no"):
        values(field_of(workspace, data, accumulated={variable: "start"}, **named))
    rates = values(field_of(workspace, data, accumulated={variable: "no"}, **named))
    assert rates.ravel() == pytest.approx(4 * showers.ravel())


def test_a_restart_is_seen_over_a_long_step(workspace):
    data = grid([0, 40, 80, 30], [0, 31, 59, 90], name="pr", attrs={"units": "mm"})
    field = field_of(workspace, data, accumulated={"precipitation": "start"}, time_label="instant")
    with pytest.raises(StrandlineError, match="falls back in the step to 2001-04-01"):
        values(field)


def test_a_daily_total_begins_at_the_midnight_of_its_own_clock(workspace):
    data = grid([9, 1, 2, 3, 4, 1], 6 * np.arange(6), name="pr", attrs={"units": "mm"}, **HOURS)
    field = field_of(workspace, data, accumulated={"precipitation": "day"}, utc_offset=12)
    assert series(field) == pytest.approx([4] * 5)


def test_the_terms_of_a_ratio_are_averaged_over_one_sample(workspace):
    hours = np.arange(24)
    down = 100.0 + 500 * (abs(hours - 12) < 2)
    up = np.where(hours == 12, np.nan, 0.2 * down)
    towers = grid(down, hours, np.c_[hours, hours + 1], name="rsds", **HOURS)
    towers["rsus"] = ("time", "lat", "lon"), everywhere(up), WATTS
    model = grid([0.25], [0.5], [[0, 1]], name="albedo", attrs={"units": "1"})
    ratio = {"variables": {"albedo": "rsus / rsds"}}
    scores = pooled(workspace, model, towers, {"variables": {"albedo": "albedo"}}, ratio)
    assert scores["bias"] == pytest.approx(0.05)
