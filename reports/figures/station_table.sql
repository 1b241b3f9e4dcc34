SELECT shown.variable, shown.reference, layer, lead_day, station, shown.model, n AS pairs, bias,
    rmse AS "RMSE", r AS correlation, kge AS "KGE", nse AS "NSE", lat AS latitude, lon AS longitude
FROM shown_stations JOIN shown USING (run_id) WHERE n > 0
ORDER BY rmse DESC, station, position
