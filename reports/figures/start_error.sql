SELECT shown.variable, shown.reference, layer, lead_day, metric, shown.model, time, value, n
FROM (
    SELECT run_id, layer, lead_day, time, n, unnest(['rmse', 'bias', 'separation_km']) AS metric,
        unnest([rmse, bias, separation_km]) AS value, separation_km IS NOT NULL AS of_particles
    FROM step_metrics WHERE run_id IN ($runs) AND lead_day IS NOT NULL AND n > 0
) JOIN shown USING (run_id)
WHERE value IS NOT NULL AND of_particles = (metric = 'separation_km')
ORDER BY position, time
