SELECT lead_day, metric, shown.variable, shown.reference, shown.model,
    concat_ws(', ', title, layer_title) || chr(10) || shown.reference || ' (floor: ' || other_reference || ')' AS item,
    times_floor, value, floor, written_unit AS value_unit, n
FROM reference_floors JOIN shown USING (run_id)
LEFT JOIN shown_layers ON shown_layers.run_id = shown.run_id AND layer_scored = layer
WHERE metric IN ('rmse', 'mae') AND times_floor IS NOT NULL AND shown.variable <> 'trajectory'
QUALIFY NOT is_forecast OR dense_rank() OVER (PARTITION BY shown.run_id ORDER BY depth, layer) = 1
ORDER BY min(position) OVER (PARTITION BY shown.variable, shown.reference), depth, other_reference, position
