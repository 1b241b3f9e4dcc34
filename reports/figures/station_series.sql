SELECT paged.variable, paged.reference, s.station, s.layer, s.lead_day, paged.model,
    time, model_value, reference_value,
    -- The first row of each line carries its metrics.
    CASE WHEN row_number() OVER line = 1 THEN concat_ws(', ',
        'RMSE ' || format('{:.3g}', rmse), 'r ' || format('{:.2f}', r), 'KGESS ' || format('{:.2f}', kgess)
    ) END AS summary,
    CASE WHEN summary IS NOT NULL THEN 'The lines are means by ' || coarser_step
        || ', since the record is long. The metrics are by ' || paged.step || '.' END AS note
FROM station_series s JOIN paged_stations paged USING (run_id, station)
JOIN shown_stations m ON m.run_id = s.run_id AND m.station = s.station
    AND m.layer IS NOT DISTINCT FROM s.layer AND m.lead_day IS NOT DISTINCT FROM s.lead_day
WHERE s.run_id IN ($runs) AND model_value IS NOT NULL
WINDOW line AS (PARTITION BY s.run_id, s.station, s.layer, s.lead_day ORDER BY time)
ORDER BY position, time
