"""How often does `compare` call equally good models different, and how often does it find a loss?

    python benchmarks/calibration.py

Errors are AR(1) in time with coefficient 0.7, and independent between places and models. One place
is the hardest case for the test. The trials call the functions that `compare` calls, on the sums
that a run stores for each step. The exit is 1 if a target is missed.
"""

import numpy as np
from scipy.signal import lfilter

from strandline.common.false_discovery import q_values
from strandline.metrics import all_metrics
from strandline.warehouse.comparison import inference
from strandline.warehouse.comparison.estimates import as_compared, over_time

COEFFICIENT = 0.7
METRICS = ("rmse", "mae", "bias")
MOST_CALLED, LEAST_COVERED = 0.07, 0.92


def step_sums(random, steps, places, size, offset):
    shocks = random.normal(size=(steps, places))
    shocks[1:] *= np.sqrt(1 - COEFFICIENT**2)
    error = size * (offset + lfilter([1], [1, -COEFFICIENT], shocks, axis=0))
    return {
        "bias": error.mean(1), "mae": abs(error).mean(1), "mse": (error**2).mean(1),
        "weight": np.ones(steps), "reference_mean": np.ones(steps),
    }  # fmt: skip


def trials(steps, *, places, by_start, ratio=1.0, offset=0.0, count=1000):
    """Shares of trials. The first model's errors are `ratio` times the second's."""
    random, outcomes = np.random.default_rng(0), []
    for _ in range(count):
        pair = [step_sums(random, steps, places, size, offset) for size in (ratio, 1)]
        p, outcome = [], {}
        for name in METRICS:
            found = over_time(pair, name, by_start=by_start)
            a, b = (as_compared(estimate, all_metrics()[name]) for estimate in found)
            low, high = a.minus(b).interval()
            outcome[f"covered_{name}"] = low <= 0 <= high
            p.append(inference.p_values([a, b])[0, 1])
            if name == "rmse":
                is_larger = a.value > b.value
        called = q_values(np.array(p)) < inference.ALPHA
        outcomes.append(
            outcome | {"called_different": called.any(), "called_worse": called[0] and is_larger}
        )
    return {name: np.mean([outcome[name] for outcome in outcomes]) for name in outcomes[0]}


def main():
    print("| Record | Places | Bias | Called different | Covered: rmse, mae, bias | +5% | +10% |")
    print("|---|---|---|---|---|---|---|")
    met = True
    for steps, by_start in ((120, False), (52, True)):
        for places, offset in ((1, 0), (1, 1), (100, 0), (100, 1)):
            equal, five, ten = (
                trials(steps, places=places, by_start=by_start, offset=offset, ratio=ratio)
                for ratio in (1, 1.05, 1.1)
            )
            covered = [equal[f"covered_{name}"] for name in METRICS]
            met &= equal["called_different"] <= MOST_CALLED and min(covered) >= LEAST_COVERED
            print(
                f"| {steps} {'starts' if by_start else 'months'} | {places} | {offset} σ "
                f"| {equal['called_different']:.1%} | {', '.join(f'{c:.1%}' for c in covered)} "
                f"| {five['called_worse']:.0%} | {ten['called_worse']:.0%} |"
            )
    raise SystemExit(0 if met else 1)


if __name__ == "__main__":
    main()
