-- Their ranks, from `ranking`: what `strandline leaderboard` prints.
SELECT shown.*, layer, layer_title, layer_depth AS depth, lead_day, metric, rank, value, low, high, n, lost, note,
    reversal, is_baseline
FROM ranking JOIN shown ON shown.model = concat_ws('@', ranking.model, nullif(version, ''))
    AND (shown.variable, reference_name, shown.reference_version, shown.protocol)
        = (ranking.variable, ranking.reference, ranking.reference_version, ranking.protocol)
LEFT JOIN shown_layers ON shown_layers.run_id = shown.run_id AND layer_scored = layer
