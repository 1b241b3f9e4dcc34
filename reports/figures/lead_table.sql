SELECT variable, reference, metric, model, coalesce(layer_title, 'all') AS item, lead_day AS day,
    value, value_unit, n, value AS shade, recipe, note
FROM shown_errors WHERE lead_day IS NOT NULL AND kind <> 'observations'
ORDER BY depth, lead_day
