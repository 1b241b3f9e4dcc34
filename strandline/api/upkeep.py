"""Keep the warehouse in order."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any

from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError
from strandline.common.notes import note


def run_rows(
    stores: Stores,
    *,
    models: Sequence[str] = (),
    before: datetime | None = None,
    superseded: bool = False,
) -> list[dict[str, Any]]:
    from strandline.warehouse.storage.upkeep import matching_runs

    return matching_runs(stores.warehouse, models, before, superseded=superseded)


def remove_runs(
    stores: Stores,
    *run_ids: str,
    models: Sequence[str] = (),
    before: datetime | None = None,
    superseded: bool = False,
    dry_run: bool = False,
) -> dict[str, int]:
    """Delete runs for good, by id or by the conditions of `runs`. Returns bytes by id."""
    from strandline.warehouse.storage.upkeep import remove_run

    chosen = _chosen_runs(stores, run_ids, models, before, superseded)
    if superseded and (kept := _irreplaceable(stores, chosen)):
        note(
            f"Superseded runs that are kept: {len(kept)}. Their files have changed or gone, so "
            "they cannot be made again. To remove them, give their ids, which "
            "`strandline runs list --superseded` shows."
        )
        chosen = [run_id for run_id in chosen if run_id not in kept]
    return {i: remove_run(stores.warehouse.layout, i, dry_run=dry_run) for i in chosen}


def prune_runs(
    stores: Stores,
    *run_ids: str,
    models: Sequence[str] = (),
    before: datetime | None = None,
    superseded: bool = False,
    dry_run: bool = False,
) -> dict[str, int]:
    """As `remove_runs`, for only the rows of cells. Scores and the sums of steps stay."""
    from strandline.warehouse.storage.upkeep import prune_run

    chosen = _chosen_runs(stores, run_ids, models, before, superseded)
    freed = {run_id: prune_run(stores.warehouse, run_id, dry_run=dry_run) for run_id in chosen}
    return {run_id: size for run_id, size in freed.items() if size}


def verify(stores: Stores) -> list[dict[str, str]]:
    from strandline.warehouse.storage import upkeep

    return list(upkeep.damage(stores.warehouse.layout))


def rebuild(stores: Stores) -> None:
    from strandline.warehouse.storage import upkeep

    upkeep.rebuild(stores.warehouse.layout)


def upgrade(stores: Stores) -> tuple[int, int]:
    from strandline.warehouse.storage import upkeep

    return upkeep.upgrade(stores.warehouse)


def _chosen_runs(
    stores: Stores,
    run_ids: Sequence[str],
    models: Sequence[str],
    before: datetime | None,
    superseded: bool,
) -> list[str]:
    from strandline.warehouse.storage.upkeep import find_run

    if bool(run_ids) == bool(models or before or superseded):
        raise StrandlineError(
            "Name the runs either by their ids, or with --model, --before or --superseded."
        )
    if run_ids:  # no file is opened, so a damaged run can be removed
        return sorted({find_run(stores.warehouse.layout, prefix) for prefix in run_ids})
    rows = run_rows(stores, models=models, before=before, superseded=superseded)
    return [row["run_id"] for row in rows]


def _irreplaceable(stores: Stores, run_ids: Sequence[str]) -> set[str]:
    """The runs that are the last record of files which are no longer there."""
    from strandline.api.input_files import InputFiles
    from strandline.api.staleness import NEEDED, Staleness

    rule = Staleness(InputFiles(stores.catalog, stores.warehouse))
    runs = stores.warehouse.headers(NEEDED)
    made_from = itemgetter(
        "model", "version", "reference", "reference_version", "variable", "protocol",
        "model_digest", "reference_digest",
    )  # fmt: skip
    going = set(run_ids)
    recorded = {made_from(run) for run in runs if run["run_id"] not in going}
    # Of runs that repeat each other, the newest is record enough.
    last = {made_from(run): run for run in runs if made_from(run) not in recorded}
    rule.files.load(run["run_id"] for run in last.values())
    return {run["run_id"] for run in last.values() if rule.has_lost_files(run)}
