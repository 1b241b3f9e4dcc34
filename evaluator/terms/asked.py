"""Which further scores a comparison gives."""

from dataclasses import dataclass

from strandline.catalog.field import Field, Observations
from strandline.config.events import Event
from strandline.config.options import Options
from strandline.metrics import requested
from strandline.metrics.of_ensembles import (
    ACC,
    OF_BOUNDS,
    OF_EVENTS,
    OF_MEMBERS,
    OF_SPECTRA,
)


@dataclass(frozen=True)
class Asked:
    members: int  # 0: no scores of members. A single run has them only on request.
    event: Event | None
    uncertainty: str | None
    anomalies: bool
    spectra: bool

    @classmethod
    def of(cls, model: Field | Observations, options: Options) -> "Asked":
        wanted, variable = set(requested(options.metrics)), model.variable.id
        members = model.members if isinstance(model, Field) else 1
        return cls(
            members if members > 1 or wanted.intersection(OF_MEMBERS) else 0,
            Event.parse(options.events[variable]) if variable in options.events else None,
            options.uncertainty.get(variable),
            ACC in wanted,
            bool(wanted.intersection(OF_SPECTRA)),
        )

    @property
    def has_terms(self) -> bool:
        return bool(self.members or self.event or self.uncertainty or self.anomalies)

    def header(self, options: Options) -> dict[str, list[str]]:
        """The run's further metrics: those requested, and those that come with them."""
        groups = (
            (self.members, OF_MEMBERS),
            (self.event, OF_EVENTS),
            (self.uncertainty, OF_BOUNDS),
            (self.spectra, OF_SPECTRA),
        )
        metrics = [*requested(options.metrics), *(m for on, group in groups if on for m in group)]
        return {"extra_metrics": list(dict.fromkeys(metric.id for metric in metrics))}

    def details(self) -> dict[str, str]:
        facts = {
            "ensemble": self.members > 1 and f"mean of {self.members} members",
            "event": self.event,
        }
        return {name: str(fact) for name, fact in facts.items() if fact}
