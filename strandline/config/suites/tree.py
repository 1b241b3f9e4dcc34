"""A suite's `rollup`: categories of variables, each with its references and their weights."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from strandline.common.errors import unknown
from strandline.config.sections import Section
from strandline.metrics import all_metrics

RELATIONSHIPS = "relationships"  # among `scores`, it stands for the score of each that is stored
_INHERITED = ("options", "scores")


class Leaf(NamedTuple):
    """One variable against one reference. Its score is the mean of those of `scores` it has."""

    category: str
    title: str
    variable: str
    variable_weight: float
    reference: str
    weight: float
    scores: tuple[str, ...]
    options: dict[str, Any]  # on top of the suite's


def leaves_of(document: Section, options_in: Callable[[Section], dict[str, Any]]) -> Iterator[Leaf]:
    usual = _scores(document) or ("overall_score",)
    for category, variables in document.section("rollup").sections():
        for title, given in variables.sections():
            given.allow(("variable", "weight", "references", *_INHERITED))
            for reference, own in _references(given):
                own.allow(("weight", *_INHERITED))
                yield Leaf(
                    str(category), str(title), given.text("variable", title), _weight(given),
                    reference, _weight(own), _scores(own) or _scores(given) or usual,
                    options_in(given.section("options")) | options_in(own.section("options")),
                )  # fmt: skip


def _references(variable: Section) -> Iterator[tuple[str, Section]]:
    """They are a list of names, or each name has a weight or keys."""
    listed = variable.get("references")
    if not listed:
        raise variable.fault("references", "Name at least one.")
    if not isinstance(listed, Section):
        yield from ((name, Section(variable.path)) for name in variable.texts("references"))
        return
    for name, value in listed.items():
        keys = value if isinstance(value, Section) else Section(listed.path, listed.lines[name])
        if keys is not value:
            keys.put("weight", value, keys.line)
        yield name, keys


def _weight(section: Section) -> float:
    weight = section.number("weight")
    if weight is not None and not 0 <= weight < float("inf"):
        raise section.fault("weight", "A weight is a number from 0.")
    return 1.0 if weight is None else weight


def _scores(section: Section) -> tuple[str, ...]:
    known = [m.id for m in all_metrics().values() if (m.lowest, m.best, m.highest) == (0, 1, 1)]
    for name in set(section.texts("scores")) - {*known, RELATIONSHIPS}:
        raise section.fault("scores", unknown("score from 0 to 1", name, known))
    return section.texts("scores")
