"""Read a Fortran namelist, and the looser kind with bare strings, # comments and no closing /."""

import re
from pathlib import Path
from typing import Any

from strandline.common.errors import StrandlineError
from strandline.config.documents import MAX_VALUES, read_text, scalar
from strandline.config.sections import Section, listed

MAX_LINE = 10_000

# A quote opens a string only where a value begins: O'Neill is a bare word.
_TOKEN = re.compile(
    r"""(?P<comment>[!#].*)
      | (?P<group>[&$]\w+)(?=\s|$)
      | (?P<key>\w[\w.%+-]*+)(?:\((?P<index>[0-9]{1,6})\))?\s*=(?!=)
      | (?P<string>'(?:[^']|'')*+'|"(?:[^"]|"")*+")
      | (?P<open>['"])
      | (?P<comma>,)
      | (?P<word>(?:[^\s,!#(]|\([^()]*+\)|\()++)""",
    re.VERBOSE,
)
_LOGICAL = {".true.": True, ".t.": True, ".false.": False, ".f.": False}


def read_namelist(path: Path) -> Section:
    """Its groups. A key with several values holds a list, and one with none holds None."""
    reader = _Reader(path)
    for number, line in enumerate(read_text(path).splitlines(), 1):
        reader.read(line, number)
    return reader.groups


class _Reader:
    def __init__(self, path: Path) -> None:
        self.groups = Section(path)
        self.group: Section | None = None
        self.key = ""
        self.count = self.line = 0

    def fault(self, problem: str) -> StrandlineError:
        return StrandlineError(f"{self.groups.path}, line {self.line}: {problem}")

    def read(self, line: str, number: int) -> None:
        self.line = number
        if len(line) > MAX_LINE:
            raise self.fault(f"A line has a limit of {MAX_LINE:,} characters.")
        if "\0" in line:
            raise self.fault("It holds a null character. Save the file as UTF-8.")
        bare: list[re.Match[str]] = []  # words with only spaces between them are one value
        tokens = [token for token in _TOKEN.finditer(line) if not token["comment"]]
        for token in tokens:
            closes = token[0] == "/" and token is tokens[-1]
            if token["word"] and not closes:
                bare.append(token)
                continue
            self.flush(bare, line)
            if closes or token[0].lower() in ("&end", "$end"):
                self.group, self.key = None, ""
            elif token["group"]:
                self.group, self.key = Section(self.groups.path, number), ""
                self.groups.put(token[0][1:], self.group, number)
            elif token["key"]:
                self.begin(token["key"], int(token["index"] or 1))
            elif token["string"]:
                self.add(token[0][1:-1].replace(token[0][0] * 2, token[0][0]))
            elif token["open"]:
                raise self.fault("A string is not closed.")
        self.flush(bare, line)

    def begin(self, key: str, index: int) -> None:
        if self.group is None:
            raise self.fault(f"{key} stands outside any group. Begin one with &name.")
        if index == 1:
            self.group.put(key, None, self.line)
        elif len(listed(self.group.get(key))) != index - 1 or key not in self.group:
            raise self.fault(f"{key}({index}) does not follow {key}({index - 1}).")
        self.key = key

    def flush(self, bare: list[re.Match[str]], line: str) -> None:
        if not bare:
            return
        values = [_value(word[0]) for word in bare]
        if any(isinstance(value, str) for value in values):
            values = [line[bare[0].start() : bare[-1].end()]]
        for value in values:
            self.add(value)
        bare.clear()

    def add(self, value: Any) -> None:
        if self.group is None or not self.key:
            raise self.fault(f"Expected `key = value` inside a group, not {str(value)[:40]!r}.")
        self.count += 1
        if self.count > MAX_VALUES:
            raise self.fault(f"More values than the limit of {MAX_VALUES:,}.")
        earlier = self.group[self.key]
        if isinstance(earlier, list):
            earlier.append(value)
        else:
            self.group[self.key] = value if earlier is None else [earlier, value]


def _value(word: str) -> Any:
    if word.lower() in _LOGICAL:
        return _LOGICAL[word.lower()]
    return scalar(re.sub(r"^([-+]?[0-9]*\.?[0-9]*)(?<=[0-9.])[dD]([-+]?[0-9]+)$", r"\1e\2", word))
