"""Keep each moving observation beside the model's value for it.

A long record has more of these match-ups than is worth storing, so it keeps one in 2, 4, 8 and
so on. An observation's time and place decide whether it is drawn. All models and lead days thus
keep the same observations, and a longer record's sample is a part of a shorter one's.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.config.options import Options
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.weights import keys_of
from strandline.evaluator.pairs import Keys, Pairs
from strandline.evaluator.statistics.statistic import Statistic, Tables
from strandline.evaluator.tables import table

MAX_ROWS = 500_000  # of a run, above which a sample is kept
MAX_ROWS_IN_DOUBLE = 100_000
_MEASURED = ("lat", "lon", "depth", "model_value", "reference_value")
_SEEDS = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    return [Matchups()] if matchers[0].keeps_matchups else []


class Matchups(Statistic):
    """A run's size is known only at its end, so each block is first thinned by the size so far."""

    def __init__(self) -> None:
        self._pairs_so_far = 0

    def rows(self, pairs: Pairs) -> Tables:
        observed, model = pairs.observations, pairs.given_model[0]
        assert observed is not None
        is_kept = ~np.isnan(model + observed.value)
        self._pairs_so_far += int(np.count_nonzero(is_kept))
        one_in = _one_in(self._pairs_so_far)
        if one_in > 1:
            is_kept &= _is_drawn(pairs.places.keys, observed.time, one_in)
        if not (chosen := np.flatnonzero(is_kept)).size:
            return {}
        kept = observed.taken(chosen)
        columns = {
            "start": pairs.times.stored_as.repeat(chosen.size).astype("datetime64[s]"),
            "time": kept.time.astype("datetime64[s]"),
            "lat": kept.lat,
            "lon": kept.lon,
            "depth": kept.depth,
            "platform": np.full(chosen.size, "", object)
            if kept.platform is None
            else kept.platform,
            "model_value": model[chosen],
            "reference_value": kept.value,
            "stands_for": np.full(chosen.size, one_in, np.int32),
        }
        return {"matchups": columns}

    def may_reuse(self, pairs: int, earlier: dict[str, pa.Table]) -> bool:
        """Earlier match-ups serve unless they were pruned, or are a sample and all may now fit."""
        rows = earlier["matchups"]
        return len(rows) == pairs or (pairs > MAX_ROWS and len(rows) > 0)

    def finished(self, tables: dict[str, pa.Table]) -> dict[str, pa.Table]:
        if (rows := tables.get("matchups")) is None:
            return {}
        stands_for = rows["stands_for"].to_numpy()
        one_in = max(_one_in(int(tables["steps"]["n"].to_numpy().sum())), int(stands_for.max()))
        if stands_for.min() < one_in:
            keys = keys_of(*(rows[name].to_numpy() for name in ("lat", "lon", "depth")))
            time = rows["time"].to_numpy().astype("datetime64[s]").astype(np.int64)
            drawn = np.flatnonzero(_is_drawn(keys, time, one_in))
            rows = rows.take(table({"row": drawn})["row"]).drop_columns("stands_for")
            shares = table({"stands_for": np.full(len(rows), one_in, np.int32)})
            rows = rows.append_column("stands_for", shares["stands_for"])
        if len(rows) > MAX_ROWS_IN_DOUBLE:
            for name in _MEASURED:
                rows = rows.drop_columns(name).append_column(name, rows[name].cast(pa.float32()))
        return {"matchups": rows.unify_dictionaries()}


def _one_in(pairs: int) -> int:
    """The least power of two that thins so many pairs to `MAX_ROWS`."""
    return 1 << (max(pairs - 1, 0) // MAX_ROWS).bit_length()


def _is_drawn(keys: Keys, time: Ints, one_in: int) -> NDArray[np.bool_]:
    """`keys` are hashes of position and depth."""
    draw = keys ^ (time.astype(np.uint32) * _SEEDS[0])
    draw ^= draw >> np.uint32(16)
    return draw * _SEEDS[1] <= np.uint32((2**32 - 1) // one_in)
