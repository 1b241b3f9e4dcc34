SELECT paged.variable, paged.reference, station, layer, lead_day, paged.model, n AS pairs,
    bias, rmse AS "RMSE", written_unit AS unit, r AS correlation, kgess AS "KGE skill score", nse AS "NSE",
    lat AS latitude, lon AS longitude,
    nullif(array_to_string([e.key || ': ' || e.value FOR e IN map_entries(attributes)], ', '), '')
        AS attributes
FROM shown_stations JOIN paged_stations paged USING (run_id, station)
ORDER BY position
