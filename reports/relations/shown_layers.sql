-- Each run's layers: the depth by which they are ordered, and a name that tells that depth.
SELECT run_id, scores.layer AS layer_scored, max(depth) AS layer_depth,
    any_value(coalesce(named.title, scores.layer)) AS layer_title
FROM scores JOIN shown USING (run_id)
LEFT JOIN $layer_titles named(variable, reference, layer, title)
    ON (named.variable, named.reference, named.layer) = (shown.variable, shown.reference, scores.layer)
GROUP BY ALL
