import json

import numpy as np
import pytest

from strandline import StrandlineError
from strandline.warehouse.comparison.scorecard import compare
from support.samples import grid
from support.stored_runs import commit, noisy, truth

REFERENCE = truth()


def rmse(model, reference=REFERENCE):
    return np.sqrt(np.nanmean((model - reference) ** 2))


def test_the_card_gives_differences_verdicts_and_where_they_come_from(workspace, cli):
    a, b = noisy(REFERENCE, 1, 1), noisy(REFERENCE, 1, 2)
    a[:, -2:] -= 4
    commit(workspace, "a", a, REFERENCE)
    commit(workspace, "b", b, REFERENCE)
    card = workspace.compare("a", "b").set_index("metric")
    row = card.loc["rmse"]
    assert [row.a, row.b, row.difference] == pytest.approx([rmse(a), rmse(b), rmse(a) - rmse(b)])
    assert 0 < row.low < row.difference < row.high
    assert (row.verdict, row.n, row.lost_a) == ("worse", 1200, 0)
    assert card.a["abs_bias"] == pytest.approx(abs(np.mean(a - REFERENCE)))
    assert card.verdict["abs_bias"] == "worse"
    by_place = [np.mean((values - REFERENCE) ** 2, axis=0) for values in (a, b)]
    assert row.improved == np.mean(by_place[0] < by_place[1])
    assert "60N-90N" in cli("compare", "a", "b").stdout

    change = (a - REFERENCE) ** 2 - (b - REFERENCE) ** 2
    shares = workspace.sql("FROM comparison_sources").set_index("part").share_of_change
    assert shares["60N-90N"] == pytest.approx(change[:, -3:].sum() / change.sum())
    assert "region set" in cli("compare", "a", "b", "--regions", "nowhere", exit_code=2).stderr
    summer = np.isin(np.arange(60) % 12, (5, 6, 7))
    assert shares["JJA"] == pytest.approx(change[summer].sum() / change.sum())
    assert len(workspace.sql("FROM comparisons")) == len(card)
    assert workspace.compare("b", "a", metrics="mae", variables="gpp").verdict[0] == "better"


def test_identical_models_show_no_change(workspace):
    for label in "ab":
        commit(workspace, label, noisy(REFERENCE, 1, 1), REFERENCE)
    assert set(workspace.compare("a", "b", metrics=["rmse", "bias"]).verdict) == {"no clear change"}


def test_a_short_record_says_so(workspace):
    for size, label in enumerate("ab", 1):
        commit(workspace, label, noisy(REFERENCE[:6], size, 1), REFERENCE[:6])
    row = workspace.compare("a", "b").iloc[0]
    assert (row.verdict, np.isnan(row.low)) == ("too short", True)
    assert "too short" in row.note


def test_missing_steps_are_dropped_from_both_with_no_input_file(workspace):
    a, b = noisy(REFERENCE, 1, 1), noisy(REFERENCE, 1, 2)
    b[:12] += 50
    a[:12] = np.nan
    commit(workspace, "a", a, REFERENCE)
    commit(workspace, "b", b, REFERENCE)
    row = workspace.compare("a", "b").iloc[0]
    assert row.b == pytest.approx(rmse(b[12:], REFERENCE[12:]))
    assert (row.verdict, row.n, row.lost_a, row.lost_b) == ("no clear change", 960, 0, 240)


def test_forecasts_compare_the_mean_over_starts(workspace):
    a = noisy(REFERENCE, np.linspace(1, 4, 60)[:, None], 1)
    commit(workspace, "a", a, REFERENCE, is_forecast=True)
    commit(workspace, "b", noisy(REFERENCE, 1, 2), REFERENCE, is_forecast=True)
    row = workspace.compare("a", "b").iloc[0]
    assert row.a == pytest.approx(np.sqrt(np.mean((a - REFERENCE) ** 2, axis=1)).mean())
    assert (row.lead_day, row.test) == (1, "cosine t-test")


@pytest.mark.parametrize("stations", [False, True])
def test_every_metric_of_sums_is_tested_at_its_stored_value(workspace, stations):
    commit(workspace, "a", noisy(REFERENCE, 3, 1) + 3, REFERENCE, stations=stations)
    commit(workspace, "b", noisy(REFERENCE, 0.5, 2), REFERENCE, stations=stations)
    card = workspace.compare("a", "b", metrics=["all"]).set_index("metric")
    assert set(card.index[card.test.isna()]) == {"abs_pc_max", "abs_pc_min", "abs_pc_ampli"}
    assert set(card.verdict[["rmse", "kge", "r", "nse", "abs_sd_ratio_minus_1"]]) == {"worse"}
    stored = workspace.sql("FROM scores WHERE model = 'a'").set_index("metric").value
    for name in card.index:
        best = 1 if name.endswith("_minus_1") else 0
        value = stored[name.removeprefix("abs_").removesuffix("_minus_1")]
        assert card.a[name] == pytest.approx(abs(value - best) if name[:4] == "abs_" else value)


def test_runs_without_blocks_are_tested_on_their_steps_alone(workspace):
    commit(workspace, "a", noisy(REFERENCE, 3, 1), REFERENCE, blocks=False)
    commit(workspace, "b", noisy(REFERENCE, 1, 2), REFERENCE)
    card = workspace.compare("a", "b").set_index("metric")
    assert (card.verdict["rmse"], card.verdict["kge"]) == ("worse", "not tested")
    assert "Evaluate it again" in card.note["kge"]


def test_a_seasonal_score_takes_three_years(workspace):
    for size, label in enumerate("ab", 1):
        commit(workspace, label, noisy(REFERENCE[:30], size, 1), REFERENCE[:30])
    card = workspace.compare("a", "b").set_index("metric")
    assert (card.verdict["overall_score"], card.test["r"]) == ("too short", "cosine t-test")


def test_a_pair_has_one_verdict_whatever_is_shown(workspace):
    """The differences lie near the edge of clear, where another family would flip them."""
    for number, size in enumerate((1.0, 1.06, 1.09, 1.12, 1.3)):
        for seed, (label, own) in enumerate({"m@1": 1, "m@2": size}.items()):
            model = noisy(REFERENCE, own, 10 * number + seed + 1)
            commit(workspace, label, model, REFERENCE, variable=f"v{number}")
    commit(workspace, "other", noisy(REFERENCE, 2, 99), REFERENCE, variable="v1")
    card = workspace.compare("m@2", "m@1").set_index(["metric", "variable"]).sort_index()
    assert set(card.verdict["rmse"]) == {"worse", "no clear change"}
    for metric in ("rmse", "r"):
        only = {"metrics": [metric], "variables": ["v3"]}
        q = pytest.approx(card.q[metric, "v3"])
        assert workspace.compare("m@1", "m@2", **only).q[0] == q
        assert workspace.history("m", **only).q[1] == q
        ranks = workspace.leaderboard(metric=metric).set_index(["version", "variable"])["rank"]
        apart = [ranks["2", name] > ranks["1", name] for name in card.loc[metric].index]
        assert apart == (card.verdict[metric] == "worse").tolist()


def test_other_protocols_and_changed_references_are_never_mixed(workspace, warehouse):
    commit(workspace, "a", REFERENCE + 1, REFERENCE)
    commit(workspace, "b", REFERENCE + 2, REFERENCE, protocol="other")
    with pytest.raises(StrandlineError, match="another protocol"):
        workspace.compare("a", "b")
    commit(workspace, "c", REFERENCE + 1, REFERENCE + 1)
    assert [row["verdict"] for row in compare(warehouse, "a", "c").rows] == ["not comparable"]


def test_a_model_cannot_win_by_leaving_out_its_hard_cells(workspace, warehouse, cli, tmp_path):
    def ingest(name, values, role="model"):
        path = tmp_path / f"{name}.nc"
        grid(values.reshape(60, 4, 5), [5, 15, 25, 35], np.arange(5) * 10.0).to_netcdf(path)
        workspace.ingest(name, path, role=role, replace=True)

    honest = noisy(REFERENCE, 1, 1)
    honest[:, :4] += 20
    shy = noisy(REFERENCE, 1.5, 2)
    shy[:, :4] = np.nan
    ingest("obs", REFERENCE, "reference")
    for name, values in {"honest": honest, "shy": shy, "twin": honest}.items():
        ingest(name, values)
    workspace.evaluate("honest", "shy", "twin", weights="none", time_weights="equal")
    row = workspace.compare("shy", "honest").iloc[0]
    assert row.b == pytest.approx(rmse(honest[:, 4:], REFERENCE[:, 4:]))
    assert (row.verdict, row.lost_a, row.lost_b) == ("worse", 0, 240)
    assert workspace.sql("SELECT count(*) AS runs FROM scores WHERE metric = 'n'").runs[0] == 3

    (tmp_path / "shy.nc").unlink()
    assert workspace.compare("shy", "honest").b[0] == row.b
    (gone,) = json.loads(cli("compare", "shy", "twin", "--format", "json").stdout)
    assert (gone["verdict"], gone["difference"]) == ("not comparable", None)
    assert "shy.nc" in gone["note"]
    board = workspace.leaderboard().query("variable != 'overall'").set_index("model")
    assert board["rank"].fillna(0).to_dict() == {"honest": 1, "twin": 1, "shy": 0}

    ingest("shy", shy + 7)
    assert workspace.compare("shy", "twin").verdict.tolist() == ["not comparable"]


def test_history_follows_ingest_order_and_marks_the_change(workspace, cli):
    for seed, (version, size) in enumerate({"9": 1, "10": 1, "a": 1.5, "2": 1.5}.items(), 1):
        commit(
            workspace,
            f"m@{version}",
            noisy(REFERENCE, size, seed),
            REFERENCE,
            tags={"commit": f"c{seed}"},
        )
    found = workspace.history("m")
    assert found.version.tolist() == ["9", "10", "a", "2"]
    assert found.verdict[1:].tolist() == ["no clear change", "worse", "no clear change"]
    assert found.value[2] == pytest.approx(rmse(noisy(REFERENCE, 1.5, 3)))
    assert "commit=c3" in cli("history", "m").stdout
    assert "Did you mean m@" in cli("compare", "m@1", "m@2", exit_code=2).stderr


def test_a_lone_version_has_a_history_and_a_rank(workspace):
    commit(workspace, "m@1", REFERENCE + 1, REFERENCE)
    assert workspace.history("m").value.tolist() == [pytest.approx(1)]
    assert workspace.leaderboard(metric="kge")["rank"].tolist() == [1]


def test_models_without_a_metric_at_different_places_meet_at_the_others(workspace):
    reference = np.array([[1.0, 1, 1], [2, 2, 2], [3, 3, 3]])
    commit(workspace, "a", [[1, 5, 1], [2, 5, 2], [3, 5, 3]], reference)
    commit(workspace, "b", [[5, 3, 1], [5, 2, 2], [5, 1, 3]], reference)
    row = workspace.compare("a", "b", metrics=["r"]).iloc[0]
    assert (row.a, row.b, row.difference) == (pytest.approx(1), pytest.approx(1), 0)
    assert "--metric" in workspace.compare("a", "b", metrics=["index_agreement"]).note[0]
