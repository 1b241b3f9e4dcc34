-- A pair that cannot be compared has no metric, and stands with the RMSE.
SELECT comparison, coalesce(metric, 'rmse') AS metric, title || chr(10) || concat_ws(', ', layer_title, reference) AS item,
    variable, reference, a, b, value_unit, change, low, high, detectable, verdict, n, note
FROM shown_verdicts WHERE lead_day IS NULL
ORDER BY position, depth
