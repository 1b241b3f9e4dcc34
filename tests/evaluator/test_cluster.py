"""A real scheduler and two worker processes, on the loopback address."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest

from strandline import StrandlineError, Workspace
from strandline.common.machine import Resources
from strandline.config.options import DECLARED
from strandline.evaluator.execution import scheduling
from support import kinds
from support.samples import close_to, edges, grid, rows_of, score, tower

distributed = pytest.importorskip("distributed")

RESULTS = [
    "SELECT metric, pooled, mean, median, n FROM scores ORDER BY model, reference, metric",
    "SELECT n, bias, rmse, r, iav_score FROM cell_metrics ORDER BY model, lat, lon",
    "SELECT n, bias, valid_hash::VARCHAR FROM step_metrics ORDER BY model, reference, time",
]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard"]


def dask(*words):
    command = [sys.executable, "-m", "dask", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    file = ["--scheduler-file", folder / "scheduler.json", "--dashboard-address", "127.0.0.1:0"]
    processes = [dask("scheduler", *LOCAL, *file, "--port", 0)]
    worker = ["worker", *LOCAL, *file, "--no-nanny", "--nthreads", 1, "--local-directory", folder]
    processes += [dask(*worker) for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=file[1], timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield json.loads(file[1].read_text())["address"], client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def field(seed):
    values = 50 + 10 * np.random.default_rng(seed).normal(size=(800, 9, 18))
    values[values > 65] = np.nan
    lat, lon = np.arange(-80.0, 90, 20), np.arange(10.0, 360, 20)
    return grid(values, lat, lon, edges("2001-01-01", 800, "D"))


def assert_same(local, remote):
    for query in RESULTS:
        for one, other in zip(rows_of(local, query), rows_of(remote, query), strict=True):
            assert other == {name: close_to(value, 1e-12) for name, value in one.items()}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """Two workspaces with the same datasets."""
    folder = tmp_path_factory.mktemp("kinds")
    kinds.ingest_all(local := Workspace(folder / "local"), folder)
    return local, Workspace(shutil.copytree(local.path, folder / "remote"))


def stored(workspace, run_id):
    """A run's tables of results, with a column for each key of a map."""
    tables = {}
    for path in (workspace.path / "runs" / run_id).glob("*.parquet"):
        rows = pd.read_parquet(path).drop(columns=["run_id", "fingerprint"], errors="ignore")
        for name in {"extra", "attributes"} & {*rows}:
            keyed = pd.DataFrame([dict(own or {}) for own in rows.pop(name)]).sort_index(axis=1)
            rows = rows.join(keyed.add_prefix(f"{name} "))
        tables[path.stem] = rows
    return tables | {
        "run": tables["run"][["model", "reference", "variable", "sample_id"]],
        "scores": tables["scores"].sort_values(["layer", "lead_day", "metric"], ignore_index=True),
    }


def test_the_kinds_of_run_use_every_option():
    used = {name for *_, options in kinds.RUNS.values() for name in options}
    assert used == {*DECLARED, "suite", "baselines", "reference_floor"}


@pytest.mark.parametrize("kind", kinds.RUNS)
def test_every_kind_of_run_stores_the_local_rows(cluster, both, kind, monkeypatch):
    model, against, variables, options = kinds.RUNS[kind]
    jobs, submit = [], scheduling.Cluster.submit
    monkeypatch.setattr(scheduling.Cluster, "submit", lambda *job: jobs.append(1) or submit(*job))
    local, remote = (
        workspace.evaluate(model, against=against, variables=variables, scheduler=where, **options)
        for workspace, where in zip(both, (None, cluster[0]), strict=True)
    )
    assert jobs
    assert len(local) == len(remote) > 0
    for ids in zip(local.run_id.unique(), remote.run_id.unique(), strict=True):
        expected, found = map(stored, both, ids)
        assert found.keys() == expected.keys() > {"scores", "steps"}
        for name in found.keys() - {"inputs"}:
            pd.testing.assert_frame_equal(
                found[name], expected[name], rtol=1e-9, atol=1e-11, obj=name
            )


def test_whole_series_stations_and_finer_grids_give_the_local_results(cluster, tmp_path):
    fine = 50 + np.random.default_rng(3).normal(size=(800, 36, 72))
    model = grid(
        fine, np.arange(-87.5, 90, 5), np.arange(2.5, 360, 5), edges("2001-01-01", 800, "D")
    )
    site = tower(fine[:, 0, 0], edges("2001-01-01", 800, "D"))
    both = [Workspace(tmp_path / name) for name in ("local", "remote")]
    for workspace, scheduler in zip(both, (None, cluster[0]), strict=True):
        for name, data in {"fine": model, "coarse": field(1)}.items():
            workspace.ingest(name, data, role="model")
        for name, data in {"grid": field(2), "site": site}.items():
            workspace.ingest(name, data, role="reference")
        options = {"metrics": "index_agreement", "grid": "model", "memory": "100MB"}
        workspace.evaluate("fine", "coarse", scheduler=scheduler, **options)
    assert len(rows_of(both[1], "FROM runs")) == 4
    assert_same(*both)


def test_a_file_that_a_worker_cannot_read_fails_its_run_alone(cluster, workspace, tmp_path):
    path = tmp_path / "broken.nc"
    field(1).to_netcdf(path, encoding={name: {"zlib": True} for name in field(1).data_vars})
    stored = path.read_bytes()
    middle = len(stored) // 2
    path.write_bytes(stored[:middle] + bytes(1000) + stored[middle + 1000 :])
    for name, data in {"broken": path, "sound": field(1)}.items():
        unread = {"as_is": "latent_heat"}  # else ingest would come on the damage itself
        workspace.ingest(name, data, role="model", settings=unread)
    workspace.ingest("reference", field(2), role="reference")
    with pytest.raises(StrandlineError, match=r"broken\.nc"):
        workspace.evaluate("broken", "sound", scheduler=cluster[0])
    assert rows_of(workspace, "SELECT model FROM runs") == [{"model": "sound"}]


def test_a_cluster_gives_the_local_results_even_if_a_worker_dies(cluster, workspace, tmp_path):
    address, client, workers = cluster
    score(workspace, field(1), field(2))
    remote = Workspace(tmp_path / "remote")
    score(remote, field(1), field(2), scheduler=address)
    assert_same(workspace, remote)

    def kill_once_both_are_busy():
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and not all(client.processing().values()):
            time.sleep(0.002)
        workers[0].kill()

    killer = threading.Thread(target=kill_once_both_are_busy)
    killer.start()
    remote.evaluate("model", scheduler=address, force=True)
    killer.join()
    assert len(rows_of(remote, "FROM runs")) == 2
    assert_same(workspace, remote)


def test_work_that_the_scheduler_drops_is_an_error(cluster):
    client = cluster[1]
    waiting = client.submit(int, workers=["absent"])
    waiting.cancel()
    with pytest.raises(StrandlineError, match="stopped or dropped"):
        list(scheduling.Cluster(client).results([waiting], Resources(1, 1), ""))


def test_an_unreachable_scheduler_is_an_error(workspace, monkeypatch):
    monkeypatch.setattr(scheduling, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(StrandlineError, match="No Dask scheduler answers"):
            score(workspace, tower([1, 2]), tower([1, 2]), scheduler=address)
