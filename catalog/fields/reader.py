"""The reader of a part, over however many files it is split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints, format_time
from strandline.catalog.field import Slab
from strandline.catalog.fields.fill_checks import first_restart, has_fallen
from strandline.catalog.fields.piece import VariableInFile
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError


@dataclass(frozen=True, eq=False)
class StepsAcrossFiles:
    """The stored steps of a part: runs of positions, each in one file."""

    pieces: Sequence[VariableInFile]
    positions: Sequence[Ints]

    @cached_property
    def firsts(self) -> Ints:
        return np.cumsum([0, *map(len, self.positions)])

    def split(self, steps: Ints) -> Iterator[tuple[VariableInFile, Ints, slice]]:
        """For ascending steps: each file, the positions in it, and which of the steps those are."""
        cuts = np.searchsorted(steps, self.firsts)
        for run in np.flatnonzero(cuts[1:] > cuts[:-1]).tolist() or [0]:
            share = slice(cuts[run], cuts[run + 1])
            yield self.pieces[run], self.positions[run][steps[share] - self.firsts[run]], share


@dataclass(frozen=True, eq=False)
class PartReader:
    """The `Reader` of stored values. It finds the file that holds each step."""

    tracks: Sequence[StepsAcrossFiles]  # several where each member has files of its own
    time: TimeAxis
    closing: Ints | None = None  # see `Timeline`
    opening: Ints | None = None
    witness: "PartReader | None" = None  # of a running total: that of rain over the same steps

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        steps = np.arange(len(self.time)) if steps is None else np.asarray(steps, np.int64)
        levels, points = (
            None if at is None else np.asarray(at, np.int64) for at in (levels, points)
        )
        own_member = member
        track, member = (self.tracks[member], 0) if self.tracks[1:] else (self.tracks[0], member)
        if self.closing is not None and self.opening is not None:
            closing, opening = self.closing[steps], self.opening[steps]
            needed = np.union1d(closing, opening[opening >= 0])
            totals = _joined(
                [p.read(at, levels, points, member) for p, at, _ in track.split(needed)]
            )
            closed = totals[np.searchsorted(needed, closing)]
            values = closed.astype(np.float64)
            values[opening >= 0] -= totals[np.searchsorted(needed, opening[opening >= 0])]
            runs = list(track.split(closing))
            # Heat may fall back to zero by itself. If the run began anew there, its rain shows it.
            if self.witness and (fallen := steps[has_fallen(closed, values)]).size:
                self.witness(fallen, None, None, own_member)
        else:
            runs = list(track.split(steps))
            values = _joined([piece.read(at, levels, points, member) for piece, at, _ in runs])
        scale, offsets = np.empty(steps.size), np.empty(steps.size)
        for piece, _, share in runs:
            recipe = piece.recipe
            scale[share] = (
                recipe.scales(self._axis(steps[share])) if recipe.periods else recipe.scale
            )
            offsets[share] = recipe.offset
            if self.closing is not None:
                self._refuse_restart(
                    piece, steps[share], closed[share], values[share], scale[share]
                )
        if all(piece.recipe.offset == recipe.offset for piece, _, _ in runs):
            return Slab(values, scale, recipe.offset)
        return Slab(values * scale[:, None, None] + offsets[:, None, None], np.ones(steps.size))

    def stamp(self, steps: Ints) -> str:
        """A digest that changes when the values of these steps may have."""
        stored = np.asarray(steps, np.int64)
        if self.closing is not None and self.opening is not None:
            stored = np.union1d(self.closing[stored], self.opening[stored].clip(0))
        return digest(
            [[piece.stamp(at) for piece, at, _ in track.split(stored)] for track in self.tracks]
        )

    def _refuse_restart(
        self, piece: VariableInFile, steps: Ints, totals: Floats, growth: Floats, scales: Floats
    ) -> None:
        recipe = piece.recipe
        days = (self.time.end[steps] - self.time.start[steps]) / DAY
        if (step := first_restart(totals, growth, scales, days, recipe)) is not None:
            raise StrandlineError(
                f"{piece.stats[next(iter(recipe.inputs))].path}: the running total "
                f"{recipe.formula} falls back in the step to "
                f"{format_time(self.time.calendar, self.time.end[steps[step]])}, as after a "
                f"restart. If it begins anew each day, month or year, give --accumulated "
                f"{recipe.variable.id}=day, month or year, and if it is an amount per step, =no. "
                "Else ingest each run apart."
            )

    def _axis(self, steps: Ints) -> TimeAxis:
        time = self.time
        return TimeAxis(time.start[steps], time.end[steps], time.calendar, time.kind)


def _joined(slabs: list[NDArray[Any]]) -> NDArray[Any]:
    return slabs[0] if len(slabs) == 1 else np.concatenate(slabs)
