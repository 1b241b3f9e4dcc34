-- The rows of their stations, read once for all the figures of stations.
FROM station_metrics WHERE run_id IN ($runs)
