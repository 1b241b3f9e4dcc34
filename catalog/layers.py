"""One layer, such as 0-10 cm of soil, from a field's levels.

Without bounds, each depth is first tried as the middle of its layer. That is accepted if the edges
fall on whole millimetres, and each layer is one to four times as thick as the one above.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Reader, Slab
from strandline.catalog.space import Floats
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.config.spellings import parse_depth

# Units of what a level holds, so that levels add up.
_AMOUNT = re.compile(r"[cm]?m|(k?g|Mg|t) ?[CN]? ?[. ]?((m|ha)(\^|\*\*)?-[12]|/ ?(m(\^|\*\*)?2|ha))")


def parse_layer(text: str) -> tuple[float, float]:
    top, bottom = parse_depth(text)
    if top is None or top == bottom:
        raise StrandlineError(f"{text!r} is not a layer. Write it like 0-10cm or 0.1-1m.")
    return top, bottom


def level_bounds(depths: Floats) -> Floats:
    """Edges from the surface down, for levels that have none.

    Where the depths are the middles of layers that thicken steadily and have edges at whole
    millimetres, as in CLM5 and Noah, those are the edges. Otherwise they lie midway.
    """
    edges = np.zeros(depths.size + 1)
    for level, depth in enumerate(depths):
        edges[level + 1] = 2 * depth - edges[level]
    soil = edges[edges < 5] * 1000
    upper, lower = np.diff(edges)[:-1], np.diff(edges)[1:]
    thickens = edges[1] > 0 and ((lower > 0.999 * upper) & (lower < 4.001 * upper)).all()
    if not (thickens and np.allclose(soil, np.rint(soil), rtol=0, atol=0.01)):
        edges[1:-1] = (depths[:-1] + depths[1:]) / 2
        edges[-1] = 2 * depths[-1] - edges[-2]
    return np.column_stack([edges[:-1], edges[1:]])


def bounds_of_levels(field: Field) -> Floats:
    """[level, top or bottom] in metres: as its files state them, or else from the depths."""
    assert field.depths is not None
    return level_bounds(field.depths) if field.depth_bounds is None else field.depth_bounds


def layer_weights(field: Field, top: float, bottom: float) -> tuple[Ints, Floats] | None:
    """The levels between two depths in metres, and their weights. None if they fall short.

    The weights give a thickness-weighted mean or, for an amount, a sum.
    """
    bounds = bounds_of_levels(field)
    shared = (bounds[:, 1].clip(max=bottom) - bounds[:, 0].clip(min=top)).clip(min=0)
    if shared.sum() < (bottom - top) * (1 - 1e-4):
        return None
    levels = np.flatnonzero(shared > 1e-5 * (bottom - top))
    is_amount = _AMOUNT.fullmatch(field.variable.unit)
    whole = np.ptp(bounds[levels], axis=1) if is_amount else shared[levels].sum()
    return levels, shared[levels] / whole


def blended(field: Field, levels: Ints, weights: Floats) -> Field:
    """The weighted sum of some levels, as a field with none."""
    readers = [LayerReader(part.read, part.stamp, levels, weights) for part in field.parts]
    parts = (
        replace(part, read=reader, stamp=part.stamp and reader.stamp)
        for part, reader in zip(field.parts, readers, strict=True)
    )
    return replace(field, parts=tuple(parts), depths=None, depth_bounds=None)


def layer_of(field: Field, top: float, bottom: float) -> Field:
    if field.local_depths:
        raise StrandlineError(
            f"the levels of {field.variable.id} lie at other depths in each place. Leave out "
            "--layer, and evaluate with --depth."
        )
    weighted, name = layer_weights(field, top, bottom), field.variable.id
    if (
        field.depths is not None
        and field.depth_bounds is None
        and field.depths[0] > bottom * (1 + 1e-6)
    ):
        raise StrandlineError(
            f"the top level of {name} lies at {field.depths[0]:g} m, below {top:g} to {bottom:g} "
            f"m. Choose another with --layer {name}=TOP-BOTTOMm, or give --level-unit."
        )
    if weighted is None:
        bounds = bounds_of_levels(field)
        raise StrandlineError(
            f"the levels of {name} span {bounds.min():g} to {bounds.max():g} m and do not cover "
            f"{top:g} to {bottom:g} m. Choose another with --layer {name}=TOP-BOTTOMm, or give "
            "their edges with --level-edges."
        )
    details = {**field.details, "layer": f"{top:g}-{bottom:g} m"}
    return replace(blended(field, *weighted), details=details)


@dataclass(frozen=True, eq=False)
class LayerReader:
    read: Reader
    stamp_of_levels: Callable[[Ints], str] | None
    levels: Ints
    weights: Floats

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        slab = self.read(steps, self.levels, points, member)
        if self.weights.tolist() == [1]:
            return slab
        values = np.einsum("slp,l->sp", slab.values, self.weights)
        return Slab(values[:, None], slab.scale, slab.offset)

    def stamp(self, steps: Ints) -> str:
        assert self.stamp_of_levels
        return digest(self.stamp_of_levels(steps), self.levels.tolist(), self.weights.tolist())
