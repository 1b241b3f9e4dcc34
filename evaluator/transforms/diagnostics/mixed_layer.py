"""The depth of the mixed layer, from temperature and salinity."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import by_plane, require_surface


def mixed_layer(fields: Sequence[Field], context: Context) -> Field:
    from strandline.evaluator.ocean.mixed_layer import mixed_layer_depth
    from strandline.evaluator.transforms.depths import on_fixed_levels

    fields, rules = [on_fixed_levels(field) for field in fields], context.options.rules
    require_surface(fields[0])
    levels = np.empty(0) if fields[0].depths is None else fields[0].depths
    depths = levels[levels <= (rules.mixed_layer_limit or np.inf)]
    if depths.size < 2:
        raise StrandlineError("it needs temperature and salinity on two levels or more.")
    compute = partial(
        mixed_layer_depth, depths=depths, space=fields[0].space, formula=rules.density,
        threshold=rules.density_threshold,
    )  # fmt: skip
    return by_plane(fields, compute, levels=range(depths.size))


TRANSFORMS = (
    Transform(
        "mixed_layer_depth", "Mixed layer depth", "m", ("temperature", "salinity"),
        function=mixed_layer,
        conventions=("density", "density_threshold", "mixed_layer_limit", "match_levels_below"),
    ),
)  # fmt: skip
