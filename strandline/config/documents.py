"""Read YAML and JSON as plain data that remembers its lines. No document can run code."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from strandline.common.errors import StrandlineError
from strandline.config.sections import Section, listed

MAX_BYTES = 4_000_000
MAX_DEPTH = 30
MAX_VALUES = 200_000  # counted with aliases expanded

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[-+]?(?!0[0-9])([0-9]{1,18}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_JSON_PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)|\t', re.DOTALL)


class Decimal(float):
    """A number that reads as it was written, so that version 1.10 is not 1.1."""

    written: str

    def __str__(self) -> str:
        return self.written


def scalar(word: str) -> Any:
    """The value of an unquoted word. Dates, `no` and 007 stay text."""
    if word.lower() in _WORDS:
        return _WORDS[word.lower()]
    if _INTEGER.fullmatch(word):
        return int(word)
    if _DECIMAL.fullmatch(word):
        number = Decimal(word)
        number.written = word
        return number
    return word


def read_text(path: Path) -> str:
    """A small text file, as any editor saves it."""
    try:
        if path.exists() and not path.is_file():
            raise StrandlineError(f"{path} is not a file.")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise StrandlineError(f"Cannot read {path}: {cause}.") from error
    if len(data) > MAX_BYTES:
        raise StrandlineError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StrandlineError(f"{path}, line {line}: Not UTF-8. Save the file as UTF-8.") from error


def read_document(path: Path) -> Section:
    """A YAML or JSON file that holds keys with values."""
    return as_section(read_value(path), path)


def as_section(value: Any, path: Path) -> Section:
    if value is None:
        return Section(path)
    if not isinstance(value, Section):
        raise StrandlineError(f"{path}, line 1: The file must hold keys with values.")
    return value


def read_value(path: Path, include: Callable[[str], Any] | None = None) -> Any:
    """Whatever a YAML or JSON file holds. `include` gives the value of `!include NAME`."""
    text = read_text(path)
    if path.suffix.lower() == ".json":
        text = _JSON_PIECE.sub(_as_yaml, text)
    try:
        # Events, since the library's own composer recurses without a limit.
        return _Builder(path, yaml.parse(text, yaml.CSafeLoader), include).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise StrandlineError(f"{place}: Bad syntax: {problem}.") from error


def _as_yaml(piece: re.Match[str]) -> str:
    """JSON is YAML, but for comments, tabs and pairs of surrogates."""
    if not piece[0].startswith('"'):
        return " " + "\n" * piece[0].count("\n")
    return re.sub(
        r"\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}",
        lambda escape: escape[0] if escape[0] == "\\\\" else json.loads(f'"{escape[0]}"'),
        piece[0],
    )


class _Builder:
    def __init__(
        self, path: Path, events: Iterator[Any], include: Callable[[str], Any] | None
    ) -> None:
        self.path, self.events, self.include = path, events, include
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self.count = self.deepest = 0

    def document(self) -> Any:
        values = [
            self.value(event, 0)
            for event in self.events
            if isinstance(event, yaml.events.NodeEvent)
        ]
        if len(values) > 1:
            raise StrandlineError(f"{self.path} holds several documents. Keep one.")
        return values[0] if values else None

    def fault(self, event: Any, problem: str) -> StrandlineError:
        return StrandlineError(f"{self.path}, line {event.start_mark.line + 1}: {problem}")

    def value(self, event: Any, depth: int) -> Any:
        is_alias = isinstance(event, yaml.AliasEvent)
        if is_alias and event.anchor not in self.anchors:
            raise self.fault(event, f"*{event.anchor} is not defined before it.")
        value, size, height = self.anchors[event.anchor] if is_alias else (None, 1, 0)
        before, outer = self.count, self.deepest
        self.count, self.deepest = before + size, depth + height
        if self.deepest > MAX_DEPTH:
            raise self.fault(event, f"Nested deeper than the limit of {MAX_DEPTH}.")
        if self.count > MAX_VALUES:
            raise self.fault(event, f"More values than the limit of {MAX_VALUES:,}.")
        if not is_alias:
            value = self.fresh(event, depth)
            if event.anchor:
                self.anchors[event.anchor] = value, self.count - before, self.deepest - depth
        self.deepest = max(outer, self.deepest)
        return value

    def fresh(self, event: Any, depth: int) -> Any:
        is_scalar = isinstance(event, yaml.ScalarEvent)
        if is_scalar and "\0" in event.value:
            raise self.fault(event, "A value holds a null character.")
        if is_scalar and event.tag == "!include" and self.include:
            return self.include(event.value)
        if event.tag and not (is_scalar and event.tag.endswith(":str")):
            raise self.fault(event, f"The tag {event.tag} is not allowed. Write plain data.")
        if is_scalar:
            return event.value if event.style or event.tag else scalar(event.value)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self.value(item, depth + 1) for item in self.members()]
        section = Section(self.path, event.start_mark.line + 1)
        for key in self.members():
            if not isinstance(key, yaml.ScalarEvent):
                raise self.fault(key, "A key must be a name.")
            line = key.start_mark.line + 1  # type: ignore[union-attr]
            section.put(key.value, self.value(next(self.events), depth + 1), line)
        for base in listed(section.pop("<<", None)):
            if not isinstance(base, Section):
                raise section.fault("<<", "It must hold keys with values.")
            section.update({name: base[name] for name in base if name not in section})
        return section

    def members(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.events.CollectionEndEvent):
            yield event
