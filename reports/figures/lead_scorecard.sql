SELECT comparison, reference, metric, concat_ws(chr(10), title, layer_title) AS item, variable,
    lead_day AS day, a, b, value_unit, difference AS value, change, low, high, detectable,
    change AS shade,
    verdict, n, note
FROM shown_verdicts WHERE lead_day IS NOT NULL AND metric IN ('rmse', 'mae', 'separation_km')
ORDER BY position, depth, lead_day
