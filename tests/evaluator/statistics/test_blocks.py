import numpy as np
import pytest

from strandline.evaluator.statistics import blocks
from support.samples import edges, grid, score, tower


def stored(workspace, table):
    (run,) = workspace._warehouse.latest()
    return workspace._warehouse.table(run["run_id"], table).to_pandas()


@pytest.mark.parametrize(("days", "count", "last"), [(365, 12, 31), (40, 40, 1)])
def test_a_block_is_a_month_or_in_a_short_record_a_day(workspace, days, count, last):
    model, reference = np.random.default_rng(0).normal(50, 5, (2, days))
    time = edges("2001-01-01", days, "D")
    score(workspace, tower(model, time), tower(reference, time))
    rows, error = stored(workspace, "blocks"), (model - reference)[-last:]
    assert (len(rows), rows.n.iloc[-1]) == (count, last)
    found = rows[["bias", "ubrmse"]].iloc[-1].tolist()
    assert found == pytest.approx([error.mean(), error.std()], rel=1e-5)


def test_a_large_grid_is_tested_on_a_sample_of_its_cells(workspace, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_ROWS", {"grid": 0})
    monkeypatch.setattr(blocks, "FEWEST_PLACES", 30)
    truth, *errors = np.random.default_rng(0).normal(0, 5, (3, 120, 12, 12))
    for name, values in {"obs": 0, "a": errors[0], "b": 2 * errors[1]}.items():
        dataset = grid(50 + truth + values, np.arange(12), np.arange(12))
        workspace.ingest(name, dataset, role="reference" if name == "obs" else "model")
    run_id = workspace.evaluate("a", "b").run_id[0]
    assert 15 < len(workspace._warehouse.table(run_id, "blocks")) / 120 < 50
    card = workspace.compare("a", "b").set_index("metric")
    assert set(card.verdict[["r", "kge", "overall_score"]]) == {"better"}
