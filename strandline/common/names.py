"""Names as an argument or in a message: one with its version, or several."""

from collections.abc import Iterable, Sequence

Names = str | Iterable[str]


def label_of(name: str, version: str) -> str:
    """NAME@VERSION, or NAME for a dataset that has no version."""
    return f"{name}@{version}" if version else name


def exactly(label: str) -> str:
    """The name that means just this label. A bare name would mean the newest version."""
    return label if "@" in label else f"{label}@"


def one_or_many(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "a, b and 12 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")
