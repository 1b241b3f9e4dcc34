"""A metric of several runs on their common sample, with its sampling noise where it has a test."""

from collections.abc import Callable, Sequence
from operator import itemgetter

import numpy as np

from strandline.metrics import Metric
from strandline.warehouse.aggregate import COUNTS
from strandline.warehouse.comparison import inference
from strandline.warehouse.comparison.entries import MIN_SHARE
from strandline.warehouse.comparison.inference import Estimate
from strandline.warehouse.comparison.runs import StoredRun
from strandline.warehouse.comparison.sample import Sample, Sampler
from strandline.warehouse.comparison.sums import OF_TERMS, Columns, Floats, Level, on_common_keys

COSINE_TEST, BOOTSTRAP, TOO_SHORT = "cosine t-test", "station bootstrap", "too short"
TESTED_OVER_TIME = ("rmse", "mae", "bias", "separation_km")
MEANS = ("bias", "mae", "mse", "reference_mean", "separation_km", *OF_TERMS)
# The pooled metrics as functions of weighted means, which is what can be resampled.
OF_MEANS: dict[str, Callable[[Columns], Floats]] = {
    "bias": lambda mean: mean["bias"],
    "mae": lambda mean: mean["mae"],
    "mse": lambda mean: mean["mse"],
    "rmse": lambda mean: np.sqrt(mean["mse"]),
    "ubrmse": lambda mean: np.sqrt(np.maximum(mean["mse"] - mean["bias"] ** 2, 0)),
    "pbias": lambda mean: 100 * mean["bias"] / np.abs(mean["reference_mean"]),
    "apbias": lambda mean: np.abs(100 * mean["bias"] / mean["reference_mean"]),
    "separation_km": lambda mean: mean["separation_km"],
}
NUDGE = 1e-4  # small enough to linearise a metric, and large against rounding


def is_two_sided(metric: Metric) -> bool:
    return metric.best not in (metric.lowest, metric.highest)


def compared_name(metric: Metric) -> str:
    """A metric that can miss on either side is compared by the size of its miss."""
    if not is_two_sided(metric):
        return metric.id
    return f"abs_{metric.id}" + (f"_minus_{metric.best:g}" if metric.best else "")


def direction(metric: Metric) -> int:
    """1 if a higher compared value is better, else -1."""
    return 1 if metric.best == metric.highest else -1


def estimate(
    sampler: Sampler, sample: Sample, runs: Sequence[StoredRun], level: Level, metric: Metric
) -> list[Estimate | None]:
    """One for each run; None where the metric is undefined, or needs more than the sample has."""
    used = [sample.runs[run] for run in runs]
    scores = [sampler.sums.scores[run.run_id][level].get(metric.id) for run in used]
    places = {i: s.n_points for i, s in enumerate(scores) if s and s.value is not None}
    if not places:
        return [None] * len(runs)
    # A series that is constant has no r, so a model could drop its hard places from that mean.
    by_place = metric.aggregation != "pooled" and not used[0].over_steps
    usual = sorted(places.values())[len(places) // 2] if by_place else 0
    defined = [i for i, count in places.items() if count >= MIN_SHARE * usual]
    stations = [sampler.sums.stations[used[i].run_id].get(level) for i in defined]
    found = None
    with np.errstate(all="ignore"):
        if sample.is_whole and all(stations):
            found = over_stations([table for table in stations if table], metric)
        in_steps = metric.id in (TESTED_OVER_TIME if sample.is_whole else OF_MEANS)
        if found is None and (in_steps or (metric.id in OF_TERMS and used[0].over_steps)):
            steps = sampler.steps(sample, runs, level)
            by_start = used[0].is_forecast and used[0].kind == "grid"
            found = over_time([steps[i] for i in defined], metric.id, by_start=by_start)
    if found is None and sample.is_whole:
        values = [s.value for i in defined if (s := scores[i]) and s.value is not None]
        if by_place and len(defined) > 1:
            values = _on_shared_places(sampler, [used[i] for i in defined], level, metric, values)
        found = [Estimate(value) for value in values]
    by_index = dict(zip(defined, found or (), strict=bool(found)))
    return [as_compared(by_index.get(i), metric) for i in range(len(runs))]


def _on_shared_places(
    sampler: Sampler, runs: Sequence[StoredRun], level: Level, metric: Metric, own: list[float]
) -> list[float]:
    """Equal counts of places need not be the same places, but are all that a pruned run has."""
    scores = [sampler.sums.scores[run.run_id][level] for run in runs]
    counts = {score[metric.id].n_points for score in scores}
    if counts == {scores[0]["n"].n_points}:
        return own
    shared = sampler.sums.on_shared_places(runs, level, metric)
    return own if not shared and len(counts) == 1 else shared


def over_time(tables: Sequence[Columns], metric_id: str, *, by_start: bool) -> list[Estimate]:
    """From steps that lie side by side. `by_start` is the plain mean of each step's metric."""
    function = OF_MEANS.get(metric_id) or itemgetter(metric_id)
    by_start = by_start or metric_id == "separation_km"
    known = np.all([np.isfinite(function(table)) for table in tables], axis=0)
    if not by_start:
        known = tables[0]["weight"] > 0
    count, found = int(known.sum()), []
    for table in tables:
        rows = {name: table[name][known] for name in MEANS if name in table}
        if by_start:
            influence = function(rows)
            value = influence.sum() / count
        else:
            share = table["weight"][known] / table["weight"][known].sum()
            mean = {name: np.asarray(share @ values) for name, values in rows.items()}
            nudged = {name: mean[name] + NUDGE * share * (rows[name] - mean[name]) for name in rows}
            value = function(mean) if count else np.nan
            influence = (function(nudged) - value) * count / NUDGE
        if metric_id not in (*TESTED_OVER_TIME, *OF_TERMS):
            found.append(Estimate(float(value)))
        elif count < inference.FEWEST_STEPS:
            found.append(Estimate(float(value), TOO_SHORT))
        else:
            noise = inference.cosine_noise(influence)
            found.append(Estimate(float(value), COSINE_TEST, noise, noise.size))
    return found


def over_stations(tables: Sequence[Columns], metric: Metric) -> list[Estimate] | None:
    """By resampling the stations at which every run's metric is defined, if there are enough."""
    tables = on_common_keys(tables)
    of_means = metric.aggregation == "pooled" and metric.id in OF_MEANS
    if metric.id not in tables[0] or (
        metric.aggregation == "pooled" and metric.sql and not of_means
    ):
        return None
    known = np.all([np.isfinite(table["mse" if of_means else metric.id]) for table in tables], 0)
    count = int(known.sum())
    if count < inference.FEWEST_STATIONS:
        return None
    taken, found = inference.station_counts(count), []
    for table in tables:
        rows = {name: values[known] for name, values in table.items()}
        weight = rows["weight" if metric.aggregation == "pooled" else "place_weight"]
        names = [name for name in MEANS if name in rows] if of_means else [metric.id]
        *sums, total = (taken @ np.column_stack([*(weight * rows[n] for n in names), weight])).T
        means = {name: own / total for name, own in zip(names, sums, strict=True)}
        if of_means:
            values = OF_MEANS[metric.id](means)
        elif metric.id in COUNTS:
            values = taken @ rows[metric.id]
        elif metric.aggregation == "median":
            values = np.median(rows[metric.id][inference.station_draws(count)], axis=1)
        else:
            values = means[metric.id]
        noise = inference.bootstrap_noise(values[1:], count)
        found.append(Estimate(float(values[0]), BOOTSTRAP, noise, count - 1))
    return found


def as_compared(found: Estimate | None, metric: Metric) -> Estimate | None:
    if found is None or not np.isfinite(found.value):
        return None
    if found.noise is not None and not np.isfinite(found.noise).all():
        found = Estimate(found.value)
    if not is_two_sided(metric):
        return found._replace(is_size=metric.best == 0 and metric.unit in ("variable", "squared"))
    miss = found.value - (metric.best or 0)
    noise = found.noise if found.noise is None or miss >= 0 else -found.noise
    return found._replace(value=abs(miss), noise=noise)
