"""--average-over and --total-over."""

import json

import numpy as np
import pytest
import xarray as xr
from pytest import approx

from strandline.catalog.registry import Registry
from strandline.common.errors import StrandlineError
from strandline.config.conventions import Conventions
from strandline.evaluator.pairs import Pairs, ScoredPlaces, Times
from strandline.evaluator.statistics.series_metrics.uncertain import difference_score
from strandline.evaluator.transforms.totals import required_total
from support.monthly import AREA, DAYS, add, headlines, maps, rows
from support.ocean import daily, forecast

ICE = "sea_ice_fraction"
RANDOM = np.random.default_rng(1)
MODEL, REFERENCE = RANDOM.uniform(1, 3, (2, 24, 3, 2))


@pytest.fixture
def basins(workspace, tmp_path):
    def box(name, south, north):
        ring = [[0, south], [60, south], [60, north], [0, north], [0, south]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": shape}

    features = [box("South", -30, 0), box("North", 0, 60)]
    path = tmp_path / "basins.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    workspace.add_regions("mine", path, key="name")
    add(workspace, "m", maps(mrro=("mm day-1", MODEL)), "model")
    return workspace


def series(workspace, station):
    found = rows(workspace, f"FROM station_series WHERE station = '{station}' ORDER BY time")
    return ([row[f"{side}_value"] for row in found] for side in ("model", "reference"))


def test_a_mean_is_over_the_cells_that_both_sides_have(basins):
    reference = REFERENCE.copy()
    reference[:5, 2, 0] = np.nan
    add(basins, "r", maps(mrro=("mm day-1", reference)))
    basins.evaluate("m", average_over="mine")
    weight = (AREA * ~np.isnan(reference))[:, 1:]
    for found, values in zip(series(basins, "North"), (MODEL, REFERENCE), strict=True):
        assert found == approx((values[:, 1:] * weight).sum((1, 2)) / weight.sum((1, 2)))
    biases = {row["station"]: row["bias"] for row in rows(basins, "FROM station_metrics")}
    error = (MODEL - REFERENCE)[:, 0].mean(axis=1)
    assert biases.keys() == {"North", "South"}
    assert biases["South"] == approx(np.average(error, weights=np.tile(DAYS, 2)))


def test_a_total_of_water_is_in_cubic_kilometres_a_year(basins):
    add(basins, "r", maps(mrro=("mm day-1", REFERENCE)))
    basins.evaluate("m", total_over="global")
    model, _ = series(basins, "global")
    assert model == approx((MODEL * AREA).sum((1, 2)) * 365.25e-12)
    assert rows(basins, "SELECT unit FROM runs") == [{"unit": "km3 yr-1"}]


@pytest.mark.parametrize("variable", ["maize_yield", "lake_ice_fraction", "maize_heading_day"])
def test_what_is_not_spread_over_whole_cells_has_no_total(variable):
    (found,) = (one.variable for one in Registry().definitions() if one.id == variable)
    with pytest.raises(StrandlineError, match="does not add up"):
        required_total(found)


@pytest.mark.parametrize(("days", "weight"), [(1, 1), (73, 1), (73, 73), (0.25, 0.25), (365, 1)])
def test_a_running_total_is_the_same_in_steps_of_any_length(days, weight):
    """An error of 0.5 a year adds up to 1 in two years."""
    start = (np.arange(0, 730, days) * 86400).astype(np.int64)
    times = Times(start, start, np.full(start.size, float(weight)), start * 0)
    reference, places = np.ones((start.size, 1)), ScoredPlaces(np.ones(1), np.ones(1, np.uint32))
    rules = Conventions(accumulated_uncertainty=4.0)
    pairs = Pairs(reference + 0.5, reference, times, places, conventions=rules)
    assert difference_score(pairs) == approx(np.exp(-0.287 / 4))


def gauge_of_the_south():
    gauged = maps(mrro=("mm day-1", REFERENCE)).isel(lat=0, lon=[0], drop=True).drop_vars("lon")
    return gauged.rename(lon="station").assign_coords(
        station=("station", ["South"], {"cf_role": "timeseries_id"}),
        lat=("station", [50.0], {"units": "degrees_north"}),
        lon=("station", [-100.0], {"units": "degrees_east"}),
    )


def test_a_reference_may_already_be_by_region(basins):
    add(basins, "r", gauge_of_the_south())
    basins.evaluate("m", average_over="mine")
    model, reference = series(basins, "South")
    assert (model, reference) == (approx(MODEL[:, 0].mean(axis=1)), approx(REFERENCE[:, 0, 0]))


@pytest.mark.parametrize("where", [(), "month > 6"])
def test_a_derived_ratio_is_of_the_regions_means(basins, where):
    rain = RANDOM.uniform(4, 9, (2, *MODEL.shape))
    rain[0, :, 1, 0] = 0  # its runoff still counts
    rain[1, :9, 2, 1] = np.nan
    add(basins, "m", maps(mrro=("mm day-1", MODEL), pr=("mm day-1", rain[0])), "model")
    add(basins, "r", maps(mrro=("mm day-1", REFERENCE), pr=("mm day-1", rain[1])))
    basins.evaluate("m", derives="runoff_ratio", average_over="mine", where=where)
    kept = np.arange(24) % 12 >= (6 if where else 0)
    weight = AREA * ~np.isnan(rain[1])
    for found, *terms in zip(series(basins, "North"), (MODEL, REFERENCE), rain, strict=True):
        top, bottom = (np.nansum((term * weight)[kept, 1:], (1, 2)) for term in terms)
        assert [value for value in found if value is not None] == approx(top / bottom)
    with pytest.raises(StrandlineError, match="--average-over makes it"):
        basins.evaluate("m", derives="runoff_ratio", total_over="mine")


def test_a_basins_gauged_runoff_is_divided_by_the_rain_on_its_cells(basins):
    rain = RANDOM.uniform(4, 9, MODEL.shape)
    add(basins, "r", gauge_of_the_south())
    add(basins, "forcing", maps(pr=("mm day-1", rain)))
    ratio = {"ratio": "runoff / forcing.precipitation"}
    basins.evaluate("m", against="r", derives=ratio, average_over="mine", step="year")
    runoff, gauged, fallen = (
        (own * np.tile(DAYS, 2)).reshape(2, 12).sum(axis=1)
        for own in (MODEL[:, 0].mean(axis=1), REFERENCE[:, 0, 0], rain[:, 0].mean(axis=1))
    )
    assert [*series(basins, "South")] == [approx(runoff / fallen), approx(gauged / fallen)]


def test_a_cell_that_comes_and_goes_does_not_move_an_anomaly(workspace):
    change = 10 * np.sin(np.arange(24) * np.pi / 2)[:, None, None] + np.zeros((3, 2))
    seen = change.copy()
    seen[:12, 0, 0] = np.nan
    named = {"variables": {"water_storage_anomaly": "s"}}
    add(workspace, "m", maps(s=("mm", change + 900 * np.arange(6).reshape(3, 2))), "model", **named)
    add(workspace, "r", maps(s=("mm", seen)), **named)
    workspace.evaluate("m", average_over="global")
    assert headlines(workspace)["rmse"] == approx(0, abs=1e-9)


def test_a_temperature_has_no_total(workspace):
    for name, role in (("m", "model"), ("r", "reference")):
        add(workspace, name, maps(tas=("K", 280 + MODEL)), role)
    with pytest.raises(StrandlineError, match=r"does not add up.*--average-over"):
        workspace.evaluate("m", total_over="global")


def test_a_global_series_is_held_against_the_models_total_and_its_running_sum(workspace):
    flux = np.full((36, 6, 12), 0.01)
    sign = "surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_all_land_processes"  # noqa: E501
    model = maps(np.arange(-75.0, 90, 30), np.arange(15.0, 360, 30), nbp=("g m-2 day-1", flux))
    model["nbp"].attrs["standard_name"] = sign
    add(workspace, "m", model, "model")
    total = 0.01 * 4 * np.pi * 6371e3**2 * 365.25e-15
    sink = total - np.array([0.1, 0.9, 0.2])
    yearly = maps(edges=365 * np.arange(4), x=("1", flux[:3, :3, :2]))[["time_bnds"]]
    yearly["nbp"] = xr.Variable("time", sink, {"units": "Pg yr-1", "bounds": "nbp_bnds"})
    yearly["nbp_bnds"] = ("time", "bnds"), sink[:, None] + [-0.25, 0.25]
    add(workspace, "r", yearly, variables={"global_nbp": "nbp"})
    metrics = ["trajectory_score", "difference_score"]
    workspace.evaluate("m", uncertainty={"global_nbp": "stated"}, metrics=metrics)
    found = headlines(workspace)
    # The errors add up to 0.1, 1.0 and 1.2 Pg, and the uncertainty to 0.25, 0.5 and 0.75.
    assert found["bias"] == approx(0.4)
    assert found["trajectory_score"] == approx((1 + np.exp(-1) + np.exp(-0.6)) / 3)
    assert found["difference_score"] == approx(np.exp(-0.287 * 1.2 / 0.75))


@pytest.mark.parametrize("regions", ["", "mine"])
def test_the_sensitivity_of_runoff_is_a_regression_on_water_years(basins, regions):
    rain, warmth, noise = RANDOM.uniform(1, 3, (3, 12 * 17, 3, 2))
    runoff = rain * (1 - warmth / 10) + noise / 10
    units = {"pr": ("mm day-1", rain), "tas": ("K", 280 + warmth)}
    add(basins, "long", maps(mrro=("mm day-1", runoff), **units), "model")
    add(basins, "r", maps(mrro=("mm day-1", 2 * rain), **units))
    basins.evaluate("long", variables="runoff_temperature_sensitivity", average_over=regions)

    def running(values):  # of the southern row, or of its first cell
        series = values[9:-3, 0, : 2 if regions else 1].mean(axis=1).reshape(16, 12)
        return np.convolve(series @ np.roll(DAYS, 3) / 365, np.full(5, 0.2), "valid")

    q, p, t = map(running, (runoff, rain, warmth))
    q, p, t = 100 * (q / q.mean() - 1), 100 * (p / p.mean() - 1), t - t.mean()
    slope = np.linalg.lstsq(np.column_stack([t, p, t * p, t**0]), q)[0][0]
    place = "station = 'South'" if regions else "lat = -15 AND lon = 15"
    (row,) = rows(basins, f"FROM stored_points WHERE {place}")
    assert (row["model_mean"], row["reference_mean"]) == approx((slope, 0), rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("option", ["average_over", "total_over"])
def test_each_start_of_a_forecast_is_reduced_over_its_own_cells(workspace, option):
    rng, starts = np.random.default_rng(2), np.array([0, 1, 2, 5])
    axes = {"lat": np.array([70.5, 71.5, 72.5]), "lon": np.array([10.5, 11.5])}
    truth, issued = rng.uniform(size=(7, 3, 2)), rng.uniform(size=(4, 3, 3, 2))
    issued[1, 1, 0, 0] = truth[3, 2, 1] = np.nan
    named = {"variables": {ICE: "thetao"}, "units": {ICE: "1"}}
    workspace.ingest("m", forecast(starts, 3, thetao=issued, **axes), role="model", **named)
    workspace.ingest("r", daily(range(7), thetao=truth, **axes), role="reference", **named)
    workspace.evaluate("m", **{option: "global"})
    km2 = 6371**2 * np.radians(1) * np.diff(np.sin(np.radians([70, 71, 72, 73])))[:, None]
    found = rows(workspace, "FROM station_metrics ORDER BY lead_day")
    assert [row["lead_day"] for row in found] == [1, 2, 3]
    for lead, row in enumerate(found):
        reached = starts + lead < 7
        errors = issued[reached, lead] - truth[starts[reached] + lead]
        error = np.nansum(errors * km2, axis=(1, 2))
        if option == "average_over":
            error /= (~np.isnan(errors) * km2).sum(axis=(1, 2))
        assert (row["bias"], row["rmse"]) == approx((error.mean(), np.sqrt(np.mean(error**2))))


def test_a_forecast_derives_from_its_regions_means(workspace):
    rng, starts = np.random.default_rng(3), np.array([0, 1, 3])
    axes = {"lat": np.array([0.5, -0.5]), "lon": np.array([10.5, 11.5])}  # of equal areas
    truth, issued = rng.uniform(0.1, 1, (5, 2, 2)), rng.uniform(0.1, 1, (3, 2, 2, 2))
    named = {"variables": {ICE: "thetao"}, "units": {ICE: "1"}}
    workspace.ingest("m", forecast(starts, 2, thetao=issued, **axes), role="model", **named)
    workspace.ingest("r", daily(range(5), thetao=truth, **axes), role="reference", **named)
    workspace.evaluate("m", derives={"share": f"{ICE} / r.{ICE}"}, average_over="global")
    found = [row["bias"] for row in rows(workspace, "FROM station_metrics ORDER BY lead_day")]
    seen = truth.mean(axis=(1, 2))[starts[:, None] + np.arange(2)]
    assert found == approx((issued.mean(axis=(2, 3)) / seen - 1).mean(axis=0))
