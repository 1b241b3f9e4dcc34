-- In bands of one cell, or of 1° on a finer grid. A layer reaches halfway to its neighbours.
WITH bands AS (
    SELECT run_id, lead_day, depth, avg(lat) AS lat, sum(n)::BIGINT AS n,
        min(cells.lat - coalesce(height, 1) / 2) AS south, max(cells.lat + coalesce(height, 1) / 2) AS north,
        sum(place_weight * time_weight * bias) / sum(place_weight * time_weight) AS bias,
        sqrt(sum(place_weight * time_weight * mse) / sum(place_weight * time_weight)) AS rmse
    FROM cell_metrics cells WHERE run_id IN ($runs) AND depth IS NOT NULL AND n > 0 AND place_weight > 0
    GROUP BY run_id, lead_day, depth, floor(cells.lat)
), layers AS (
    SELECT run_id, lead_day AS day, depth, lag(depth) OVER down AS above, lead(depth) OVER down AS below,
        greatest(0, coalesce(depth + above, 3 * depth - below) / 2) AS top,
        coalesce(depth + below, 3 * depth - above) / 2 AS bottom
    FROM (SELECT DISTINCT run_id, lead_day, depth FROM bands)
    WINDOW down AS (PARTITION BY run_id, lead_day ORDER BY depth) QUALIFY bottom IS NOT NULL
)
SELECT variable, reference, lead_day, unnest(['bias', 'rmse']) AS metric, model, lat, south, north,
    depth, top, bottom, unnest([bias, rmse]) AS value, n
FROM bands JOIN layers USING (run_id, depth) JOIN shown USING (run_id)
WHERE lead_day IS NOT DISTINCT FROM day ORDER BY position, depth, lat
