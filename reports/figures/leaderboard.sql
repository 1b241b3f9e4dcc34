-- Each error as a percentage of the smallest in its row.
SELECT lead_day, title || chr(10) || concat_ws(', ', layer_title, reference) AS item, variable, reference,
    model, rank, value, low, high, n, lost, is_baseline,
    CASE WHEN metric = 'rmse' THEN written_unit ELSE 'km' END AS value_unit,
    100 / nullif(min(value) OVER (PARTITION BY variable, reference, layer, lead_day), 0) AS factor
FROM shown_ranks WHERE rank IS NOT NULL
QUALIFY count(*) OVER (PARTITION BY variable, reference, layer, lead_day) > 1
    AND (NOT is_forecast OR dense_rank() OVER (PARTITION BY run_id ORDER BY depth, layer) = 1)
ORDER BY min(position) OVER (PARTITION BY variable, reference), depth, position
