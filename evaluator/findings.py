"""Look at the pairs for signs that a file was misread.

A bad model can give the same signs, so none of them stops a run. They are printed and stored.

A file that cannot be read may be the newest, until another follows it both by name and by the time
it was written.

Absent chunks of a Zarr store are no finding where they are blank at every step, as land is. Of a
remote store, only those that read as a number are noted.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from strandline.catalog.calendars import DAY
from strandline.catalog.records import IS_CUT_SHORT, IS_EMPTY
from strandline.catalog.registry.plausible import beyond_valid_range
from strandline.catalog.space import Floats, Stations
from strandline.catalog.variable import Variable
from strandline.common.names import first_few
from strandline.common.schema import AWAITED_FILE
from strandline.evaluator.pairs import LayerDay
from strandline.evaluator.plan import Plan
from strandline.evaluator.statistics.statistic import Columns
from strandline.evaluator.tables import table
from strandline.evaluator.variables import ICE, inputs_of

_FEWEST_STEPS = 12
_MANY_STEPS = 500  # among which even a modest correlation is no chance
_STEPS_SHIFTED = 20_000  # the first of a record, which tell a lag as well as all
# Slips of unit: a pattern of the variable's id, substance and unit; the factor; what was mixed up.
_SLIPS = (
    (r"\[C\]", 12.011, "grams and moles of carbon"),
    (r"\[C\]", 44.01 / 12.011, "a mass of CO2 and one of carbon"),
    (r"latent|evapo|transp", 28.94, "mm a day and W m-2"),
    (r"W m-2", 1e6 / 86400, "MJ m-2 a day and W m-2"),
    (r"day-1", 24, "a rate per hour and one per day"),
    (r"day-1", 30.44, "a monthly total and a daily rate"),
    (r"day-1", 365.25, "a yearly total and a daily rate"),
    (r"(day|s)-1|W m-2", 3600, "an hour and a second"),
    (r"(day|s)-1|W m-2", 86400, "a day and a second"),
    (r"m3 s-1", 35.31, "cubic feet and cubic metres"),
    (r"\] mm", 25.4, "inches and mm"),
    (r"\] m$", 1 / 0.3048, "feet and metres"),
    (r"\] m s-1", 3.6, "km/h and m/s"),
    (r"\] (mm|Pa)", 10, "cm and mm, or hPa and kPa"),
    (r"\] (1|m|m s-1|m3 m-3|Pa)$", 100, "a percentage and a fraction, cm and m, or hPa and Pa"),
    (r"", 1000, "g and kg, mm and m, or litres and m3"),
)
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
    """A doubt about a run's inputs, and what to do about it. It changes no score."""

    kind: str
    message: str
    remedy: str


def findings_of(
    plan: Plan, steps: Mapping[LayerDay, Columns], cycles: Sequence[Columns]
) -> dict[str, pa.Table]:
    """The table "findings", from the top layer's first lead day and the stations' mean days."""
    if not steps or plan.request.model.entry.role == "baseline":
        return {}
    top = next(iter(steps.values()))
    found = [*_of_scale(plan, top)]
    if all(one.kind != "reversed sign" for one in found):  # which also turns day into night
        found += [*_of_lag(plan, top), *_of_daily_peak(plan, cycles)]
    found += _of_valid_range(plan, steps.values()) if plan.matchers[0].has_own_values else ()
    found += [*_of_unread_files(plan), *_of_absent_chunks(plan)]
    found += _of_open_water(plan, top) if plan.matchers[0].has_own_values else ()
    columns = {name: [getattr(one, name) for one in found] for name in Finding._fields}
    return {"findings": table(columns)} if found else {}


def _names(plan: Plan) -> tuple[str, str, str]:
    return plan.request.model.label, plan.request.reference.label, plan.variable.id


def _of_valid_range(plan: Plan, layers: Collection[Columns]) -> Iterator[Finding]:
    lowest = min(float(steps["model_min"].min()) for steps in layers)
    highest = max(float(steps["model_max"].max()) for steps in layers)
    if message := beyond_valid_range(plan.matchers[0].model, lowest, highest):
        remedy = "See if the run blew up. If the values mark gaps, ingest it with --set missing=."
        yield Finding("valid range", message, remedy)


def _of_unread_files(plan: Plan) -> Iterator[Finding]:
    sides = {one.label: one for one in (plan.request.model, plan.request.reference)}
    kinds = (
        (IS_EMPTY, "empty", "Evaluate again once they are filled."),
        (IS_CUT_SHORT, "incomplete", "Evaluate again once they are copied, or copy them again."),
    )
    for (label, dataset), (reason, kind, remedy) in product(sides.items(), kinds):
        if names := [name for name, why in dataset.index.skipped.items() if why == reason]:
            message = f"{label} was scored without its {kind} files: {first_few(names, 3)}."
            if awaited := [own for own in names if PurePath(own).name in dataset.index.awaited]:
                message += f" {first_few(awaited, 3)} may hold the newest dates."
            yield Finding(AWAITED_FILE if awaited else f"{kind} file", message, remedy)


def _of_absent_chunks(plan: Plan) -> Iterator[Finding]:
    ids = {plan.request.variable, *inputs_of(plan.request.variable)}
    sides = {one.label: one.index for one in (plan.request.model, plan.request.reference)}
    for label, index in sides.items():
        stores: dict[tuple[str, str], list[str]] = {}
        for record in (record for record in index.files if record.absent_chunks):
            for array in sorted(index.arrays_of(record, ids) & record.absent_chunks.keys()):
                value = record.absent_chunks[array]
                key = array, "blank" if value == "0" and array in index.never_zero() else value
                stores.setdefault(key, []).append(PurePath(record.stat.path).name)
        for (array, value), names in stores.items():
            yield Finding(
                "absent chunks",
                f"{label} lacks chunks of {array}, which were read as {value}: "
                f"{first_few(names, 3)}.",
                f"If the values there are not all {value}, finish the copy and evaluate again.",
            )


def _of_open_water(plan: Plan, steps: Columns) -> Iterator[Finding]:
    """Ice that the other side has there would go uncharged."""
    if plan.variable.id != ICE or plan.header["kind"] != "grid":
        return
    model, reference, _ = _names(plan)
    lacks_model = steps["missing"].any() and steps["model_min"].min() > 0
    if lacks_model or steps["reference_min"].min() > 0:
        yield Finding(
            "open water",
            f"{model if lacks_model else reference} has ice in every pair. If it is blank in open "
            "water, the ice edge is not scored.",
            "Fill the water from a variable that is blank only on land, as with ingest --variable "
            f"'{ICE}=total(ice, 0 * sst)' --unit {ICE}=1 (or %).",
        )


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
    least_r = 0.3 if len(weight) >= _MANY_STEPS else 0.5
    if r < -least_r and (s * o < 0 or (s**2 < model and o**2 < reference)):
        yield Finding(
            "reversed sign",
            f"{variable} of {name} runs opposite to that of {other} (r = {r:.2f}).",
            f"If one counts the other way, ingest it with --replace --variable {variable}=-NAME.",
        )
    slips = _slips_near(plan.variable, max(size, 1 / size))
    is_proportional = abs(np.log(np.sqrt(model / reference) / size)) < 0.7
    if slips and abs(r) > least_r and is_proportional:
        yield Finding(
            "unit factor",
            f"{variable} of {name} is {size:.3g} times that of {other}, which is near the factor "
            f"between {' or between '.join(slips)}.",
            f"Check both units with `strandline show`, and mend one with --unit {variable}=UNIT.",
        )


def _slips_near(variable: Variable, ratio: float) -> list[str]:
    """Those that such a variable can suffer. An honest model may come near a small factor."""
    about = f"{variable.id} [{variable.mass_of}] {variable.unit}"
    return [
        f"{words} ({factor:.5g})"
        for pattern, factor, words in _SLIPS
        if re.search(pattern, about) and abs(np.log(ratio / factor)) < (0.2 if factor < 5 else 0.4)
    ]


def _of_lag(plan: Plan, steps: Columns) -> Iterator[Finding]:
    """The changes of the mean over all places agree far better some steps apart.

    That is one step, or in sub-daily data as many as a wrong time zone could make.
    """
    spacing = np.diff(steps["time"][:_STEPS_SHIFTED].astype(np.int64))
    if spacing.size < _FEWEST_STEPS or plan.header["is_forecast"] or not plan.on_fixed_places:
        return
    usual = spacing < 1.2 * np.median(spacing)
    s, o = (
        np.where(usual, np.diff(steps[f"{side}_mean"][:_STEPS_SHIFTED]), np.nan)
        for side in ("model", "reference")
    )
    steps_in_half_a_day = DAY // 2 // max(1, plan.on_fixed_places[0].steps.step.length)
    reach = int(np.clip(min(steps_in_half_a_day, s.size // 20), 1, 24))
    apart = {}
    for count in range(1, reach + 1):
        apart[count, "later"] = _correlation(s[count:], o[:-count])
        apart[count, "earlier"] = _correlation(s[:-count], o[count:])
    (count, way), shifted = max(apart.items(), key=lambda item: np.nan_to_num(item[1]))
    together = _correlation(s, o)
    is_copy = shifted > 0.8 and 1 - shifted < (1 - together) / 3 and shifted - together > 0.01
    # Noise in a tower's half hours keeps the correlation of their changes low, even in step.
    is_clear = s.size >= _MANY_STEPS and shifted > max(0.25, 2 * abs(together))
    if is_copy or is_clear:
        name, other, variable = _names(plan)
        yield Finding(
            "lag",
            f"{variable} of {name} comes {count} step{'s' * (count > 1)} ({plan.header['step']}) "
            f"{way} than that of {other}: its changes correlate {shifted:.2f} so, and "
            f"{together:.2f} as paired.",
            "Check with `strandline show` what each side's stamps mark and whose clock they keep. "
            "Mend one with --time-label start or end, or with --utc-offset HOURS.",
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
