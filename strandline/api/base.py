"""Where a workspace lies, and its two stores."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from strandline.catalog.entries.store import Catalog
    from strandline.warehouse.storage.store import Warehouse


class WorkspaceBase:
    """The parts of the API import their packages when called, so that start-up stays short."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = path or os.environ.get("STRANDLINE_WORKSPACE") or "strandline-workspace"
        self.path = Path(chosen).expanduser().absolute()

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @cached_property
    def _catalog(self) -> Catalog:
        from strandline.catalog.entries.store import Catalog

        return Catalog(self.path)

    @cached_property
    def _warehouse(self) -> Warehouse:
        from strandline.warehouse.storage.store import Warehouse

        return Warehouse(self.path)
