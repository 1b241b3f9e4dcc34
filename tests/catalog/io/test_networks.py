"""The files of tower and gauge networks."""

import csv

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io import open_raw
from strandline.catalog.sources.towers import file_settings
from strandline.common.errors import StrandlineError
from support.raw_files import open_text, seconds, write_netcdf

NAN = np.nan
HALF_HOURS = """\
TIMESTAMP_START,TIMESTAMP_END,LE_F_MDS,LE_F_MDS_QC,LE_CORR,NEE_VUT_REF_QC,GPP_NT_VUT_REF,P_F
200107010900,200107010930,10,0,11,2,1,0.5
200107010930,200107011000,20,1,22,0,2,-9999
200107011000,200107011030,30,3,33,1,3,0
"""
MONTHS = "TIMESTAMP,LE_F_MDS,LE_F_MDS_QC,GPP_NT_VUT_REF\n200101,10,0.9,2\n200102,20,0.6,3\n"
TOWER = "FLX_AU-How_FLUXNET2015_FULLSET_HH.csv"
GRDC = """\
# Title:                 GRDC STATION DATA FILE
# Field delimiter:       ;
# GRDC-No.:              1234500
# Latitude (DD):       9.08
# Longitude (DD):      -38.52
# Catchment area (km²):      119.0
# Data Set Content:      MEAN {} DISCHARGE
#     YYYY-MM-DD - Date
# DATA
"""
USGS = """\
# Data for the following 1 site(s) are contained in this file
#
agency_cd\tsite_no\tdatetime\ttz_cd\t6909_00060\t6909_00060_cd
5s\t15s\t20d\t6s\t14n\t10s
USGS\t01022500\t2001-04-01 01:45\tEST\tIce\tP
USGS\t01022500\t2001-04-01 03:00\tEDT\t100\tA
"""


def first_station(workspace, name, variable):
    field = workspace._open(name).fields(variable)[0]
    part = field.parts[0]
    return field.space, part.time, part.read(np.arange(len(part.time))).converted()[:, 0, 0]


def test_a_tower_table_gives_utc_intervals_and_canonical_units(workspace, tmp_path):
    (tmp_path / TOWER).write_text(HALF_HOURS)
    with pytest.raises(StrandlineError, match="AU-How has no offset from UTC"):
        workspace.ingest("tower", tmp_path / TOWER, role="reference")
    workspace.ingest("tower", tmp_path / TOWER, role="reference", utc_offset=9.5)
    stations, time, gpp = first_station(workspace, "tower", "gpp")
    assert stations.ids == ("AU-How",)
    assert [time.start[0], time.end[0]] == seconds("2001-06-30T23:30", "2001-07-01")
    assert_allclose(gpp, np.array([1, 2, 3]) * 12.011e-6 * 86400, rtol=1e-4)
    assert_allclose(first_station(workspace, "tower", "precipitation")[2], [24, NAN, 0])


@pytest.mark.parametrize(
    ("settings", "name", "heat", "gpp"),
    [
        ({}, "LE_F_MDS", [10, 20, 30], [1, 2, 3]),
        ({"quality": "measured"}, "LE_F_MDS", [10, NAN, NAN], [NAN, 2, NAN]),
        ({"quality": "good", "fluxes": "corrected"}, "LE_CORR", [11, 22, NAN], [NAN, 2, 3]),
    ],
)
def test_one_kind_of_flux_shows_at_the_chosen_quality(tmp_path, settings, name, heat, gpp):
    raw = open_text(tmp_path, HALF_HOURS, TOWER, **settings)
    assert raw.variables.keys() & {"LE_F_MDS", "LE_CORR"} == {name}
    assert_array_equal([raw.read(name)[:, 0], raw.read("GPP_NT_VUT_REF")[:, 0]], [heat, gpp])
    assert raw.attrs["protocol"] == {"fluxes": "raw", "quality": "all"} | settings


def test_a_months_flag_is_its_share_of_good_values(tmp_path):
    raw = open_text(tmp_path, MONTHS, quality="good")
    assert_array_equal(raw.read("LE_F_MDS")[:, 0], [10, NAN])
    assert raw.variables["GPP_NT_VUT_REF"].attrs["units"] == "g C m-2 d-1"
    with pytest.raises(StrandlineError, match="quality=good"):
        open_text(tmp_path, MONTHS, quality="measured").read("LE_F_MDS")
    with pytest.raises(StrandlineError, match=r"no --set quality value 'god'\. Did you mean good"):
        open_text(tmp_path, MONTHS, quality="god")


def plumber(path, **columns):
    time = {"units": "days since 2001-01-01"}
    arrays = {"time": (("time",), [0.5, 1.5], time), "lat": ((), 1.0, {}), "lon": ((), 2.0, {})}
    for name, values in columns.items():
        about = {} if name.endswith("qc") else {"units": "W m-2"}
        arrays[name] = (("time", "y", "x"), np.float32(values).reshape(2, 1, 1), about)
    path.parent.mkdir(exist_ok=True)
    return write_netcdf(path, arrays, {"title": "PLUMBER2", "site_code": path.stem})


def test_raw_and_corrected_fluxes_are_never_mixed(workspace, tmp_path):
    folder = tmp_path / "towers"
    plumber(folder / "A.nc", Qle=[1, 2], Qle_cor=[3, 4], Qle_qc=[0, 2])
    plumber(folder / "B.nc", Qle_cor=[5, 6], Qle_qc=[0, 0])
    with pytest.raises(StrandlineError, match="--set fluxes="):
        workspace.ingest("towers", folder, role="reference")
    chosen = {"fluxes": "corrected", "quality": "good"}
    workspace.ingest("towers", folder, role="reference", settings=chosen)
    stations, _, heat = first_station(workspace, "towers", "latent_heat")
    assert chosen.items() <= workspace._open("towers").entry.conventions.items()
    assert list(stations.attributes["fluxes"]) == ["corrected"] * 2
    assert_array_equal(heat, [3, NAN])


def test_naming_a_corrected_flux_chooses_it(tmp_path):
    path = plumber(tmp_path / "A.nc", Qle=[1, 2], Qle_cor=[3, 4])
    raw = open_raw(path, file_settings(IngestOptions(variables={"latent_heat": "Qle_cor"})))
    assert raw.attrs["protocol"]["fluxes"] == "corrected"
    assert raw.variables.keys() & {"Qle", "Qle_cor"} == {"Qle_cor"}


def test_a_quality_level_needs_flags(tmp_path):
    with pytest.raises(StrandlineError, match="no quality flag for Qle"):
        dict(open_raw(plumber(tmp_path / "A.nc", Qle=[1, 2]), {"quality": "good"}).attrs)


@pytest.mark.parametrize(
    ("step", "table", "end"),
    [
        ("DAILY", " Value\n2001-01-01;--:--;  2.5\n2001-01-02;--:--; -999.000\n2001-01-03;--:--;4",
         "2001-01-02"),
        ("DAILY", " Original; Calculated; Flag\n2001-01-01;--:--;2.5;2.5;-999\n"
         "2001-01-02;--:--;9;9;99\n2001-01-03;--:--;-999;4;1", "2001-01-02"),
        ("MONTHLY", " Original; Calculated; Flag\n2001-01-00;--:--;2.5;2.4;99\n"
         "2001-02-00;--:--;-999;-999;0\n2001-03-00;--:--;-999;4;100", "2001-02-01"),
    ],
)  # fmt: skip
def test_grdc_text(workspace, tmp_path, step, table, end):
    folder, head = tmp_path / "grdc", GRDC.format(step) + "YYYY-MM-DD;hh:mm;"
    folder.mkdir()
    (folder / "1234500_Q.Cmd.txt").write_bytes((head + table).encode("latin-1"))
    (folder / "0_Q.Cmd.txt").write_text(head.replace("1234500", "0") + " Value\n", "latin-1")
    workspace.ingest("grdc", folder, role="reference")
    gauges, time, flow = first_station(workspace, "grdc", "streamflow")
    assert (gauges.ids, gauges.lat[0], gauges.lon[0]) == (("1234500",), 9.08, -38.52)
    assert gauges.attributes["drainage_area"][0] == 119
    assert [time.start[0], time.end[0]] == seconds("2001-01-01", end)
    assert_array_equal(flow, [2.5, NAN, 4])


def test_grdc_netcdf(workspace, tmp_path):
    arrays = {
        "time": (("time",), [0, 1], {"units": "days since 2001-01-01"}),
        "id": (("id",), [1234500], {}),
        "runoff_mean": (("time", "id"), np.float32([[2.5], [-999]]), {"_FillValue": -999}),
        "geo_x": (("id",), [7.5], {}),
        "geo_y": (("id",), [47.5], {}),
        "area": (("id",), [119.0], {"units": "km2"}),
    }
    workspace.ingest("grdc", write_netcdf(tmp_path / "GRDC-Daily.nc", arrays), role="reference")
    gauges, _, flow = first_station(workspace, "grdc", "streamflow")
    assert (gauges.ids, gauges.lat[0], gauges.lon[0]) == (("1234500",), 47.5, 7.5)
    assert_array_equal(flow, [2.5, NAN])


def test_usgs_times_follow_each_rows_zone(tmp_path):
    raw = open_text(tmp_path, USGS)
    assert raw.read("station_id").tolist() == ["01022500"]
    assert raw.read("time").tolist() == seconds("2001-04-01T06:45", "2001-04-01T07:00")
    assert_array_equal(raw.read("discharge")[:, 0], [NAN, 100])
    assert raw.variables["discharge"].attrs["units"] == "ft3 s-1"


def test_camels_with_its_list_of_gauges(workspace, tmp_path):
    folder = tmp_path / "camels"
    folder.mkdir()
    rows = "01022500 2000 01 01   100.00 A:e\n01022500 2000 01 02  -999.00 M\n"
    (folder / "01022500_streamflow_qc.txt").write_text(rows)
    topography = "gauge_id;gauge_lat;gauge_lon;area_gages2\n01022500;44.6;-67.9;573.6\n"
    (folder / "camels_topo.txt").write_text(topography)
    workspace.ingest("camels", folder, role="reference")
    gauges, _, flow = first_station(workspace, "camels", "streamflow")
    assert (gauges.ids, gauges.attributes["drainage_area"][0]) == (("01022500",), 573.6)
    assert_allclose(flow, [100 * 0.3048**3, NAN])


@pytest.mark.parametrize(
    ("folder", "options", "variable", "column"),
    [
        ("fluxnet", {}, "latent_heat", "LE_F_MDS"),
        ("fluxnet", {"settings": {"fluxes": "corrected"}}, "sensible_heat", "H_CORR"),
        ("ameriflux", {"utc_offset": -5}, "latent_heat", "LE"),
    ],
)
def test_published_towers_evaluate(workspace, shared, folder, options, variable, column):
    (path,) = (shared / "data" / folder).glob("*.csv")
    expected = pd.read_csv(path, comment="#", na_values=[-9999])[column]
    for role in ("model", "reference"):
        workspace.ingest(role, path, role=role, **options)
    assert_allclose(first_station(workspace, "model", variable)[2], expected)
    workspace.evaluate("model", variables=[variable])
    scored = workspace.sql("select n, rmse from station_metrics")
    assert scored.to_numpy().tolist() == [[expected.count(), 0]]


def test_published_gauges_evaluate(workspace, shared):
    for role in ("model", "reference"):
        workspace.ingest(role, shared / "data/camels", role=role)
    workspace.evaluate("model")
    scored = workspace.sql("select station, lat, n, rmse from station_metrics order by 1")
    assert scored.iloc[0].tolist() == ["01022500", 44.60797, 1096, 0]


@pytest.mark.parametrize("site", ["AU-Tum", "CA-TPD", "US-WCr", "grid"])
def test_classic_against_fluxnet(workspace, shared, site):
    amber, is_grid = shared / "data/amber", site == "grid"
    pair = "classic_grid_fluxnet_gpp" if is_grid else f"classic_fluxnet_{site}_gpp"
    with (shared / "data/expected.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["pair"] == pair]
    units = {} if is_grid else {"gpp": "kg m-2 s-1"}
    workspace.ingest("classic", shared / "data" / rows[0]["model_path"], role="model", units=units)
    towers = amber / "referenceRegular/gpp_monthly_fluxnet.csv"
    workspace.ingest("towers", towers, role="reference", units={"gpp": "g m-2 d-1"})
    workspace.evaluate("classic", time_weights="equal")
    scores = dict(workspace.sql("select metric, pooled from scores").to_numpy())
    for row in rows:
        assert scores[row["metric"]] == pytest.approx(float(row["value"]), rel=1e-6)
