"""Take in one plan's blocks of time as they are measured."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.evaluator.execution.reuse import reuse_starts
from strandline.evaluator.execution.scratch import Scratch, SpillFile
from strandline.evaluator.execution.tiles import OpenTiles, TileWork, measure_tiles
from strandline.evaluator.execution.windows import tile_width
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.time.lead_days import TimeBlock
from strandline.evaluator.pairs import LayerDay, Pairs, Times
from strandline.evaluator.results import Accumulator, Measurer
from strandline.evaluator.statistics import moments
from strandline.evaluator.statistics.statistic import Columns, Tables
from strandline.evaluator.statistics.sums import Sums, combined
from strandline.evaluator.tables import joined_columns, labelled

if TYPE_CHECKING:
    from strandline.evaluator.execution.time_order import Outcome

_MATCHUPS_AT_ONCE = 100_000


class Collector:
    """Merges a forecast's maps over its starts, and skips the starts that an earlier run has.

    Where a statistic needs whole series, it keeps the pairs of each lead day in scratch instead,
    and measures them at the end, tile by tile, as a simulation's are.
    """

    def __init__(self, accumulator: Accumulator, scratch: Scratch, *, only_planes: bool) -> None:
        self.plan = plan = accumulator.plan
        self._into, self._scratch, self._lock = accumulator, scratch, threading.Lock()
        self.keeps_pairs = plan.needs_series and not only_planes
        self._is_all = not (only_planes or self.keeps_pairs)
        self.measurers = {
            matcher: Measurer(plan.statistics, ("pairs", "planes"), plan.maps.get(matcher))
            if self._is_all
            else Measurer(plan.statistics, ("planes",), None)
            for matcher in plan.matchers
        }
        self._pairs: dict[tuple[Matcher, LayerDay], list[Pairs]] = defaultdict(list)
        self._spill, self._on_disk = SpillFile(scratch), SpillFile(Scratch(0, scratch.folder))
        self._matchups: dict[LayerDay, list[Columns]] = defaultdict(list)
        self._gathered = 0  # their rows
        self._maps: dict[LayerDay, Sums] = {}
        self._earlier: dict[LayerDay, list[Sums]] = defaultdict(list)  # past seasons and starts
        self.reused: set[int] = set()
        self._redo_maps = False
        if self._is_all:
            self.reused, restored = reuse_starts(accumulator)
            for layer_day, sums in restored:
                self._set_aside(layer_day, sums)
            self._redo_maps = bool(plan.maps and not self._earlier)
        starts = {start for matcher in plan.matchers for start in matcher.starts}
        self.todo = dict.fromkeys(starts if self._redo_maps else starts - self.reused)

    @property
    def bytes_of_maps(self) -> int:
        total = 0
        if self._is_all:
            for matcher, own in self.plan.maps.items():
                days = {block.lead_day for blocks in matcher.starts.values() for block in blocks}
                total += 8 * moments.SIZE * own.size * sum(map(own.keeps, days))
        return total

    def blocks(self, matcher: Matcher, start: int) -> list[TimeBlock]:
        """Those to measure. Of a reused start, only the days of maps that could not be restored."""
        blocks, own = matcher.starts.get(start, []), self.plan.maps.get(matcher)
        if start not in self.reused:
            return blocks
        return [block for block in blocks if self._redo_maps and own and own.keeps(block.lead_day)]

    def add(self, matcher: Matcher, start: int, outcome: Outcome) -> None:
        """Threads may call this at once, for different lead days of one start."""
        if isinstance(outcome, StrandlineError):
            self._into.error = self._into.error or outcome
            return
        for (layer_day, by_step, by_place, rows), pairs in outcome:
            if start not in self.reused and any(by_step.states):
                self._into.add_steps(layer_day, [by_step])
                others = [self._gather(layer_day, tables) for tables in rows]
                self._into.add_rows(layer_day, others, int(by_step.items[0]))
            if by_place:
                self._add_map(layer_day, by_place)
            if pairs:
                kept = pairs.with_arrays([self._spill.keep(array) for array in pairs.arrays])
                self._pairs[matcher, layer_day].append(kept)

    def _gather(self, layer_day: LayerDay, tables: Tables) -> Tables:
        """Take the match-ups. A table for each day's would cost more than finding them."""
        if "matchups" not in tables:
            return tables
        with self._lock:
            self._matchups[layer_day].append(tables["matchups"])
            self._gathered += tables["matchups"]["time"].size
            if self._gathered > _MATCHUPS_AT_ONCE:
                self._hand_over_matchups(to_disk=True)
        return {name: rows for name, rows in tables.items() if name != "matchups"}

    def _hand_over_matchups(self, *, to_disk: bool) -> None:
        for layer_day, parts in self._matchups.items():
            columns = joined_columns(parts)
            columns["platform"] = labelled(columns["platform"])
            self._into.add_rows(layer_day, [{"matchups": columns}], to_disk=to_disk)
        self._matchups.clear()
        self._gathered = 0

    def _add_map(self, layer_day: LayerDay, sums: Sums) -> None:
        """A season's sums go to disk when the next begins, so a year takes the room of one."""
        held = self._maps.get(layer_day)
        if held and [*map(set, held.states)] == [*map(set, sums.states)]:
            sums = combined([held, sums], self.plan.statistics)
        elif held:
            self._set_aside(layer_day, held)
        self._maps[layer_day] = sums

    def _set_aside(self, layer_day: LayerDay, sums: Sums) -> None:
        self._earlier[layer_day].append(sums.mapped(self._on_disk.keep))

    def _hand_over(self) -> None:
        self._hand_over_matchups(to_disk=False)
        for layer_day in [*self._earlier | self._maps]:
            parts = [sums.loaded() for sums in self._earlier.pop(layer_day, [])]
            if layer_day in self._maps:
                parts.append(self._maps.pop(layer_day))
            sums = combined(parts, self.plan.statistics)
            self._into.add_places(layer_day, sums, self.plan.map_of(layer_day.layer))

    def finish(self, resources: Resources) -> None:
        if self._into.error:
            return
        # A map's rows take several times the room of its sums, so they wait for the run's turn.
        self._into.postponed.append(self._hand_over)
        while self._pairs:
            (matcher, _), blocks = self._pairs.popitem()
            assert isinstance(matcher, FixedPlaces)
            measurer = Measurer(self.plan.statistics, ("pairs", "series"), self.plan.maps[matcher])
            work, steps = TileWork(matcher, measurer, None), sum(len(b.weight) for b in blocks)
            tiles, width = (
                OpenTiles(self._into, work, self._scratch),
                tile_width(steps * matcher.members, resources),
            )
            pairs_of = partial(_series_of_tile, blocks, width)
            tiles.end_window(
                measure_tiles(work, pairs_of, width, partial(tiles.add, is_last=True), resources)
            )


def _series_of_tile(blocks: Sequence[Pairs], width: int, tile: int) -> Iterator[Pairs]:
    """From blocks whose arrays are in scratch, the whole series of some of their places."""
    places = blocks[0].places
    assert places.points is not None
    within = np.arange(*np.searchsorted(places.points, [tile * width, (tile + 1) * width]))
    if (chosen := within[places.at(within).keys != 0]).size:
        beside = zip(*(block.arrays for block in blocks), strict=True)
        arrays = [
            np.concatenate([load().take(chosen, axis=-1) for load in loads], axis=-2, dtype=float)
            for loads in beside
        ]
        times = Times(*map(np.concatenate, zip(*(block.times for block in blocks), strict=True)))
        shares = [block.coverage for block in blocks if block.coverage is not None]
        coverage = np.hstack(shares) if shares else None
        yield blocks[0].with_arrays(
            arrays, times=times, places=places.at(chosen), coverage=coverage
        )
