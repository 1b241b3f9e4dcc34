import numpy as np
import pytest

from strandline.common.errors import EvaluationError
from support.files import grid, save, tower
from support.ocean import daily, forecast, per_step

DAYS = 200
BOUNDS = np.add.outer(np.arange(DAYS), [0, 1])
TRUTH = np.random.default_rng(0).uniform(20, 120, DAYS)


def ingest(workspace, folder, role, make=grid, **offsets):
    for name, offset in offsets.items():
        data = make(TRUTH + offset, BOUNDS.mean(axis=1), BOUNDS)
        workspace.ingest(name, save(data, folder / f"{name}.nc"), role=role, replace=True)


def floors(workspace, columns="reference, other_reference, value, floor, n"):
    query = f"select {columns} from reference_floors where metric = 'rmse' order by all"
    return [tuple(row.values()) for row in workspace.sql(query).round(9).to_dict("records")]


def test_the_floor_is_the_other_references_error_on_the_models_sample(workspace, tmp_path):
    """The references are 4 apart while the model runs, and 40 after."""
    early = np.arange(DAYS) < 50
    ingest(workspace, tmp_path, "reference", low=0, high=np.where(early, 4, 40))
    ingest(workspace, tmp_path, "model", model=np.where(early, 6, np.nan))
    workspace.evaluate("model", reference_floor=True)
    assert floors(workspace) == [("high", "low", 2, 4, 200), ("low", "high", 6, 4, 200)]
    assert floors(workspace, "times_floor") == [(0.5,), (1.5,)]
    assert (
        set(workspace.sql("from scores")["model"])
        == set(workspace.leaderboard()["model"])
        == {"model"}
    )

    stored = len(workspace.sql("from runs"))
    workspace.evaluate("model", reference_floor=True)
    assert len(workspace.sql("from runs")) == stored
    ingest(workspace, tmp_path, "reference", high=5)
    workspace.evaluate("model", reference_floor=True)
    assert floors(workspace) == [("high", "low", 1, 5, 200), ("low", "high", 6, 5, 200)]


def test_a_grid_stands_in_at_stations_and_not_the_reverse(workspace, tmp_path):
    ingest(workspace, tmp_path, "reference", map=3)
    ingest(workspace, tmp_path, "reference", tower, mast=0)
    ingest(workspace, tmp_path, "model", model=9)
    workspace.evaluate("model", reference_floor=True)
    assert floors(workspace) == [("mast", "map", 9, 3, DAYS)]


def test_a_forecast_has_a_floor_on_each_lead_day(workspace, tmp_path):
    days = np.arange(4)
    datasets = {
        "one": daily(days, zos=0.0), "two": daily(days, zos=per_step(days / 10)),
        "model": forecast([1], 2, zos=0.5),
    }  # fmt: skip
    for name, data in datasets.items():
        role = "model" if name == "model" else "reference"
        workspace.ingest(name, save(data, tmp_path / f"{name}.nc"), role=role)
    workspace.evaluate("model", reference_floor=True)
    assert floors(workspace, "reference, lead_day, value, floor") == [
        ("one", 1, 0.5, 0.1), ("one", 2, 0.5, 0.2), ("two", 1, 0.4, 0.1), ("two", 2, 0.3, 0.2),
    ]  # fmt: skip


def test_one_reference_gives_no_floor(workspace, tmp_path):
    ingest(workspace, tmp_path, "reference", only=0)
    ingest(workspace, tmp_path, "model", model=1)
    with pytest.raises(EvaluationError, match="no variable has a second reference"):
        workspace.evaluate("model", reference_floor=True)


def test_the_leaderboard_says_when_the_order_depends_on_the_reference(workspace, tmp_path, cli):
    noise = np.random.default_rng(1).normal(0, 1, (3, DAYS))
    ingest(workspace, tmp_path, "reference", low=0, high=10)
    ingest(workspace, tmp_path, "model", dry=1 + noise[0], wet=9 + noise[1], far=50 + noise[2])
    workspace.evaluate("dry", "wet", "far")
    said = [line for line in cli("leaderboard").output.splitlines() if "depends on" in line]
    assert [line.partition(": ")[2] for line in said] == [
        "wet is ahead of dry against high, but behind it against low.",
    ]
    assert workspace.leaderboard("dry", "far")["reversal"].isna().all()
