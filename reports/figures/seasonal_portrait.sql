SELECT sliced.region, metric,
    concat_ws(', ', shown.title, 'lead day ' || lead_day) || chr(10) || concat_ws(', ', layer_title, shown.reference) AS item,
    shown.variable, shown.reference, shown.model, season, value, n,
    CASE metrics.unit WHEN 'variable' THEN written_unit WHEN 'percent' THEN '%' END AS value_unit,
    season IN ('MAM', 'SON') AS is_right, season IN ('JJA', 'SON') AS is_lower,
    CASE WHEN stddev_pop(abs(value - best)) OVER line > $rounding * max(abs(value)) OVER line
        THEN (avg(abs(value - best)) OVER line - abs(value - best))
            / stddev_pop(abs(value - best)) OVER line
    END AS shade
FROM sliced_scores sliced JOIN shown USING (run_id) JOIN metrics USING (metric)
LEFT JOIN shown_layers ON shown_layers.run_id = shown.run_id AND layer_scored = layer
WHERE sliced.run_id IN ($runs) AND metric IN ($few_metrics) AND value IS NOT NULL
    AND region_set IN ($region_sets) AND region_set IN ('global', 'latitude')
    AND season IN ('DJF', 'MAM', 'JJA', 'SON')
WINDOW line AS (
    PARTITION BY sliced.region, metric, shown.variable, shown.reference, shown.sample_id, layer, lead_day
)
QUALIFY lead_day IS NOT DISTINCT FROM min(lead_day) OVER (PARTITION BY sliced.run_id)
ORDER BY list_position([$models], shown.model), position, depth
