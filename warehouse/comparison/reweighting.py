"""The noise of any metric of sums, found by weighting time by cosines and scoring again.

This is a block bootstrap with a few fixed weightings in place of many random ones. The record is
scored once as it is, and then for each cosine c with the weights 1 + c and 1 - c. For a mean,
half the gap between the two is exactly the noise that `inference` takes from the steps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from strandline.metrics import Metric
from strandline.warehouse.aggregate import COUNTS, SIDES, pooled_terms, value_of
from strandline.warehouse.comparison.inference import Cosines
from strandline.warehouse.comparison.sums import Columns, Floats
from strandline.warehouse.sql_text import identifier, literals

AMPLITUDE = 0.9  # of the cosines: below 1, so that no block drops out


class Reweighted(NamedTuple):
    """`columns` holds the statistics, or metrics, of [weighting, place].

    Weighting 0 is the record as it is. Those with each cosine added follow, and then those with
    it subtracted. `weight` is each place's, times the mean weighting of its own steps: a short
    record lies on one flank of a slow cosine, so it moves as a whole.
    """

    key: Floats
    weight: Floats
    columns: Columns
    scale: Floats  # of the cosines


def reweighted(
    rows: Columns, steps: Floats, cosines: Cosines, terms: Sequence[str], *, by_place: bool
) -> Reweighted:
    """Pool rows of statistics under the cosines, for each place or all together.

    A row's `key` is the time at which it starts, and `steps` are the times of the record's steps.
    """
    times, first, block = np.unique(rows["key"], return_index=True, return_inverse=True)
    edges = np.append(np.searchsorted(steps, times), steps.size)
    waves = AMPLITUDE * cosines.over(cosines.edges[edges])
    weighting = 1 + np.vstack([np.zeros(times.size), waves, -waves])
    places = rows["place"] if by_place else np.zeros(block.size)
    keys, anchor, place = np.unique(places, return_index=True, return_inverse=True)
    cell = block * keys.size + place

    def by_block(values: Floats) -> Floats:
        sums = np.bincount(cell, values, times.size * keys.size)
        return np.asarray(sums, float).reshape(times.size, keys.size)

    weight = rows["time_weight" if by_place else "weight"]
    total = weighting @ by_block(weight)

    def mean(values: Floats) -> Floats:
        return weighting @ by_block(weight * values) / total

    # Measured from a value of the place's own, squares do not cancel and a constant gives 0.
    spreads = {"model_mean": "model_sd", "reference_mean": "reference_sd", "bias": "ubrmse"}
    offset = {name: rows[name] - rows[name][anchor][place] for name in spreads}
    shift = {name: mean(offset[name]) for name in spreads}
    found = {name: mean(rows[name]) for name in ("mae", "reference_negative_mean", *terms)}
    for name, spread in spreads.items():
        found[name] = rows[name][anchor] + shift[name]
        variance = mean(rows[spread] ** 2 + offset[name] ** 2) - shift[name] ** 2
        found[spread] = np.sqrt(np.maximum(variance, 0))
    within = np.nan_to_num(rows["r"]) * rows["model_sd"] * rows["reference_sd"]
    covariance = mean(within + offset["model_mean"] * offset["reference_mean"])
    covariance -= shift["model_mean"] * shift["reference_mean"]
    scale = found["model_sd"] * found["reference_sd"]
    found["r"] = np.clip(covariance / np.where(scale > 0, scale, np.nan), -1, 1)
    found |= {name: weighting @ by_block(rows[name]) for name in COUNTS if name in rows}
    found["time_weight"] = np.zeros_like(total)  # a record in blocks is no map without time
    if not by_place:
        return Reweighted(keys, np.ones_like(total), found, cosines.scale)

    for side in SIDES:
        found |= _cycle(
            side, weighting, rows["month"][first], by_block(weight),
            by_block(weight * offset[f"{side}_mean"]), found[f"{side}_sd"],
        )  # fmt: skip
    found["phase_shift"] = found.pop("model_peak") - found.pop("reference_peak")
    place_weight = rows["place_weight"][anchor]
    found |= _pattern(found, place_weight)
    return Reweighted(keys, place_weight * total / total[0], found, cosines.scale)


def _cycle(
    side: str, weighting: Floats, month: Floats, weight: Floats, sums: Floats, sd: Floats
) -> Columns:
    """The peak and range of the calendar-month means, and the spread about them."""
    in_month = weighting * (month == np.arange(1, 13)[:, None, None])  # [month, weighting, block]
    totals = in_month @ weight
    means = in_month @ sums / totals
    share = totals / totals.sum(axis=0)
    between = np.nansum(share * (means - np.nansum(share * means, axis=0)) ** 2, axis=0)
    amplitude = np.ptp(means, axis=0)
    repeats = (in_month[:, 0] @ (weight > 0) > 1).any(axis=0)
    return {
        f"{side}_amplitude": amplitude,
        f"{side}_peak": np.where(amplitude > 0, means.argmax(axis=0), np.nan),
        f"{side}_iav": np.where(repeats, np.sqrt(np.maximum(sd**2 - between, 0)), np.nan),
    }


def _pattern(found: Columns, weight: Floats) -> Columns:
    """How the two time-mean fields agree, repeated for each place."""
    share = weight / weight.sum()
    s, o = (found[f"{side}_mean"] - (found[f"{side}_mean"] @ share)[:, None] for side in SIDES)
    model_sd, reference_sd = np.sqrt(s**2 @ share), np.sqrt(o**2 @ share)
    pattern = {
        "spatial_r": (s * o) @ share / (model_sd * reference_sd),
        "spatial_sd_ratio": model_sd / reference_sd,
    }
    return {name: np.broadcast_to(values[:, None], s.shape) for name, values in pattern.items()}


def with_metrics(
    connection: DuckDBPyConnection, samples: Sequence[Reweighted], metrics: Sequence[Metric]
) -> list[Reweighted]:
    """The metrics in place of the statistics. SQL finds them, as it does every score."""
    stacked = {
        name: np.concatenate([sample.columns[name].ravel() for sample in samples])
        for name in samples[0].columns
    }
    connection.register(
        "reweighted", {name: np.where(np.isfinite(v), v, np.nan) for name, v in stacked.items()}
    )
    terms = list(pooled_terms(metrics))
    extra = f", MAP({literals(terms)}, [{', '.join(map(identifier, terms))}]) AS extra"
    values = (f"coalesce(({value_of(m)})::DOUBLE, 'NaN') AS {identifier(m.id)}" for m in metrics)
    found = connection.execute(
        f"SELECT {', '.join(values)} FROM (SELECT * {extra if terms else ''} FROM reweighted)"
    ).fetchnumpy()
    ends = np.cumsum([sample.weight.size for sample in samples])
    return [
        sample._replace(
            columns={
                name: np.reshape(column[end - sample.weight.size : end], sample.weight.shape)
                for name, column in found.items()
            }
        )
        for sample, end in zip(samples, ends, strict=True)
    ]


def headline_moves(values: Floats, weight: Floats, aggregation: str) -> Floats:
    """How far each cosine moves the mean or median over places of `values` [weighting, place]."""
    values = np.where(np.isfinite(values), values, values[0])
    if aggregation == "median":
        headlines = _weighted_medians(values, weight / weight[0])
    else:
        headlines = np.average(values, axis=1, weights=weight)
    added, subtracted = np.split(headlines[1:], 2)
    return (added - subtracted) / (2 * AMPLITUDE)


def _weighted_medians(values: Floats, weight: Floats) -> Floats:
    """Of each row. They are interpolated, so they move smoothly with the weights."""
    order = np.argsort(values, axis=1)
    values, weight = (np.take_along_axis(array, order, 1) for array in (values, weight))
    middles = (np.cumsum(weight, axis=1) - weight / 2) / weight.sum(axis=1, keepdims=True)
    return np.array([np.interp(0.5, *row) for row in zip(middles, values, strict=True)])
