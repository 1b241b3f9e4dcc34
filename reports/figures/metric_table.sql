SELECT variable, reference, layer, lead_day, model, metric,
    metric_title || coalesce(' (' || value_unit || ')', '') AS item,
    value, value_unit, n, standing AS shade, recipe, own_sample AS note
FROM shown_scores
WHERE metric IN ($metrics) OR metric IN ('mae', 'ubrmse', 'separation_km')
    OR (metric LIKE '%score' AND NOT is_forecast)
ORDER BY position, metric LIKE '%score', value_unit NULLS LAST, metric
