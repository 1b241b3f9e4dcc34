-- A row for each option or convention. Of one that is set by variable, each run has its own part.
WITH given AS (
    SELECT run_id, variable, key, value FROM runs, json_each(options) WHERE key <> 'conventions'
    UNION ALL
    SELECT run_id, variable, key, value FROM runs, json_each(options, '$$.conventions')
), written AS (
    SELECT run_id, replace(key, '_', ' ') AS option,
        coalesce(value -> ('/' || variable), value)::VARCHAR
            .regexp_replace('\[(-?[\d.]+),(-?[\d.]+)\]', '\1 to \2', 'g')
            .replace('":', ': ').regexp_replace('[][{}"]', '', 'g').replace(',', ', ') AS setting
    FROM given
    WHERE key NOT IN ('bins', 'units', 'events', 'uncertainty') OR json_exists(value, '/' || variable)
)
SELECT option, setting, string_agg(DISTINCT reference, ', ' ORDER BY reference) AS against,
    CASE WHEN count(DISTINCT title) > 4 THEN count(DISTINCT title) || ' variables'
        ELSE string_agg(DISTINCT title, ', ' ORDER BY title) END AS "for"
FROM written JOIN shown USING (run_id) GROUP BY option, setting ORDER BY option, setting
