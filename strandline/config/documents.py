"""Read YAML and JSON as plain data that remembers its lines. No document can run code."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent

from strandline.common.errors import StrandlineError
from strandline.common.text import as_text
from strandline.config.sections import Section, listed

MAX_BYTES = 4_000_000
MAX_DEPTH = 30
MAX_VALUES = 200_000  # counted with aliases expanded

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[-+]?(?!0[0-9])([0-9]{1,18}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'


class WrittenNumber(float):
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
        number = WrittenNumber(word)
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
    try:
        return as_text(io.BytesIO(data), errors="strict").read()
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
    text, reader = read_text(path), _Reader(path, include)
    try:
        return reader.json(text) if path.suffix.lower() == ".json" else reader.yaml(text)
    except json.JSONDecodeError as error:
        raise reader.fault(error.lineno, f"Bad syntax: {error.msg}.") from error
    except MarkedYAMLError as error:
        problem = " ".join(filter(None, (error.context, error.problem)))
        raise reader.fault(error.problem_mark.line + 1, f"Bad syntax: {problem}.") from error
    except (YAMLError, RecursionError) as error:
        raise StrandlineError(f"{path}: Bad syntax: {error}.") from error


class _Reader:
    """Turns the libraries' trees into `Section`s, lists and values, within the limits."""

    def __init__(self, path: Path, include: Callable[[str], Any] | None) -> None:
        self.path, self.include, self.count = path, include, 0

    def fault(self, line: int, problem: str) -> StrandlineError:
        return StrandlineError(f"{self.path}, line {line}: {problem}")

    def check(self, value: object, line: int, depth: int) -> None:
        self.count += 1
        if depth > MAX_DEPTH:
            raise self.fault(line, f"Nested deeper than the limit of {MAX_DEPTH}.")
        if self.count > MAX_VALUES:
            raise self.fault(line, f"More values than the limit of {MAX_VALUES:,}.")
        if isinstance(value, str) and re.search("[\0\ud800-\udfff]", value):
            raise self.fault(line, "A value holds a null character, or half of a character.")

    def yaml(self, text: str) -> Any:
        depth = 0
        for event in YAML(typ="base").parse(text):  # first, since composing recurses without limit
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            if depth > MAX_DEPTH:
                self.check(None, event.start_mark.line + 1, depth)
            if (tag := getattr(event, "tag", None)) and not (tag == "!include" and self.include):
                problem = f"The tag {tag} is not allowed. Write plain data."
                raise self.fault(event.start_mark.line + 1, problem)
        root = YAML(typ="base").compose(text)
        return root and self._from_yaml(root, 0)

    def _from_yaml(self, node: Any, depth: int) -> Any:
        line = node.start_mark.line + 1
        self.check(node.value, line, depth)
        if node.tag == "!include" and node.id == "scalar" and self.include:
            return self.include(node.value)
        if node.id == "scalar":
            return node.value if node.style else scalar(node.value)
        if node.id == "sequence":
            return [self._from_yaml(item, depth + 1) for item in node.value]
        section = Section(self.path, line)
        for key, value in node.value:
            if key.id != "scalar":
                raise self.fault(key.start_mark.line + 1, "A key must be a name.")
            section.put(key.value, self._from_yaml(value, depth + 1), key.start_mark.line + 1)
        for base in listed(section.pop("<<", None)):
            if not isinstance(base, Section):
                raise section.fault("<<", "It must hold keys with values.")
            section.update({name: base[name] for name in base if name not in section})
        return section

    def json(self, text: str) -> Any:
        """Comments and trailing commas are allowed, as in an editor's settings."""
        for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[]}])"):
            pattern = re.compile(f"({_JSON_STRING})|{extra}", re.DOTALL)
            text = pattern.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
        key_lines = (
            number
            for number, line in enumerate(text.split("\n"), 1)
            for colon in re.findall(f"{_JSON_STRING}|(:)", line)
            if colon
        )

        def build(value: Any, line: int, depth: int) -> Any:
            self.check(value, line, depth)
            if isinstance(value, list):
                return [build(item, line, depth + 1) for item in value]
            if not isinstance(value, tuple):
                return value
            section = Section(self.path, line)
            for (key, item), key_line in zip(value, key_lines, strict=False):
                section.put(key, build(item, key_line, depth + 1), key_line)
            return section

        numbers: Any = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), scalar)
        return build(json.loads(text.rstrip() or "null", object_pairs_hook=tuple, **numbers), 1, 0)
