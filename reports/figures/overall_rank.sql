SELECT DISTINCT concat_ws('. ', family, setting) AS among, model, rank, relative_score AS value, note
FROM shown_overall ORDER BY rank NULLS LAST, value DESC
