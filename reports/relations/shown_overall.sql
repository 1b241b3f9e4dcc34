-- The overall ranks. A board is of one family of models, and of one set of options.
SELECT family, protocol, concat_ws('@', model, nullif(version, '')) AS model, rank, relative_score, note,
    max(nullif(regexp_extract(note, '^(Of the runs with .*?\.)(?: |$)', 1), '')) OVER (PARTITION BY family, protocol) AS setting
FROM ranking WHERE variable = 'overall'
