"""A simulation that has grown goes on from its checkpoint, and scores as if it were read whole."""

import numpy as np
import pandas as pd
import pytest

from strandline.evaluator.execution import checkpoints, tiles, windows
from strandline.evaluator.statistics import blocks
from support.samples import edges, grid, scores_of

LAT, LON, DAYS = np.arange(4.0), np.arange(5.0), 365
TABLES = ("points", "seasons", "steps", "blocks")


class Simulation:
    """A file of days for each year, against a reference of four years."""

    def __init__(self, workspace, folder, monkeypatch):
        self.workspace, self.folder, self.read = workspace, folder, []
        random = np.random.default_rng(0)
        self.reference = random.uniform(20, 90, (4 * DAYS, LAT.size, LON.size))
        self.model = self.reference + random.normal(3, 5, self.reference.shape)
        self.model[random.random(self.model.shape) < 0.05] = np.nan
        self.model[: 2 * DAYS, 0] = np.nan  # a row that has values only later
        for name in ("model", "reference"):
            (folder / name).mkdir()
            for year in range(3 if name == "model" else 4):
                self.write(name, year)
            workspace.ingest(name, folder / name, role=name)
        for name in ("FEWEST_VALUES", "_TO_PAY", "_TO_PAY_IF_GROWING"):
            monkeypatch.setattr(checkpoints, name, 0)
        align = tiles.align_keeping

        def spy(wanted, *more):
            self.read += [len(rows) for one, rows in wanted.items() if one.field.dataset == "model"]
            return align(wanted, *more)

        monkeypatch.setattr(tiles, "align_keeping", spy)

    def write(self, name, year):
        values = getattr(self, name)[year * DAYS : (year + 1) * DAYS]
        time = edges(f"{2001 + year}-01-01", DAYS, "D", "noleap")
        grid(values, LAT, LON, time).to_netcdf(self.folder / name / f"{year}.nc")

    def evaluate(self, **options):
        """The run, and how many of the model's days were read for it."""
        self.read.clear()
        run = self.workspace.evaluate("model", weights="none", **options).run_id[0]
        return run, sum(self.read)

    def assert_right(self, run, years):
        error = (self.model - self.reference)[: years * DAYS]
        found = scores_of(self.workspace, run)
        assert found["bias"] == pytest.approx(np.nanmean(error))
        assert found["rmse"] == pytest.approx(np.sqrt(np.nanmean(error**2)))

    def table(self, run, name):
        rows = self.workspace._warehouse.table(run, name).drop_columns("run_id").to_pandas()
        order = [key for key in ("time", "season", "lat", "lon") if key in rows]
        return rows.sort_values(order, ignore_index=True)


@pytest.fixture
def simulation(workspace, tmp_path, monkeypatch):
    return Simulation(workspace, tmp_path, monkeypatch)


@pytest.mark.parametrize("options", [{}, {"step": "month", "where": "reference.latent_heat > 25"}])
def test_only_the_last_years_are_read_again(simulation, monkeypatch, options):
    monkeypatch.setattr(blocks, "FEWEST_PLACES", 1)
    monkeypatch.setitem(blocks.MOST_ROWS, "grid", 500)  # so that the sample of places shrinks
    simulation.evaluate(**options)
    simulation.write("model", 3)
    monkeypatch.setattr(windows, "TILE_POINTS", 7)
    grown, days = simulation.evaluate(**options)
    assert days == 2 * DAYS
    if not options:
        simulation.assert_right(grown, 4)
    whole, days = simulation.evaluate(force=True, **options)
    assert days == 4 * DAYS
    for name in TABLES:
        pd.testing.assert_frame_equal(simulation.table(grown, name), simulation.table(whole, name))


@pytest.mark.parametrize("side", ["model", "reference"])
def test_an_early_year_that_changed_is_read_again(simulation, side):
    simulation.evaluate()
    getattr(simulation, side)[:10] += 7
    simulation.write(side, 0)
    simulation.write("model", 3)
    run, days = simulation.evaluate()
    assert days == 4 * DAYS
    simulation.assert_right(run, 4)


def test_a_record_that_has_shrunk_is_scored_whole(simulation):
    simulation.evaluate()
    (simulation.folder / "model" / "2.nc").unlink()
    run, days = simulation.evaluate()
    assert days == 2 * DAYS
    simulation.assert_right(run, 2)


def test_a_damaged_checkpoint_is_not_used(simulation):
    simulation.evaluate()
    (path,) = simulation.folder.rglob("cache/checkpoints/*")
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 0xFF
    path.write_bytes(content)
    simulation.write("model", 3)
    simulation.assert_right(simulation.evaluate()[0], 4)


def test_an_anomaly_is_taken_from_the_longer_record(simulation):
    simulation.evaluate(anomaly="month")
    simulation.write("model", 3)
    run, days = simulation.evaluate(anomaly="month")
    assert days == 4 * DAYS
    assert scores_of(simulation.workspace, run)["bias"] == pytest.approx(0, abs=1e-9)
