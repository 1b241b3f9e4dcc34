SELECT shown.variable, shown.reference, platform, shown.model, n AS pairs, bias, rmse AS "RMSE",
    100 * error_share AS "% of squared error", lat AS latitude, lon AS longitude
FROM platform_metrics JOIN shown USING (run_id) WHERE run_id IN ($runs) AND platform IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY error_share DESC, platform) <= 10
ORDER BY error_share DESC, platform, position
