"""Workspaces that earlier releases stored, from tools/make_stored_workspace.py. Never edit one.

The land reference alternates between 10 and 12 for 24 months, on four cells of equal area. m@1 is
1 too high in the south and 3 in the north. m@2 is 1 too high, and lacks a northern cell. The
forecast f is 21 at lead day 1 and 22 at lead day 2, where the sea is 20 and a buoy read 19.
"""

import shutil
from pathlib import Path

import duckdb
import intake
import pytest

from strandline import Workspace, migrations
from strandline.common.schema import TABLES

STORED = sorted(Path(__file__).parent.glob("format_*"))
FIRST = "model = 'm' AND version = '1' AND reference = 'map'"
AT_TOWERS = "model = 'm' AND reference = 'towers'"
BIAS = f"FROM sliced_scores WHERE {FIRST} AND metric = 'bias' AND season = 'JJA'"
ANSWERS = {
    f"SELECT tags['commit'], period_start::DATE::TEXT, is_latest FROM runs WHERE {FIRST}": [
        ("abc", "2001-01-01", False), ("abc", "2001-01-01", True)
    ],
    f"SELECT DISTINCT role FROM run_inputs WHERE {FIRST}": [("model",), ("reference",)],
    f"SELECT value, q25, n FROM scores WHERE {FIRST} AND metric = 'rmse'": [(5**0.5, 1, 96)],
    f"""SELECT DISTINCT lat, bias, round(nse, 6), round(index_agreement * 85, 4)
        FROM cell_metrics WHERE {FIRST}""": [(-15, 1, 0, 68), (15, 3, -8, 40)],
    f"SELECT count(*), min(rmse), max(reference_mean) FROM step_metrics WHERE {FIRST}": [
        (24, 5**0.5, 12)
    ],
    f"SELECT region, value, n {BIAS} AND region_set IN ('half', 'soil')": [
        ("clay", 7 / 3, 18), ("north", 3, 12), ("sand", 1, 6)
    ],
    f"SELECT station, bias, attributes['igbp'] FROM station_metrics WHERE {AT_TOWERS}": [
        ("007", 1, "GRA"), ("B", 3, "ENF")
    ],
    f"SELECT station, model_value FROM station_series WHERE {AT_TOWERS} AND time = '2002-02-01'": [
        ("007", 13), ("B", 15)
    ],
    f"SELECT station, model_value FROM curves WHERE {AT_TOWERS} AND position = 1": [
        ("007", 11), ("B", 13)
    ],
    f"SELECT station FROM exclusions WHERE {AT_TOWERS}": [("far",)],
    "SELECT reference, lead_day, bias, n FROM lead_metrics WHERE n > 0": [
        ("buoy", 1, 2, 1), ("buoy", 2, 3, 1), ("sea", 1, 1, 8), ("sea", 2, 2, 8)
    ],
    "SELECT version, value FROM common_scores WHERE model = 'm' AND metric = 'mse'": [
        ("1", 11 / 3), ("2", 1)
    ],
    "SELECT a, b, lost_b, verdict FROM comparisons WHERE metric = 'mae'": [
        (1, 5 / 3, 24, "better")
    ],
    "SELECT part, share_of_sample FROM comparison_sources WHERE share_of_change > 0.99": [
        ("0-30N", 1 / 3)
    ],
    "SELECT count(*), min(value) FROM analysis_results WHERE statistic = 'r'": [(4, 1)],
}  # fmt: skip


@pytest.fixture(scope="module", params=STORED, ids=lambda path: path.name)
def old(request, tmp_path_factory):
    workspace = Workspace(shutil.copytree(request.param, tmp_path_factory.mktemp("old") / "copy"))
    assert workspace.upgrade() == (int(request.param.name.split("_")[1]), migrations.FORMAT)
    return workspace


def test_every_format_is_kept_with_every_table():
    if len(STORED) == migrations.FORMAT - 1:
        pytest.skip("the newest format is not released, so its sample is not stored yet")
    assert len(STORED) == migrations.FORMAT
    assert {file.stem for file in STORED[-1].glob("runs/[0-9]*/*.parquet")} == set(TABLES)


def test_the_views_give_what_was_stored(old):
    assert old.verify() == []
    path = old.path / "warehouse.duckdb"
    with duckdb.connect(path, read_only=True) as client, old._warehouse.connect() as ours:
        for query, rows in ANSWERS.items():
            for connection in (ours, client):
                found = connection.sql(f"{query} ORDER BY ALL").fetchall()
                assert found == [pytest.approx(row) for row in rows], query
        for (view,) in client.sql("SHOW TABLES").fetchall():
            client.sql(f"FROM {view} LIMIT 1").fetchall()


def test_old_runs_are_compared_and_old_datasets_scored(old, tmp_path):
    workspace = Workspace(shutil.copytree(old.path, tmp_path / "copy"))
    card = workspace.compare("m@2", "m@1", metrics=["mse"], against=["map"])
    assert card.difference[0] == pytest.approx(1 - 11 / 3)
    assert workspace.evaluate("m", against="towers").bias[0] == pytest.approx(1)


def test_old_entries_open_in_intake(old):
    dataset = intake.open_catalog(f"{old.path}/catalog/")["m@2"].to_dask()
    assert [float(dataset[name].max()) for name in ("latent_heat", "lat")] == [13, 15]
