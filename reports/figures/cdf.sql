-- Of over 200 places, 200 evenly spaced in rank.
WITH sorted AS (
    SELECT position, layer, lead_day, metric, count(*) AS places, list_sort(list(value)) AS ordered,
        [ceil(k * places / least(places, 200))::BIGINT FOR k IN range(1, least(places, 200) + 1)] AS ranks
    FROM place_values WHERE value IS NOT NULL GROUP BY position, layer, lead_day, metric HAVING places > 1
)
SELECT variable, reference, layer, lead_day, metric, model,
    unnest(list_select(ordered, ranks)) AS value, unnest(ranks) / places AS share, places
FROM sorted JOIN shown USING (position) ORDER BY position, share
