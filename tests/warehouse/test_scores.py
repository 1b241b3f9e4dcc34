"""The scores that a commit derives, against NumPy on the pairs themselves."""

import numpy as np
import pyarrow as pa
import pytest

from strandline.common.schema import Run
from strandline.warehouse import row_queries, scoring, spread
from support.stored_runs import commit, make_run, noisy, statistics, table, truth


def scores(warehouse, where="true"):
    return {row["metric"]: row for row in warehouse.rows(f"FROM scores WHERE {where}")}


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """Treat a run's few rows as those of a run of this size are."""
    if request.param == "large":
        monkeypatch.setattr(row_queries, "FEW", 0)
        monkeypatch.setattr(spread, "_SHORT", 0)
        monkeypatch.setattr(scoring, "HELD", 150)


def test_pooled_mean_and_quartiles_match_the_pairs(workspace, warehouse, any_size):
    reference = truth(24, 10) + 1e6 + np.arange(10)
    model = noisy(reference, np.linspace(1, 3, 10), 1) + 0.5
    model[:5, 2] = np.nan
    area, days = np.linspace(1, 2, 10), np.tile([31, 28, 30], 8)
    commit(workspace, "m", model, reference, area=area, days=days)
    found = scores(warehouse)

    whole = statistics(model, reference, days[:, None] * area)
    for name in ("bias", "mae", "ubrmse", "r"):
        assert found[name]["pooled"] == pytest.approx(whole[name], rel=1e-8)
    assert found["sd_ratio"]["pooled"] == pytest.approx(whole["model_sd"] / whole["reference_sd"])
    places = [statistics(model[:, p], reference[:, p], days) for p in range(10)]
    nse = [1 - (p["bias"] ** 2 + p["ubrmse"] ** 2) / p["reference_sd"] ** 2 for p in places]
    quartiles = [found["nse"][name] for name in ("q25", "median", "q75")]
    assert quartiles == pytest.approx(np.quantile(nse, [0.25, 0.5, 0.75]))
    assert found["nse"]["value"] == found["nse"]["median"]
    assert found["r"]["value"] == pytest.approx(np.average([p["r"] for p in places], weights=area))
    assert found["rmse"]["value"] == pytest.approx(np.hypot(whole["bias"], whole["ubrmse"]))
    assert (found["n"]["value"], found["r"]["n"], found["r"]["n_points"]) == (235, 235, 10)
    assert found["overall_score"]["pooled"] is None
    assert "index_agreement" not in found


def test_a_constant_reference_has_no_pooled_correlation(workspace, warehouse, any_size):
    model = np.array([[0, 0.1, 0.2]] * 7).T
    commit(workspace, "m", model, np.full((3, 7), 0.1), area=np.linspace(0.1, 0.9, 7))
    found = scores(warehouse)
    assert found["rmse"]["pooled"] == pytest.approx(0.081650, abs=1e-6)
    assert [found[name]["pooled"] for name in ("r", "nse", "kge")] == [None] * 3
    assert (found["r"]["value"], found["r"]["n_points"]) == (None, 0)


def test_a_pooled_mean_within_rounding_of_zero_divides_nothing(workspace, warehouse):
    reference = np.array([[0.1, 0.2, -0.3]])
    commit(workspace, "m", reference + 1, reference)
    assert scores(warehouse)["pbias"]["pooled"] is None


def test_no_pairs_give_n_zero_and_null_metrics(warehouse):
    warehouse.commit(Run(make_run("m", [[1]], [[1]]).header))
    found = scores(warehouse)
    assert found.pop("n")["value"] == 0
    assert {(row["value"], row["n"], row["n_points"]) for row in found.values()} == {(None, 0, 0)}


@pytest.mark.parametrize(("kind", "rmse"), [("grid", 2), ("observations", 7**0.5)])
def test_forecasts_take_the_mean_over_starts_on_a_grid_and_pool_otherwise(
    warehouse, any_size, kind, rmse
):
    run = make_run(
        "m", [[1, np.nan, np.nan], [3, 3, 3]], np.zeros((2, 3)), is_forecast=True, kind=kind
    )
    steps = run.tables["steps"].to_pylist()
    steps.append({"layer": "surface", "depth": 0.5, "lead_day": 1, "n": 0})
    for row, missing in zip(steps, (2, 0, 3), strict=True):
        row |= {"missing": missing, "missing_fraction": missing / 3}
    steps.append(steps[1] | {"lead_day": 2})
    distances = [{"separation_km": km} for km in (10.0, 20.0, None, 40.0)]
    extra = pa.array(distances, pa.map_(pa.string(), pa.float64()))
    warehouse.commit(Run(run.header, {"steps": table(steps).append_column("extra", extra)}))

    first, second = warehouse.rows("FROM lead_metrics ORDER BY lead_day")
    names = ("layer", "depth", "n", "missing", "missing_fraction", "rmse", "separation_km")
    assert [first[name] for name in names] == pytest.approx(["surface", 0.5, 4, 5, 5 / 9, rmse, 15])
    assert (second["rmse"], second["separation_km"]) == (3, 40)
    over_all_leads = scores(warehouse, "lead_day IS NULL")
    assert over_all_leads["missing_fraction"]["value"] == pytest.approx(5 / 12)


def test_single_and_double_precision_runs_read_alike(warehouse):
    single, double = make_run("a", [[1.5], [2.5]], [[1], [1]]), make_run("b", [[1.1]], [[1]])
    points = single.tables["points"]
    narrow = [f.with_type(pa.float32()) if f.type == pa.float64() else f for f in points.schema]
    single.tables["points"] = points.cast(pa.schema(narrow))
    run_id = warehouse.commit(single)
    warehouse.commit(double)
    assert warehouse.query("SELECT bias FROM cell_metrics ORDER BY model")[0].to_pylist() == [
        1,
        1.1 - 1,
    ]
    assert warehouse.table(run_id, "points")["bias"].type == pa.float64()


def test_a_requested_metric_gets_rows_from_the_extra_map(warehouse):
    run = make_run("m", [[1, 2, 3]], [[0, 0, 0]])
    extra = pa.array(
        [{"index_agreement": v} for v in (0.2, None, 0.6)], pa.map_(pa.string(), pa.float64())
    )
    run.tables["points"] = run.tables["points"].append_column("extra", extra)
    warehouse.commit(run)
    row = scores(warehouse)["index_agreement"]
    assert (row["value"], row["pooled"], row["n_points"]) == (pytest.approx(0.4), None, 2)


def test_only_the_newest_run_of_a_protocol_is_in_scores(workspace, warehouse):
    for value, header in enumerate([{}, {}, {"protocol": "other"}, {"common_with": ["m", "x"]}]):
        commit(workspace, "m", [[value]], [[0]], **header)

    def biases(view):
        return sorted(workspace.sql(f"FROM {view} WHERE metric = 'bias'").value)

    assert (biases("scores"), biases("score_history")) == ([1, 2], [0, 1, 2])
    assert biases("common_scores") == [3]
    assert [row["protocol"] for row in warehouse.latest(model=["m"])] == ["p", "other"]


def test_a_simulation_is_told_what_it_lacks_and_what_looks_wrong(workspace, warehouse):
    run = make_run("m", [[1, 2], [3, 4]], [[0, 0], [0, 0]])
    steps = run.tables["steps"].append_column("missing", pa.array([2, 0]))
    run.tables["steps"] = steps.append_column("missing_fraction", pa.array([0.5, 0]))
    run.tables["findings"] = pa.table({"kind": ["sign"], "message": ["flipped"]})
    warehouse.commit(run)
    found = workspace.sql("FROM scores WHERE metric LIKE 'missing%' ORDER BY metric")
    assert found.value.tolist() == [2, 0.25]
    assert workspace.sql("SELECT model, kind FROM findings").values.tolist() == [["m", "sign"]]
