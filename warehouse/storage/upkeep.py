"""Remove, prune, verify, rebuild and upgrade. None of it happens unless it is asked for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from strandline.common.atomic import discard, staged
from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import one_or_many
from strandline.common.notes import note
from strandline.warehouse import database
from strandline.warehouse.connections import clear_abandoned
from strandline.warehouse.storage.checksums import (
    BEFORE_PRUNING,
    PER_CELL,
    checksum,
    read_checksums,
    write_checksums,
)
from strandline.warehouse.storage.index import discard_index
from strandline.warehouse.storage.layout import CHECKSUMS, Layout
from strandline.warehouse.storage.store import Warehouse

LISTED = (
    "run_id", "model", "version", "reference", "variable", "protocol", "kind", "created_at",
    "is_latest", "common_with", "reference_version",
)  # fmt: skip


def find_run(layout: Layout, prefix: str) -> str:
    """The one run whose id starts so."""
    layout.require_current()
    found = sorted(run_id for run_id in layout.run_ids() if prefix and run_id.startswith(prefix))
    if not found:
        raise StrandlineError(f"There is no run {prefix!r}. `strandline runs list` shows them.")
    if len(found) > 1:
        raise StrandlineError(
            f"{len(found)} runs start with {prefix!r}, such as {found[0]} and {found[1]}. "
            "Give more of the id."
        )
    return found[0]


def matching_runs(
    warehouse: Warehouse, models: Sequence[str], before: datetime | None, *, superseded: bool
) -> list[dict[str, Any]]:
    """The runs that meet every given condition. A bare name matches all a model's versions."""
    rows = warehouse.headers(LISTED)
    replaced = _superseded(warehouse) if superseded else set()

    def is_named(row: dict[str, Any], pattern: str) -> bool:
        return fnmatchcase(
            f"{row['model']}@{row['version']}" if "@" in pattern else row["model"], pattern
        )

    models = one_or_many(models)  # else "m*" would be two patterns, and match every run
    for pattern in models:
        if not any(is_named(row, pattern) for row in rows):
            names = {row["model"] + f"@{row['version']}" * ("@" in pattern) for row in rows}
            raise unknown("run of", pattern, names)
    if before and before.tzinfo:
        before = before.astimezone(UTC).replace(tzinfo=None)
    return [
        row
        for row in rows
        if (not models or any(is_named(row, pattern) for pattern in models))
        and (before is None or row["created_at"] < before)
        and (not superseded or row["run_id"] in replaced)
    ]


def _superseded(warehouse: Warehouse) -> set[str]:
    """The runs that nothing draws on, since a whole one has taken their place.

    A run on a common sample is never the latest. It is in use while the runs that it stands in for
    are, and its files may be gone.
    """
    runs = warehouse.headers((*LISTED, "reference_digest", "model_digest", "details"))
    pair = itemgetter("model", "version", "reference", "reference_version", "variable", "protocol")
    made_from = itemgetter("reference_digest", "model_digest")
    latest = {pair(run): run for run in runs if run["is_latest"]}
    on_common = {(pair(run), made_from(run), str(run["common_with"])): run for run in runs}
    in_use = {(run["reference_digest"], run["variable"]) for run in latest.values()}

    def successor(run: dict[str, Any]) -> dict[str, Any]:
        if not run["common_with"]:
            return latest[pair(run)]
        if "role" in (run["details"] or {}):  # a baseline has other digests beside each model
            is_current = (run["reference_digest"], run["variable"]) in in_use
            return run if is_current else latest.get(pair(run), run)
        own = latest.get(pair(run), run)
        if made_from(own) != made_from(run):
            return own
        return on_common[pair(run), made_from(run), str(run["common_with"])]

    is_intact = cache(warehouse.is_intact)
    newer = {run["run_id"]: successor(run)["run_id"] for run in runs}
    return {old for old, new in newer.items() if old != new and is_intact(new)}


def remove_run(layout: Layout, run_id: str, *, dry_run: bool) -> int:
    """The bytes freed."""
    layout.require_writable()
    folder = layout.runs / run_id
    with _changing(folder):
        size = sum(file.stat().st_size for file in folder.iterdir())
        if not dry_run:
            discard(folder, layout.staging)
    return size


def prune_run(warehouse: Warehouse, run_id: str, *, dry_run: bool) -> int:
    """Drop cells and match-ups, and return the bytes freed. Stations are small, and stay."""
    warehouse.layout.require_writable()
    folder = warehouse.layout.runs / run_id
    with _changing(folder):
        files = [folder / name for name in PER_CELL if (folder / name).exists()]
        header = warehouse.source("run", [run_id])
        if not files or not warehouse.is_intact(run_id):
            return 0
        if warehouse.rows(f"SELECT kind FROM ({header})")[0]["kind"] == "stations":
            return 0
        size = sum(file.stat().st_size for file in files)
        if not dry_run:
            with suppress(FileNotFoundError):  # an interrupted pruning did so, or the list is lost
                (folder / CHECKSUMS).replace(folder / BEFORE_PRUNING)
            for file in files:
                file.unlink()
            with suppress(StrandlineError, OSError, ValueError):  # the old list still serves
                with staged(folder / CHECKSUMS, warehouse.layout.staging, durable=True) as draft:
                    write_checksums(draft, read_checksums(folder))
                (folder / BEFORE_PRUNING).unlink()
    return size


def damage(layout: Layout) -> Iterator[dict[str, str]]:
    """A row for each stored file that is absent, unreadable or changed."""
    layout.require_current()
    for run_id in sorted(layout.run_ids()):
        try:
            listed = read_checksums(layout.runs / run_id)
        except (OSError, ValueError):
            yield {"run_id": run_id, "file": CHECKSUMS, "problem": "It is absent or unreadable"}
            continue
        for name, expected in listed.items():
            try:
                if checksum(layout.runs / run_id / name) != expected:
                    yield {"run_id": run_id, "file": name, "problem": "Its content has changed"}
            except OSError as error:
                yield {"run_id": run_id, "file": name, "problem": str(error.strerror)}


def rebuild(layout: Layout) -> None:
    """Write again all that follows from the runs, and clear what killed processes left.

    A warehouse.duckdb that is damaged or in use is set aside for a new one.
    """
    layout.require_writable()
    with _changing(layout.root):
        discard_index(layout)
        clear_abandoned(layout.staging.glob(".*.tmp"))
    database.write_empty_tables(layout)
    if layout.database.exists():
        try:  # within the file, which may hold a user's own tables too
            database.define_views(layout, layout.database)
            return
        except duckdb.Error as error:
            kept = layout.database.with_stem(f"warehouse-{uuid4().hex[:8]}")
            with _changing(layout.root):
                layout.database.rename(kept)
                if (log := layout.database.with_suffix(".duckdb.wal")).exists():
                    log.rename(kept.with_suffix(".duckdb.wal"))
            note(f"Any tables of your own are now in {kept}, which could not be changed: {error}")
    with _changing(layout.root):  # a client's log belongs to the old file
        layout.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    database.write_database(layout)


def upgrade(warehouse: Warehouse) -> tuple[int, int]:
    """The format before and after."""
    from strandline.warehouse.storage import formats

    layout = Layout(warehouse.root)
    stored = layout.stored_format()
    with _changing(layout.root):
        formats.upgrade(layout)
    return stored, layout.stored_format()


@contextmanager
def _changing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StrandlineError(f"Cannot change {folder}: {error.strerror}.") from error
