"""Models beside baselines and other references, always on one sample.

Skill is NULL if the baseline is perfect, or if a mean or median over places would cover a different
number of places on each side.
"""

from strandline.warehouse.views import RUN_KEY, SqlView

ROLE = "map_extract(details, 'role')[1]"
YARDSTICKS = f"""
    WITH known AS MATERIALIZED (
        SELECT *, {ROLE} AS role, details['made_from'] AS made_from,
            coalesce(details['baseline'], model) AS asked_as
        FROM runs JOIN (
            SELECT run_id, list_sort(list(DISTINCT coalesce(layer, ''))) AS layers
            FROM stored_scores WHERE metric = 'n' AND n > 0 GROUP BY run_id
        ) USING (run_id)
    )
    SELECT {", ".join(f"own.{name}" for name in RUN_KEY.split(", "))}, other.role,
        other.asked_as AS yardstick, m.run_id AS model_run_id, other.run_id AS yardstick_run_id,
        m.sample_id
    FROM known own
    JOIN known m USING (
        model, version, reference, reference_version, variable, reference_digest, model_digest
    )
    JOIN known other ON other.role IS NOT NULL
        AND (other.reference, other.reference_digest, other.step, other.grid, other.layers)
            IS NOT DISTINCT FROM (m.reference, m.reference_digest, m.step, m.grid, m.layers)
        AND other.sample_id = m.sample_id
        -- At moving observations, each model has a persistence of its own.
        AND (other.asked_as <> 'persistence' OR other.made_from IS NULL
            OR other.model_digest = m.model_digest)
    WHERE own.is_latest AND own.role IS NULL AND m.role IS NULL AND (m.is_latest OR (
        len(m.common_with) = 2
        AND list_contains(m.common_with, concat_ws('@', other.model, nullif(other.version, '')))
    ))
    QUALIFY row_number() OVER (
        PARTITION BY own.run_id, other.role, other.asked_as
        ORDER BY other.created_at DESC, m.is_latest DESC, m.created_at DESC
    ) = 1"""


def beside(role: str, columns: str) -> str:
    """A query of a model's scores `m` and a yardstick's `y`. One member's CRPS is its MAE."""
    return f"""
        SELECT {", ".join(f"pair.{name}" for name in RUN_KEY.split(", "))}, {columns}, m.n,
            pair.sample_id
        FROM yardsticks pair
        JOIN stored_scores m ON m.run_id = model_run_id
        JOIN stored_scores y ON y.run_id = yardstick_run_id
            AND y.metric = CASE WHEN m.metric IN ('crps', 'crps_fair') THEN 'mae' ELSE m.metric END
            AND (y.layer, y.lead_day) IS NOT DISTINCT FROM (m.layer, m.lead_day)
        JOIN metrics ON metrics.metric = m.metric
        WHERE role = '{role}' AND best IS NOT NULL AND m.value IS NOT NULL
            AND m.metric NOT IN ('missing', 'missing_fraction')"""


SCORE = "m.layer, m.depth, m.lead_day, m.metric, m.value"
# Means and medians over different places cannot be divided.
RATIO = """CASE WHEN m.aggregation = 'pooled' OR m.n_points = y.n_points
    THEN abs(m.value - best) / nullif(abs(y.value - best), 0) END"""
CLOSER = """CASE WHEN m.aggregation = 'pooled' OR m.n_points = y.n_points
    THEN abs(m.value - best) < abs(y.value - best) END"""
HORIZONS = f"""
    SELECT {RUN_KEY}, baseline, layer, depth, metric, min(lead_day) FILTER (beats) AS beats_from,
        min(lead_day) FILTER (NOT beats AND has_won) AS stops_at,
        coalesce(list(lead_day ORDER BY lead_day) FILTER (NOT beats), []) AS loses_on,
        max(lead_day) AS last_lead_day
    FROM (
        SELECT *, bool_or(beats) OVER (
            PARTITION BY run_id, baseline, layer, metric ORDER BY lead_day
        ) AS has_won
        FROM skill_scores WHERE lead_day IS NOT NULL AND beats IS NOT NULL
    ) GROUP BY ALL"""
VALUE = "The model's headline value, on the sample that both have"

VIEWS = (
    SqlView(
        "yardsticks",
        "For each latest run and baseline or other reference, two runs that share a sample",
        YARDSTICKS,
        {
            "role": "baseline or reference",
            "yardstick": "The name of the baseline or of the other reference",
            "model_run_id": "The model's run on that sample: the latest, or one on a common sample",
            "yardstick_run_id": "The yardstick's run on that sample",
        },
    ),
    SqlView(
        "skill_scores",
        "One row for each latest run, baseline, layer, lead day and metric",
        beside(
            "baseline",
            f"""yardstick AS baseline, {SCORE}, y.value AS baseline_value,
                1 - {RATIO} AS skill, {CLOSER} AS beats""",
        ),
        {
            "baseline": "As it was asked for, such as persistence, climatology=woa or 3km27",
            "value": VALUE,
            "baseline_value": "The baseline's, on the same sample",
            "skill": "1 − |value − best| / |baseline_value − best|: 1 is perfect, below 0 is worse",
            "beats": "Whether the model is nearer to the metric's best value than the baseline",
        },
    ),
    SqlView(
        "skill_horizons",
        "The lead days on which each latest forecast run beats each baseline, by layer and metric",
        HORIZONS,
        {
            "baseline": "climatology or persistence",
            "beats_from": "The first lead day on which it beats the baseline; NULL if none",
            "stops_at": "The first lead day after that on which it does not; NULL if none",
            "loses_on": "Every lead day on which it does not",
            "last_lead_day": "The last lead day that was scored",
        },
    ),
    SqlView(
        "reference_floors",
        "Each latest run's scores beside those that another reference gets in the model's place",
        beside(
            "reference",
            f"yardstick AS other_reference, {SCORE}, y.value AS floor, {RATIO} AS times_floor",
        ),
        {
            "other_reference": "The reference that is scored as if it were the model",
            "value": VALUE,
            "floor": "The other reference's value, on the same sample",
            "times_floor": "|value − best| / |floor − best|: up to 1, it is within the floor",
        },
    ),
)
