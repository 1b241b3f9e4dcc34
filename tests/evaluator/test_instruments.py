"""Models against moorings and gauges: depth, the sea floor, the coast and the surface."""

import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from support import native
from support.ocean import ATTRS, daily, dates, forecast, gridded, observed, scores

DEPTHS = np.array([1.0, 20, 60])
COLUMN = (22 - 0.1 * DEPTHS)[:, None, None]
AXES = {"lat": [10.0, 10.1, 10.2], "lon": [30.0, 30.1, 30.2, 30.3]}
KINDS = {"simulation": lambda **more: daily([0, 1], **more)}
KINDS["forecast"] = lambda **more: forecast([0], 2, **more)


def score(workspace, tmp_path, model, rows, heading="thetao (degC)", ingest={}, **options):  # noqa: B006
    """Each row is a sensor's id, position, depth and constant value."""
    table = pd.DataFrame(rows, columns=["id", "lat", "lon", "depth (m)", heading])
    table.merge(pd.DataFrame({"time": dates([0, 1])}), how="cross").to_csv(
        tmp_path / "sensors.csv", index=False
    )
    workspace.ingest("model", model, role="model")
    workspace.ingest("sensors", tmp_path / "sensors.csv", role="reference", **ingest)
    workspace.evaluate("model", **options)
    biases = workspace.sql("select station, avg(bias) from station_metrics group by all")
    reasons = workspace.sql("select station, reason from exclusions")
    return dict(biases.to_numpy()), dict(reasons.to_numpy())


@pytest.mark.parametrize("kind", KINDS)
def test_sensors_meet_the_model_at_their_depths_and_beside_the_coast(workspace, tmp_path, kind):
    sea = np.tile(COLUMN + np.arange(3.0)[:, None], (1, 1, 4))  # a degree warmer in each row
    sea[:, :, 2:] = np.nan  # land
    sea[2, 0, 0] = np.nan  # a bank
    rows = [
        ("open", 10.1, 30.0, 40, 19), ("top", 10.0, 30.1, 0, 21.9), ("bank", 10.0, 30.0, 40, 0),
        ("harbour", 10.2, 30.16, 20, 21), ("inland", 10.1, 30.3, 5, 0),
    ]  # fmt: skip
    model = KINDS[kind](depth=DEPTHS, thetao=sea, **AXES)
    biases, reasons = score(workspace, tmp_path, model, rows)
    assert biases == pytest.approx({"open": 0, "top": 0, "harbour": 1})
    assert "sea floor" in reasons["bank"] and "land" in reasons["inland"]
    query = "select attributes['moved_km'] as km from station_metrics where station = 'harbour'"
    km = 0.06 * 111.195 * np.cos(np.radians(10.2))
    assert float(workspace.sql(query).km[0]) == pytest.approx(km, abs=0.002)


def test_bilinear_gives_way_to_the_wet_cell_at_a_coast(workspace, tmp_path):
    sea = np.tile(np.arange(3.0)[:, None], (1, 4))
    sea[:, 2:] = np.nan
    rows = [
        ("open", 10.07, 30.05, 0, 0), ("coast", 10.07, 30.12, 0, 0),
        ("harbour", 10.2, 30.16, 0, 0), ("inland", 10.1, 30.3, 0, 0),
    ]  # fmt: skip
    model = daily([0, 1], zos=sea, **AXES)
    biases, reasons = score(workspace, tmp_path, model, rows, "zos (m)", regrid="bilinear")
    assert biases == pytest.approx({"open": 0.7, "coast": 1, "harbour": 2})
    assert [*reasons] == ["inland"]


@pytest.mark.parametrize(("minutes", "days"), [(15, 2), (360, 0)])
def test_frequent_bursts_give_a_daily_mean(workspace, tmp_path, minutes, days):
    seconds = (np.arange(0, 3 * 86400, minutes * 60)[:, None] + np.arange(5, 60, 10)).ravel()
    seconds = seconds[(seconds < 2 * 86400) | (seconds > 2.3 * 86400)]  # the third day is too short
    times = pd.Timestamp(dates([0])[0]).floor("D") + pd.to_timedelta(seconds - 86400, "s")
    table = pd.DataFrame({"time": times, "zos (m)": np.random.default_rng(0).random(times.size)})
    table.assign(id="A", lat=10.1, lon=30.1).to_csv(tmp_path / "bursts.csv", index=False)
    workspace.ingest("model", daily([-1, 0, 1], zos=np.zeros((3, 4)), **AXES), role="model")
    workspace.ingest("bursts", tmp_path / "bursts.csv", role="reference")
    means = workspace.pairs("model", "bursts", "sea_surface_height").reference.values.ravel()
    expected = table.resample("D", on="time").mean().to_numpy().ravel()
    assert means[np.isfinite(means)] == pytest.approx(expected[:days])


def test_a_gauge_just_off_an_unstructured_mesh_takes_the_nearest_cell(workspace, tmp_path):
    lat, lon = (axis.ravel() for axis in np.meshgrid(*[np.arange(5) / 10] * 2))
    heights = (("time", "ncells"), np.tile(lat, (2, 1)), ATTRS["zos"])
    positions = {"lat": ("ncells", lat + lon / 100), "lon": ("ncells", lon)}
    model = xr.Dataset({"zos": heights}, {"time": dates([0, 1]), **positions})
    rows = [("near", 0.52, 0.2, 0, 0), ("far", 0.7, 0.2, 0, 0)]
    biases, reasons = score(workspace, tmp_path, model, rows, "zos (m)")
    assert (biases, [*reasons]) == (pytest.approx({"near": 0.4}), ["far"])


def test_sensors_in_a_model_whose_levels_follow_the_floor(workspace, tmp_path):
    cells = np.argwhere(native.is_wet(*np.mgrid[: native.ROWS, : native.COLUMNS]))
    row, column = cells[len(cells) // 2]
    lat, lon, _ = native.place(row, column)
    floor = float(native.floor(row, column))
    table = pd.DataFrame({"id": ["mid", "buried"], "depth (m)": [round(floor / 2), floor + 5]})
    table["thetao (degC)"] = native.temperature(lat, lon, table["depth (m)"]) - 1
    table = table.assign(lat=lat, lon=lon).merge(pd.DataFrame({"time": native.TIMES}), how="cross")
    table.to_csv(tmp_path / "sensors.csv", index=False)
    workspace.ingest("roms", native.roms(), role="model")
    workspace.ingest("sensors", tmp_path / "sensors.csv", role="reference")
    workspace.evaluate("roms")
    assert scores(workspace, "bias", "n") == pytest.approx({2: 1}, abs=1e-4)
    ((station, reason),) = workspace.sql("select station, reason from exclusions").to_numpy()
    assert station == "buried" and "sea floor" in reason


def test_many_depths_are_scored_in_ranges(workspace, tmp_path):
    rows = [(f"s{z}", 10.0, 30.0, z, 22 - 0.1 * z - (z >= 30)) for z in range(4, 60, 4)]
    score(workspace, tmp_path, daily([0, 1], depth=DEPTHS, thetao=COLUMN), rows)
    expected = {"3-10m": 0, "10-30m": 0, "30-100m": 1}
    assert scores(workspace, "bias", "layer") == pytest.approx(expected, abs=1e-9)


def test_a_surface_model_meets_only_shallow_sensors(workspace, tmp_path):
    model = daily([0, 1], thetao=20).rename(thetao="tos")
    model["tos"].attrs["standard_name"] = "sea_surface_temperature"
    rows = [("shallow", 10.0, 30.0, 3, 19), ("deep", 10.0, 31.0, 50, 9)]
    biases, reasons = score(workspace, tmp_path, model, rows)
    assert (biases, [*reasons]) == ({"shallow": 1}, ["deep"])


def test_a_model_s_station_at_another_depth_is_another_station(workspace, tmp_path):
    rows = "".join(f"{name},10,30,2024-01-0{day},20,5\n" for name in "AB" for day in (3, 4))
    (tmp_path / "model.csv").write_text("id,lat,lon,time,depth (m),thetao (degC)\n" + rows)
    sensors = [("A", 10.0, 30.0, 20, 4), ("B", 10.0, 30.0, 50, 4)]
    biases, reasons = score(workspace, tmp_path, tmp_path / "model.csv", sensors)
    assert (biases, [*reasons]) == ({"A": 1}, ["B"])


def test_a_model_follows_a_reference_that_is_scored_in_situ(workspace, tmp_path):
    # UNESCO (1983): 10 °C at salinity 35 and 5,000 dbar, 4,908.6 m at 30 N, is 9.2906 °C potential.
    model = daily([0, 1], depth=[4000, 4908.6], lat=[30, 31], thetao=9.2906)
    in_situ = {"settings": {"temperature": "in_situ"}}
    biases, _ = score(workspace, tmp_path, model, [("A", 30.0, 30.0, 4908.6, 10)], ingest=in_situ)
    assert biases == pytest.approx({"A": 0}, abs=0.004)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("moves", [False, True])
def test_the_top_level_stands_for_the_surface(workspace, kind, moves):
    reference = observed([0.5, 1.5], thetao=21.0) if moves else daily([0, 1], thetao=21)
    reference["thetao"].attrs = {"standard_name": "sea_surface_temperature", "units": "degC"}
    workspace.ingest("model", KINDS[kind](depth=DEPTHS, thetao=COLUMN), role="model")
    workspace.ingest("sst", reference.rename(thetao="sst"), role="reference")
    workspace.evaluate("model")
    assert scores(workspace, "bias", "variable") == pytest.approx({"sea_surface_temperature": 0.9})


def test_an_empty_day_that_arrives_later_is_named(workspace, tmp_path):
    (feed := tmp_path / "feed").mkdir()
    header = "time,lat,lon,thetao (degC)\n"
    (feed / "1.csv").write_text(
        header + "2024-01-03 06:00,10.2,30.2,1\n2024-01-03 07:00,10.3,30.3,1\n"
    )
    workspace.ingest("model", daily([0, 1], thetao=3), role="model")
    workspace.ingest("feed", feed, role="reference")
    (feed / "2.csv").write_text(header)
    workspace.evaluate("model")
    assert scores(workspace, "bias", "n") == {2: 2}
    assert "2.csv" in workspace.sql("select message from findings").message[0]


def test_the_imos_moorings_against_a_known_column(workspace, shared):
    days, where = np.arange(-1970, -1760), {"lat": [-32.1, -31.9], "lon": [115.3, 115.5]}
    model = gridded({"time": dates(days)}, depth=DEPTHS, thetao=COLUMN, **where)
    model["thetao"].attrs = {"standard_name": "sea_water_temperature", "units": "degC"}
    model["thetao"].attrs["cell_methods"] = "time: point"
    workspace.ingest("model", model.rename(thetao="water_temp"), role="model")
    folder, in_situ = shared / "data" / "raw" / "imos", {"temperature": "in_situ"}
    workspace.ingest("imos", folder, role="reference", settings=in_situ)
    workspace.evaluate("model")
    expected = {"23m": -0.174, "44m": -0.859, "55m": -1.530}
    assert scores(workspace, "bias", "layer") == pytest.approx(expected, abs=6e-4)


def test_a_tide_gauge_against_a_calm_sea(workspace, shared):
    path = shared / "data" / "raw" / "tide_gauge" / "smhi_2095_klagshamn.nc"
    hours = pd.date_range("2015-01-01 01:00", periods=240, freq="h")
    model = gridded({"time": hours}, lat=[55.4, 55.6], lon=[12.8, 13.0], zos=0.1)
    workspace.ingest("model", model, role="model")
    named = {"sea_surface_height": "Water Level"}
    workspace.ingest("gauge", path, role="reference", variables=named)
    workspace.evaluate("model")
    with netCDF4.Dataset(path) as file:
        levels = file["Water Level"][file["time"][:] < 240]
    assert scores(workspace, "bias", "1") == pytest.approx({1: 0.1 - levels.mean()})
