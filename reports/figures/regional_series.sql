-- From the stored series of stations. Over 300 steps, consecutive ones are merged.
WITH stations AS MATERIALIZED (
    SELECT row_number() OVER () AS place, run_id, station, lat, lon, NULL::DOUBLE AS height,
        NULL::DOUBLE AS width, any_value(attributes) AS attributes
    FROM shown_stations WHERE lead_day IS NULL GROUP BY run_id, station, lat, lon
), members AS (
    $regions_of_stations
), steps AS (
    SELECT run_id, layer, region_set, region, time, count(*) AS n,
        sum(model_value) AS model_sum, sum(reference_value) AS reference_sum,
        (row_number() OVER (line ORDER BY time) - 1) // (1 + (count(*) OVER line - 1) // 300) AS part
    FROM station_series JOIN stations USING (run_id, station) JOIN members USING (place)
    WHERE run_id IN ($runs) AND region_set IN ($region_sets) AND region_set <> 'global'
        AND model_value + reference_value IS NOT NULL
    GROUP BY run_id, layer, region_set, region, time
    WINDOW line AS (PARTITION BY run_id, layer, region_set, region)
)
SELECT variable, reference, layer, region_set, region, model, min(time) AS time,
    sum(model_sum) / sum(n) AS model_value, sum(reference_sum) / sum(n) AS reference_value, sum(n)::BIGINT AS n
FROM steps JOIN shown USING (run_id)
GROUP BY variable, reference, layer, region_set, region, model, position, part
ORDER BY position, time
