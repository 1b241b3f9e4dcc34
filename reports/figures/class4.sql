SELECT s.variable, s.reference, metric, s.model, coalesce(layer_title, 'all') AS item, s.lead_day AS day,
    value, value_unit, s.n, coalesce(missing, 0) AS missing, value AS shade, recipe, note
FROM shown_errors s JOIN lead_metrics l
    ON s.run_id = l.run_id AND s.lead_day = l.lead_day AND s.layer IS NOT DISTINCT FROM l.layer
WHERE kind = 'observations'
ORDER BY s.depth, s.lead_day
