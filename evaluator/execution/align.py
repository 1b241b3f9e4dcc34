"""Read each part once, on all threads, for every side that needs it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Part
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.evaluator.execution.aligned import Aligned, Compacting
from strandline.evaluator.execution.scheduling import run_tasks
from strandline.evaluator.execution.scratch import Scratch
from strandline.evaluator.matching.alignment import Alignment, PartMapping
from strandline.evaluator.matching.time.averaging import ReadTarget, read_into, spaced

# Values read at a time: enough to hide the cost of a call, few enough to stay in the cache.
SLAB_VALUES = 2_200_000
_FEWEST_STEPS = 5  # in a slab of a fine grid, since each tile must find its points in every slab
_READING_SHARE = 0.3  # of the memory budget, for all threads' slabs
_BYTES_PER_VALUE = 12  # a slab, and what is made of it
_MOST_TASKS = 1000  # scheduling one costs as much as reading a small file
_FEW_POINTS = 0.5  # below this share of a part's points, only those are read


def align(
    wanted: Mapping[Alignment, range], scratch: Scratch, resources: Resources
) -> dict[Alignment, Aligned]:
    """Each one's values on its range of steps. One that cannot be read holds the error."""
    aligned = {one: Aligned(one.size, rows, scratch) for one, rows in wanted.items()}
    names = ", ".join(dict.fromkeys(one.field.dataset for one in aligned))
    run_tasks(reading_tasks(aligned, resources), resources, f"Reading {names}")
    return aligned


def reading_tasks(
    receivers: Mapping[Alignment, Compacting], resources: Resources
) -> list[Callable[[], None]]:
    """Tasks that together fill the receivers. Any process lists the same, in the same order."""
    users: dict[Part, list[tuple[Alignment, PartMapping]]] = defaultdict(list)
    sizes = {}
    for alignment in receivers:
        for mapping in alignment.mappings:
            users[mapping.part].append((alignment, mapping))
            own = mapping.part.points
            sizes[mapping.part] = alignment.field.space.size if own is None else own.size
    most = int(resources.memory * _READING_SHARE / resources.workers / _BYTES_PER_VALUE)
    tasks = [
        task
        for part, uses in users.items()
        for task in _tasks(part, sizes[part], partial(_targets, uses, receivers), most)
    ]
    together = len(tasks) // _MOST_TASKS + 1
    return [partial(_in_turn, tasks[n : n + together]) for n in range(0, len(tasks), together)]


def _in_turn(tasks: Sequence[Callable[[], None]]) -> None:
    for task in tasks:
        task()


def _targets(
    uses: Sequence[tuple[Alignment, PartMapping]], receivers: Mapping[Alignment, Compacting]
) -> list[ReadTarget]:
    targets = []
    for alignment, mapping in uses:
        into = receivers[alignment]
        try:
            times = alignment.time_map(mapping).rows(into.rows.start, into.rows.stop)
        except StrandlineError as error:
            into.error = error
        if not into.error and times.row.size:
            is_total = alignment.field.variable.aggregation == "total"
            targets.append(ReadTarget(times, mapping.space_map, into, is_total))
    return targets


def _tasks(
    part: Part, size: int, make_targets: Callable[[], list[ReadTarget]], most: int
) -> Iterator[Callable[[], None]]:
    """Split a part's reading along time, and across points if its chunks are long in time."""
    if len(part.time) * size <= min(most, SLAB_VALUES):
        # Made in the task: the time maps of all stations' files together outweigh their values.
        yield lambda: _read(part, None, make_targets(), most, len(part.time))
        return
    if not (targets := make_targets()):
        return
    chunk_steps = int(np.bincount(part.chunk_of_step).max())
    bands = -(-chunk_steps * size // most) if chunk_steps > 1 else 1
    for low, high in pairwise(np.linspace(0, size, min(bands, size) + 1)):
        points, band = _band(targets, low, high, size) if bands > 1 else _needed(targets, size)
        if band:
            width = size if points is None else points.size
            # Few points of a large plane still cost the whole plane's decompression.
            cost = max(width, size // 4 // bands)
            batch = max(min(max(SLAB_VALUES, _FEWEST_STEPS * cost), most) // cost, 1)
            for piece in _pieces(part, band, batch):
                yield partial(_read, part, points, piece, max(most // width, 1), batch)


def _band(
    targets: list[ReadTarget], low: float, high: float, size: int
) -> tuple[Ints | None, list[ReadTarget]]:
    band = []
    for target in targets:
        first = target.space_map.first_sources
        rows = np.flatnonzero((first >= low) & (first < high))
        if rows.size:
            band.append(target._replace(space_map=target.space_map.rows(rows)))
    return _needed(band, size)


def _needed(targets: list[ReadTarget], size: int) -> tuple[Ints | None, list[ReadTarget]]:
    """The points to read (None: all), and the targets for values that hold just those."""
    needed = np.zeros(size, bool)
    for target in targets:
        needed[target.space_map.sources] = True
    if np.count_nonzero(needed) > _FEW_POINTS * size:
        return None, targets
    points = np.flatnonzero(needed)
    return points, [
        target._replace(space_map=target.space_map.reading(points)) for target in targets
    ]


def _pieces(part: Part, targets: list[ReadTarget], batch: int) -> Iterator[list[ReadTarget]]:
    """Cut where a chunk begins and no common step is open, about a batch of steps apart."""
    count = len(part.time)
    open_steps = np.zeros(count + 1, np.int64)
    for target in targets:
        times = target.time_map
        if (np.diff(times.row) <= 0).any():  # a climatology's common steps are open throughout
            yield targets
            return
        np.add.at(open_steps, times.first + 1, 1)
        np.add.at(open_steps, times.stop, -1)
    is_free = np.cumsum(open_steps)[1:count] == 0
    starts_chunk = np.diff(part.chunk_of_step) > 0
    cuts = np.flatnonzero(starts_chunk & is_free) + 1
    if not cuts.size:  # common steps straddle every edge, so one sample there is read twice
        cuts = np.flatnonzero(starts_chunk)[:: 4 * batch] + 1
    for first, stop in pairwise(spaced(cuts, 0, count, batch)):
        piece = [
            target._replace(time_map=target.time_map.beginning(first, stop)) for target in targets
        ]
        if piece := [target for target in piece if target.time_map.row.size]:
            yield piece


def _read(
    part: Part, points: Ints | None, targets: Sequence[ReadTarget], most: int, batch: int
) -> None:
    receivers = [target.into for target in targets if isinstance(target.into, Compacting)]
    try:
        if not all(receiver.error for receiver in receivers):
            read_into(targets, part, points, most, batch)
    except StrandlineError as error:
        for receiver in receivers:
            receiver.error = error
