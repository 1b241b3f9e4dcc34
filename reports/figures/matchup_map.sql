-- Boxes of 2°, or as small as 1/64° where the observations lie close together.
WITH sizes AS (
    SELECT variable, reference,
        pow(2, least(1, greatest(-6, round(log2(1e-9 + greatest(max(lat) - min(lat), max(lon) - min(lon)) / 40))))) AS size
    FROM matchups WHERE run_id IN ($runs) GROUP BY ALL
), boxes AS (
    SELECT run_id, size, (floor(least(lat, 89.999) / size) + 0.5) * size AS middle_lat,
        (floor(lon / size) + 0.5) * size AS middle_lon, count(*) AS n, avg(error) AS bias,
        sqrt(avg(error * error)) AS rmse, max(stands_for) AS stands_for
    FROM matchups JOIN sizes USING (variable, reference) WHERE run_id IN ($runs) GROUP BY ALL
)
SELECT variable, reference, unnest(['bias', 'rmse']) AS metric, model, NULL::VARCHAR AS station,
    middle_lat AS lat, middle_lon AS lon, size AS height, size AS width, n, unnest([bias, rmse]) AS value,
    'The match-ups are a sample of one in ' || nullif(stands_for, 1) || '.' AS note
FROM boxes JOIN shown USING (run_id) ORDER BY position, lat, lon
