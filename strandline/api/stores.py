"""Where a workspace lies, and its two stores."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from strandline.catalog.entries.store import Catalog
    from strandline.catalog.io.held import Held
    from strandline.warehouse.storage.store import Warehouse


@dataclass(frozen=True)
class Stores:
    """A workspace's catalog of datasets and warehouse of scores, each opened on first use."""

    path: Path
    # By label, the datasets that were ingested from memory with no copy.
    held: dict[str, Held] = field(default_factory=dict, compare=False)

    @cached_property
    def catalog(self) -> Catalog:
        from strandline.catalog.entries.store import Catalog

        return Catalog(self.path)

    @cached_property
    def warehouse(self) -> Warehouse:
        from strandline.warehouse.storage.store import Warehouse

        return Warehouse(self.path)
