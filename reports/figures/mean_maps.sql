SELECT variable, reference, layer, lead_day, model,
    unnest(['model', 'reference', 'bias']::ENUM('model', 'reference', 'bias')[]) AS side,
    NULL::VARCHAR AS station, lat, lon, height, width, n, unnest([model_mean, reference_mean, bias]) AS value
FROM (
    SELECT position, layer, lead_day, lat, lon, height, width, n, model_mean, reference_mean, bias
    FROM cell_metrics JOIN shown USING (run_id) WHERE run_id IN ($runs) AND $with_means
) JOIN shown_briefly USING (position)
