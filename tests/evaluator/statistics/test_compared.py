"""Scores of ensembles and events in `compare`."""

import numpy as np
import pytest

from support.ocean import daily, forecast, observed, per_step
from support.samples import stations


def compared(workspace, truth, a, b, names, **options):
    workspace.ingest("truth", truth, role="reference")
    for name, model in (("a", a), ("b", b)):
        workspace.ingest(name, model, role="model")
    workspace.evaluate("a", "b", **options)
    return workspace.compare("a", "b", metrics=names).set_index("metric")


@pytest.mark.parametrize("moving", [False, True])
def test_the_crps_of_single_runs_is_tested_as_their_mae_is(workspace, moving):
    rng, days = np.random.default_rng(0), np.arange(30)
    a, b = (forecast(days, 1, hfls=per_step(rng.normal(50, sd, (30, 1)))) for sd in (1, 9))
    times = np.append(days, days[:9]) + 0.5
    truth = observed(times, hfls=50.0) if moving else daily(days, hfls=50)
    card = compared(workspace, truth, a, b, ["mae", "crps"], metrics="crps")
    numbers = card[["a", "b", "low", "high", "p"]]
    assert numbers.loc["crps"].tolist() == pytest.approx(numbers.loc["mae"].tolist(), rel=1e-5)
    assert card.verdict["crps"] == "better"


def test_counts_at_stations_are_compared_as_totals(workspace):
    truth, a, b = (
        stations(dict.fromkeys("ABCDEF", series)) for series in ([9, 9, 9], [9, 9, 1], [9, 1, 1])
    )
    card = compared(workspace, truth, a, b, ["misses"], events={"latent_heat": "above:5"})
    assert (card.a["misses"], card.b["misses"]) == (6, 12)
