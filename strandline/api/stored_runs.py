"""Look up stored runs: one by its id, or the latest of some models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from strandline.api.datasets import newest_version
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError

if TYPE_CHECKING:
    from strandline.warehouse.comparison.runs import StoredRun


def describe_run(stores: Stores, run_id: str) -> dict[str, Any]:
    """A run's facts, the command that repeats it, and its "inputs". The id may be cut short."""
    from strandline.warehouse.storage.upkeep import find_run
    from strandline.warehouse.tabular import cell_text

    warehouse = stores.warehouse
    run_id = find_run(warehouse.layout, run_id)
    if not warehouse.is_intact(run_id):
        raise StrandlineError(f"The run {run_id} is damaged. See `strandline runs verify`.")
    (header,) = warehouse.headers(run_id=run_id)
    facts = {
        name: cell_text(value) if isinstance(value, list) else value
        for name, value in header.items()
        if value not in (None, [], {})
    }
    inputs = warehouse.source("inputs", [run_id])
    return facts | {"inputs": warehouse.rows(f"SELECT * EXCLUDE (run_id) FROM ({inputs})")}


def latest_runs(
    stores: Stores,
    models: Sequence[str],
    variables: Sequence[str] = (),
    against: Sequence[str] = (),
    protocols: Sequence[str] = (),
) -> list[StoredRun]:
    from strandline.warehouse.comparison.runs import RunIndex, Selection

    index = RunIndex(stores.warehouse)
    labels = index.matching(newest_version(stores, m) for m in models) if models else index.by_label
    return Selection(variables, against, protocols).of(index.runs(labels))
