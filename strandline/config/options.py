"""The options of an evaluation, declared once for the CLI, suite files and the Python API."""

from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from strandline.common.digest import digest
from strandline.common.errors import StrandlineError, unknown
from strandline.common.version import METHOD_VERSION
from strandline.config.events import Event

STEPS = ("instant", "30min", "hour", "3hour", "6hour", "day", "8day", "month", "year")


def option(default: Any, text: str, *, flag: str = "", **extra: Any) -> Any:
    """Declare an option. `extra` may hold `choices`, `metavar`, and `protocol=False`."""
    metadata = {"help": text, "flag": flag, "protocol": True, **extra}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """Everything that says how to score, as requested."""

    metrics: tuple[str, ...] = option(
        (), "A metric to add to the default set, or 'all'.",
        flag="metric", metavar="ID", protocol=False,
    )  # fmt: skip
    period: str = option(
        "overlap", "Years or dates, both ends included: 2001/2010, 2001-06/2002-05.",
        metavar="FROM/TO",
    )  # fmt: skip
    step: str = option("coarser", "The common time step.", choices=("coarser", *STEPS))
    climatology: str = option(
        "none", "Compare 12 monthly means, or one mean, of each side's own years.",
        choices=("none", "month", "year"),
    )  # fmt: skip
    min_coverage: float = option(0.8, "The share of a step that its valid samples must cover.")
    min_years: float = option(0.0, "Leave out stations whose pairs span fewer years.")
    region: str = option("global", "A name, or a box: WEST,SOUTH,EAST,NORTH.", metavar="NAME|BOX")
    grid: str = option("coarser", "The common grid.", metavar="coarser|model|reference|DEGREES")
    regrid: str = option(
        "conservative", "How values move between grids.",
        choices=("conservative", "bilinear", "nearest"),
    )  # fmt: skip
    min_area: float = option(0.5, "The share of a regridded cell that valid data must cover.")
    weights: str = option("area", "The weight of a place.", choices=("area", "none", "mass"))
    time_weights: str = option("length", "The weight of a step.", choices=("length", "equal"))
    units: Mapping[str, str] = option(
        {}, "Score a variable in this unit.", flag="unit", metavar="ID=UNIT"
    )
    depths: tuple[str, ...] = option(
        (), "A depth or layer to score: surface, 100m, 0-10cm.", flag="depth", metavar="DEPTH"
    )
    gauges: str = option(
        "auto", "How a gauge finds its river cell.", choices=("auto", "area", "allocation", "cell")
    )
    events: Mapping[str, str] = option(
        {}, "Count an event: above:25, or below:q0.1 for a quantile of the reference.",
        flag="event", metavar="ID=RULE",
    )  # fmt: skip
    uncertainty: Mapping[str, str] = option(
        {}, "The reference's variable of uncertainty, or 'stated' for the one that it names.",
        metavar="ID=NAME",
    )  # fmt: skip
    maps: str = option(
        "default", "Which error maps a forecast stores.",
        choices=("default", "all", "none"), protocol=False,
    )  # fmt: skip
    conventions: Mapping[str, Any] = option(
        {}, "A named convention, as a suite sets them.", flag="convention", metavar="KEY=VALUE"
    )

    def __post_init__(self) -> None:
        for declared in fields(self):
            value, choices = getattr(self, declared.name), declared.metadata.get("choices")
            if choices and value not in choices:
                raise unknown(f"{flag_of(declared.name)} value", str(value), choices)
        for name in ("min_coverage", "min_area"):
            if not 0 <= getattr(self, name) <= 1:
                raise StrandlineError(f"{flag_of(name)} is a share, from 0 to 1.")
        for rule in self.events.values():
            Event.parse(rule)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        """Options from loosely typed values. None stands for the default."""
        defaults = asdict(cls())
        for name in given.keys() - defaults.keys():
            raise unknown("option", name, defaults)
        return cls(
            **{
                name: _like(defaults[name], value, name)
                for name, value in given.items()
                if value is not None
            }
        )

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        defaults = asdict(Options())
        return {name: value for name, value in asdict(self).items() if value != defaults[name]}

    def protocol(self, variable: str, reference_conventions: Mapping[str, Any]) -> str:
        """A hash of all that changes a number. Defaults stay out, so new options keep it."""
        counted = {declared.name for declared in fields(self) if declared.metadata["protocol"]}
        chosen = {name: value for name, value in self.changed().items() if name in counted}
        chosen["units"] = self.units.get(variable)
        for name in ("events", "uncertainty"):
            if own := chosen.pop(name, {}).get(variable):
                chosen[name] = str(Event.parse(own)) if name == "events" else own
        return digest(METHOD_VERSION, chosen, dict(reference_conventions), length=12)


def flag_of(name: str) -> str:
    """The command-line spelling of an option."""
    metadata = Options.__dataclass_fields__[name].metadata
    return "--" + (metadata["flag"] or name.replace("_", "-"))


def default_of(name: str) -> Any:
    default = Options.__dataclass_fields__[name].default
    return {} if default is MISSING else default


def _like(default: Any, value: Any, name: str) -> Any:
    """Give a value its default's type, so that 1 and 1.0 make the same protocol."""
    try:
        if isinstance(default, tuple):
            many = value if isinstance(value, list | tuple) else [value]
            return tuple(str(item) for item in many)
        return type(default)(value)
    except (TypeError, ValueError) as error:
        raise StrandlineError(f"{flag_of(name)} cannot be {value!r}.") from error


@dataclass(frozen=True)
class Resources:
    """Where and with how much an evaluation runs. None of it changes a number."""

    workers: int
    memory: int  # bytes, for the whole process
    scheduler: str | None = None
    progress: bool = False
    scratch: Path | None = None  # a folder for what does not fit in memory; None: the system's

    def on_worker(self) -> "Resources":
        """For one job on a cluster, whose scheduler gives each thread a job of its own."""
        return Resources(1, self.memory) if self.scheduler else self
