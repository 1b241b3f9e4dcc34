"""Add datasets to the catalog, and look at them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace as changed
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strandline.api.stores import Stores
from strandline.catalog.entries.files import paths_of
from strandline.catalog.entries.from_intake import from_intake
from strandline.catalog.io.held import Held
from strandline.common.errors import StrandlineError, unknown
from strandline.common.notes import note

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset
    from strandline.catalog.entries.entry import Entry


def ingest(
    stores: Stores,
    name: str,
    source: Any,
    *,
    role: str,
    replace: bool = False,
    tags: Mapping[str, str] | None = None,
    keep: bool = True,
    quietly: bool = False,
    **options: Any,
) -> str:
    """Add a dataset as NAME or NAME@VERSION, and note what was understood of it."""
    from strandline.catalog.entries.entry import Entry, split_label
    from strandline.catalog.ingest_options import ROLES, IngestOptions

    if role not in ROLES:
        raise unknown("--role", role, ROLES)
    source, options = from_intake(source, options)
    entry = Entry(
        *split_label(name), role, (), datetime.now(UTC), IngestOptions.parse(options),
        tags={str(key): str(value) for key, value in (tags or {}).items()},
    )  # fmt: skip
    if paths := paths_of(source):
        return _add(stores, changed(entry, sources=paths), replace, quietly)
    if not keep:
        held = Held(source, entry.label, is_watched=True)
        line = _add(stores, changed(entry, sources=(held.path,)), replace)
        stores.held[entry.label] = held
        return line
    from strandline.catalog.entries.copies import copied

    with copied(source, entry, stores.catalog) as kept:
        return _add(stores, changed(entry, sources=(str(kept),)), replace)


def draft_profile(stores: Stores, name: str, source: Any, *, role: str) -> Path:
    """Write a first profile for some files in the workspace's registry, to finish by hand."""
    from strandline.catalog.entries.files import list_files
    from strandline.catalog.io import open_raw
    from strandline.catalog.registry import Registry
    from strandline.catalog.registry.draft import write_draft
    from strandline.catalog.registry.matching import match_variables
    from strandline.catalog.sources.station_list import looks_like_station_list

    paths = [file.path for file in list_files(paths_of(source))]
    first = next((path for path in paths if not looks_like_station_list(path)), None)
    raw, registry = open_raw(first or source), Registry(stores.path)
    matches = match_variables(registry, raw.path, raw.attrs, raw.variables)
    return write_draft(registry, name.split("@")[0], role, raw.attrs, raw.variables, matches)


def dataset_rows(stores: Stores, role: str | None = None) -> list[dict[str, Any]]:
    """The catalog, in the order of ingest."""
    return [
        {
            "name": entry.name,
            "version": entry.version,
            "role": entry.role,
            "kind": entry.kind,
            "variables": ", ".join(entry.variables),
            "tags": ", ".join(f"{key}={value}" for key, value in entry.tags.items()),
            "ingested_at": entry.ingested_at.isoformat(timespec="seconds"),
            "paths": ", ".join(entry.sources[:3]) + (", ..." if entry.sources[3:] else ""),
        }
        for entry in stores.catalog.entries(role)
    ]


def open_dataset(stores: Stores, name: str) -> Dataset:
    """A dataset as its files now are."""
    return stores.catalog.open(stores.catalog.resolve(name))


def describe_dataset(stores: Stores, name: str) -> str:
    """What was understood of a dataset, with its paths, options and tags."""
    from strandline.catalog.entries.summary import summary_lines

    dataset = open_dataset(stores, name)
    entry = dataset.entry
    lines = [*summary_lines(dataset), *(f"  path: {source}" for source in entry.sources)]
    lines += [f"  option {key}: {value}" for key, value in entry.options.given().items()]
    lines += [f"  tag {key}: {value}" for key, value in entry.tags.items()]
    return "\n".join(lines)


def newest_version(stores: Stores, name: str) -> str:
    """A bare name means the newest version ingested, even if that is not yet evaluated."""
    entries = [entry for entry in stores.catalog.versions(name) if entry.name == name]
    if not entries:
        return name
    if entries[-1].version:
        note(f"{name} is {entries[-1].label}")
    return f"{name}@{entries[-1].version}"


def remove(stores: Stores, name: str) -> None:
    """Take a dataset out of the catalog. Its files and its runs stay."""
    entry = stores.catalog.resolve(name)
    labels = [other.label for other in stores.catalog.versions(entry.name)]
    if "@" not in name and labels[1:]:
        raise StrandlineError(
            f"{name} has several versions: {', '.join(labels)}. Name one, as NAME@VERSION "
            f"({name}@ for the one with none)."
        )
    stores.warehouse.create()
    stores.catalog.remove(entry)
    stores.held.pop(entry.label, None)
    note(f"Removed {entry.label}. Its files and its runs are untouched.")
    if (copies := stores.catalog.copies(entry.label)).exists():
        note(f"It came from memory. Delete {copies} if you no longer need that copy.")


def relocate(stores: Stores, name: str, source: Any, *, stations: Any = None) -> None:
    """Point a dataset at new paths. Its options, tags and runs stay."""
    from strandline.catalog.ingest_options import IngestOptions

    entry, paths = stores.catalog.resolve(name), paths_of(source)
    if not paths:
        raise StrandlineError("relocate takes paths. For other data, ingest with replace=True.")
    given = entry.options.given() | ({"stations": stations} if stations else {})
    _inspect_and_save(stores, changed(entry, sources=paths, options=IngestOptions.parse(given)))


def _add(stores: Stores, entry: Entry, replace: bool, quietly: bool = False) -> str:
    for other in stores.catalog.versions(entry.name):
        same_file = other.label.lower() == entry.label.lower()
        if other.name != entry.name or (same_file and other.label != entry.label):
            raise StrandlineError(
                f"{entry.label} differs from {other.label} only in case. Choose another name."
            )
        if same_file and not replace:
            if set(other.sources) != set(entry.sources) or other.role != entry.role:
                raise StrandlineError(
                    f"{entry.label} is already a {other.role} from {other.sources[0]}. Give a "
                    f"new version, as {entry.name}@VERSION, or --replace."
                )
            tags = {**other.tags, **entry.tags}
            entry = changed(entry, ingested_at=other.ingested_at, tags=tags)
    return _inspect_and_save(stores, entry, is_ingest=True, quietly=quietly)


def _inspect_and_save(
    stores: Stores, entry: Entry, *, is_ingest: bool = False, quietly: bool = False
) -> str:
    from strandline.catalog.entries.summary import headline, summary_lines
    from strandline.warehouse.storage.layout import Layout

    dataset, is_new = stores.catalog.inspect(entry)
    # A dataset that was stored with such a setting still opens, and can be moved.
    is_strict = entry.options.settings.get("quality", "all").lower() != "all"
    if is_ingest and is_strict and "quality" not in dataset.index.conventions:
        raise StrandlineError(
            f"No variable of {entry.sources[0]} has a quality flag, so --set quality can leave "
            "nothing out. Drop it, or apply a flag with --variable 'ID=where(FLAG == 0, NATIVE)'."
        )
    lines = summary_lines(dataset)
    if not Layout(stores.path).is_complete():
        stores.warehouse.create()
    stores.catalog.save(dataset, with_index=is_new)
    if not quietly or dataset.index.skipped or dataset.index.notes:
        note("\n".join(lines))
    return headline(dataset)
