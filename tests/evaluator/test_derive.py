"""`--derive`, against the same arithmetic in pandas."""

import numpy as np
import pandas as pd
import pytest

from strandline import Objective, StrandlineError, score
from support.land import cells, noise, paired, pooled, sites

DAYS = pd.date_range("2001-01-01", "2001-12-31")
LE, H = noise(DAYS, 100, 30, 1), noise(DAYS, 50, 30, 2)
OBSERVED_LE, OBSERVED_H = noise(DAYS, 90, 30, 3, gaps=0.03), noise(DAYS, 60, 30, 4, gaps=0.03)
MODEL = sites(DAYS, latent_heat=LE, sensible_heat=H)
TOWER = sites(DAYS, latent_heat=OBSERVED_LE, sensible_heat=OBSERVED_H)
EF = "latent_heat / (latent_heat + sensible_heat)"


def monthly(series):
    """Over the days that have all four."""
    return series[(OBSERVED_LE + OBSERVED_H).notna()].resample("MS").mean().to_numpy()


def test_the_terms_are_averaged_over_the_same_days_and_then_divided():
    result = score(MODEL, TOWER, derives={"ef": EF}, step="month")
    pairs = paired(result)
    assert pairs.model.to_numpy() == pytest.approx(monthly(LE) / monthly(LE + H))
    expected = monthly(OBSERVED_LE) / monthly(OBSERVED_LE + OBSERVED_H)
    assert pairs.reference.to_numpy() == pytest.approx(expected)
    assert set(zip(result.scores.variable, result.scores.unit, strict=True)) == {("ef", "1")}


def test_a_shipped_ratio_needs_no_formula_and_may_be_optimised():
    bias = Objective(
        MODEL, TOWER, "bias", variable="bowen_ratio", step="month", time_weights="equal"
    )
    found = bias({"latent_heat": 2 * LE.values[:, None], "sensible_heat": H.values[:, None]})
    expected = monthly(H) / monthly(2 * LE) - monthly(OBSERVED_H) / monthly(OBSERVED_LE)
    assert found == pytest.approx(expected.mean())


@pytest.mark.parametrize(
    ("variable", "expected", "unit"),
    [
        ("energy_residual", 200 - 100 - 60 - 10, "W m-2"),
        ("water_residual", 5 - 2 - 1, "mm day-1"),
        ("carbon_residual", 6 - 4 - 1.5, "g m-2 day-1"),
        ("water_use_efficiency", 6 / 2, "g kg-1"),
        ("runoff_ratio", 1 / 5, "1"),
        ("evaporative_fraction", 100 / 160, "1"),
    ],
)
def test_the_shipped_formulas(variable, expected, unit):
    values = {
        "net_radiation": 200, "latent_heat": 100, "sensible_heat": 60, "ground_heat": 10,
        "precipitation": 5, "evapotranspiration": 2, "runoff": 1, "gpp": 6,
        "ecosystem_respiration": 4, "nee": -1.5,
    }  # fmt: skip
    data = cells(DAYS[:3], [0, 1], [0, 1], **values)
    for name in ("ecosystem_respiration", "nee"):
        data[name].attrs = {"units": "g C m-2 day-1"}
    data.nee.attrs["positive"] = "up"
    result = score(data, data, derive=variable)
    assert paired(result).to_numpy().ravel() == pytest.approx(expected)
    assert set(result.scores.unit) == {unit}


@pytest.mark.parametrize("asked", ["variable", "derive"])
def test_a_regions_evaporative_fraction_is_that_of_its_mean_fluxes(asked):
    """The mean of the two cells' fractions would be 0.5."""
    fluxes = {"latent_heat": np.array([180, 2]), "sensible_heat": np.array([20, 18])}
    data = cells(DAYS[:3], [-1, 1], [0, 1], **fluxes)
    result = score(data, data, average_over="global", **{asked: "evaporative_fraction"})
    assert paired(result).to_numpy().ravel() == pytest.approx(182 / 220)


def test_a_regions_albedo_is_what_it_reflects_over_what_it_gets(workspace):
    """The mean of the cells' albedos would be 0.45 and 0.5."""
    for role, up in (("model", [30, 80]), ("reference", [60, 80])):
        light = {"downward_shortwave": np.array([300, 100]), "upward_shortwave": np.array(up)}
        workspace.ingest(role, cells(DAYS[:3], [-1, 1], [0, 1], **light), role=role)
    rows = workspace.evaluate("model", variables="albedo", average_over="global")
    assert rows.bias[0] == pytest.approx(110 / 400 - 140 / 400)


def test_against_a_stored_fraction_both_sides_average_their_cells_fractions(workspace):
    fluxes = {"latent_heat": np.array([180, 2]), "sensible_heat": np.array([20, 18])}
    workspace.ingest("model", cells(DAYS[:3], [-1, 1], [0, 1], **fluxes), role="model")
    stored = cells(DAYS[:3], [-1, 1], [0, 1], ef=np.array([0.9, 0.1]))
    stored.ef.attrs["units"] = "1"
    workspace.ingest("stored", stored, role="reference", variables={"evaporative_fraction": "ef"})
    assert workspace.evaluate("model", average_over="global").rmse[0] == pytest.approx(0, abs=1e-9)


def test_a_fraction_written_at_ingest_is_a_ratio_of_means_too(workspace):
    formula = {"evaporative_fraction": EF}
    workspace.ingest("model", MODEL, role="model", variables=formula)
    workspace.ingest("tower", MODEL, role="reference")
    rows = workspace.evaluate("model", variables="evaporative_fraction", step="month")
    assert rows.rmse[0] == pytest.approx(0, abs=1e-9)


def test_terms_come_from_other_datasets_on_other_grids_and_steps(workspace, cli):
    months = pd.date_range("2001-01-01", periods=12, freq="MS")
    fine, coarse = ([0.25, 0.75, 1.25, 1.75],) * 2, ([0.5, 1.5],) * 2
    workspace.ingest("model", cells(DAYS, *fine, runoff=1, precipitation=4), role="model")
    workspace.ingest("grun", cells(DAYS, *fine, runoff=2), role="reference")
    workspace.ingest("gpcp", cells(months, *coarse, precipitation=5), role="reference")
    assert (
        "write ID@NAME" in cli("evaluate", "model", "--derive", "runoff_ratio", exit_code=2).output
    )
    rows = workspace.evaluate(
        "model", derives=["own=runoff/precipitation@gpcp", "forced=runoff/gpcp.precipitation"]
    )
    assert rows.variable.tolist() == ["own", "forced"]
    assert rows.bias.tolist() == pytest.approx([1 / 4 - 2 / 5, 1 / 5 - 2 / 5])
    assert rows.n.tolist() == [48, 48]


def test_a_suite_derives_and_selects(tmp_path):
    (path := tmp_path / "suite.yaml").write_text(f"derives:\n  ef: {EF}\nwhere: month in (6, 7)")
    error = LE / (LE + H) - OBSERVED_LE / (OBSERVED_LE + OBSERVED_H)
    found = pooled(score(MODEL, TOWER, suite=path))["bias"]
    assert found == pytest.approx(error[DAYS.month.isin([6, 7])].mean())


def test_a_tower_gives_its_evaporation_as_latent_heat():
    model = sites(DAYS[:3], gpp=[6] * 3, evapotranspiration=[2] * 3)
    tower = sites(DAYS[:3], gpp=[6] * 3, latent_heat=[2.5e6 / 86400] * 3)  # 1 mm a day
    assert pooled(score(model, tower, variable="water_use_efficiency"))["bias"] == pytest.approx(-3)


def test_other_variables_keep_their_protocol_and_a_common_sample_keeps_the_formula(workspace):
    workspace.ingest("tower", TOWER, role="reference")
    workspace.ingest("a", MODEL, role="model")
    gappy = sites(DAYS, latent_heat=LE.mask(DAYS.day == 9), sensible_heat=2 * H)
    workspace.ingest("b", gappy, role="model")
    workspace.evaluate("a", variables="latent_heat", step="month")
    rows = workspace.evaluate("a", "b", variables="latent_heat", derive=f"ef={EF}", step="month")
    assert rows.status.tolist() == ["up to date", "scored", "scored", "scored"]
    card = workspace.compare("a", "b", variables="ef", metrics="rmse")
    assert card.verdict.tolist() != ["not comparable"]


@pytest.mark.parametrize(
    ("derive", "message"),
    [
        ("x=latent_heat / gpp", "each side needs those"),
        ("x=model.latent_heat / sensible_heat", "from the model's values"),
        ("bowen", "bowen_ratio"),
        ("x=mean(latent_heat, time)", "names a dimension"),
    ],
)
def test_a_formula_that_cannot_be_made_is_refused(derive, message):
    with pytest.raises(StrandlineError, match=message):
        score(MODEL, TOWER, derive=derive)
