"""Metrics and scores that follow from the stored statistics. A zero divisor gives NULL."""

from functools import partial

from strandline.metrics.declaration import Metric

GUPTA = "Gupta et al. (2009), J. Hydrol. 377"
ILAMB = "Collier et al. (2018), JAMES 10"


def over(numerator: str, denominator: str) -> str:
    return f"(({numerator}) / nullif({denominator}, 0))"


def distance_from_one(*parts: str) -> str:
    return f"1 - sqrt({' + '.join(f'(({part}) - 1) * (({part}) - 1)' for part in parts)})"


def closeness(difference: str, scale: str) -> str:
    return f"exp(-{over(f'abs({difference})', scale)})"


def log_of_positive(value: str) -> str:
    return f"ln(CASE WHEN {value} > 0 THEN {value} END)"


ALPHA = "{sd_ratio}"
BETA = over("model_mean", "reference_mean")
SLOPE = f"abs(r * {ALPHA})"
OVERALL_WEIGHTS = {"bias": 1, "rmse": 2, "phase": 1, "iav": 1, "spatial": 1}
# A map with no time, or one mean over a year or more, has no variation to scale its bias by.
BIAS_SCALE = "CASE WHEN n = 1 AND time_weight >= 360 THEN abs(reference_mean) ELSE reference_sd END"
OVERALL = "CASE WHEN {} > 0 THEN ({}) / ({}) END".format(
    BIAS_SCALE,
    " + ".join(f"{w} * coalesce({{{name}_score}}, 0)" for name, w in OVERALL_WEIGHTS.items()),
    " + ".join(
        f"{w} * ({{{name}_score}} IS NOT NULL)::INTEGER" for name, w in OVERALL_WEIGHTS.items()
    ),
)

error = partial(Metric, best=0, lowest=0, aggregation="pooled", unit="variable")
relative_error = partial(Metric, best=0, lowest=0)
efficiency = partial(Metric, best=1, highest=1)
score = partial(Metric, best=1, lowest=0, highest=1, aggregation="mean", source=ILAMB)

# fmt: off
OF_SUMS = (
    Metric("n", "Pairs", "count of pairs", sql="n", lowest=0, aggregation="pooled"),
    error("bias", "Bias", "μe", sql="bias", lowest=None),
    error("mae", "Mean absolute error", "μ|e|", sql="mae"),
    error("mse", "Mean squared error", "μ(e²)", unit="squared",
          sql="bias * bias + ubrmse * ubrmse"),
    error("rmse", "Root mean squared error", "√mse", sql="sqrt({mse})"),
    error("ubrmse", "Unbiased RMSE", "σe", sql="ubrmse"),
    relative_error("rss", "Residual sum of squares", "Σe²", sql="n * {mse}", unit="squared"),
    relative_error("nrmse", "RMSE over the mean", "rmse/|μo|",
                   sql=over("{rmse}", "abs(reference_mean)")),
    relative_error("rsr", "RMSE over the deviation", "rmse/σo", sql=over("{rmse}", "reference_sd"),
                   source="Moriasi et al. (2007), Trans. ASABE 50"),
    relative_error("nmae", "Normalised absolute error", "Σ|e|/Σ|o|",
                   sql=over("mae", "reference_mean + 2 * reference_negative_mean")),
    Metric("pbias", "Percent bias", "100·μe/|μo|", best=0, aggregation="pooled", unit="percent",
           sql=over("100 * bias", "abs(reference_mean)")),
    error("apbias", "Absolute percent bias", "|pbias|", sql="abs({pbias})", unit="percent"),
    efficiency("r", "Correlation", "cov(s,o)/(σs·σo)", sql="r", lowest=-1, aggregation="mean"),
    efficiency("r2", "Squared correlation", "r²", sql="r * r", lowest=0, aggregation="mean"),
    efficiency("br2", "Slope-weighted r²", "r²·min(b, 1/b), b = |r·σs/σo|", lowest=0,
               sql=f"r * r * CASE WHEN {SLOPE} <= 1 THEN {SLOPE} ELSE 1 / {SLOPE} END",
               source="Krause et al. (2005), Adv. Geosci. 5"),
    Metric("sd_ratio", "Ratio of deviations", "α = σs/σo", best=1, lowest=0,
           sql=over("model_sd", "reference_sd")),
    Metric("kge_beta", "Ratio of means", "β = μs/μo", sql=BETA, best=1, source=GUPTA),
    Metric("rv", "Relative variability", "α − 1", sql=f"{ALPHA} - 1", best=0, lowest=-1),
    Metric("cv_ratio", "Ratio of variation", "γ = α/β, β = μs/μo", sql=over(ALPHA, BETA), best=1),
    Metric("pc_max", "Relative error of the maximum", "(max s − max o)/|max o|", best=0,
           sql=over("model_max - reference_max", "abs(reference_max)")),
    Metric("pc_min", "Relative error of the minimum", "(min s − min o)/|min o|", best=0,
           sql=over("model_min - reference_min", "abs(reference_min)")),
    Metric("pc_ampli", "Relative error of the range", "range s/range o − 1", best=0, lowest=-1,
           sql="CASE WHEN reference_sd > 0 THEN "
               f"{over('model_max - model_min', 'reference_max - reference_min')} - 1 END"),
    efficiency("nse", "Nash-Sutcliffe efficiency", "1 − mse/σo²",
               sql=f"1 - {over('{mse}', 'reference_sd * reference_sd')}",
               source="Nash and Sutcliffe (1970), J. Hydrol. 10"),
    efficiency("ubnse", "Unbiased NSE", "1 − σe²/σo²",
               sql=f"1 - {over('ubrmse * ubrmse', 'reference_sd * reference_sd')}"),
    efficiency("likelihood", "Likelihood", "exp(−5·mse/σo²)", sql="exp(5 * ({nse} - 1))", lowest=0),
    efficiency("kge", "Kling-Gupta efficiency", "1 − √((r−1)² + (α−1)² + (β−1)²)",
               sql=distance_from_one("r", ALPHA, BETA), source=GUPTA),
    efficiency("kgess", "KGE skill score", "(kge + √2 − 1)/√2",
               sql="({kge} + sqrt(2) - 1) / sqrt(2)", source="Knoben et al. (2019), HESS 23"),
    efficiency("ubkge", "Unbiased KGE", "1 − √((r−1)² + (α−1)²)",
               sql=distance_from_one("r", ALPHA)),
    efficiency("mkge", "Modified KGE", "1 − √((r−1)² + (β−1)² + (γ−1)²)",
               sql=distance_from_one("r", BETA, "{cv_ratio}"),
               source="Kling et al. (2012), J. Hydrol. 424"),
    efficiency("openbench_kgekm", "OpenBench's KGEkm", "1 − √((r−1)² + (α−1)² + (β−1)² + (γ−1)²)",
               sql=distance_from_one("r", ALPHA, BETA, "{cv_ratio}"), source="OpenBench 3.0.9"),
    efficiency("kgeln", "KGE of log ratios", "1 − √((r−1)² + ln²α + ln²β); β > 0",
               sql=distance_from_one("r", f"1 + {log_of_positive(ALPHA)}",
                                     f"1 + {log_of_positive(BETA)}")),
    efficiency("ve", "Volumetric efficiency", "1 − Σ|e|/Σo; all o ≥ 0",
               sql="CASE WHEN reference_negative_mean = 0 THEN "
                   f"1 - {over('mae', 'reference_mean')} END",
               source="Criss and Winston (2008), Hydrol. Process. 22"),
    relative_error("smpi", "Performance index", "bias²/var(o), ddof 1",
                   sql=over("bias * bias * (n - 1)", "reference_sd * reference_sd * n"),
                   source="Reichler and Kim (2008), BAMS 89"),
    score("bias_score", "Bias score", "exp(−|bias|/σo); for a map with no time, exp(−|bias|/|o|)",
          sql=closeness("bias", BIAS_SCALE)),
    score("rmse_score", "RMSE score", "exp(−ubrmse/σo)", sql=closeness("ubrmse", "reference_sd")),
    score("phase_score", "Phase score", "(1 + cos(2π·(peak month of s − that of o)/12))/2",
          sql="(1 + cos(pi() * phase_shift / 6)) / 2"),
    score("linear_phase_score", "Linear phase score", "1 − (months between the peaks)/6",
          sql="abs(abs(phase_shift) - 6) / 6", source="ilamb3 2026.6.15"),
    score("iav_score", "Interannual score", "exp(−|iav s − iav o|/iav o)",
          sql=closeness("model_iav - reference_iav", "reference_iav")),
    score("seasonality_score", "Seasonality score",
          "exp(−|amplitude s − amplitude o|/amplitude o)", source="OpenBench 3.0.9",
          sql=closeness("model_amplitude - reference_amplitude", "reference_amplitude")),
    score("spatial_score", "Spatial score", "2(1 + R)/(A + 1/A)² of the time-mean fields",
          sql="2 * (1 + spatial_r) / (2 + spatial_sd_ratio * spatial_sd_ratio"
              f" + {over('1', 'spatial_sd_ratio * spatial_sd_ratio')})"),
    score("overall_score", "Overall score",
          "weighted mean of the defined scores: bias 1, rmse 2, phase 1, iav 1, spatial 1",
          sql=OVERALL),
)
# fmt: on
