"""The correlation of both sides' departures from the reference's climatology."""

from collections.abc import Sequence

import numpy as np

from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import Statistic
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.metrics.of_ensembles import ACC


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    has_climatology = (
        isinstance(matchers[0], FixedPlaces) and "climatology" in matchers[0].auxiliary
    )
    return [MeansOfTerms(_terms, [ACC])] if has_climatology else []


def _terms(pairs: Pairs) -> Terms:
    usual = pairs.auxiliary["climatology"]
    s, o = (np.where(np.isnan(usual), 0, side - usual) for side in (pairs.model, pairs.reference))
    yield "anomaly_product", s * o
    yield "model_anomaly_square", s * s
    yield "reference_anomaly_square", o * o
