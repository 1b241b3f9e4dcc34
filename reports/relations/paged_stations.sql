-- The runs of the stations that have a page: those with the most pairs.
WITH chosen AS (
    SELECT shown.variable, shown.reference, station
    FROM shown_stations JOIN shown USING (run_id) WHERE n > 0
    GROUP BY shown.variable, shown.reference, station
    QUALIFY row_number() OVER (
        PARTITION BY shown.variable, shown.reference ORDER BY max(n) DESC, station
    ) <= $station_pages
)
SELECT * FROM shown JOIN chosen USING (variable, reference)
