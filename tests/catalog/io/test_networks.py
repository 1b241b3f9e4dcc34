"""The files of tower and gauge networks."""

import csv

import numpy as np
import pandas as pd
import pytest
import xarray as xr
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
        ("DAILY", " Calculated\n2001-01-01;--:--;2.5\n2001-01-02;--:--;-999\n2001-01-03;--:--;4",
         "2001-01-02"),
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


def test_a_level_leaves_out_estimated_flows(tmp_path):
    rows = "01022500 2000 01 01 100 A:e\n01022500 2000 01 02 200 A\n"
    assert open_text(tmp_path, rows).read("discharge").ravel().tolist() == [100, 200]
    assert_array_equal(open_text(tmp_path, rows, quality="good").read("discharge"), [[NAN], [200]])


@pytest.mark.parametrize("is_ceop", [False, True])
def test_an_ismn_download(workspace, tmp_path, is_ceop):
    (folder := tmp_path / "ismn/NET/Meadow").mkdir(parents=True)
    (folder / "NET_NET_Meadow_static_variables.csv").write_text("quantity_name;unit;value\n")
    (tmp_path / "ismn/ISMN_qualityflags_description.txt").write_text("G - good\n")
    for depth, base in ((0.05, 0.2), (0.5, 0.4)):
        place = f"NET NET Meadow 50.00000 2.00000 100.00 {depth} {depth}"
        lines = [] if is_ceop else [f"{place} Theta Probe"]
        for hour, flags in enumerate(("G M", "D01,D03 M", "U", "C01 out of range")):
            time = f"2001/01/01 0{hour}:00"
            lines.append(f"{time} {f'{time} {place}' * is_ceop} {base + hour / 100:.4f} {flags}")
        name = f"NET_NET_Meadow_sm_{depth:.6f}_{depth:.6f}_Probe_20010101_20010101.stm"
        (folder / name).write_text("\n".join(lines))
    workspace.ingest("ismn", tmp_path / "ismn", role="reference")
    sensors, time, wetness = first_station(workspace, "ismn", "surface_soil_moisture")
    assert (len(sensors.ids), sensors.lat[0], sensors.attributes["depth"][0]) == (1, 50, 0.05)
    assert [time.start[1]] == seconds("2001-01-01T01:00")
    assert_allclose(wetness, [0.2, NAN, 0.22, NAN])


def test_a_buoys_files_are_one_station(workspace, tmp_path):
    (folder := tmp_path / "ndbc").mkdir()
    old = "YY MM DD hh WD WSPD WVHT\n98 12 31 22 99 4.0 1.00\n98 12 31 23 999 4.0 99.00\n"
    new = "#YY MM DD hh mm WSPD WVHT\n#yr mo dy hr mn m/s m\n"
    (folder / "40001h1998.txt").write_text(old)
    (folder / "40001.txt").write_text(new + "1999 01 01 01 00 MM MM\n1999 01 01 00 00 MM 2.0\n")
    (folder / "buoys.csv").write_text("id,lat,lon\n40001,50,2\n40002,51,3\n")
    workspace.ingest("buoy", folder, role="reference")
    buoys, time, waves = first_station(workspace, "buoy", "significant_wave_height")
    assert (buoys.ids, buoys.lat[0], [time.start[0]]) == (("40001",), 50, seconds("1998-12-31T22"))
    assert_array_equal(waves, [1, 2])


def test_a_buoys_hourly_waves_give_a_daily_mean(workspace, tmp_path):
    times = pd.date_range("2000-12-31 23:00", "2001-01-02 01:00", freq="10min")
    waves = np.where(times.minute == 30, 1 + times.hour / 10, 99)
    rows = [f"{time:%Y %m %d %H %M} 4.0 {m:.2f}" for time, m in zip(times, waves, strict=True)]
    header = ["#YY MM DD hh mm WSPD WVHT", "#yr mo dy hr mn m/s m"]
    (tmp_path / "40001.txt").write_text("\n".join(header + rows))
    (tmp_path / "model.csv").write_text("id,date,m\n40001,2001-01-01,2\n40001,2001-01-02,2\n")
    id_ = "significant_wave_height"
    workspace.ingest("buoy", tmp_path / "40001.txt", role="reference")
    workspace.ingest(
        "model", tmp_path / "model.csv", role="model", variables={id_: "m"}, units={id_: "m"}
    )
    assert workspace.pairs("model", "buoy", id_).reference.values.flat[0] == pytest.approx(2.15)


def test_reddyproc_stamps_the_end_in_local_time(workspace, tmp_path):
    rows = "Year\tDoY\tHour\tLE_f\tLE_fqc\n2001\t365\t23.5\t5\t0\n2001\t366\t0\t7\t3\n"
    (path := tmp_path / "tower.txt").write_text(rows)
    with pytest.raises(StrandlineError, match="--utc-offset"):
        workspace.ingest("tower", path, role="reference")
    workspace.ingest("tower", path, role="reference", utc_offset=1)
    _, time, heat = first_station(workspace, "tower", "latent_heat")
    assert [time.start[0], time.end[1]] == seconds("2001-12-31T22:00", "2001-12-31T23:00")
    assert heat.tolist() == [5, 7]
    assert_array_equal(open_raw(path, {"quality": "good"}).read("LE_f").ravel(), [5, NAN])


def test_caravans_flow_is_a_depth_over_each_catchment(workspace, tmp_path):
    (folder := tmp_path / "caravan").mkdir()
    for gauge in "ab":
        (folder / f"camels_{gauge}.csv").write_text(
            "date,temperature_2m_mean,total_precipitation_sum,streamflow\n2001-01-01,3,4,1\n"
        )
    (folder / "attributes_caravan_camels.csv").write_text("gauge_id,p_mean\ncamels_a,3\ncamels_b,4")
    with pytest.raises(StrandlineError, match="needs the drainage area"):
        workspace.ingest("caravan", folder, role="reference")
    other = "gauge_id,gauge_lat,gauge_lon,area\ncamels_a,44,-67,864\ncamels_b,45,-68,86.4\n"
    (folder / "attributes_other_camels.csv").write_text(other)
    workspace.ingest("caravan", folder, role="reference")
    parts = workspace._open("caravan").fields("streamflow")[0].parts
    assert_allclose([part.read(np.arange(1)).converted().item() for part in parts], [10, 1])
    # Sums that were stored with the old area must not be used again.
    (folder / "attributes_other_camels.csv").write_text(other.replace(",864", ",1728"))
    workspace.ingest("caravan", folder, role="reference", replace=True)
    mended = workspace._open("caravan").fields("streamflow")[0].parts
    assert mended[0].stamp(np.arange(1)) != parts[0].stamp(np.arange(1))


def test_mhm_names_its_gauges_in_the_headings(workspace, tmp_path):
    rows = "No Day Mon Year Qobs_0398 Qsim_0398 Qobs_0399 Qsim_0399\n1 1 7 1990 79.0 84.7 1.0 2.0\n"
    (path := tmp_path / "daily_discharge.out").write_text(rows)
    workspace.ingest("mhm", path, role="reference", variables={"streamflow": "Qobs"})
    gauges, _, flow = first_station(workspace, "mhm", "streamflow")
    assert (gauges.ids, flow.tolist()) == (("0398", "0399"), [79])


def test_published_tables(workspace, shared):
    raw = shared / "data/raw"

    def mean(name, variable, **options):
        workspace.ingest(name, raw / name, role="reference", **options)
        return np.nanmean(first_station(workspace, name, variable)[2])

    assert mean("usgs", "streamflow") == pytest.approx(65.566291)
    tower = pd.read_csv(
        raw / "reddyproc/Example_DETha98.txt", sep="\t", skiprows=[1], na_values=-9999
    )
    assert mean("reddyproc", "latent_heat", utc_offset=1) == pytest.approx(tower.LE.mean())
    waves = pd.concat(
        pd.read_csv(path, sep=r"\s+", skiprows=[1], na_values=["MM", 99]).WVHT
        for path in (raw / "ndbc").iterdir()
    )
    assert mean("ndbc", "significant_wave_height") == pytest.approx(waves.mean())
    with xr.open_dataset(raw / "caravan/test_caravan_file.nc") as caravan:
        flow = (caravan.streamflow * caravan.area / 86.4).mean("time")[0].item()
    assert mean("caravan", "streamflow") == pytest.approx(flow)
    [sheet] = (raw / "workbook").iterdir()
    heat = pd.read_excel(sheet, engine="openpyxl", usecols=["LE_F_MDS"]).LE_F_MDS
    assert mean("workbook", "latent_heat") == pytest.approx(heat.mean())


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
