"""Load the stored sums of many runs at once, as arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.metrics import Metric, expression
from strandline.warehouse.aggregate import WEIGHT, metrics_of, value_of, weighted_mean
from strandline.warehouse.comparison.runs import StoredRun
from strandline.warehouse.sql_text import literals
from strandline.warehouse.storage.store import Warehouse

Floats = NDArray[np.float64]
Columns = dict[str, Floats]  # NaN for NULL; sorted by "key", which names a step or a station
EXACT = 2**53  # a double holds a hash below this
# Means over the pairs, which the steps of a forecast hold and those of a simulation do not.
OF_TERMS = ("crps", "crps_fair", "brier")


class Level(NamedTuple):
    layer: str | None
    lead_day: int | None


class Score(NamedTuple):
    value: float | None
    aggregation: str
    n: int
    n_points: int


class Sums:
    """`steps`, `stations` and `scores` are by run id, then by level."""

    def __init__(self, warehouse: Warehouse, metrics: Sequence[Metric]) -> None:
        self.warehouse, self.metrics = warehouse, metrics
        self.connection = warehouse.connect("")
        self.steps: dict[str, dict[Level, Columns]] = defaultdict(dict)
        self.stations: dict[str, dict[Level, Columns]] = defaultdict(dict)
        self.scores: dict[str, dict[Level, dict[str, Score]]] = {}

    def load(self, runs: Iterable[StoredRun]) -> None:
        new = {run.run_id: run for run in runs if run.run_id not in self.scores}
        if not new:
            return
        self._load_scores(list(new))
        means = {name: expression(name) for name in ("n", "bias", "mae", "mse")}
        means |= {"weight": WEIGHT, "reference_mean": "reference_mean"}
        of_steps = {
            "key": "epoch(time)",
            "valid": f"valid_hash % {EXACT}",
            "reference_sd": "reference_sd",
            "separation_km": expression("separation_km"),
        }
        of_steps |= {m.id: value_of(m) for m in self.metrics if m.id in OF_TERMS}
        self.steps.update(self._arrays("steps", new, means | of_steps))
        at_stations = [i for i, run in new.items() if run.kind == "stations" and not run.over_steps]
        of_stations = {"key": f"hash(station) % {EXACT}", "place_weight": "place_weight"}
        of_stations |= {m.id: value_of(m) for m in metrics_of("points") if m in self.metrics}
        if at_stations:
            self.stations.update(self._arrays("points", at_stations, means | of_stations))

    def pairs(self, run: StoredRun, level: Level) -> int:
        scores = self.scores[run.run_id].get(level)
        return scores["n"].n if scores and "n" in scores else 0

    def is_drift(self, run: StoredRun, level: Level) -> bool:
        """Whether its pairs are particles, whose one error is their separation."""
        return "separation_km" in self.scores[run.run_id].get(level, ())

    def levels(self, runs: Iterable[StoredRun]) -> list[Level]:
        """Those at which any of the runs has pairs, in the order in which they are stored."""
        found = (
            level for run in runs for level in self.scores[run.run_id] if self.pairs(run, level)
        )
        return list(dict.fromkeys(found))

    def on_shared_places(
        self, runs: Sequence[StoredRun], level: Level, metric: Metric
    ) -> list[float]:
        """Each run's headline over the places where all have the metric; none if one is pruned."""
        place = "station" if runs[0].kind == "stations" else "lat, lon"
        mean = weighted_mean("v", "place_weight")
        query = f"""
            SELECT run_id, {"median(v)" if metric.aggregation == "median" else mean} FROM (
                SELECT run_id, place_weight, {value_of(metric)} AS v
                FROM ({self.warehouse.source("points", [run.run_id for run in runs])})
                WHERE v IS NOT NULL
                    AND layer IS NOT DISTINCT FROM ? AND lead_day IS NOT DISTINCT FROM ?
                QUALIFY count(*) OVER (PARTITION BY {place}) = {len(runs)}
            ) GROUP BY run_id"""
        values = dict(self.connection.execute(query, level).fetchall())
        return [values[run.run_id] for run in runs] if values else []

    def _load_scores(self, run_ids: list[str]) -> None:
        self.scores |= {run_id: {} for run_id in run_ids}
        wanted = literals(["n", *(metric.id for metric in self.metrics)])
        rows = self.connection.execute(f"""
            SELECT run_id, layer, lead_day, metric, value, aggregation, n, n_points
            FROM ({self.warehouse.source("scores", run_ids)}) WHERE metric IN {wanted}""")
        for run_id, layer, lead_day, metric, *score in rows.fetchall():
            self.scores[run_id].setdefault(Level(layer, lead_day), {})[metric] = Score(*score)

    def _arrays(
        self, table: str, run_ids: Iterable[str], columns: dict[str, str]
    ) -> dict[str, dict[Level, Columns]]:
        values = [
            f"coalesce(({sql})::DOUBLE, 'NaN') AS c{i}" for i, sql in enumerate(columns.values())
        ]
        self.connection.execute(f"""
            CREATE OR REPLACE TEMP TABLE loaded AS
            SELECT run_id, layer, lead_day, {", ".join(values)}
            FROM ({self.warehouse.source(table, run_ids)}) WHERE n > 0
            ORDER BY run_id, layer, lead_day, {columns["key"]}""")
        arrays = self.connection.execute("SELECT COLUMNS('^c[0-9]') FROM loaded").fetchnumpy()
        groups = self.connection.execute(
            "SELECT run_id, layer, lead_day, count(*) FROM loaded GROUP BY ALL ORDER BY ALL"
        )
        found: dict[str, dict[Level, Columns]] = defaultdict(dict)
        start = 0
        for run_id, layer, lead_day, count in groups.fetchall():
            pieces = (np.asarray(array[start : start + count]) for array in arrays.values())
            found[run_id][Level(layer, lead_day)] = dict(zip(columns, pieces, strict=True))
            start += count
        return found


def on_common_keys(
    tables: Sequence[Columns], period: tuple[int, int] | None = None
) -> list[Columns]:
    """The rows that all the tables have, side by side. `period` bounds the keys of steps."""
    keys = tables[0]["key"]
    for table in tables[1:]:
        if not np.array_equal(keys, table["key"]):
            keys = np.intersect1d(keys, table["key"])
    if period:
        keys = keys[(keys >= period[0]) & (keys < period[1])]
    return [
        table
        if table["key"].size == keys.size
        else {name: values[np.searchsorted(table["key"], keys)] for name, values in table.items()}
        for table in tables
    ]
