"""The options of an evaluation, declared and checked once for the CLI, suites and Python."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta

from strandline.common.digest import digest
from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import one_or_many
from strandline.common.version import METHOD_VERSION
from strandline.config.boxes import parse_region
from strandline.config.conventions import Conventions, changed_conventions
from strandline.config.events import Event
from strandline.config.relations import Relation
from strandline.config.spellings import parse_depth, parse_grid, parse_month, parse_period
from strandline.config.transects import parse_section, spelt_sections
from strandline.config.typed import plain, typed
from strandline.metrics import metric_id, requested

Share = Annotated[float, Meta(ge=0, le=1)]
StepName = Literal[
    "coarser", "instant", "30min", "hour", "3hour", "6hour", "day", "week", "8day", "month",
    "season", "year",
]  # fmt: skip


def option(default: Any, text: str, *, flag: str = "", **extra: Any) -> Any:
    """Declare an option, with the text of its help.

    `extra` may hold `metavar`, `check` (a function that refuses a bad value), `read` (one that
    brings its spellings to one), `joined_by` (where the value may be given as a list), and
    `protocol=False` (where it changes no number).
    """
    metadata = {"help": text, "flag": flag, "protocol": True, **extra}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def _check_region(text: str) -> None:
    if ":" not in text:  # the region of a set is known only to a workspace
        parse_region(text)


@dataclass(frozen=True)
class Options:
    """Everything that says how to score, as requested. Make one with `Options.parse`."""

    metrics: tuple[str, ...] = option(
        (), "A metric to add to the default set, or 'all'.",
        flag="metric", metavar="ID", protocol=False, check=requested,
        read=lambda names: [*map(metric_id, names)],
    )  # fmt: skip
    period: str = option(
        "overlap", "Years or dates, both ends included: 2001/2010, 2001-06/2002-05.",
        metavar="FROM/TO", joined_by="/", check=parse_period,
    )  # fmt: skip
    where: tuple[str, ...] = option(
        (), "Keep the pairs for which this holds: 'daytime and reference.air_temperature > 273'.",
        metavar="EXPR",
    )  # fmt: skip
    derives: tuple[str, ...] = option(
        (), "Score a variable made on both sides from the means of others, or a shipped one.",
        flag="derive", metavar="ID[=FORMULA]",
    )  # fmt: skip
    anomaly: Literal["none", "month", "day", "35day"] = option(
        "none", "Take from each side its own mean cycle, or its running mean."
    )
    rescale: Literal["none", "mean-sd", "cdf"] = option(
        "none", "Give the model the reference's distribution at each place."
    )
    step: StepName = option("coarser", "The common time step.")
    year_start: int = option(
        1, "The month in which a year begins: 10 or oct for water years.",
        metavar="MONTH", read=parse_month,
    )  # fmt: skip
    climatology: Literal["none", "month", "year"] = option(
        "none", "Compare 12 monthly means, or one mean, of each side's own years."
    )
    min_coverage: Share = option(0.8, "The share of a step that its valid samples must cover.")
    min_years: Annotated[float, Meta(ge=0)] = option(
        0.0, "Leave out stations whose pairs span fewer years."
    )
    region: str = option(
        "global", "A name, or a box: WEST,SOUTH,EAST,NORTH.",
        metavar="NAME|BOX", joined_by=",", check=_check_region,
    )  # fmt: skip
    grid: str = option(
        "coarser",
        "The common grid.",
        metavar="coarser|model|reference|nested|DEGREES",
        check=parse_grid,
    )
    regrid: Literal["conservative", "bilinear", "nearest"] = option(
        "conservative", "How values move between grids."
    )
    nearest: Annotated[float, Meta(ge=0, le=20_000)] = option(
        0.0, "Give each station the nearest place with data, within this distance.", metavar="KM"
    )
    min_area: Share = option(0.5, "The share of a regridded cell that valid data must cover.")
    weights: Literal["area", "none", "mass"] = option("area", "The weight of a place.")
    time_weights: Literal["length", "equal"] = option("length", "The weight of a step.")
    units: Mapping[str, str] = option(
        {}, "Score a variable in this unit.", flag="unit", metavar="ID=UNIT"
    )
    depths: tuple[str, ...] = option(
        (), "A depth or layer to score: surface, 100m, 0-10cm.", flag="depth", metavar="DEPTH"
    )
    sections: Mapping[str, str] = option(
        {}, "A line for volume_transport and overturning. Flow to its left is positive.",
        flag="section", metavar="NAME=LON,LAT,LON,LAT", read=spelt_sections,
        check=lambda lines: [*map(parse_section, lines.values())],
    )  # fmt: skip
    gauges: Literal["auto", "area", "allocation", "cell"] = option(
        "auto", "How a gauge finds its river cell."
    )
    events: Mapping[str, str] = option(
        {}, "Count an event: above:25, below:q0.1, above:q0.9:month or heatwave.",
        flag="event", metavar="ID=RULE", check=lambda rules: [*map(Event.parse, rules.values())],
    )  # fmt: skip
    detide: bool = option(False, "At gauges, score the residual and the tidal constituents.")
    uncertainty: Mapping[str, str] = option(
        {}, "The reference's variable of uncertainty, or 'stated' for the one that it names.",
        metavar="ID=NAME",
    )  # fmt: skip
    average_over: str = option(
        "", "Score each region's mean series, for a set of regions or 'global'.", metavar="SET"
    )
    total_over: str = option("", "Score each region's total, likewise.", metavar="SET")
    relates: tuple[str, ...] = option(
        (), "Also score how a variable follows a driver from place to place.",
        flag="relate", metavar="ID=DRIVER[@REFERENCE]", protocol=False,
        check=lambda texts: [*map(Relation.parse, texts)],
    )  # fmt: skip
    maps: Literal["default", "all", "none"] = option(
        "default", "Which error maps a forecast stores.", protocol=False
    )
    label: str = option(
        "", "A readable name for these options, in views and figures.",
        metavar="NAME", protocol=False,
    )  # fmt: skip
    conventions: Mapping[str, Any] = option(
        {}, "A named convention, as a suite sets them.", flag="convention", metavar="KEY=VALUE",
        check=changed_conventions,
    )  # fmt: skip

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        """Options from loosely typed values. None stands for the default."""
        values = parsed_options(given)
        values["conventions"] = changed_conventions(values.get("conventions", {}))
        options = cls(**values)
        if sum(map(bool, (options.average_over, options.total_over, options.relates))) > 1:
            raise StrandlineError("Give only one of --average-over, --total-over and --relate.")
        rules = options.rules
        for depth in set(options.depths).difference(rules.levels, *rules.bins.values()):
            parse_depth(depth)
        return options

    @cached_property
    def rules(self) -> Conventions:
        """Every convention: those of `conventions`, and the defaults of the others."""
        return Conventions(**self.conventions)

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in asdict(self).items() if value != default_of(name)}

    def units_in_conditions(self) -> dict[str, str]:
        """The units, among `units`, of the variables that `where` reads."""
        named = re.findall(r"\.(\w+)", " ".join(self.where))
        return {name: unit for name, unit in self.units.items() if name in named}

    def protocol(self, variable: str, reference_conventions: Mapping[str, Any]) -> str:
        """A hash of all that changes a number. Defaults stay out, so new options keep it."""
        counted = {declared.name for declared in fields(self) if declared.metadata["protocol"]}
        chosen = {name: value for name, value in self.changed().items() if name in counted}
        chosen["units"] = self.units.get(variable)
        derives = [text for text in chosen.pop("derives", ()) if _derived_id(text) == variable]
        for name, texts in (("derives", derives), ("where", self.where)):
            chosen |= {name: sorted({"".join(text.split()) for text in texts})} if texts else {}
        if units := self.units_in_conditions():
            chosen["units_in_conditions"] = units
        for name in ("events", "uncertainty"):
            if own := chosen.pop(name, {}).get(variable):
                chosen[name] = str(Event.parse(own)) if name == "events" else own
        return digest(METHOD_VERSION, chosen, dict(reference_conventions), length=12)


def _derived_id(text: str) -> str:
    return text.partition("=")[0].strip()


DECLARED = {declared.name: declared for declared in fields(Options)}


def flag_of(name: str) -> str:
    """The command-line spelling of an option."""
    return "--" + (DECLARED[name].metadata["flag"] or name.replace("_", "-"))


def value_in_words(value: Any) -> str:
    """An option's value much as it is typed, for a label."""
    if isinstance(value, dict):
        return " ".join(f"{name}={value_in_words(own)}" for name, own in value.items())
    return " ".join(map(value_in_words, value)) if isinstance(value, list) else str(value)


def flags_in_words(given: Mapping[str, Any]) -> str:
    """Each flag with its value, unless that is too long to read."""
    values = {name: "" if value is True else value_in_words(value) for name, value in given.items()}
    return ", ".join(
        f"{flag_of(name)} {value}" if 0 < len(value) <= 40 else flag_of(name)
        for name, value in values.items()
    )


def default_of(name: str) -> Any:
    default = DECLARED[name].default
    return {} if default is MISSING else default


# An option may also go by its flag: `depth` for `depths`.
SPELLINGS = {flag_of(name)[2:].replace("-", "_"): name for name in DECLARED}


def parsed_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that have a value, each under its own name and in its own type."""
    for name in given.keys() - DECLARED.keys() - SPELLINGS.keys():
        raise unknown("option", name, DECLARED)
    named = {SPELLINGS.get(name, name): value for name, value in given.items() if value is not None}
    return {name: parse_option(name, value) for name, value in named.items()}


def parse_option(name: str, value: Any) -> Any:
    """One option's value in its own type, so that 1 and "1.0" make the same protocol."""
    declared, default, value = DECLARED[name], default_of(name), plain(value)
    if name in ("relates", "derives") and isinstance(value, dict):
        value = [f"{key}={one}" for key, own in value.items() for one in one_or_many(own)]
    items = [str(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(default, tuple):
        value = items
    elif isinstance(default, str) and (len(items) == 1 or "joined_by" in declared.metadata):
        value = declared.metadata.get("joined_by", "").join(items)
    elif name == "units" and isinstance(value, dict):  # the unit 1 is a number to YAML
        value = {variable: str(unit) for variable, unit in value.items()}
    if "read" in declared.metadata:
        value = declared.metadata["read"](value)
    value = typed(value, declared.type, flag_of(name))
    if "check" in declared.metadata:
        declared.metadata["check"](value)
    return value
