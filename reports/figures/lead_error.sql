SELECT variable, reference, layer, metric, model, lead_day, value, low, high, n, recipe, note
FROM shown_errors WHERE lead_day IS NOT NULL ORDER BY position, lead_day
