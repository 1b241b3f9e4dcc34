"""Errors that the user can mend."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any


class StrandlineError(Exception):
    """Bad input or usage. The message names the file, the cause and the mend."""


class UnreadableFile(StrandlineError):
    """A file's bytes or cells cannot be read. The message names the file."""


class DamagedFile(UnreadableFile):
    """A file is cut short or damaged, as one is while it is being copied."""


class EmptyFile(StrandlineError):
    """A file holds no data, as on a day when no observation came in."""


class PartialFailure(StrandlineError):
    """Part of the work failed, as `failures` says. `done` is the table of the rest."""

    def __init__(self, failures: Sequence[str], done: Any = None) -> None:
        super().__init__(failures)
        self.failures, self.done = list(failures), done

    def __str__(self) -> str:
        return "\n".join(self.failures)


class EvaluationError(PartialFailure):
    """Some pairs of an evaluation failed, as `failures` says. The others, `done`, were stored."""


def unknown(kind: str, name: str, known: Iterable[str]) -> StrandlineError:
    """The error for a name that does not exist, with the likeliest spellings."""
    names = sorted(known)
    by_lower_case = {candidate.lower(): candidate for candidate in names}
    close = [by_lower_case[match] for match in get_close_matches(name.lower(), by_lower_case)]
    if close:
        hint = f"Did you mean {' or '.join(close)}?"
    elif names:
        hint = f"Known: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
    else:
        hint = "There is none yet."
    return StrandlineError(f"There is no {kind} {name!r}. {hint}")
