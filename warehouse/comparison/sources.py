"""Where a change comes from: each region's, season's and station's share of the change in mse."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from strandline.common.errors import unknown
from strandline.metrics import expression
from strandline.warehouse.aggregate import SEASON, WEIGHT, same
from strandline.warehouse.comparison.runs import Row, StoredRun
from strandline.warehouse.comparison.sample import Sample
from strandline.warehouse.comparison.scorecard import Scorecard
from strandline.warehouse.comparison.tables import SOURCES
from strandline.warehouse.regions.membership import in_shapes, stored
from strandline.warehouse.sql_text import literal

LARGEST = 10  # parts kept for each split
COLUMNS = {"points": "station, lat, lon, height, width", "steps": "time"}
TABLE_OF = {"region": "points", "station": "points", "season": "steps"}  # by split
BYTES_AT_ONCE = 20_000_000  # of the stored files of one side


class Pair(NamedTuple):
    number: int  # among the scorecard's samples
    a: StoredRun
    b: StoredRun


def change_sources(card: Scorecard, region_set: str) -> list[Row]:
    known = card.finder.sums.connection.execute(f"SELECT region_set FROM {stored('regions')}")
    if region_set not in (names := {name for (name,) in known.fetchall()}):
        raise unknown("region set", region_set, names)
    alike: dict[tuple[str, bool], list[Pair]] = defaultdict(list)
    for number, sample in enumerate(card.samples):
        a, b = sample.runs.values()
        for split in _splits(sample):
            alike[split, a.kind == "stations"].append(Pair(number, a, b))
    found = [
        numbered
        for (split, _), pairs in alike.items()
        for batch in _batches(card, pairs, TABLE_OF[split])
        for numbered in _largest_parts(card, batch, split, region_set)
    ]
    found.sort(key=lambda numbered: (numbered[0], list(TABLE_OF).index(numbered[1]["split"])))
    return [row for _, row in found]


def _splits(sample: Sample) -> Iterator[str]:
    a, _ = sample.runs.values()
    # The points of runs that differ by whole steps are not on one sample.
    if sample.is_whole:
        yield "region"
        if a.kind == "stations":
            yield "station"
    if not a.step.startswith("year"):
        yield "season"


def _batches(card: Scorecard, pairs: Sequence[Pair], table: str) -> list[list[Pair]]:
    """Small runs share a query, which costs more to plan than to run."""
    batches: list[list[Pair]] = []
    room = 0
    for pair in pairs:
        file = card.finder.stored.warehouse.layout.file(pair.a.run_id, table)
        size = file.stat().st_size if file.exists() else 0
        if size >= room:
            batches.append([])
            room = BYTES_AT_ONCE
        batches[-1].append(pair)
        room -= size
    return batches


def _largest_parts(
    card: Scorecard, pairs: Sequence[Pair], split: str, region_set: str
) -> Iterator[tuple[int, Row]]:
    """The rows of one split, each with the number of its pair. The runs are of one kind."""
    table = TABLE_OF[split]
    place = ["station"] if pairs[0].a.kind == "stations" else ["lat", "lon"]
    keys = ["pair", "layer", "lead_day", *(place if table == "points" else ["time"])]
    parts = {
        "region": f"""
            SELECT *, region AS part FROM paired
            JOIN ({in_shapes("paired", "place")}) USING (place)
            JOIN {stored("regions")} USING (region_set, code)
            WHERE region_set = {literal(region_set)}""",
        "station": "SELECT *, station AS part FROM paired",
        "season": f"SELECT *, {SEASON} AS part FROM paired",
    }[split]

    def squares(runs: Mapping[int, StoredRun]) -> str:
        rows = card.finder.stored.warehouse.source(table, {run.run_id for run in runs.values()})
        listed = ", ".join(f"({number}, {literal(run.run_id)})" for number, run in runs.items())
        return f"""(
            SELECT pair, layer, lead_day, {COLUMNS[table]}, {WEIGHT} AS weight,
                weight * ({expression("mse")}) AS squares
            FROM ({rows}) JOIN (VALUES {listed}) pairs(pair, run_id) USING (run_id) WHERE n > 0
        )"""

    first, second = {p.number: p.a for p in pairs}, {p.number: p.b for p in pairs}
    found = card.finder.sums.connection.execute(f"""
        WITH paired AS MATERIALIZED (
            SELECT a.*, b.squares AS squares_b, row_number() OVER () AS place
            FROM {squares(first)} a JOIN {squares(second)} b ON {same(keys, "a", "b")}
        ), whole AS (
            SELECT pair, layer, sum(squares - squares_b) AS change, sum(weight) AS size
            FROM paired GROUP BY ALL HAVING change <> 0
        )
        SELECT p.pair, p.layer, part, sum(squares - squares_b) / change AS share,
            sum(weight) / size, sqrt(sum(squares) / sum(weight)), sqrt(sum(squares_b) / sum(weight))
        FROM ({parts}) p JOIN whole ON {same(["pair", "layer"], "p", "whole")}
        GROUP BY p.pair, p.layer, part, change, size HAVING sum(weight) > 0
        QUALIFY row_number() OVER (
            PARTITION BY p.pair, p.layer ORDER BY share DESC, part
        ) <= {LARGEST}
        ORDER BY p.pair, p.layer, share DESC, part""")
    of_set = region_set if split == "region" else None
    for number, layer, *values in found.fetchall():
        a = first[number]
        row = (a.variable, a.reference, layer, a.protocol, split, of_set, *values)
        row += (a.reference_version,)
        yield number, dict(zip((column.name for column in SOURCES), row, strict=True))
