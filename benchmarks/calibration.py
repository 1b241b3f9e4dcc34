"""How often does `compare` call equally good models different, and how often does it find a loss?

    python benchmarks/calibration.py [--trials 1000]

The reference has a seasonal cycle and weather. A model is the reference plus errors that are
AR(1) in time with coefficient 0.7, and independent between models. The trials call the functions
that `compare` calls, on the sums that a run stores. The exit is 1 if equal models are called
different in over 7% of the trials of any row, for any one metric or for a whole card.
"""

import argparse
import warnings
from typing import NamedTuple

import duckdb
import numpy as np
from scipy import stats
from scipy.signal import lfilter

from strandline.common.false_discovery import q_values
from strandline.warehouse.aggregate import is_extra, metrics_of
from strandline.warehouse.comparison import estimates, inference
from strandline.warehouse.comparison.gate import MAX_UNCLEAR
from strandline.warehouse.comparison.reweighting import Reweighted, reweighted, with_metrics
from strandline.warehouse.comparison.scorecard import DEFAULT_METRICS
from strandline.warehouse.comparison.sums import ERRORS
from strandline.warehouse.comparison.verdicts import adjusted, backed_by_rmse

COEFFICIENT = 0.7
MOST_CALLED = 0.07
VARIABLES = 5  # on the largest card
METRICS = [
    metric
    for metric in metrics_of("points")
    if metric.best is not None and estimates.is_of_sums(metric) and not is_extra(metric)
]
SHAPES = {"normal": stats.norm(), "heavy tails": stats.t(3), "skewed": stats.lognorm(1)}


class Setup(NamedTuple):
    steps: int
    places: int
    errors: str = "normal"
    shared: float = 0  # of the errors' variance, by all places
    bias: float = 0  # in standard deviations
    record: int = 0  # steps that each place has, at a time of its own; 0 for all
    is_forecast: bool = False

    def describe(self):
        record = f"{self.steps} {'starts' if self.is_forecast else 'months'}"
        errors = [self.errors, f"{self.shared:.0%} shared" * bool(self.shared)]
        errors.append(f"bias {self.bias:g} σ" * bool(self.bias))
        each = f", {self.record} each" * bool(self.record)
        return f"{record}{each} | {self.places} | {', '.join(filter(None, errors))}"


SETUPS = (
    Setup(120, 1),
    Setup(120, 1, bias=1),
    Setup(120, 20),
    Setup(120, 100),
    Setup(120, 20, shared=0.75),
    Setup(120, 20, shared=0.75, bias=1),
    Setup(120, 20, "heavy tails", shared=0.5),
    Setup(120, 20, "skewed", shared=0.5, bias=0.5),
    Setup(120, 20, shared=0.5, record=36),
    Setup(36, 20, shared=0.5, bias=1),
    Setup(52, 20, bias=1, is_forecast=True),
    Setup(52, 20, "heavy tails", shared=0.5, is_forecast=True),
)


def draw_errors(random, setup):
    """[step, place], with a standard deviation of 1."""
    shocks = random.normal(size=(setup.steps, setup.places + 1))
    shocks[1:] *= np.sqrt(1 - COEFFICIENT**2)
    series = lfilter([1], [1, -COEFFICIENT], shocks, axis=0)
    normal = np.sqrt(setup.shared) * series[:, :1] + np.sqrt(1 - setup.shared) * series[:, 1:]
    return setup.bias + np.interp(normal, *QUANTILES[setup.errors])


SCORES = np.linspace(-6, 6, 241)
QUANTILES = {
    name: (SCORES, (shape.ppf(stats.norm.cdf(SCORES)) - shape.mean()) / shape.std())
    for name, shape in SHAPES.items()
}


def draw_pair(random, setup, ratio):
    """The reference, NaN outside each place's record, and two models."""
    step = np.arange(setup.steps)[:, None]
    cycle = 4 * np.cos(np.pi / 6 * step + random.uniform(0, 7, setup.places))
    reference = random.uniform(15, 25, setup.places) + cycle + random.normal(0, 2, cycle.shape)
    if setup.record:
        start = random.integers(setup.steps - setup.record + 1, size=setup.places)
        reference[(step < start) | (step >= start + setup.record)] = np.nan
    return reference, [reference + size * draw_errors(random, setup) for size in (ratio, 1)]


def sums(model, reference):
    """The stored statistics of each row of [row, pair]."""
    error, is_pair = model - reference, np.isfinite(reference)

    def mean(values):
        return np.where(is_pair, values, 0).sum(axis=1) / is_pair.sum(axis=1)

    found = {"n": is_pair.sum(axis=1) * 1.0, "mae": mean(abs(error)), "mse": mean(error**2)}
    found |= {"bias": mean(error), "reference_negative_mean": 0 * found["n"], "weight": found["n"]}
    s, o = (values - mean(values)[:, None] for values in (model, reference))
    found |= {"model_mean": mean(model), "model_sd": mean(s**2) ** 0.5}
    found |= {"reference_mean": mean(reference), "reference_sd": mean(o**2) ** 0.5}
    r = mean(s * o) / (found["model_sd"] * found["reference_sd"])
    return found | {"r": r, "ubrmse": mean((s - o) ** 2) ** 0.5}


def by_place(model, reference, times):
    step, place = np.nonzero(np.isfinite(reference))
    blocks = sums(model[step, place, None], reference[step, place, None])
    blocks |= {"key": step, "month": step % 12 + 1, "place": place}
    blocks |= {"time_weight": blocks["n"], "place_weight": blocks["n"]}
    cosines = inference.cosines_for(np.isfinite(reference).sum(axis=1))
    return reweighted(blocks, times, cosines, [], by_place=True)


def estimated(metric, steps, samples, is_forecast):
    """Of a pair. `samples` hold the metrics of each start, or of each weighting and place."""
    if is_forecast:
        return estimates.means_over_steps(
            np.vstack([s.columns[metric.id] for s in samples]), metric
        )
    if metric.id in estimates.OF_MEANS:
        return [estimates.pooled_over_steps(table, metric.id) for table in steps]
    average = np.nanmedian if metric.aggregation == "median" else np.nanmean
    values = [average(sample.columns[metric.id][0]) for sample in samples]
    return estimates.tested(values, samples, metric, metric.aggregation)


def trials(setup, count, metrics=METRICS, ratio=1.0):
    """For each metric, p of each trial and the first model's loss; and the ratios of the rmse.

    The first model's errors are `ratio` times the second's.
    """
    random, steps, samples = np.random.default_rng(0), [], []
    metrics = [m for m in metrics if not setup.is_forecast or m in metrics_of("steps")]
    for _ in range(count):
        reference, models = draw_pair(random, setup, ratio)
        times = np.flatnonzero(np.isfinite(reference).any(axis=1))
        for model in models:
            steps.append(sums(model[times], reference[times]))
            if setup.is_forecast:
                samples.append(Reweighted(times, np.ones((1, times.size)), steps[-1], None))
            else:
                samples.append(by_place(model, reference, times))
    samples = with_metrics(duckdb.connect(), samples, metrics)
    p, loss, noise_ratio, pair = {}, {}, {}, np.triu_indices(2, 1)
    for metric in metrics:
        p[metric.id], loss[metric.id], noise_ratio[metric.id] = np.full((3, count), np.nan)
        for trial in range(count):
            both = slice(2 * trial, 2 * trial + 2)
            found = estimated(metric, steps[both], samples[both], setup.is_forecast)
            a, b = (estimates.as_compared(estimate, metric) for estimate in found)
            if a and b and a.noise is not None and b.noise is not None:
                (p[metric.id][trial],) = inference.p_values([a, b], *pair)
                behind = (b.value - a.value) * estimates.direction(metric)
                loss[metric.id][trial] = behind / abs(b.value)
                noise_ratio[metric.id][trial] = np.linalg.norm(a.noise) / np.linalg.norm(b.noise)
    for m in metrics:
        p[m.id] = backed_by_rmse(
            m, p[m.id], -loss[m.id], noise_ratio[m.id], (p["rmse"], -loss["rmse"])
        )
    return p, loss


def called(p, variables=1):
    """For each metric, whether each card calls any of its rows. A card takes several trials."""
    count = len(p["rmse"])
    cards = np.column_stack([np.random.default_rng(v).permutation(count) for v in range(variables)])
    names = [name for name in ERRORS if name in p]
    errors = np.hstack([p[name][cards] for name in names])
    q = dict(zip(names, np.hsplit(q_values(errors), len(names)), strict=True))
    q |= {name: adjusted(errors, own[cards]) for name, own in p.items() if name not in names}
    return {name: (own < inference.ALPHA).any(axis=1) for name, own in q.items()}


def any_of(calls, names):
    return np.any([own for name, own in calls.items() if name in names], axis=0).mean()


def false_calls(setup, count, metrics=METRICS):
    """Shares of trials of equal models."""
    p, loss = trials(setup, count, metrics)
    calls = called(p)
    return {
        "metric": max(own.mean() for own in calls.values()),
        "card": any_of(calls, DEFAULT_METRICS),
        "all": any_of(calls, p),
        "variables": any_of(called(p, VARIABLES), DEFAULT_METRICS),
        "undecided": np.mean((loss["rmse"] > MAX_UNCLEAR) & ~calls["rmse"]),
    }


def power(setup, count, ratio, names=("rmse", "r")):
    """The share of trials in which each of these is called worse."""
    p, loss = trials(setup, count, [m for m in METRICS if m.id in (*ERRORS, *names)], ratio)
    calls = called(p)
    return [np.mean(calls[name] & (loss[name] > 0)) for name in names]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="4 times this for forecasts")
    count = parser.parse_args().trials
    print(
        "| Record | Places | Errors | Worst metric | Card | All metrics "
        f"| {VARIABLES} variables | Undecided | Power: +10%, +25% | r at +25% |"
    )
    print("|---" * 10 + "|")
    met = True
    for setup in SETUPS:
        equal = false_calls(setup, count * (4 if setup.is_forecast else 1))
        (ten, _), (quarter, of_r) = (power(setup, count // 4, ratio) for ratio in (1.1, 1.25))
        rates = [equal[name] for name in ("metric", "card", "all", "variables")]
        met &= max(rates) <= MOST_CALLED
        shown = (f"{rate:.1%}" for rate in (*rates, equal["undecided"]))
        print(
            f"| {setup.describe()} | {' | '.join(shown)} | {ten:.0%}, {quarter:.0%} | {of_r:.0%} |"
        )
    raise SystemExit(0 if met else 1)


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)  # one place has no spatial score
    main()
