-- Their verdicts, from `verdicts`: what `strandline compare` prints for each pair of models.
SELECT shown.*, first || ' against ' || second AS comparison, layer, layer_title,
    layer_depth AS depth, lead_day, metric, a, b, difference, verdict, n, note,
    CASE WHEN metric IN ('rmse', 'mae', 'abs_bias', 'separation_km') THEN written_unit END AS value_unit,
    -- Of the second model's value; positive is larger.
    100 * difference / nullif(abs(b), 0) AS change,
    100 * low / nullif(abs(b), 0) AS low, 100 * high / nullif(abs(b), 0) AS high,
    100 * detectable / nullif(abs(b), 0) AS detectable
FROM verdicts JOIN shown ON shown.model = first
    AND (shown.variable, reference_name, shown.reference_version, shown.protocol)
        = (verdicts.variable, verdicts.reference, verdicts.reference_version, verdicts.protocol)
LEFT JOIN shown_layers ON shown_layers.run_id = shown.run_id AND layer_scored = layer
