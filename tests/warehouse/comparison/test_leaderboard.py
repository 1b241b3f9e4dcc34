import numpy as np
import pytest
from scipy import stats

from strandline import StrandlineError
from support.ocean import daily, forecast
from support.stored_runs import commit, noisy, truth

REFERENCE = truth()


def ranks(board, variable="gpp"):
    rows = board[board.variable == variable]
    return dict(zip(rows.model + rows.version, rows["rank"].fillna(0), strict=True))


def test_ties_relative_scores_and_a_broken_entry(workspace, cli):
    models = {f"m@{i}": noisy(REFERENCE, size, i) for i, size in enumerate((1, 1, 2), 1)}
    broken = np.full_like(REFERENCE, np.nan)
    broken[:, 0] = REFERENCE[:, 0]
    for label, values in (models | {"m@4": broken, "other": REFERENCE}).items():
        commit(workspace, label, values, REFERENCE)
    board = workspace.leaderboard("m@*")
    assert ranks(board) == ranks(board, "overall") == {"m1": 1, "m2": 1, "m3": 3, "m4": 0}
    rows = board[:3].sort_values("version")
    errors = [np.sqrt(np.mean((values - REFERENCE) ** 2)) for values in models.values()]
    assert rows.value.tolist() == pytest.approx(errors)
    assert rows.relative_score.tolist() == pytest.approx(-stats.zscore(errors))
    assert ((rows.low < rows.value) & (rows.value < rows.high) & (rows.n == 1200)).all()
    assert "5% of the usual sample" in cli("leaderboard", "m@*").stdout
    assert ranks(workspace.leaderboard("m@3", "other", metric="kge")) == {"other": 1, "m3": 2}


def test_a_suite_weighs_the_variables_and_protocols_stay_apart(workspace, tmp_path):
    for variable, sizes in {"gpp": (1, 2), "nee": (2, 1)}.items():
        for label, size in zip("ab", sizes, strict=True):
            commit(workspace, label, noisy(REFERENCE, size, size), REFERENCE, variable=variable)
    commit(workspace, "c", REFERENCE, REFERENCE, protocol="other", options='{"region": "ibi"}')
    assert ranks(workspace.leaderboard(), "overall") == {"a": 1, "b": 1}
    (tmp_path / "suite.yaml").write_text("ranking_weights: {nee: 3}")
    board = workspace.leaderboard(suite=tmp_path / "suite.yaml")
    assert board[board.variable == "overall"].relative_score.tolist() == pytest.approx([0.5, -0.5])
    assert ranks(board, "overall") == {"b": 1, "a": 2}
    assert ranks(board[board.protocol == "p"]) == {"a": 1, "b": 2}


def test_a_checkpoint_is_selected_on_one_period_and_tested_on_another(workspace):
    early = np.arange(60)[:, None] < 24
    commit(workspace, "fit", noisy(REFERENCE, np.where(early, 0.5, 3), 1), REFERENCE)
    commit(workspace, "even", noisy(REFERENCE, 1, 2), REFERENCE)
    board = workspace.leaderboard(select="2001/2002", test="2003/2005")
    assert set(board[board.selected].model) == {"fit"}
    tested = board[board.stage == "test"]
    assert (ranks(tested), tested.n.iloc[0]) == ({"even": 1, "fit": 2}, 36 * 20)
    with pytest.raises(StrandlineError, match="overlap"):
        workspace.leaderboard(select="2001/2003", test="2003/2005")
    with pytest.raises(StrandlineError, match="no pairs in the period of --test"):
        workspace.leaderboard(select="2001/2003", test="2013/2015")


def test_the_selected_model_is_the_one_that_ranks_first(workspace):
    """A model that blows up hides the lead of `steady` from the relative scores, not the ranks."""
    errors = {"steady": (1, 1, 5), "lucky": (1.3, 1.3, 1), "wild": (30, 30, 6)}
    for label, sizes in errors.items():
        for variable, size in zip(("gpp", "nee", "lai"), sizes, strict=True):
            commit(workspace, label, noisy(REFERENCE, size, 1), REFERENCE, variable=variable)
    board = workspace.leaderboard(select="2001/2003", test="2004/2005")
    overall = board[(board.stage == "select") & (board.variable == "overall")].set_index("model")
    assert (overall["rank"].idxmin(), overall.relative_score.idxmax()) == ("steady", "lucky")
    assert set(board[board.selected].model) == {"steady"}


def test_a_model_cannot_win_by_being_constant_in_its_hard_cells(workspace):
    model = noisy(REFERENCE, np.linspace(0.5, 9, 20), 1)
    for label, varying in {"all": 20, "easy": 14, "few": 3}.items():
        commit(workspace, label, np.where(np.arange(20) < varying, model, 10), REFERENCE)
    board = workspace.leaderboard(metric="r")
    assert ranks(board) == {"all": 1, "easy": 0, "few": 0}
    assert "--max-lost 30%" in board.set_index("model").note["easy"]
    board = workspace.leaderboard("all", "easy", metric="r", max_lost=0.3)
    assert ranks(board) == {"all": 1, "easy": 1}
    r = stats.pearsonr(model[:, :14], REFERENCE[:, :14]).statistic.mean()
    assert board.value[:2].tolist() == pytest.approx([r, r])


def test_a_lead_that_comes_with_constant_places_is_not_called(workspace):
    commit(workspace, "whole", noisy(REFERENCE, 3, 1), REFERENCE)
    commit(workspace, "flat", np.where(np.arange(20) < 14, REFERENCE, 10), REFERENCE)
    row = workspace.compare("flat", "whole", metrics=["r"]).iloc[0]
    assert (row.verdict, "30%" in row.note) == ("not comparable", True)


def test_partial_entrants_leave_the_others_their_sample(workspace):
    step = np.arange(60)[:, None]
    parts = {"good": (1, True), "bad": (2, True), "early": (4, step < 32), "late": (4, step >= 28)}
    for label, (size, has) in (parts | {"shy": (0.5, step < 40)}).items():
        commit(workspace, label, np.where(has, noisy(REFERENCE, size, 1), np.nan), REFERENCE)
    board = workspace.leaderboard()
    assert ranks(board) == {"good": 1, "bad": 2, "early": 3, "late": 3, "shy": 0}
    assert board.n[:2].tolist() == [1200, 1200]


def test_a_model_cannot_win_overall_by_lacking_a_variable(workspace):
    commit(workspace, "broken", noisy(REFERENCE, 1, 1), REFERENCE)
    for variable in ("gpp", "nee"):
        commit(workspace, "whole", noisy(REFERENCE, 2, 2), REFERENCE, variable=variable)
    assert ranks(workspace.leaderboard(), "overall") == {"whole": 1, "broken": 0}
    commit(workspace, "broken", REFERENCE, REFERENCE, variable="lai")
    overall = workspace.leaderboard().query("variable == 'overall'")
    assert ranks(overall, "overall") == {"broken": 1, "whole": 2}
    assert overall.note.str.contains("leaves out rows of lai, nee").all()


def test_equal_models_share_a_rank_when_all_towers_share_the_weather(workspace):
    for seed in range(6):
        weather = np.random.default_rng(seed + 50).normal(0, 2, (60, 1))
        model = noisy(REFERENCE, 1, seed + 1) + weather
        commit(workspace, f"m{seed}", model, REFERENCE, stations=True)
    assert sum(rank > 1 for rank in ranks(workspace.leaderboard()).values()) <= 1


def test_a_forecast_that_stops_early_takes_no_lead_day_from_the_others(workspace):
    workspace.ingest("obs", daily(np.arange(3), thetao=10), role="reference")
    holed = np.array([[12, np.nan], [12, 12]])
    for name, (leads, values) in {"a": (2, 11), "b": (2, holed), "early": (1, 10.5)}.items():
        workspace.ingest(name, forecast([0, 1], leads, thetao=values), role="model")
    workspace.evaluate("a", "b", "early")
    board = workspace.leaderboard()
    assert ranks(board[board.lead_day == 1], "temperature") == {"early": 1, "a": 2, "b": 3}
    assert ranks(board[board.lead_day == 2], "temperature") == {"a": 1, "b": 2, "early": 0}
    assert ranks(board, "overall") == {"a": 1, "b": 2, "early": 0}


def test_the_interval_of_the_size_of_a_bias_begins_at_0(workspace):
    for seed, label in enumerate("ab"):
        values = noisy(REFERENCE, 1, seed)
        commit(workspace, label, values - (values - REFERENCE).mean() + 1e-3, REFERENCE)
    board = workspace.leaderboard(metric="bias")
    assert board.low[board.variable == "gpp"].tolist() == [0, 0]
