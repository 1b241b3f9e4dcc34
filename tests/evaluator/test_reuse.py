"""What is up to date is skipped, and nothing else is."""

import os
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest

from strandline import StrandlineError
from strandline.api.common_samples import evaluate_common
from strandline.api.running import Runner
from strandline.catalog.entries import files as sources
from strandline.catalog.io import open_files
from strandline.catalog.space import Mesh
from strandline.common.machine import Resources
from strandline.config import options
from strandline.evaluator.execution import align, aligned_cache, scheduling
from strandline.evaluator.matching import regridders
from support.samples import edges, grid, rows_of, score, scores_of, tower


@pytest.fixture
def path(workspace, tmp_path):
    path = tmp_path / "model.nc"
    tower([1, 2, 3]).to_netcdf(path)
    score(workspace, path, tower([1, 2, 3]), time_weights="equal")
    return path


def again(workspace, **more):
    return workspace.evaluate("model", time_weights="equal", **more).iloc[0]


def test_an_unchanged_run_is_skipped(workspace, path):
    assert again(workspace).status == "up to date"
    assert len(rows_of(workspace, "FROM runs")) == 1
    assert again(workspace, force=True).status == "scored"


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of a file's last change")
def test_new_content_is_seen_behind_the_same_size_and_time(workspace, path):
    before = path.stat()
    tower([1, 5, 3]).to_netcdf(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert again(workspace).bias == pytest.approx(1)
    assert len(rows_of(workspace, "FROM scores WHERE metric = 'bias'")) == 1


def test_force_reads_a_reference_whose_change_no_stat_shows(workspace, tmp_path, monkeypatch):
    path = tmp_path / "reference.nc"
    for module in (sources, open_files):
        monkeypatch.setattr(module, "stat_of", lambda path: sources.FileStat(str(path), 1, 0, 0))
    tower([1, 2, 3]).to_netcdf(path)
    assert score(workspace, tower([2, 3, 4]), path)["bias"] == pytest.approx(1)
    tower([5, 6, 7]).to_netcdf(path)
    assert workspace.evaluate("model").status[0] == "up to date"
    assert workspace.evaluate("model", force=True).bias[0] == pytest.approx(-3)


def test_files_that_change_after_the_plan_fail_their_run(workspace, path, monkeypatch):
    original = Runner.run
    monkeypatch.setattr(Runner, "run", lambda *a: tower([7, 8, 9]).to_netcdf(path) or original(*a))
    with pytest.raises(StrandlineError, match="files of model changed"):
        workspace.evaluate("model")
    assert len(rows_of(workspace, "FROM runs")) == 1


def test_a_new_unit_is_seen(workspace, path):
    workspace.ingest("model", path, role="model", replace=True, units={"latent_heat": "dW m-2"})
    assert again(workspace).bias == pytest.approx(-1.8)


def test_a_new_method_version_is_a_new_protocol(workspace, path, monkeypatch):
    monkeypatch.setattr(options, "METHOD_VERSION", 1000)
    assert again(workspace).status == "scored"
    assert len(rows_of(workspace, "SELECT DISTINCT protocol FROM scores")) == 2


def test_new_coordinates_of_the_same_shape_are_seen(workspace, tmp_path):
    path, values = tmp_path / "model.nc", np.tile([1.0, 2, 3], (2, 2, 1))
    grid(values, [0, 1], [0, 1, 2]).to_netcdf(path)
    assert score(workspace, path, grid(values, [0, 1], [0, 1, 2]))["bias"] == 0
    grid(values, [0, 1], [1, 2, 3]).to_netcdf(path)
    assert workspace.evaluate("model").bias[0] == pytest.approx(-1)


def test_more_metrics_are_computed_once_and_then_kept(workspace, path):
    assert again(workspace, metrics="index_agreement").status == "scored"
    assert again(workspace).status == "up to date"


def test_a_common_sample_drops_what_any_model_lacks(workspace):
    workspace.ingest("towers", tower([0, 0, 0]), role="reference")
    workspace.ingest("a", tower([1, 1, 10]), role="model")
    workspace.ingest("b", tower([2, 2, np.nan]), role="model")
    runs = list(workspace.evaluate("a", "b").run_id)
    workspace.ingest("a@2", tower([7, 7, 7]), role="model")
    common = evaluate_common(workspace._stores, runs)
    assert evaluate_common(workspace._stores, runs) == common
    biases = [workspace._warehouse.table(run, "points")["bias"].to_pylist() for run in common]
    assert biases == [[1], [2]]
    assert scores_of(workspace, runs[0])["n"] == 3

    workspace.ingest("b", tower([5, 5, np.nan]), role="model", replace=True)
    with pytest.raises(StrandlineError, match="have changed since"):
        evaluate_common(workspace._stores, runs)


def test_a_second_model_reuses_the_aligned_reference(workspace, tmp_path, monkeypatch):
    days, path = edges("2001-01-01", 59, "D"), tmp_path / "daily.nc"
    grid(np.arange(59.0)[:, None, None] * np.ones((2, 2)), [0, 1], [0, 1], days).to_netcdf(path)
    model = grid(np.zeros((2, 2, 2)), [0, 1], [0, 1])
    assert score(workspace, model, path)["bias"] == pytest.approx(-29)
    (kept,) = (workspace.path / "cache" / "aligned").iterdir()

    aligned, original = [], align.reading_tasks
    monkeypatch.setattr(align, "reading_tasks", lambda *a: aligned.extend(a[0]) or original(*a))
    workspace.ingest("second", model, role="model")
    assert workspace.evaluate("second").bias[0] == pytest.approx(-29)
    assert [side.field.dataset for side in aligned] == ["second"]

    whole = kept.read_bytes()
    for damaged in (whole[:-9], b"", whole.replace(np.float64(15).tobytes(), bytes(8))):
        assert damaged != whole
        kept.write_bytes(damaged)
        workspace.ingest(f"second@{len(damaged)}", model, role="model")
        assert workspace.evaluate("second").bias[0] == pytest.approx(-29)
        assert 15 in np.load(kept)["values"]
    grid(np.ones((59, 2, 2)), [0, 1], [0, 1], days).to_netcdf(path)
    assert workspace.evaluate("second").bias[0] == pytest.approx(-1)


def test_a_reference_that_aligning_does_not_shrink_is_not_copied(workspace):
    assert score(workspace, tower([2, 3, 4]), tower([1, 2, 3]))["bias"] == pytest.approx(1)
    assert not list((workspace.path / "cache").glob("aligned/*"))


def monthly_against_daily(workspace):
    return score(workspace, tower([2, 2]), tower(np.ones(59), edges("2001-01-01", 59, "D")))


def test_a_cache_that_cannot_be_written_is_no_fault(workspace, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monthly_against_daily(workspace)
    monkeypatch.setattr(np, "savez", full)
    assert workspace.evaluate("model", force=True).bias[0] == pytest.approx(1)
    assert not list((workspace.path / "cache" / "aligned").iterdir())


def test_the_cache_drops_what_was_unused_for_longest(workspace, monkeypatch):
    monthly_against_daily(workspace)
    (first,) = (workspace.path / "cache" / "aligned").iterdir()
    os.utime(first, (0, 0))
    monkeypatch.setattr(aligned_cache, "MAX_TOTAL_BYTES", first.stat().st_size)
    workspace.evaluate("model", time_weights="equal")
    (second,) = first.parent.iterdir()
    assert second != first


def test_equal_grids_share_one_map_and_a_meshs_map_is_kept(workspace, monkeypatch):
    made, original = [], regridders.space_map
    monkeypatch.setattr(regridders, "space_map", lambda *a: made.append(type(a[0])) or original(*a))
    model = grid(np.full((2, 4, 4), 10.0), range(4), range(4))
    lon, lat = np.meshgrid(model.lon, model.lat)
    model = model.rename(lat="y", lon="x").drop_vars(["y", "x"])
    model = model.assign_coords(
        lat=(("y", "x"), lat + lon / 100, {"units": "degrees_north"}),
        lon=(("y", "x"), lon, {"units": "degrees_east"}),
    )
    workspace.ingest("ref", grid(np.ones((2, 2, 2)), [0.5, 2.5], [0.5, 2.5]), role="reference")
    for name in "ab":
        workspace.ingest(name, model, role="model")
    for _ in range(2):
        assert list(workspace.evaluate("a", "b", force=True).bias) == pytest.approx([9, 9])
        assert made.count(Mesh) == 1
    (kept,) = (workspace.path / "cache" / "weights").iterdir()
    kept.write_bytes(kept.read_bytes()[:-40])
    assert workspace.evaluate("a", force=True).bias[0] == pytest.approx(9)


def test_an_interrupt_keeps_finished_runs_and_leaves_no_scratch(workspace, monkeypatch):
    workspace.ingest("model", tower([2, 3, 4]), role="model")
    workspace.ingest("other", tower([2, 3, 4]), role="model")
    workspace.ingest("towers", tower([1, 2, 3]), role="reference")
    original = align._targets

    def interrupted_at(dataset):
        def targets(uses, *rest):
            if uses[0][0].field.dataset == dataset:
                raise KeyboardInterrupt
            return original(uses, *rest)

        monkeypatch.setattr(align, "_targets", targets)
        with pytest.raises(KeyboardInterrupt):
            workspace.evaluate("model", "other")
        assert not list(workspace.path.rglob("*.tmp"))
        return [row["model"] for row in rows_of(workspace, "FROM runs")]

    assert interrupted_at("towers") == []
    assert interrupted_at("other") == ["model"]


def test_an_interrupt_does_not_wait_for_a_long_task():
    began, stopped = threading.Event(), threading.Event()

    def long():
        began.set()
        with pytest.raises(CancelledError):
            for _ in range(10_000):
                stopped.wait(0.001)
                scheduling.stop_if_abandoned()
        stopped.set()

    def interrupt():
        began.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scheduling.run_tasks([long, interrupt], Resources(2, 1))
    assert stopped.is_set()
