"""No damage to a model may raise its rank."""

import numpy as np
import pytest

from support.samples import grid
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


def test_damage_never_raises_a_rank(workspace, seed=0, trials=10):
    random = np.random.default_rng(seed)
    # Its loss is well beyond doubt: one at the edge of clear can tip with any change.
    uneven = np.where(np.arange(20) < 3, 3, 0.8) * np.where(np.arange(120)[:, None] < 12, 1.3, 1)
    model = noisy(REFERENCE, uneven, 1)
    for variable in ("gpp", "nee"):
        for label, size in {"good": 1.1, "poor": 2.5}.items():
            commit(workspace, label, noisy(REFERENCE, size, 2), REFERENCE, variable=variable)
        commit(workspace, "m", model, REFERENCE, variable=variable)

    def ranks():
        board = workspace.leaderboard().query("model == 'm'")
        return board["rank"].fillna(np.inf).to_numpy()

    before = ranks()
    assert before.tolist() == [2, 2, 2]
    for _ in range(trials):
        commit(workspace, "m", damaged(model, random), REFERENCE, blocks=False)
        assert (ranks() >= before).all()
