"""Which parameter drives which score, among the versions of a model that have it as a tag."""

from strandline.warehouse.views import RUN_KEY, SqlView

_CASE = (
    "model, reference, reference_version, variable, protocol, sample_id, layer, lead_day, metric, "
    "parameter"
)


def _midrank(column: str) -> str:
    ties = f"count(*) OVER (PARTITION BY {_CASE}, {column})"
    return f"rank() OVER (PARTITION BY {_CASE} ORDER BY {column}) + ({ties} - 1) / 2"


PARAMETER_SCORES = f"""
    SELECT {RUN_KEY}, layer, lead_day, metric, value, parameter, parameter_value, sample_id,
        reference_version
    FROM scores JOIN (
        SELECT run_id, tag.key AS parameter, try_cast(tag.value AS DOUBLE) AS parameter_value
        FROM (SELECT run_id, unnest(map_entries(tags)) AS tag FROM runs)
    ) USING (run_id)
    WHERE isfinite(parameter_value) AND value IS NOT NULL"""

# A score often peaks within a parameter's range, where no correlation shows it. So the versions
# are also put in about √n groups by the parameter, and the variance between groups is measured.
PARAMETER_EFFECTS = f"""
    WITH ranked AS (
        SELECT *, {_midrank("parameter_value")} AS x, {_midrank("value")} AS y,
            count(*) OVER (PARTITION BY {_CASE}) AS versions
        FROM parameter_scores
    ), grouped AS (
        SELECT *, floor((x - 1) * floor(sqrt(versions)) / versions) AS part,
            value - avg(value) OVER (PARTITION BY {_CASE}, part) AS within
        FROM ranked
    )
    SELECT {_CASE}, count(*) AS versions,
        1 - (sum(within * within) / (count(*) - count(DISTINCT part))) / var_samp(value)
            AS explained,
        corr(x, y) AS spearman, regr_slope(value, parameter_value) AS slope
    FROM grouped GROUP BY {_CASE}
    HAVING count(*) >= 4 AND count(DISTINCT part) > 1 AND max(value) > min(value)"""

_PARAMETER = {"parameter": "A tag of the model whose value is a number"}

VIEWS = (
    SqlView(
        "parameter_scores",
        "As scores, with a row for each tag of the model that is a number",
        PARAMETER_SCORES,
        _PARAMETER | {"parameter_value": "That number"},
    ),
    SqlView(
        "parameter_effects",
        "How each score follows each parameter, over four or more versions with one sample",
        PARAMETER_EFFECTS,
        _PARAMETER | {
            "versions": "How many versions of the model have the parameter",
            "explained": "The share of the score's variance that this parameter alone explains, "
            "less what chance would. It is near 0, on either side, for one that does not matter",
            "spearman": "The rank correlation of the score with the parameter",
            "slope": "The score's change for a unit of the parameter, by least squares",
        },
    ),
)  # fmt: skip
