"""A catalog whose own entries exist only in memory."""

import weakref
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from strandline.catalog.dataset import Dataset
from strandline.catalog.entries.entry import Entry, read_entry
from strandline.catalog.entries.files import paths_of
from strandline.catalog.entries.index import Index
from strandline.catalog.entries.store import Catalog
from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io.held import Held

NO_WORKSPACE = Path("/<no workspace>")


class TransientCatalog(Catalog):
    """It also has the entries and registry of the workspace, if any. It saves nothing."""

    def __init__(self, workspace_path: Path) -> None:
        super().__init__(workspace_path)
        self._datasets: dict[str, Dataset] = {}
        self._held: list[Held] = []

    def add(self, name: str, source: Any, role: str, options: IngestOptions) -> Dataset:
        if not (paths := paths_of(source)):
            self._held.append(Held(source, name))
            paths = (self._held[-1].path,)
        self._datasets.pop(name, None)
        dataset, _ = self.inspect(Entry(name, "", role, paths, datetime.now(UTC), options))
        self._datasets[name] = dataset
        return dataset

    def entries(self, role: str | None = None) -> list[Entry]:
        own = [one.entry for one in self._datasets.values() if role in (None, one.entry.role)]
        return [*super().entries(role), *own]

    def versions(self, name: str) -> list[Entry]:
        return [self._datasets[name].entry] if name in self._datasets else super().versions(name)

    def stored_index(self, entry: Entry) -> Index | None:
        if entry.label in self._datasets:
            return self._datasets[entry.label].index
        path = self._entry_path(entry)
        is_stored = path.is_file() and read_entry(path).sources == entry.sources
        return super().stored_index(entry) if is_stored else None

    def open(self, entry: Entry) -> Dataset:
        dataset, _ = self.inspect(entry)
        weakref.finalize(dataset.builder.files, list, self._held)  # they last as their readers do
        return dataset

    def as_it_is_now(self, entry: Entry) -> Entry:
        return replace(entry, variables=self.open(entry).variables)
