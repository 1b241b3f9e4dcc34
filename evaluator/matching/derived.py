"""Make a variable on both sides from the means of others, which are paired all together."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from strandline.catalog.field import Field
from strandline.catalog.registry.formula import Node, parse
from strandline.catalog.registry.formula_units import unit_of
from strandline.catalog.registry.units import UnitError
from strandline.catalog.variable import Variable
from strandline.common.errors import StrandlineError
from strandline.evaluator.formulas import Derivation, derivation_of, stored_as
from strandline.evaluator.matching.beside import owner_of, streams_of
from strandline.evaluator.matching.common_ground import CommonGround
from strandline.evaluator.transforms import all_transforms
from strandline.evaluator.variables import can_give
from strandline.metrics import requested
from strandline.metrics.of_ensembles import ACC

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.plan import Request


@dataclass(frozen=True)
class Terms:
    """All that a derived variable is made of, as one list, so that it finds one common ground.

    The list begins with one term of each side, the reference first, as that of a plain variable
    does. `numbers` says, for each side, where in the list each name of the formula is.
    """

    variable: Variable
    formula: Node
    streams: Sequence[Sequence[Field]]
    numbers: Sequence[Mapping[str, int]]

    def combined(self, ground: CommonGround) -> CommonGround:
        """From a side for each term, to one for each dataset."""
        sides = []
        for first, numbers in zip(ground.sides, self.numbers, strict=False):
            details = {"formula": self.formula.text()}
            field = replace(first.field, variable=self.variable, details=details, valid_range=None)
            terms = tuple((name, ground.sides[number]) for name, number in numbers.items())
            field = replace(field, members=max(side.field.members for _, side in terms))
            sides.append(first._replace(field=field, formula=self.formula, terms=terms))
        return replace(ground, sides=tuple(sides))

    def apart(self, ground: CommonGround) -> CommonGround:
        """The reverse of `combined`, which keeps the ground's condition."""
        sides = {
            numbers[name]: term
            for side, numbers in zip(ground.sides, self.numbers, strict=True)
            for name, term in side.terms
        }
        return replace(ground, sides=tuple(sides[number] for number in sorted(sides)))


def terms_of(request: Request, inputs: Inputs) -> Terms | None:
    """None unless the request's variable is made by a formula."""
    datasets = request.reference, *request.models
    is_shared = all(can_give(dataset.entry, request.variable) for dataset in datasets)
    if not (derivation := derivation_of(request.variable, inputs.options, is_shared)):
        return None
    options = inputs.options
    for flag, is_asked in {
        "--unit": derivation.id in options.units,
        "--uncertainty": derivation.id in options.uncertainty,
        "--metric acc": ACC in requested(options.metrics),
    }.items():
        if is_asked:
            raise StrandlineError(
                f"{flag} cannot apply: {derivation.id} is made by a formula from each place's "
                "means, and is in no file. Leave it out."
            )
    if options.total_over:
        raise StrandlineError(
            f"--total-over cannot apply: {derivation.id} is made by a formula, which need not add "
            "up over places. --average-over makes it from each region's means."
        )
    streams: dict[object, Sequence[Field]] = {}
    numbers: list[dict[str, int]] = [{} for _ in datasets]
    units: dict[str, str] = {}
    for count, (name, operand) in enumerate(derivation.operands.items()):
        for side, (dataset, own) in enumerate(zip(datasets, numbers, strict=True)):
            owner = owner_of(operand, dataset, request)
            key = (owner, operand.variable) if count else side
            unit = units.get(name) or _canonical_unit(owner, operand.variable, inputs)
            try:
                found = streams_of(owner, operand.variable, request, inputs, unit)
            except StrandlineError as error:
                raise StrandlineError(f"{derivation.id} cannot be derived: {error}") from error
            _require_plain(found[0], derivation, is_own=owner in datasets)
            units[name] = streams.setdefault(key, found)[0].variable.unit
            own[name] = [*streams].index(key)
    is_marine = all(own[0].variable.is_marine for own in streams.values())
    variable = Variable(derivation.id, derivation.title, _unit(derivation, units))
    variable = replace(variable, is_marine=is_marine)
    return Terms(variable, derivation.formula, [*streams.values()], numbers)


def terms_of_ratios(sides: Sequence[Field]) -> Terms | None:
    """The numerators and denominators of fields such as albedo. None unless every side has them."""
    ratios = [side.ratio_of for side in sides if side.ratio_of]
    if len(ratios) < len(sides):
        return None
    streams = [[term] for terms in zip(*ratios, strict=True) for term in terms]
    numbers = [{"numerator": n, "denominator": n + len(sides)} for n in range(len(sides))]
    return Terms(sides[0].variable, parse("numerator / denominator"), streams, numbers)


def _canonical_unit(dataset: Dataset, variable: str, inputs: Inputs) -> str | None:
    """Whatever `--unit` says, since terms in different units would not add up."""
    variable, unit = stored_as(variable, dataset.variables)
    if variable in dataset.variables and dataset.kind != "observations":
        return unit or inputs.stored(dataset, variable)[0].variable.unit
    return all_transforms()[variable].unit if variable in all_transforms() else None


def _require_plain(field: Field, derivation: Derivation, *, is_own: bool) -> None:
    if field.variable.aggregation == "anomaly":
        raise StrandlineError(
            f"{derivation.id} cannot be derived from {field.variable.id}, which has no zero."
        )
    if field.is_forecast and not is_own:
        raise StrandlineError(f"--derive cannot read {field.dataset}, which is a forecast.")


def _unit(derivation: Derivation, units: Mapping[str, str]) -> str:
    """Empty where the formula does not settle it, as when it holds a number."""
    same: Callable[[str, str], bool] = str.__eq__
    formula = derivation.formula
    try:
        unit = unit_of(formula, units, same)
    except UnitError as error:
        raise StrandlineError(
            f"{derivation.id} adds terms that are unlike: {error}. Multiply one by the factor "
            "that converts it."
        ) from error
    if not unit and formula.kind == "/":
        top, bottom = (unit_of(part, units, same) for part in formula.arguments)
        if (top, bottom) == ("g m-2 day-1", "mm day-1"):
            return "g kg-1"  # a millimetre of water is a kilogram on each square metre
        return f"({top}) / ({bottom})" if top and bottom else ""
    return unit
