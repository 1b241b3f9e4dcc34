"""How the model lies within the range that the reference gives for its own values."""

from collections.abc import Sequence

import numpy as np

from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import Statistic
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.metrics.of_ensembles import OF_BOUNDS


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    has_bounds = isinstance(matchers[0], FixedPlaces) and "lower" in matchers[0].auxiliary
    return [MeansOfTerms(_terms, OF_BOUNDS)] if has_bounds else []


def _terms(pairs: Pairs) -> Terms:
    ends = pairs.auxiliary["lower"], pairs.auxiliary["upper"]  # a sign may have turned them round
    low, high = np.minimum(*ends), np.maximum(*ends)
    bounded = np.isfinite(low) & np.isfinite(high)
    excess = np.maximum(np.maximum(low - pairs.model, pairs.model - high), 0)
    yield "bounded", bounded
    yield "inside", bounded & (excess == 0)
    yield "squared_excess", np.where(bounded, excess**2, 0)
