SELECT first || ' against ' || second AS comparison, shown.variable, shown.reference, layer, split, part,
    split || ': ' || part AS item, share_of_change, share_of_sample, rmse_a, rmse_b,
    written_unit AS value_unit
FROM sources_of_change s JOIN shown ON shown.model = first
    AND (shown.variable, reference_name, shown.reference_version, shown.protocol)
        = (s.variable, s.reference, s.reference_version, s.protocol)
WHERE $with_sources
QUALIFY row_number() OVER (
    PARTITION BY comparison, run_id, layer, split ORDER BY share_of_change DESC, part
) <= 5
ORDER BY split, share_of_change DESC
