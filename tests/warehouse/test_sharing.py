"""Quick forms of benchmarks/durability.py."""

import errno
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from strandline import StrandlineError, Workspace
from strandline.warehouse.storage import writing
from support.stored_runs import commit

DIES_BEFORE_THE_RENAME = """
import os, sys
from strandline import Workspace
from strandline.warehouse.storage import writing
from support.stored_runs import commit
writing.write_checksums = lambda *_: os._exit(9)
commit(Workspace(sys.argv[1]), "m", [[1]], [[0]])
"""


def test_writers_create_and_commit_at_once_while_a_notebook_holds_the_database(tmp_path):
    def write(number):
        return commit(Workspace(tmp_path), f"m@{number}", [[number]], [[0]])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(3)))
        with duckdb.connect(tmp_path / "warehouse.duckdb") as notebook:
            list(pool.map(write, range(3, 7)))
            found = notebook.sql("SELECT value FROM scores WHERE metric = 'bias' ORDER BY 1")
            assert found.fetchall() == [(number,) for number in range(7)]


def test_a_killed_writer_leaves_nothing_visible(workspace, warehouse):
    script = [sys.executable, "-c", DIES_BEFORE_THE_RENAME, workspace.path]
    assert subprocess.run(script, cwd=Path(__file__).parents[1]).returncode == 9
    (draft,) = warehouse.layout.staging.iterdir()
    assert (draft / "points.parquet").exists()
    assert workspace.sql("FROM stored_points").empty
    commit(workspace, "m", [[1]], [[0]])
    assert len(workspace.runs()) == 1
    os.utime(draft, (0, 0))
    workspace.rebuild()
    assert not draft.exists()


def test_rebuilding_loses_no_table_of_the_users(workspace):
    file = workspace.path / "warehouse.duckdb"
    with duckdb.connect(file) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 7; DROP VIEW scores")
    workspace.rebuild()
    with duckdb.connect(file) as connection:
        assert connection.sql("FROM mine").fetchall() == [(7,)]
        assert connection.sql("FROM scores").fetchall() == []
    file.write_bytes(b"damaged" * 1000)
    workspace.rebuild()
    assert [own.read_bytes()[:7] for own in workspace.path.glob("warehouse-*")] == [b"damaged"]
    with duckdb.connect(file) as connection:
        assert connection.sql("FROM scores").fetchall() == []


def test_a_full_disk_is_named_and_leaves_nothing(workspace, warehouse, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writing, "write_checksums", full)
    with pytest.raises(StrandlineError, match=r"Cannot write .*No space left"):
        commit(workspace, "m", [[1]], [[0]])
    assert (len(workspace.runs()), list(warehouse.layout.staging.iterdir())) == (0, [])


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_files_honour_the_umask(tmp_path):
    before = os.umask(0o002)
    try:
        commit(Workspace(tmp_path), "m", [[1]], [[0]])
    finally:
        os.umask(before)
    assert [path for path in tmp_path.rglob("*") if not path.stat().st_mode & stat.S_IWGRP] == []


def test_a_path_that_duckdb_would_misread_is_refused(tmp_path):
    with pytest.raises(StrandlineError, match="--workspace"):
        commit(Workspace(tmp_path / "why?"), "m", [[1]], [[0]])
    assert not any(tmp_path.iterdir())
