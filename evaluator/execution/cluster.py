"""Align and measure one window on a Dask cluster.

Workers first share the reading, and cut what they align into bands of places. Each band then
gathers on one worker, which measures it. Values move between workers; the client gets sums.

Workers hold up to 64 times `--memory` of aligned values at once, or the whole record where a
statistic needs it, in memory or in Dask's spill folder. They do not use `cache/`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import getitem
from typing import Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.evaluator.execution import tiles
from strandline.evaluator.execution.align import reading_tasks
from strandline.evaluator.execution.aligned import Aligned, Compacting
from strandline.evaluator.execution.scheduling import Cluster, run_tasks
from strandline.evaluator.execution.tiles import Sink, StepSums, TileWork
from strandline.evaluator.execution.windows import Window
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.space.maps import Compact, Values
from strandline.evaluator.results import Measurement
from strandline.evaluator.statistics.sums import Sums

_JOBS_IN_MEMORY = 4  # a job's aligned values take at most one such part of --memory
# Each share sends a piece to each band, and the scheduler tracks every piece.
_MOST_SHARES, _USUAL_BANDS, _MOST_BANDS = 256, 16, 256


class _Piece(NamedTuple):
    """What one job read of one alignment, within one band."""

    alignment: int
    blocks: list[tuple[Any, ...]]  # each the arguments of `add_block`
    error: StrandlineError | None
    filled: Floats  # the totals of its `Filling`, over all bands


class _Cutter(Compacting):
    """Cuts each block at the edges of the bands."""

    def __init__(self, rows: range, edges: Ints) -> None:
        super().__init__(rows)
        self._edges = edges
        self.bands: list[list[tuple[Any, ...]]] = [[] for _ in edges[1:]]

    def add_block(
        self, rows: Ints, points: Ints, columns: Ints, values: Values, scale: Floats, offset: float
    ) -> None:
        cuts = np.searchsorted(points, self._edges)
        for band in np.flatnonzero(np.diff(cuts)):
            part = Compact(points, columns, values).part(cuts[band], cuts[band + 1])
            self.bands[band].append((rows, *part, scale, offset))


@dataclass(frozen=True)
class _Shared:
    """It travels to each worker once. Jobs name an alignment by number, as copies are not equal."""

    works: Sequence[TileWork]
    window: Window
    bands: int
    resources: Resources

    @cached_property
    def alignments(self) -> list[tuple[Alignment, range]]:
        wanted = (self.window.aligned_rows(work.matcher).items() for work in self.works)
        return list(dict(item for own in wanted for item in own).items())

    def needed_by(self, turn: Sequence[int]) -> set[int]:
        needed = {one for number in turn for one in self.works[number].matcher.alignments}
        return {number for number, (one, _) in enumerate(self.alignments) if one in needed}

    def read(self, numbers: list[int], share: slice) -> list[list[_Piece]]:
        cutters = {
            one: self._cutter(one, rows) for one, rows in (self.alignments[n] for n in numbers)
        }
        run_tasks(reading_tasks(cutters, self.resources)[share], self.resources)
        numbered = list(zip(numbers, cutters.values(), strict=True))
        return [
            [
                _Piece(number, cutter.bands[band], cutter.error, cutter.filling.totals)
                for number, cutter in numbered
            ]
            for band in range(self.bands)
        ]

    def _cutter(self, alignment: Alignment, rows: range) -> _Cutter:
        width = self.window.tile_width
        count = -(-alignment.size // width)
        return _Cutter(rows, np.arange(self.bands + 1) * count // self.bands * width)

    def measure(
        self, number: int, *shares: list[_Piece]
    ) -> tuple[list[tuple[int, Measurement]], StepSums | StrandlineError]:
        work = self.works[number]
        scratch = tiles.scratch_for(self.resources)
        wanted = self.window.aligned_rows(work.matcher)
        aligned = {one: Aligned(one.size, rows, scratch) for one, rows in wanted.items()}
        for piece in (piece for share in shares for piece in share):
            if into := aligned.get(self.alignments[piece.alignment][0]):
                into.error = into.error or piece.error
                into.filling.totals += piece.filled
                for block in piece.blocks:
                    into.add_block(*block)
        found: list[tuple[int, Measurement]] = []

        def keep(tile: int, measured: Measurement) -> None:
            found.append((tile, measured._replace(by_step=Sums(np.empty(0, np.int64), []))))

        return found, tiles.measure_aligned(work, aligned, self.window, keep, self.resources)


def measure_on_cluster(
    cluster: Cluster, works: Sequence[TileWork], window: Window, sinks: Mapping[int, Sink],
    resources: Resources,
) -> Iterator[tuple[int, StepSums | StrandlineError]]:  # fmt: skip
    """Send each work's tiles to its sink, then yield its number and its sums by step."""
    turns = tiles.turns_of(works)
    held = max(window.most_bytes(work.matcher) for work in works) * _JOBS_IN_MEMORY
    fewest, threads = -(-held // resources.memory), -(-cluster.threads // len(turns))
    shares = min(max(2 * threads, fewest), _MOST_SHARES)
    bands = min(max(min(threads, _USUAL_BANDS), fewest), _MOST_BANDS)
    shared = _Shared(works, window, bands, resources.on_worker())
    for number, jobs in _submit(cluster, shared, turns, shares).items():
        total: StepSums = defaultdict(list)
        error = None
        for found, outcome in cluster.results(jobs, resources, "Measuring"):
            while found:
                sinks[number](*found.pop())
            if isinstance(outcome, StrandlineError):
                error = outcome
            else:
                for layer_day, parts in outcome.items():
                    total[layer_day] += parts
        yield number, error or total


def _submit(
    cluster: Cluster, shared: _Shared, turns: list[list[int]], shares: int
) -> dict[int, list[Any]]:
    """Each work's jobs, one for each band."""
    there, bands = cluster.share(shared), range(shared.bands)
    read: list[tuple[set[int], list[list[Any]]]] = []  # alignments, and their pieces [band][share]
    jobs = {}
    for turn in turns:
        new = shared.needed_by(turn).difference(*(numbers for numbers, _ in read))
        whole = [
            cluster.submit(_Shared.read, there, sorted(new), slice(share, None, shares))
            for share in range(shares if new else 0)
        ]
        read.append((new, [[cluster.submit(getitem, w, band) for w in whole] for band in bands]))
        for number in turn:
            needed = [pieces for numbers, pieces in read if numbers & shared.needed_by([number])]
            jobs[number] = [
                cluster.submit(
                    _Shared.measure, there, number, *(p for of in needed for p in of[band])
                )
                for band in bands
            ]
    return jobs
