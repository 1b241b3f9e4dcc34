"""What every baseline needs of the reference that it is made from."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from strandline.catalog.field import Field, Part
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError


def require_dated(field: Field) -> None:
    if field.parts[0].time.kind not in ("mean", "snapshot"):
        raise StrandlineError(f"{field.dataset} has no dates: it is a climatology or a constant.")
    if field.local_depths:
        raise StrandlineError(f"The levels of {field.dataset} move, so they have no record.")
    if field.members > 1:
        raise StrandlineError(f"{field.dataset} has {field.members} members, not one record.")


def require_numbers(field: Field) -> None:
    if field.variable.aggregation == "class":
        raise StrandlineError(f"{field.variable.id} holds classes, which have no mean.")


def lengths(field: Field, part: Part) -> Floats:
    """What divides each step's value to make it a rate: a total grows with its step."""
    if field.variable.aggregation == "total" and part.time.kind == "mean":
        return (part.time.end - part.time.start).astype(np.float64)
    return np.ones(len(part.time))


def predicted(
    field: Field, name: str, parts: Iterable[Part], of_term: Callable[[Field], Field] | None = None
) -> Field:
    """A field like this one. A poor prediction is no fault of a file, so it has no limits.

    `of_term` predicts each term of a ratio of means.
    """
    terms = field.ratio_of
    variable = replace(field.variable, plausible=None)
    return Field(
        name, variable, field.space, tuple(parts), field.depths, field.depth_bounds,
        ratio_of=(of_term(terms[0]), of_term(terms[1])) if terms and of_term else None,
    )  # fmt: skip
