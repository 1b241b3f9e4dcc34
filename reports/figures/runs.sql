-- The models' runs, and those of the baselines and second references that they are held against.
WITH listed AS (
    SELECT run_id AS listed_id, 'model' AS role, * EXCLUDE (run_id) FROM shown
    UNION ALL BY NAME
    SELECT DISTINCT ON (yardstick_run_id) yardstick_run_id AS listed_id, role, yardstick AS model,
        shown.* EXCLUDE (run_id, model)
    FROM (FROM yardsticks JOIN shown USING (run_id) SELECT run_id, role, yardstick, yardstick_run_id)
    JOIN shown USING (run_id) ORDER BY position
)
SELECT listed.title AS variable, listed.reference, listed.model, role, written_unit AS unit,
    strftime(runs.period_start, '%Y-%m-%d') AS "from",
    strftime(runs.period_end - INTERVAL 1 SECOND, '%Y-%m-%d') AS "to",
    runs.step, grid, region, weighting AS weights,
    nullif(array_to_string(
        [replace(e.key, '_', ' ') || ': ' || e.value FOR e IN map_entries(details) IF e.key <> 'role'], '; '
    ), '') AS details,
    runs.protocol, runs.sample_id AS sample, run_id AS run,
    strftime(created_at, '%Y-%m-%d %H:%M') AS "stored (UTC)", software_version, command
FROM listed JOIN runs ON run_id = listed_id ORDER BY role <> 'model', position, listed.model
