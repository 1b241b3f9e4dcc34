"""SQL that finds the regions of cells and stations, with no extension of DuckDB.

A set is a folder of `regions.parquet` (its legend) and one of two kinds of shape:

- `boxes.parquet`, for a class map: rectangles of one class, each inside one tile of 1°. Their
  sides are whole ticks from the tile's corner, so equal areas are exactly equal.
- `edges.parquet`, for polygons: each edge, once for every band of latitude that it enters.

A curvilinear cell counts as the box around it. A station on a border belongs to the region north or
east of it, and a class of its own that the set does not know is passed over.
"""

from strandline.warehouse.regions.region_sets import WHOLE
from strandline.warehouse.sql_text import read_parquet

TICKS = 10_000  # in a degree; coarse enough to hide the rounding of single precision
BANDS = 10  # in a degree
_POLE = 90 - 1e-9  # shapes hold their southern side, and so must be left short of the pole


def stored(table: str) -> str:
    return read_parquet(f"workspace_glob('regions/*/{table}.parquet')")


def _ticks(degrees: str, extent: str, origin: int, first: str, second: str) -> str:
    """A cell's two sides. A place without an extent is the one tick that holds it."""
    point = f"floor(({degrees} + {origin}) * {TICKS} + 1e-6)::INTEGER"
    low, high = (
        f"round(({degrees} + {origin} {sign} {extent} / 2) * {TICKS})::INTEGER" for sign in "-+"
    )
    start = f"coalesce({low}, least({point}, {2 * origin * TICKS - 1}))"
    return f"{start} AS {first}, greatest({high}, {start} + 1) AS {second}"


def in_class_maps(places: str, key: str) -> str:
    """A query of `key`, region_set and code: the class that covers most; of equals, the lowest.

    `places` has the columns `key`, which tell its rows apart, and lat, lon, height and width.
    """

    def sine(ticks: str) -> str:
        return f"(1e12 * sin(radians((tile // 360 * {TICKS} + {ticks}) / {TICKS} - 90)))::BIGINT"

    def tiles(first: str, second: str) -> str:
        return f"unnest(range(greatest({first}, 0) // {TICKS}, ({second} - 1) // {TICKS} + 1))"

    # Longitudes count from 540° W, so that a cell astride 180° has none below 0.
    return f"""
        SELECT {key}, region_set, arg_max(code, (cover << 32) - code) AS code FROM (
            SELECT {key}, region_set, code, sum(
                (least(e, east) - greatest(w, west))
                * ({sine("least(n, north)")} - {sine("greatest(s, south)")})
            ) AS cover
            FROM (
                SELECT {key}, (y * 360 + x % 360)::INTEGER AS tile,
                    s - y * {TICKS} AS s, n - y * {TICKS} AS n,
                    w - x * {TICKS} AS w, e - x * {TICKS} AS e
                FROM (SELECT *, {tiles("w", "e")} AS x FROM (
                    SELECT *, {tiles("s", "n")} AS y FROM (
                        SELECT {key}, {_ticks("lat", "height", 90, "s", "n")},
                            {_ticks("lon", "width", 540, "w", "e")}
                        FROM {places} WHERE lat + lon IS NOT NULL
                    )
                ))
            ) JOIN {stored("boxes")} USING (tile)
            WHERE s < north AND n > south AND w < east AND e > west GROUP BY ALL
        ) GROUP BY ALL"""


def in_polygons(places: str, key: str) -> str:
    """As `in_class_maps`, by the centre: inside, a ray to the east meets an odd count of edges."""
    return f"""
        SELECT {key}, region_set, code
        FROM (SELECT {key}, least(lat, {_POLE}) AS y, lon AS x FROM {places} WHERE lat IS NOT NULL)
        JOIN {stored("edges")} ON band = floor(y * {BANDS})::INTEGER
        WHERE y >= south AND y < north AND x < lon_at_south + (y - south) * slope
        GROUP BY ALL HAVING count(*) % 2 = 1"""


def in_shapes(places: str, key: str) -> str:
    return f"{in_class_maps(places, key)} UNION ALL {in_polygons(places, key)}"


def in_regions(places: str, points: str, key: str) -> str:
    """A query of `key`, region_set and region, in which a station's own class comes first.

    `points` has the columns `key`, station and attributes.
    """
    # Runs share their places. DuckDB computes a lateral query once for each distinct one,
    # and only for those that the user's filter leaves.
    spot = "(SELECT 0 AS spot, p.lat AS lat, p.lon AS lon, p.height AS height, p.width AS width)"
    found = f"SELECT {key}, region_set, code FROM {places} p, LATERAL ({in_shapes(spot, 'spot')})"
    codes = f"""
        FROM ({found}) ANTI JOIN own USING ({key}, region_set)
        UNION ALL FROM own"""
    return f"""
        WITH own AS NOT MATERIALIZED (
            SELECT {key}, region_set, min(code) AS code FROM (
                SELECT {key}, unnest(map_keys(attributes)) AS region_set,
                    trim(unnest(map_values(attributes))) AS given
                FROM {points} WHERE station IS NOT NULL
            ) JOIN {stored("regions")} USING (region_set)
            WHERE lower(given) = lower(region) OR try_cast(given AS DOUBLE) = code GROUP BY ALL
        )
        {_named(codes, places, key)}"""


def in_regions_by_position(places: str, key: str) -> str:
    """As `in_regions`, for places that have no class of their own."""
    return _named(in_shapes(places, key), places, key)


def _named(codes: str, places: str, key: str) -> str:
    return f"""
        SELECT {key}, region_set, region
        FROM ({codes}) JOIN {stored("regions")} USING (region_set, code)
        UNION ALL SELECT {key}, '{WHOLE}', '{WHOLE}' FROM {places}"""
