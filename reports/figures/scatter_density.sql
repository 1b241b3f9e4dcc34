-- At stations, every stored pair; on a grid, each cell's time means. At moving observations, the
-- match-ups of a simulation or of a forecast's first lead day.
WITH pairs AS NOT MATERIALIZED (
    SELECT run_id, layer, lead_day, model_value, reference_value
    FROM station_series WHERE run_id IN ($runs) AND model_value + reference_value IS NOT NULL
    UNION ALL
    SELECT run_id, layer, lead_day, model_mean, reference_mean
    FROM cell_metrics WHERE run_id IN ($runs) AND n > 0 AND lead_day IS NULL
    UNION ALL
    SELECT run_id, layer, lead_day, model_value, reference_value
    FROM matchups WHERE run_id IN ($runs) AND coalesce(lead_day, 1) = 1
), extremes AS (
    SELECT run_id, min(least(model_value, reference_value)) AS least_value,
        max(greatest(model_value, reference_value)) AS greatest_value
    FROM pairs GROUP BY run_id
), ranges AS (
    SELECT run_id, position, min(least_value) OVER models AS low,
        (max(greatest_value) OVER models - low) / 40 AS size
    FROM extremes JOIN shown USING (run_id) WINDOW models AS (PARTITION BY variable, reference)
), boxes AS (
    SELECT position, layer, lead_day, count(*) AS n,
        least(floor((reference_value - low) / size), 39)::INTEGER AS across,
        least(floor((model_value - low) / size), 39)::INTEGER AS up
    FROM pairs JOIN ranges USING (run_id) WHERE size > 0 GROUP BY ALL
)
SELECT variable, reference, layer, lead_day, model, low, size,
    low + size * across AS reference_from, low + size * up AS model_from, n,
    'The pairs are means by ' || coarser_step || ', since the record is long.' AS note
FROM boxes JOIN ranges USING (position) JOIN shown USING (position) ORDER BY across, up
