-- Every version of the models in view, also those that the rest of the report leaves out.
WITH families AS (
    SELECT DISTINCT runs.model, variable, runs.reference, runs.reference_version, runs.protocol,
        shown.reference AS reference_label
    FROM runs JOIN shown USING (run_id, variable)
)
SELECT variable, reference_label AS reference, layer, lead_day, metric, runs.model AS name,
    runs.version, value, n, runs.sample_id,
    array_to_string([e.key || '=' || e.value FOR e IN map_entries(tags)], ', ') AS tags
FROM runs JOIN families USING (model, variable, reference, reference_version, protocol)
JOIN scores USING (run_id, variable)
WHERE metric IN ($metrics) AND value IS NOT NULL
QUALIFY count(*) OVER (PARTITION BY name, variable, reference_label, layer, lead_day, metric) > 1
ORDER BY ingested_at
