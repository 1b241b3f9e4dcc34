"""How fast the sea's temperature changes with depth, below the seasonal layer."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import ReadLevel, by_plane

TOP, BOTTOM = 200.0, 1000.0  # metres


def gradient(fields: Sequence[Field], context: Context) -> Field:
    depths = np.zeros(0) if fields[0].depths is None else fields[0].depths
    levels = np.flatnonzero((depths >= TOP) & (depths <= BOTTOM)).tolist()
    if len(levels) < 2 or fields[0].local_depths:
        raise StrandlineError(f"it needs two fixed levels from {TOP:g} to {BOTTOM:g} m.")
    return by_plane(fields, partial(_slope, {n: depths[n] / 1000 for n in levels}), levels)


def _slope(kilometres: dict[int, float], read_level: ReadLevel) -> Floats:
    """Of the least-squares line through the levels that have a value."""
    sums: Floats = np.zeros((5, 1))
    for level, z in kilometres.items():
        values = read_level(level)[0].astype(np.float64)
        known = ~np.isnan(values)
        values = np.where(known, values, 0)
        sums = sums + np.array([known, z * known, z * z * known, values, z * values])
    count, z_sum, z_squares, total, products = sums
    spread = np.where(count > 1, count * z_squares - z_sum**2, np.nan)
    return (count * products - z_sum * total) / spread


# fmt: off
TRANSFORMS = (
    Transform("temperature_gradient", "Temperature gradient from 200 to 1000 m", "K km-1",
              ("temperature",), function=gradient, on_request=True),
)
# fmt: on
