SELECT title AS metric, metric AS id, formula, best, nullif(source, '') AS source
FROM metrics WHERE metric IN (SELECT metric FROM shown_scores) ORDER BY title
