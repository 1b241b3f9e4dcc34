SELECT title || ' against ' || reference || coalesce(', ' || nullif(layer_title, 'surface'), '') AS item,
    variable, reference, model, lead_day, value, low, high, n, recipe, note,
    CASE metric WHEN 'rmse' THEN written_unit ELSE 'km' END AS unit,
    CASE metric WHEN 'rmse' THEN 'RMSE' ELSE 'Separation' END || coalesce(' (' || unit || ')', '') AS label
FROM (SELECT * EXCLUDE (unit) FROM shown_errors)
WHERE lead_day IS NOT NULL AND in_overview AND metric IN ('rmse', 'separation_km')
ORDER BY position, lead_day
