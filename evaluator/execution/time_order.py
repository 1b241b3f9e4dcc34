"""Cut the work into blocks of time, each with all its places.

A forecast's start is one job, which reads only its own data and returns sums. It goes through
time once, and gives each day's fields to every plan while they are at hand.

On a cluster, masks and weights are sent once, and sums and maps come back. The client itself reads
only the static datasets, one field for particles or spectra, and the reference's record for a
quantile in `--event`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.common.notes import note
from strandline.evaluator.execution.collecting import Collector
from strandline.evaluator.execution.scheduling import Cluster, counted, run_tasks, stop_if_abandoned
from strandline.evaluator.execution.scratch import LIBRARIES, Scratch
from strandline.evaluator.inputs import OBSERVATIONS_SHARE
from strandline.evaluator.matching.alignment import init_time_of
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.time.lead_days import TimeBlock
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.results import Accumulator, Measurement, Measurer
from strandline.evaluator.transforms.chunk_cache import ChunkCache, steps_within
from strandline.evaluator.variables import inputs_of

_CACHE_SHARES = (0.3, 0.55)  # the least and most of the memory budget, for all threads
_POINT_BYTES = 40  # of weights, masks and maps between grids, for each point of the finest field
_PLANES_IN_HAND = 9  # that a thread holds beside its cache, as for a mixed layer or particles
_FEW_MAPS = 2_000_000_000  # bytes that are never refused
_PLANES_A_THREAD = 40  # that its cache should hold
_FEWEST_FOR_TWO = 400_000_000  # bytes of cache that two threads share even so
_WORTH_SPLITTING = 30_000  # points
_READ_BYTES, _STACKED_BYTES = 4, 16  # for each member: of a cell as read, and of a place as scored

# For each block of pairs: what was measured, and the pairs themselves where series are needed.
Outcome = list[tuple[Measurement, Pairs | None]] | StrandlineError
Deliver = Callable[[int, Outcome], None]  # takes a work's number, from any thread


class BlockWork(NamedTuple):
    """What one matcher has to do within one start."""

    number: int
    matcher: Matcher
    measurer: Measurer
    keeps_pairs: bool
    blocks: Sequence[TimeBlock]


def measure(
    accumulators: Sequence[Accumulator], scratch: Scratch, resources: Resources,
    cluster: Cluster | None,
) -> None:  # fmt: skip
    """Add all that goes in time order. Of a simulation on a grid, only its spectra do."""
    collectors: list[Collector] = []
    for accumulator in accumulators:
        plan = accumulator.plan
        needs_planes = any(statistic.needs == "planes" for statistic in plan.statistics)
        if plan.matchers and (needs_planes or not plan.is_tiled):
            collector = Collector(accumulator, scratch, only_planes=plan.is_tiled)
            accumulator.error = _too_large(collector, collectors, resources)
            collectors += [] if accumulator.error else [collector]
    if not collectors:
        return
    title = f"Scoring {collectors[0].plan.request.model.label}"
    if reused := {start for collector in collectors for start in collector.reused}:
        fresh = {start for c in collectors for start in c.todo.keys() - c.reused}
        note(f"{title}: {len(fresh)} of {len(fresh | reused)} starts are new or changed.")
    owners = [
        (collector, matcher) for collector in collectors for matcher in collector.plan.matchers
    ]
    maps = sum(collector.bytes_of_maps for collector in collectors)
    starts = sorted({start for collector in collectors for start in collector.todo})
    jobs = []
    for start in starts:
        works = [
            BlockWork(number, matcher, own.measurers[matcher], own.keeps_pairs, blocks)
            for number, (own, matcher) in enumerate(owners)
            if (blocks := own.blocks(matcher, start))
        ]
        jobs.append(_Job(works, maps, resources.on_worker()))

    def deliver(start: int, number: int, outcome: Outcome) -> None:
        collector, matcher = owners[number]
        collector.add(matcher, start, outcome)

    # One job's outcomes are delivered before the next one's, so that sums add up in one order.
    if cluster:
        there = cluster.share(jobs)  # their masks and weights travel once
        futures = [cluster.submit(_outcomes, there, number) for number in range(len(jobs))]
        for start, outcomes in zip(starts, cluster.results(futures, resources, title), strict=True):
            for outcome in outcomes:
                deliver(start, *outcome)
    else:
        for start, job in counted(zip(starts, jobs, strict=True), len(jobs), title, resources):
            job(partial(deliver, start))
    while collectors:
        collectors.pop(0).finish(resources)


def _outcomes(jobs: Sequence[_Job], number: int) -> list[tuple[int, Outcome]]:
    outcomes: list[tuple[int, Outcome]] = []
    jobs[number](lambda *outcome: outcomes.append(outcome))
    return outcomes


def _too_large(
    collector: Collector, others: Sequence[Collector], resources: Resources
) -> StrandlineError | None:
    """Maps that do not fit beside the others', or members that one thread cannot hold."""
    # Twice, as a cluster sends a whole start's beside the sums so far.
    maps = 2 * sum(one.bytes_of_maps for one in (collector, *others))
    if collector.bytes_of_maps and maps > max(resources.memory, _FEW_MAPS):
        return StrandlineError(
            f"With this pair the error maps take {maps // 10**6} MB, which is more than --memory. "
            "Raise it, or keep fewer with --maps default or --maps none."
        )
    first = collector.plan.matchers[0]
    if (members := _bytes_of_members(first)) > resources.memory:
        return StrandlineError(
            f"The members of {first.model.dataset} take {members // 10**6} MB for one layer of "
            f"{first.model.variable.id}, which is more than --memory. Raise it, or give a coarser "
            "--grid."
        )
    return None


def _bytes_of_members(matcher: Matcher) -> int:
    """What a thread holds of an ensemble, which is scored with all members of a layer."""
    if not isinstance(matcher.model, Field) or matcher.members == 1:
        return 0
    places = matcher.places.space.size if hasattr(matcher, "places") else 0
    return matcher.members * (_READ_BYTES * matcher.model.space.size + _STACKED_BYTES * places)


@dataclass(frozen=True, eq=False)
class _Job:
    works: Sequence[BlockWork]
    bytes_of_maps: int
    resources: Resources

    def __call__(self, deliver: Deliver) -> None:
        if not self.works:
            return
        sides = [
            side for work in self.works for side in (work.matcher.model, work.matcher.reference)
        ]
        points = max((side.space.size for side in sides if isinstance(side, Field)), default=1)
        workers, cache = self._threads_and_cache(points)
        families = _families(self.works)
        # Each piece fills a new cache, so there are no more than keep the threads busy.
        count = max((2 * workers - 1) // len(families), 1) if points >= _WORTH_SPLITTING else 1
        if workers > 1 and cache < _PLANES_IN_HAND * _READ_BYTES * points:
            count = 3 * workers  # so small a cache keeps nothing until the next day anyway
        pieces = [piece for family in families for piece in _split(family, count)]
        tasks = [partial(_work_through, piece, cache, deliver) for piece in pieces]
        run_tasks(tasks, replace(self.resources, workers=workers))

    def _threads_and_cache(self, points: int) -> tuple[int, int]:
        """How many threads the memory allows, and the bytes of each one's cache."""
        budget, plane = self.resources.memory, _READ_BYTES * points
        least, most = (int(budget * share) for share in _CACHE_SHARES)
        left = int(budget * (1 - OBSERVATIONS_SHARE)) - self.bytes_of_maps - LIBRARIES
        left, in_hand = max(left, least) - _POINT_BYTES * points, _PLANES_IN_HAND * plane
        members = max(_bytes_of_members(work.matcher) for work in self.works)
        fewest = 2 if left >= max(_FEWEST_FOR_TWO, 2 * in_hand) else 1
        workers = min(
            self.resources.workers,
            max(min(left, most) // (_PLANES_A_THREAD * plane), fewest),
            max((budget - min(left, most)) // max(members, 1), 1),
        )
        return workers, max(min(left - workers * in_hand, most), 0) // workers


def _families(works: Sequence[BlockWork]) -> list[list[BlockWork]]:
    """Variables that are derived from the same fields go to one thread. The longest come first."""
    variables = dict.fromkeys(work.matcher.model.variable.id for work in works)
    groups: list[set[str]] = []
    for variable in variables:
        own = {variable, *inputs_of(variable)}
        joined = own.union(*(group for group in groups if group & own))
        groups = [group for group in groups if not group & own] + [joined]
    families = [[w for w in works if w.matcher.model.variable.id in group] for group in groups]
    return sorted(families, key=lambda family: (_is_sequential(family), len(family)), reverse=True)


def _is_sequential(family: Sequence[BlockWork]) -> bool:
    return any(work.matcher.is_sequential for work in family)


def _split(family: list[BlockWork], count: int) -> list[list[BlockWork]]:
    """Into runs of lead days that share none of the model's chunks."""
    model, blocks = family[0].matcher.model, family[0].blocks
    if count == 1 or _is_sequential(family) or not isinstance(model, Field):
        return [family]
    part = next(p for p in model.parts if p.issued is None or init_time_of(p) == blocks[0].time)
    firsts = [steps_within(part.time, block.start, block.end).start for block in blocks]
    chunks = part.chunk_of_step[np.minimum(firsts, len(part.time) - 1)]
    fresh = np.flatnonzero(np.diff(chunks, prepend=-1))
    cuts = [blocks[some[0]].start for some in np.array_split(fresh, count)[1:] if some.size]
    pieces: dict[Any, list[BlockWork]] = defaultdict(list)
    for work in family:
        piece_of = np.searchsorted(cuts, [block.start for block in work.blocks], side="right")
        for piece in np.unique(piece_of):
            own = [work.blocks[number] for number in np.flatnonzero(piece_of == piece).tolist()]
            pieces[piece].append(work._replace(blocks=own))
    return [pieces[piece] for piece in sorted(pieces)]


def _work_through(family: Sequence[BlockWork], memory: int, deliver: Deliver) -> None:
    _take_turns(family, memory, deliver)
    # The cache's memory came from Arrow's pool. The next family has other sizes, or another thread.
    pa.default_memory_pool().release_unused()


def _take_turns(family: Sequence[BlockWork], memory: int, deliver: Deliver) -> None:
    # A model's layer meets all its references in a row, so that even a small cache still has it.
    rank = {work.matcher.model: number for number, work in enumerate(family)}
    turns = [(block, work) for work in family for block in work.blocks]
    turns.sort(key=lambda turn: (turn[0].start, rank[turn[1].matcher.model]))
    failed = set()
    with ChunkCache(turns[0][0].start, max(b.end for b, _ in turns), memory).in_use() as cache:
        for block, work in turns:
            stop_if_abandoned()
            cache.advance_to(block.start)
            try:
                if work.number not in failed:
                    deliver(work.number, list(_measured(work, block, cache)))
            except StrandlineError as error:
                failed.add(work.number)
                deliver(work.number, error)


def _measured(
    work: BlockWork, block: TimeBlock, cache: ChunkCache
) -> Iterator[tuple[Measurement, Pairs | None]]:
    for pairs in work.matcher.pairs_in(block, cache):
        # A copy, since a view would keep its whole chunk in memory.
        kept = pairs.with_arrays([a.copy() for a in pairs.arrays]) if work.keeps_pairs else None
        yield work.measurer(pairs), kept
