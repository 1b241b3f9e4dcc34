"""Format 1 becomes the present one with no step from the user, whatever goes wrong on the way."""

import errno
import shutil
from datetime import datetime
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from strandline import StrandlineError, Workspace, migrations
from strandline.warehouse.storage.checksums import checksum, write_checksums

SAMPLE = Path(__file__).parent / "format_1"
FORECAST = "20270102-144110-e3ee7b9f"  # two lead days on a grid
AT_TOWERS = "20270102-144108-7af06f4e"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "old")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def rows(folder, query):
    return [tuple(row.values()) for row in Workspace(folder).sql_arrow(query).to_pylist()]


def change(run, table, **columns):
    """Give columns of a run other values, as format 1 would have stored them."""
    stored = pq.read_table(run / f"{table}.parquet")
    for name, values in columns.items():
        index = stored.schema.get_field_index(name)
        stored = stored.set_column(index, name, pa.array(values, stored.schema[index].type))
    pq.write_table(stored, run / f"{table}.parquet")
    write_checksums(run / "SHA256SUMS", {f.name: checksum(f) for f in run.glob("*.parquet")})


def test_packed_keys_and_fingerprints_become_columns(old):
    forecast, towers = old / "runs" / FORECAST, old / "runs" / AT_TOWERS
    change(forecast, "run", extra_metrics=[["variance_ratio", "crps"]], fingerprint=["a-b-c"])
    count = pq.read_metadata(forecast / "steps.parquet").num_rows
    extras = [
        {"segments": cut, "model_power@12.5": power, "error_power@12.5": 1, "rank@2": cut}
        for cut, power in [(1, 2), (3, 6)]
    ]
    starts = [datetime(2020, 1, 1 + day) for day in range(count)]
    extras = [list(extra.items()) for extra in extras] + [None] * (count - 2)
    change(forecast, "steps", extra=extras, lead_day=[1] * count, time=starts)
    change(towers, "run", extra_metrics=[["crps"]])
    change(towers, "points", extra=[[("rank@1", 3), ("rank@2", 1)], [("rank@1", 4)]])
    assert rows(old, "SELECT wavelength_km, model_power, error_power, segments FROM spectra") == [
        (12.5, (1 * 2 + 3 * 6) / 4, 1, 4)
    ]
    assert rows(old, "SELECT model, station, rank, count FROM rank_histograms ORDER BY ALL") == [
        ("f", None, 2, 4), ("m", "007", 1, 3), ("m", "007", 2, 1), ("m", "B", 1, 4),
        ("m", None, 1, 7), ("m", None, 2, 1),
    ]  # fmt: skip
    digests = f"SELECT reference_digest, model_digest FROM runs WHERE run_id = '{FORECAST}'"
    assert rows(old, digests) == [("a", "b")]
    assert Workspace(old).verify() == []


def test_an_old_run_keeps_its_totals(old):
    query = (
        "SELECT DISTINCT total_unit, round(model_total / model_mean / area_km2, 12) FROM budgets"
    )
    assert rows(old, f"{query} WHERE total_unit IS NOT NULL") == [("TW", pytest.approx(1e-6))]


@pytest.mark.parametrize("fatal", ["run.parquet", "SHA256SUMS", "FORMAT"])
def test_an_upgrade_that_is_killed_is_finished_by_the_next_command(old, monkeypatch, fatal):
    rename = Path.replace

    def dying(draft, target):
        if target.name == fatal:
            raise KeyboardInterrupt
        return rename(draft, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        Workspace(old).sql("FROM runs")
    assert (old / "FORMAT").read_text() == "1\n"
    assert rows(old, "SELECT count(model_digest) FROM runs") == [(9,)]
    assert Workspace(old).verify() == []
    assert int((old / "FORMAT").read_text()) == migrations.FORMAT


def test_damage_stays_visible_and_a_users_own_table_stays(old):
    file = old / "runs" / FORECAST / "run.parquet"
    pq.write_table(pq.read_table(file), file)
    with duckdb.connect(old / "warehouse.duckdb") as client:
        client.execute("CREATE TABLE mine AS SELECT 7; CREATE VIEW runs AS SELECT 1")
    assert [row["run_id"] for row in Workspace(old).verify()] == [FORECAST]
    with duckdb.connect(old / "warehouse.duckdb") as client:
        assert client.sql("SELECT (FROM mine), count(*) FROM runs").fetchall() == [(7, 9)]


def test_a_read_only_workspace_is_read_and_left_as_it_is(old, monkeypatch):
    before, rename = contents(old), Path.replace

    def refusing(draft, target):
        if target.is_relative_to(old):
            raise OSError(errno.EROFS, "Read-only file system")
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    workspace = Workspace(old)
    assert workspace.sql("FROM runs").model_digest.count() == 9
    card = workspace.compare("m@2", "m@1", metrics=["mse"], against=["map"])
    assert card.difference[0] == pytest.approx(1 - 11 / 3)
    with pytest.raises(StrandlineError, match="runs upgrade"):
        workspace.remove_runs(FORECAST)
    assert contents(old) == before
