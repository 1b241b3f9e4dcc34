"""Metrics that need the pairs themselves. They are computed on request."""

from functools import partial
from typing import Any

from strandline.metrics.declaration import Metric

KRAUSE = "Krause et al. (2005), Adv. Geosci. 5"
LEGATES = "Legates and McCabe (1999), Water Resour. Res. 35"
OPENBENCH = "OpenBench 3.0.9"
P = "p = |s−μo| + |o−μo|"


def computed(module: str, id: str, title: str, formula: str, **rest: Any) -> Metric:
    """A metric whose function, named like it, lies in a module of `series_metrics`."""
    function = f"strandline.evaluator.statistics.series_metrics.{module}:{id}"
    return Metric(id, title, formula, compute=function, **rest)


efficiency = partial(computed, best=1, highest=1)
share = partial(efficiency, lowest=0)
flow_bias = partial(computed, "ordering", best=0, unit="percent", source=OPENBENCH)
signature = partial(
    computed, "hydrographs", best=0, unit="percent",
    source="Yilmaz et al. (2008), Water Resour. Res. 44",
)  # fmt: skip
timing = partial(signature, unit="none", source="Kratzert et al. (2021), HESS 25")
fidelity = partial(share, "fidelity", source=OPENBENCH)

# fmt: off
OF_SERIES = (
    share("agreement", "index_agreement", "Index of agreement", f"1 − Σe²/Σp², {P}",
          source="Willmott (1981), Phys. Geogr. 2"),
    share("efficiencies", "mia", "Modified index of agreement", f"1 − Σ|e|/Σp, {P}",
          source=LEGATES),
    efficiency("efficiencies", "openbench_ria", "OpenBench's RIA",
               f"1 − Σ(|e|/o)/Σ(p/μo), {P}; all o > 0", source=OPENBENCH),
    efficiency("efficiencies", "dr", "Refined index of agreement",
               "1 − c if c ≤ 1, else 1/c − 1; c = Σ|e|/(2Σ|o−μo|)", lowest=-1,
               source="Willmott et al. (2012), Int. J. Climatol. 32"),
    efficiency("efficiencies", "lnse", "NSE of logarithms", "nse of ln s and ln o; all > 0",
               source=KRAUSE),
    efficiency("efficiencies", "lnse_offset", "NSE of logarithms, with an offset",
               "nse of ln(s + μo/100) and ln(o + μo/100)",
               source="Pushpalatha et al. (2012), J. Hydrol. 420"),
    efficiency("efficiencies", "mnse", "Modified NSE", "1 − Σ|e|/Σ|o−μo|", source=LEGATES),
    efficiency("efficiencies", "rnse", "Relative NSE", "1 − μ((e/o)²)/(σo/μo)²; no o = 0",
               source=KRAUSE),
    efficiency("efficiencies", "wnse", "Weighted NSE",
               "1 − Σw·e²/Σw(o−μo)², μo weighted by w ≥ 0; w = o unless given", source=OPENBENCH),
    efficiency("efficiencies", "wsnse", "Seasonal NSE",
               "wnse with a μo and a weight (1 unless given) for each season", source=OPENBENCH),
    efficiency("efficiencies", "cp", "Coefficient of persistence",
               "1 − Σe²/Σ(o − previous o)², over pairs that follow a pair",
               source="Kitanidis and Bras (1980), Water Resour. Res. 16"),
    efficiency("ordering", "spearman", "Rank correlation", "r of ranks, ties averaged", lowest=-1,
               source="Spearman (1904), Am. J. Psychol. 15"),
    efficiency("ordering", "kgenp", "Non-parametric KGE",
               "1 − √((spearman−1)² + (½Σ|s↓/Σs − o↓/Σo|)² + (β−1)²), ↓ sorted",
               source="Pool et al. (2018), Hydrol. Sci. J. 63"),
    efficiency("ordering", "openbench_kgelf", "OpenBench's KGElf", "kge where o ≤ Q.3(o)",
               source=OPENBENCH),
    flow_bias("pbias_hf", "Percent bias of high flows",
              "100·Σe/Σo where o ≥ Q.98(o); unlike fhv, on the same steps"),
    flow_bias("pbias_lf", "Percent bias of low flows", "100·Σe/Σo where o ≤ Q.3(o); all o > 0"),
    flow_bias("pbias_fdc", "Percent bias of the duration curve's slope",
              "100(f(s)/f(o) − 1), f = ln(Q.66/Q.33); Q > 0", lowest=-100),
    flow_bias("apfb", "Annual peak flow bias",
              "mean over years of max s/max o − 1, skipping max o = 0", unit="none"),
    signature("fhv", "Bias of the duration curve's high flows",
              "100(Σs/Σo − 1), each over its own highest 2%"),
    signature("flv", "Bias of the duration curve's low flows",
              "100(1 − f(s)/f(o)), f = Σ ln(x/min x) over its own lowest 30%; all > 0"),
    signature("fms", "Bias of the duration curve's middle slope",
              "100(f(s)/f(o) − 1), f = ln(x exceeded 20% of the time/x exceeded 70%); those > 0"),
    timing("peak_lag", "Lag of peaks (days)", "mean time of the peak of s less that of o"),
    timing("peak_timing", "Timing error of peaks (days)", "peak_lag of absolute values", lowest=0),
    signature("baseflow_index_error", "Error of the baseflow index",
              "baseflow/flow of s less that of o, by the Lyne-Hollick filter with α = 0.925",
              unit="none", source="Ladson et al. (2013), Aust. J. Water Resour. 17"),
    share("seasonality", "daily_phase_score", "Phase score by day",
          "(1 + cos(2π·(peak day of s − that of o)/365))/2, in the mean year",
          aggregation="mean", source="Collier et al. (2018), JAMES 10"),
    computed("trends", "trend_error", "Error of the trend (per year)",
             "Sen's slope of the yearly means of s less that of o; four years or more", best=0,
             aggregation="mean", source="Sen (1968), J. Am. Stat. Assoc. 63"),
    share("matches", "valindex", "Share of matches", "share with |e| ≤ tolerance (0 unless given)",
          source=OPENBENCH),
    efficiency("matches", "kappa", "Cohen's kappa",
               "(a − c)/(1 − c), a = share agreeing, c = share by chance; integer classes",
               lowest=-1, source="Cohen (1960), Educ. Psychol. Meas. 20"),
    fidelity("mfm_omega", "Fidelity of error and phase",
             "cos(θ/4)·exp(−mae/|μo|), θ = phase error at the strongest harmonic k ≥ 2 of o"),
    fidelity("mfm_varphi", "Fidelity of variability",
             "exp(−max |ΔH|), H = entropy of 10 bins over the shared or the own range"),
    fidelity("mfm_eta", "Fidelity of distribution", "Σ over 10 bins of min(count s, count o)/n"),
    fidelity("mfm", "Model fidelity metric", "1 − √μ((1 − part)²) over its three parts; n ≥ 3"),
)
# fmt: on

OF_DAILY_SERIES = ("peak_lag", "peak_timing", "baseflow_index_error", "daily_phase_score")
