SELECT shown.variable, shown.reference, layer, replace(driver, '_', ' ') || ' of ' || driver_reference AS driver,
    region_set, region, shown.model, driver_value, model_value, reference_value,
    upper(driver[1]) || replace(driver[2:], '_', ' ') || ' (' || driver_unit || ')' AS along
FROM (
    FROM global_relationship_curves
    UNION ALL FROM relationship_curves WHERE region_set <> 'global' AND len([$globe_and_region_sets]) > 1
) JOIN shown USING (run_id)
WHERE run_id IN ($runs) AND region_set IN ($globe_and_region_sets)
    AND model_value + reference_value IS NOT NULL
ORDER BY position, driver_value
