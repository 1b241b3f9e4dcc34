"""Suites: what to evaluate and how, in a YAML, JSON or namelist file."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from strandline.common.errors import StrandlineError, unknown
from strandline.config.documents import read_document
from strandline.config.options import SPELLINGS, Options, default_of, parse_option
from strandline.config.sections import Section, is_number
from strandline.config.suites.extras import (
    ListedAnalysis,
    ListedSet,
    listed_analyses,
    listed_sets,
)
from strandline.config.suites.namelist import read_namelist
from strandline.config.suites.tree import Leaf, leaves_of

BUILT_IN = Path(__file__).parent
NAMELISTS = (".nml", ".namelist", ".nl")
SUFFIXES = (".yaml", ".yml", ".json", *NAMELISTS)

_OPTIONS = tuple(declared.name for declared in fields(Options))
_OWN = ("name", "description", "models", "references", "variables", "ranking_weights")
_SECTIONS = ("region_sets", "analyses", "rollup", "scores")
_YARDSTICKS = ("baselines", "reference_floor")
_RESOURCES = ("force", "workers", "memory", "scheduler")
# A key may also be spelled as on the command line.
_SPELLINGS = SPELLINGS | {
    "model": "models", "against": "references", "reference": "references", "variable": "variables",
    "baseline": "baselines",
}  # fmt: skip


@dataclass(frozen=True)
class Suite:
    """What a suite's file asks for. It names datasets, and holds no data."""

    name: str
    models: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)  # for Options.parse
    ranking_weights: dict[str, Any] = field(default_factory=dict)
    resources: dict[str, Any] = field(default_factory=dict)  # force, workers, memory, scheduler
    baselines: tuple[str, ...] = ()
    reference_floor: bool = False
    region_sets: tuple[ListedSet, ...] = ()
    analyses: tuple[ListedAnalysis, ...] = ()
    rollup: tuple[Leaf, ...] = ()


def suite_files(workspace_path: Path | None = None) -> dict[str, Path]:
    """The suites that go by a name. One in the workspace hides a built-in one."""
    named: dict[str, Path] = {}
    for folder in (BUILT_IN, *([workspace_path / "suites"] if workspace_path else [])):
        here: dict[str, Path] = {}
        for path in sorted(folder.glob("[!.]*")):
            if path.suffix.lower() in SUFFIXES and here.setdefault(path.stem, path) != path:
                raise StrandlineError(f"{here[path.stem]} and {path} share a name. Rename one.")
        named |= here
    return named


def load_suite(name_or_path: str | os.PathLike[str], workspace_path: Path | None = None) -> Suite:
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111 (never raises)
    if path.suffix.lower() not in SUFFIXES:
        named = suite_files(workspace_path)
        if str(name_or_path) in named:
            path = named[str(name_or_path)]
        elif path.name != str(name_or_path) or os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise StrandlineError(f"{path}: A suite's name ends in one of {', '.join(SUFFIXES)}.")
        else:
            raise unknown("suite", str(name_or_path), named)
    document = _respelled(
        _flattened(path) if path.suffix.lower() in NAMELISTS else read_document(path)
    )
    if not document:
        raise StrandlineError(f"{path} is empty. Give it keys such as `references` and `period`.")
    document.allow((*_OWN, *_YARDSTICKS, *_OPTIONS, *_RESOURCES, *_SECTIONS))
    given = [key for key in document if document[key] is not None]
    return Suite(
        document.text("name", path.stem),
        document.texts("models"),
        document.texts("references"),
        document.texts("variables"),
        {key: _option(document, key) for key in given if key in _OPTIONS},
        _weights(document.section("ranking_weights")),
        {key: _resource(document, key) for key in given if key in _RESOURCES},
        document.texts("baselines"),
        "reference_floor" in given and bool(document.switch("reference_floor")),
        listed_sets(document),
        listed_analyses(document),
        tuple(leaves_of(document, _options_in)),
    )


def _options_in(section: Section) -> dict[str, Any]:
    given = _respelled(section)
    given.allow(_OPTIONS)
    return {key: _option(given, key) for key in given if given[key] is not None}


def read_settings(path: Path) -> Section:
    """A file in any of the three formats."""
    return read_namelist(path) if path.suffix.lower() in NAMELISTS else read_document(path)


def _flattened(path: Path) -> Section:
    """A group named for a key that holds pairs is its value. The others hold the plain keys."""
    groups, flat = read_namelist(path), Section(path)
    nested = ["ranking_weights", *(name for name in _OPTIONS if default_of(name) == {})]
    for name, group in groups.sections():
        if _spelled(name) in nested:
            flat.put(name, group, groups.lines[name])
        else:
            for key, value in group.items():
                flat.put(key, value, group.lines[key])
    return flat


def _spelled(key: str) -> str:
    plain = key.lower().replace("-", "_")
    return _SPELLINGS.get(plain, plain)


def _respelled(document: Section) -> Section:
    result = Section(document.path)
    for key, value in document.items():
        result.put(_spelled(key), value, document.lines.get(key, document.line))
    return result


def _option(document: Section, key: str) -> Any:
    value = document[key]
    is_by_id = key in ("derives", "relates") and isinstance(value, dict)
    if isinstance(default_of(key), str | tuple) and not is_by_id:
        value = list(document.texts(key))  # as it was written: 2001.10 is no 2001.1
    try:
        return parse_option(key, value)
    except StrandlineError as error:
        raise document.fault(key, error) from error


def _resource(document: Section, key: str) -> Any:
    if key == "force":
        return document.switch(key)
    if key == "workers" and (type(document[key]) is not int or document[key] < 1):
        raise document.fault(key, "It must be a whole number from 1.")
    return document[key] if key == "workers" else document.text(key)


def _weights(section: Section) -> dict[str, Any]:
    for key, value in section.items():
        if not is_number(value) or value < 0:
            raise section.fault(key, "A weight is a number from 0.")
    return {key: float(value) for key, value in section.items()}
