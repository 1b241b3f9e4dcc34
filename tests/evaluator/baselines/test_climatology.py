import pickle

import numpy as np
import pandas as pd
import pytest

from strandline.common.errors import EvaluationError
from strandline.common.machine import Resources
from strandline.evaluator.baselines import climatology as module
from strandline.evaluator.baselines.climatology import climatology
from strandline.evaluator.baselines.memo import Memo
from support.files import WATTS, field_of, on_grid, save, timed, tower, values


def dated(array, frequency="MS", first="2001-01-01"):
    """A 2 x 2 grid of [step, 2, 2], or a tower of [step]."""
    edges = pd.date_range(first, periods=len(array) + 1, freq=frequency)
    days = ((edges - pd.Timestamp("2001-01-01")) / pd.Timedelta(days=1)).to_numpy()
    bounds = np.column_stack([days[:-1], days[1:]])
    if np.ndim(array) == 1:
        return tower(array, bounds.mean(axis=1), bounds)
    data = on_grid({"hfls": (("time", "lat", "lon"), array, WATTS)})
    return timed(data, bounds.mean(axis=1), bounds)


def record(steps, seed=0):
    return np.random.default_rng(seed).uniform(20, 120, (steps, 2, 2))


def predicted(workspace, path, data, memory=1 << 30):
    field = field_of(workspace, save(data, path), role="reference")
    return climatology(field, Memo(Resources(1, memory, scratch=path.parent)))


def by_brute_force(array, times, keys):
    table = pd.DataFrame(array.reshape(len(array), -1))
    return np.array(
        [
            table[(keys == key) & (times.year != year)].mean()
            for key, year in zip(keys, times.year, strict=True)
        ]
    )


def ingest(workspace, folder, **datasets):
    for name, data in datasets.items():
        role = "reference" if name.startswith("truth") else "model"
        workspace.ingest(name, save(data, folder / f"{name}.nc"), role=role, replace=True)


def skill(workspace, where="true"):
    query = f"from skill_scores where metric = 'rmse' and {where} order by model, reference"
    return workspace.sql_arrow(query).to_pylist()


@pytest.mark.parametrize(
    ("frequency", "steps", "key"),
    [
        ("MS", 40, lambda t: t.month),
        ("D", 800, lambda t: t.month * 100 + np.where(t.month == 2, np.minimum(t.day, 28), t.day)),
        ("12h", 900, lambda t: t.month * 100 + t.hour),
    ],
)
def test_it_is_the_mean_of_the_other_years(workspace, tmp_path, monkeypatch, frequency, steps, key):
    monkeypatch.setattr(module, "VALUES_AT_ONCE", 4 * steps // 7)
    array = record(steps)
    array[array < 35] = np.nan
    times = pd.date_range("2003-01-01", periods=steps, freq=frequency)
    field = predicted(workspace, tmp_path / "a.nc", dated(array, frequency, "2003"), memory=1)
    expected = by_brute_force(array, times, np.asarray(key(times)))
    np.testing.assert_allclose(values(field)[:, 0], expected, rtol=1e-12)
    sent = pickle.loads(pickle.dumps(field))
    np.testing.assert_allclose(values(sent, points=np.array([1, 3]))[:, 0], expected[:, 1::2])


def test_changing_the_scored_year_leaves_its_forecast_as_it_was(workspace, tmp_path):
    array = record(36)
    changed = array.copy()
    changed[12:24] = record(12, seed=1) * 5
    changed[15] = np.nan
    before, after = (
        values(predicted(workspace, tmp_path / f"{n}.nc", dated(a)))
        for n, a in enumerate((array, changed))
    )
    np.testing.assert_allclose(after[12:24], before[12:24], rtol=1e-13)
    assert not np.isclose(after[:12], before[:12]).any()


def test_skill_is_on_the_models_sample(workspace, tmp_path):
    """The years are 10, 20 and 60, so their climatologies are 40, 35 and 15."""
    truth = np.repeat([10.0, 20.0, 60.0], 12)
    ingest(
        workspace,
        tmp_path,
        truth=dated(truth),
        whole=dated(truth + 3),
        early=dated(truth[:12] + 45),
    )
    rows = workspace.evaluate("whole", "early", baselines="climatology")
    assert rows["model"].tolist() == ["whole", "early", "climatology"]
    early, whole = skill(workspace)
    assert (early["n"], early["baseline_value"], early["beats"]) == (12, pytest.approx(30), False)
    assert early["skill"] == pytest.approx(1 - 45 / 30)
    assert whole["skill"] == pytest.approx(1 - 3 / np.sqrt((30**2 + 15**2 + 45**2) / 3))


def test_a_model_gives_up_the_pairs_that_the_baseline_lacks(workspace, tmp_path):
    """Only January to March come twice, and there the model is off by 1."""
    truth = np.append(np.full(12, 50.0), [54, 54, 54])
    model = truth + np.where(np.arange(15) % 12 < 3, 1, 30)
    ingest(workspace, tmp_path, truth=dated(truth), model=dated(model))
    workspace.evaluate("model", baselines=["climatology"])
    (row,) = skill(workspace)
    assert (row["n"], row["value"], row["skill"]) == (6, pytest.approx(1), pytest.approx(0.75))


def test_baselines_are_skipped_compared_ranked_and_retired(workspace, tmp_path, cli):
    truth = record(96)
    good, bad = truth[:36] + 1, truth[:36] + 90
    bad[:, 0, 0] = np.nan
    ingest(workspace, tmp_path, truth=dated(truth), good=dated(good), bad=dated(bad))
    suite = tmp_path / "suite.yaml"
    suite.write_text("models: [good, bad]\nbaselines: [climatology]\n")
    cli("evaluate", "--suite", suite)
    stored = len(workspace.sql("from runs"))
    assert set(workspace.evaluate(suite=suite)["status"]) == {"up to date"}
    assert len(workspace.sql("from runs")) == stored
    before = skill(workspace)

    card = workspace.compare("bad", "climatology").set_index("metric")
    assert card.loc["rmse", "b"] == pytest.approx(before[0]["baseline_value"])
    board = workspace.leaderboard()
    ranks = board[board["variable"] == "latent_heat"].set_index("model")["rank"].to_dict()
    assert ranks == {"good": 1, "climatology": 2, "bad": 3}
    overall = board[board["variable"] == "overall"].set_index("model")["relative_score"]
    assert overall.to_dict() == pytest.approx({"good": 1, "bad": -1})
    assert skill(workspace) == before

    ingest(workspace, tmp_path, truth=dated(truth + 2))
    workspace.evaluate("good", "bad")
    assert skill(workspace) == []
    assert set(workspace.leaderboard()["model"]) == {"good", "bad"}


def test_each_reference_has_its_own(workspace, tmp_path):
    years = np.repeat([10.0, 20.0], 12)
    ingest(
        workspace, tmp_path, truth1=dated(years), truth2=dated(years * 3), model=dated(years + 1)
    )
    workspace.evaluate("model", baselines="climatology")
    assert [row["baseline_value"] for row in skill(workspace)] == pytest.approx([10, 30])


@pytest.mark.parametrize(
    ("months", "options", "message"),
    [
        (12, {}, "no time of year twice"),
        (24, {"climatology": "month"}, "no year can be left out"),
        (24, {"baselines": "persistence"}, "model is not a forecast"),
        (24, {"baselines": "plumber"}, "truth is not a set of towers"),
    ],
)
def test_a_baseline_that_cannot_be_made_is_a_fault(workspace, tmp_path, months, options, message):
    ingest(workspace, tmp_path, truth=dated(record(months)), model=dated(record(months, 1)))
    with pytest.raises(EvaluationError, match=message):
        workspace.evaluate("model", **{"baselines": "climatology", **options})
    assert workspace.sql("select model from runs")["model"].tolist() == ["model"]


def test_a_misspelt_baseline_stops_before_any_scoring(cli, workspace):
    for name, role in (("m", "model"), ("truth", "reference")):
        workspace.ingest(name, dated(np.arange(24.0)), role=role)
    assert "climatology?" in cli("evaluate", "m", "--baseline", "climatolgy", exit_code=2).output
    assert workspace.sql("FROM runs").empty


def test_a_unit_with_an_offset_and_an_empty_cell(workspace, tmp_path):
    celsius = np.repeat([10.0, 20.0], 12)[:, None, None] * [[1, 1], [1, np.nan]]
    data = dated(celsius).rename(hfls="tas")
    data["tas"].attrs = {"units": "degC"}
    found = values(predicted(workspace, tmp_path / "a.nc", data))[[0, 12], 0]
    np.testing.assert_allclose(found, np.outer([293.15, 283.15], [1, 1, 1, np.nan]))
