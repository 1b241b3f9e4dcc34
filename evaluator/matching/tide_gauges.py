"""What is taken out of both sides at a tide gauge: its mean level, or the tide as well."""

from collections.abc import Callable
from functools import partial

from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.matching.time.steps import Steps
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.transforms import series
from strandline.evaluator.variables import ANOMALY, CURRENTS, HEIGHT


def is_detided(variable: str, kind: str, options: Options) -> bool:
    return options.detide and kind == "stations" and variable in (HEIGHT, ANOMALY, *CURRENTS)


def loses_its_mean(variable: str, kind: str, options: Options) -> bool:
    """Whether a sea level's datum drops out of the scores."""
    is_asked = options.rules.datum == "mean" and kind != "observations"
    return (is_asked and variable in (HEIGHT, ANOMALY)) or is_detided(variable, kind, options)


def removals(
    variable: str, kind: str, steps: Steps, options: Options
) -> list[Callable[[Pairs], Pairs]]:
    if not loses_its_mean(variable, kind, options):
        return []
    if options.weights == "mass":
        raise StrandlineError(
            f"{variable} is scored about its mean, so it has no mass weights. Leave out --weights."
        )
    if not is_detided(variable, kind, options):
        return [series.as_anomalies]
    from strandline.evaluator.transforms import tides

    tides.require_tidal_steps(steps)
    return [partial(tides.without_tides, step_length=steps.step.length)]
