"""The land's uptake of carbon as one global series, for references that give only that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import derived
from strandline.evaluator.transforms.totals import GLOBAL, required_total

_LEAST_SPAN = 120  # degrees of latitude, and twice as many of longitude


def global_nbp(fields: Sequence[Field], context: Context) -> Field:
    from strandline.evaluator.matching.place_columns import land_areas
    from strandline.evaluator.matching.space.geometry import positions

    space = fields[0].space
    area = None if isinstance(space, Stations) else land_areas(space, np.arange(space.size))
    if area is None:
        raise StrandlineError("it needs cells with areas.")
    height, width = (np.nanmax(own) - np.nanmin(own) for own in positions(space))
    if height < _LEAST_SPAN or width < 2 * _LEAST_SPAN:
        raise StrandlineError("its grid is regional, so it has no global total.")
    weights = np.nan_to_num(area) * required_total(fields[0].variable).factor
    field = derived(fields, partial(_total, weights), keeps_levels=False)
    return replace(field, space=GLOBAL, valid_range=None)


def _total(
    weights: Floats, sources: Sequence[Part], steps: Ints, levels: Ints | None,
    points: Ints | None, member: int,
) -> Slab:  # fmt: skip
    totals = np.full((len(steps), 1, 1), np.nan)
    for row, step in enumerate(steps[:, None]):
        values = sources[0].read(step, None, None, member).converted()[0, 0]
        if not np.isnan(values).all():
            totals[row] = np.nansum(values * weights)
    return Slab(totals, np.ones(len(steps)))


# fmt: off
TRANSFORMS = (
    Transform("global_nbp", "Global land carbon sink", "Pg yr-1", ("nbp",),
              function=global_nbp, on_request=True),
)
# fmt: on
