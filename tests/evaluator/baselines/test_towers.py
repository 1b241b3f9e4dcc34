import numpy as np
import pytest
import xarray as xr

from strandline.common.errors import EvaluationError
from strandline.common.machine import Resources
from strandline.evaluator.baselines.memo import Memo
from strandline.evaluator.baselines.recipes import BASELINES
from strandline.evaluator.baselines.towers import regression
from support.files import EAST, NORTH, WATTS, save, timed, values

SITES, DAYS = 4, 400
UNITS = {"hfls": WATTS, "rsds": WATTS, "tas": {"units": "K"}, "hurs": {"units": "%"}}


def measurements():
    """[day, site]. The flux bends at 200 W m-2, which no one plane can follow."""
    rng = np.random.default_rng(0)
    limits = {"rsds": (0, 400), "tas": (270, 305), "hurs": (20, 100)}
    found = {name: rng.uniform(*ends, (DAYS, SITES)) for name, ends in limits.items()}
    found["hfls"] = np.abs(found["rsds"] - 200) + found["tas"] - 260 + 0.2 * found["hurs"]
    found["hfls"] += rng.normal(0, 1, (DAYS, SITES))
    found["hfls"][::7, 1] = found["tas"][::11, 2] = np.nan
    return found


def network(found, sites=slice(None), days=slice(None)):
    coords = {
        "station": ("station", list("ABCD"), {"cf_role": "timeseries_id"}),
        "lat": ("station", np.arange(4.0), NORTH),
        "lon": ("station", np.arange(4.0), EAST),
    }
    data = xr.Dataset({k: (("time", "station"), v, UNITS[k]) for k, v in found.items()}, coords)
    bounds = np.add.outer(np.arange(DAYS), [0, 1])
    return timed(data, bounds.mean(axis=1), bounds).isel(station=sites, time=days)


def predictions(workspace, folder, found, name):
    workspace.ingest("t", save(network(found), folder / "t.nc"), role="reference", replace=True)
    towers, recipe = workspace._open("t"), BASELINES[name]
    weather = [towers.fields(variable)[0] for variable in recipe.predictors]
    memo = Memo(Resources(1, 1 << 30))
    return values(regression(towers.fields("latent_heat")[0], weather, recipe.clusters, memo))[:, 0]


def least_squares(found, names, site):
    columns = np.stack([np.ones((DAYS, SITES)), *(found[name] for name in names)], axis=-1)
    x, y = (
        np.delete(columns, site, 1).reshape(-1, len(names) + 1),
        np.delete(found["hfls"], site, 1).ravel(),
    )
    valid = np.isfinite(x.sum(axis=1) + y)
    return columns[:, site] @ np.linalg.lstsq(x[valid], y[valid])[0]


@pytest.mark.parametrize("name", ["1lin", "2lin", "3km27"])
def test_changing_the_scored_site_leaves_its_forecast_as_it_was(workspace, tmp_path, name):
    found = measurements()
    before = predictions(workspace, tmp_path / "a", found, name)
    found["hfls"][:, 0] *= 2
    found["hfls"][:150, 0] = np.nan
    after = predictions(workspace, tmp_path / "b", found, name)
    np.testing.assert_array_equal(after[:, 0], before[:, 0])
    assert np.isfinite(after[:, 0]).all()
    assert np.abs(after[:, 1] - before[:, 1]).mean() > 1


def test_the_benchmarks_from_files_of_flux_and_of_weather_for_each_site(workspace, tmp_path):
    found = measurements()
    weather = {name: found[name] for name in ("rsds", "tas", "hurs")}
    for site in range(SITES):
        flux = network({"hfls": found["hfls"]}, [site], slice(10 * site, None))
        save(flux, tmp_path / "towers" / f"{site}_flux.nc")
        save(network(weather, [site]), tmp_path / "towers" / f"{site}_met.nc")
    workspace.ingest("towers", tmp_path / "towers", role="reference")
    model = save(network({"hfls": found["hfls"] + 30}), tmp_path / "model.nc")
    workspace.ingest("model", model, role="model")
    workspace.evaluate("model", baselines="plumber")

    for site in range(SITES):
        found["hfls"][: 10 * site, site] = np.nan
    rows = workspace.sql("from skill_scores where metric = 'rmse'").set_index("baseline")
    for name, predictors in {"1lin": ["rsds"], "2lin": ["rsds", "tas"]}.items():
        fitted = np.column_stack([least_squares(found, predictors, s) for s in range(SITES)])
        errors = fitted - found["hfls"]
        assert rows.loc[name, "n"] == np.isfinite(errors).sum()
        assert rows.loc[name, "skill"] == pytest.approx(1 - 30 / np.sqrt(np.nanmean(errors**2)))
    assert rows["beats"].to_dict() == {"1lin": True, "2lin": True, "3km27": False}
    assert rows.loc["3km27", "baseline_value"] < 15


@pytest.mark.parametrize(
    ("sites", "lacking", "message"),
    [([0], None, "too little to train on"), ([0, 1], "rsds", "has no downward_shortwave")],
)
def test_towers_that_cannot_train_one_are_named(workspace, tmp_path, sites, lacking, message):
    found = {name: array for name, array in measurements().items() if name != lacking}
    workspace.ingest("towers", save(network(found, sites), tmp_path / "t.nc"), role="reference")
    workspace.ingest("model", tmp_path / "t.nc", role="model")
    with pytest.raises(EvaluationError, match=message):
        workspace.evaluate("model", variables="latent_heat", baselines="1lin")
