import errno
import json
import os
from pathlib import Path

import numpy as np
import pytest

from strandline import StrandlineError, Workspace
from strandline.warehouse.storage import index, upkeep
from support.samples import tower
from support.stored_runs import commit


@pytest.mark.parametrize(
    "words",
    [
        ["export", "m", "-o"],
        ["sql", "FROM scores", "-o"],
        ["compare", "m", "m2", "-o"],
        ["leaderboard", "-o"],
        ["history", "m", "-o"],
        ["report", "-o"],
        ["check", "m", "--baseline", "m2", "--junit"],
    ],
    ids=lambda words: words[0],
)
def test_no_command_writes_over_an_input(workspace, cli, tmp_path, words):
    (tmp_path / "output").mkdir()
    tower([1, 2]).to_netcdf(file := tmp_path / "output" / "m.nc")
    workspace.ingest("m", file.parent, role="model")
    before = file.read_bytes()
    assert "is an input of m" in cli(*words, f"{file.parent}/../output/m.nc", exit_code=2).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize("source", ["output", "output/*.nc", "out*", "**/*.nc"])
def test_no_result_becomes_an_input(workspace, tmp_path, source):
    (folder := tmp_path / "output").mkdir()
    tower([1, 2]).to_netcdf(folder / "m.nc")
    workspace.ingest("m", tmp_path / source, role="model")
    with pytest.raises(StrandlineError, match="would be read as a file of m"):
        workspace.output_path(folder / "pairs.nc")
    for harmless in (folder / "report.html", folder / "scores.csv"):
        assert workspace.output_path(harmless) == harmless


def test_no_table_is_written_among_a_datasets_tables(workspace, tmp_path):
    (folder := tmp_path / "output").mkdir()
    (folder / "m.csv").write_text("date,streamflow (m3/s)\n2001-01-01,1\n2001-01-02,2\n")
    workspace.ingest("m", folder, role="model")
    with pytest.raises(StrandlineError, match="would be read as a file of m"):
        workspace.export_query("SELECT 1", folder / "scores.csv")


def test_removing_a_dataset_keeps_its_copy_from_memory(workspace):
    workspace.ingest("m", tower([1, 2]), role="model")
    (copy,) = workspace.path.glob("data/m/*")
    workspace.remove("m")
    for values in ([3, 4], [5, 6]):
        workspace.ingest("m", tower(values), role="model", replace=True)
    assert copy.exists()
    assert len(list(copy.parent.iterdir())) == 2


def test_a_run_whose_successor_is_damaged_is_not_superseded(workspace, warehouse, monkeypatch):
    monkeypatch.setattr(index, "MERGE_AFTER", 1)
    _, second = (commit(workspace, "m", [[value]], [[0]]) for value in (1, 2))
    assert len(workspace.runs(superseded=True)) == 1
    warehouse.layout.file(second, "steps").write_bytes(b"")
    assert workspace.remove_runs(superseded=True) == {}


def test_pruning_needs_no_room(workspace, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    run_id = commit(workspace, "m", [[3]], [[0]])
    monkeypatch.setattr(upkeep, "write_checksums", full)
    assert list(workspace.prune_runs(run_id)) == [run_id]
    assert (workspace.sql("FROM cell_metrics").empty, workspace.verify()) == (True, [])
    assert workspace.sql("FROM scores WHERE metric = 'bias'").value.tolist() == [3]


def test_a_changed_byte_of_the_index_is_noticed(workspace, warehouse, monkeypatch):
    monkeypatch.setattr(index, "MERGE_AFTER", 1)
    commit(workspace, "m", [[np.pi]], [[0]])
    query = "SELECT value FROM scores WHERE metric = 'bias'"
    workspace.sql(query)
    (file,) = warehouse.layout.indexes.glob("*/scores.parquet")
    digits, stored = np.float64(np.pi).tobytes()[2:7], file.read_bytes()
    assert digits in stored
    file.write_bytes(stored.replace(digits, np.float64(3.0).tobytes()[2:7]))
    assert workspace.sql(query).value.tolist() == [np.pi]


@pytest.mark.parametrize(("fatal", "left"), [("sea", "old"), (".incoming", "new")])
def test_replacing_a_region_set_survives_a_kill(workspace, tmp_path, monkeypatch, fatal, left):
    def shape(name):
        ring = [[0, 0], [9, 0], [9, 9], [0, 0]]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        feature = {"type": "Feature", "properties": {"name": name}, "geometry": geometry}
        (file := tmp_path / f"{name}.geojson").write_text(json.dumps(feature))
        return file

    def dying(source, target):
        if source.name == "sea" and (fatal == ".incoming") == (source.parent.name == ".incoming"):
            raise KeyboardInterrupt
        return os.rename(source, target) or Path(target)  # noqa: PTH104

    workspace.add_regions("sea", shape("old"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", dying)
        workspace.add_regions("sea", shape("new"), replace=True)
    assert Workspace(workspace.path).regions("sea").region.tolist() == [left]


@pytest.mark.skipif(os.name != "posix", reason="only there can a folder be forced to disk")
def test_a_stored_run_and_its_name_are_on_disk(workspace, warehouse, monkeypatch):
    forced = set()
    monkeypatch.setattr(os, "fsync", lambda handle: forced.add(os.fstat(handle).st_ino))
    folder = warehouse.layout.runs / commit(workspace, "m", [[3]], [[0]])
    assert forced >= {path.stat().st_ino for path in (*folder.iterdir(), folder, folder.parent)}
