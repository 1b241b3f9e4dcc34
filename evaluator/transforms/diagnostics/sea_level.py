"""The sea level anomaly: the height above the mean dynamic topography."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import ReadLevel, by_plane
from strandline.evaluator.variables import ANOMALY, HEIGHT, TOPOGRAPHY


def anomaly(fields: Sequence[Field], context: Context) -> Field:
    from strandline.evaluator.matching.masks import static_field
    from strandline.evaluator.matching.space import space_map

    if not context.needs_datum:
        return fields[0]
    if "topography" not in context.statics:
        raise StrandlineError(
            f"its {HEIGHT} cannot be compared with an anomaly without a datum. Ingest a mean "
            "dynamic topography with `strandline ingest mdt PATH --role static`, and name it with "
            "--convention topography=mdt."
        )
    topography = static_field(context.statics["topography"], TOPOGRAPHY, HEIGHT)
    source, target = topography.space, fields[0].space
    if isinstance(source, Stations) or isinstance(target, Stations):
        raise StrandlineError(
            f"the topography {topography.dataset} and the model must be on grids."
        )
    values = topography.parts[0].read(np.zeros(1, np.int64)).converted()[0]
    method = "bilinear" if isinstance(source, Grid) else "nearest"
    datum = space_map(source, target, method, 1).apply(values)[0]
    field = by_plane(fields, partial(_above, datum))
    return replace(field, details={**field.details, "topography": topography.dataset})


def _above(datum: Floats, read_level: ReadLevel) -> Floats:
    return read_level(0)[0] - datum


TRANSFORMS = (
    Transform(
        ANOMALY, "Sea level anomaly", "m", (HEIGHT,), function=anomaly, conventions=("topography",)
    ),
)
