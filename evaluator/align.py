"""Read each part once, on all threads, for every side that needs it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Part
from strandline.common.errors import StrandlineError
from strandline.config.options import Resources
from strandline.evaluator.aligned import Aligned, Receiver
from strandline.evaluator.execution.scheduling import run_tasks, stop_if_abandoned
from strandline.evaluator.execution.scratch import Scratch
from strandline.evaluator.frame import Side
from strandline.evaluator.matching.space.maps import ranges
from strandline.evaluator.matching.time.time_map import time_map
from strandline.evaluator.routes import Route
from strandline.evaluator.taps import Averager, Tap, pick

# Values read at a time: enough to hide the cost of a call, few enough to stay in the cache.
SLAB_VALUES = 6_000_000
_READING_SHARE = 0.3  # of the memory budget, for all threads' slabs
_BYTES_PER_VALUE = 12  # a slab, and what is made of it
_FILES_APART = 8  # files of which a slab holds fewer than this are read one by one
_MOST_TASKS = 1000  # scheduling one costs as much as reading a small file
_FEW_POINTS = 0.5  # below this share of a part's points, only those are read


def align(
    windows: Mapping[Side, range],
    scratch: Scratch,
    resources: Resources,
    elsewhere: Mapping[Side, Receiver] | None = None,
) -> dict[Side, Aligned]:
    """Each side's values on its range of bins. A side that cannot be read holds the error.

    The sides in `elsewhere` share the reading, and have their own receivers.
    """
    windows = {term: rows for side, rows in windows.items() for term in side.terms}
    aligned = {side: Aligned(side.size, rows, scratch) for side, rows in windows.items()}
    receivers: dict[Side, Receiver] = {**(elsewhere or {}), **aligned}
    names = ", ".join(dict.fromkeys(side.field.dataset for side in receivers))
    run_tasks(reading_tasks(receivers, resources), resources, f"Reading {names}")
    return aligned


def reading_tasks(
    receivers: Mapping[Side, Receiver], resources: Resources
) -> list[Callable[[], None]]:
    """Tasks that together fill the receivers. Any process lists the same, in the same order."""
    users: dict[Part, list[tuple[Side, Route]]] = defaultdict(list)
    sizes = {}
    for side in receivers:
        for route in side.routes:
            users[route.part].append((side, route))
            own = route.part.points
            sizes[route.part] = side.field.space.size if own is None else own.size
    most = int(resources.memory * _READING_SHARE / resources.workers / _BYTES_PER_VALUE)
    tasks = [
        task
        for part, routes in users.items()
        for task in _tasks(part, sizes[part], partial(_taps, routes, receivers), most)
    ]
    together = len(tasks) // _MOST_TASKS + 1
    return [partial(_in_turn, tasks[n : n + together]) for n in range(0, len(tasks), together)]


def _in_turn(tasks: Sequence[Callable[[], None]]) -> None:
    for task in tasks:
        task()


def _taps(uses: Sequence[tuple[Side, Route]], receivers: Mapping[Side, Receiver]) -> list[Tap]:
    taps = (_tap(side, route, receivers[side]) for side, route in uses)
    return [tap for tap in taps if tap.time_map.row.size and not tap.into.error]


def _tap(side: Side, route: Route, into: Receiver) -> Tap:
    axis = route.part.time
    if route.shift:
        axis = replace(axis, start=axis.start + route.shift, end=axis.end + route.shift)
    period = route.period or side.period
    times = time_map(axis, side.bins, side.min_coverage, period, observed=side.observed)
    if len(into.rows) < len(side.bins):
        times = times.rows(into.rows.start, into.rows.stop)
    aggregation = side.field.variable.aggregation
    if aggregation == "class" and not times.only_picks:
        into.error = StrandlineError(
            f"{side.field.variable.id} holds classes, which cannot be averaged in time. "
            f"{side.field.dataset} must have the common step, {side.bins.step.name}."
        )
    return Tap(times, route.space_map, into, aggregation == "total")


def _tasks(
    part: Part, size: int, make_taps: Callable[[], list[Tap]], most: int
) -> Iterator[Callable[[], None]]:
    """Split a part's reading along time, and across points if its chunks are long in time."""
    if len(part.time) * size <= min(most, SLAB_VALUES):
        # Made in the task: the time maps of all stations' files together outweigh their values.
        yield lambda: _read(part, None, make_taps(), most, len(part.time))
        return
    if not (taps := make_taps()):
        return
    chunk_steps = int(np.bincount(part.chunk_of_step).max())
    bands = -(-chunk_steps * size // most) if chunk_steps > 1 else 1
    for low, high in pairwise(np.linspace(0, size, min(bands, size) + 1)):
        points, band = _band(taps, low, high, size) if bands > 1 else _needed(taps, size)
        if band:
            width = size if points is None else points.size
            # Few points of a large plane still cost the whole plane's decompression.
            batch = max(min(SLAB_VALUES, most) // max(width, size // 4 // bands), 1)
            for piece in _pieces(part, band, batch):
                yield partial(_read, part, points, piece, max(most // width, 1), batch)


def _band(taps: list[Tap], low: float, high: float, size: int) -> tuple[Ints | None, list[Tap]]:
    band = []
    for tap in taps:
        first = tap.space_map.first_sources
        rows = np.flatnonzero((first >= low) & (first < high))
        if rows.size:
            band.append(tap._replace(space_map=tap.space_map.rows(rows)))
    return _needed(band, size)


def _needed(taps: list[Tap], size: int) -> tuple[Ints | None, list[Tap]]:
    """The points to read (None: all), and the taps for values that hold just those."""
    needed = np.zeros(size, bool)
    for tap in taps:
        needed[tap.space_map.sources] = True
    if np.count_nonzero(needed) > _FEW_POINTS * size:
        return None, taps
    points = np.flatnonzero(needed)
    return points, [tap._replace(space_map=tap.space_map.reading(points)) for tap in taps]


def _pieces(part: Part, taps: list[Tap], batch: int) -> Iterator[list[Tap]]:
    """Cut where a chunk begins and no bin is open, about a batch of steps apart."""
    count = len(part.time)
    open_bins = np.zeros(count + 1, np.int64)
    for tap in taps:
        times = tap.time_map
        if (np.diff(times.row) <= 0).any():  # a climatology's bins are open throughout
            yield taps
            return
        np.add.at(open_bins, times.first + 1, 1)
        np.add.at(open_bins, times.stop, -1)
    is_free = np.cumsum(open_bins)[1:count] == 0
    starts_chunk = np.diff(part.chunk_of_step) > 0
    cuts = np.flatnonzero(starts_chunk & is_free) + 1
    if not cuts.size:  # bins straddle every edge, so one sample there is read twice
        cuts = np.flatnonzero(starts_chunk)[:: 4 * batch] + 1
    for first, stop in pairwise(_spaced(cuts, 0, count, batch)):
        piece = [tap._replace(time_map=tap.time_map.beginning(first, stop)) for tap in taps]
        if piece := [tap for tap in piece if tap.time_map.row.size]:
            yield piece


def _spaced(cuts: Ints, first: int, stop: int, spacing: int) -> list[int]:
    """From first to stop through cuts that are at most `spacing` apart, where there are such."""
    chosen, cuts = [first], np.append(cuts, stop)
    while chosen[-1] < stop:
        following, furthest = np.searchsorted(cuts, [chosen[-1], chosen[-1] + spacing], "right")
        chosen.append(int(cuts[max(following, furthest - 1)]))
    return chosen


def _read(part: Part, points: Ints | None, taps: Sequence[Tap], most: int, batch: int) -> None:
    """Feed the taps about `batch` steps at a time: whole chunks, but never over `most` steps."""
    needed = np.zeros(len(part.time), bool)
    for tap in taps:
        needed[_samples(tap)] = True
    steps = np.flatnonzero(needed)
    edges = [0, steps.size]
    if steps.size > batch:
        cuts = np.flatnonzero(np.diff(part.chunk_of_step[steps])) + 1
        edges = _spaced(cuts, 0, steps.size, batch)
    files = part.file_starts
    if files is not None and files.size > 2 and len(part.time) / files.size * _FILES_APART > batch:
        edges = np.union1d(edges, np.searchsorted(steps, files)).tolist()
    feeds = [partial(pick, tap) if tap.time_map.only_picks else Averager(tap).feed for tap in taps]
    try:
        for first, stop in pairwise(edges):
            for start in range(first, stop, most):
                stop_if_abandoned()
                chosen = steps[start : min(start + most, stop)]
                if not all(tap.into.error for tap in taps):
                    slab = part.read(chosen, points=points)
                    for feed in feeds:
                        feed(chosen, slab)
    except StrandlineError as error:
        for tap in taps:
            tap.into.error = error


def _samples(tap: Tap) -> Ints | slice:
    first, stop = tap.time_map.first, tap.time_map.stop
    if (first[1:] <= stop[:-1]).all():
        return slice(first[0], stop[-1])
    return ranges(first, stop)[1]
