"""A dataset's entry in the catalog, which is also an Intake catalog of one source."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from strandline.catalog.entries.definition import CATALOG_DIR, DRIVER, DriverArguments
from strandline.catalog.ingest_options import IngestOptions
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError

PUBLISHED_TAG = "oceanbench"  # of a dataset that OceanBench's published tables were made with
_LABEL = re.compile(r"(\w[\w.+-]{0,79})(?:@(\w[\w.+-]{0,39}))?")


@dataclass(frozen=True)
class Entry:
    """One version of a model or reference, as its YAML file in the catalog describes it.

    It says where the files are and how to read them. What they hold is in its `Index`.
    """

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
    is_edited: bool = False  # by hand, so the last three may no longer hold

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


def entry_text(entry: Entry, workspace: Path, form: str) -> str:
    """The driver's arguments define the dataset. The metadata name it, and say what it held."""
    definition = DriverArguments(entry.sources, entry.role, entry.options).arguments(workspace)
    place = {"catalog": CATALOG_DIR, "dataset": f"{entry.name}@{entry.version}"}
    arguments = {**definition, "form": form, **place}
    ours = {
        "name": entry.name,
        "version": entry.version,
        "tags": dict(entry.tags),
        "ingested_at": entry.ingested_at.isoformat(),
        "kind": entry.kind,
        "variables": list(entry.variables),
        "conventions": dict(entry.conventions),
        "inspected_with": digest(definition),
    }
    source = {"description": f"{entry.role}, {entry.kind}", "driver": DRIVER, "args": arguments}
    document = {"metadata": {"version": 1, "strandline": ours}, "sources": {entry.label: source}}
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)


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
        document = yaml.load(content, yaml.CSafeLoader)
        ours = document["metadata"]["strandline"]
        if "paths" in ours:  # format 1 kept the definition here
            given = {"urlpath": ours["paths"], "role": ours["role"], **ours["options"]}
            definition, is_edited = DriverArguments.parse(given, workspace), False
        else:
            (source,) = document["sources"].values()
            definition = DriverArguments.read(source, path.parent)
            is_edited = digest(definition.arguments(workspace)) != ours["inspected_with"]
        entry = Entry(
            name=ours["name"],
            version=str(ours["version"]),
            role=definition.role,
            sources=definition.sources,
            ingested_at=datetime.fromisoformat(ours["ingested_at"]),
            options=definition.options,
            tags=dict(ours["tags"]),
            kind=ours["kind"],
            variables=tuple(ours["variables"]),
            conventions=dict(ours["conventions"]),
            is_edited=is_edited,
        )
    except StrandlineError as error:
        raise StrandlineError(f"{path}: {error}") from error
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise StrandlineError(
            f"{path} is not an entry that `strandline ingest` wrote ({error}). Delete it and "
            "ingest the dataset again, or bring an Intake catalog along with `strandline import`."
        ) from error
    if split_label(entry.label) != split_label(path.stem):
        raise StrandlineError(f"{path} describes {entry.label}. Rename it {entry.label}.yaml.")
    return entry
