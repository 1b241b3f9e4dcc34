"""Align and measure comparisons over one window of time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from strandline.common.errors import StrandlineError
from strandline.config.options import Options, Resources
from strandline.evaluator import aligned_cache
from strandline.evaluator.aligned import Aligned
from strandline.evaluator.execution.scheduling import run_tasks
from strandline.evaluator.execution.scratch import Scratch
from strandline.evaluator.frame import Frame, Side
from strandline.evaluator.matching.time.steps import Bins
from strandline.evaluator.measure import (
    StepSums,
    TileSums,
    measure_tile,
    needs_whole_record,
    points_with_data,
    tile_width,
)
from strandline.evaluator.tally import Comparison

_LIBRARIES = 400_000_000  # bytes that the process takes with no data
_HELD_SHARE = 0.5  # of the rest, for aligned values, sums and rows; more of them are spilled
_WINDOW_BUDGETS = 4  # a window's aligned values fill at most this many budgets of scratch
_TILES_AT_ONCE = 256


class Window(NamedTuple):
    """The bins that begin in [start, end), by real dates."""

    start: int
    end: int
    tile_width: int

    def rows(self, bins: Bins) -> range:
        return range(*np.searchsorted(bins.real_start, [self.start, self.end]))


_ALL_TIME = Window(-(2**62), 2**62, 0)

# Takes the comparison's number, the tile's number and its sums.
Sink = Callable[[int, int, TileSums], None]
Outcome = StepSums | StrandlineError


def scratch_for(frames: Sequence[Frame], resources: Resources) -> Scratch:
    """A record that goes to disk in any case gains little from the part that memory could hold."""
    is_long = most_bytes(frames) > _WINDOW_BUDGETS * resources.memory
    held = max(resources.memory - _LIBRARIES, 0) * _HELD_SHARE / (4 if is_long else 1)
    return Scratch(int(held), resources.scratch)


def most_bytes(frames: Sequence[Frame], window: Window = _ALL_TIME) -> int:
    """Of one frame's aligned values, if every place had data."""
    return max(8 * len(f.terms) * f.places.space.size * len(window.rows(f.bins)) for f in frames)


def plan_windows(
    comparisons: Sequence[Comparison], options: Options, resources: Resources
) -> list[Window]:
    """As few as the scratch allows, cut where the coarsest steps begin."""
    frames = [comparison.frame for comparison in comparisons]
    count = 1
    if not any(c.asked.has_terms or needs_whole_record(c.frame, options) for c in comparisons):
        count = -(-most_bytes(frames) // (_WINDOW_BUDGETS * resources.memory))
    coarsest = max(frame.bins.step.length for frame in frames)
    starts = np.unique(
        np.concatenate([f.bins.real_start for f in frames if f.bins.step.length == coarsest])
    )
    cuts = [int(part[0]) for part in np.array_split(starts, min(count, starts.size))[1:]]
    windows = [Window(*ends, 0) for ends in pairwise([_ALL_TIME.start, *cuts, _ALL_TIME.end])]
    longest = max(len(window.rows(frame.bins)) for window in windows for frame in frames)
    members = max(1 + len(side.others) for frame in frames for side in frame.sides)
    return [
        window._replace(tile_width=tile_width(longest * members, resources)) for window in windows
    ]


def measure_window(
    comparisons: Sequence[Comparison],
    window: Window,
    sink: Sink,
    scratch: Scratch,
    options: Options,
    resources: Resources,
) -> Iterator[tuple[int, Outcome]]:
    """Send each comparison's tiles to `sink`, then yield its number and its sums by step.

    Models take turns, and a side stays aligned for as long as a later one needs it.
    """
    waiting = dict(enumerate(comparisons))
    aligned: dict[Side, Aligned] = {}
    for turn in turns_of(comparisons):
        aligned |= _align_new([waiting[n] for n in turn], aligned, window, scratch, resources)
        for number in turn:
            outcome = measure_comparison(
                waiting.pop(number), aligned, window, partial(sink, number), options, resources
            )
            needed = {term for c in waiting.values() for term in c.frame.terms}
            aligned = {side: values for side, values in aligned.items() if side in needed}
            yield number, outcome


def turns_of(comparisons: Sequence[Comparison]) -> list[list[int]]:
    """The numbers of each model's comparisons."""
    turns = defaultdict(list)
    for number, comparison in enumerate(comparisons):
        turns[comparison.request.model].append(number)
    return list(turns.values())


def _align_new(
    comparisons: Sequence[Comparison],
    done: Mapping[Side, Aligned],
    window: Window,
    scratch: Scratch,
    resources: Resources,
) -> dict[Side, Aligned]:
    """The sides that are not yet done: references from the cache if they are there."""
    sides = [side for c in comparisons for side in (*c.frame.sides, *c.frame.bounds)]
    wanted = {side: window.rows(side.bins) for side in sides if side not in done}
    paths = {}
    for comparison in comparisons:
        side, content = comparison.frame.sides[0], comparison.request.reference_digest
        if side in wanted and not side.terms[1:] and content and resources.scratch:
            paths[side] = aligned_cache.cache_path(resources.scratch, content, side, wanted[side])
    return aligned_cache.align_keeping(wanted, paths, scratch, resources)


def measure_comparison(
    comparison: Comparison,
    aligned: Mapping[Side, Aligned],
    window: Window,
    sink: Callable[[int, TileSums], None],
    options: Options,
    resources: Resources,
) -> Outcome:
    frame, width = comparison.frame, window.tile_width
    sides = [aligned[term] for side in frame.sides for term in side.terms]
    for term in frame.terms:
        if error := aligned[term].error:
            return error

    def measure(tile: int) -> StepSums | None:
        points = points_with_data(sides, slice(tile * width, (tile + 1) * width))
        if not points.size:
            return None
        sums, by_step = measure_tile(
            frame, comparison.model, aligned, points, options, comparison.asked
        )
        sink(tile, sums)
        return by_step

    total = StepSums.empty(len(sides[0].rows))
    tiles = range(-(-frame.places.space.size // width))
    at_once = max(resources.workers, min(_TILES_AT_ONCE, width // 4))  # long records: big sums
    for first in range(0, len(tiles), at_once):
        tasks = [partial(measure, tile) for tile in tiles[first : first + at_once]]
        try:
            measured = run_tasks(tasks, resources, "Measuring")
        except StrandlineError as error:
            return error
        # Added in the tiles' order, so that every run gives the same last bit.
        for by_step in filter(None, measured):
            total.add(by_step)
    return total
