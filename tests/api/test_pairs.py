"""The pairs give the stored scores again, by another library. So do `score` and `Objective`."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import xskillscore as xs

import strandline
from strandline import StrandlineError
from support import ocean
from support.samples import edges, grid, stations


def noise(*shape, seed=0, mean=50.0, gaps=0.0):
    random = np.random.default_rng(seed)
    values = random.normal(mean, mean / 10, shape)
    return np.where(random.random(shape) < gaps, np.nan, values)


def grids():
    fine = grid(noise(24, 6, 8), np.arange(6) * 10 + 5.0, np.arange(8) * 10 + 5.0)
    coarse = noise(24, 3, 4, seed=1, gaps=0.2)
    return fine, grid(coarse, np.arange(3) * 20 + 10.0, np.arange(4) * 20 + 10.0)


def towers():
    days = edges("2001-01-01", 120, "D")
    model = stations(dict(zip("ABC", noise(3, 120), strict=True)), time=days)
    return model, stations(
        dict(zip("BCD", noise(3, 120, seed=1, gaps=0.1), strict=True)), time=days
    )


def forecasts():
    shape = 2, len(ocean.LAT), len(ocean.LON)
    model = ocean.forecast([0, 2], 3, depth=[0.5, 50], thetao=noise(2, 3, *shape, mean=15))
    values = noise(7, *shape, seed=1, mean=15, gaps=0.1)
    return model, ocean.daily(np.arange(7), depth=[0.5, 50], thetao=values)


def ensembles():
    model, reference = grids()
    members = xr.concat([model.flux + noise(24, 6, 8, seed=n, mean=9) for n in range(3)], "member")
    return model.assign(flux=members.assign_attrs(model.flux.attrs)), reference


def floats():
    values, depth = noise(30, seed=1, mean=15), np.tile([1.0, 20.0], 15)
    return forecasts()[0], ocean.observed(np.linspace(0.1, 4.9, 30), depth=depth, thetao=values)


def evaluated(workspace, case, **options):
    model, reference = case()
    workspace.ingest("m", model, role="model")
    workspace.ingest("r", reference, role="reference")
    variable = workspace.evaluate("m", **options).variable[0]
    return workspace.pairs("m", "r", variable, **options), workspace.sql("from scores")


def pooled(function, pairs):
    sides = pairs.model, pairs.reference
    return float(function(*sides, weights=pairs.weight, skipna=True))


@pytest.mark.parametrize("case", [grids, towers, forecasts, ensembles, floats])
def test_pairs_give_the_stored_scores(workspace, case):
    pairs, stored = evaluated(workspace, case)
    assert pairs.model.chunks
    pairs = pairs.compute()
    checked = {"rmse": xs.rmse, "mae": xs.mae, "bias": xs.me, "r": xs.pearson_r}
    rows = stored[stored.metric.isin(checked)]
    assert len(rows) >= 4
    for row in rows.itertuples():
        own = pairs
        for name in {"layer", "lead_day"} & set(pairs.coords):
            wanted = getattr(row, name)
            own = own.sel({name: wanted}) if name in own.dims else own.isel(obs=own[name] == wanted)
        assert own.model.count() == row.n
        assert pooled(checked[row.metric], own) == pytest.approx(row.pooled, 1e-9, 1e-12)


@pytest.mark.parametrize("case", [grids, towers, forecasts, ensembles, floats])
def test_score_and_objective_agree_with_evaluate(workspace, case):
    _, stored = evaluated(workspace, case)
    model, reference = case()
    found = strandline.score(model, reference).scores
    assert list(found.columns) == list(stored.columns)
    key = ["depth", "lead_day", "metric"]
    found, stored = (own.sort_values(key, ignore_index=True) for own in (found, stored))
    same = ["variable", "unit", "protocol", "metric", "aggregation", "n", "sample_id"]
    assert found[same].to_dict("list") == stored[same].to_dict("list")
    np.testing.assert_allclose(found.value, stored.value, 1e-12)
    name = "flux" if "flux" in model else "thetao"
    guess = model.assign({name: model[name].copy(data=model[name].values[::-1] * 0.9)})
    for metric in ("kge", "rmse", "r"):
        expected = stored.value[stored.metric == metric].iloc[0]
        objective = strandline.Objective(guess, reference, metric)
        assert objective(model[name].values) == pytest.approx(expected, 1e-10)


def test_members_give_the_stored_crps(workspace):
    pairs, stored = evaluated(workspace, ensembles)
    pairs = pairs.compute()
    crps = xs.crps_ensemble(pairs.reference, pairs.members, dim=[])
    value = stored.set_index("metric").value["crps"]
    assert float(crps.weighted(pairs.weight).mean()) == pytest.approx(value)


@pytest.mark.parametrize(
    "options", [{"step": "year"}, {"climatology": "month"}, {"weights": "mass", "grid": "model"}]
)
def test_options_reach_the_pairs(workspace, options):
    pairs, stored = evaluated(workspace, grids, **options)
    assert pooled(xs.rmse, pairs.compute()) == pytest.approx(stored.set_index("metric").pooled.rmse)


def test_forecast_pairs_with_mass_weights(workspace):
    pairs, stored = evaluated(workspace, forecasts, weights="mass")
    row = stored[stored.metric == "rmse"].iloc[-1]
    own = pairs.sel(layer=row.layer, lead_day=row.lead_day).compute()
    assert pooled(xs.rmse, own) == pytest.approx(row.pooled)


def test_maps_hold_each_place_and_both_means(workspace, tmp_path):
    pairs, _ = evaluated(workspace, grids)
    maps = workspace.maps("m", "r", "latent_heat")
    workspace.export(tmp_path / "maps.nc", "m")
    with xr.open_dataset(tmp_path / "maps.nc") as exported:
        for own in (maps, exported, strandline.score(*grids()).maps()):
            for side in ("model", "reference"):
                expected = pairs[side].weighted(pairs.weight).mean("time")
                np.testing.assert_allclose(own[f"{side}_mean"], expected)


def test_open_gives_canonical_variables(workspace):
    model, _ = towers()
    workspace.ingest("m", model, role="model")
    own = workspace.open("m").latent_heat
    assert own.chunks and own.units == "W m-2"
    np.testing.assert_array_equal(own.sel(station="B"), model.flux[:, 1])


@pytest.mark.parametrize("case", [towers, forecasts, ensembles, floats])
def test_command_writes_each_format(workspace, cli, tmp_path, case):
    pairs, _ = evaluated(workspace, case)
    expected = float((pairs.model * pairs.weight).sum())
    for ending, read in (
        ("nc", xr.load_dataset),
        ("parquet", pd.read_parquet),
        ("csv", pd.read_csv),
    ):
        path = tmp_path / f"pairs.{ending}"
        cli("pairs", "m", "--against", "r", "--variable", pairs.attrs["variable"], "-o", path)
        found = read(path)
        assert found.model.count() == pairs.model.count()
        assert float((found.model * found.weight).sum()) == pytest.approx(expected)


def test_an_option_that_cannot_apply_is_refused(workspace):
    evaluated(workspace, grids)
    with pytest.raises(StrandlineError, match="--min-years cannot apply"):
        workspace.pairs("m", "r", "latent_heat", min_years=1)


def test_pairs_stop_at_impossible_values_as_a_run_does(workspace):
    shape = 3, len(ocean.LAT), len(ocean.LON)
    workspace.ingest(
        "truth", ocean.daily(np.arange(3), zos=noise(*shape, mean=1)), role="reference"
    )
    workspace.ingest("model", ocean.daily(np.arange(3), zos=noise(*shape, mean=90)), role="model")
    with pytest.raises(StrandlineError, match="cm labelled as m"):
        workspace.pairs("model", "truth", "sea_surface_height").load()
