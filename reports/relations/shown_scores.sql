-- Their defined scores. An item is what models compete on, and `place` orders the items.
SELECT shown.*, layer, layer_title, depth, lead_day, metric, metrics.title AS metric_title,
    value, mean, pooled, n, n_points, best, lowest, highest,
    CASE metrics.unit
        WHEN 'variable' THEN written_unit
        WHEN 'squared' THEN '(' || written_unit || ')²'
        WHEN 'percent' THEN '%'
    END AS value_unit,
    shown.title || chr(10) || concat_ws(', ', layer_title, shown.reference) AS item,
    (min(position) OVER (PARTITION BY shown.variable, shown.reference), depth, layer) AS place,
    -- The overview has only the top layer of a forecast.
    NOT is_forecast OR dense_rank() OVER (PARTITION BY shown.run_id ORDER BY depth, layer) = 1 AS in_overview,
    -- Standard deviations nearer to the best value than the mean model of the same sample.
    CASE WHEN stddev_pop(abs(value - best)) OVER rivals > $rounding * max(abs(value)) OVER rivals
        THEN (avg(abs(value - best)) OVER rivals - abs(value - best))
            / stddev_pop(abs(value - best)) OVER rivals
    END AS standing,
    CASE WHEN count(DISTINCT shown.sample_id) OVER (PARTITION BY shown.variable, shown.reference) > 1
        THEN 'In this figure, each value is on its model''s own whole sample, and those differ. '
            || 'Compare the models by their ranks, which use the sample that they share.'
    END AS own_sample,
    -- How the number is made, in words.
    CASE kind WHEN 'grid' THEN 'cell' WHEN 'stations' THEN 'station' ELSE 'observation' END AS noun,
    CASE WHEN is_forecast THEN 'start' ELSE 'time step' END AS moment,
    CASE
        WHEN metric IN ('n', 'missing', 'hits', 'misses', 'false_alarms', 'correct_negatives')
            THEN 'Counted, with no weights.'
        WHEN metric = 'separation_km' THEN 'The mean over the particles of each start, then over the starts.'
        WHEN metric = 'variance_ratio' OR metric LIKE '%resolution_km'
            THEN format('From the land-free segments of each {}''s fields, then combined over the {}s.', moment, moment)
        WHEN metric LIKE 'iiee%' THEN format('The area of those cells, for each {}. Then the plain mean over the {}s.', moment, moment)
        WHEN metric = 'spatial_score' THEN format('From the two maps of time means; {}.', weighting)
        WHEN scores.aggregation = 'pooled' THEN format('From all pairs as one sample; {}{}.', weighting,
            CASE WHEN steps_weigh_by_length THEN ', and steps weigh by their length' ELSE '' END)
        WHEN ((is_forecast AND kind = 'grid') OR kind = 'observations' OR metric = 'missing_fraction')
            AND metric NOT IN ($whole_series_metrics)
            THEN format('Found across the {}s for each {}, where {}. Then the plain {} over the {}s.',
                noun, moment, weighting, scores.aggregation, moment)
        ELSE format('Found along {} for each {}{}. Then the {} over the {}s; {}.',
            CASE WHEN is_forecast THEN 'the starts' ELSE 'time' END, noun,
            CASE WHEN steps_weigh_by_length THEN ', where steps weigh by their length' ELSE '' END,
            scores.aggregation, noun,
            CASE scores.aggregation WHEN 'median' THEN noun || 's count equally' ELSE weighting END)
    END AS recipe
FROM scores JOIN shown USING (run_id) JOIN metrics USING (metric)
LEFT JOIN shown_layers ON shown_layers.run_id = shown.run_id AND layer_scored = layer
WHERE value IS NOT NULL
    -- A forecast's one row over all lead days is no simulation's.
    AND NOT (is_forecast AND lead_day IS NULL)
    -- Particles have one metric.
    AND (metric = 'separation_km' OR shown.run_id NOT IN (
        SELECT run_id FROM scores WHERE metric = 'separation_km' AND value IS NOT NULL
    ))
WINDOW rivals AS (
    PARTITION BY shown.variable, shown.reference, shown.sample_id, layer, lead_day, metric
)
