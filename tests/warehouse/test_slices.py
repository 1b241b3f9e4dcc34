"""Scores by region and season, against plain NumPy on the same pairs."""

import json
import shutil

import duckdb
import numpy as np
import pytest
import xarray as xr

from strandline import Workspace
from strandline.common.errors import StrandlineError
from support.samples import LAT, LON, grid, rows_of, stations

DAYS = np.tile([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], 2)
SOUTH_TO_NORTH, WEST_TO_EAST = np.array([27.0, 29, 31, 33]), np.array([11.0, 13, 15])
AREA = np.diff(np.sin(np.radians([26, 28, 30, 32, 34])))[:, None] * np.ones(3)
REFERENCE = np.random.default_rng(0).uniform(20, 90, (24, 4, 3))
MODEL = REFERENCE + np.random.default_rng(1).normal(3, 9, (24, 4, 3))
# Errors name the towers: Amazon forest, Sahara, Greenland, the mid-Atlantic and the North Pole.
TOWERS = {"1": (-3, -63), "2": (25, 15), "3": (72, -40), "4": (30, -40), "5": (90, 0)}


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """A grid run whose input files are gone, and a run at towers."""
    folder = tmp_path_factory.mktemp("slices")
    workspace = Workspace(folder / "work [1] é")
    for name, values in (("model", MODEL), ("reference", REFERENCE)):
        grid(values, SOUTH_TO_NORTH, WEST_TO_EAST).to_netcdf(folder / f"{name}.nc")
        workspace.ingest(name, folder / f"{name}.nc", role=name)
    workspace.evaluate("model", metrics=["index_agreement"])
    for file in folder.glob("*.nc"):
        file.unlink()
    lat, lon = np.transpose(list(TOWERS.values()))
    observed = stations({name: [50, 60] for name in TOWERS}, lat, lon)
    observed["igbp"] = ("station", ["", "", "wet", "10", ""])
    simulated = stations({name: [50 + int(name), 60 + int(name)] for name in TOWERS}, lat, lon)
    workspace.ingest("towers", observed, role="reference")
    workspace.ingest("sites", simulated, role="model")
    workspace.evaluate("sites", against="towers")
    return workspace


def sliced(workspace, region_set, metric, column="value", model="model", season="all"):
    query = f"""SELECT region, {column} AS x FROM sliced_scores WHERE model = '{model}'
        AND region_set = '{region_set}' AND metric = '{metric}' AND season = '{season}'"""
    return {row["region"]: row["x"] for row in rows_of(workspace, query)}


def bias_of(cells, steps=slice(None)):
    weight = DAYS[:, None, None] * AREA * cells
    return pytest.approx(np.average((MODEL - REFERENCE)[steps], weights=weight[steps]), rel=1e-6)


def class_map(path, codes, lat, lon, **attrs):
    coords = {"lat": ("lat", lat, LAT), "lon": ("lon", lon, LON)}
    xr.Dataset({"zone": (("lat", "lon"), codes, attrs)}, coords).to_netcdf(path)
    return path


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def geojson(path, *features):
    features = [
        {
            "type": "Feature",
            "properties": named,
            "geometry": {"type": "Polygon", "coordinates": rings},
        }
        for named, rings in features
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def test_the_global_slice_repeats_the_scores(scored):
    columns = "run_id, metric, aggregation, n, n_points, value, pooled, mean, median, q25, q75"
    whole = "sliced_scores WHERE region_set = 'global' AND season = 'all'"
    of_places = "scores WHERE metric NOT IN ('missing', 'missing_fraction')"
    found, expected = (
        rows_of(scored, f"SELECT {columns} FROM {view} ORDER BY ALL") for view in (whole, of_places)
    )
    assert any(row["metric"] == "index_agreement" for row in found)
    assert found == [pytest.approx(row) for row in expected]


def test_a_latitude_band_pools_its_own_pairs(scored):
    weight = (DAYS[:, None, None] * AREA)[:, 2:].ravel()
    covariance = np.cov(MODEL[:, 2:].ravel(), REFERENCE[:, 2:].ravel(), aweights=weight)
    r = covariance[0, 1] / np.sqrt(covariance.diagonal().prod())
    assert sliced(scored, "latitude", "r", "pooled")["30N-60N"] == pytest.approx(r)
    rmse = np.sqrt(np.average((MODEL - REFERENCE) ** 2, axis=0, weights=DAYS))
    medians = {"0-30N": np.median(rmse[:2]), "30N-60N": np.median(rmse[2:])}
    assert sliced(scored, "latitude", "rmse", "median") == pytest.approx(medians)


def test_a_region_has_the_spatial_score_of_its_own_cells(scored):
    def spatial_score(rows):
        maps = (np.average(side[:, rows], axis=0, weights=DAYS) for side in (MODEL, REFERENCE))
        (model, both), (_, reference) = np.cov([*map(np.ravel, maps)], aweights=AREA[rows].ravel())
        r, ratio = both / np.sqrt(model * reference), np.sqrt(model / reference)
        return 2 * (1 + r) / (ratio + 1 / ratio) ** 2

    expected = {"0-30N": spatial_score([0, 1]), "30N-60N": spatial_score([2, 3])}
    assert sliced(scored, "latitude", "spatial_score") == pytest.approx(expected)
    weights = {"bias": 1, "rmse": 2, "phase": 1, "iav": 1, "spatial": 1}
    parts = [sliced(scored, "latitude", f"{name}_score")["0-30N"] for name in weights]
    overall = np.average(parts, weights=[*weights.values()])
    assert sliced(scored, "latitude", "overall_score")["0-30N"] == pytest.approx(overall)


def test_a_regions_spatial_score_follows_the_runs_convention(workspace):
    maps = np.array([[[1.0], [2], [4], [5]], [[3], [1], [2], [5]]]) * np.ones((1, 4, 2))
    maps[:, 3, 1] = np.nan  # so one cell is left in the north, and it has no pattern
    for name, values in zip(("model", "reference"), maps, strict=True):
        data = grid(values * np.ones((2, 1, 1)), [5.0, 15, 25, 35], [10.0, 20])
        workspace.ingest(name, data, role=name)
    workspace.evaluate("model", conventions={"spatial_weights": "equal"})
    # Of 1, 2, 4 and 3, 1, 2: the squares add up to 14/3 and 2, and the products to −1.
    expected = 2 * (1 - 1 / np.sqrt(28 / 3)) / (2 + 7 / 3 + 3 / 7)
    found = sliced(workspace, "latitude", "spatial_score")
    assert found == pytest.approx({"0-30N": expected, "30N-60N": None})


def test_a_season_holds_its_own_months_and_no_score_of_the_annual_cycle(scored):
    winter = [0, 1, 11, 12, 13, 23]
    north = (SOUTH_TO_NORTH > 30)[:, None]
    assert sliced(scored, "latitude", "bias", season="DJF")["30N-60N"] == bias_of(north, winter)
    assert sliced(scored, "global", "overall_score", season="DJF") == {}


def test_built_in_maps_know_the_world_and_yield_to_a_stations_own_class(scored):
    def towers_by(region_set):
        return sliced(scored, region_set, "bias", model="sites")

    assert towers_by("igbp") == pytest.approx({"EBF": 1, "BSV": 2, "WET": 3, "GRA": 4, "WAT": 5})
    assert towers_by("koppen") == pytest.approx({"Af": 1, "BWh": 2, "EF": 3})
    assert towers_by("pft") == pytest.approx({"broadleaf_evergreen_tropical": 1, "bare": 2.5})
    assert towers_by("basin") == pytest.approx({"Atlantic": 4, "Arctic": 5})


def test_a_region_to_evaluate_yields_to_a_stations_own_class_too(workspace):
    """All three lie in the Amazon's broadleaf forest."""
    for role, error in (("reference", 0), ("model", 1)):
        values = {name: [50 + error * int(name), 60 + error * int(name)] for name in "124"}
        data = stations(values, [TOWERS["1"][0]] * 3, TOWERS["1"][1] + np.arange(3) / 1000)
        workspace.ingest(role, data.assign(igbp=("station", ["", "GRA", "ebf"])), role=role)
    biases = [workspace.evaluate("model", region=f"igbp:{one}").bias[0] for one in ("EBF", "GRA")]
    assert biases == pytest.approx([2.5, 2])


def test_a_new_class_map_slices_an_old_run_by_its_most_common_class(scored, tmp_path):
    random = np.random.default_rng(2)
    lat, lon = np.arange(33.8, 26, -0.4), np.arange(10.2, 16, 0.4)
    codes = random.integers(1, 4, (20, 15)).astype(float)
    codes[random.random(codes.shape) < 0.6] = np.nan
    codes[:5, :5] = np.nan
    legend = {"flag_values": [1, 2, 3], "flag_meanings": "sand silt clay"}
    scored.add_regions("soil", class_map(tmp_path / "soil.nc", codes, lat, lon, **legend))

    share = np.cos(np.radians(lat))[:, None] * (codes == np.arange(1, 4)[:, None, None])
    cover = share[:, ::-1].reshape(3, 4, 5, 3, 5).sum(axis=(2, 4))
    winner = np.where(cover.any(axis=0), cover.round(9).argmax(axis=0), -1)
    expected = {name: bias_of(winner == i) for i, name in enumerate(["sand", "silt", "clay"])}
    assert sliced(scored, "soil", "bias") == expected


def test_of_classes_that_cover_equally_the_lowest_wins(scored, tmp_path):
    # The map's cells meet at 13° E, the centre of the run's middle column.
    path = class_map(tmp_path / "m.nc", np.array([[7, 4], [7, 4]]), [20.0, 40], [8.0, 18])
    scored.add_regions("halves", path, labels={7: "west"})
    assert sliced(scored, "halves", "n", "n_points") == {"west": 4, "4": 8}


def test_polygons_may_overlap_have_holes_and_cross_the_date_line(scored, tmp_path):
    path = geojson(
        tmp_path / "zones.geojson",
        ({"name": "O'Ring"}, [box(10, 26, 16, 32), box(12, 28, 14, 30)]),
        ({"name": "wedge"}, [[[10, 26], [16.5, 26], [10, 32.5], [10, 26]]]),
        ({"name": "far"}, [box(170, -10, 300, 0)]),
    )
    scored.add_regions("zones", path)
    ring = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1], [0, 0, 0]])
    wedge = np.array([[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0]])
    assert sliced(scored, "zones", "bias") == {"O'Ring": bias_of(ring), "wedge": bias_of(wedge)}
    assert sliced(scored, "zones", "bias", model="sites") == pytest.approx({"far": 1})


def test_another_client_slices_a_moved_workspace(scored, tmp_path):
    moved = shutil.copytree(scored.path, tmp_path / "moved")
    with duckdb.connect(moved / "warehouse.duckdb", read_only=True) as client:
        found = client.sql("""
            SELECT value FROM sliced_scores WHERE model = 'sites' AND metric = 'bias'
                AND region_set = 'koppen' AND region = 'BWh' AND season = 'all'""").fetchall()
    assert found == [(pytest.approx(2),)]


def test_sets_are_added_listed_used_and_removed(workspace, cli, tmp_path):
    workspace.ingest("model", grid(MODEL, SOUTH_TO_NORTH, WEST_TO_EAST), role="model")
    workspace.ingest("reference", grid(REFERENCE, SOUTH_TO_NORTH, WEST_TO_EAST), role="reference")
    path = tmp_path / "plots.json"
    cli("regions", "add", "plots", geojson(path, ({"name": "a"}, [box(10, 26, 12, 30)])))
    assert "plots,a,1" in cli("regions", "list", "plots", "--format", "csv").stdout
    assert workspace.evaluate("model", region="plots:a").n[0] == 2 * 24

    geojson(path, ({"name": "a"}, [box(10, 26, 12, 34)]))
    assert "--replace" in cli("regions", "add", "plots", path, exit_code=2).stderr
    cli("regions", "add", "plots", path, "--replace")
    assert workspace.evaluate("model", region="plots:a").n[0] == 4 * 24

    cli("regions", "remove", "plots")
    assert list(workspace.regions().region_set) == ["basin", "igbp", "koppen", "latitude", "pft"]
    assert "built in" in cli("regions", "remove", "igbp", exit_code=2).stderr
    assert "cannot name" in cli("regions", "remove", "../runs", exit_code=2).stderr


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([({"a": 1, "b": 2}, [box(0, 0, 1, 1)])], "--key .* every feature has: a, b"),
        ([({"name": "x"}, [box(4e5, 5e6, 5e5, 6e6)])], "not in degrees"),
        ([({"name": "x"}, [box(0, 0, 0, 1)])], "no polygon"),
        ([({"name": "x"}, [[[0, 0], [1, 1]]])], "no valid geometry"),
        ([], "no GeoJSON features"),
    ],
)
def test_doubtful_polygons_are_refused(workspace, tmp_path, features, message):
    with pytest.raises(StrandlineError, match=message):
        workspace.add_regions("mine", geojson(tmp_path / "mine.geojson", *features))


def test_a_continuous_field_is_no_class_map(workspace, tmp_path):
    path = class_map(tmp_path / "m.nc", np.array([[0.5, 1], [2, 3]]), [0.0, 1], [0.0, 1])
    with pytest.raises(StrandlineError, match="no class map"):
        workspace.add_regions("mine", path)
