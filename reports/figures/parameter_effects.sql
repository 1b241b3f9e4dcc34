-- Every version of the models in view, also those that the rest of the report leaves out.
WITH families AS (
    SELECT DISTINCT runs.model, variable, runs.reference, runs.reference_version, runs.protocol,
        runs.sample_id, shown.reference AS reference_label
    FROM runs JOIN shown USING (run_id, variable)
)
SELECT variable, reference_label AS reference, layer, lead_day, metric, model AS name, parameter,
    version, parameter_value, value, explained
FROM parameter_scores
JOIN families USING (model, variable, reference, reference_version, protocol, sample_id)
JOIN (
    SELECT model, variable, reference, reference_version, protocol, sample_id, metric, parameter,
        explained, layer AS its_layer, lead_day AS its_lead_day
    FROM parameter_effects WHERE metric IN ($metrics)
) USING (model, variable, reference, reference_version, protocol, sample_id, metric, parameter)
WHERE layer IS NOT DISTINCT FROM its_layer AND lead_day IS NOT DISTINCT FROM its_lead_day
ORDER BY explained DESC, parameter, parameter_value
