"""Say what an index along a dimension stands for, since an index alone hides a wrong choice."""

from collections.abc import Iterator

from strandline.catalog.cf.lookup import text
from strandline.catalog.io.raw import RawFile
from strandline.catalog.registry.formula import Node

_MOST_LISTED = 40


def index_legend(raw: RawFile, dim: str) -> str:
    """Such as " (0 is 300 hPa, 1 is 500 hPa)", or "" if the dimension has no coordinate."""
    labels = _labels(raw, dim)
    listed = [f"{index} is {label}" for index, label in enumerate(labels)]
    if len(listed) > _MOST_LISTED:
        listed[2:-2] = ["..."]
    return f" ({', '.join(listed)})" if listed else ""


def picked_values(raw: RawFile, node: Node) -> Iterator[str]:
    """A sentence for each index that a formula picks."""
    for dim, index in node.picks:
        if labels := _labels(raw, dim):
            yield f"{node.text()} is at {dim} = {labels[index]}."
    for argument in node.arguments:
        yield from picked_values(raw, argument)


def _labels(raw: RawFile, dim: str) -> list[str]:
    coordinate = raw.variables.get(dim)
    if coordinate is None or coordinate.dims != (dim,):
        return []
    form, unit = "" if coordinate.dtype == "str" else "g", text(coordinate, "units")
    return [f"{value:{form}} {unit}".strip() for value in raw.read(dim).tolist()]
