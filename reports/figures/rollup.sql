WITH tree AS MATERIALIZED (FROM rollup), counted AS (
    SELECT suite, tree.model AS name, version, shown.model, tree.position, n
    FROM tree JOIN shown USING (run_id)
    JOIN (SELECT run_id, max(n) AS n FROM scores GROUP BY ALL) USING (run_id)
), labels AS (
    SELECT suite, name, version, any_value(model) AS label FROM counted GROUP BY ALL
), leaves AS (
    SELECT suite, name, version, category, title, reference, n
    FROM counted JOIN (SELECT * RENAME (model AS name) FROM tree WHERE reference IS NOT NULL)
        USING (suite, name, version, position)
)
SELECT suite, down_to, label AS model,
    CASE
        WHEN category IS NULL THEN 'ALL'
        WHEN title IS NULL THEN upper(category)
        ELSE title || coalesce(': ' || reference, '')
    END AS item, score AS value, score AS shade, coverage,
    (
        SELECT sum(n)::BIGINT FROM leaves
        WHERE (suite, name, version) = (tree.suite, tree.model, tree.version)
            AND category = coalesce(tree.category, category) AND title = coalesce(tree.title, title)
            AND reference = coalesce(tree.reference, reference)
    ) AS n
FROM tree JOIN (SELECT * RENAME (name AS model) FROM labels) USING (suite, model, version),
    (VALUES ('variables'), ('references')) depths(down_to)
WHERE reference IS NULL OR down_to = 'references'
ORDER BY position, category NULLS FIRST, title NULLS FIRST, reference NULLS FIRST,
    list_position([$models], label)
