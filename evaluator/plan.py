"""Plan a run: how its two sides are matched, and what is measured of the pairs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import format_time
from strandline.catalog.field import Field, Observations, Part
from strandline.catalog.space import Stations
from strandline.catalog.variable import Variable
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.common.schema import SELECTED_BY_MODEL
from strandline.common.totals import Total
from strandline.evaluator.error_maps import ErrorMap, error_maps
from strandline.evaluator.inputs import Inputs
from strandline.evaluator.matching.choice import match
from strandline.evaluator.matching.conditions import selects_by_model
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.time.lead_days import at_common_times
from strandline.evaluator.matching.time.steps import span
from strandline.evaluator.statistics.statistic import Statistic, statistics_for
from strandline.evaluator.transforms.totals import total_over_cells
from strandline.evaluator.variables import inputs_of
from strandline.metrics import requested

if TYPE_CHECKING:
    import pyarrow as pa

    from strandline.catalog.dataset import Dataset


class Request(NamedTuple):
    """One run to make: a model against a reference, for one variable."""

    model: Dataset
    reference: Dataset
    variable: str
    # For a common sample: every model whose gaps count, this one too, in one order for all.
    sample: Sequence[Dataset] = ()
    statics: Mapping[str, Dataset] = {}  # by their use, such as "mask"
    reference_digest: str | None = None  # of its content and protocol, to keep it once aligned
    previous: Callable[[str], pa.Table] | None = None  # the tables of the run that it supersedes
    lineage: str | None = None  # what stays the same while a simulation grows; names its checkpoint

    @property
    def models(self) -> Sequence[Dataset]:
        return self.sample or (self.model,)


@dataclass(eq=False)
class Plan:
    """All that is decided about a run before any of its values is read.

    `matchers` pair the two sides; on fixed places there is one for each layer. Each block of
    `Pairs` that they yield goes through all `statistics`. `maps` say which matchers' errors are
    also kept by place. The executor takes plans, and gives a `Run` for each.
    """

    request: Request
    variable: Variable
    header: dict[str, Any]  # the run's kind, step and grid, and its `details`
    matchers: Sequence[Matcher] = ()
    statistics: Sequence[Statistic] = ()
    maps: Mapping[Any, ErrorMap] = field(default_factory=dict)  # by matcher
    layers_left_out: Mapping[Any, str] = field(default_factory=dict)  # with the reason
    basis: Callable[[], list[Any]] = list  # facts that all starts depend on, beside their chunks

    @property
    def needs_series(self) -> bool:
        """Whether each place must be measured with all its steps at hand."""
        return any(statistic.needs == "series" for statistic in self.statistics) or any(
            matcher.adjustments or matcher.steps.is_climatology for matcher in self.on_fixed_places
        )

    @property
    def on_fixed_places(self) -> list[FixedPlaces]:
        return [matcher for matcher in self.matchers if isinstance(matcher, FixedPlaces)]

    @property
    def is_tiled(self) -> bool:
        """Whether it goes by tiles of places, as a simulation does, and not in time order."""
        return bool(self.on_fixed_places) and not self.header["is_forecast"]

    def map_of(self, layer: str | None) -> ErrorMap:
        return next(
            own
            for matcher, own in self.maps.items()
            if any(one.layer == layer for one in matcher.layers)
        )

    def fingerprints(self) -> dict[int, str | None]:
        """For each start, a hash of all that its scores depend on. None where that is unknown."""
        shared = [*self.basis(), *(str(statistic.stamp) for statistic in self.statistics)]
        facts: dict[int, list[Any]] = {}
        for matcher in self.matchers:
            for start, blocks in matcher.starts.items():
                facts.setdefault(start, [*shared]).extend([blocks, *matcher.stamps(blocks)])
        return {start: None if None in own else digest(own) for start, own in facts.items()}


def make_plan(request: Request, inputs: Inputs) -> Plan:
    options = inputs.options
    matchers, left_out, reference = match(request, inputs)
    variable = reference.variable
    header: dict[str, Any] = {
        "unit": variable.unit,
        "title": variable.title,
        "mass_of": variable.mass_of,
        "per_area_of": variable.per_area_of or None,
        "kind": "observations" if isinstance(reference, Observations) else "grid",
        "is_forecast": request.model.kind == "forecast",
        "details": {},
    }
    if not matchers:
        return Plan(request, variable, header, layers_left_out=left_out)
    first = matchers[0]
    if (total := total_over_cells(variable)) and _adds_up(first, total):
        header |= {"total_unit": total.unit, "total_factor": total.factor}
    if not first.starts:
        records = " and ".join(map(_dates, (first.model, first.reference)))
        raise StrandlineError(f"No time is shared by {records}. Check them, and --period.")
    details = dict(first.details)
    if first.is_forecast:
        details["valid_times"] = "all" if first.is_sequential else options.rules.valid_times
        if details["valid_times"] == "common":
            for matcher in matchers:
                matcher.starts = at_common_times(matcher.starts)
    if "mask" in request.statics:
        details["mask"] = request.statics["mask"].label
    if selects_by_model(request, options):
        details[SELECTED_BY_MODEL] = "yes"
    statistics = statistics_for(matchers, options)
    metrics = [*requested(options.metrics), *(m for one in statistics for m in one.metrics)]
    header |= {
        "kind": first.kind,
        "step": first.step,
        "grid": first.grid,
        "details": details | {k: v for one in statistics for k, v in one.details.items()},
        "extra_metrics": list(dict.fromkeys(metric.id for metric in metrics)),
    }
    plan = Plan(request, variable, header, matchers, statistics, {}, left_out)
    if plan.on_fixed_places:
        plan.maps = error_maps(plan.on_fixed_places, inputs, plan.needs_series)
    header["details"] |= inputs.remarks(plan, request)
    plan.basis = partial(_basis, plan, inputs)
    return plan


def _adds_up(matcher: Matcher, total: Total) -> bool:
    """Anomalies and a rescaled model have no total of their own, and nor have most selections."""
    condition = matcher.ground.condition if isinstance(matcher, FixedPlaces) else None
    return matcher.has_own_values and (not condition or condition.allows(total))


def _basis(plan: Plan, inputs: Inputs) -> list[Any]:
    """The protocol, the static datasets, and what a store can change without touching a chunk."""
    options, request = inputs.options, plan.request
    facts: list[Any] = [options.protocol(request.variable, {}), options.metrics, options.maps]
    facts += [sorted(map(str, own.lead_days or ())) for own in plan.maps.values()]
    facts += [None] if inputs.region else []  # its shapes may have been replaced
    fields = [
        field
        for dataset in (request.model, request.reference)
        for name in {request.variable, *inputs_of(request.variable)} & {*dataset.variables}
        if dataset.kind != "observations"
        for field in inputs.stored(dataset, name)
    ]
    for static in request.statics.values():
        own = [
            inputs.once((static, name), partial(static.fields, name))[0]
            for name in static.variables
        ]
        parts = [part for field in own for part in field.parts]
        facts += inputs.once((static, "stamps"), partial(_stamps, parts))
        fields += own
    # With these come the terms of a formula, and what `--where` reads.
    fields += [one.field for matcher in plan.on_fixed_places for one in matcher.alignments]
    return [*facts, sorted({_layout(field, inputs) for field in dict.fromkeys(fields)})]


def _layout(field: Field, inputs: Inputs) -> str:
    """A hash of a field's places, levels and members. A gauge's area may scale its values."""
    of_stations = field.space.attributes.values() if isinstance(field.space, Stations) else ()
    facts = field.depths, field.depth_bounds, field.members, *of_stations
    return digest(
        inputs.regridders.digest(field.space), *(np.asarray(fact).tolist() for fact in facts)
    )


def _stamps(parts: Sequence[Part]) -> list[str | None]:
    return [part.stamp(np.arange(len(part.time))) if part.stamp else None for part in parts]


def _dates(side: Field | Observations) -> str:
    if isinstance(side, Field):
        limits = span([part.time for part in side.parts], "standard")
    else:
        limits = side.start, side.end
    return f"{side.dataset} ({' to '.join(format_time('standard', time) for time in limits)})"
