-- Their skill against each baseline. The overview has only the top layer of a forecast.
SELECT shown.*, baseline, layer, layer_title, depth, lead_day, metric, value, baseline_value, skill, beats, n,
    shown.title || chr(10) || concat_ws(', ', layer_title, shown.reference) AS item,
    (min(position) OVER (PARTITION BY shown.variable, shown.reference), depth, layer) AS place,
    NOT is_forecast OR dense_rank() OVER (PARTITION BY shown.run_id ORDER BY depth, layer) = 1 AS in_overview
FROM skill_scores JOIN shown USING (run_id)
LEFT JOIN shown_layers ON shown_layers.run_id = shown.run_id AND layer_scored = layer
WHERE beats IS NOT NULL AND metric IN ('rmse', 'mae', 'crps', 'separation_km')
    -- Particles have one metric.
    AND (metric = 'separation_km' OR shown.variable <> 'trajectory')
