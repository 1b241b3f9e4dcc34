"""Choose what is done to each place's whole series of pairs, before it is measured."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.registry.plausible import check_plausible
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.config.relations import Relation
from strandline.evaluator.matching.time.steps import Steps
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.transforms import series
from strandline.evaluator.variables import SPEED
from strandline.metrics import requested
from strandline.metrics.of_ensembles import ACC, OF_SPECTRA

Adjustment = Callable[[Pairs], Pairs]


def changes_values(options: Options) -> bool:
    return options.anomaly != "none" or options.rescale != "none"


def adjustments_for(
    model: Field, reference: Field, steps: Steps, kind: str, options: Options
) -> list[Adjustment]:
    """In the order in which they are made: anomalies come before rescaling."""
    variable, found = reference.variable, list[Adjustment]()
    if options.min_years and kind == "stations":
        year = 360 if steps.calendar == "360_day" else 365
        lengths: dict[str, Any] = {"step_length": steps.step.length, "year": year}
        found.append(partial(series.without_short_records, min_years=options.min_years, **lengths))
    if changes_values(options):
        _refuse_conflicts(model, options)
        found.append(partial(_checked, model, reference))
    if variable.aggregation == "anomaly":
        found.append(series.as_anomalies)
    if options.weights == "mass":
        if variable.aggregation == "anomaly":
            raise StrandlineError(
                f"{variable.id} is scored as an anomaly, whose mean is 0, so it has no mass "
                "weights. Use --weights area or none."
            )
        found.append(series.with_mass_weights)
    if options.anomaly != "none":
        from strandline.evaluator.transforms import anomalies

        anomalies.require_suitable_steps(options.anomaly, steps)
        found.append(partial(anomalies.with_anomalies, options.anomaly))
    if options.rescale != "none":
        from strandline.evaluator.transforms import rescaling

        if len(steps) < 3:
            raise StrandlineError(
                "--rescale needs three steps or more, as with fewer it would make any model right."
            )
        by_rank = options.rescale == "cdf"
        found.append(
            rescaling.with_same_distribution if by_rank else rescaling.with_same_mean_and_sd
        )
    return found


def _refuse_conflicts(model: Field, options: Options) -> None:
    flag = "--anomaly" if options.anomaly != "none" else "--rescale"
    metrics, why = requested(options.metrics), None
    if model.variable.aggregation == "class":
        why = f"{model.variable.id} holds classes"
    elif any(Relation.parse(text).variable == model.variable.id for text in options.relates):
        why = "--relate needs the variable's own means"
    elif model.variable.id == SPEED:
        why = f"{SPEED} is scored as a vector. Score its components instead"
    elif any(metric in OF_SPECTRA for metric in metrics):
        why = "spectra are taken of the fields as they are. Ask for them in a run of their own"
    elif ACC in metrics and options.anomaly != "none":
        why = "acc takes away a climatology itself. With --anomaly, r is the anomaly correlation"
    elif options.rescale == "cdf" and model.members > 1:
        flag, why = "--rescale cdf", "an ensemble has no one order. Use --rescale mean-sd"
    if why:
        raise StrandlineError(f"{flag} cannot apply: {why}.")


def _checked(model: Field, reference: Field, pairs: Pairs) -> Pairs:
    """A fill value must be seen before it is adjusted. A few places say nothing of the typical."""
    for field, values in ((reference, pairs.reference), (model, pairs.model)):
        low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
        if np.isinf([low, high]).any():
            raise StrandlineError(f"{field.dataset}: {field.variable.id} has infinite values.")
        if limits := field.variable.plausible:
            lenient = replace(field, variable=replace(field.variable, peak=None))
            check_plausible(lenient, float(low), float(high), sum(limits) / 2)
    return pairs
