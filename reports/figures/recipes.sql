WITH made AS (
    SELECT reference, is_forecast, recipe, list(DISTINCT metric ORDER BY metric) AS ids, min(position) AS position
    FROM shown_scores GROUP BY ALL
)
SELECT CASE WHEN is_forecast THEN 'Forecasts' ELSE 'Simulations' END || ' against '
        || string_agg(reference, ', ' ORDER BY position) AS runs,
    recipe, array_to_string(ids, ', ') AS metrics
FROM made GROUP BY is_forecast, recipe, ids ORDER BY min(position), NOT list_contains(ids, 'rmse'), recipe
