"""The error of a current as a vector, and of its direction."""

from collections.abc import Sequence

import numpy as np

from strandline.config.options import Options
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs, Values
from strandline.evaluator.statistics.statistic import Statistic
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.metrics.of_ocean import OF_VECTORS


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    return [MeansOfTerms(_terms, OF_VECTORS)] if matchers[0].components else []


def _terms(pairs: Pairs) -> Terms:
    model, reference = _current(pairs, "model"), _current(pairs, "reference")
    yield "squared_vector_error", np.abs(model - reference) ** 2
    turn = reference * model.conj()  # its angle is how far the model points clockwise
    yield "current_along", turn.real
    yield "current_across", turn.imag
    # Only the reference decides what is slack water, so a model cannot hide in it. A model at
    # rest has no direction, and is charged what a guess would be.
    flows = np.abs(reference) > pairs.conventions.slack_speed
    yield "flows", flows
    yield "angle_off", flows * np.where(model == 0, 90, np.abs(np.angle(turn, deg=True)))


def _current(pairs: Pairs, side: str) -> Values:
    """East + i north, in double precision."""
    east, north = (pairs.auxiliary[f"{side}_{way}"] for way in ("eastward", "northward"))
    return east + np.complex128(1j) * north
