"""What every way of pairing a model with a reference offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.field import Field, Observations, Part
from strandline.evaluator.matching.time.lead_days import Starts, TimeBlock
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.transforms.chunk_cache import ChunkCache, steps_within


class Matcher(ABC):
    """Yields the `Pairs` of a model and a reference, a block of time after another.

    There are `FixedPlaces`, `MovingObservations`, `MovingCurrents` and `Particles`. A matcher is
    made while planning and is then only read, so that threads and a cluster's workers share it.
    """

    kind: str  # "grid", "stations" or "observations"
    step: str  # the common step and grid, in words
    grid: str
    components: Sequence[str] = ()  # of a vector: their names, last in `Pairs.auxiliary`
    has_own_values = True  # whether the pairs are as the files have them, and typical of those
    keeps_matchups = False  # whether its run stores the pairs at moving observations
    is_sequential = False  # whether a lead day builds on the one before

    def __init__(self, model: Field | Observations, reference: Field | Observations) -> None:
        self.model, self.reference = model, reference
        self.details = {**model.details, **reference.details}  # recorded with the run
        self.starts: Starts = {}

    @property
    def is_forecast(self) -> bool:
        return isinstance(self.model, Field) and self.model.is_forecast

    @property
    def members(self) -> int:
        return self.model.members if isinstance(self.model, Field) else 1

    def valid_period(self, first: int, last: int, lead_day: int | None) -> tuple[int, int]:
        """The real dates from one row of the table "steps" to the end of another."""
        blocks = {(b.time, b.lead_day): b for own in self.starts.values() for b in own}
        days = DAY * ((lead_day or 1) - 1)  # a Class 4 file's blocks go by valid day
        begins, ends = (blocks.get((t, lead_day)) or blocks[t + days, None] for t in (first, last))
        return begins.start, ends.end

    @abstractmethod
    def pairs_in(self, block: TimeBlock, cache: ChunkCache) -> Iterator[Pairs]:
        """The pairs of all places within one of the blocks of `starts`."""

    @abstractmethod
    def stamps(self, blocks: Sequence[TimeBlock]) -> list[Any]:
        """Facts that change whenever the pairs of these blocks do. A None means that they may."""


def stamps_of(parts: Sequence[Part], blocks: Sequence[TimeBlock]) -> list[Any]:
    facts: list[Any] = []
    for part in parts:
        if steps := steps_within(part.time, blocks[0].start, blocks[-1].end):
            times = [part.time.start[steps].tolist(), part.time.end[steps].tolist()]
            facts += [times, part.stamp(np.array(steps)) if part.stamp else None]
    return facts
