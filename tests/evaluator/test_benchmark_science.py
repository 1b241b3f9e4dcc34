"""Maps with no time, relationships, frozen ground, ratios and scores beyond the uncertainty."""

import numpy as np
import pytest
from pytest import approx

from strandline.common.errors import StrandlineError
from support.monthly import AREA, DAYS, LAT, add, headlines, maps, rows

RANDOM = np.random.default_rng(2)
STOCK = np.arange(1.0, 7).reshape(3, 2)
WEIGHT = np.tile(DAYS, 2)


def mean(values):
    return np.average(values, axis=0, weights=WEIGHT)


@pytest.mark.parametrize("edges", [None, [-3650, 400]], ids=["no time", "one long mean"])
def test_a_map_with_no_time_is_scored_against_its_own_size(workspace, edges):
    add(workspace, "m", maps(cSoil=("kg m-2", STOCK + np.ones((24, 1, 1)))), "model")
    add(workspace, "r", maps(edges=edges, cSoil=("kg m-2", STOCK[None] if edges else STOCK)))
    workspace.evaluate("m", time_weights="equal")
    found, expected = headlines(workspace), np.average(np.exp(-1 / STOCK), weights=AREA)
    assert (found["bias_score"], found["rmse_score"]) == (approx(expected), None)
    assert found["overall_score"] == approx((expected + 1) / 2)


def test_a_relationship_sorts_each_side_by_its_own_driver(workspace, tmp_path, monkeypatch):
    def side(rain, slope):
        rain = rain + np.zeros((24, 1, 1))
        return maps(pr=("mm day-1", rain), gpp=("g m-2 day-1", slope * rain))

    add(workspace, "m", side(STOCK[::-1], 1.5), "model")
    add(workspace, "r", side(STOCK, 1)[["gpp", "time_bnds"]])
    add(workspace, "rain", side(STOCK, 1)[["pr", "time_bnds"]].isel(time=slice(12)))
    with pytest.raises(StrandlineError, match="r has no precipitation"):
        workspace.evaluate("m", against="r", relates="gpp=precipitation")
    (run,) = workspace.evaluate("m", against="r", relate={"gpp": "precipitation@rain"})["n"]
    (row,) = rows(workspace, "FROM relationships WHERE region = 'global'")
    assert (row["driver"], row["score"], run) == ("precipitation", approx(np.exp(-0.5)), 24 * 6)
    monkeypatch.setattr("strandline.reports.detail.PLACES_FOR_ONE_SET", 0)  # no room for regions
    workspace.report(tmp_path / "brief.html")
    assert '"relationship"' in (tmp_path / "brief.html").read_text("utf-8")


def test_a_sea_level_that_loses_its_mean_has_no_relationship(workspace):
    values = np.random.default_rng(0).random((24, 3, 2))
    for name, role in (("m", "model"), ("r", "reference")):
        add(workspace, name, maps(zos=("m", values), tos=("degC", 10 + values)), role)
    with pytest.raises(StrandlineError, match="no mean to relate"):
        workspace.evaluate(
            "m", variables="sea_surface_height", conventions={"datum": "mean"},
            relates="sea_surface_height=sea_surface_temperature",
        )  # fmt: skip


def test_ratios_are_of_means_where_their_terms_are_apart(workspace):
    down, up = RANDOM.uniform([[[[100]]], [[[5]]]], [[[[300]]], [[[60]]]], (2, 24, 3, 2))
    add(workspace, "m", maps(rsds=("W m-2", down), rsus=("W m-2", up)), "model")
    add(workspace, "r", maps(albedo=("1", np.full((3, 2), 0.1))))
    workspace.evaluate("m", variables="albedo")
    expected = np.average(mean(up) / mean(down), weights=AREA) - 0.1
    assert headlines(workspace)["bias"] == approx(expected)


@pytest.mark.parametrize("bounds", [{"bounds": "z"}, {}], ids=["edges", "only centres"])
def test_frozen_ground(workspace, bounds):
    soil = np.full((24, 4, 3, 2), 280.0)
    soil[:, 1:, 2, 0] = 270  # frozen below 0.5 m
    soil[:, 2:, 2, 1], soil[19, 2, 2, 1] = 270, 274  # thaws in the second year, but for below 3.5 m
    data = maps(tsl=("K", soil)).assign(z=(("depth", "bnds"), [[0, 0.5], [0.5, 2], [2, 4], [4, 9]]))
    depth = "depth", [0.25, 1.25, 3, 6.5], {"units": "m", "positive": "down"} | bounds
    add(workspace, "m", data.assign_coords(depth=depth), "model", profile="CMIP")
    extent = (LAT[:, None] > 40) * np.ones(2)
    named = {name: name for name in ("permafrost_extent", "active_layer_thickness")}
    both = maps(permafrost_extent=("1", extent), active_layer_thickness=("m", 0.8 * extent))
    add(workspace, "r", both, variables=named)
    workspace.evaluate("m", variables=[*named], metrics=["missed_score", "excess_score"])
    found = {(r["variable"][0], r["metric"]): r["value"] for r in rows(workspace, "FROM scores")}
    assert (found["p", "missed_score"], found["p", "excess_score"]) == approx((0.5, 1))
    assert (found["a", "bias"], found["a", "n"]) == approx((-0.3, 1))


def test_scores_forgive_what_lies_within_the_uncertainty(workspace):
    model, reference = RANDOM.uniform(20, 80, (2, 24, 3, 2))
    add(workspace, "m", maps(hfls=("W m-2", model)), "model")
    data = maps(hfls=("W m-2", reference), hfls_sd=("W m-2", 0 * reference + 3))
    data["hfls"].attrs["ancillary_variables"] = "hfls_sd"
    add(workspace, "r", data)
    metrics = ["bias_score_beyond_uncertainty", "rmse_score_beyond_uncertainty"]
    workspace.evaluate("m", uncertainty={"latent_heat": "if_stated"}, metrics=metrics)
    error, spread = model - reference, np.sqrt(mean((reference - mean(reference)) ** 2))
    excesses = (
        (abs(mean(error)) - 3).clip(0),
        np.sqrt(mean((abs(error - mean(error)) - 3).clip(0) ** 2)),
    )
    for metric, excess in zip(metrics, excesses, strict=True):
        assert headlines(workspace)[metric] == approx(
            np.average(np.exp(-excess / spread), weights=AREA)
        )


def test_a_nested_grid_keeps_every_difference(workspace):
    add(workspace, "m", maps(lon=np.array([30.0, 60]), cSoil=("kg m-2", STOCK)), "model")
    add(workspace, "r", maps(cSoil=("kg m-2", STOCK)))
    workspace.evaluate("m", grid="nested")
    # Of the three strips of 15 degrees that they share, the middle one differs, by 1.
    assert headlines(workspace)["mae"] == approx(1 / 3)
