SELECT variable, reference, layer, metric, model, lead_day, value, n,
    NULL::DOUBLE AS low, NULL::DOUBLE AS high, recipe, own_sample AS note
FROM shown_scores
WHERE lead_day IS NOT NULL AND metric IN (
    'acc', 'crps', 'crps_fair', 'spread_skill', 'csi', 'ets', 'brier', 'within_uncertainty',
    'effective_resolution_km', 'skilful_resolution_km', 'variance_ratio'
)
ORDER BY position, lead_day
