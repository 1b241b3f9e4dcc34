SELECT shown.model, string_agg(DISTINCT title, ', ' ORDER BY title) AS variables,
    shown.reference AS against, replace(findings.kind, '_', ' ') AS kind, message, remedy
FROM findings JOIN shown USING (run_id) GROUP BY ALL ORDER BY min(position), message
