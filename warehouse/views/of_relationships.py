"""How a variable's time mean follows its driver's from place to place, on each side."""

from strandline.warehouse.aggregate import same
from strandline.warehouse.regions.membership import in_regions
from strandline.warehouse.regions.region_sets import WHOLE
from strandline.warehouse.views import RUN_KEY, SqlView, with_runs

BINS = 25
LEAST_SHARE = 0.003  # of the places, for a bin to count
RELATION = "run_id, layer, driver, driver_reference, driver_unit, region_set, region"


def _places(by_region: bool) -> str:
    own = f"SELECT * FROM {with_runs('drivers', 'is_latest')}"
    if not by_region:
        return f"SELECT *, '{WHOLE}' AS region_set, '{WHOLE}' AS region FROM ({own})"
    return f"""
        WITH related AS MATERIALIZED (
            SELECT run_id, layer, station, lat, lon, driver, driver_reference, driver_unit,
                model_mean, reference_mean, model_driver, reference_driver FROM ({own})
        ), spots AS MATERIALIZED (
            SELECT row_number() OVER () AS place, * FROM (
                SELECT run_id, station, lat, lon, height, width, any_value(attributes) AS attributes
                FROM {with_runs("points", "is_latest AND (options -> 'relates') IS NOT NULL")}
                GROUP BY ALL
            )
        )
        SELECT related.*, region_set, region
        FROM related JOIN spots ON related.run_id = spots.run_id
            AND {same(["station", "lat", "lon"], "related", "spots")}
        JOIN ({in_regions("spots", "spots", "place")}) USING (place)"""


def _with_ranges(by_region: bool) -> str:
    """A window sorts every place. A join reads them twice, which is less work without regions."""
    places, over = _places(by_region), "OVER whole" if by_region else ""
    ranges = f"""min(reference_driver) {over} AS low, max(reference_driver) {over} AS high,
        count(*) {over} AS places"""
    if by_region:
        return f"SELECT *, {ranges} FROM ({places}) WINDOW whole AS (PARTITION BY {RELATION})"
    keys = ["run_id", "layer", "driver", "driver_reference"]
    return f"""
        SELECT own.*, low, high, places FROM ({places}) own
        JOIN (SELECT {", ".join(keys)}, {ranges} FROM ({places}) GROUP BY ALL) ranges
            ON {same(keys, "own", "ranges")}"""


def curves(by_region: bool = True) -> str:
    """Each side is binned by its own driver, in equal bins over the reference driver's range."""
    return f"""
        WITH ranged AS (
            SELECT *, (high - low) / {BINS} AS bin_width FROM ({_with_ranges(by_region)})
        ), sides AS (
            SELECT {RELATION}, low, bin_width, places, unnest([true, false]) AS is_model,
                unnest([model_driver, reference_driver]) AS x,
                unnest([model_mean, reference_mean]) AS y
            FROM ranged WHERE bin_width > 0
        ), binned AS (
            SELECT {RELATION}, low, bin_width, places,
                least(greatest(floor((x - low) / bin_width), 0), {BINS - 1})::INTEGER + 1 AS bin,
                count(*) FILTER (is_model) AS model_places, avg(y) FILTER (is_model) AS model,
                count(*) FILTER (NOT is_model) AS reference_places,
                avg(y) FILTER (NOT is_model) AS reference
            FROM sides GROUP BY ALL
        )
        SELECT {RELATION}, bin, low + (bin - 0.5) * bin_width AS driver_value,
            CASE WHEN model_places >= {LEAST_SHARE} * places THEN model END AS model_value,
            CASE WHEN reference_places >= {LEAST_SHARE} * places THEN reference END
                AS reference_value, model_places, reference_places
        FROM binned"""


def scores(by_region: bool = True) -> str:
    return f"""
        SELECT {RELATION}, count(*) AS bins, exp(-sqrt(
            sum((model_value - reference_value) ** 2) / nullif(sum(reference_value ** 2), 0)
        )) AS score
        FROM ({curves(by_region)}) WHERE model_value + reference_value IS NOT NULL GROUP BY ALL"""


def _with_key(query: str) -> str:
    return f"SELECT {RUN_KEY}, own.* EXCLUDE (run_id) FROM ({query}) own JOIN runs USING (run_id)"


_REGION = {"region_set": "The set of regions, or global", "region": "The region's name"}
_CURVE = {
    **_REGION,
    "bin": "The bin, from 1. A driver beyond the reference's range is in an end bin",
    "driver_value": "The middle of the bin",
    "model_value": "The model's mean; NULL if the bin has under 0.3% of the places",
    "reference_value": "The same for the reference",
    "model_places": "Places whose driver in the model lies in this bin",
    "reference_places": "The same for the reference",
}
VIEWS = (
    SqlView(
        "relationships",
        "For each latest run with --relate, and each region, how well the model's curve agrees",
        lambda: _with_key(scores()),
        {
            **_REGION,
            "bins": "The bins of the driver that both curves have",
            "score": "exp(−‖model's curve − reference's‖/‖reference's‖), over those bins",
        },
    ),
    SqlView(
        "relationship_curves",
        f"The variable's mean over the places in each of {BINS} bins of the driver's time mean",
        lambda: _with_key(curves()),
        _CURVE,
    ),
    SqlView(
        "global_relationship_curves",
        "As relationship_curves, for the whole domain alone, which is much quicker",
        lambda: _with_key(curves(by_region=False)),
        _CURVE,
    ),
)
