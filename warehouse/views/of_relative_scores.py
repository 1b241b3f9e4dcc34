"""How far each model's score lies from those of the others, in standard deviations."""

from strandline.common.schema import SELECTED_BY_MODEL
from strandline.warehouse.aggregate import ROUNDING, metrics_of, value_of
from strandline.warehouse.views import RUN_KEY, SqlView

PAIR = "model, version, reference, reference_version, variable, protocol"
PEERS = "reference, reference_version, variable, protocol, sample_id"
# Each latest run, or a run on a common sample that followed it, if more models share that sample.
COMPARABLE = f"""
    FROM (
        SELECT *, count(DISTINCT (model, version)) OVER (PARTITION BY {PEERS}) AS peers FROM (
            FROM runs WHERE map_extract(details, 'role')[1] IS NULL
                AND map_extract(details, '{SELECTED_BY_MODEL}')[1] IS NULL
            QUALIFY created_at >= max(created_at) FILTER (is_latest) OVER (
                PARTITION BY {PAIR}, reference_digest, model_digest
            )
        )
    ) QUALIFY row_number() OVER (
        PARTITION BY {PAIR} ORDER BY peers DESC, is_latest DESC, created_at DESC
    ) = 1"""


def standardised(value: str) -> str:
    mean, spread = f"avg({value}) OVER models", f"stddev_pop({value}) OVER models"
    return f"CASE WHEN {spread} > {ROUNDING} * abs({mean}) THEN ({value} - {mean}) / {spread} END"


def relative_scores() -> str:
    return f"""
        SELECT {RUN_KEY}, layer, lead_day, metric, value, {standardised("value")} AS relative_score,
            count(value) OVER models AS n_models, sample_id
        FROM stored_scores JOIN ({COMPARABLE}) USING (run_id) WHERE metric <> 'n'
        WINDOW models AS (PARTITION BY {PEERS}, layer, lead_day, metric)"""


def relative_place_scores() -> str:
    scores = [metric for metric in metrics_of("points") if metric.id.endswith("_score")]
    columns = ", ".join(f"{standardised(f'({value_of(m)})')} AS {m.id}" for m in scores)
    return f"""
        SELECT {RUN_KEY}, layer, lead_day, station, lat, lon, height, width, {columns}
        FROM stored_points JOIN ({COMPARABLE}) USING (run_id)
        WINDOW models AS (PARTITION BY {PEERS}, layer, lead_day, station, lat, lon)"""


VIEWS = (
    SqlView(
        "relative_scores",
        "Each model's headline values against those of the models with the same sample",
        relative_scores,
        {
            "relative_score": "The value less the models' mean, over their deviation (ddof 0)",
            "n_models": "The model versions that share this sample and have the metric",
        },
    ),
    SqlView(
        "relative_place_scores",
        "As relative_scores for each cell or station: a score's column holds its relative score",
        relative_place_scores,
    ),
)
