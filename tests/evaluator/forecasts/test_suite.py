"""The suite `oceanbench`, against OceanBench 0.6.1's own scores and plain numpy."""

import csv
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from strandline import Workspace
from strandline.common.errors import StrandlineError
from support.ocean import daily, details, forecast, gridded, observed, per_step, scores

GOLDEN = Path(__file__).parents[2] / "golden" / "ocean-tiny.csv"
NO_STATICS = {"suite": "oceanbench", "conventions": {"mask": "none"}}


def ingest_all(workspace, folder):
    workspace.ingest("challenger", folder / "challenger.zarr", role="model")
    for name in ("reanalysis.zarr", "analysis.zarr", "observations.parquet"):
        workspace.ingest(Path(name).stem, folder / name, role="reference")
    for name in ("ocean_mask", "mdt"):
        workspace.ingest(name, folder / f"{name}.zarr", role="static")
    return workspace


@pytest.fixture(scope="module")
def scored(tiny, tmp_path_factory):
    workspace = ingest_all(Workspace(tmp_path_factory.mktemp("scored")), tiny)
    workspace.evaluate("challenger", suite="oceanbench")
    return workspace


def golden_rows(path=GOLDEN):
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            lead_day = int(row["lead_day"]) if row["lead_day"] else None
            key = (row["reference"], row["variable"], row["depth"], lead_day)
            yield key, row["metric"], float(row["value"])


def test_every_golden_value(scored):
    assert_golden(scored, GOLDEN, 994)


def test_every_golden_value_of_the_ibi_region(tiny, workspace):
    references = ["analysis", "observations"]
    ingest_all(workspace, tiny)
    workspace.evaluate("challenger", suite="oceanbench", region="ibi", against=references)
    assert_golden(workspace, GOLDEN.with_stem("ocean-tiny-ibi"), 503)


def assert_golden(scored, path, count):
    query = "select reference, variable, layer, lead_day, metric, value from scores"
    stored = {
        tuple(row)[:5]: row[5]
        for row in map(tuple, map(dict.values, scored.sql_arrow(query).to_pylist()))
    }
    rows = list(golden_rows(path))
    assert len(rows) == count
    for key, metric, expected in rows:
        value = stored[*key, metric] + (stored[*key, "missing"] if metric == "n" else 0)
        tolerance = {"separation_km": 1e-4, "n": 0, "missing": 0}.get(metric, 1e-6)
        assert value == pytest.approx(expected, rel=tolerance, abs=0), (key, metric)


def test_lead_metrics_hold_the_golden_rmse(scored):
    rows = scored.sql_arrow("from lead_metrics").to_pylist()
    stored = {(r["reference"], r["variable"], r["layer"], r["lead_day"]): r for r in rows}
    for key, metric, expected in golden_rows():
        if metric in ("rmse", "separation_km"):
            assert stored[key][metric] == pytest.approx(expected, rel=1e-4)


def test_default_maps_are_of_the_surface_at_the_first_and_last_lead_day(scored):
    maps = scored.sql("select distinct layer, lead_day from cell_metrics order by 2")
    assert maps.values.tolist() == [["surface", 1], ["surface", 10]]


def test_run_says_why_it_is_not_comparable(scored):
    facts = details(scored, "variable = 'sea_level_anomaly'")
    assert (facts["topography"], facts["datum_offset"]) == ("mdt", "0.1148")
    assert facts["oceanbench_comparable"].startswith("no: other starts")
    assert "the mask ocean_mask is not the published one" in facts["oceanbench_comparable"]


def test_export_has_the_published_layout(scored):
    rows = scored.export_table("challenger", layout="oceanbench").to_pylist()
    table = {(row["reference"], row["label"]): row for row in rows}
    golden = {(*key, metric): value for key, metric, value in golden_rows()}
    assert len(table) == len(rows) == 2 * 29 + 12
    row = table["analysis", "Temperature (°C) [sea_water_potential_temperature]{200m}"]
    key = ("analysis", "temperature", "200m")
    assert row["Lead day 7"] == pytest.approx(golden[*key, 7, "rmse"])
    assert row["Missing fraction"] == pytest.approx(golden[*key, None, "missing_fraction"])
    row = table["observations", "Sea level anomaly (m) [sea_surface_height_above_geoid]{surface}"]
    assert row["Observations"] == golden["observations", "sea_level_anomaly", "surface", 1, "n"]


def test_little_memory_and_split_starts_change_no_number(tiny, workspace, monkeypatch):
    monkeypatch.setattr("strandline.evaluator.execution.time_order._CACHE_SHARES", (0.002, 0.002))
    monkeypatch.setattr("strandline.evaluator.execution.time_order._WORTH_SPLITTING", 1)
    ingest_all(workspace, tiny)
    workspace.evaluate(
        "challenger", suite="oceanbench", against="analysis", variables="mixed_layer_depth",
        memory="1GB", workers=2,
    )  # fmt: skip
    wanted = ("analysis", "mixed_layer_depth")
    golden = {key[3]: v for key, m, v in golden_rows() if key[:2] == wanted and m == "rmse"}
    assert scores(workspace, "rmse") == pytest.approx(golden, rel=1e-6)


@pytest.mark.parametrize("region", ["ibi", "160,20,-160,40"])
def test_region_is_cut_in_one_piece_before_differencing(tiny, workspace, region):
    ingest_all(workspace, tiny)
    workspace.evaluate(
        "challenger", suite="oceanbench", against="analysis", region=region,
        variables="geostrophic_northward_velocity", conventions={"mask": "none"},
    )  # fmt: skip
    west, south, east, north = (
        (-19.08, 26.17, 5.08, 56.08) if region == "ibi" else (160, 20, 200, 40)
    )
    model = xr.open_zarr(tiny / "challenger.zarr").zos.isel(lead_day_index=0).astype(float)
    truth = xr.open_zarr(tiny / "analysis.zarr").zos.sel(time=model.first_day_datetime)
    error = (model - truth).load()
    error = error.assign_coords(longitude=west + (error.longitude - west) % 360).sortby("longitude")
    error = error.sel(latitude=slice(south, north), longitude=slice(west, east))
    lat = np.radians(error.latitude)
    slope = error.differentiate("longitude") / np.radians(1) / (6_371_000 * np.cos(lat))
    squares = (9.81 / (2 * 7.2921e-5 * np.sin(lat)) * slope) ** 2
    expected = np.sqrt(squares.weighted(np.cos(lat)).mean(["latitude", "longitude"])).mean()
    assert scores(workspace, "rmse")[1] == pytest.approx(float(expected), rel=1e-9)


def test_depth_out_of_reach_and_missing_variable_are_left_out(score):
    levels = [0.494025, 47.37369, 92.32607, 222.4752, 318.1274, 541.0889]
    truth = daily([0], depth=levels, thetao=per_step([20, 18, 16, 12, 10, 8]), so=35)
    model = forecast([0], 1, depth=levels[:3], thetao=per_step([21, 19, 17]))
    workspace = score(model, truth, **NO_STATICS)
    rmse = scores(workspace, "rmse", "layer", "variable = 'temperature'")
    assert rmse == pytest.approx({"surface": 1, "50m": 1, "100m": 1})
    left_out = workspace.sql("select variable, coalesce(layer, '') from exclusions order by all")
    assert left_out.values.tolist() == [
        ["salinity", ""], *(["temperature", layer] for layer in ("200m", "300m", "500m"))
    ]  # fmt: skip


def test_kelvin_and_longitudes_from_0_to_360_are_normalised(score):
    lon = np.arange(45.0, 360, 90)
    model = forecast([0], 1, lon=lon, thetao=273.15 + np.array([1, 2, 3, 4]))
    model.thetao.attrs["units"] = "K"
    workspace = score(model, daily([0], lon=lon - 180, thetao=[3, 4, 1, 2]), **NO_STATICS)
    assert scores(workspace, "rmse")[1] == pytest.approx(0, abs=1e-12)


def test_suite_derives_the_mixed_layer_of_a_reference_that_has_its_own(score):
    column = {"depth": [1, 20, 50], "so": 35, "thetao": per_step([20, 20, 10])}
    truth = daily([0], mlotst=20, **column)
    workspace = score(
        forecast([0], 1, **column), truth, variables="mixed_layer_depth", **NO_STATICS
    )
    assert scores(workspace, "bias") == {1: 0}


def test_mask_that_is_not_in_the_catalog_is_named(score):
    with pytest.raises(StrandlineError, match="mask=none"):
        score(forecast([0], 1, zos=1), daily([0], zos=1), suite="oceanbench")


def test_one_degree_track_samples_and_does_not_average(score):
    fine = np.arange(10, 12.1, 0.25)
    model = forecast([0], 1, lat=fine, lon=fine, zos=np.where(fine % 1 == 0.5, 1, 0.0))
    truth = daily([0], lat=[10.5, 11.5], lon=[10.5, 11.5], zos=0.25)
    conventions = {"mask": "none", "track": "1"}
    workspace = score(
        model, truth, suite="oceanbench", conventions=conventions, variables="sea_surface_height"
    )
    assert (scores(workspace, "bias"), scores(workspace, "n")) == ({1: 0.75}, {1: 4})


def test_particles_cross_180_degrees_in_a_box(score):
    grid = {"lat": np.arange(-3.0, 4), "lon": np.arange(-179.5, 180)}
    model = forecast(
        [0], 3, zos=np.where(np.abs(grid["lon"] - 179) < 1, 0, np.nan), uo=1, vo=0, **grid
    )
    truth = daily([0, 1, 2], uo=0, vo=0, **grid)
    workspace = score(model, truth, variables="trajectory", region="170,-3,-170,3", **NO_STATICS)
    km = 86400 / 111120 * 111
    assert scores(workspace, "separation_km") == pytest.approx({2: km, 3: 2 * km})
    assert scores(workspace, "n") == {2: 14, 3: 14}


def test_published_starts_grid_and_data_are_comparable(workspace):
    tags, days = {"oceanbench": "yes"}, np.arange(360)
    around = {"lat": np.arange(9, 12, 1 / 12), "lon": np.arange(29, 32, 1 / 12)}
    workspace.ingest("ocean_mask", gridded(ocean_mask=1, **around), role="static", tags=tags)
    workspace.ingest("glorys", daily(days, zos=0), role="reference", tags=tags)
    workspace.ingest("floats", observed(days, thetao=5.0), role="reference", tags=tags)
    workspace.ingest("model", forecast(days[::7], 2, zos=1, thetao=6), role="model")
    chosen = {"suite": "oceanbench", "variables": ["sea_surface_height", "temperature"]}
    workspace.evaluate("model", **chosen)
    workspace.evaluate(
        "model",
        **chosen,
        against="floats",
        conventions={"coastal_cell": 0.5},
    )
    verdicts = workspace.sql("select details['oceanbench_comparable'] from runs order by all")
    assert verdicts.iloc[:, 0].tolist() == [
        "no: the convention coastal_cell is changed",
        "yes",
        "yes",
    ]


@pytest.mark.parametrize(
    "conventions",
    [{"densty": "x"}, {"density": "x"}, {"particles": "0"}, {"track": "nan"}, {"bins": "0-5"}],
)
def test_bad_convention_is_named(score, conventions):
    with pytest.raises(StrandlineError, match="convention"):
        score(forecast([0], 1, zos=1), daily([0], zos=1), conventions=conventions)
