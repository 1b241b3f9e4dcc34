SELECT variable, reference, lead_day, metric, model, layer_title AS layer, depth, value, low, high, n,
    recipe, note
FROM shown_errors WHERE depth IS NOT NULL
QUALIFY count(*) OVER (PARTITION BY run_id, lead_day, metric) > 1
ORDER BY position, depth
