-- The runs in view, under the names that the page gives them.
SELECT run_id, named.model, named.reference, variable, named.title, unit,
    nullif(written_unit, '') AS written_unit, kind, is_forecast,
    runs.reference AS reference_name, reference_version, protocol,
    step, sample_id, period_start, period_end, position,
    nullif(details['series_step'], step) AS coarser_step,  -- that of a long record in station_series
    CASE
        WHEN kind <> 'grid' THEN kind || ' count equally'
        WHEN weights = 'none' THEN 'cells count equally'
        WHEN weights = 'mass' THEN 'cells weigh by area times the size of the reference''s mean'
        WHEN (options ->> '$$.conventions.cell_weights') = 'cosine' THEN 'cells weigh by the cosine of latitude'
        ELSE 'cells weigh by area'
    END AS weighting,
    NOT is_forecast AND kind <> 'observations'
        AND (options ->> 'time_weights') IS DISTINCT FROM 'equal' AS steps_weigh_by_length
FROM runs JOIN $named_runs named(run_id, model, reference, title, written_unit, position) USING (run_id)
