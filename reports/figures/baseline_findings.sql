WITH judged AS (
    SELECT *, CASE WHEN beats THEN 'Beats' WHEN value = baseline_value THEN 'Equals' ELSE 'Loses to' END AS verb
    FROM shown_skill WHERE metric = CASE variable WHEN 'trajectory' THEN 'separation_km' ELSE 'rmse' END
), of_simulations AS (
    SELECT run_id, layer_title, depth, verb, verb || ' ' || string_agg(
        format('{} (RMSE {:.3g} against {:.3g})', baseline, value, baseline_value), ', ' ORDER BY skill
    ) || '.' AS sentence
    FROM judged WHERE lead_day IS NULL GROUP BY run_id, layer_title, depth, verb
), stretches AS (
    -- Consecutive lead days with one outcome.
    SELECT run_id, layer_title, depth, baseline, verb, stretch, min(lead_day) AS first, count(*) AS days,
        concat_ws(' to ', first, nullif(max(lead_day), first)) AS written
    FROM (
        SELECT *, lead_day - row_number() OVER (
            PARTITION BY run_id, layer, baseline, verb ORDER BY lead_day
        ) AS stretch
        FROM judged WHERE lead_day IS NOT NULL
    ) GROUP BY run_id, layer_title, depth, baseline, verb, stretch
), of_forecasts AS (
    SELECT run_id, layer_title, depth, baseline, verb, format(
        '{} {} on lead {} {}.', verb, baseline, CASE WHEN sum(days) > 1 THEN 'days' ELSE 'day' END,
        string_agg(written, ', ' ORDER BY first)
    ) AS sentence
    FROM stretches GROUP BY run_id, layer_title, depth, baseline, verb
)
SELECT CASE WHEN bool_and(verb = 'Beats') THEN 'Wins' ELSE 'Loses' END AS outcome,
    model, concat_ws(', ', title, layer_title) AS quantity, reference AS against,
    string_agg(sentence, ' ' ORDER BY verb DESC) AS finding
FROM (FROM of_simulations UNION ALL BY NAME FROM of_forecasts) JOIN shown USING (run_id)
GROUP BY model, quantity, against, baseline, is_forecast, position, depth
ORDER BY is_forecast, list_position([$models], model), position, depth, baseline
