"""Gather what is measured of a plan's pairs into the tables of a run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from strandline.catalog.registry.plausible import check_plausible
from strandline.catalog.space import Floats, Stations
from strandline.common import mapped_pages
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.common.schema import Run
from strandline.evaluator.error_maps import ErrorMap
from strandline.evaluator.execution.scratch import Scratch, SpillFile
from strandline.evaluator.findings import findings_of
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.pairs import LayerDay, Pairs
from strandline.evaluator.plan import Plan
from strandline.evaluator.statistics import moments
from strandline.evaluator.statistics.statistic import Columns, Statistic, Tables
from strandline.evaluator.statistics.sums import Sums, combined
from strandline.evaluator.tables import concatenated, exclusions, joined_columns, table, taken
from strandline.evaluator.variables import TRAJECTORY


class Measurement(NamedTuple):
    """What the statistics make of one block of pairs. Only this returns from a cluster."""

    layer_day: LayerDay
    by_step: Sums
    by_place: Sums | None
    rows: Sequence[Tables]


@dataclass(frozen=True, eq=False)
class Measurer:
    """Applies those of a plan's statistics whose `needs` are met by the blocks that it is given."""

    statistics: Sequence[Statistic]
    meets: tuple[str, ...]
    error_map: ErrorMap | None

    def __call__(self, pairs: Pairs) -> Measurement:
        active = [one if one.needs in self.meets else Statistic() for one in self.statistics]
        by_step, by_place = (
            Sums(pairs.times.stored_as, [one.by_step(pairs) for one in active]),
            None,
        )
        if self.error_map and self.error_map.keeps(pairs.layer_day.lead_day):
            bands = [_by_place(mapped, active) for mapped in self.error_map.on_map(pairs)]
            by_place = combined(bands, active) if bands[1:] else bands[0]
        return Measurement(pairs.layer_day, by_step, by_place, [one.rows(pairs) for one in active])


def _by_place(pairs: Pairs, statistics: Sequence[Statistic]) -> Sums:
    assert pairs.places.points is not None
    return Sums(pairs.places.points, [one.by_place(pairs) for one in statistics])


class Accumulator:
    """Merges one plan's measurements. Threads may add different layers or tiles at once."""

    def __init__(self, plan: Plan, scratch: Scratch) -> None:
        self.plan = plan
        self.error: StrandlineError | None = None
        self.reused_steps: dict[LayerDay, Columns] = {}  # rows of an earlier run
        self.fingerprints: dict[tuple[int, int | None], str | None] = {}  # by time and lead day
        self.postponed: list[Callable[[], None]] = []  # what adds its last rows, when it is run
        self._spill, self._on_disk = SpillFile(scratch), SpillFile(Scratch(0, scratch.folder))
        self._steps: dict[tuple[LayerDay, tuple[bool, ...]], list[Sums]] = defaultdict(list)
        self._tables: list[tuple[Any, str, LayerDay, Callable[[], pa.Table]]] = []
        self._patterns: dict[LayerDay, dict[int, Floats]] = defaultdict(dict)
        self._stations: dict[str | None, set[int]] = defaultdict(set)  # that have pairs
        self._cycles: list[Columns] = []

    def add_steps(self, layer_day: LayerDay, parts: Sequence[Sums]) -> None:
        """Sums add up in the order in which they are given, so every run has the same last bit."""
        sums = combined(parts, self.plan.statistics) if parts[1:] else parts[0]
        self._steps[layer_day, tuple(map(bool, sums.states))].append(sums)

    def add_rows(
        self,
        layer_day: LayerDay,
        all_tables: Iterable[Tables],
        order: int = 0,
        *,
        to_disk: bool = False,
    ) -> None:
        for name, columns in (item for tables in all_tables for item in tables.items()):
            has_pairs = np.asarray(columns.get("n", 1)) > 0
            only = None if has_pairs.all() else np.flatnonzero(has_pairs)
            rows = table(_layer_day_columns(layer_day) | columns, only)
            self.add_table(name, rows, layer_day, order, to_disk=to_disk)
            if name == "curves":
                self._cycles.append(columns)

    def add_table(
        self, name: str, rows: pa.Table, layer_day: LayerDay = LayerDay(), order: int = 0,
        *, to_disk: bool = False,
    ) -> None:  # fmt: skip
        """`to_disk` is for rows that would wait in memory beside the fields being read."""
        if len(rows):
            kept = (self._on_disk if to_disk else self._spill).keep_table(rows)
            self._tables.append(((_rank(layer_day), order), name, layer_day, kept))

    def add_places(
        self, layer_day: LayerDay, sums: Sums, error_map: ErrorMap, tile: int = 0
    ) -> None:
        """The sums must be complete: each place is given once."""
        rows = error_map.rows(sums.items)
        both = zip(self.plan.statistics, sums.states, strict=True)
        found = [statistic.place_tables(state, rows) for statistic, state in both]
        points = _side_by_side([rows.columns, *(tables.pop("points", {}) for tables in found)])
        self.add_rows(layer_day, [{"points": points}, *found], tile)
        if "station" in points:
            self._stations[layer_day.layer].update(sums.items[points["n"] > 0].tolist())
        is_equal = error_map.matcher.options.rules.spatial_weights == "equal"
        if layer_day.lead_day is None and (is_equal or "station" not in points):
            means = points["model_mean"][None], points["reference_mean"][None]
            weight = np.sign(points["place_weight"]) if is_equal else points["place_weight"]
            self._patterns[layer_day][tile] = moments.by_row(*means, weight)

    def so_far(
        self, layer_days: Collection[LayerDay]
    ) -> tuple[list[tuple[LayerDay, Sums]], list[tuple[LayerDay, str, pa.Table]]]:
        """What was added of these layers: the sums by step, and the rows of each table."""
        steps, rows = [], []
        for layer_day in layer_days:
            parts = [
                sums for (own, _), some in self._steps.items() if own == layer_day for sums in some
            ]
            if parts:
                steps.append((layer_day, combined(parts, self.plan.statistics)))
            pieces = ((name, load()) for _, name, own, load in self._tables if own == layer_day)
            rows += [(layer_day, name, whole) for name, whole in concatenated(pieces).items()]
        return steps, rows

    def run(self) -> Run:
        if self.error:
            raise self.error
        while self.postponed:
            self.postponed.pop()()
        plan, steps = self.plan, self._step_columns()
        paired = {
            layer_day: taken(own, np.flatnonzero(own["n"]))
            for layer_day, own in steps.items()
            if own["n"].any()
        }
        self._check(steps, paired)
        if steps:
            self.add_table("steps", _table_of_steps(steps, has_pairs=bool(paired)))
        tables = concatenated(self._pieces())
        for statistic in plan.statistics:
            tables |= statistic.finished(tables)
        tables |= exclusions(plan.layers_left_out, self._stations_left_out())
        tables |= findings_of(plan, paired, self._cycles)
        sample = [plan.header.get("step"), *self._climatology_periods()]
        for layer_day, own in paired.items():
            sample += [
                layer_day.layer,
                layer_day.lead_day,
                own["time"].tobytes(),
                own["valid_hash"].tobytes(),
            ]
            sample += _reference_stamp(own)
        header = plan.header | self._period(paired) | {"sample_id": digest(*sample)}
        header["is_forecast"] = header["is_forecast"] or any(
            layer_day.lead_day for layer_day in steps
        )
        return Run(header, tables)

    def _step_columns(self) -> dict[LayerDay, Columns]:
        """The rows of the table "steps" by layer and lead day, in time order."""
        statistics, of_layer_day = self.plan.statistics, defaultdict(list)
        for (layer_day, _), parts in self._steps.items():
            of_layer_day[layer_day].append(combined(parts, statistics))
        found = {layer_day: [columns] for layer_day, columns in self.reused_steps.items()}
        for layer_day, passes in of_layer_day.items():
            passes.sort(key=lambda one: one.items.size)  # a pass over whole planes has all steps
            if not any("moments" in state for one in passes for state in one.states):
                continue
            sums = combined([one.at_items(passes[0].items) for one in passes], statistics)
            both = zip(statistics, sums.states, strict=True)
            tables = [
                statistic.step_tables(state, sums.items) for statistic, state in both if state
            ]
            own = _side_by_side([one.pop("steps", {}) for one in tables])
            self.add_rows(layer_day, tables)
            own["time"], lost = sums.items.astype("datetime64[s]"), own.pop("missing_weight")
            expected = lost + own["place_weight"]
            own["missing_fraction"] = lost / np.where(expected > 0, expected, np.nan)
            if self.fingerprints:
                known = self.fingerprints.get
                days = 86400 * ((layer_day.lead_day or 1) - 1)  # a Class 4 file goes by valid day
                own["fingerprint"] = [
                    known((time, layer_day.lead_day)) or known((time + days, None))
                    for time in sums.items.tolist()
                ]
            if self.plan.variable.id == TRAJECTORY:
                own["extra"] = own.get("extra", {}) | {"separation_km": own["model_mean"]}
            found.setdefault(layer_day, []).append(own)
        joined = {
            layer_day: joined_columns(found[layer_day]) for layer_day in sorted(found, key=_rank)
        }
        return {layer_day: taken(own, np.argsort(own["time"])) for layer_day, own in joined.items()}

    def _check(self, steps: dict[LayerDay, Columns], paired: dict[LayerDay, Columns]) -> None:
        if not self.plan.matchers:
            return
        first = self.plan.matchers[0]
        if (
            first.kind == "observations"
            and not paired
            and any(s["missing"].any() for s in steps.values())
        ):
            raise StrandlineError(
                f"{first.model.dataset} has no value at any place and depth of "
                f"{first.reference.dataset}. Check their positions with `strandline show`."
            )
        if not paired:
            return
        for name, side in (("reference", first.reference), ("model", first.model)):
            low, high, means = (
                np.concatenate([own[f"{name}_{what}"] for own in paired.values()])
                for what in ("min", "max", "mean")
            )
            if np.isinf([low, high]).any():
                raise StrandlineError(f"{side.dataset}: {side.variable.id} has infinite values.")
            if first.has_own_values:
                check_plausible(side, float(low.min()), float(high.max()), float(np.median(means)))

    def _pieces(self) -> Iterable[tuple[str, pa.Table]]:
        patterns = {
            layer_day: _spatial_pattern(tiles) for layer_day, tiles in self._patterns.items()
        }
        for _, name, layer_day, load in sorted(self._tables, key=lambda entry: entry[0]):
            rows = load()
            if name == "points":
                for column, value in patterns.get(layer_day, {}).items():
                    rows = rows.append_column(column, table({column: np.full(len(rows), value)})[0])
            yield name, rows
            mapped_pages.release()

    def _stations_left_out(self) -> dict[tuple[str | None, str], str]:
        reasons = {}
        for matcher in self.plan.on_fixed_places:
            space, known = matcher.places.space, matcher.places.reasons
            if not isinstance(space, Stations):
                continue
            for layer_day, inside in matcher.layers.items():
                own = np.arange(space.size) if inside is None else np.flatnonzero(inside)
                scored = self._stations[layer_day.layer] if matcher in self.plan.maps else own
                for point in np.setdiff1d(own, [*scored]):
                    reasons[layer_day.layer, space.ids[point]] = _why_no_pairs(matcher)
            layer_of = {station: layer for layer, station in reasons}
            only = next(iter(matcher.layers)).layer if len(matcher.layers) == 1 else None
            reasons |= {(only or layer_of.get(id), id): why for id, why in known.items()}
        return dict(sorted(reasons.items(), key=lambda item: item[0][1]))

    def _climatology_periods(self) -> list[tuple[int, int]]:
        matchers = [one for one in self.plan.on_fixed_places if one.steps.is_climatology]
        return sorted({each.period for one in matchers for each in one.alignments})

    def _period(self, paired: dict[LayerDay, Columns]) -> dict[str, datetime | None]:
        """From the first step that has a pair to the end of the last."""
        ends = []
        for layer_day, own in paired.items():
            first, last = own["time"][[0, -1]].astype(np.int64).tolist()
            ends.append(self.plan.matchers[0].valid_period(first, last, layer_day.lead_day))
        return {
            "period_start": as_datetime(min(start for start, _ in ends)) if ends else None,
            "period_end": as_datetime(max(end for _, end in ends)) if ends else None,
        }


def _rank(layer_day: LayerDay) -> tuple[float, str, int]:
    return layer_day.depth or 0, layer_day.layer or "", layer_day.lead_day or 0


def _layer_day_columns(layer_day: LayerDay) -> Columns:
    lead_day = layer_day.lead_day and np.int32(layer_day.lead_day)
    return {"layer": layer_day.layer, "depth": layer_day.depth, "lead_day": lead_day}


def _table_of_steps(steps: dict[LayerDay, Columns], *, has_pairs: bool) -> pa.Table:
    """All at once: a table for each layer and lead day of a forecast would be slow."""
    kept = []
    for own in steps.values():
        has_any = (own["n"] > 0) | (own["missing"] > 0)
        # In a run without pairs, an empty layer keeps its rows, so that its scores say so.
        kept.append(has_any if has_pairs or has_any.any() else ~has_any)
    layer_days = [
        layer_day for layer_day, own in zip(steps, kept, strict=True) for _ in range(own.size)
    ]
    columns = {
        "layer": [layer_day.layer for layer_day in layer_days],
        "depth": np.array([layer_day.depth for layer_day in layer_days], float),
        "lead_day": np.array([layer_day.lead_day for layer_day in layer_days], float),
    }
    columns |= joined_columns([*steps.values()])
    return table(columns, np.flatnonzero(np.concatenate(kept)))


def _side_by_side(all_columns: Sequence[Columns]) -> Columns:
    """The columns that several statistics give for the same rows."""
    extra = {name: own for columns in all_columns for name, own in columns.get("extra", {}).items()}
    return {name: own for columns in all_columns for name, own in columns.items()} | {
        "extra": extra
    }


def _spatial_pattern(tiles: dict[int, Floats]) -> dict[str, float]:
    """How the two time-mean fields agree across cells."""
    across = moments.base_columns(moments.merge(*(tiles[tile] for tile in sorted(tiles))))
    (r,), (model_sd,), (reference_sd,) = (across[n] for n in ("r", "model_sd", "reference_sd"))
    return {"spatial_r": r, "spatial_sd_ratio": np.nan if np.isnan(r) else model_sd / reference_sd}


def _why_no_pairs(matcher: FixedPlaces) -> str:
    reason = "no step has a value on both sides"
    if any(not isinstance(side.field.space, Stations) for side in matcher.ground.sides):
        reason = f"its cell is empty, or {reason}"
    if years := matcher.options.min_years:
        reason += f", or its pairs span fewer than {years:g} years"
    if matcher.is_detided:
        reason += ", or its pairs are too few to tell the tide"
    return reason


def _reference_stamp(steps: Columns) -> list[str]:
    """The size of the reference's values, past rounding: a revised one is another sample."""
    mean, deviation = (np.abs(steps[f"reference_{name}"]).sum() for name in ("mean", "sd"))
    return [f"{mean + deviation:.5e}", f"{deviation / (mean + deviation or 1):.6f}"]


def as_datetime(seconds: int) -> Any:
    """Python's dates begin with the year 1; a model's may not."""
    return max(np.datetime64(int(seconds), "s"), np.datetime64("0001-01-01T00:00:00")).item()
