import numpy as np
import pandas as pd
import pytest

from strandline.common.errors import EvaluationError
from strandline.evaluator.baselines.forecasts import persistence
from support.files import field_of, save, tower, values
from support.ocean import DAY_ONE, daily, dates, forecast, gridded, per_step

DAY = 86400
ISSUED = int(DAY_ONE.astype("datetime64[s]").astype(int))


def ingest(workspace, folder, truth, **models):
    workspace.ingest("truth", save(truth, folder / "truth.nc"), role="reference")
    for name, data in models.items():
        workspace.ingest(name, save(data, folder / f"{name}.nc"), role="model")


def by_lead(workspace, column, where="true"):
    query = f"select {column} from skill_scores where metric = 'rmse' and {where} order by lead_day"
    return workspace.sql(query)[column].tolist()


@pytest.mark.parametrize("snapshots", [False, True])
def test_changing_the_later_days_leaves_its_forecast_as_it_was(workspace, tmp_path, snapshots):
    days = np.arange(-3, 4)
    for number, later in enumerate((5.0, 9.0)):
        heights = per_step(np.where(days < 0, days, later) / 10)
        data = (
            gridded({"time": dates(days)}, zos=heights) if snapshots else daily(days, zos=heights)
        )
        if snapshots:
            data["zos"].attrs["cell_methods"] = "time: point"
        field = field_of(workspace, save(data, tmp_path / f"{number}.nc"), role="reference")
        assert field.parts[0].time.kind == ("snapshot" if snapshots else "mean")
        held = persistence(field, {ISSUED: ISSUED + 3 * DAY})
        assert values(held)[:, 0, 0].tolist() == [-0.1] * 3


def test_steps_shorter_than_a_day_repeat_the_last_day(workspace, tmp_path):
    edges = np.arange(17) / 4
    data = tower(np.arange(16), edges[:-1] + 0.125, np.column_stack([edges[:-1], edges[1:]]),
                 units="days since 2024-01-01")  # fmt: skip
    field = field_of(workspace, save(data, tmp_path / "a.nc"), role="reference")
    held = persistence(field, {ISSUED: ISSUED + 2 * DAY})
    assert values(held).ravel().tolist() == [4, 5, 6, 7] * 2


def test_the_lead_day_at_which_a_forecast_stops_beating_it(workspace, tmp_path):
    """The sea warms 0.1 a day, which is persistence's error. The first start has no day before."""
    days, starts, leads = np.arange(12), np.array([0, 2, 6]), np.arange(4)
    errors = np.array([0.15, 0.1, 0.15, 0.8]) * np.array([[10], [1], [1]])
    warm = per_step(10 + 0.1 * np.add.outer(starts, leads) + errors)
    ingest(
        workspace, tmp_path, daily(days, thetao=per_step(10 + 0.1 * days)),
        model=forecast(starts, 4, thetao=warm), late=forecast([7], 4, thetao=11.0),
    )  # fmt: skip
    workspace.evaluate("model", baselines="persistence")
    workspace.evaluate("late", baselines="persistence")
    own = "model = 'model'"
    assert by_lead(workspace, "baseline_value", own) == pytest.approx([0.1, 0.2, 0.3, 0.4])
    assert by_lead(workspace, "skill", own) == pytest.approx([-0.5, 0.5, 0.5, -1])
    (row,) = workspace.sql_arrow(f"from skill_horizons where metric = 'rmse' and {own}").to_pylist()
    assert (row["beats_from"], row["stops_at"], row["loses_on"]) == (2, 4, [1, 4])
    assert set(workspace.evaluate("model", baselines="persistence")["status"]) == {"up to date"}
    card = workspace.compare("model", "persistence").query("metric == 'rmse' and lead_day == 4")
    assert card[["a", "b"]].to_numpy().ravel() == pytest.approx([0.8, 0.4])


def test_a_state_from_before_a_gap_is_not_used(workspace, tmp_path):
    truth = daily(np.array([-4, -3, 0, 1, 2]), zos=0.1)
    ingest(workspace, tmp_path, truth, model=forecast([0], 3, zos=0.2))
    with pytest.raises(EvaluationError, match="Ingest it from a day earlier"):
        workspace.evaluate("model", baselines="persistence")


def test_a_forecast_meets_the_climatology_by_lead_day_and_depth(workspace, tmp_path):
    """A year earlier the sea was 1, 2, 3... degrees colder at the surface, and twice that below."""
    days, depth = np.arange(-365, 5), [0.5, 100]
    colder = np.where(days < -300, days + 366, 0).clip(max=5)[:, None] * [1, 2]
    truth = daily(days, depth=depth, thetao=per_step(20 - colder))
    ingest(workspace, tmp_path, truth, model=forecast([0], 3, depth=depth, thetao=22.5))
    workspace.evaluate("model", baselines="all")
    where = "baseline = 'climatology' and layer = "
    assert by_lead(workspace, "baseline_value", where + "'100m'") == pytest.approx([2, 4, 6])
    assert by_lead(workspace, "beats", where + "'surface'") == [False, False, True]
    card = workspace.compare("climatology", "persistence").query("metric == 'rmse'")
    assert card.query("layer == '100m' and lead_day == 3")["a"].item() == pytest.approx(6)


@pytest.mark.parametrize(
    ("errors", "finding"),
    [
        (
            [0.05, 0.1, 0.9],
            "Loses to persistence on lead day 3. Beats persistence on lead days 1 to 2.",
        ),
        (
            [0.9, 0.1, 0.1],
            "Loses to persistence on lead day 1. Beats persistence on lead days 2 to 3.",
        ),
        ([0.9, 0.9, 0.9], "Loses to persistence on lead days 1 to 3."),
    ],
)
def test_the_report_says_when_a_forecast_loses(workspace, tmp_path, errors, finding):
    truth = daily(np.arange(4), thetao=per_step(10 + 0.1 * np.arange(4)))
    model = forecast([1], 3, thetao=per_step(np.add([10.1, 10.2, 10.3], errors)))
    ingest(workspace, tmp_path, truth, model=model)
    workspace.evaluate("model", baselines="persistence")
    workspace.figure("baseline_findings", tmp_path / "found.csv")
    assert pd.read_csv(tmp_path / "found.csv")["finding"].tolist() == [finding]
