"""Invented files with the habits of weather services, gauging agencies and tower groups."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from strandline import StrandlineError
from support.files import EAST, NORTH, field_of, grid, intervals, series, timed, tower

FLOW = {"units": "m**3 s**-1"}
NAN = pytest.approx(np.nan, nan_ok=True)


def table(tmp_path, *lines, name="a.csv"):
    (path := tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    return path


def temperature(name, standard_name, long_name):
    about = {"units": "K", "standard_name": standard_name, "long_name": long_name}
    return grid([280, 281], [0, 1], name=name, attrs=about)


@pytest.mark.parametrize(
    ("name", "long_name", "expected"),
    [
        ("tx", "maximum temperature", "max_air_temperature"),
        ("tn", "Ensemble mean daily minimum temperature", "min_air_temperature"),
        ("temp_max", "", "max_air_temperature"),
        ("tg", "Mean of the maximum and minimum", "air_temperature"),
        ("t", "Air temperature over 30 min", "air_temperature"),
    ],
)
def test_a_name_tells_an_extreme_from_its_mean(workspace, name, long_name, expected):
    data = temperature(name, "air_temperature", long_name)
    assert field_of(workspace, data).variable.id == expected


@pytest.mark.parametrize(
    ("standard_name", "long_name"),
    [
        ("air_temperature", "Temperature anomaly"),
        ("air_temperature", "Ensemble spread"),
        ("surface_temperature", "air temperature"),
        ("surface_temperature", "Daily maximum skin temperature"),
    ],
)
def test_a_long_name_that_contradicts_the_standard_name_stops(workspace, standard_name, long_name):
    data = temperature("x", standard_name, long_name)
    with pytest.raises(StrandlineError, match="--variable ID=x"):
        field_of(workspace, data)
    assert series(field_of(workspace, data, variables={"air_temperature": "x"})) == [280, 281]


@pytest.mark.parametrize(("role", "flow"), [("model", [1, 2]), ("reference", [3, 4])])
def test_a_hydrograph_gives_the_flow_of_its_role_at_its_lone_station(workspace, role, flow):
    data = xr.Dataset(
        {
            "q_sim": ("time", [1.0, 2], FLOW),
            "q_obs": ("time", [3.0, 4], FLOW),
            "lat": ("nstations", [54.0], NORTH),
            "lon": ("nstations", [12.0], EAST),
        }
    )
    field = field_of(workspace, timed(data, [0, 1]), role=role)
    assert (series(field), field.space.lat.tolist()) == (flow, [54])


@pytest.mark.parametrize("kind", ["csv", "pattern", "zone", "parquet", "xarray", "netcdf"])
def test_days_that_begin_at_local_midnight_keep_their_dates(workspace, tmp_path, kind):
    days = pd.date_range("2001-03-24", periods=3, tz="Europe/Berlin", name="time")  # clocks change
    frame, options = pd.DataFrame({"discharge": [1.0, 2, 3]}, days), {}
    source = tmp_path / "a.csv"
    frame.to_csv(source)
    if kind == "pattern":
        options = {"settings": {"date_format": "%Y-%m-%d %H:%M:%S%z"}}
    elif kind == "zone":
        frame.tz_localize(None).to_csv(source, date_format="%Y-%m-%d %H:%M")
        options = {"settings": {"time_zone": "Europe/Berlin"}}
    elif kind == "parquet":
        frame.reset_index().to_parquet(source := tmp_path / "a.parquet")
    elif kind == "xarray":
        source = xr.Dataset({"discharge": ("time", [1.0, 2, 3])}, {"time": days})
    elif kind == "netcdf":
        source = timed(
            xr.Dataset({"discharge": ("time", [1.0, 2, 3])}),
            [0, 1, 2],
            units="days since 2001-03-24 00:00:00 +01:00",
        )
    field = field_of(workspace, source, units={"streamflow": "cumec"}, **options)
    assert [start for start, _ in intervals(field)] == ["2001-03-24", "2001-03-25", "2001-03-26"]


def test_daily_instants_move_to_utc(workspace, tmp_path):
    path = table(tmp_path, "time,tas (K)", *(f"2001-01-0{d}T09:00+10:00,280" for d in (2, 3)))
    assert intervals(field_of(workspace, path, time_label="instant"))[0][0] == "2001-01-01 23:00"


@pytest.mark.parametrize(
    ("head", "row", "options"),
    [
        (["date,discharge", "#,m³/s"], "2001-01-0{},2", {}),
        (["Date;Discharge[ls-1]"], "2001-01-0{};2000", {}),
        (
            ["date,Flow (mm/d),Flow (m3/s)"],
            "2001-01-0{},9,2",
            {"variables": {"streamflow": "Flow (m3/s)"}},
        ),
        (["# order : year, month, day", "year month day dis(m3/s)"], "2001 1 {} 2", {}),
    ],
)
def test_headings_as_agencies_write_them(workspace, tmp_path, head, row, options):
    path = table(tmp_path, *head, row.format(1), row.format(2))
    assert series(field_of(workspace, path, **options)) == [2, 2]


def test_a_towers_own_flag_is_not_passed_over(workspace, tmp_path):
    rows = [f"2001-01-01 0{hour}:00,5,5,{flag}" for hour, flag in enumerate((0, 1, 2))]
    path = table(tmp_path, "timestamp,LE,LE_f,qc_LE_SSITC", *rows)
    with pytest.raises(StrandlineError, match="good_flags"):
        field_of(workspace, path, utc_offset=1)
    field = field_of(workspace, path, utc_offset=1, settings={"good_flags": "0,1"})
    assert series(field) == [5, 5, NAN]


def test_arm_explains_its_flags_stamps_and_stations_in_global_attributes(workspace):
    data = tower([1, 2, 3], [1, 2, 3], units="hours since 2001-01-01")
    data = data.drop_vars([name for name in data.variables if data[name].dtype.kind in "UO"])
    data["qc_hfls"] = "time", [0, 1, 2], {"description": "See global attributes for the bits."}
    data.attrs = {
        "site_id": "sgp",
        "facility_id": "E14: Lamont",
        "qc_bit_1_assessment": "Indeterminate",
        "qc_bit_2_assessment": "Bad",
        "averaging_interval_comment": "Each time is the end of the averaging interval.",
    }
    field = field_of(workspace, data)
    assert (series(field), list(field.space.ids)) == ([1, 2, NAN], ["sgpE14"])
    assert intervals(field)[0] == ("2001-01-01", "2001-01-01 01:00")


def test_hourly_totals_of_era5_end_at_their_stamps_and_states_stay_instants(workspace):
    hours = {"units": "hours since 2001-01-01"}
    data = grid([-3600, -7200], [1, 2], name="slhf", attrs={"units": "J m**-2"}, **hours)
    data["t2m"] = (data.slhf * 0 + 280).assign_attrs(units="K")
    options = {"accumulated": {"latent_heat": "no"}}
    heat = field_of(workspace, data, "latent_heat", **options)
    assert (series(heat), intervals(heat)[0]) == ([1, 2], ("2001-01-01", "2001-01-01 01:00"))
    assert field_of(workspace, data, "air_temperature", **options).parts[0].time.kind == "snapshot"


def test_a_bare_flag_in_another_file_stops_and_its_advice_applies_it(cli, workspace, tmp_path):
    (folder := tmp_path / "run").mkdir()
    grid([1, 2, 3], [0, 1, 2]).to_netcdf(folder / "hfls_2001.nc")
    grid([0, 1, 0], [0, 1, 2], name="hfls_qc", attrs={}).to_netcdf(folder / "hfls_qc_2001.nc")
    command = "ingest", "it", str(folder), "--role", "reference"
    advice = re.search(r"give (--variable .*), or", cli(*command, exit_code=2).stderr)[1]
    cli(*command, *shlex.split(advice.replace("GOOD, CODES", "0")))
    assert series(workspace._open("it").fields("latent_heat")[0]) == [1, NAN, 3]
    assert series(field_of(workspace, folder, settings={"ignore": "hfls_qc"})) == [1, 2, 3]


def test_a_level_of_quality_needs_a_flag(workspace):
    with pytest.raises(StrandlineError, match="has a quality flag"):
        field_of(workspace, grid([1, 2], [0, 1]), settings={"quality": "good"})


def test_the_code_for_one_variable_s_gaps_is_a_value_of_another(workspace, tmp_path):
    rows = [f"2001-01-0{day},{rain},-1" for day, rain in enumerate([2, -1, -1, -1], 1)]
    path = table(tmp_path, "date,precip (mm/day),tair (degC)", *rows)
    with pytest.raises(StrandlineError, match="--set missing=precipitation:-1 "):
        field_of(workspace, path, variables={"precipitation": "precip"})
    declared = {"settings": {"missing": "precipitation:-1"}}
    assert series(field_of(workspace, path, "precipitation", **declared)) == [2, NAN, NAN, NAN]
    frost = series(field_of(workspace, path, "air_temperature", **declared))
    assert frost == pytest.approx([272.15] * 4)


def test_a_formula_that_masks_hides_only_the_fills_that_it_masks(workspace):
    data = grid([-9999, 2, 3], [0, 1, 2], name="le")
    masked = {"units": {"latent_heat": "W m-2"}}
    field = field_of(workspace, data, variables={"latent_heat": "where(le > 0, le)"}, **masked)
    assert series(field) == [NAN, 2, 3]
    with pytest.raises(StrandlineError, match="--set missing=-9999 "):
        series(field_of(workspace, data, variables={"latent_heat": "where(le < 3, le)"}, **masked))


@pytest.mark.parametrize("parts", ["YR MNTH DY HR", "YEAR MO DA hr"])
def test_short_headings_are_parts_of_the_time_in_their_order(workspace, tmp_path, parts):
    rows = [f"2001 2 3 {hour} {hour}" for hour in (4, 5, 6)]
    field = field_of(workspace, table(tmp_path, f"{parts} tair(K)", *rows), time_label="start")
    assert intervals(field)[0] == ("2001-02-03 04:00", "2001-02-03 05:00")


@pytest.mark.parametrize("dim", ["hru", "gru", "seg", "catchment", "subbasin"])
def test_the_units_of_a_catchment_model_are_stations(workspace, dim):
    flows = {"discharge": (("time", dim), [[1, 2], [3, 4]], FLOW), f"{dim}Id": (dim, [17, 18])}
    field = field_of(workspace, timed(xr.Dataset(flows), [0, 1]))
    assert list(field.space.ids) == ["17", "18"]


PARTS = {"year_column": "iy", "doy_column": "id", "hour_column": "it", "minute_column": "imin"}


@pytest.mark.parametrize(
    ("head", "row", "settings"),
    [
        ("Year,DOY,Hour", "2001,34,{}30", {}),
        ("iy,id,it,imin", "2001,34,{},30", PARTS),
        ("Date,Uhrzeit", "2001-02-03,{}:30", {}),
        ("Date,Hour", "2001-02-03,{}:30", {}),
        ("Date,GMT", "2001-02-03,{}:30", {}),
    ],
)
def test_a_logger_s_time_of_day_is_read(workspace, tmp_path, head, row, settings):
    path = table(tmp_path, f"{head},tair (K)", *(f"{row.format(n)},280" for n in (13, 14, 15)))
    field = field_of(workspace, path, time_label="start", settings=settings)
    assert intervals(field)[0] == ("2001-02-03 13:30", "2001-02-03 14:30")
    assert series(field) == [280] * 3


def test_a_clock_is_in_the_zone_that_heads_it_and_a_sunrise_is_no_clock(workspace, tmp_path):
    path = table(tmp_path, "Date,MST,tair (K)", "2001-02-03,01:00,280", "2001-02-03,02:00,281")
    assert intervals(field_of(workspace, path))[0][0] == "2001-02-03 08:00"
    path = table(tmp_path, "Date,Sunrise,tair (K)", "2001-02-03,07:10,280", "2001-02-04,07:08,281")
    assert intervals(field_of(workspace, path))[0] == ("2001-02-03", "2001-02-04")


def test_units_that_begin_with_date_are_not_the_header(workspace, tmp_path):
    rows = "DAY,TMIN,TMAX", "date,Celsius,Celsius", "2001-02-03,1,5", "2001-02-04,2,6"
    field = field_of(workspace, table(tmp_path, *rows), "max_air_temperature")
    assert series(field) == pytest.approx([278.15, 279.15])


@pytest.mark.parametrize("long_name", ["noon temperature, local time", "Daytime mean temperature"])
def test_the_weather_of_a_part_of_the_day_is_not_the_day_s(workspace, long_name):
    data = temperature("tas", "", long_name)
    with pytest.raises(StrandlineError, match="--variable ID=tas"):
        field_of(workspace, data)
    assert series(field_of(workspace, data, variables={"air_temperature": "tas"})) == [280, 281]


def test_ids_above_a_repeated_heading_make_a_wide_table(workspace, tmp_path):
    rows = ",7,8", "TIMESTEP,MEAN,MEAN", "2001-01-01,2,3", "2001-01-02,4,5"
    named = {"variables": {"streamflow": "value"}, "units": {"streamflow": "m3 s-1"}}
    field = field_of(workspace, table(tmp_path, *rows), **named)
    assert (list(field.space.ids), series(field)) == (["7", "8"], [2, 4])


def test_positions_that_are_not_degrees_can_be_passed_over(workspace, tmp_path):
    rows = "2001-01-01,5541.31,1234.92,280", "2001-01-02,5541.32,1234.93,281"
    path = table(tmp_path, "date,Latitude,Longitude,tair (K)", *rows)
    with pytest.raises(StrandlineError, match="--set ignore=NAME,NAME"):
        field_of(workspace, path)
    field = field_of(workspace, path, settings={"ignore": "Latitude,Longitude"})
    assert series(field) == [280, 281]


@pytest.mark.parametrize("flag", ["a_qc_value", "QC code", "tair_quality_class"])
def test_a_flag_s_name_may_end_in_value_or_code(workspace, tmp_path, flag):
    path = table(tmp_path, f"date,tair (K),{flag}", "2001-01-01,280,1", "2001-01-02,281,0")
    with pytest.raises(StrandlineError, match="--set good_flags"):
        field_of(workspace, path)
    assert series(field_of(workspace, path, settings={"good_flags": "1"})) == [280, NAN]


def test_an_island_of_lis_keeps_its_cell_among_blank_positions(workspace):
    lon, lat = np.meshgrid([20.0, 21, 22, 23], [10.0, 11, 12])
    is_land = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1]], bool)
    dims, about = ("north_south", "east_west"), {"units": "W m-2"}
    cells = {
        "lat": (dims, np.where(is_land, lat, np.nan), NORTH),
        "lon": (dims, np.where(is_land, lon, np.nan), EAST),
        "hfls": (("time", *dims), [np.where(is_land, lon, np.nan)] * 2, about),
    }
    space = field_of(workspace, timed(xr.Dataset(cells), [0, 1])).space
    assert (space.lat.tolist(), space.lon.tolist()) == ([10, 11, 12], [20, 21, 22, 23])
