-- Their errors, on the sample that the models share where the ranking has it, else on their own.
SELECT s.* EXCLUDE (value, n), coalesce(r.value, s.value) AS value, low, high,
    CASE WHEN r.value IS NULL THEN s.n ELSE r.n END AS n,
    CASE
        WHEN own_sample IS NULL THEN NULL
        WHEN r.value IS NOT NULL
            THEN 'In this figure, the ranked models are cut to the sample that they share. '
                || 'So a value can differ from that in a figure of each model''s whole sample.'
        WHEN s.metric IN ('rmse', 'separation_km')
            THEN s.model || ' is shown on its own sample, so it cannot be compared with the others.'
        ELSE own_sample
    END AS note
FROM shown_scores s LEFT JOIN shown_ranks r ON (s.run_id, s.layer, s.lead_day, s.metric)
    IS NOT DISTINCT FROM (r.run_id, r.layer, r.lead_day, r.metric)
WHERE s.metric IN ('rmse', 'bias', 'mae', 'separation_km')
