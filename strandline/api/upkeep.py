"""Keep the warehouse in order."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from strandline.api.base import WorkspaceBase
from strandline.common.errors import StrandlineError

if TYPE_CHECKING:
    import pandas as pd


class Upkeep(WorkspaceBase):
    def runs(
        self,
        *,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
    ) -> pd.DataFrame:
        """The stored runs that meet every given condition, oldest first.

        `models` are names or globs; a bare name stands for all its versions. `before` is a time in
        UTC, and `superseded=True` leaves out the latest runs.
        """
        from strandline.warehouse.tabular import as_frame

        return as_frame(self._run_rows(models=models, before=before, superseded=superseded))

    def _run_rows(
        self,
        *,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
    ) -> list[dict[str, Any]]:
        from strandline.warehouse.storage.upkeep import matching_runs

        return matching_runs(self._warehouse, models, before, superseded=superseded)

    def remove_runs(
        self,
        *run_ids: str,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """Delete runs for good, by id or by the conditions of `runs`. Returns bytes by id."""
        from strandline.warehouse.storage.upkeep import remove_run

        chosen = self._chosen(run_ids, models, before, superseded)
        return {i: remove_run(self._warehouse.layout, i, dry_run=dry_run) for i in chosen}

    def prune_runs(
        self,
        *run_ids: str,
        models: Sequence[str] = (),
        before: datetime | None = None,
        superseded: bool = False,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """As `remove_runs`, for only the rows of cells. Scores and the sums of steps stay."""
        from strandline.warehouse.storage.upkeep import prune_run

        chosen = self._chosen(run_ids, models, before, superseded)
        freed = {run_id: prune_run(self._warehouse, run_id, dry_run=dry_run) for run_id in chosen}
        return {run_id: size for run_id, size in freed.items() if size}

    def verify(self) -> list[dict[str, str]]:
        """Check every stored file against its checksum. Returns the damaged ones."""
        from strandline.warehouse.storage.upkeep import damage

        return list(damage(self._warehouse.layout))

    def rebuild(self) -> None:
        """Write warehouse.duckdb again, with this release's views."""
        from strandline.warehouse.storage.upkeep import rebuild

        rebuild(self._warehouse.layout)

    def upgrade(self) -> tuple[int, int]:
        """Bring the stored format up to date. Returns the format before and after."""
        from strandline.warehouse.storage.upkeep import upgrade

        return upgrade(self._warehouse.layout)

    def _chosen(
        self,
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
            return sorted({find_run(self._warehouse.layout, prefix) for prefix in run_ids})
        rows = self._run_rows(models=models, before=before, superseded=superseded)
        return [row["run_id"] for row in rows]
