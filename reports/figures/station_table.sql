SELECT shown.variable, shown.reference, layer, lead_day, station, shown.model, n AS pairs, bias,
    rmse AS "RMSE", r AS correlation, kge AS "KGE", nse AS "NSE", lat AS latitude, lon AS longitude
FROM station_metrics JOIN shown USING (run_id) WHERE run_id IN ($runs) AND n > 0
ORDER BY rmse DESC, station, position
