WITH best AS (
    SELECT concat(
        string_agg(model, ' and ' ORDER BY model) FILTER (rank = 1),
        CASE WHEN count(*) FILTER (rank = 1) > 1 THEN ' share the first rank' ELSE ' ranks first' END,
        ' by RMSE', CASE WHEN max(setting) IS NULL THEN ' over all variables' END, ', ahead of ' || string_agg(model, ', ' ORDER BY rank, model) FILTER (rank > 1),
        '.', ' ' || max(setting)
    ) AS sentence
    FROM shown_overall WHERE rank IS NOT NULL GROUP BY family, protocol HAVING count(*) > 1
    UNION ALL
    SELECT concat(max(model), ' has no ranked rival.', ' ' || max(setting))
    FROM shown_overall WHERE rank IS NOT NULL GROUP BY family, protocol HAVING count(*) = 1
    UNION ALL
    SELECT string_agg(DISTINCT model, ', ' ORDER BY model)
        || ': no overall rank. ' || coalesce(note, 'That takes two models on a common sample.')
    FROM shown LEFT JOIN shown_overall USING (model)
    WHERE model NOT IN (SELECT model FROM shown_overall WHERE rank IS NOT NULL) GROUP BY note
), changed AS (
    -- Each version of a model against an earlier one; where there is none, every pair.
    SELECT count(*) FILTER (verdict IN ('better', 'worse', 'no clear change')) AS tested, concat(
        comparison, ':',
        CASE WHEN tested > 0 THEN format(' the error is clearly lower in {} of {} cases, and clearly higher in {}{}.',
            count(*) FILTER (verdict = 'better'), tested, count(*) FILTER (verdict = 'worse'),
            coalesce(' (' || string_agg(DISTINCT title, ', ' ORDER BY title) FILTER (verdict = 'worse') || ')', '')
        ) END,
        ' ' || nullif(count(*) - tested, 0) || ' of all ' || count(*) || ' cases could not be tested.'
    ) AS sentence, regexp_extract_all(comparison, '(?:^| against )([^@ ]+)', 1) AS names
    FROM shown_verdicts WHERE coalesce(metric, 'rmse') IN ('rmse', 'separation_km') GROUP BY comparison
    QUALIFY names[1] = names[2] OR NOT bool_or(names[1] = names[2]) OVER ()
), signs AS (
    SELECT run_id, 'findings about the inputs' AS sign FROM findings
    UNION ALL
    SELECT run_id, 'a higher RMSE than ' || baseline || CASE WHEN is_forecast THEN ' on some lead day' ELSE '' END
    FROM shown_skill WHERE metric = 'rmse' AND value > baseline_value
    UNION ALL
    SELECT run_id, 'a negative correlation with the reference' FROM shown_scores WHERE metric = 'r' AND value < 0
    UNION ALL
    SELECT run_id, 'an RMSE above the reference''s own standard deviation'
    FROM shown_scores WHERE metric = 'nse' AND pooled < 0
), suspect AS (
    SELECT string_agg(model, ', ' ORDER BY model) || ' '
        || CASE WHEN count(*) > 1 THEN 'have ' ELSE 'has ' END || sign || ', for ' || cases || '.' AS sentence
    FROM (
        SELECT model, sign, list(DISTINCT title ORDER BY title) AS titles,
            array_to_string(titles[:5], ', ') || CASE WHEN len(titles) > 5
                THEN format(' and {} more', len(titles) - 5) ELSE '' END AS cases
        FROM signs JOIN shown USING (run_id) GROUP BY model, sign
    ) GROUP BY sign, cases
)
SELECT topic, sentence FROM (
    SELECT 1 AS place, 'Best' AS topic, sentence FROM best
    UNION ALL SELECT 2, 'Changed', sentence FROM changed
    UNION ALL SELECT 3, 'Suspect', sentence FROM suspect
    UNION ALL SELECT 3, 'Suspect', 'No run has a finding, a negative correlation, an RMSE above '
        || 'the reference''s standard deviation, or a loss to a baseline that was scored.'
    WHERE NOT EXISTS (FROM suspect) AND EXISTS (FROM shown)
) ORDER BY place, sentence
