-- Bins of 10 m at the top, of 25 m from 50 m, of 100 m from 300 m, and of 250 m from 1,000 m.
WITH binned AS (
    SELECT run_id, lead_day, depth, error, stands_for,
        CASE WHEN depth < 50 THEN 10 WHEN depth < 300 THEN 25 WHEN depth < 1000 THEN 100 ELSE 250 END AS thickness,
        (floor(greatest(depth, 0) / thickness) * thickness)::INTEGER AS top
    FROM matchups WHERE run_id IN ($runs)
), bins AS (
    SELECT run_id, lead_day, top, thickness, avg(depth) AS mean_depth, count(*) AS n, avg(error) AS bias,
        sqrt(avg(error * error)) AS rmse, max(stands_for) AS stands_for
    FROM binned GROUP BY run_id, lead_day, top, thickness
    QUALIFY count(*) OVER (PARTITION BY run_id, lead_day) > 1
)
SELECT variable, reference, lead_day, unnest(['bias', 'rmse']) AS metric, model,
    top || ' to ' || (top + thickness) || ' m' AS layer, mean_depth AS depth, unnest([bias, rmse]) AS value,
    NULL::DOUBLE AS low, NULL::DOUBLE AS high, n, 'All match-ups in the bin, pooled' AS recipe,
    'The match-ups are a sample of one in ' || nullif(stands_for, 1) || '.' AS note
FROM bins JOIN shown USING (run_id) ORDER BY position, depth
