"""One start as a job: it can be pickled, reads only its own data, and returns sums."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError
from strandline.config.options import Resources
from strandline.evaluator.execution.scheduling import run_tasks, stop_if_abandoned
from strandline.evaluator.forecast.comparison import Comparison
from strandline.evaluator.forecast.inputs import OBSERVATIONS_SHARE
from strandline.evaluator.forecast.planning import INPUTS
from strandline.evaluator.forecast.shelf import Shelf, steps_within
from strandline.evaluator.forecast.sources import parts_for
from strandline.evaluator.forecast.sums import Round, Tally

_SHELF_SHARES = (0.3, 0.55)  # the least and most of the memory budget, for all threads
_BESIDE = 500_000_000  # bytes of libraries and weights, beside shelves, maps and observations
_FEW_MAPS = 2_000_000_000  # bytes that are never refused
_PLANES_A_THREAD = 40  # that its shelf should hold
_FEWEST_FOR_TWO = 400_000_000  # bytes of shelves that two threads share even so
_WORTH_SPLITTING = 30_000  # points
# Variables that are derived from the same fields are scored by the same thread.
_FAMILY = {name: inputs[0] for variable, inputs in INPUTS.items() for name in (variable, *inputs)}

Outcome = list[Tally] | StrandlineError
# Takes a comparison's number and an outcome, from any thread.
Deliver = Callable[[int, Outcome], None]


class Work(NamedTuple):
    number: int  # of the comparison
    comparison: Comparison
    rounds: Sequence[Round]


@dataclass(frozen=True, eq=False)
class Job:
    work: Sequence[Work]
    resources: Resources

    def __call__(self, deliver: Deliver) -> None:
        points = max(_points(work.comparison) for work in self.work)
        members = max(work.comparison.bytes_of_members for work in self.work)
        memory = self._memory_of_shelves()
        workers = min(
            self.resources.workers,
            max(memory // (4 * points * _PLANES_A_THREAD), 1 + (memory >= _FEWEST_FOR_TWO)),
            max((self.resources.memory - memory) // max(members, 1), 1),
        )
        families: dict[str, list[Work]] = defaultdict(list)
        for work in self.work:
            variable = work.comparison.model.variable.id
            families[_FAMILY.get(variable, variable)].append(work)
        # Each piece fills a new shelf, so there are no more than keep the threads busy.
        count = max((2 * workers - 1) // len(families), 1) if points >= _WORTH_SPLITTING else 1
        pieces = [
            piece
            for family in sorted(families.values(), key=_effort, reverse=True)
            for piece in _split(family, count)
        ]
        tasks = [partial(_work_through, piece, memory // workers, deliver) for piece in pieces]
        run_tasks(tasks, replace(self.resources, workers=workers))

    def _memory_of_shelves(self) -> int:
        budget = self.resources.memory
        maps = sum(work.comparison.bytes_of_maps for work in self.work)
        left = budget * (1 - OBSERVATIONS_SHARE) - maps - _BESIDE
        least, most = (budget * share for share in _SHELF_SHARES)
        return int(min(max(left, least), most))


def require_room(
    comparison: Comparison, others: Iterable[Comparison], resources: Resources
) -> None:
    """Refuse maps that do not fit beside the others', or members that one thread cannot hold."""
    # Twice, as a cluster sends a whole start's beside the sums so far.
    maps = 2 * (comparison.bytes_of_maps + sum(other.bytes_of_maps for other in others))
    if comparison.bytes_of_maps and maps > max(resources.memory, _FEW_MAPS):
        raise StrandlineError(
            f"With this pair the error maps take {maps // 10**6} MB, which is more than --memory. "
            "Raise it, or keep fewer with --maps default or --maps none."
        )
    if comparison.bytes_of_members > resources.memory:
        raise StrandlineError(
            f"The members of {comparison.model.dataset} take {comparison.bytes_of_members // 10**6}"
            f" MB for one layer of {comparison.model.variable.id}, which is more than --memory. "
            "Raise it, or give a coarser --grid."
        )


def _points(comparison: Comparison) -> int:
    sides = (comparison.model, comparison.reference)
    return max((side.space.size for side in sides if isinstance(side, Field)), default=1)


def _is_sequential(family: Sequence[Work]) -> bool:
    return any(work.comparison.is_sequential for work in family)


def _effort(family: Sequence[Work]) -> tuple[bool, int]:
    """Long tasks go first, so that the threads end together."""
    layered = sum(getattr(work.comparison.model, "depths", None) is not None for work in family)
    return _is_sequential(family), layered


def _split(family: list[Work], count: int) -> list[list[Work]]:
    """Into runs of lead days that share none of the model's chunks."""
    model, rounds = family[0].comparison.model, family[0].rounds
    if count == 1 or _is_sequential(family) or not isinstance(model, Field):
        return [family]
    part = parts_for(model, rounds[0].time)[0]
    firsts = [steps_within(part.time, turn.start, turn.end).start for turn in rounds]
    chunks = part.chunk_of_step[np.minimum(firsts, len(part.time) - 1)]
    fresh = np.flatnonzero(np.diff(chunks, prepend=-1))
    cuts = [rounds[some[0]].start for some in np.array_split(fresh, count)[1:] if some.size]
    pieces: dict[int, list[Work]] = defaultdict(list)
    for work in family:
        piece_of = np.searchsorted(cuts, [turn.start for turn in work.rounds], side="right")
        for piece in np.unique(piece_of):
            own = [
                turn for turn, where in zip(work.rounds, piece_of, strict=True) if where == piece
            ]
            pieces[piece].append(work._replace(rounds=own))
    return [pieces[piece] for piece in sorted(pieces)]


def _work_through(family: Sequence[Work], memory: int, deliver: Deliver) -> None:
    """Go through time once, giving each day's fields to every comparison while they are at hand."""
    turns = sorted(
        ((turn, work) for work in family for turn in work.rounds), key=lambda t: t[0].start
    )
    shelf = Shelf(turns[0][0].start, max(turn.end for turn, _ in turns), memory)
    failed = set()
    for turn, work in turns:
        stop_if_abandoned()
        shelf.forget(turn.start)
        try:
            if work.number not in failed:
                deliver(work.number, list(work.comparison.score(shelf, turn)))
        except StrandlineError as error:
            failed.add(work.number)
            deliver(work.number, error)
