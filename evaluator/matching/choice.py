"""Choose how a model meets a reference, and make the matchers for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from strandline.catalog.field import Field, Observations
from strandline.catalog.space import Stations
from strandline.common.errors import StrandlineError
from strandline.config.boxes import GLOBE, parse_region
from strandline.evaluator.formulas import condition_of
from strandline.evaluator.matching.common_ground import common_ground
from strandline.evaluator.matching.conditions import with_condition
from strandline.evaluator.matching.depth import Layer, at_layer, choose_layers
from strandline.evaluator.matching.derived import Terms, terms_of, terms_of_ratios
from strandline.evaluator.matching.drivers import add_drivers
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.regional_series import are_regions, by_region
from strandline.evaluator.matching.sensors import sensor_depths, sensor_layers
from strandline.evaluator.matching.space.geometry import same_points
from strandline.evaluator.matching.time.streams import choose_streams
from strandline.evaluator.pairs import LayerDay
from strandline.evaluator.transforms.chunk_cache import cached
from strandline.evaluator.transforms.readers import require_grid, shifted
from strandline.evaluator.transforms.totals import GLOBAL
from strandline.evaluator.variables import (
    ANOMALY,
    CURRENTS,
    DRAINAGE_AREA,
    GLOBAL_NBP,
    HEIGHT,
    SPEED,
    TRAJECTORY,
    can_derive,
    have_currents,
    is_integral,
)
from strandline.metrics import requested
from strandline.metrics.of_ensembles import ACC

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.plan import Request


class Matched(NamedTuple):
    """A request's matchers, from which a `Plan` is made, and why any layer has none."""

    matchers: Sequence[Matcher]
    layers_left_out: Mapping[Any, str]
    reference: Field | Observations


def match(request: Request, inputs: Inputs) -> Matched:
    by_place = not (inputs.options.average_over or inputs.options.total_over)
    is_vector = request.variable == SPEED and have_currents(request.reference, *request.models)
    if is_vector and (by_place or request.reference.kind == "observations"):
        from strandline.evaluator.matching.currents import as_vectors

        return as_vectors(request, inputs, _match)
    if is_integral(request.variable):
        from strandline.evaluator.matching.depth_ranges import by_range

        return by_range(request, inputs, _match)
    return _match(request, inputs)


def _match(request: Request, inputs: Inputs) -> Matched:
    model, reference, variable = request.model, request.reference, request.variable
    terms = terms_of(request, inputs)
    if reference.kind == "observations":
        unit, kind = inputs.options.units.get(variable), reference.temperature_kind
        observed = inputs.observations(reference, variable, unit, kind)
    if not (terms or variable in model.variables or can_derive(model.variables, variable)):
        own = (
            observed if reference.kind == "observations" else inputs.streams(reference, request)[0]
        )
        return Matched([], {None: f"{model.label} has no {variable}"}, own)
    if reference.kind == "observations":
        return Matched([_at_observations(request, observed, inputs)], {}, observed)
    if any(one.kind == "observations" for one in request.models):
        raise StrandlineError(
            f"{model.label} moves, so it cannot be scored on the places of {reference.label}. "
            "A Class 4 file carries its own observations: leave out --against."
        )
    if len({one.kind == "forecast" for one in request.models}) > 1:
        raise StrandlineError("A forecast and a simulation share no sample: one has lead days.")
    if reference.kind == "forecast" and model.kind != "forecast":
        raise StrandlineError(f"{reference.label} is a forecast, so it cannot be a reference.")
    if variable == TRAJECTORY:
        particles = _of_particles(request, inputs)
        return Matched([particles], {}, particles.reference)
    return _on_fixed_places(request, inputs, terms)


def _model_streams(request: Request, unit: str, inputs: Inputs) -> list[list[Field]]:
    """Each model's, moved to the reference's datum where that is asked for."""
    streams = [inputs.streams(model, request, unit) for model in request.models]
    if not uses_datum(request):
        return streams
    if (metres := inputs.options.rules.datum_offset) and unit != "m":
        raise StrandlineError("datum_offset is in metres. Leave out --unit for this variable.")

    def moved(field: Field) -> Field:
        details = {**field.details, "datum_offset": f"{metres:g}"}
        return replace(shifted(field, metres), details=details)

    return [[inputs.once((f, "datum"), partial(moved, f)) for f in own] for own in streams]


def uses_datum(request: Request) -> bool:
    """An anomaly and a gauge have datums of their own. Two grids of height share the geoid."""
    is_measured = request.reference.kind in ("stations", "observations")
    return request.variable == ANOMALY or (request.variable == HEIGHT and is_measured)


def _on_fixed_places(request: Request, inputs: Inputs, terms: Terms | None = None) -> Matched:
    options, own = inputs.options, 1 + list(request.models).index(request.model)
    of_reference = terms.streams[0] if terms else inputs.streams(request.reference, request)
    unit = of_reference[0].variable.unit
    streams = terms.streams if terms else [of_reference, *_model_streams(request, unit, inputs)]
    fields = choose_streams(streams, options)
    _refuse_hindsight(request.models, fields, options.climatology)
    bounds = _bounds(request, unit, of_reference.index(fields[0]), inputs)
    if request.variable == GLOBAL_NBP:  # its one series is the globe, however a file names it
        fields = [replace(f, space=GLOBAL) if f.space.size == 1 else f for f in fields]
    depths = sensor_depths(fields[0])
    has_levels = any(field.depths is not None for field in fields)
    left_out: dict[str, str] = {}
    if depths is not None and has_levels:
        sensors = sensor_layers(depths, options.depths, fields[0].variable.surface_reach)
        left_out = {
            str(one.layer): f"{fields[0].dataset} has no sensor at {one.layer}"
            for one, inside in sensors.items()
            if not inside.any()
        }
        sensors = {one: inside for one, inside in sensors.items() if inside.any()}
        layers = [Layer(None, None, (None,) * len(fields))] if sensors else []
    else:
        sensors, (layers, left_out) = {}, inputs.layers(fields)
    if not layers and (options.depths or not options.rules.levels):
        raise StrandlineError(f"{'; '.join(left_out.values())}. Choose another with --depth.")

    def flat(field: Field, cut: Any) -> Field:
        return inputs.once((field, cut), partial(at_layer, field, cut))

    def ground_of(
        layer: str | None, mask: Any, area: Field | None, sides: Sequence[Field],
        terms: Terms | None = None,
    ) -> Any:  # fmt: skip
        ground = common_ground(sides, inputs, mask=mask, drainage_area=area, sensor_depths=depths)
        ground = terms.combined(ground) if terms else ground
        return with_condition(ground, request, inputs, layer, depths)

    matchers: list[Any] = []
    for label, depth, cuts in layers:
        sides = list(map(flat, fields, cuts))
        mask = None
        if "mask" in request.statics:
            mask = inputs.mask(request.statics["mask"]).near(
                options.rules.levels.get(label or "", depth)
            )
        area = _drainage_area(request, fields[own])
        shared = partial(ground_of, label, mask, area)
        auxiliary = {name: flat(end, cuts[0]) for name, end in bounds.items()}
        scored: Mapping[LayerDay, Any] = sensors or {LayerDay(label, depth): None}
        is_averaged = options.average_over and all(are_regions(side, inputs) for side in sides)
        if (options.average_over or options.total_over) and not is_averaged:
            # A region's albedo is all that it reflects over all that it gets, as a large cell's is.
            ratios = terms_of_ratios(sides) if options.average_over and not terms else None
            sides = [term for (term,) in ratios.streams] if ratios else sides
            made_of = terms or ratios
            matchers.append(by_region(shared, sides, own, auxiliary, scored, inputs, made_of))
            matchers[-1].by_place.has_levels = has_levels
            continue
        ground = shared(sides, terms)
        if ACC in requested(options.metrics) and not ground.steps.is_climatology:
            auxiliary["climatology"] = _climatology(ground.sides[0].field, inputs)
        matchers.append(FixedPlaces(ground, own, auxiliary, scored, inputs))
        matchers[-1].has_levels = has_levels
        add_drivers(matchers[-1], request, inputs)
    is_remade = (options.total_over or terms) and matchers
    return Matched(matchers, left_out, matchers[0].reference if is_remade else fields[0])


def _bounds(request: Request, unit: str, stream: int, inputs: Inputs) -> dict[str, Field]:
    """The reference's own uncertainty, if that is asked for."""
    if not (named := inputs.options.uncertainty.get(request.variable)):
        return {}
    from strandline.catalog.fields.uncertainty import IF_STATED, NoUncertaintyError, bounds_of

    try:
        ends = bounds_of(request.reference, request.variable, unit, named)[stream]
    except NoUncertaintyError:
        if named != IF_STATED:
            raise
        return {}
    return {
        name: cached(inputs.view(end)) for name, end in zip(("lower", "upper"), ends, strict=True)
    }


def _climatology(reference: Field, inputs: Inputs) -> Field:
    from strandline.evaluator.baselines.climatology import climatology

    if reference.is_forecast:
        raise StrandlineError(
            f"{reference.dataset} is a forecast, so it has no climatology. "
            "Leave out acc, or choose another reference with --against."
        )
    field = inputs.once((reference, "climatology"), partial(climatology, reference, inputs.memo))
    return replace(field, details={"acc_climatology": f"{field.dataset}, without the year scored"})


def _drainage_area(request: Request, model: Field) -> Field | None:
    if model.variable.aggregation != "routed" or isinstance(model.space, Stations):
        return None
    owners = [static for use, static in request.statics.items() if use.startswith(DRAINAGE_AREA)]
    owners = [request.model] if DRAINAGE_AREA in request.model.variables else owners
    maps = [owner.fields(DRAINAGE_AREA, "km2")[0] for owner in owners]
    fitting = [area for area in maps if same_points(area.space, model.space)]
    if len(fitting) > 1:
        names = " and ".join(area.dataset for area in fitting)
        raise StrandlineError(f"Both {names} give drainage areas on this grid. Remove one.")
    return fitting[0] if fitting else None


def _refuse_hindsight(models: Sequence[Dataset], fields: Sequence[Field], climatology: str) -> None:
    """Averaged over the years, a climatology is the reference's own mean, whatever it left out."""
    undated = any(field.parts[0].time.kind in ("climatology", "constant") for field in fields)
    if (undated or climatology != "none") and any(
        (model.entry.role, model.entry.name) == ("baseline", "climatology") for model in models
    ):
        raise StrandlineError("Means over the years are compared, so no year can be left out.")


def _at_observations(request: Request, observed: Observations, inputs: Inputs) -> Matcher:
    from strandline.evaluator.matching.depth_bins import RowSelection, bins_of
    from strandline.evaluator.matching.moving_conditions import RowCondition
    from strandline.evaluator.matching.observations import MovingObservations

    options, offshore = inputs.options, None
    if "mask" in request.statics:
        mask = inputs.mask(request.statics["mask"])
        offshore = inputs.once(
            (mask, "offshore"), partial(mask.offshore, options.rules.coastal_cell)
        )
    bins = bins_of(options.rules.bins.get(request.variable, {}), options.depths)
    box = GLOBE if inputs.region else parse_region(options.region)
    selection = RowSelection(bins, box, inputs.region, offshore)
    formula = condition_of(options)
    condition = RowCondition(formula, observed, bins, request, inputs) if formula else None
    if any(model.kind == "observations" for model in request.models):
        carrier = _carrier(request, observed, inputs)
        return MovingObservations(carrier, [], 0, selection, options, condition)
    streams = _model_streams(request, observed.variable.unit, inputs)
    models = [choose_streams([own], replace(options, step="coarser"))[0] for own in streams]
    models = [_dated(model, observed) for model in models]
    own = list(request.models).index(request.model)
    return MovingObservations(observed, models, own, selection, options, condition)


def _dated(model: Field, observed: Observations) -> Field:
    """A climatology gives each observation the value of its time of year."""
    from strandline.evaluator.baselines.forecasts import every_year

    dated = every_year(model, observed.start, observed.end)
    return model if dated is model else cached(dated)


def _carrier(request: Request, observed: Observations, inputs: Inputs) -> Observations:
    """The observations, with the values of a model that was itself sampled at them."""
    model, reference = request.model.entry, request.reference.entry
    kind = request.reference.temperature_kind
    own = inputs.observations(request.model, request.variable, observed.variable.unit, kind)
    if (
        not request.sample[1:]
        and model.label != reference.label
        and own.read(0, 0).equivalent is None
    ):
        from strandline.catalog.observations.matching import matched

        return matched(own, observed)
    if request.sample[1:] or model.sources != reference.sources:
        raise StrandlineError(
            f"{model.label} is compared only with the observations in its own files. "
            "Evaluate it alone, without --against."
        )
    if model.conventions != reference.conventions:
        raise StrandlineError(
            f"{model.label} and {reference.label} keep different observations. "
            "Ingest both with the same --set quality=LEVEL."
        )
    return own


def _of_particles(request: Request, inputs: Inputs) -> Matcher:
    from strandline.evaluator.matching.particles import Particles, release

    if request.model.kind != "forecast":
        raise StrandlineError(
            f"Particles are released at a forecast's start, and {request.model.label} has none."
        )

    def surface_flow(dataset: Dataset) -> tuple[Field, Field]:
        east, north = inputs.together(dataset, CURRENTS, TRAJECTORY)[0]
        layers, left_out = choose_layers([east], ["surface"])
        try:
            require_grid(east)
            if not layers:
                raise StrandlineError(left_out["surface"])
        except StrandlineError as error:
            message = f"{TRAJECTORY} cannot be derived from {dataset.label}: {error}"
            raise StrandlineError(message) from error
        return at_layer(east, layers[0].cuts[0]), at_layer(north, layers[0].cuts[0])

    datasets, first = (request.reference, *request.models), request.models[0]
    flows = [inputs.once((one, "flow"), partial(surface_flow, one)) for one in datasets]
    surface = first.fields(HEIGHT if HEIGHT in first.variables else CURRENTS[0])[0]
    released = inputs.once(
        (first, "release"), lambda: release(inputs.view(surface, cut=False), inputs)
    )
    return Particles(flows, 1 + list(request.models).index(request.model), released, inputs)
