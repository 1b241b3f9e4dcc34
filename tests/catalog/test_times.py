import numpy as np
import pandas as pd
import pytest

from strandline import StrandlineError
from support.files import (
    WATTS,
    everywhere,
    field_of,
    grid,
    intervals,
    on_grid,
    pooled,
    save,
    series,
    tower,
)

JANUARY, FEBRUARY = ("2001-01-01", "2001-02-01"), ("2001-02-01", "2001-03-01")
MONTHS = np.cumsum([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
MEANS = WATTS | {"cell_methods": "time: mean"}
MINUTES = "minutes since 2001-01-01"


def test_a_month_stamped_at_its_end_goes_by_its_bounds(workspace):
    scores = pooled(
        workspace, grid([1, 2], [31, 59], [[0, 31], [31, 59]]), grid([1, 2, 3], [15, 45, 74])
    )
    assert (scores["n"], scores["bias"]) == (2 * 4, 0)


def test_a_stamp_without_bounds_names_its_month_and_ingest_says_so(cli, workspace, tmp_path):
    path = save(grid([1, 2], [0, 31]), tmp_path / "out.nc")
    assert "names the month that it falls in" in cli("ingest", "m", path, "--role=model").stderr
    assert intervals(field_of(workspace, path)) == [JANUARY, FEBRUARY]


@pytest.mark.parametrize(
    ("name", "stamps", "first"),
    [
        ("run_2001.nc", MONTHS[1:], JANUARY),
        ("run.2001-01.nc", [31], JANUARY),
        ("y2001.nc", np.arange(1, 366), ("2001-01-01", "2001-01-02")),
    ],
)
def test_stamps_past_the_period_in_the_name_need_a_label(workspace, tmp_path, name, stamps, first):
    path = save(grid(np.ones(len(stamps)), stamps), tmp_path / name)
    with pytest.raises(StrandlineError, match=rf"{name}.*--time-label end"):
        field_of(workspace, path)
    assert intervals(field_of(workspace, path, time_label="end"))[0] == first


@pytest.mark.parametrize(("label", "first"), [("end", 30), ("start", 0), ("middle", 15)])
def test_half_hours_pair_by_their_interval_whatever_their_label(workspace, label, first):
    scores = pooled(
        workspace,
        tower([15], [30], [[0, 60]], units=MINUTES),
        tower([10, 20, 30], first + np.array([0, 30, 60]), units=MINUTES),
        reference_ingest={"time_label": label},
    )
    assert (scores["n"], scores["bias"]) == (1, 0)


def test_sub_daily_means_with_no_bounds_need_a_label_and_plain_values_are_snapshots(workspace):
    with pytest.raises(StrandlineError, match="--time-label"):
        field_of(workspace, tower([1, 2], [0, 30], attrs=MEANS, units=MINUTES))
    assert (
        field_of(workspace, tower([1, 2], [0, 30], units=MINUTES)).parts[0].time.kind == "snapshot"
    )


def test_local_standard_time_counts_in_its_utc_month(workspace, tmp_path):
    local = tower([7], [555], [[540, 570]], id="AU-How", units="minutes since 2001-07-01")
    local.attrs["local_time"] = 1
    with pytest.raises(StrandlineError, match=r"AU-How.*--utc-offset"):
        field_of(workspace, local)
    table = tmp_path / "sites.csv"
    table.write_text("id,lat,lon,utc_offset\nAU-How,10,30,9.5\n")
    assert intervals(field_of(workspace, local, stations=table)) == [
        ("2001-06-30 23:30", "2001-07-01")
    ]
    model = tower([7, 99], [166, 196], [MONTHS[5:7], MONTHS[6:8]], id="AU-How")
    lenient = {"min_coverage": 0, "conventions": {"averaging": "separate"}}
    scores = pooled(workspace, model, local, reference_ingest={"stations": table}, **lenient)
    assert (scores["n"], scores["bias"]) == (1, 0)


def test_daily_data_keep_their_date_whatever_the_offset(workspace):
    field = field_of(workspace, tower([1, 2], [0.5, 1.5]), utc_offset=10)
    assert intervals(field)[0] == ("2001-01-01", "2001-01-02")


@pytest.mark.parametrize(
    ("calendar", "date"),
    [
        ("standard", "2000-02-29"), ("julian", "2000-02-29"), ("365_day", "2000-03-01"),
        ("366_day", "2000-02-29"), ("360_day", "2000-02-30"),
    ],
)  # fmt: skip
def test_calendars(workspace, calendar, date):
    data = grid([1, 2], [59, 60], units="days since 2000-01-01", calendar=calendar)
    assert intervals(field_of(workspace, data))[0][0] == date


@pytest.mark.parametrize(
    ("units", "stamps", "first"),
    [
        ("months since 2001-01-01", [0, 1], JANUARY),
        ("months since 1961-01-15", [480.0, 481.0], JANUARY),
        ("months since 2001-01-01", [0.5, 1.5], JANUARY),
        ("years since 1901-01-01", [100, 101], ("2001-01-01", "2002-01-01")),
        ("year", [2001, 2002], ("2001-01-01", "2002-01-01")),
        ("day as %Y%m%d.%f", [20010116.5, 20010215.0], JANUARY),
        ("YYYYMM", [200101, 200102], JANUARY),
        ("date as an integer [YYYYMM]", [200101, 200102], JANUARY),
        ("yyyymmdd", [20010131, 20010201], ("2001-01-31", "2001-02-01")),
        ("YYYYMMDDHH", [2001013123, 2001020100], ("2001-01-31 23:00",) * 2),
        # NCEP's axis, on which 17,067,072 hours is 1 January 1948.
        ("hours since 1-1-1 00:00:0.0", [17067072, 17067096], ("1948-01-01", "1948-01-02")),
        ("hours since 2001-01-01T09:00:00+09:00", [0, 1], ("2001-01-01", "2001-01-01")),
        ("days since 2001-01-01", [0.0208, 0.0417], ("2001-01-01 00:30",) * 2),
        ("days since 2001-01-01", np.float32([364 + 23 / 24, 365]), ("2001-12-31 23:00",) * 2),
    ],
)
def test_time_units(workspace, units, stamps, first):
    assert intervals(field_of(workspace, grid([1, 2], stamps, units=units)))[0] == first


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ([[0, 23.5 / 24]], [("2001-01-01", "2001-01-02")]),
        ([[0.25, 1.25]], [("2001-01-01", "2001-01-02")]),
        ([[0.5, 30.5], [31.5, 58.5]], [JANUARY, FEBRUARY]),
        ([[0, 0], [0, 31]], [JANUARY]),
        ([[15, 31], [31, 59]], [("2001-01-16", "2001-02-01"), FEBRUARY]),
        ([[273, 638]], [("2001-10-01", "2002-10-01")]),
    ],
)
def test_bounds_snap_to_the_calendar_but_are_never_stretched(workspace, bounds, expected):
    data = grid(np.ones(len(bounds)), np.mean(bounds, axis=1), bounds)
    assert intervals(field_of(workspace, data)) == expected


def test_composites_begin_anew_each_january(workspace):
    assert intervals(field_of(workspace, grid(np.ones(4), [344, 352, 360, 365])))[2:] == [
        ("2001-12-27", "2002-01-01"),
        ("2002-01-01", "2002-01-09"),
    ]


def test_thirds_of_months_need_a_label_and_then_meet(workspace):
    data = grid(np.ones(7), [0, 10, 20, 31, 41, 51, 59])
    with pytest.raises(StrandlineError, match="--time-label"):
        field_of(workspace, data)
    assert intervals(field_of(workspace, data, time_label="start"))[5] == (
        "2001-02-21",
        "2001-03-01",
    )


def test_a_missing_month_is_reported_and_not_filled(cli, workspace, tmp_path):
    path = save(grid([1, 3], [15, 74]), tmp_path / "out.nc")
    assert "1 gap, the first from 2001-02-01" in cli("ingest", "m", path, "--role=model").stderr
    assert intervals(field_of(workspace, path)) == [JANUARY, ("2001-03-01", "2001-04-01")]


def test_model_years_move_by_an_offset(workspace):
    data = grid(
        [1, 2, 3], [58, 59, 60], units="days since 0004-01-01", calendar="proleptic_gregorian"
    )
    field = field_of(workspace, data, year_offset=1997)
    assert intervals(field) == [("2001-02-28", "2001-03-01"), ("2001-03-01", "2001-03-02")]
    assert series(field) == [1, 3]


@pytest.mark.parametrize("layout", ["bounds", "month", "option"])
def test_climatologies(workspace, layout):
    months, options = np.arange(1, 13), {}
    if layout == "month":
        data = on_grid({"hfls": (("month", "lat", "lon"), everywhere(months), WATTS)}, month=months)
    elif layout == "option":
        data, options = grid(months, MONTHS[:-1] + 15), {"climatology": True}
    else:
        data = grid(months, MONTHS[:-1] + 15, calendar="noleap", climatology="years")
        data["years"] = ("time", "nv"), np.column_stack([MONTHS[:-1], MONTHS[1:] + 29 * 365])
    field = field_of(workspace, data, **options)
    assert field.parts[0].time.kind == "climatology"
    assert intervals(field)[::11] == [("1970-01-01", "1970-02-01"), ("1970-12-01", "1971-01-01")]
    assert series(field) == months.tolist()


def test_a_running_total_is_differenced_but_not_across_a_gap(workspace):
    data = grid(
        [5, 6, 8, 20, 24], [0, 6, 12, 30, 36],
        name="pr", attrs={"units": "mm"}, units="hours since 2001-01-01",
    )  # fmt: skip
    field = field_of(workspace, data, accumulated={"precipitation": "start"})
    assert [start for start, _ in intervals(field)] == [
        "2001-01-01", "2001-01-01 06:00", "2001-01-02 06:00",
    ]  # fmt: skip
    assert series(field) == pytest.approx([4, 8, 16])  # mm a day


def test_a_running_total_starts_again_each_january(workspace):
    data = grid([300, 331, 62, 146], [319, 349, 380, 410], name="pr", attrs={"units": "mm"})
    field = field_of(workspace, data, accumulated={"precipitation": "year"})
    assert intervals(field)[0] == ("2001-12-01", "2002-01-01")
    assert series(field) == pytest.approx([1, 2, 3])


def test_daily_running_totals_at_midnight_need_a_label(workspace):
    data = grid([1, 3], [1, 2], name="pr", attrs={"units": "mm"})
    with pytest.raises(StrandlineError, match=r"running total.*--time-label"):
        field_of(workspace, data, accumulated={"precipitation": "year"})
    field = field_of(workspace, data, accumulated={"precipitation": "year"}, time_label="end")
    assert series(field) == pytest.approx([1, 2])


@pytest.mark.parametrize(
    ("units", "stamp", "cause"),
    [
        ("steps", 1, "its time has no dates"),
        ("days since 2001-02-30", 1, "--calendar"),
        ("months since 2001-01", 1e30, "300,000 years"),
    ],
)
def test_times_that_are_no_dates_are_refused(workspace, units, stamp, cause):
    with pytest.raises(StrandlineError, match=cause):
        field_of(workspace, grid([1, 2], [0, stamp], units=units))


def test_times_in_memory_with_a_zone_become_utc(workspace):
    times = pd.date_range("2001-01-01 09:00", periods=2, freq="h", tz="+09:00")
    field = field_of(workspace, grid([1, 2], [0, 1]).assign_coords(time=times))
    assert intervals(field)[0][0] == "2001-01-01"


@pytest.mark.parametrize("step_type", ["instant", "avg", "avgua"])
def test_the_step_type_of_grib_hours_does_not_move_monthly_means(workspace, step_type):
    data = grid([1, 2], [0, 31], attrs=WATTS | {"GRIB_stepType": step_type})
    assert intervals(field_of(workspace, data)) == [JANUARY, FEBRUARY]


def test_hourly_means_from_grib_end_at_their_stamp(workspace):
    data = grid([1, 2], [60, 120], attrs=WATTS | {"GRIB_stepType": "avg"}, units=MINUTES)
    assert intervals(field_of(workspace, data))[0] == ("2001-01-01", "2001-01-01 01:00")


@pytest.mark.parametrize(
    ("stamps", "first"), [([0, 1], ("2001-01-01", "2001-01-01")), ([0, 31], JANUARY)]
)
def test_hycoms_days_are_snapshots_and_its_months_are_means(workspace, tmp_path, stamps, first):
    data = grid([1, 2], stamps).assign_attrs(field_type="instantaneous")
    assert intervals(field_of(workspace, save(data, tmp_path / "out.nc")))[0] == first


def test_the_third_days_of_two_distant_months_are_not_months(workspace, tmp_path):
    path = save(grid([1, 2], [2, 214]), tmp_path / "out.nc")
    assert intervals(field_of(workspace, path))[0] == ("2001-01-03", "2001-01-04")


def test_getms_means_end_at_their_stamps_and_scattered_ones_need_a_length(workspace, tmp_path):
    def means(stamps):
        data = grid([35] * len(stamps), stamps, name="s", attrs=salinity)
        return data.assign_attrs(model="GETM - www.getm.eu")

    salinity, second = {"long_name": "mean salinity", "units": "PSU"}, ("2001-01-02", "2001-01-03")
    assert intervals(field_of(workspace, save(means([2, 3]), tmp_path / "all.nc")))[0] == second
    save(means([2]), tmp_path / "cut/run_2001_01.nc")
    save(means([214]), tmp_path / "cut/run_2001_08.nc")
    with pytest.raises(StrandlineError, match="--time-step"):
        field_of(workspace, tmp_path / "cut")
    assert intervals(field_of(workspace, tmp_path / "cut", time_step="day"))[0] == second


def test_a_lone_stamp_of_a_coordinate_called_day_is_that_day(workspace, tmp_path):
    data = grid([1], [20], standard_name="time").rename(time="day").isel(day=0)
    path = save(data, tmp_path / "out.nc")
    assert intervals(field_of(workspace, path)) == [("2001-01-21", "2001-01-22")]


def test_mm_per_m_of_a_monthly_sum_is_per_month(workspace, tmp_path):
    data = grid([62, 84], [30, 58], name="pr", attrs={"units": "mm/m", "long_name": "monthly_sum"})
    assert series(field_of(workspace, save(data, tmp_path / "out.nc"))) == pytest.approx([2, 3])
