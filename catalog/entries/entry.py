"""A dataset's entry in the catalog, which is also an Intake catalog of one source."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from strandline.catalog.entries.files import is_url
from strandline.catalog.ingest_options import IngestOptions
from strandline.common.errors import StrandlineError

_LABEL = re.compile(r"(\w[\w.+-]{0,79})(?:@(\w[\w.+-]{0,39}))?")


@dataclass(frozen=True)
class Entry:
    name: str
    version: str
    role: str
    sources: tuple[str, ...]  # absolute files, folders, globs and URLs
    ingested_at: datetime
    options: IngestOptions = field(default_factory=IngestOptions)
    tags: Mapping[str, str] = field(default_factory=dict)
    kind: str = "grid"
    variables: tuple[str, ...] = ()
    conventions: Mapping[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name


def split_label(label: str) -> tuple[str, str]:
    match = _LABEL.fullmatch(label)
    if not match:
        raise StrandlineError(
            f"{label!r} cannot name a dataset. Write NAME or NAME@VERSION with letters, digits and "
            "_ . + -, in at most 80 and 40 characters."
        )
    return match[1], match[2] or ""


def entry_text(entry: Entry, workspace: Path, intake_source: Mapping[str, Any]) -> str:
    """Ours lies in the catalog's metadata, where Intake expands no template."""

    def portable(source: str) -> str:
        inside = not is_url(source) and Path(source).is_relative_to(workspace)
        return Path(source).relative_to(workspace).as_posix() if inside else source

    ours = {
        "name": entry.name,
        "version": entry.version,
        "role": entry.role,
        "kind": entry.kind,
        "paths": [portable(source) for source in entry.sources],
        "options": entry.options.given(),
        "tags": dict(entry.tags),
        "variables": list(entry.variables),
        "conventions": dict(entry.conventions),
        "ingested_at": entry.ingested_at.isoformat(),
    }
    source = {"description": f"{entry.role}, {entry.kind}", **intake_source}
    document = {"metadata": {"version": 1, "strandline": ours}, "sources": {entry.label: source}}
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)


def read_entry(path: Path) -> Entry:
    """Read as plain data: no driver is loaded, and nothing in the file runs."""
    try:
        return _parsed(path, path.read_bytes())
    except OSError as error:
        raise StrandlineError(f"Cannot read {path}: {error.strerror}.") from error


@lru_cache(maxsize=10_000)  # a command may list many versions, many times
def _parsed(path: Path, content: bytes) -> Entry:
    workspace = path.parent.parent
    try:
        ours = yaml.load(content, yaml.CSafeLoader)["metadata"]["strandline"]
        entry = Entry(
            name=ours["name"],
            version=str(ours["version"]),
            role=ours["role"],
            sources=tuple(s if is_url(s) else str(workspace / s) for s in ours["paths"]),
            ingested_at=datetime.fromisoformat(ours["ingested_at"]),
            options=IngestOptions.parse(ours["options"]),
            tags=dict(ours["tags"]),
            kind=ours["kind"],
            variables=tuple(ours["variables"]),
            conventions=dict(ours["conventions"]),
        )
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise StrandlineError(
            f"{path} is not an entry that `strandline ingest` wrote ({error}). Delete it and "
            "ingest the dataset again, or bring an Intake catalog along with `strandline import`."
        ) from error
    if split_label(entry.label) != split_label(path.stem):
        raise StrandlineError(f"{path} describes {entry.label}. Rename it {entry.label}.yaml.")
    return entry
