"""Read the depth of each level at each place and time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.fields.piece import VariableInFile
from strandline.catalog.ocean.land import LandMask
from strandline.catalog.ocean.staggering import Plane
from strandline.catalog.registry.recipe import Recipe
from strandline.catalog.space import Floats

VANISHED = 0.0015  # metres; MOM6 leaves a millimetre in a layer that holds no water


@dataclass(frozen=True, eq=False)
class DepthPiece:
    """In place of a variable's `VariableInFile`: metres below the free surface, from one file."""

    recipe: Recipe
    kind: str  # see `Vertical`
    constants: Mapping[str, Floats]
    term: VariableInFile | None
    surface: VariableInFile | None
    nodes: Ints | None
    level_order: Ints
    plane: Plane
    mask: LandMask | None
    fingerprint: str  # of all but the two pieces

    def read(
        self, positions: Ints, levels: Ints | None, points: Ints | None, member: int
    ) -> NDArray[Any]:
        """[step, level, point]"""
        levels = np.arange(self.level_order.size) if levels is None else levels

        def term(wanted: Ints) -> NDArray[Any]:
            assert self.term
            steps = positions if self.term.time_dim else positions[:1]
            return self.term.read(steps, wanted, points, member) * self.term.recipe.scale

        if self.kind == "thickness":
            thickness = term(np.arange(levels.max(initial=0) + 1))
            depths = np.nancumsum(thickness, axis=1)[:, levels] - thickness[:, levels] / 2
            depths[~(thickness[:, levels] > VANISHED)] = np.nan
        elif self.kind == "interface":
            heights = term(np.union1d(0, levels))
            depths = heights[:, :1] - heights[:, int(0 not in levels) :]
        elif self.kind == "depth":
            depths = term(levels)
        elif self.kind == "height":
            depths = self._surface(positions, points, member) - term(levels)
        else:
            depths = self._parametric(levels, points, self._surface(positions, points, member))
        if self.mask:
            chosen = np.arange(depths.shape[2]) if points is None else points
            is_wet = self.mask.is_wet(self.level_order[levels], *self.plane.in_file(chosen))
            np.copyto(depths, np.nan, where=~is_wet)
        return depths if len(depths) == len(positions) else depths.repeat(len(positions), axis=0)

    def stamp(self, positions: Ints) -> object:
        pieces = (piece for piece in (self.term, self.surface) if piece)
        return self.fingerprint, [piece.stamp(positions) for piece in pieces]

    def _surface(self, positions: Ints, points: Ints | None, member: int) -> Floats:
        if self.surface is None:
            return np.zeros((1, 1, self.plane.size if points is None else points.size))
        if self.nodes is None:
            heights = self.surface.read(positions, None, points, member)
        else:
            corners = self.nodes if points is None else self.nodes[:, points]
            heights = self.surface.read(positions, None, None, member)[..., corners].mean(axis=2)
        return heights.astype(np.float64) * self.surface.recipe.scale

    def _parametric(self, levels: Ints, points: Ints | None, eta: Floats) -> Floats:
        """The formulas of CF's appendix D give the height z. This is eta - z."""
        terms = {}
        for name, values in self.constants.items():
            values = values if points is None or values.shape[1] == 1 else values[:, points]
            terms[name] = values[levels] if len(values) > 1 else values
        h = terms["depth"]
        column = np.where(h + eta > 0, h + eta, np.nan)
        if self.kind == "sigma":
            return -terms["sigma"] * column
        s, critical = terms["s"], terms["depth_c"]
        if self.kind == "s_g2":
            return -(critical * s + h * terms["C"]) / (critical + h) * column
        if self.kind == "s_g1":
            return -(critical * s + (h - critical) * terms["C"]) / np.where(h, h, np.nan) * column
        a, b = np.maximum(terms["a"], 1e-9), terms["b"]
        bottom = np.tanh(a * (s + 0.5)) / (2 * np.tanh(a / 2)) - 0.5
        stretching = (1 - b) * np.sinh(a * s) / np.sinh(a) + b * bottom
        return -(s * (column - h + critical) + (h - critical) * stretching)
