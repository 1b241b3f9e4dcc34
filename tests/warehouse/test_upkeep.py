import json
import shutil
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from strandline import Workspace, migrations
from strandline.migrations.upgrading import upgrade
from strandline.warehouse.storage import checksums, index, upkeep
from support.samples import tower
from support.stored_runs import commit, noisy, truth

SCRIPTS = Path(migrations.__file__).parent
NEXT_REVISION = """
from alembic import context, op
revision, down_revision = "3", "2"
def upgrade():
    workspace = context.config.attributes["workspace"]
    answer = op.get_bind().exec_driver_sql("SELECT 6 * 7").scalar()
    (workspace / "answer").write_text(str(answer))
"""


def biases(workspace):
    return sorted(workspace.sql("FROM scores WHERE metric = 'bias'").value)


def test_runs_go_only_when_asked_and_the_earlier_one_returns(workspace, cli):
    *_, newest = (commit(workspace, "m@1", [[value]], [[0]]) for value in (1, 2, 3))
    commit(workspace, "m@2", [[9]], [[0]])
    cli("runs", "remove", exit_code=2)
    cli("runs", "remove", newest[:4], exit_code=2)
    cli("runs", "remove", "--model", "m", "--dry-run")
    cli("runs", "remove", "--before", "2000-01-01")
    assert biases(workspace) == [3, 9]
    cli("runs", "remove", newest)
    assert biases(workspace) == [2, 9]
    cli("runs", "remove", "--superseded")
    workspace.remove_runs(models="m@2*")
    assert (biases(workspace), len(workspace.runs())) == ([2], 1)


def test_pruning_keeps_scores_stations_and_comparisons(workspace, cli):
    reference = truth()
    for size, label in enumerate("ab", 1):
        commit(workspace, label, noisy(reference, size, size), reference)
    commit(workspace, "a", reference, reference, stations=True, variable="nee")
    before = biases(workspace)
    cli("runs", "prune", "--model", "a")
    assert set(workspace.sql("FROM cell_metrics").model) == {"b"}
    assert (biases(workspace), len(workspace.sql("FROM station_metrics"))) == (before, 20)
    assert workspace.compare("a", "b").verdict[0] == "better"
    cli("runs", "verify")


@pytest.mark.parametrize("merge_after", [1, 64], ids=["merged", "not merged"])
@pytest.mark.parametrize("table", ["run", "points", "steps"])
def test_a_run_left_empty_by_a_power_cut_spoils_no_other(
    workspace, warehouse, cli, monkeypatch, table, merge_after
):
    monkeypatch.setattr(index, "MERGE_AFTER", merge_after)
    commit(workspace, "a", [[1]], [[0]])
    run_id = commit(workspace, "b", [[2]], [[0]])
    assert biases(workspace) == [1, 2]
    warehouse.layout.file(run_id, table).write_bytes(b"")
    board = cli("leaderboard", "--format", "json")
    assert [row["model"] for row in json.loads(board.stdout)] == ["a"]
    assert f"runs remove {run_id}" in board.stderr
    for view in ("cell_metrics", "step_metrics", "sliced_scores"):
        found = Workspace(workspace.path).sql(f"SELECT DISTINCT model, n FROM {view} ORDER BY 1")
        assert tuple(found.iloc[0]) == ("a", 1)
    assert [row["file"] for row in workspace.verify()] == [f"{table}.parquet"]
    cli("show", run_id, exit_code=2)
    cli("runs", "remove", run_id)
    assert biases(workspace) == [1]


@pytest.mark.parametrize("merge_after", [1, 64], ids=["merged", "not merged"])
def test_evaluate_makes_a_damaged_run_again(workspace, warehouse, monkeypatch, merge_after):
    monkeypatch.setattr(index, "MERGE_AFTER", merge_after)
    workspace.ingest("obs", tower([10, 20]), role="reference")
    workspace.ingest("m", tower([13, 23]), role="model")
    run_id = workspace.evaluate("m").run_id[0]
    assert biases(workspace) == pytest.approx([3])
    warehouse.layout.file(run_id, "points").write_bytes(b"")
    again = Workspace(workspace.path)
    assert again.evaluate("m").status[0] == "scored"
    assert again.sql("FROM station_metrics").bias.tolist() == pytest.approx([3])


def test_a_run_that_is_pruned_meanwhile_is_not_hidden(workspace, warehouse, monkeypatch):
    run_id = commit(workspace, "m", [[3]], [[0]])
    read = checksums.read_checksums

    def pruned_after_reading(folder):
        listed = read(folder)
        monkeypatch.undo()
        assert upkeep.prune_run(warehouse, run_id, dry_run=False)
        return listed

    monkeypatch.setattr(checksums, "read_checksums", pruned_after_reading)
    assert biases(workspace) == [3]


def test_a_run_that_lost_only_its_checksums_stands(workspace, warehouse):
    run_id = commit(workspace, "m", [[3]], [[0]])
    (warehouse.layout.runs / run_id / "SHA256SUMS").write_bytes(b"")
    assert warehouse.is_intact(run_id)
    assert biases(workspace) == [3]


def test_the_merged_index_never_changes_an_answer(workspace, warehouse, monkeypatch):
    monkeypatch.setattr(index, "MERGE_AFTER", 3)
    run_ids = [commit(workspace, f"m@{value}", [[value]], [[0]]) for value in range(3)]
    assert biases(workspace) == [0, 1, 2]
    commit(workspace, "m@0", [[5]], [[0]])
    workspace.remove_runs(run_ids[1])
    assert biases(workspace) == [2, 5]
    for name in ("runs.txt", "scores.parquet"):
        (max(warehouse.layout.indexes.iterdir()) / name).write_bytes(b"")
        assert biases(workspace) == [2, 5]
    shutil.rmtree(workspace.path / "cache")
    (workspace.path / "cache").write_text("in the way, as a read-only folder would be")
    assert biases(workspace) == [2, 5]


def test_a_newer_format_is_refused(workspace, cli):
    (workspace.path / "FORMAT").write_text("99\n")
    for words in (["sql", "FROM scores"], ["leaderboard"], ["runs", "upgrade"], ["runs", "verify"]):
        assert "newer Strandline" in cli(*words, exit_code=2).stderr


@pytest.mark.parametrize(("stored", "applied"), [(0, [1, 2, 3]), (2, [3]), (3, [])])
def test_alembic_applies_only_the_missing_revisions(tmp_path, stored, applied):
    assert ScriptDirectory(SCRIPTS).get_current_head() == str(migrations.FORMAT)
    scripts = shutil.copytree(SCRIPTS, tmp_path / "100% scripts")
    (scripts / "versions" / "next.py").write_text(NEXT_REVISION)
    recorded = []
    upgrade(tmp_path, stored, recorded.append, scripts)
    assert recorded == applied
    assert [file.read_text() for file in tmp_path.glob("answer")] == ["42"] * bool(applied)
