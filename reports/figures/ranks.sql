SELECT variable, reference, layer, lead_day, metric, model, rank, value, low, high, n, lost, note,
    is_baseline
FROM shown_ranks ORDER BY rank NULLS LAST, value
