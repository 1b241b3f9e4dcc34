"""Cut a simulation's record into windows of time, which are aligned and measured in turn."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import ENDLESS
from strandline.common.machine import Resources
from strandline.evaluator.execution.scheduling import Cluster
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.time.steps import MONTH

TILE_VALUES = 2_000_000  # of one side, at most
TILE_POINTS = 16_384
_THREAD_MEMORY = 250_000_000  # a thread with less of the budget takes smaller tiles
_SCRATCH_BUDGETS = 4  # a window's aligned values fill at most this many budgets of scratch
_CLUSTER_THREADS = 16  # on a cluster, a window fills the scratch of at most this many
FAR_PAST, _FAR_FUTURE = -ENDLESS, ENDLESS

# Short windows are whole parts of a year, so that each meets the same calendar months again.
_MONTHS = (1, 2, 3, 4, 6, 12)
_SHORT_SHARE = 0.4  # of the memory budget, for the values of a short window
_STEPS_A_MONTH = 20  # below this, a month's sums take more room than its values
_CHUNKS_A_WINDOW = 4  # at least, since a chunk that straddles a cut is inflated twice
_FEW_PARTS = 4  # each window opens every part again


class Window(NamedTuple):
    """The steps that begin in [start, end), by real dates."""

    start: int = FAR_PAST
    end: int = _FAR_FUTURE
    tile_width: int = 1

    def rows(self, matcher: FixedPlaces) -> range:
        return matcher.steps.rows_within(self.start, self.end)

    def aligned_rows(self, matcher: FixedPlaces) -> dict[Alignment, range]:
        return dict.fromkeys(matcher.alignments, matcher.ground.aligned_rows(self.rows(matcher)))

    def most_bytes(self, matcher: FixedPlaces) -> int:
        """Of the aligned values, if every place had data."""
        return sum(8 * one.size * len(rows) for one, rows in self.aligned_rows(matcher).items())


_WHOLE_RECORD = Window()


def tile_width(steps: int, resources: Resources, *, is_short: bool = False) -> int:
    """A short window has the sums of only a few months for each place, so its tiles are wider."""
    most = TILE_POINTS * (4 if is_short else 1)
    share = min(resources.memory / resources.workers / _THREAD_MEMORY, 1)
    return max(int(min(TILE_VALUES // max(steps, 1), most) * share), 1)


def windows_of(
    matchers: Sequence[FixedPlaces], needs_series: bool, resources: Resources,
    cluster: Cluster | None, since: int = FAR_PAST, pause: int | None = None,
) -> list[Window]:  # fmt: skip
    """Short ones that stay in memory where that pays, and else as few as the scratch allows.

    They leave out the steps before `since`, and one of them ends at `pause`.
    """
    if cluster:
        threads = min(cluster.threads, _CLUSTER_THREADS)
        resources = Resources(threads, threads * resources.memory)
    coarsest = max(matchers, key=lambda matcher: matcher.steps.step.length)
    months = None if needs_series or cluster else _months_of_short_windows(matchers, resources)
    steps = coarsest.steps
    if months:
        cuts = steps.real_start[1:][np.diff(steps.months // months) > 0].tolist()
    else:
        cuts = [] if needs_series else _fewest_cuts(matchers, steps.step.length, resources)
    cuts = sorted(cut for cut in {*cuts, pause} if cut is not None and cut > since)
    windows = [Window(*ends) for ends in pairwise([since, *cuts, _FAR_FUTURE])]
    longest = max(
        m.members * max(len(w.rows(m)), *map(len, w.aligned_rows(m).values()))
        for w in windows
        for m in matchers
    )
    width = tile_width(longest, resources, is_short=bool(months))
    return [window._replace(tile_width=width) for window in windows]


def start_of_last_year(matchers: Sequence[FixedPlaces]) -> int:
    """Where the first step in the record's last calendar year begins."""
    steps = max((matcher.steps for matcher in matchers), key=lambda one: one.real_start[-1])
    years = steps.months // 12
    return int(steps.real_start[years.searchsorted(years[-1])])


def _fewest_cuts(matchers: Sequence[FixedPlaces], coarsest: int, resources: Resources) -> list[int]:
    """Where the coarsest steps begin."""
    most = max(map(_WHOLE_RECORD.most_bytes, matchers))
    count = max(-(-most // (_SCRATCH_BUDGETS * resources.memory)), 1)
    starts = [m.steps.real_start for m in matchers if m.steps.step.length == coarsest]
    shared = np.unique(np.concatenate(starts))
    return [int(part[0]) for part in np.array_split(shared, min(count, shared.size))[1:]]


def _months_of_short_windows(matchers: Sequence[FixedPlaces], resources: Resources) -> int | None:
    """Long daily records in whole planes are best taken a few months at a time.

    Their values then never go to disk, and each window uses the memory of the last again.
    """
    largest = max(matchers, key=_WHOLE_RECORD.most_bytes)
    most, room = _WHOLE_RECORD.most_bytes(largest), _SHORT_SHARE * resources.memory
    alignments = {one for matcher in matchers for one in matcher.alignments}
    if most <= room or any(len(one.mappings) > _FEW_PARTS for one in alignments):
        return None
    steps = largest.steps
    record = (steps.real_end[-1] - steps.real_start[0]) / MONTH
    if len(largest.ground.aligned_rows(range(len(steps)))) < _STEPS_A_MONTH * record:
        return None
    chunk = longest_chunk(alignments)
    allowed = [
        months
        for months in _MONTHS
        if months * MONTH >= _CHUNKS_A_WINDOW * chunk
        and most * months / record <= _SCRATCH_BUDGETS * resources.memory
    ]
    fitting = [months for months in allowed if most * months / record <= room]
    return max(fitting, default=min(allowed, default=None))


def longest_chunk(alignments: Iterable[Alignment]) -> int:
    """In seconds, from a chunk's first step to its last."""
    longest = 0
    for part in {mapping.part for one in alignments for mapping in one.mappings}:
        times, firsts = part.time.start, part.chunk_of_step.searchsorted(part.chunk_of_step)
        longest = int(np.max(times - times[firsts], initial=longest))
    return longest
