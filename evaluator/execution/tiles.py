"""Cut a simulation's work into tiles of places.

Files hold one time after another, but a tile needs its places' series. So a window of time is
first aligned, with each chunk read once, and then measured tile by tile.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.evaluator.execution.align import align
from strandline.evaluator.execution.aligned import Aligned
from strandline.evaluator.execution.aligned_cache import align_keeping
from strandline.evaluator.execution.checkpoints import Checkpoint, SoFar
from strandline.evaluator.execution.scheduling import Cluster, run_tasks
from strandline.evaluator.execution.scratch import LIBRARIES, Scratch, SpillFile
from strandline.evaluator.execution.windows import (
    FAR_PAST,
    Window,
    start_of_last_year,
    tile_width,
    windows_of,
)
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.common_ground import CommonGround
from strandline.evaluator.matching.fixed_places import FixedPlaces, values_of_side
from strandline.evaluator.pairs import LayerDay, Pairs, Values
from strandline.evaluator.results import Accumulator, Measurement, Measurer
from strandline.evaluator.statistics.sums import Sums, combined

_HELD_SHARE = 0.5  # of the free memory, for aligned values, sums and rows; more are spilled
_TILES_AT_ONCE = 256

Sink = Callable[[int, Measurement], None]  # takes a tile's number and what was measured of it
StepSums = dict[LayerDay, list[Sums]]  # in the order of the tiles


class TileWork(NamedTuple):
    """One layer of one plan."""

    matcher: FixedPlaces
    measurer: Measurer
    content: str | None  # a hash of this layer of the reference, by which `cache/` knows it


def scratch_for(resources: Resources) -> Scratch:
    return Scratch(int(max(resources.memory - LIBRARIES, 0) * _HELD_SHARE), resources.scratch)


def measure(
    waiting: list[Accumulator], scratch: Scratch, resources: Resources, cluster: Cluster | None
) -> Iterator[Accumulator]:
    """Fill the accumulators, layer by layer. A full one leaves `waiting`, and is yielded."""
    layers = defaultdict(list)
    for one in waiting:
        for matcher in one.plan.on_fixed_places:
            measurer = Measurer(one.plan.statistics, ("pairs", "series"), one.plan.maps[matcher])
            content = one.plan.request.reference_digest
            content = content and f"{content}-{digest(str([*matcher.layers]))}"
            layers[tuple(matcher.layers)].append((one, TileWork(matcher, measurer, content)))
    left = {one: len(one.plan.matchers) for one in waiting}
    del one
    while layers:
        for done in _measure_layer(layers.pop(next(iter(layers))), scratch, resources, cluster):
            left[done] -= 1
            if not left[done]:
                del left[done]
                waiting.remove(done)
                yield done


class _Ready(NamedTuple):
    """A layer of a plan, with what its checkpoint has of it."""

    into: Accumulator
    work: TileWork
    checkpoint: Checkpoint
    earlier: SoFar | None


def _measure_layer(
    layer: list[tuple[Accumulator, TileWork]], scratch: Scratch, resources: Resources,
    cluster: Cluster | None,
) -> Iterator[Accumulator]:  # fmt: skip
    """The plans that go on from the same time share their reads."""
    by_time = defaultdict(list)
    while layer:  # it is emptied, so that a finished run can leave memory
        one, work = layer.pop(0)
        checkpoint = Checkpoint(one.plan, work.matcher, scratch, resources)
        earlier = checkpoint.load()
        by_time[earlier.until if earlier else FAR_PAST].append(
            _Ready(one, work, checkpoint, earlier)
        )
        del one, earlier
    for since, group in by_time.items():
        yield from _measure_since(since, group, scratch, resources, cluster)


def _measure_since(
    since: int, group: list[_Ready], scratch: Scratch, resources: Resources,
    cluster: Cluster | None,
) -> Iterator[Accumulator]:  # fmt: skip
    works = [one.work for one in group]
    matchers = [work.matcher for work in works]
    needs_series = any(one.into.plan.needs_series for one in group)
    checkpoints = {
        n: one.checkpoint
        for n, one in enumerate(group)
        if not needs_series and one.checkpoint.pays()
    }
    pause = start_of_last_year(matchers) if checkpoints else None
    windows = windows_of(matchers, needs_series, resources, cluster, since, pause)
    tiles = {number: OpenTiles(one.into, one.work, scratch) for number, one in enumerate(group)}
    for number in tiles:
        if earlier := group.pop(0).earlier:
            tiles[number].resume(earlier, windows[0].tile_width)
        del earlier
    for window in windows:
        sinks = {n: partial(own.add, is_last=window is windows[-1]) for n, own in tiles.items()}
        if cluster:
            from strandline.evaluator.execution.cluster import measure_on_cluster

            outcomes = measure_on_cluster(cluster, works, window, sinks, resources)
        else:
            outcomes = _measure_window(works, window, sinks, scratch, resources)
        for number, outcome in outcomes:
            tiles[number].end_window(outcome)
            if window.end == pause and number in checkpoints:
                tiles[number].store_in(checkpoints[number], window.end)
            if window is windows[-1]:
                del sinks[number]
                yield tiles.pop(number).finish()


class OpenTiles:
    """Holds each tile's sums by place from one window to the next.

    Those of different calendar months lie apart, so that a window touches only its own.
    """

    def __init__(self, accumulator: Accumulator, work: TileWork, scratch: Scratch) -> None:
        assert work.measurer.error_map
        self._into, self._map, self._scratch = accumulator, work.measurer.error_map, scratch
        self._open: dict[tuple[LayerDay, int], dict[frozenset[str], Sums]] = {}
        self._spill, self._layer_days = SpillFile(scratch), work.matcher.layers

    def add(self, tile: int, measured: Measurement, *, is_last: bool) -> None:
        layer_day, _, sums, rows = measured
        assert sums
        self._into.add_rows(layer_day, rows, tile)
        if is_last:
            self._close(layer_day, tile, sums)
        else:
            self._hold(layer_day, tile, sums)

    def _hold(self, layer_day: LayerDay, tile: int, sums: Sums) -> None:
        held = self._open.setdefault((layer_day, tile), {})
        names = frozenset(name for state in sums.states for name in state)
        if earlier := held.pop(names, None):
            sums = combined([earlier.loaded(), sums], self._into.plan.statistics)
        held[names] = sums.mapped(self._spill.keep)

    def _close(self, layer_day: LayerDay, tile: int, *last: Sums) -> None:
        parts = [*map(Sums.loaded, self._open.pop((layer_day, tile), {}).values()), *last]
        self._into.add_places(
            layer_day, combined(parts, self._into.plan.statistics), self._map, tile
        )

    def end_window(self, outcome: StepSums | StrandlineError) -> None:
        self._spill = SpillFile(self._scratch)  # the old one goes once its tiles are merged
        if isinstance(outcome, StrandlineError):
            self._into.error = self._into.error or outcome
        else:
            for layer_day, parts in outcome.items():
                self._into.add_steps(layer_day, parts)

    def store_in(self, checkpoint: Checkpoint, until: int) -> None:
        if not self._into.error:
            held = [
                (layer_day, sums)
                for (layer_day, _), own in self._open.items()
                for sums in own.values()
            ]
            checkpoint.store(SoFar(until, held, *self._into.so_far(self._layer_days)))

    def resume(self, earlier: SoFar, tile_width: int) -> None:
        """The earlier run may have had other tiles."""
        for layer_day, kept in earlier.by_place:
            sums, tiles = kept.loaded(), kept.items // tile_width
            for tile in np.unique(tiles).tolist():
                chosen = np.flatnonzero(tiles == tile)
                self._hold(
                    layer_day, tile, sums if chosen.size == tiles.size else sums.taken(chosen)
                )
        for layer_day, sums in earlier.by_step:
            self._into.add_steps(layer_day, [sums])
        for layer_day, name, rows in earlier.rows:
            self._into.add_table(name, rows, layer_day)

    def finish(self) -> Accumulator:
        for layer_day, tile in [*self._open]:
            self._close(layer_day, tile)
        return self._into


def turns_of(works: Sequence[TileWork]) -> list[list[int]]:
    """The numbers of each model's works."""
    turns = defaultdict(list)
    for number, work in enumerate(works):
        turns[work.matcher.model].append(number)
    return list(turns.values())


def _measure_window(
    works: Sequence[TileWork], window: Window, sinks: Mapping[int, Sink], scratch: Scratch,
    resources: Resources,
) -> Iterator[tuple[int, StepSums | StrandlineError]]:  # fmt: skip
    """Models take turns, and a side stays aligned for as long as a later one needs it."""
    waiting = dict(enumerate(works))
    aligned: dict[Alignment, Aligned] = {}
    for turn in turns_of(works):
        wanted = {
            a: rows for n in turn for a, rows in window.aligned_rows(works[n].matcher).items()
        }
        contents = {works[n].matcher.ground.of_reference: works[n].content for n in turn}
        wanted = {alignment: rows for alignment, rows in wanted.items() if alignment not in aligned}
        aligned |= align_keeping(wanted, contents, scratch, resources)
        for number in turn:
            outcome = measure_aligned(
                waiting.pop(number), aligned, window, sinks[number], resources
            )
            needed = {one for work in waiting.values() for one in work.matcher.alignments}
            aligned = {one: values for one, values in aligned.items() if one in needed}
            yield number, outcome


def measure_aligned(
    work: TileWork, aligned: Mapping[Alignment, Aligned], window: Window, sink: Sink,
    resources: Resources,
) -> StepSums | StrandlineError:  # fmt: skip
    matcher, rows, width = work.matcher, window.rows(work.matcher), window.tile_width
    for alignment in matcher.alignments:
        if error := aligned[alignment].error:
            return error
    has_data = aligned[matcher.ground.sides[0].members[0]].has_data & matcher.weights.counted
    shares = [aligned[matcher.of_model].filling.shares()]

    def pairs_of(tile: int) -> Iterator[Pairs]:
        points = tile * width + np.flatnonzero(has_data[tile * width : (tile + 1) * width])
        if points.size and rows:
            read = partial(_read, aligned, points)
            yield from matcher.by_layer(
                matcher.pairs_from(read, shares, rows, matcher.weights.at(points))
            )

    return measure_tiles(work, pairs_of, width, sink, resources)


def measure_tiles(
    work: TileWork, pairs_of: Callable[[int], Iterator[Pairs]], width: int, sink: Sink,
    resources: Resources,
) -> StepSums | StrandlineError:  # fmt: skip
    """Send each tile's measurements to `sink`, and give the sums by step of them all."""

    def measure_one(tile: int) -> list[tuple[LayerDay, Sums]]:
        measured = [work.measurer(work.matcher.adjusted(pairs)) for pairs in pairs_of(tile)]
        for one in measured:
            sink(tile, one)
        return [(one.layer_day, one.by_step) for one in measured]

    totals: StepSums = defaultdict(list)
    tiles = range(-(-work.matcher.places.space.size // width))
    at_once = max(resources.workers, min(_TILES_AT_ONCE, width // 4))  # long records: big sums
    for first in tiles[::at_once]:
        tasks = [partial(measure_one, tile) for tile in tiles[first : first + at_once]]
        try:
            results = run_tasks(tasks, resources, "Measuring")
        except StrandlineError as error:
            return error
        for layer_day, sums in (item for result in results for item in result):
            totals[layer_day].append(sums)
        for parts in totals.values():
            parts[:] = [combined(parts, work.measurer.statistics)]
    return dict(totals)


def _read(
    aligned: Mapping[Alignment, Aligned], points: Ints, one: Alignment, rows: range
) -> Values:
    return aligned[one].dense(points)


def whole_series(
    ground: CommonGround, resources: Resources, sides: int | None = None
) -> Iterator[tuple[Ints, list[Values]]]:
    """Tiles of the points where the first `sides` all have data, with each one's [step, point].

    Each side has its own gaps, and is averaged alone.
    """
    chosen, rows = ground.sides[:sides], range(len(ground.steps))
    wanted = {one: ground.aligned_rows(rows) for side in chosen for one in side.alignments}
    aligned = align(wanted, scratch_for(resources), resources)
    for values in aligned.values():
        if values.error:
            raise values.error
    has_data = np.all([ground.weights.counted, *(own.has_data for own in aligned.values())], axis=0)
    points, longest = np.flatnonzero(has_data), len(ground.aligned_rows(rows))
    width = max(tile_width(longest, resources) // len(wanted), 1)
    for first in range(0, points.size, width):
        tile = points[first : first + width]
        read = partial(_read, aligned, tile)
        yield tile, [values_of_side(side, ground.alone(read, tile), rows) for side in chosen]
