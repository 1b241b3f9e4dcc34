SELECT metric, lead_day, item, variable, reference, model, value, value_unit, n, value AS shade,
    recipe, own_sample AS note
FROM shown_scores WHERE in_overview AND lowest IS NOT NULL AND highest IS NOT NULL AND best IS NOT NULL
ORDER BY list_position([$models], model), place
