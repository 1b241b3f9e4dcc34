"""An open dataset: its variables as fields or observations."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from strandline.catalog.entries.entry import Entry
from strandline.catalog.entries.index import Index
from strandline.catalog.field import Field, Observations
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.registry import Registry
from strandline.catalog.seawater.fields import in_kind
from strandline.catalog.seawater.kinds import scored_kind
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError, unknown


class Dataset:
    """An entry with its index, from which the evaluator takes each variable.

    A variable comes as `Field`s, or as `Observations` where the measurements move.
    """

    def __init__(
        self, entry: Entry, index: Index, registry: Registry, downloads: Path | None
    ) -> None:
        self.entry, self.index, self.registry = entry, index, registry
        self.label, self.kind = entry.label, index.kind
        self.downloads = downloads
        self.variables = tuple(index.variables)
        # What temperature is scored as, "potential" or "in_situ". A model follows its reference.
        self.temperature_kind = scored_kind({} if entry.role == "model" else entry.options.settings)
        self.builder = FieldBuilder(index, entry, registry, downloads)

    def fields(
        self, variable_id: str, unit: str | None = None, *, temperature_as: str | None = None
    ) -> list[Field]:
        """One for each stream, from the finest step to the coarsest.

        Salinity is practical. Temperature is of the `temperature_kind`, or the one asked for.
        """
        self._check(variable_id, moving=False)
        return in_kind(self.builder, variable_id, unit, temperature_as or self.temperature_kind)

    def observations(
        self,
        variable_id: str,
        unit: str | None = None,
        memory: int = 200_000_000,
        *,
        as_delivered: bool = False,
        temperature_as: str | None = None,
    ) -> Observations:
        """`memory` is about how many bytes are kept from one read to the next.

        A row that was delivered twice counts once, and drifters aground are left out, unless the
        rows are wanted `as_delivered`.
        """
        from strandline.catalog import observations as moving

        self._check(variable_id, moving=True)
        held = [(record.stat, record.moving) for record in self.index.records if record.moving]
        found = moving.observations(
            self.label, held, variable_id, self.registry, unit, self.entry.role,
            self.builder.files, memory, as_delivered, temperature_as or self.temperature_kind,
        )  # fmt: skip
        spans = [(*period, digest(stat)) for stat, one in held if (period := one.period)]
        return replace(found, stamp=partial(_stamp, self.index.basis, spans))

    def _check(self, variable_id: str, *, moving: bool) -> None:
        if reason := self.index.skipped.get(variable_id):
            raise StrandlineError(f"{variable_id} is left out of {self.label}. {reason}")
        if variable_id not in self.variables:
            raise unknown(f"variable of {self.label} called", variable_id, self.variables)
        if moving != (self.kind == "observations"):
            wanted = "moving observations" if moving else "a grid or stations"
            raise StrandlineError(
                f"{self.label} is of the kind {self.kind}, but this needs {wanted}."
            )


def _stamp(basis: str, spans: list[tuple[int, int, str]], start: int, end: int) -> str:
    return digest(basis, [stat for first, last, stat in spans if first < end and last >= start])
