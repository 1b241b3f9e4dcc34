import numpy as np
import pytest

from strandline import StrandlineError
from support.ocean import daily, forecast, gridded, observed, per_step, scores, stepped


def atlas(offset=0):
    """Each month's value is its number."""
    return gridded({"month": np.arange(1, 13)}, thetao=per_step(np.arange(1, 13) + offset))


def ingest(workspace, **datasets):
    for name, data in datasets.items():
        workspace.ingest(name, data, role="reference" if name == "truth" else "model", replace=True)


def baseline_bias(workspace, baseline, model="a"):
    found = workspace.sql(
        "FROM skill_scores WHERE metric = 'bias' AND baseline = ? AND model = ? ORDER BY lead_day",
        [baseline, model],
    )
    return list(found.baseline_value)


def test_a_climatology_is_scored_as_a_model_in_any_year(workspace):
    days = [-3.5, 28.9, 29, 57.5, 58, 400]  # 30 December 2023; 29 February is day 57
    ingest(workspace, woa=atlas(), truth=observed(days, thetao=0.0))
    workspace.evaluate("woa")
    found = workspace.sql("FROM matchups ORDER BY time").model_value
    assert list(found) == pytest.approx([12, 1, 2, 2, 3, 2])
    assert scores(workspace, "bias")[None] == pytest.approx(22 / 6)


def test_each_forecast_has_a_persistence_of_its_own(workspace):
    a, b = (forecast([0], 3, thetao=per_step(values)) for values in ([1, 2, 3], [5, 4, 3]))
    ingest(workspace, a=a, b=b, truth=observed([0.5, 1.5, 2.5], thetao=[0.5, 1, 2]))
    workspace.evaluate("a", "b", baselines=["persistence"])
    assert baseline_bias(workspace, "persistence") == pytest.approx([0.5, 0, -1])
    assert baseline_bias(workspace, "persistence", "b") == pytest.approx([4.5, 4, 3])
    ingest(workspace, a=forecast([0], 3, thetao=per_step([2, 2, 3])))
    workspace.evaluate("a")
    assert not baseline_bias(workspace, "persistence")


def test_persistence_repeats_the_day_before_the_start_where_the_files_have_it(workspace):
    model = stepped([0], np.arange(-24, 48, 12), per_step([1, 2, 10, 20, 30, 40]), "point")
    ingest(workspace, a=model, truth=observed([0, 1.5], hfls=0.0))
    workspace.evaluate("a", baselines=["persistence"])
    assert baseline_bias(workspace, "persistence") == pytest.approx([1, 2])


def test_an_atlas_and_an_analysis_give_baselines(workspace):
    rows = observed([28.5, 29.5], thetao=0.0)  # 31 January and 1 February
    ingest(workspace, a=forecast([28], 2, thetao=0.5), truth=rows)
    with pytest.raises(StrandlineError, match="World Ocean Atlas"):
        workspace.evaluate("a", baselines=["climatology"])
    ingest(workspace, woa=atlas(), analysis=daily([27, 28, 29], thetao=per_step([7, 8, 9])))
    workspace.evaluate("a", baselines=["climatology", "persistence=analysis"])
    assert baseline_bias(workspace, "climatology") == pytest.approx([1, 2])
    assert baseline_bias(workspace, "persistence=analysis") == pytest.approx([7, 7])
    ingest(workspace, warm=atlas(10))
    with pytest.raises(StrandlineError, match="climatology=woa"):
        workspace.evaluate("a", baselines=["climatology"])
    workspace.evaluate("a", baselines=["climatology=warm"])
    assert baseline_bias(workspace, "climatology=warm") == pytest.approx([11, 12])


def test_a_simulation_meets_the_atlas_on_their_common_sample(workspace):
    rows = observed([28.5, 29.5], thetao=0.0)
    ingest(workspace, a=daily([28, 29], thetao=per_step([np.nan, 1])), woa=atlas(), truth=rows)
    workspace.evaluate("a", baselines=["climatology"])
    assert baseline_bias(workspace, "climatology") == pytest.approx([2])
    compared = workspace.compare("a", "climatology", metrics=["rmse"])
    assert list(compared.difference) == pytest.approx([-1])


@pytest.mark.parametrize("baseline", ["persistence", "climatology"])
def test_a_baseline_has_a_run_against_each_reference(workspace, baseline):
    ingest(workspace, a=forecast([0], 2, thetao=per_step([1, 5])), woa=atlas())
    for name, value in (("floats", 3.0), ("ships", 7.0)):
        workspace.ingest(name, observed([1.5], thetao=value), role="reference")
    runs = workspace.evaluate("a", baselines=[baseline])
    assert sorted(runs.reference[runs.model != "a"]) == ["floats", "ships"]
    compared = workspace.compare("a", baseline, metrics=["rmse"]).dropna(subset="b")
    assert dict(zip(compared.reference, compared.b, strict=True)) == {"floats": 2, "ships": 6}
