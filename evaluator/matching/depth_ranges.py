"""Variables that are integrals over depth, which are derived anew for each range of `--depth`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from strandline.common.errors import StrandlineError
from strandline.config.spellings import parse_depth
from strandline.evaluator.pairs import LayerDay
from strandline.evaluator.transforms import OutOfReach, all_transforms
from strandline.evaluator.variables import is_derived

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.matching.choice import Matched
    from strandline.evaluator.plan import Request


def by_range(
    request: Request, inputs: Inputs, match: Callable[[Request, Inputs], Matched]
) -> Matched:
    """Each range is a layer of the run. `match` pairs one variable in the usual way."""
    variable, options = request.variable, inputs.options
    sides = request.reference, *request.models
    holders = [one.label for one in sides if not is_derived(one.variables, variable, options.rules)]
    if len(holders) == len(sides):
        return match(request, inputs)
    labels = options.depths or all_transforms()[variable].ranges
    if request.reference.kind == "observations":
        raise StrandlineError(f"{variable} is derived only for grids and stations.")
    if holders and len(labels) > 1:
        raise StrandlineError(
            f"{holders[0]} has its own {variable}. Say which depths that covers, with one --depth "
            "such as 0-700m."
        )
    matchers: list[Any] = []
    left_out, last = {}, None
    for label in labels:
        top, bottom = parse_depth(label) if label else (0.0, None)
        if top is None or top == bottom:
            left_out[label] = f"{variable} is over a range such as 0-700m, which {label} is not"
            continue
        try:
            last = match(request, inputs.varied(depths=(label,) if label else ()))
        except OutOfReach as error:
            left_out[label] = str(error).rstrip(".")
            continue
        matchers += [_as_layer(one, label, top, bottom) for one in last.matchers]
    if last is None:
        raise StrandlineError(f"{'; '.join(left_out.values())}. Choose another with --depth.")
    return last._replace(matchers=matchers, layers_left_out={**last.layers_left_out, **left_out})


def _as_layer(matcher: Any, label: str | None, top: float, bottom: float | None) -> Any:
    if bottom is not None:
        matcher.layers = {LayerDay(label, (top + bottom) / 2): None}
        matcher.by_place.has_levels = True
    return matcher
