"""An open dataset: its variables as fields or observations."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from strandline.catalog.entries.entry import Entry
from strandline.catalog.entries.index import Index
from strandline.catalog.field import Field, Observations
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.registry import Registry
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError, unknown


class Dataset:
    def __init__(
        self, entry: Entry, index: Index, registry: Registry, downloads: Path | None
    ) -> None:
        self.entry, self.index, self._registry = entry, index, registry
        self.label, self.kind = entry.label, index.kind
        self.downloads = downloads
        self.variables = tuple(index.variables)
        self.builder = FieldBuilder(index, entry, registry, downloads)

    def fields(self, variable_id: str, unit: str | None = None) -> list[Field]:
        """One for each stream, from the finest step to the coarsest."""
        self._check(variable_id, moving=False)
        return self.builder.fields(variable_id, unit)

    def observations(
        self, variable_id: str, unit: str | None = None, memory: int = 200_000_000
    ) -> Observations:
        """`memory` is about how many bytes are kept from one read to the next."""
        from strandline.catalog import observations as moving

        self._check(variable_id, moving=True)
        held = [(record.stat, record.moving) for record in self.index.records if record.moving]
        found = moving.observations(
            self.label, held, variable_id, self._registry, unit, self.entry.role, self.downloads,
            memory,
        )  # fmt: skip
        spans = [(one["start"], one["end"], digest(stat)) for stat, one in held if one["rows"]]
        return replace(found, stamp=partial(_stamp, self.index.basis, spans))

    def _check(self, variable_id: str, *, moving: bool) -> None:
        if variable_id not in self.variables:
            raise unknown(f"variable of {self.label} called", variable_id, self.variables)
        if moving != (self.kind == "observations"):
            wanted = "moving observations" if moving else "a grid or stations"
            raise StrandlineError(
                f"{self.label} is of the kind {self.kind}, but this needs {wanted}."
            )


def _stamp(basis: str, spans: list[tuple[int, int, str]], start: int, end: int) -> str:
    return digest(basis, [stat for first, last, stat in spans if first < end and last >= start])
