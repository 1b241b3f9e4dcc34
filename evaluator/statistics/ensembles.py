"""The scores of an ensemble's members: CRPS, spread and the rank histogram."""

from collections.abc import Sequence

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Stations
from strandline.config.options import Options
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs, once_per_block
from strandline.evaluator.statistics.statistic import Columns, PlaceRows, State, Statistic, Tables
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.evaluator.tables import Labels
from strandline.metrics import requested
from strandline.metrics.of_ensembles import CRPS, OF_MEMBERS


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    """A single run has a CRPS only on request."""
    if (count := matchers[0].members) == 1:
        return [MeansOfTerms(_terms, [CRPS])] if CRPS in requested(options.metrics) else []
    scores = MeansOfTerms(_terms, OF_MEMBERS)
    scores.details = {"ensemble": f"mean of {count} members"}
    return [scores, RankHistogram()]


def _terms(pairs: Pairs) -> Terms:
    members = pairs.model[None] if pairs.members is None else np.sort(pairs.members, axis=0)
    count = len(members)
    error, gaps, squares = np.zeros((3, *pairs.model.shape))
    for rank, member in enumerate(members):
        difference = member - pairs.reference
        error += np.abs(difference)
        gaps += (2 * rank + 1 - count) * difference  # in order, this adds up to ½ΣΣ|x−x′|
        squares += (member - pairs.model) ** 2
    yield "crps", error / count - gaps / count**2
    if count > 1:
        yield "crps_fair", error / count - gaps / (count * (count - 1))
        yield "member_variance", squares / (count - 1)
        yield "members", np.full(1, count)


class RankHistogram(Statistic):
    """Where the reference falls among the members: at each step, and at each station."""

    def by_step(self, pairs: Pairs) -> State:
        return {"ranks": _ranks(pairs)[0]}

    def by_place(self, pairs: Pairs) -> State:
        return {"ranks": _ranks(pairs)[1]} if isinstance(pairs.places.space, Stations) else {}

    def step_tables(self, state: State, time: Ints) -> Tables:
        item, columns = _rows(state["ranks"])
        return {"histograms": columns | {"time": time[item].astype("datetime64[s]")}}

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        if not state:
            return {}
        (item, columns), (ids, codes) = _rows(state["ranks"]), places.columns["station"]
        return {"histograms": columns | {"station": Labels(ids, codes[item])}}


@once_per_block
def _ranks(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Counts [rank, step] and [rank, place]. A tie is shared among the ranks that it could take."""
    assert pairs.members is not None
    below = (pairs.members < pairs.reference).sum(axis=0)
    highest = (pairs.members <= pairs.reference).sum(axis=0)
    share = ~np.isnan(pairs.reference) / (highest - below + 1)
    is_at_stations = isinstance(pairs.places.space, Stations)
    by_step, by_place = [], []
    for rank in range(len(pairs.members) + 1):
        counts = share * ((below <= rank) & (rank <= highest))
        by_step.append(counts.sum(axis=1))
        by_place.append(counts.sum(axis=0) if is_at_stations else np.empty(0))
    return np.array(by_step), np.array(by_place)


def _rows(counts: np.ndarray) -> tuple[Ints, Columns]:
    """A row for each rank of each step or station that has pairs."""
    item, rank = np.nonzero(np.broadcast_to((counts.sum(axis=0) > 0)[:, None], counts.T.shape))
    return item, {
        "histogram": "rank",
        "bin": rank.astype(np.int32) + 1,
        "count": counts[rank, item],
    }
