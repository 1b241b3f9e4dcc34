-- From weighted means over the places where the correlation is defined.
WITH places AS (
    SELECT run_id, layer, lead_day, n, place_weight, r, model_sd, reference_sd
    FROM cell_metrics WHERE run_id IN ($runs)
    UNION ALL
    SELECT run_id, layer, lead_day, n, place_weight, r, model_sd, reference_sd
    FROM shown_stations
), means AS (
    SELECT run_id, layer, lead_day, sum(n)::BIGINT AS n,
        sum(place_weight * r) / nullif(sum(place_weight), 0) AS correlation,
        sum(place_weight * model_sd) / nullif(sum(place_weight * reference_sd), 0) AS sd_ratio
    FROM places WHERE r IS NOT NULL GROUP BY ALL
)
SELECT variable, reference, layer, lead_day, model, correlation, sd_ratio, n,
    sd_ratio * correlation AS x, sd_ratio * sqrt(greatest(0, 1 - correlation * correlation)) AS y
FROM means JOIN shown USING (run_id) WHERE sd_ratio IS NOT NULL ORDER BY position
