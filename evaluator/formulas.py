"""What `--where` and `--derive` ask for, known from the options and the catalog alone."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from strandline.catalog.registry.formula import CONDITIONS, REDUCTIONS, Node, parse
from strandline.common.errors import StrandlineError, unknown
from strandline.config.options import Options
from strandline.evaluator.variables import SPEED, TRAJECTORY, can_give

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry

MODEL, REFERENCE = "model", "reference"
TIME_NAMES = ("year", "month", "doy", "local_hour", "daytime")

# The title and formula of each variable that needs no formula from the user.
# fmt: off
SHIPPED = {
    "evaporative_fraction": ("Evaporative fraction", "latent_heat / (latent_heat + sensible_heat)"),
    "bowen_ratio": ("Bowen ratio", "sensible_heat / latent_heat"),
    "water_use_efficiency": ("Water-use efficiency", "gpp / evapotranspiration"),
    "runoff_ratio": ("Runoff ratio", "runoff / precipitation"),
    "energy_residual": ("Residual of the energy budget",
                        "net_radiation - latent_heat - sensible_heat - ground_heat"),
    "water_residual": ("Residual of the water budget",
                       "precipitation - evapotranspiration - runoff"),
    "carbon_residual": ("Residual of the carbon budget", "gpp - ecosystem_respiration + nee"),
}
# fmt: on
# A tower measures evaporation as energy, which converts to water like any other unit.
SAME_FLUX = {"evapotranspiration": ("latent_heat", "mm day-1")}


class Operand(NamedTuple):
    """A variable that a formula reads, spelt `ID`, `OWNER.ID` or `ID@LENDER`.

    With an `owner`, both sides read that dataset's. With a `lender`, the model reads its own and
    the reference reads the lender's. With neither, each side reads its own.
    """

    variable: str
    owner: str = ""
    lender: str = ""

    @classmethod
    def named(cls, name: str) -> Operand:
        if lent := re.fullmatch(r"(\w+)@(.+)", name):
            owned = re.fullmatch(r".*\.[^\W\d]\w*", name)  # a version's dot comes before a digit
            if not owned:
                return cls(lent[1], lender=lent[2])
        owner, _, variable = name.rpartition(".")
        return cls(variable, owner)

    @property
    def further_dataset(self) -> str:
        """The dataset that it needs beside the run's own two, if any."""
        return "" if self.owner in (MODEL, REFERENCE) else self.owner or self.lender


class Derivation(NamedTuple):
    """A variable that is made on both sides, from the means of others."""

    id: str
    title: str
    formula: Node

    @property
    def operands(self) -> dict[str, Operand]:
        """By name. The first is one that each side has of its own."""
        found = {name: Operand.named(name) for name in self.formula.names()}
        return dict(sorted(found.items(), key=lambda item: bool(item[1].owner or item[1].lender)))

    def suits(self, model: Entry, reference: Entry) -> bool:
        """Whether both have all that they must give of their own."""
        needs = [(model, one) for one in self.operands.values() if not one.owner]
        needs += [(reference, one) for one in self.operands.values() if not one.further_dataset]
        return all(
            entry.kind != "observations"
            and can_give(entry, stored_as(one.variable, entry.variables)[0])
            for entry, one in needs
        )


def condition_of(options: Options) -> Node | None:
    """All of `--where` as one formula."""
    nodes = [_parsed(text, "--where") for text in options.where]
    for text, node in zip(options.where, nodes, strict=True):
        if node.kind not in (*CONDITIONS, "name") or node.name in TIME_NAMES[:-1]:
            raise StrandlineError(f"--where {text} is no condition. Compare it, as in month == 7.")
        for name in node.names():
            if name not in TIME_NAMES and not Operand.named(name).owner:
                raise StrandlineError(
                    f"--where does not know {name}. It knows {', '.join(TIME_NAMES)}, and a "
                    f"variable after its dataset, such as reference.{name}. Put a name that has "
                    "a hyphen or a version in backticks."
                )
    return reduce(lambda *both: Node("and", both), nodes) if nodes else None


def operands_of(condition: Node | None) -> dict[str, Operand]:
    names = condition.names() if condition else []
    return {name: Operand.named(name) for name in names if name not in TIME_NAMES}


def derivations_of(options: Options) -> dict[str, Derivation]:
    """Those of `--derive`, by id."""
    found: dict[str, Derivation] = {}
    for text in options.derives:
        id, equals, formula = (part.strip() for part in text.partition("="))
        if not re.fullmatch(r"[^\W\d]\w*", id):
            raise StrandlineError(f"--derive {text} is not ID=FORMULA, as in wue=gpp/runoff.")
        if id in (SPEED, TRAJECTORY):
            raise StrandlineError(f"{id} is paired in a way of its own. Give --derive another id.")
        if not equals and id not in SHIPPED:
            raise unknown("formula to --derive", id, SHIPPED)
        title = SHIPPED[id][0] if id in SHIPPED else id
        one = Derivation(id, title, _parsed(formula if equals else SHIPPED[id][1], "--derive"))
        operands = list(one.operands.values())
        if operands[0].owner or operands[0].lender or any(o.owner == MODEL for o in operands):
            raise StrandlineError(
                f"--derive {text} must name a variable that each side has of its own, with no "
                "dataset before it, and the reference cannot be made from the model's values."
            )
        if found.setdefault(id, one) != one:
            raise StrandlineError(f"--derive gives {id} two formulas.")
    return found


def derivation_of(variable: str, options: Options, is_shared: bool) -> Derivation | None:
    """One that is shipped needs no `--derive`, unless the variable `is_shared` as it is."""
    if own := derivations_of(options).get(variable):
        return own
    if variable in SHIPPED and not is_shared:
        return Derivation(variable, SHIPPED[variable][0], parse(SHIPPED[variable][1]))
    return None


def further_datasets(variable: str, options: Options) -> dict[str, str]:
    """The names of the other datasets that a run reads for its formulas, by their use."""
    operands = [*operands_of(condition_of(options)).values()]
    if derivation := derivations_of(options).get(variable):
        operands += derivation.operands.values()
    return {use_of(one): one.further_dataset for one in operands if one.further_dataset}


def use_of(operand: Operand) -> str:
    """The key of its dataset among a run's further ones."""
    return f"operand {operand.further_dataset}"


def stored_as(variable: str, held: Collection[str]) -> tuple[str, str | None]:
    """The variable and unit in which a dataset that holds these gives the one wanted."""
    other = SAME_FLUX.get(variable)
    return other if other and variable not in held and other[0] in held else (variable, None)


def _parsed(text: str, flag: str) -> Node:
    """To the parser, `ID@LENDER` is one name in backticks."""
    node = parse(re.sub(r"`[^`]*`|\b\w+@\w+", lambda word: f"`{word[0].strip('`')}`", text))
    if any(part.kind in REDUCTIONS or part.picks for part in node.walk()):
        raise StrandlineError(f"{flag} {text} names a dimension, but here a variable has none.")
    return node
