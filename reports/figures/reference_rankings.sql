-- Each variable that ranks two models or more against two references or more.
WITH contests AS (
    SELECT * FROM shown_ranks WHERE rank IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY variable, reference, layer, lead_day) > 1
), levels AS (
    SELECT title, layer_title, lead_day, min(depth) AS depth, min(position) AS position,
        string_agg(DISTINCT reference_name, ', ' ORDER BY reference_name) AS compared,
        string_agg(DISTINCT reversal, ' ' ORDER BY reversal) AS reversals
    FROM contests GROUP BY ALL HAVING count(DISTINCT reference_name) > 1
)
SELECT concat_ws(', ', title, layer_title) AS quantity, compared AS "references",
    nullif(array_to_string(list(lead_day ORDER BY lead_day) FILTER (lead_day IS NOT NULL), ', '), '')
        AS "lead days",
    coalesce('The ranking depends on the reference. ' || reversals, 'No reference reverses a clear order.')
        AS finding
FROM levels GROUP BY title, layer_title, compared, reversals
ORDER BY reversals IS NULL, min(position), min(depth), min(lead_day)
