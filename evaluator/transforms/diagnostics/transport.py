"""The flow of water through sections. Each section is one station, named as the section."""

from collections.abc import Sequence
from functools import partial

from strandline.catalog.field import Field
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.variables import CURRENTS


def through_sections(fields: Sequence[Field], context: Context, *, overturning: bool) -> Field:
    from strandline.evaluator.ocean import transport

    measure = transport.overturning if overturning else transport.net_flow
    return transport.at_sections(fields, context, measure)


TRANSFORMS = tuple(
    Transform(
        id, title, "sverdrup", CURRENTS, ranges=(None,), on_request=True,
        function=partial(through_sections, overturning=id == "overturning"),
    )
    for id, title in (("volume_transport", "Volume transport"), ("overturning", "Overturning"))
)  # fmt: skip
