"""Measure a simulation many times over, with the reference aligned once and no tables made."""

import numpy as np

from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.planes import read_planes
from strandline.evaluator.pairs import Pairs, Values
from strandline.evaluator.plan import Plan
from strandline.evaluator.statistics import moments
from strandline.evaluator.statistics.statistic import Columns, PlaceRows
from strandline.evaluator.transforms.chunk_cache import ChunkCache
from strandline.metrics import Metric


class Repeater:
    """Reads the model anew at each call, through the plan's own matcher and statistics."""

    @staticmethod
    def suits(plan: Plan) -> bool:
        return bool(plan.on_fixed_places) and not plan.header["is_forecast"]

    def __init__(self, plan: Plan, metric: Metric, layer: str | None) -> None:
        self._layer, self._statistics = (
            layer,
            [one for one in plan.statistics if metric in one.metrics and one.needs == "series"],
        )
        (self._matcher,) = (
            one
            for one in plan.on_fixed_places
            if layer in (layer_day.layer for layer_day in one.layers)
        )
        self._of_reference = set(self._matcher.ground.sides[0].alignments)
        self._rows = range(len(self._matcher.steps))
        self._shares = [np.ones((2, len(self._matcher.ground.aligned_rows(self._rows))))]  # unused
        self._kept: dict[tuple[Alignment, range], Values] = {}
        self._notes = ChunkCache(0, 0, 0)  # keeps the maps in time, and no values

    def _read(self, alignment: Alignment, rows: range) -> Values:
        if (values := self._kept.get((alignment, rows))) is None:
            values = np.asarray(read_planes(alignment, rows, 0, self._notes), float)
            if alignment in self._of_reference:
                self._kept[alignment, rows] = values
        return values

    def _pairs(self) -> Pairs:
        matcher = self._matcher
        whole = matcher.pairs_from(self._read, self._shares, self._rows, matcher.weights.everywhere)
        (pairs,) = (own for own in matcher.by_layer(whole) if own.layer_day.layer == self._layer)
        return matcher.adjusted(pairs)

    def columns(self, *, pooled: bool) -> Columns:
        """The statistics of each place that has pairs, or of all pairs as one row."""
        pairs = self._pairs()
        if pooled:
            weight = np.outer(pairs.weight, pairs.places.weight).ravel()
            sides = pairs.model.reshape(1, -1), pairs.reference.reshape(1, -1)
            return moments.base_columns(moments.by_row(*sides, weight))
        found = moments.base_columns(moments.by_point(pairs.model, pairs.reference, pairs.weight))
        found["place_weight"] = pairs.places.weight
        for statistic in self._statistics:
            tables = statistic.place_tables(statistic.by_place(pairs), PlaceRows({}, 1, np.float64))
            found |= tables.get("points", {}).get("extra", {})
        has_pairs = found["n"] > 0
        return found if has_pairs.all() else {name: own[has_pairs] for name, own in found.items()}
