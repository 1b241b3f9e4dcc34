"""Find the runs that no longer speak for their model, since its files or their reading changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC
from pathlib import Path

from strandline.api.provenance import MODEL_READING, reading_of
from strandline.catalog.entries.entry import Entry
from strandline.catalog.entries.store import Catalog
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.warehouse.comparison.runs import StoredRun
from strandline.warehouse.storage.store import Warehouse

File = tuple[str, int, int]  # path, size, and the microsecond of its last change


def stale_runs(
    catalog: Catalog, warehouse: Warehouse, runs: Sequence[StoredRun]
) -> dict[StoredRun, str]:
    """The reason for each. Files that are gone, added or handed to a later dataset are no doubt."""
    entries = {entry.label: entry for entry in catalog.entries()}
    runs = [run for run in runs if run.label in entries and "role" not in (run.details or {})]
    read, grown = _files_read(warehouse, runs), set()
    listed: dict[object, set[File]] = {}  # many versions may name one folder

    def files_now(entry: Entry) -> set[File]:
        key = entry.sources, entry.options.stations, entry.options.coordinates
        if key not in listed:
            listed[key] = set()
            with suppress(StrandlineError):
                files = catalog.snapshot(entry).files
                listed[key] = {(f.path, f.size, f.modified_ns // 1000) for f in files}
        return listed[key]

    def doubt(run: StoredRun, entry: Entry) -> str | None:
        if reading_of(entry) != (run.details or {}).get(MODEL_READING):
            return (
                f"The ingest options of {run.label} have changed since it was scored. "
                "Evaluate it again."
            )
        scored_at, now = run.created_at.replace(tzinfo=UTC), files_now(entry)
        own = catalog.workspace if entry.ingested_at < scored_at else None
        if not (unread := set(_unread(now, read[run], own))):
            return None
        since = max(scored_at, entry.ingested_at)
        if any(unread & files_now(e) for e in entries.values() if e.ingested_at > since):
            return None
        if read[run] <= now:
            grown.add(run.label)
            return None
        return (
            f"The files of {run.label}, such as {Path(min(unread)[0]).name}, have changed since it "
            "was scored. Evaluate it again, or ingest them as a new version if they are one."
        )

    stale = {run: reason for run in runs if (reason := doubt(run, entries[run.label]))}
    for label in sorted(grown):
        note(f"{label} has gained files since it was scored. They count once it is evaluated.")
    return stale


def _unread(now: set[File], read: set[File], workspace: Path | None) -> Iterator[File]:
    """A folder that has moved holds the same files. So does a copied workspace, at new times."""
    if not (others := now - read):
        return
    paths, times = {path for path, _, _ in read}, defaultdict(set)
    for path, size, modified in read:
        times[Path(path).name, size].add(modified)
    for path, size, modified in others:
        known = times[Path(path).name, size]
        is_copy = workspace and known and path not in paths and Path(path).is_relative_to(workspace)
        if modified not in known and not is_copy:
            yield path, size, modified


def _files_read(warehouse: Warehouse, runs: Sequence[StoredRun]) -> dict[StoredRun, set[File]]:
    """Runs that agree in `model_digest` read the same, so one is opened."""
    parts = {run: (run.label, run.model_digest) for run in runs}
    opened = {part: run.run_id for run, part in parts.items()}
    files = defaultdict(set)
    for row in warehouse.rows(f"""
        SELECT run_id, path, size, epoch_us(modified_at) AS modified
        FROM ({warehouse.source("inputs", opened.values())}) WHERE role = 'model'"""):
        files[row["run_id"]].add((row["path"], row["size"], row["modified"]))
    return {run: files[opened[part]] for run, part in parts.items()}
