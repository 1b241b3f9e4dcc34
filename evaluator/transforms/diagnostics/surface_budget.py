"""Sums and ratios of the surface's fluxes, for datasets that keep each term in its own file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Floats
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import pointwise

SHORTWAVE = ("downward_shortwave", "upward_shortwave")
LONGWAVE = ("downward_longwave", "upward_longwave")


def _net(down_short: Floats, up_short: Floats, down_long: Floats, up_long: Floats) -> Floats:
    return down_short - up_short + down_long - up_long


def _first_where_both(first: Floats, second: Floats) -> Floats:
    return np.where(np.isnan(second), np.nan, first)


def _quotient(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom == 0, np.nan, bottom)


def _ratio_of_means(top: Field, bottom: Field) -> Field:
    """Each term is averaged first, so that a night or a winter weighs by its small flux."""
    return replace(pointwise([top, bottom], _quotient), ratio_of=(top, bottom))


def albedo(fields: Sequence[Field], context: Context) -> Field:
    down, up = fields
    return _ratio_of_means(*(pointwise(both, _first_where_both) for both in ([up, down], fields)))


def evaporative_fraction(fields: Sequence[Field], context: Context) -> Field:
    return _ratio_of_means(pointwise(fields, _first_where_both), pointwise(fields, np.add))


_named = partial(Transform, on_request=True)

# fmt: off
TRANSFORMS = (
    _named("net_shortwave", "Net shortwave radiation", "W m-2", SHORTWAVE,
           pointwise=np.subtract),
    _named("net_longwave", "Net longwave radiation", "W m-2", LONGWAVE, pointwise=np.subtract),
    _named("net_radiation", "Net radiation", "W m-2", (*SHORTWAVE, *LONGWAVE), pointwise=_net),
    _named("albedo", "Albedo", "1", SHORTWAVE, function=albedo),
    _named("evaporative_fraction", "Evaporative fraction", "1", ("latent_heat", "sensible_heat"),
           function=evaporative_fraction),
    _named("diurnal_temperature_range", "Diurnal temperature range", "K",
           ("max_air_temperature", "min_air_temperature"), pointwise=np.subtract),
)
# fmt: on
