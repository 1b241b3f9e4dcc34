SELECT r.method || ' of ' || r.datasets AS analysis, analysis_id, statistic, term,
    station, lat, lon, height, width, value,
    replace(r.method || ' of ' || replace(r.datasets, ':', ' '), '_', ' ') AS analysis_title,
    concat_ws(', ',
        strftime(period_start, '%Y-%m-%d') || ' to ' || strftime(period_end - INTERVAL 1 SECOND, '%Y-%m-%d'),
        'by ' || step, nullif(regexp_replace(replace(parameters, '_', ' '), '[{}":]', '', 'g'), '')
    ) AS analysis_id_title,
    replace(replace(term, ':', ' '), '_', ' ') AS term_title, r.datasets, units, step
FROM analysis_results r JOIN analyses USING (analysis_id)
WHERE time IS NULL AND lat IS NOT NULL AND lon IS NOT NULL
