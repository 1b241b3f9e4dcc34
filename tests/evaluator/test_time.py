import numpy as np
import pytest
import xarray as xr

from strandline import StrandlineError
from support.samples import ATTRS, edges, grid, no_pairs, rows_of, score, stations, tower

NAN = np.nan


def days(start, count, calendar="standard"):
    return edges(start, count, "D", calendar)


def snapshots(hours, values):
    dataset = tower(values).drop_vars("bounds")
    dataset.flux.attrs = ATTRS | {"cell_methods": "time: point"}
    return dataset.assign_coords(time=("time", hours, {"units": "hours since 2001-01-01"}))


@pytest.mark.parametrize("noleap_side", [0, 1])
def test_days_pair_by_date_across_calendars(workspace, noleap_side):
    sides = [tower([1, 50, 3], days("2000-02-28", 3))]
    sides.insert(noleap_side, tower([1, 3], days("2000-02-28", 2, "noleap")))
    scores = score(workspace, *sides)
    assert (scores["n"], scores["rmse"]) == (2, 0)


def test_months_of_360_days_pair_by_name(workspace):
    model = tower([1, 2, 3], edges("2000-01-01", 3, calendar="360_day"))
    scores = score(workspace, model, tower([2, 3], edges("2000-02-01", 2)))
    assert (scores["n"], scores["rmse"]) == (2, 0)


def test_days_of_a_360_day_year_do_not_pair_with_real_ones(workspace):
    model = tower(np.ones(60), days("2000-01-01", 60, "360_day"))
    reference = tower(np.zeros(60), days("2000-01-01", 60))
    with pytest.raises(StrandlineError, match=r"standard.*360_day.*--step month"):
        score(workspace, model, reference)
    assert score(workspace, model, reference, step="month")["n"] == 2


def test_30_february_pairs_within_its_own_calendar(workspace):
    time = days("2000-02-28", 4, "360_day")
    assert score(workspace, tower([1, 2, 3, 4], time), tower([0, 1, 2, 3], time))["n"] == 4
    assert len(rows_of(workspace, "SELECT DISTINCT time FROM station_series")) == 4


@pytest.mark.parametrize(
    ("year", "error", "options", "bias"),
    [(2001, 59, {}, 28), (2001, 59, {"time_weights": "equal"}, 29.5), (2000, 60, {}, 29)],
)
def test_months_weigh_by_their_length(workspace, year, error, options, bias):
    time = edges(f"{year}-01-01", 2)
    scores = score(workspace, tower([1, 1 + error], time), tower([1, 1], time), **options)
    assert scores["bias"] == pytest.approx(bias)


def test_a_missing_month_is_not_filled(workspace):
    model = tower([1, 2, 3]).isel(time=[0, 2])
    scores = score(workspace, model, tower([1, 2, 3]))
    assert (scores["n"], scores["bias"]) == (2, 0)


def test_a_mean_needs_its_coverage(workspace):
    year = tower([5], edges("2001-01-01", 1, "YS"))
    model = tower([5] * 12).isel(time=[0, *range(2, 12)])
    assert score(workspace, model, year)["n"] == 1
    with no_pairs():
        score(workspace, model, year, min_coverage=1)


def test_days_average_into_months_over_valid_samples(workspace):
    values = np.arange(59.0)
    values[:6] = NAN  # 25 of 31 days is just enough
    values[31:37] = NAN  # 22 of 28 is not
    scores = score(workspace, tower(values, days("2001-01-01", 59)), tower([10, 10]))
    assert (scores["n"], scores["bias"]) == (1, pytest.approx(18 - 10))


def test_a_sample_that_straddles_two_months_is_shared_by_its_days(workspace):
    weeks = tower(np.arange(9.0), edges("2001-01-01", 9, "7D"))
    score(workspace, weeks, tower([0, 0]))
    series = rows_of(workspace, "SELECT model_value FROM station_series ORDER BY time")
    january, february = (7 * (0 + 1 + 2 + 3) + 3 * 4) / 31, (4 * 4 + 7 * (5 + 6 + 7) + 3 * 8) / 28
    assert [row["model_value"] for row in series] == pytest.approx([january, february])


def test_values_are_never_refined(workspace):
    with pytest.raises(StrandlineError, match="never refined"):
        score(workspace, tower([1, 2]), tower(np.ones(59), days("2001-01-01", 59)), step="day")


@pytest.mark.parametrize(
    ("hours", "values"),
    [([0, 1, 10], [0, 1, 10]), (list(range(11)), [0, 1, *[NAN] * 8, 10])],
    ids=["absent", "blank"],
)
def test_snapshots_are_not_interpolated_across_a_gap(workspace, hours, values):
    scores = score(workspace, snapshots(hours, values), snapshots([0.25, 5], [0.25, 9]))
    assert (scores["n"], scores["bias"]) == (1, pytest.approx(0, abs=1e-12))


def test_a_snapshot_on_the_time_needs_no_neighbour(workspace):
    model = snapshots([0, 1, 2, 3], [NAN, 4, NAN, 6])
    scores = score(workspace, model, snapshots([1, 3, 3.5], [3, 5, 0]))
    assert (scores["n"], scores["bias"]) == (2, pytest.approx(1))


def test_hours_that_both_sides_begin_at_half_past_are_not_smoothed(workspace, tmp_path):
    for name, swing in (("model", 10), ("reference", 0)):
        (tmp_path / name).mkdir()
        for station, start in (("A", "2001-01-01 00:00"), ("B", "2001-01-01 00:30")):
            series = stations(
                {station: 20 + swing * (-1.0) ** np.arange(8)}, time=edges(start, 8, "h")
            )
            series.to_netcdf(tmp_path / name / f"{station}.nc")
    scores = score(workspace, tmp_path / "model", tmp_path / "reference")
    assert (scores["n"], scores["rmse"]) == (16, pytest.approx(10))


def test_a_period_includes_both_its_ends(workspace):
    model, reference = tower(np.arange(36)), tower(np.zeros(36))
    scores = score(workspace, model, reference, period="2001-12/2002", time_weights="equal")
    assert (scores["n"], scores["bias"]) == (13, pytest.approx(17))


@pytest.mark.parametrize("period", ["2001-13", "2002/2001", "spring", "1990/1991"])
def test_a_period_that_selects_nothing_is_refused(workspace, period):
    with pytest.raises(StrandlineError, match="--period"):
        score(workspace, tower([1, 2]), tower([1, 2]), period=period)


def test_separate_periods_compare_only_as_climatologies(workspace):
    cycle = np.arange(12.0)
    model = tower(np.concatenate([cycle, cycle + 2]), edges("1901-01-01", 24))
    with pytest.raises(StrandlineError, match=r"1901-01-01.*--climatology"):
        score(workspace, model, tower(cycle))
    scores = score(workspace, model, tower(cycle), climatology="month")
    assert (scores["n"], scores["bias"], scores["r"]) == pytest.approx((12, 1, 1))


def test_a_field_with_no_time_meets_the_other_side_s_mean(workspace):
    model = grid(np.arange(2.0)[:, None, None] * np.full((2, 2), 59), [0, 1], [0, 1])
    still = xr.Dataset({"flux": model.flux.isel(time=0, drop=True)})
    scores = score(workspace, model, still, period="2001-01/2001-02")
    assert (scores["n"], scores["bias"]) == (4, pytest.approx(28))


def test_snapshots_that_thin_out_leave_no_gap(workspace):
    hours = [*range(0, 24, 3), 24, 30, 36, 42, 48]
    scores = score(workspace, snapshots(hours, hours), tower([12, 36], days("2001-01-01", 2)))
    # A snapshot on a day's edge gives each day the half-step beside it: the trapezoid rule.
    assert (scores["n"], scores["rmse"]) == (2, pytest.approx(0, abs=1e-12))


def test_observations_are_not_interpolated_to_other_stations_times(workspace, tmp_path):
    (tmp_path / "buoys").mkdir()
    for name, hours, values in (("A", [0, 2, 4], [10, 20, 10]), ("B", [0, 1, 2, 3, 4], [10] * 5)):
        buoy = snapshots(hours, values).assign_coords(
            name=lambda d, id=name: d["name"].copy(data=[id])
        )
        buoy.to_netcdf(tmp_path / "buoys" / f"{name}.nc")
    model = grid(
        np.full((5, 2, 2), 15), [0, 1], [0, 1], attrs=ATTRS | {"cell_methods": "time: point"}
    )
    model = model.drop_vars("bounds").assign_coords(time=buoy.time)
    scores = score(workspace, model, tmp_path / "buoys")
    assert (scores["n"], scores["rmse"]) == (8, pytest.approx(5))


def test_a_climatology_of_totals_survives_a_record_that_begins_mid_month(workspace):
    sides = {
        "model": tower(np.ones(715), days("2001-01-16", 715), {"units": "day"}),
        "reference": tower(
            [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31] * 2, None, {"units": "day"}
        ),
    }
    for role, data in sides.items():
        workspace.ingest(role, data, role=role, variables={"wet_days": "flux"})
    workspace.evaluate("model", climatology="month", min_coverage=0.5)  # one whole January of two
    january = rows_of(
        workspace, "SELECT model_value, reference_value FROM station_series ORDER BY time"
    )[0]
    assert list(january.values()) == pytest.approx([31, 31])


def test_a_record_that_coarsens_is_not_refined(workspace):
    hours = edges("2001-01-01", 12, "h")
    model = tower([1, 1, 1, 1, 1, 1, 9, 9], hours[[0, 1, 2, 3, 4, 5, 6, 9, 12]])
    scores = score(workspace, model, tower(np.ones(12), hours))
    assert (scores["n"], scores["bias"]) == (6, 0)


def test_each_station_s_climatology_is_of_the_years_that_its_sides_share(workspace, tmp_path):
    (tmp_path / "towers").mkdir()
    warming = np.repeat([10.0, 30], 24)
    stations({"short": warming[:24]}).to_netcdf(tmp_path / "towers" / "short.nc")
    stations({"long": warming}).to_netcdf(tmp_path / "towers" / "long.nc")
    model = grid(warming[:, None, None] * np.ones((2, 2)), [0, 1], [0, 1])
    scores = score(workspace, model, tmp_path / "towers", climatology="month")
    assert (scores["n"], scores["rmse"]) == (24, pytest.approx(0, abs=1e-12))
