"""Look at the pairs for signs that a file was misread.

A bad model can give the same signs, so none of them stops a run. They are printed and stored.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from strandline.catalog.records import IS_EMPTY
from strandline.catalog.registry.plausible import beyond_valid_range
from strandline.catalog.space import Floats, Stations
from strandline.evaluator.pairs import Level
from strandline.evaluator.plan import Plan
from strandline.evaluator.statistics.statistic import Columns
from strandline.evaluator.tables import table

_FEWEST_STEPS = 12
_FACTORS = {
    10: "cm as mm", 12.011: "grams as moles of carbon", 24: "a rate per hour as one per day",
    28.94: "mm a day as W m-2", 30.44: "a monthly total as a daily rate",
    35.31: "cubic feet as cubic metres", 100: "a percentage as a fraction, or cm as m",
    365.25: "a yearly total as a daily rate", 1000: "g as kg, or mm as m",
    3600: "a rate per hour as one per second", 86400: "a rate per day as one per second",
    44.01 / 12.011: "a mass of CO2 as one of carbon", 1 / 0.3048: "feet as metres",
}  # fmt: skip
# These follow the sun closely enough that their mean day peaks near noon.
_SUNLIT = {
    "downward_shortwave",
    "net_shortwave",
    "net_radiation",
    "latent_heat",
    "sensible_heat",
    "gpp",
}
_FAR_FROM_NOON = 4  # hours


class Finding(NamedTuple):
    kind: str
    message: str
    remedy: str


def findings_of(
    plan: Plan, steps: Mapping[Level, Columns], cycles: Sequence[Columns]
) -> dict[str, pa.Table]:
    """The table "findings", from the top layer's first lead day and the stations' mean days."""
    if not steps or plan.request.model.entry.role == "baseline":
        return {}
    top = next(iter(steps.values()))
    found = [*_of_scale(plan, top), *_of_lag(plan, top), *_of_daily_peak(plan, cycles)]
    found += [*_of_valid_range(plan, steps.values()), *_of_empty_files(plan)]
    columns = {name: [getattr(one, name) for one in found] for name in Finding._fields}
    return {"findings": table(columns)} if found else {}


def _names(plan: Plan) -> tuple[str, str, str]:
    return plan.request.model.label, plan.request.reference.label, plan.variable.id


def _of_valid_range(plan: Plan, levels: Collection[Columns]) -> Iterator[Finding]:
    lowest = min(float(steps["model_min"].min()) for steps in levels)
    highest = max(float(steps["model_max"].max()) for steps in levels)
    if message := beyond_valid_range(plan.matchers[0].model, lowest, highest):
        remedy = "See if the run blew up. If the values mark gaps, ingest it with --set missing=."
        yield Finding("valid range", message, remedy)


def _of_empty_files(plan: Plan) -> Iterator[Finding]:
    reference = plan.request.reference
    if names := [name for name, why in reference.index.skipped.items() if why == IS_EMPTY]:
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
        message = f"{reference.label} was scored without its empty files: {listed}."
        yield Finding("empty file", message, "Evaluate again once they are filled.")


def _of_scale(plan: Plan, steps: Columns) -> Iterator[Finding]:
    """Both sides vary together, but one is the other times -1 or a unit's factor."""
    weight = steps["place_weight"] * steps["time_weight"]
    if steps["n"].sum() < _FEWEST_STEPS or not weight.sum() > 0:
        return
    s, o = (np.average(steps[f"{side}_mean"], weights=weight) for side in ("model", "reference"))
    ds, do = steps["model_mean"] - s, steps["reference_mean"] - o
    within = np.nan_to_num(steps["r"]) * steps["model_sd"] * steps["reference_sd"]
    squares = steps["model_sd"] ** 2 + ds**2, steps["reference_sd"] ** 2 + do**2, within + ds * do
    model, reference, covariance = (np.average(own, weights=weight) for own in squares)
    if not (model > 0 and reference > 0):
        return
    r, size = covariance / np.sqrt(model * reference), np.sqrt((model + s**2) / (reference + o**2))
    name, other, variable = _names(plan)
    if r < -0.5 and (s * o < 0 or (s**2 < model and o**2 < reference)):
        yield Finding(
            "reversed sign",
            f"{variable} of {name} runs opposite to that of {other} (r = {r:.2f}).",
            f"If one counts the other way, ingest it with --replace --variable {variable}=-NAME.",
        )
    ratio, spread = max(size, 1 / size), np.sqrt(model / reference)
    factor = min(_FACTORS, key=lambda known: abs(np.log(ratio / known)))
    slack = np.log(1.1 if factor < 5 else 1.5)
    if abs(r) > 0.5 and abs(np.log(ratio / factor)) < slack and abs(np.log(spread / size)) < 0.7:
        yield Finding(
            "unit factor",
            f"{variable} of {name} is {size:.3g} times that of {other}, which is near the factor "
            f"of {factor:.5g} that comes of labelling {_FACTORS[factor]}.",
            f"Check both units with `strandline show`, and mend one with --unit {variable}=UNIT.",
        )


def _of_lag(plan: Plan, steps: Columns) -> Iterator[Finding]:
    """The changes of the mean over all places agree far better one step apart."""
    spacing = np.diff(steps["time"].astype(np.int64))
    if spacing.size < _FEWEST_STEPS or plan.header["is_forecast"] or not plan.on_fixed_places:
        return
    usual = spacing < 1.2 * np.median(spacing)
    s, o = (
        np.where(usual, np.diff(steps[f"{side}_mean"]), np.nan) for side in ("model", "reference")
    )
    name, other, variable = _names(plan)
    together = _correlation(s, o)
    for way, shifted in (
        ("later", _correlation(s[1:], o[:-1])),
        ("earlier", _correlation(s[:-1], o[1:])),
    ):
        if shifted > 0.8 and 1 - shifted < (1 - together) / 3 and shifted - together > 0.01:
            yield Finding(
                "lag",
                f"{variable} of {name} comes one step ({plan.header['step']}) {way} than that of "
                f"{other}: its changes correlate {shifted:.2f} so, and {together:.2f} as paired.",
                "If one side stamps its means at their end, ingest it with --time-label end.",
            )


def _correlation(first: Floats, second: Floats) -> float:
    both = np.isfinite(first + second)
    if both.sum() < _FEWEST_STEPS - 2 or not (first[both].std() and second[both].std()):
        return np.nan
    return float(np.corrcoef(first[both], second[both])[0, 1])


def _of_daily_peak(plan: Plan, cycles: Sequence[Columns]) -> Iterator[Finding]:
    """A clock that is taken for UTC though it is local, or the reverse, moves the mean day."""
    space = plan.on_fixed_places[0].places.space if cycles else None
    if plan.variable.id not in _SUNLIT or not isinstance(space, Stations):
        return
    lon_of = dict(zip(space.ids, space.lon, strict=True))
    half_step = plan.on_fixed_places[0].steps.step.length / 7200
    for side, dataset in zip(("model", "reference"), _names(plan), strict=False):
        peaks = {}
        for columns in cycles:
            (ids, codes), (curves, kinds) = columns["station"], columns["curve"]
            is_hour = np.array(curves)[kinds] == "hour"
            for code in np.unique(codes[is_hour]):
                own = is_hour & (codes == code)
                hours = columns["position"][own] + half_step + lon_of[ids[code]] / 15
                peaks[ids[code]] = _peak_hour(hours, columns[f"{side}_value"][own])
        far = {id: hour for id, hour in peaks.items() if abs(hour - 12) > _FAR_FROM_NOON}
        for station, hour in list(far.items())[:1]:
            yield Finding(
                "daily peak",
                f"{plan.variable.id} of {dataset} peaks far from solar noon at {len(far)} of "
                f"{len(peaks)} stations: at {station}, around {hour:.0f}:00 in solar time.",
                "If its times are local, ingest it with --utc-offset HOURS; if UTC, with 0.",
            )


def _peak_hour(hours: Floats, values: Floats) -> float:
    """Of the daily harmonic; NaN unless it is clear, and the hours go round the clock."""
    turn = np.exp(2j * np.pi * hours / 24)
    if hours.size < 4 or not abs(turn.mean()) < 0.2:
        return np.nan
    wave = np.mean((values - values.mean()) * turn)
    is_clear = 2 * abs(wave) ** 2 > 0.5 * values.var() > 0
    return float(np.angle(wave) / np.pi * 12 % 24) if is_clear else np.nan
