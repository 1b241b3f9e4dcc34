SELECT metric, lead_day, item || coalesce(' (' || value_unit || ')', '') AS item,
    variable, reference, model, value, value_unit, n, standing AS shade, recipe, own_sample AS note
FROM shown_scores WHERE in_overview AND best IS NOT NULL
ORDER BY list_position([$models], model), place
