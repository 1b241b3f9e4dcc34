"""Compute `sliced_scores` for our own queries, a few runs and one season at a time.

The view in warehouse.duckdb is plain SQL, which holds all slices together and is slow at
quartiles. This one lists which run, region set, season and metric it could give. A query's
filters narrow that list, and a function computes the rest.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from threading import RLock

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from duckdb.func import ARROW
from numpy.typing import NDArray

from strandline.metrics import Metric
from strandline.warehouse.aggregate import can_pool, is_extra, pool, value_of
from strandline.warehouse.regions.membership import in_regions
from strandline.warehouse.regions.region_sets import WHOLE
from strandline.warehouse.spread import BLOCK, FETCHED, SPREAD, fetch_columns, spread_of
from strandline.warehouse.sql_text import literal, literals
from strandline.warehouse.views import RUN_KEY
from strandline.warehouse.views.of_slices import SEASONS, declared, sliced_metrics, with_headline

ROWS_AT_ONCE = 400_000
RUNS_AT_ONCE = 100
MOST_EXPECTED = 500_000  # rows; a LIMIT may want few of millions
ASKED = ("run_id", "region_set", "season", "metric")
KEY = ", ".join(ASKED)
FOUND = {
    "layer": "VARCHAR", "depth": "DOUBLE", "lead_day": "INTEGER", "region": "VARCHAR",
    "n": "BIGINT", "pooled": "DOUBLE", **dict.fromkeys(SPREAD, "DOUBLE"), "n_points": "BIGINT",
}  # fmt: skip
PLACE = "hash(run_id, station, lat, lon) AS place"


def sliced_scores(connection: DuckDBPyConnection, slicer: "Slicer") -> str:
    """The view's query, for this connection alone. Sorting lets `expect` see every row first."""
    rows = f"STRUCT({', '.join(f'{name} {kind}' for name, kind in FOUND.items())})[]"
    connection.create_function("expect_slices", slicer.expect, [str] * 4, str, type=ARROW)
    connection.create_function("slice_runs", slicer.slices, [str] * 4, rows, type=ARROW)
    return with_headline(f"""
        SELECT *, unnest(slice_runs({KEY}), recursive := true) FROM (
            SELECT {RUN_KEY}, sample_id, region_set, season, metric, aggregation, is_extra
            FROM runs, (SELECT region_set FROM regions UNION SELECT '{WHOLE}'), {declared()},
                unnest({literals(SEASONS)}) seasons(season)
            WHERE is_latest AND (season = 'all' OR by_season)
            ORDER BY expect_slices({KEY}), region_set, season, number
        )""")


class Slicer:
    """`db` is a database of its own, and `source` gives a query of a stored table for some runs."""

    def __init__(self, db: DuckDBPyConnection, source: Callable[[str, list[str]], str]) -> None:
        self.db, self.source = db, source
        self.turn = RLock()  # DuckDB calls from any of its threads
        self.asked: set[tuple[str, ...]] = set()
        self.pending: dict[str, set[tuple[str, ...]]] = defaultdict(set)  # by run
        columns = dict.fromkeys(ASKED, "VARCHAR") | FOUND
        db.execute(f"CREATE TABLE found ({', '.join(map(' '.join, columns.items()))})")

    def expect(
        self, run_id: pa.Array, region_set: pa.Array, season: pa.Array, metric: pa.Array
    ) -> pa.Array:
        """Note what `slices` will be asked for, so that it can do much at once."""
        if len(self.asked) < MOST_EXPECTED:
            self._ask(run_id, region_set, season, metric)
        return run_id

    def _ask(self, *columns: pa.Array) -> None:
        with self.turn:
            for key in set(zip(*(c.to_pylist() for c in columns), strict=True)) - self.asked:
                self.asked.add(key)
                self.pending[key[0]].add(key[1:])

    def slices(
        self, run_id: pa.Array, region_set: pa.Array, season: pa.Array, metric: pa.Array
    ) -> pa.ChunkedArray:
        """For each row, a list of `FOUND`: one for each level and region.

        Pending sets, seasons and metrics are crossed, so `found` may hold a slice twice.
        """
        wanted = set(run_id.to_pylist())
        with self.turn:
            self._ask(run_id, region_set, season, metric)
            while due := wanted & self.pending.keys():
                self._slice(*self._batch([*sorted(due), *sorted(self.pending.keys() - due)]))
            self.db.register(
                "given", pa.Table.from_arrays([run_id, region_set, season, metric], ASKED)
            )
            lists = self.db.sql(f"""
                SELECT coalesce(list_sort(
                    list(struct_pack({", ".join(FOUND)})) FILTER (region IS NOT NULL)
                ), [])
                FROM (SELECT *, row_number() OVER () AS position FROM given)
                LEFT JOIN (
                    SELECT DISTINCT ON ({KEY}, layer, lead_day, region) * FROM found
                    WHERE run_id BETWEEN {literal(min(wanted))} AND {literal(max(wanted))}
                ) USING ({KEY})
                GROUP BY position ORDER BY position""")
            return lists.to_arrow_table().column(0)

    def _keep(self, name: str, query: str) -> None:
        self.db.execute(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} AS {query}")

    def _batch(self, run_ids: list[str]) -> tuple[list[str], bool]:
        """The first runs, and whether they are large. Each query has a fixed cost."""
        points = self.source("points", run_ids[:RUNS_AT_ONCE])
        counts = self.db.execute(f"SELECT run_id, count(*) FROM ({points}) GROUP BY ALL")
        sizes = dict(counts.fetchall())
        totals = np.cumsum([sizes.get(run_id, 0) for run_id in run_ids[:RUNS_AT_ONCE]])
        return run_ids[: max(1, sum(totals <= ROWS_AT_ONCE))], totals[0] > ROWS_AT_ONCE

    def _slice(self, run_ids: list[str], is_large: bool) -> None:
        keys = set().union(*(self.pending[run_id] for run_id in run_ids))
        points = self.source("points", run_ids)
        self._place(points, {region_set for region_set, _, _ in keys})
        held = self.db.execute(f"SELECT DISTINCT unnest(map_keys(extra)) FROM ({points})")
        extras = {key for (key,) in held.fetchall()}
        levels = self._levels(points) if is_large else ["true"]
        for season in {season for _, season, _ in keys}:
            of_season = f"season = {literal(season)}"
            ids = {metric for _, own, metric in keys if own == season}
            metrics = [
                m for m in sliced_metrics() if m.id in ids and (m.id in extras or not is_extra(m))
            ]
            table = "points" if season == "all" else "seasons"
            rows = self.source(table, run_ids)
            for level in levels if metrics else ():
                where = level if season == "all" else f"{level} AND {of_season}"
                self._keep("piece", f"SELECT *, {PLACE} FROM ({rows}) WHERE {where}")
                self._summarise(table, season, metrics)
        for run_id in run_ids:
            del self.pending[run_id]

    def _levels(self, points: str) -> list[str]:
        """A condition for each layer and lead day."""
        levels = self.db.execute(f"SELECT DISTINCT layer, lead_day FROM ({points})").fetchall()
        return [
            f"layer IS NOT DISTINCT FROM {literal(layer)} "
            f"AND lead_day IS NOT DISTINCT FROM {literal(lead_day)}"
            for layer, lead_day in levels
        ]

    def _place(self, points: str, region_sets: set[str]) -> None:
        self._keep("places", f"""
            SELECT {PLACE}, lat, lon, max(height) AS height, max(width) AS width
            FROM ({points}) GROUP BY ALL""")  # fmt: skip
        found = in_regions("places", f"(SELECT *, {PLACE} FROM ({points}))", "place")
        self._keep("placed", f"FROM ({found}) WHERE region_set IN {literals(region_sets)}")

    def _summarise(self, table: str, season: str, metrics: Sequence[Metric]) -> None:
        """Add the slices of the table `piece` to `found`."""
        by = ("run_id", "region_set", "region", "layer", "lead_day")
        members = "(SELECT *, piece.rowid::INTEGER AS row FROM piece JOIN placed USING (place))"
        also = {"depth": "max(depth)", "rows": "list(row)"}
        self._keep("slices", pool(members, by, table, metrics, also))
        lists = self.db.sql("SELECT rows FROM slices").to_arrow_table().column(0)
        spread = self._spread([_integers(rows.values) for rows in lists], metrics)
        self.db.register("spread", pa.Table.from_arrays(list(map(_doubles, spread)), SPREAD))
        pooled = ", ".join(f"({value_of(m) if can_pool(m) else 'NULL'})::DOUBLE" for m in metrics)
        self.db.execute(f"""
            INSERT INTO found BY NAME
            SELECT each.*, {literal(season)} AS season, nullif(COLUMNS(spread.*), 'NaN') FROM (
                SELECT {", ".join(by)}, depth, n, unnest([{pooled}]) AS pooled,
                    unnest({_ids(metrics)}) AS metric
                FROM slices
            ) each POSITIONAL JOIN spread""")

    def _spread(
        self, slices: Sequence[NDArray[np.int32]], metrics: Sequence[Metric]
    ) -> NDArray[np.float64]:
        """[`SPREAD`, slice and metric], from the rows of `piece` that each slice has."""
        ((size,),) = self.db.execute("SELECT count(*) FROM piece").fetchall()
        (weight,) = fetch_columns(self.db, "piece", ["place_weight"], np.empty((1, size)))
        found = np.empty((len(SPREAD), len(slices), len(metrics)))
        buffer = np.empty((min(max(FETCHED // max(size, 1), 1), len(metrics)), size))
        for first in range(0, len(metrics) if slices else 0, len(buffer)):
            some = [value_of(metric) for metric in metrics[first : first + len(buffer)]]
            values = fetch_columns(self.db, "piece", some, buffer[: len(some)])
            for index, rows in enumerate(slices):
                own, many = weight[rows], max(1, BLOCK // rows.size)
                parts = (values[i : i + many].take(rows, 1) for i in range(0, len(some), many))
                spreads = [spread_of(part, own) for part in parts]
                found[:, index, first : first + len(some)] = np.hstack(spreads)
        return found.reshape(len(SPREAD), -1)


def _ids(metrics: Sequence[Metric]) -> str:
    return f"[{', '.join(literal(metric.id) for metric in metrics)}]"


def _integers(array: pa.Array) -> NDArray[np.int32]:
    """Arrow's own converters import pandas."""
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)


def _doubles(values: NDArray[np.float64]) -> pa.Array:
    return pa.Array.from_buffers(pa.float64(), values.size, [None, pa.py_buffer(values)])
