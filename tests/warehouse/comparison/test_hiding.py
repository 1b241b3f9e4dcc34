"""No damage to a model may raise its rank."""

import numpy as np
import pytest

from support.ocean import daily, forecast
from support.samples import edges, grid, tower
from support.stored_runs import commit, noisy, truth

REFERENCE = truth(120, 20)


def damaged(model, random):
    """Blanks, a constant or a blow-up, in the model's worst steps or places, or in any."""
    axis, count = random.integers(2), random.uniform(0.1, 0.4)
    badness = np.mean((model - REFERENCE) ** 2, axis=1 - axis, keepdims=True)
    badness = badness if random.random() < 0.7 else random.random(badness.shape)
    worst = badness >= np.quantile(badness, 1 - count)
    kind = random.choice(["blank", "constant", "blow-up", "one blow-up"])
    if kind == "blank" or (kind == "constant" and axis == 0):
        return np.where(worst, np.nan, model)
    if kind == "constant":
        return np.where(worst, 50, model)
    where = worst if kind == "blow-up" else badness == badness.max()
    return REFERENCE + (model - REFERENCE) * np.where(where, 10 ** random.uniform(0.3, 4), 1)


def test_damage_never_raises_a_rank(workspace, seed=0, trials=8):
    random = np.random.default_rng(seed)
    # Its loss is well beyond doubt: one at the edge of clear can tip with any change.
    uneven = np.where(np.arange(20) < 3, 3, 0.8) * np.where(np.arange(120)[:, None] < 12, 1.3, 1)
    model = noisy(REFERENCE, uneven, 1)
    for variable in ("gpp", "nee"):
        for label, size in {"good": 0.9, "poor": 2.5}.items():
            commit(workspace, label, noisy(REFERENCE, size, 2), REFERENCE, variable=variable)
        commit(workspace, "m", model, REFERENCE, variable=variable)

    def ranks():
        boards = (workspace.leaderboard(metric=metric) for metric in ("rmse", "r"))
        return np.hstack([board[board.model == "m"]["rank"].fillna(np.inf) for board in boards])

    before = ranks()
    assert before.tolist() == [2] * 6
    for _ in range(trials):
        commit(workspace, "m", damaged(model, random), REFERENCE)
        assert (ranks() >= before).all()


def evaluated(workspace, reference, models, **options):
    workspace.ingest("obs", reference, role="reference")
    for name, model in models.items():
        workspace.ingest(name, model, role="model")
    workspace.evaluate(*models, **options)


def assert_gains_nothing(workspace, share):
    """`sly` has the smaller error on what it has, and lacks this share."""
    row = workspace.compare("sly", "honest").iloc[0]
    assert (row.a < row.b, row.verdict, share in row.note) == (True, "not comparable", True)
    board = workspace.leaderboard().set_index(["variable", "model"])["rank"].fillna(0)
    assert board["latent_heat"].to_dict() == board["overall"].to_dict() == {"honest": 1, "sly": 0}
    (failed,) = workspace.check("sly", baseline="honest").having("failed")
    assert failed.check == "coverage"
    assert workspace.check("sly", baseline="honest", max_lost=0.5).passed


@pytest.mark.parametrize("hidden_by", ["holes", "land fraction"])
def test_hiding_part_of_each_coarse_cell_does_not_pay(workspace, hidden_by):
    centres = np.arange(4) - 1.5
    lon = np.arange(8) + 0.5
    is_bad = np.broadcast_to(np.arange(8) % 4 == 0, (4, 8))
    values = np.full((36, 4, 8), 50.0) + 8 * is_bad
    honest, sly = grid(values, centres, lon), grid(np.where(is_bad, np.nan, values), centres, lon)
    if hidden_by == "land fraction":
        attrs = {"standard_name": "land_area_fraction", "units": "1"}
        sly = honest.assign(sftlf=(("lat", "lon"), np.where(is_bad, 1e-3, 1), attrs))
        honest = honest.assign(sftlf=(("lat", "lon"), np.where(is_bad, 0.999, 1), attrs))
    reference = grid(np.full((36, 2, 2), 49.0), [-1, 1], [2, 6])
    evaluated(workspace, reference, {"honest": honest, "sly": sly})
    assert_gains_nothing(workspace, "25%")


@pytest.mark.parametrize("reference_step", ["MS", "D"])
def test_hiding_days_of_each_month_does_not_pay(workspace, reference_step):
    days = edges("2001-01-01", 730, "D")
    is_bad = np.array([day.day <= 5 for day in days[:-1]])
    honest = 50.0 + 8 * is_bad
    models = {"honest": tower(honest, days), "sly": tower(np.where(is_bad, np.nan, honest), days)}
    count = 730 if reference_step == "D" else 24
    reference = tower(np.full(count, 49.0), edges("2001-01-01", count, reference_step))
    evaluated(workspace, reference, models, step="month")
    assert_gains_nothing(workspace, "16%")


def test_a_models_own_land_fraction_does_not_weigh_its_errors(workspace):
    def field(errors):
        return grid(np.full((36, 2, 2), 50.0) + errors, [-1, 1], [2, 6])

    attrs = {"standard_name": "land_area_fraction", "units": "1"}
    sly = field([0, 9]).assign(sftlf=(("lat", "lon"), [[1, 1e-3], [1, 1e-3]], attrs))
    evaluated(workspace, field(0), {"honest": field(2), "sly": sly})
    row = workspace.compare("sly", "honest").iloc[0]
    assert (row.a, row.verdict) == (pytest.approx(9 / 2**0.5), "worse")


def test_a_forecast_that_lacks_part_of_each_coarse_cell_fails_the_gate(workspace):
    fine = {"lat": [9.75, 10.25, 10.75, 11.25], "lon": [29.75, 30.25, 30.75, 31.25]}
    holed = np.tile([[np.nan, 11], [11, 11]], (2, 2))
    models = {"honest": 11, "sly": holed}
    models = {name: forecast([0, 1], 2, thetao=values, **fine) for name, values in models.items()}
    evaluated(workspace, daily(np.arange(3), thetao=10), models)
    failed = workspace.check("sly", baseline="honest").having("failed")
    assert ["it lacks 25.0" in finding.detail for finding in failed] == [True, True]
