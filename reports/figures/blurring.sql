-- Blurred: half the power is lost at over twice the grid's shortest wave, or at every scale.
WITH measured AS (
    SELECT run_id, variable, reference, layer, lead_day, model, position, sample_id,
        max(value) FILTER (metric = 'rmse') AS rmse,
        max(value) FILTER (metric = 'effective_resolution_km') AS km,
        max(value) FILTER (metric = 'variance_ratio') AS variance_ratio
    FROM shown_scores GROUP BY ALL HAVING variance_ratio IS NOT NULL
), judged AS (
    SELECT *, coalesce(km > 0.999 * longest, true) AS fails_throughout,
        CASE WHEN fails_throughout THEN variance_ratio < 0.5 ELSE km > 2 * shortest END AS is_blurred
    FROM measured JOIN (
        SELECT run_id, min(wavelength_km) AS shortest, max(wavelength_km) AS longest
        FROM spectra WHERE run_id IN ($runs) GROUP BY 1
    ) USING (run_id)
)
SELECT variable, reference, layer, lead_day, model, rmse, km AS effective_resolution_km,
    variance_ratio,
    CASE WHEN is_blurred
        THEN concat(
            'Blurred ', CASE WHEN fails_throughout THEN 'at every scale' ELSE 'below ' || round(km)::BIGINT || ' km' END,
            (
                SELECT ', although its RMSE is lower than that of '
                    || string_agg(rival.model, ', ' ORDER BY rival.position)
                FROM judged rival
                WHERE (rival.variable, rival.reference, rival.sample_id, rival.layer, rival.lead_day)
                    IS NOT DISTINCT FROM (own.variable, own.reference, own.sample_id, own.layer, own.lead_day)
                    AND rival.rmse > own.rmse AND 1.25 * rival.km < coalesce(own.km, 'inf')
            )
        )
        ELSE 'Not blurred'
    END AS finding
FROM judged own
QUALIFY lead_day IN (min(lead_day) OVER (PARTITION BY run_id), max(lead_day) OVER (PARTITION BY run_id))
ORDER BY position, lead_day
