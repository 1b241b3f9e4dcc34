"""Choose among a dataset's streams of one variable."""

from collections.abc import Sequence

from strandline.catalog.field import Field
from strandline.config.options import Options
from strandline.evaluator.matching.time.steps import LENGTHS, span, step_length


def choose_streams(streams: Sequence[Sequence[Field]], options: Options) -> list[Field]:
    """Choose one stream of each dataset, such as its daily or its monthly files.

    Pairs are made at the finest step that all can give, unless its streams are of shorter records
    than those which resolve `--step`.
    """
    chosen = _resolving(streams, options.step)
    if options.rules.averaging == "paired":
        finest = _resolving(streams, "coarser")
        if all(map(_covers, finest, chosen)):
            return finest
    return chosen


def _covers(fine: Field, coarse: Field) -> bool:
    if fine is coarse:
        return True
    (start, end), (first, last) = (
        span([p.time for p in f.parts], "standard") for f in (fine, coarse)
    )
    return _length(fine) <= _length(coarse) and max(start - first, last - end) <= _length(coarse)


def _resolving(streams: Sequence[Sequence[Field]], step: str) -> list[Field]:
    """The coarsest streams that resolve the step: by default, the finest that all can give."""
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
