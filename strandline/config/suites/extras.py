"""The region sets and analyses that a suite lists beside its evaluation."""

from pathlib import Path
from typing import Any, NamedTuple

from strandline.common.errors import unknown
from strandline.config.analyses import ALIGNING_OPTIONS, METHODS, Parameters
from strandline.config.sections import Section, listed


class ListedSet(NamedTuple):
    name: str
    source: Path
    key: str | None
    labels: dict[str, str]


class ListedAnalysis(NamedTuple):
    method: str
    datasets: tuple[str, ...]
    variables: tuple[str, ...]
    options: dict[str, Any]


def listed_sets(document: Section) -> tuple[ListedSet, ...]:
    """Each is a path, or keys. A path is relative to the suite's file."""
    sets, found = document.section("region_sets"), []
    for name, value in sets.items():
        given = _keyed(sets, name, value, "source")
        given.allow(("source", "key", "labels"))
        source = document.path.parent / Path(given.text("source")).expanduser()
        if not source.exists():
            raise given.fault("source", f"{source} does not exist.")
        labels = given.section("labels")
        names = {code: labels.text(code) for code in labels}
        found.append(ListedSet(name, source.absolute(), given.text("key", "") or None, names))
    return tuple(found)


def listed_analyses(document: Section) -> tuple[ListedAnalysis, ...]:
    """Each is a method's name, or keys."""
    found = []
    for value in listed(document.get("analyses")):
        given = _keyed(document, "analyses", value, "method")
        if (method := given.text("method")) not in METHODS:
            raise given.fault("method", unknown("method", method, METHODS))
        parameters = METHODS[method].parameters
        given.allow(("method", "datasets", "variables", *parameters, *ALIGNING_OPTIONS))
        options = {key: given[key] for key in ALIGNING_OPTIONS if given.get(key) is not None}
        options |= {key: "/".join(given.texts(key)) for key in options.keys() & {"period"}}
        options |= {key: _parameter(given, key) for key in parameters if key in given}
        datasets, variables = given.texts("datasets"), given.texts("variables")
        found.append(ListedAnalysis(method, datasets, variables, options))
    return tuple(found)


def _parameter(given: Section, key: str) -> float:
    """Of the same type as its default."""
    kind = type(getattr(Parameters(), key))
    if kind is bool:
        return given.switch(key)
    number = given.number(key)
    if number is None or (kind is int and number % 1):
        raise given.fault(key, f"It must be a {'whole ' if kind is int else ''}number.")
    return int(number) if kind is int else number


def _keyed(parent: Section, key: str, value: Any, main: str) -> Section:
    if isinstance(value, Section):
        return value
    section = Section(parent.path, parent.lines[key])
    section.put(main, value, section.line)
    return section
