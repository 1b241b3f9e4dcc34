"""Align and measure one window on a Dask cluster.

Workers first share the reading, and cut what they align into bands of places. Each band then
gathers on one worker, which measures it. Values move between workers; the client gets sums.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import getitem
from typing import Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.config.options import Options, Resources
from strandline.evaluator.align import reading_tasks
from strandline.evaluator.aligned import Aligned
from strandline.evaluator.execution.scheduling import Cluster, run_tasks
from strandline.evaluator.frame import Side
from strandline.evaluator.matching.space.maps import Compact
from strandline.evaluator.measure import StepSums, TileSums
from strandline.evaluator.tally import Comparison
from strandline.evaluator.windows import (
    Outcome,
    Sink,
    Window,
    measure_comparison,
    most_bytes,
    scratch_for,
    turns_of,
)

_JOBS_IN_MEMORY = 4  # a job's aligned values take at most one such part of --memory
# Each share sends a piece to each band, and the scheduler tracks every piece.
_MOST_SHARES, _USUAL_BANDS, _MOST_BANDS = 256, 16, 256


class _Piece(NamedTuple):
    """What one job aligned of one side, within one band."""

    side: int
    blocks: list[tuple[Ints, Compact, Floats, float]]
    error: StrandlineError | None


class _Cutter:
    """Receives a side's blocks, and cuts each at the edges of the bands."""

    def __init__(self, rows: range, edges: Ints) -> None:
        self.rows, self._edges = rows, edges
        self.error: StrandlineError | None = None
        self.bands: list[list[tuple[Ints, Compact, Floats, float]]] = [[] for _ in edges[1:]]

    def add(self, rows: Ints, compact: Compact, scale: Floats, offset: float) -> None:
        cuts = np.searchsorted(compact.points, self._edges)
        for band in np.flatnonzero(np.diff(cuts)):
            self.bands[band].append((rows, compact.part(cuts[band], cuts[band + 1]), scale, offset))


@dataclass(frozen=True)
class _Plan:
    """It travels to each worker once. Jobs name a side by its number, as copies are not equal."""

    comparisons: Sequence[Comparison]
    window: Window
    bands: int
    options: Options
    resources: Resources

    @cached_property
    def sides(self) -> list[Side]:
        return list(dict.fromkeys(term for c in self.comparisons for term in c.frame.terms))

    def sides_of(self, turn: Sequence[int]) -> set[int]:
        return {self.sides.index(term) for n in turn for term in self.comparisons[n].frame.terms}

    def read(self, numbers: list[int], share: slice) -> list[list[_Piece]]:
        cutters = {self.sides[number]: self._cutter(self.sides[number]) for number in numbers}
        run_tasks(reading_tasks(cutters, self.resources)[share], self.resources)
        numbered = list(zip(numbers, cutters.values(), strict=True))
        return [
            [_Piece(number, cutter.bands[band], cutter.error) for number, cutter in numbered]
            for band in range(self.bands)
        ]

    def _cutter(self, side: Side) -> _Cutter:
        width = self.window.tile_width
        tiles = -(-side.size // width)
        return _Cutter(
            self.window.rows(side.bins), np.arange(self.bands + 1) * tiles // self.bands * width
        )

    def measure(
        self, number: int, *shares: list[_Piece]
    ) -> tuple[list[tuple[int, TileSums]], Outcome]:
        comparison = self.comparisons[number]
        scratch = scratch_for([comparison.frame], self.resources)
        aligned = {
            side: Aligned(side.size, self.window.rows(side.bins), scratch)
            for side in comparison.frame.terms
        }
        for piece in (piece for share in shares for piece in share):
            if into := aligned.get(self.sides[piece.side]):
                into.error = into.error or piece.error
                for block in piece.blocks:
                    into.add(*block)
        tiles: dict[int, TileSums] = {}
        outcome = measure_comparison(
            comparison, aligned, self.window, tiles.__setitem__, self.options, self.resources
        )
        return list(tiles.items()), outcome


def measure_on_cluster(
    cluster: Cluster,
    comparisons: Sequence[Comparison],
    window: Window,
    sink: Sink,
    options: Options,
    resources: Resources,
) -> Iterator[tuple[int, Outcome]]:
    """As `measure_window`."""
    turns = turns_of(comparisons)
    held = most_bytes([c.frame for c in comparisons], window) * _JOBS_IN_MEMORY
    fewest, threads = -(-held // resources.memory), -(-cluster.threads // len(turns))
    shares = min(max(2 * threads, fewest), _MOST_SHARES)
    bands = min(max(min(threads, _USUAL_BANDS), fewest), _MOST_BANDS)
    plan = _Plan(comparisons, window, bands, options, resources.on_worker())
    for number, jobs in _submit(cluster, plan, turns, shares).items():
        total: Outcome = StepSums.empty(len(window.rows(comparisons[number].frame.bins)))
        for tiles, outcome in cluster.results(jobs, resources, "Measuring"):
            while tiles:
                sink(number, *tiles.pop())
            if isinstance(outcome, StrandlineError):
                total = outcome
            elif isinstance(total, StepSums):
                total.add(outcome)
        yield number, total


def _submit(
    cluster: Cluster, plan: _Plan, turns: list[list[int]], shares: int
) -> dict[int, list[Any]]:
    """Each comparison's jobs, one for each band."""
    there = cluster.submit(partial(_itself, plan))
    read: list[tuple[set[int], list[list[Any]]]] = []  # sides, and their pieces [band][share]
    jobs = {}
    for turn in turns:
        new = plan.sides_of(turn).difference(*(sides for sides, _ in read))
        whole = [
            cluster.submit(_Plan.read, there, sorted(new), slice(share, None, shares))
            for share in range(shares if new else 0)
        ]
        read.append(
            (new, [[cluster.submit(getitem, w, band) for w in whole] for band in range(plan.bands)])
        )
        for number in turn:
            needed = [pieces for sides, pieces in read if sides & plan.sides_of([number])]
            jobs[number] = [
                cluster.submit(
                    _Plan.measure, there, number, *(p for of in needed for p in of[band])
                )
                for band in range(plan.bands)
            ]
    return jobs


def _itself(plan: _Plan) -> _Plan:
    return plan
