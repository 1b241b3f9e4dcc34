"""Choose the depths to score, and read each field at them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.layers import blended, layer_weights
from strandline.catalog.variable import SURFACE_REACH
from strandline.config.spellings import parse_depth
from strandline.evaluator.transforms.chunk_cache import expect_levels
from strandline.evaluator.transforms.readers import with_each_term

# By default, the reference's levels nearest to these are scored, in metres.
DEFAULT_DEPTHS = (50, 100, 200, 300, 500, 1000, 2000)
ALL_LEVELS_UP_TO = 8
_SAME_DEPTH = 1e-5  # relative


class Blend(NamedTuple):
    """Ascending levels, and their weights."""

    levels: tuple[int, ...]
    weights: tuple[float, ...] = (1.0,)


class Depths(NamedTuple):
    """In metres, for a field whose levels vary by place. Equal ones name a single depth."""

    top: float
    bottom: float


Cut = Blend | Depths | None  # how a field gives a layer; None where it has no levels


class Layer(NamedTuple):
    """A depth or range that is scored, such as "0-10cm". Fields with no levels have no label."""

    label: str | None
    depth: float | None
    cuts: tuple[Cut, ...]  # for each field


def choose_layers(
    fields: Sequence[Field], depths: Sequence[str]
) -> tuple[list[Layer], dict[str, str]]:
    """The layers that all fields reach, and why each other is left out. The reference is first.

    A depth is interpolated linearly, and a range is a mean weighted by thickness.
    """
    layered = [field for field in fields if field.depths is not None]
    if not layered:
        return [Layer(None, None, (None,) * len(fields))], {}
    labels = list(depths) or (_defaults(layered[0]) if len(layered) == len(fields) else ["surface"])
    highest = 0.0 if layered[0].local_depths else float(np.asarray(layered[0].depths)[0])
    layers, left_out = [], {}
    for label in labels:
        top, bottom = parse_depth(label)
        cuts = [_cut(field, top, bottom) for field in fields]
        if top is None and not depths and len(layered) == len(fields):
            # A model meets the reference's top level at that level's depth, if it reaches it.
            cuts = [_cut(f, highest, highest) or cut for f, cut in zip(fields, cuts, strict=True)]
        short = [
            field.dataset
            for field, cut in zip(fields, cuts, strict=True)
            if cut is None and (field.depths is not None or top is not None)
        ]
        if short:
            left_out[label] = f"{' and '.join(short)} has no levels that reach {label}"
        else:
            layers.append(Layer(label, highest if top is None else (top + bottom) / 2, tuple(cuts)))
    return layers, left_out


def at_layer(field: Field, cut: Cut) -> Field:
    """The field with no levels."""
    if cut is None or field.depths is None:
        return field
    return with_each_term(field, partial(_at_layer, cut))


def _at_layer(cut: Blend | Depths, field: Field) -> Field:
    if isinstance(cut, Depths):
        from strandline.evaluator.transforms.depths import between_depths

        return between_depths(field, *cut)
    expect_levels(field, cut.levels)
    return blended(field, np.array(cut.levels), np.array(cut.weights))


def depth_label(metres: float) -> str:
    return f"{np.format_float_positional(metres, 6, fractional=False, trim='-')}m"


def _defaults(field: Field) -> list[str]:
    levels = field.depths
    assert levels is not None
    if field.local_depths:
        deepest = levels[-1] if field.floor is None else np.nanmax(field.floor)
        return ["surface", *(depth_label(depth) for depth in DEFAULT_DEPTHS if depth < deepest)]
    if levels.size > ALL_LEVELS_UP_TO and levels[-1] > DEFAULT_DEPTHS[0]:
        nearest = np.abs(levels[:, None] - np.array(DEFAULT_DEPTHS)).argmin(axis=0)
        levels = levels[np.union1d(0, nearest)]
    labels = [depth_label(level) for level in levels]
    # Ocean models differ in the depth of their top level, and all call it the surface.
    if levels[0] < SURFACE_REACH < levels[-1]:
        labels[0] = "surface"
    return labels


def _cut(field: Field, top: float | None, bottom: float) -> Cut:
    levels = field.depths
    if levels is None:
        return None
    if field.local_depths:
        return Depths(top or 0.0, bottom)
    if top is None:
        return Blend((0,)) if levels[0] <= field.variable.surface_reach else None
    if top < bottom:
        found = layer_weights(field, top, bottom)
        return Blend(tuple(found[0].tolist()), tuple(found[1].tolist())) if found else None
    if (same := np.isclose(levels, top, rtol=_SAME_DEPTH, atol=0)).any():
        return Blend((int(same.argmax()),))
    if not levels[0] < top < levels[-1]:
        return None
    below = int(np.searchsorted(levels, top))
    share = float((top - levels[below - 1]) / (levels[below] - levels[below - 1]))
    return Blend((below - 1, below), (1 - share, share))
