"""Planted changes, which `compare` must find and describe."""

import numpy as np
import pandas as pd
import pytest

from support.land import cells, noise, sites
from support.samples import rows_of

DAYS = pd.date_range("2001-01-01", "2001-12-31")
TRUTH = {"upward_shortwave": 30, "latent_heat": 60, "sensible_heat": 50, "ground_heat": 5}
TRUTH["net_radiation"] = 115


def compared(workspace, old, new):
    """Each version is the tower plus the same noise and its own biases."""
    for label, biases, seed in (("tower", {}, 0), ("m@1", old, 10), ("m@2", new, 10)):
        values = {
            name: noise(DAYS, mean + biases.get(name, 0), 1, seed + number)
            for number, (name, mean) in enumerate(TRUTH.items())
        }
        workspace.ingest(label, sites(DAYS, **values), role="model" if seed else "reference")
    workspace.evaluate("m@1", "m@2")
    accounts = workspace.scorecard("m@2", "m@1").accounts
    return {row["term"]: row for row in accounts if row["account"] == "energy budget"}


def test_a_brighter_albedo_offset_by_a_wrong_ground_flux(workspace, cli):
    new = {"upward_shortwave": 10, "net_radiation": -10, "ground_heat": -16}
    terms = compared(workspace, {"sensible_heat": -6, "latent_heat": 0}, new | {"latent_heat": 0})
    shares = {name: row["share"] for name, row in terms.items()}
    expected = {"upward_shortwave": -10 / 16, "sensible_heat": -6 / 16, "ground_heat": 1}
    assert shares == pytest.approx(expected | {"latent_heat": 0}, abs=1e-6)
    text = cli("compare", "m@2", "m@1").output
    assert (
        "The first model has 10 W m-2 more upward_shortwave and 6 W m-2 more sensible_heat. "
        "That is balanced by 16 W m-2 less ground_heat. "
        "The gain in sensible_heat comes from errors that cancel"
    ) in text
    assert "against that of upward_shortwave" in text
    flagged = rows_of(
        workspace, "SELECT DISTINCT account FROM comparison_accounts WHERE errors_cancel"
    )
    assert flagged == [{"account": "energy budget"}]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ({"latent_heat": 8, "sensible_heat": -8}, {}, None),  # a true mend
        ({}, {"upward_shortwave": 10, "net_radiation": -10, "ground_heat": -10}, "grow and cancel"),
    ],
)
def test_only_errors_that_grow_are_said_to_cancel(workspace, old, new, words):
    first = next(iter(compared(workspace, old, new).values()))
    assert first["errors_cancel"] == bool(words)
    assert (words or "is balanced by") in first["note"]


def test_a_change_is_split_into_bias_variability_and_timing(workspace):
    angle = np.arange(365) * 2 * np.pi / 365
    waves = {"tower": 10 * np.sin(angle), "a": 2 + 14 * np.cos(angle), "b": 1 + 10 * np.sin(angle)}
    for name, wave in waves.items():
        role = "reference" if name == "tower" else "model"
        workspace.ingest(name, sites(DAYS, latent_heat=100 + wave), role=role)
    workspace.evaluate("a", "b")
    changes = {row["term"]: row["change"] for row in workspace.scorecard("a", "b").accounts}
    assert changes == pytest.approx({"bias": 4 - 1, "variability": 4**2 / 2, "timing": 14 * 10})


def test_a_smaller_overall_bias_from_larger_local_ones_is_flagged(workspace):
    for name, bias in (("map", [0, 0]), ("a", [9, -9]), ("b", [3, 3])):
        data = cells(DAYS[:9], [0, 1], [0, 1], latent_heat=100 + np.array(bias))
        workspace.ingest(name, data, role="reference" if name == "map" else "model")
    workspace.evaluate("a", "b")
    assert "errors that cancel" in workspace.scorecard("a", "b").accounts[0]["note"]
    assert workspace.scorecard("b", "a").accounts[0]["note"] is None


def test_kge_is_selected_on_one_period_and_tested_on_another(workspace):
    gauge, is_early = noise(DAYS, 100, 20, 0), DAYS.month <= 6
    models = {"fit": gauge * np.where(is_early, 1.01, 1.5), "even": gauge * 1.1}
    workspace.ingest("gauge", sites(DAYS, latent_heat=gauge), role="reference")
    for name, series in models.items():
        workspace.ingest(name, sites(DAYS, latent_heat=series), role="model")
    workspace.evaluate(*models)
    board = workspace.leaderboard(metric="kge", select="2001-01/2001-06", test="2001-07/2001-12")
    board = board[board.variable == "latent_heat"]
    assert board.model.tolist() == ["fit", "even", "even", "fit"]
    assert board.selected.tolist() == [True, False, False, True]
    assert board.value.tolist() == pytest.approx(1 - np.sqrt(2) * np.array([0.01, 0.1, 0.1, 0.5]))
    assert len(rows_of(workspace, "FROM runs")) == 2
