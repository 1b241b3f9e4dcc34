-- One row for each run, cell or station, and metric that is mapped. `position` stands for the run.
SELECT position, layer, lead_day, NULL::VARCHAR AS station, lat, lon, height, width, n,
    $cell_values
FROM cell_metrics JOIN shown USING (run_id) WHERE run_id IN ($runs)
UNION ALL
SELECT position, layer, lead_day, station, lat, lon, NULL, NULL, n,
    $station_values
FROM shown_stations JOIN shown USING (run_id)
