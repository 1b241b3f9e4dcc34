"""Choose among a dataset's streams of one variable."""

from collections.abc import Sequence

from strandline.catalog.field import Field
from strandline.evaluator.matching.time.steps import LENGTHS, step_length


def choose_streams(streams: Sequence[Sequence[Field]], step: str) -> list[Field]:
    """Of each dataset's streams, the coarsest that resolves the common step.

    By default that step is the finest that all the datasets can give.
    """
    lengths = [[_length(field) for field in fields] for fields in streams]
    common = LENGTHS.get(step, max(min(own) for own in lengths))
    chosen = []
    for fields, own in zip(streams, lengths, strict=True):
        length = max((length for length in own if length <= common), default=min(own))
        alike = [field for field, other in zip(fields, own, strict=True) if other == length]
        chosen.append(min(alike, key=lambda field: field.parts[0].time.kind != "mean"))
    return chosen


def _length(field: Field) -> int:
    return max(step_length(part.time) for part in field.parts)
