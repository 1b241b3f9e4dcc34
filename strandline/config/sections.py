"""The keys of a document, taken by type. A fault names the file, the line and the key."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from strandline.common.errors import StrandlineError, unknown

_YES = ("true", "t", "yes", "on")  # T is Fortran's


class Section(dict[str, Any]):
    """A mapping that can say where each of its keys stands."""

    def __init__(self, path: Path, line: int = 1) -> None:
        super().__init__()
        self.path, self.line = path, line
        self.lines: dict[str, int] = {}

    def put(self, key: str, value: Any, line: int) -> None:
        repeated, self.lines[key] = key in self.lines, line
        if repeated:
            raise self.fault(key, "It is given twice.")
        self[key] = value

    def fault(self, key: str, problem: object) -> StrandlineError:
        line = self.lines.get(key, self.line)
        return StrandlineError(f"{self.path}, line {line}, key {key!r}: {problem}")

    def allow(self, keys: Collection[str]) -> None:
        for key in self:
            if key not in keys:
                raise self.fault(key, unknown("key", key, keys))

    def section(self, key: str) -> Section:
        value = self.get(key)
        if value is None:
            return Section(self.path, self.lines.get(key, self.line))
        if not isinstance(value, Section):
            raise self.fault(key, "It must hold keys with values.")
        return value

    def sections(self) -> Iterator[tuple[str, Section]]:
        return ((key, self.section(key)) for key in self)

    def text(
        self, key: str, default: str | None = None, choices: Collection[str] | None = None
    ) -> str:
        """One value as text. With no default, the key is required."""
        value = self.get(key)
        if value is None:
            if default is None:
                raise self.fault(key, "It is required.")
            return default
        if isinstance(value, list | dict):
            raise self.fault(key, "It must be one value.")
        if choices is not None and value not in choices:
            raise self.fault(key, unknown("choice", str(value), choices))
        return str(value)

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of values, or a single one."""
        values = listed(self.get(key))
        if any(value is None or isinstance(value, list | dict) for value in values):
            raise self.fault(key, "It must be a value or a list of values.")
        return tuple(map(str, values))

    def numbers(self, key: str, count: int) -> tuple[float, ...] | None:
        values = listed(self.get(key))
        if not values:
            return None
        if len(values) != count or not all(map(is_number, values)):
            raise self.fault(key, f"It must be {'a number' if count == 1 else f'{count} numbers'}.")
        return tuple(map(float, values))

    def number(self, key: str) -> float | None:
        values = self.numbers(key, 1)
        return values[0] if values else None

    def switch(self, key: str, default: bool = False) -> bool:
        word = self.text(key, str(default)).lower()
        if word not in (*_YES, "false", "f", "no", "off"):
            raise self.fault(key, "It must be true or false.")
        return word in _YES


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
