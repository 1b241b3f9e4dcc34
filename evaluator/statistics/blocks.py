"""Sums by place and block of time, from which a comparison finds the noise of r, KGE and others."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from strandline.catalog.calendars import DAY, Ints
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.place_columns import place_columns
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics import moments
from strandline.evaluator.statistics.statistic import Statistic, Tables
from strandline.evaluator.tables import taken

FEWEST_BLOCKS = 12
# Places are sampled, so as to give about this many rows if they all had pairs in every block.
MOST_ROWS = {"grid": 60_000, "stations": 100_000}
FEWEST_PLACES = 400
STATIONS_OF_A_FORECAST = 100  # each has a row for every start and lead day


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    if not isinstance(first, FixedPlaces) or first.steps.is_climatology:
        return []
    if first.is_forecast:
        return [BlocksOfStarts(first)] if first.kind == "stations" else []
    return [Blocks(first)] if len(first.steps) >= FEWEST_BLOCKS else []


class Blocks(Statistic):
    """A block is a month. A record of too few months has days, or else single steps.

    The sample holds the places whose keys are lowest. A key is a hash of where a place is, so
    runs on one grid have the same sample, however their work was cut. A longer record has fewer
    places, so the rows carry their keys to the end, when those of a checkpoint are thinned.
    """

    def __init__(self, matcher: FixedPlaces) -> None:
        steps, start = matcher.steps, matcher.steps.real_start
        kinds = {"month": steps.months, "day": start // DAY, "step": start}
        for kind, block_of_step in kinds.items():
            self.stamp = kind
            self._starts = start[np.unique(block_of_step, return_index=True)[1]]
            if self._starts.size >= FEWEST_BLOCKS:
                break
        places = max(MOST_ROWS[matcher.kind] // self._starts.size, FEWEST_PLACES)
        self._highest_key = _highest_key(matcher, places)

    def rows(self, pairs: Pairs) -> Tables:
        block_of_step = self._starts.searchsorted(pairs.times.start, "right") - 1
        return _sampled_rows(pairs, self._starts[block_of_step], self._highest_key)

    def finished(self, tables: dict[str, pa.Table]) -> dict[str, pa.Table]:
        if "blocks" not in tables:
            return {}
        # Arrow's own `to_numpy` would import pandas.
        keys = np.concatenate([np.from_dlpack(chunk) for chunk in tables["blocks"]["key"].chunks])
        rows, kept = tables["blocks"].drop_columns("key"), np.flatnonzero(keys <= self._highest_key)
        return {"blocks": rows if kept.size == keys.size else rows.take(kept)}


class BlocksOfStarts(Statistic):
    """A forecast's block is a start. Its sample is fixed, so that a later run can keep the rows."""

    def __init__(self, matcher: FixedPlaces) -> None:
        self.stamp = self._highest_key = _highest_key(matcher, STATIONS_OF_A_FORECAST)

    def rows(self, pairs: Pairs) -> Tables:
        tables = _sampled_rows(pairs, pairs.times.stored_as, self._highest_key)
        for rows in tables.values():
            del rows["key"]
        return tables

    def may_reuse(self, pairs: int, earlier: dict[str, pa.Table]) -> bool:
        return len(earlier["blocks"]) > 0


def _highest_key(matcher: FixedPlaces, places: int) -> int:
    """Of a sample of about so many places."""
    share = places / max(int(np.count_nonzero(matcher.weights.counted)), 1)
    return min(int(2**32 * share), 2**32 - 1)


def _sampled_rows(pairs: Pairs, block_of_step: Ints, highest_key: int) -> Tables:
    """A block is named by the time at which it starts."""
    chosen = np.flatnonzero(pairs.places.keys <= highest_key)
    if not chosen.size:
        return {}
    pairs = pairs if chosen.size == pairs.places.keys.size else pairs.at(chosen)
    own = pairs.places
    weight, keys, space, points = own.weight, own.keys, own.space, own.points
    assert space and points is not None
    starts, firsts = np.unique(block_of_step, return_index=True)
    found = moments.by_block(pairs.model, pairs.reference, pairs.weight, firsts)
    block, place = np.nonzero(found[:, moments.N])
    found = found[block, :, place].T
    sums = moments.base_columns(found, dtype=np.float32, extremes=False)
    sums["time_weight"] = found[moments.WEIGHT].astype(np.float32)
    where = place_columns(space, points) | {"place_weight": weight}
    where = {k: v for k, v in where.items() if k in ("station", "lat", "lon", "place_weight")}
    time = starts[block].astype("datetime64[s]")
    return {"blocks": taken(where, place) | {"time": time, "key": keys[place]} | sums}
