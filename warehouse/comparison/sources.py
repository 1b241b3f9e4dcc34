"""Where a change comes from: each region's, season's and station's share of the change in mse."""

from collections.abc import Iterator

from strandline.common.errors import unknown
from strandline.metrics import expression
from strandline.warehouse.aggregate import SEASON, WEIGHT, same
from strandline.warehouse.comparison.runs import Row
from strandline.warehouse.comparison.sample import Sample
from strandline.warehouse.comparison.scorecard import Scorecard
from strandline.warehouse.comparison.tables import SOURCES
from strandline.warehouse.regions.membership import in_shapes, stored
from strandline.warehouse.sql_text import literal

LARGEST = 10  # parts kept for each split
COLUMNS = {"points": "station, lat, lon, height, width", "steps": "time"}


def change_sources(card: Scorecard, region_set: str) -> list[Row]:
    known = card.finder.sums.connection.execute(f"SELECT region_set FROM {stored('regions')}")
    if region_set not in (names := {name for (name,) in known.fetchall()}):
        raise unknown("region set", region_set, names)
    return [row for sample in card.samples for row in _of_sample(card, sample, region_set)]


def _of_sample(card: Scorecard, sample: Sample, region_set: str) -> Iterator[Row]:
    a, b = sample.runs.values()
    splits = []
    # The points of runs that differ by whole steps are not on one sample.
    if sample.is_whole:
        in_regions = f"""
            SELECT *, region AS part FROM paired
            JOIN ({in_shapes("paired", "place")}) USING (place)
            JOIN {stored("regions")} USING (region_set, code)
            WHERE region_set = {literal(region_set)}"""
        splits.append(("region", "points", in_regions))
        if a.kind == "stations":
            splits.append(("station", "points", "SELECT *, station AS part FROM paired"))
    if not a.step.startswith("year"):
        splits.append(("season", "steps", f"SELECT *, {SEASON} AS part FROM paired"))
    warehouse, connection = card.finder.stored.warehouse, card.finder.sums.connection
    for split, table, parts in splits:
        place = ["station"] if a.kind == "stations" else ["lat", "lon"]
        keys = ["layer", "lead_day", *(place if table == "points" else ["time"])]
        squares = f"""layer, lead_day, {COLUMNS[table]}, {WEIGHT} AS weight,
            weight * ({expression("mse")}) AS squares"""
        first, second = (
            f"(SELECT {squares} FROM ({warehouse.source(table, [run.run_id])}) WHERE n > 0)"
            for run in (a, b)
        )
        found = connection.execute(f"""
            WITH paired AS MATERIALIZED (
                SELECT a.*, b.squares AS squares_b, row_number() OVER () AS place
                FROM {first} a JOIN {second} b ON {same(keys, "a", "b")}
            ), whole AS (
                SELECT layer, sum(squares - squares_b) AS change, sum(weight) AS size
                FROM paired GROUP BY ALL HAVING change <> 0
            )
            SELECT p.layer, part, sum(squares - squares_b) / change AS share, sum(weight) / size,
                sqrt(sum(squares) / sum(weight)), sqrt(sum(squares_b) / sum(weight))
            FROM ({parts}) p JOIN whole ON {same(["layer"], "p", "whole")}
            GROUP BY p.layer, part, change, size HAVING sum(weight) > 0
            QUALIFY row_number() OVER (PARTITION BY p.layer ORDER BY share DESC, part) <= {LARGEST}
            ORDER BY p.layer, share DESC, part""")
        of_set = region_set if split == "region" else None
        for layer, *values in found.fetchall():
            row = (a.variable, a.reference, layer, a.protocol, split, of_set, *values)
            row += (a.reference_version,)
            yield dict(zip((column.name for column in SOURCES), row, strict=True))
