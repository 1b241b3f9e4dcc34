"""Does a workspace survive many processes, kills, a full disk and a second user?

    python benchmarks/durability.py [crowd] [kills] [full_disk] [second_user] [--folder DIR]

`full_disk` fills the disk of --folder, so it needs a small one:
`mount -t tmpfs -o size=16m tmpfs DIR`.
`second_user` changes user when run as root; otherwise it checks the modes that a group relies on.
"""

import argparse
import os
import random
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import xarray as xr

from strandline import Workspace

ATTRS = {"standard_name": "surface_upward_latent_heat_flux", "units": "W m-2"}
SHAPE = (24, 30, 60)
SMALL_DISK = 256 * 2**20


class Bench:
    """A workspace with a reference, and a model file whose bias is 2."""

    def __init__(self, folder):
        self.folder, self.workspace = Path(folder), Workspace(Path(folder) / "workspace")
        values = np.random.default_rng(0).normal(50, 10, SHAPE)
        coords = {
            "time": xr.date_range("2001-01-01", periods=SHAPE[0], freq="MS"),
            "lat": ("lat", np.arange(SHAPE[1]) + 0.5, {"units": "degrees_north"}),
            "lon": ("lon", np.arange(SHAPE[2]) + 0.5, {"units": "degrees_east"}),
        }
        for name, bias in (("reference", 0), ("model", 2)):
            field = (("time", "lat", "lon"), values + bias, ATTRS)
            xr.Dataset({"hfls": field}, coords).to_netcdf(self.folder / f"{name}.nc")
        self.workspace.ingest("obs", self.folder / "reference.nc", role="reference")

    def ingest(self, name):
        return ["ingest", name, str(self.folder / "model.nc"), "--role", "model", "--replace"]

    def start(self, words, **options):
        command = [sys.executable, "-m", "strandline", "--workspace", str(self.workspace.path)]
        return subprocess.Popen(
            command + words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
        )

    def finish(self, words, **options):
        process = self.start(words, **options)
        message = process.communicate()[1]
        return process.returncode, message

    def score(self, name, **options):
        for words in (self.ingest(name), ["evaluate", name]):
            code, message = self.finish(words, **options)
            assert code == 0, message

    def whole_runs(self):
        """Count the runs, after checking that each is whole and that the catalog reads."""
        assert self.workspace.verify() == []
        assert "obs" in set(self.workspace.datasets().name)
        found = self.workspace.sql("""
            SELECT value, (SELECT count(*) FROM stored_points p WHERE p.run_id = r.run_id) AS cells
            FROM runs r LEFT JOIN (FROM stored_scores WHERE metric = 'bias') USING (run_id)""")
        assert np.allclose(found.value, 2)
        assert (found.cells == SHAPE[1] * SHAPE[2]).all()
        return len(found)


def crowd(bench, count=24):
    notebook = duckdb.connect(bench.workspace.path / "warehouse.duckdb")
    with notebook, ThreadPoolExecutor(count) as pool:
        list(pool.map(bench.score, [f"m@{number}" for number in range(count)]))
        seen = notebook.sql("SELECT count(*) FROM runs").fetchall()[0][0]
    assert seen == bench.whole_runs() == count
    return f"{count} processes ingested and evaluated at once; the open notebook saw every run"


def kills(bench, count=50):
    """Start-up takes most of a command's time, so every other kill waits for a write to begin."""
    chance, root, killed = random.Random(0), bench.workspace.path, 0
    began = time.monotonic()
    bench.score("m")
    usual = (time.monotonic() - began) / 2
    while killed < count:
        words = chance.choice([bench.ingest(f"k{killed}"), *[["evaluate", "m", "--force"]] * 2])
        drafts = set(root.rglob(".*.tmp"))
        process = bench.start(words)
        if killed % 2:
            time.sleep(chance.uniform(0, usual))
        else:
            while process.poll() is None and set(root.rglob(".*.tmp")) <= drafts:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.003))
        process.kill()
        process.communicate()
        killed += process.returncode != 0
        bench.whole_runs()
    before = bench.whole_runs()
    bench.score("after")
    assert bench.whole_runs() == before + 1
    return (
        f"{count} kills, {len(list(root.rglob('.*.tmp')))} of them during a write: no partial run"
    )


def full_disk(bench, spare=(0, 1, 2, 4, 8, 16, 32, 64)):
    """Each command starts with only so many blocks of 4 kB free."""
    if shutil.disk_usage(bench.folder).total > SMALL_DISK:
        return "skipped: give --folder on a file system of its own, of at most 256 MB"
    bench.score("m")
    refused, filler = 0, bench.folder / "filler"
    for blocks in spare:
        for words in (bench.ingest(f"f{blocks}"), ["evaluate", "m", "--force"]):
            filler.write_bytes(bytes(shutil.disk_usage(bench.folder).free - 4096 * blocks))
            code, message = bench.finish(words)
            assert code == 0 or (code == 2 and "Cannot write" in message), message
            refused += code == 2
            bench.whole_runs()
            filler.unlink()
    assert refused >= len(spare) / 2
    assert not list(bench.workspace.path.rglob(".*.tmp"))
    bench.score("after")
    return f"{refused} commands met a full disk, exited 2 and left nothing; the next one worked"


def second_user(bench):
    bench.score("first")
    for path in bench.workspace.path.rglob("*"):
        wanted = stat.S_IRWXG if path.is_dir() else stat.S_IRGRP | stat.S_IWGRP
        assert path.stat().st_mode & wanted == wanted, path
    if os.geteuid() != 0:
        return "every file and folder is the group's to write (only root can try a second user)"
    bench.folder.chmod(0o770)
    home = {"HOME": str(bench.folder), "NUMBA_CACHE_DIR": str(bench.folder / "numba")}
    other = {"user": 65534, "group": os.getegid(), "env": os.environ | home, "cwd": bench.folder}
    bench.score("second", **other)
    for words in (["compare", "first", "second"], ["runs", "remove", "--model", "first"]):
        code, message = bench.finish(words, **other)
        assert code == 0, message
    assert bench.whole_runs() == 1
    return "a second user of the group ingested, evaluated, compared and removed"


def main():
    trials = {trial.__name__: trial for trial in (crowd, kills, full_disk, second_user)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", default=list(trials))
    parser.add_argument("--folder", help="where to work, such as on a shared file system")
    arguments = parser.parse_args()
    os.umask(0o002)
    for name in arguments.trials:
        with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
            print(f"{name}: {trials[name](Bench(folder))}", flush=True)


if __name__ == "__main__":
    main()
