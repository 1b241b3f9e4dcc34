"""The amplitude and phase of each constituent that `--detide` took out, and their error."""

from collections.abc import Sequence

import numpy as np

from strandline.catalog.space import Stations
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs, Tide
from strandline.evaluator.statistics.statistic import Columns, Statistic, Tables
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.evaluator.tables import joined_columns
from strandline.metrics.of_ocean import TIDE_RMSE


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    is_detided = isinstance(matchers[0], FixedPlaces) and matchers[0].is_detided
    return [Constituents(_terms, [TIDE_RMSE])] if is_detided else []


def _terms(pairs: Pairs) -> Terms:
    errors = (np.abs(tide.model - tide.reference) if tide else 0 for tide in pairs.tides)
    yield "squared_tide_error", np.array([np.sum(error**2) / 2 for error in errors])


class Constituents(MeansOfTerms):
    needs = "series"

    def rows(self, pairs: Pairs) -> Tables:
        space, points = pairs.places.space, pairs.places.points
        assert isinstance(space, Stations) and points is not None
        both = zip(points, pairs.tides, strict=True)
        found = [_columns(space.ids[point], tide) for point, tide in both if tide]
        return {"constituents": joined_columns(found)} if found else {}


def _columns(station: str, tide: Tide) -> Columns:
    columns: Columns = {"station": [station] * len(tide.names), "constituent": tide.names}
    for side, waves in (("model", tide.model), ("reference", tide.reference)):
        columns[f"{side}_amplitude"] = np.abs(waves)
        columns[f"{side}_phase"] = np.angle(waves, deg=True) % 360
    return columns | {"period_hours": tide.hours}
