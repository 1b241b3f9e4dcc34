"""Metrics of ensembles, events, anomalies, spectra and a reference's uncertainty.

The evaluator stores terms of the pairs in the column `extra`: counts, and weighted means.
Both pool, so a score that is declared over them is right for one place and for all.
"""

from functools import partial

from strandline.metrics.declaration import Metric
from strandline.metrics.of_sums import over

FERRO = "Ferro (2014), Q. J. R. Meteorol. Soc. 140"
FORTIN = "Fortin et al. (2014), J. Hydrometeorol. 15"
JOLLIFFE = "Jolliffe and Stephenson (2012), Forecast Verification"

OUTCOMES = ("hits", "misses", "false_alarms", "correct_negatives")
SHARES = ("hit_share", "miss_share", "false_alarm_share")  # the first three, with weights


def term(name: str) -> str:
    """`extra['name']` is a list in DuckDB before 1.2, which may read our views."""
    return f"map_extract(extra, '{name}')[1]"


H, M, F, C = map(term, OUTCOMES)
HW, MW, FW = map(term, SHARES)
CHANCE = over(f"({H} + {M}) * ({H} + {F})", f"{H} + {M} + {F} + {C}")

pooled = partial(Metric, aggregation="pooled", lowest=0)
error = partial(pooled, best=0, unit="variable")
event = partial(pooled, highest=1, source=JOLLIFFE)
resolution = partial(Metric, aggregation="mean", lowest=0, by_name=True)

# fmt: off
CRPS = error("crps", "CRPS", "μ(Σ|x−o|/m − ΣΣ|x−x′|/(2m²)) over m members x", by_name=True,
             source="Hersbach (2000), Weather Forecast. 15")
OF_MEMBERS = (
    CRPS,
    error("crps_fair", "Fair CRPS", "crps with 2m(m−1) for 2m²", by_name=True, source=FERRO),
    pooled("spread", "Ensemble spread", "√μ(variance of the members, ddof 1)", unit="variable",
           sql=f"sqrt({term('member_variance')})", by_name=True, source=FORTIN),
    pooled("spread_skill", "Spread over error", "√((m+1)/m)·spread/rmse", best=1, by_name=True,
           sql=over(f"sqrt(1 + 1 / {term('members')}) * {{spread}}", "{rmse}"), source=FORTIN),
)
OF_EVENTS = (
    pooled("hits", "Hits", "H = count of events in both s and o"),
    pooled("misses", "Misses", "M = count of events in o alone", best=0),
    pooled("false_alarms", "False alarms", "F = count of events in s alone", best=0),
    pooled("correct_negatives", "Correct negatives", "C = count of pairs with no event"),
    event("pod", "Probability of detection", "H/(H+M)", sql=over(H, f"{H} + {M}"), best=1),
    event("far", "False alarm ratio", "F/(H+F)", sql=over(F, f"{H} + {F}"), best=0),
    event("pofd", "False alarm rate", "F/(F+C)", sql=over(F, f"{F} + {C}"), best=0),
    event("frequency_bias", "Frequency bias", "(H+F)/(H+M)", best=1, highest=None,
          sql=over(f"{H} + {F}", f"{H} + {M}")),
    event("csi", "Critical success index", "H/(H+M+F)", sql=over(H, f"{H} + {M} + {F}"), best=1),
    event("ets", "Equitable threat score", "(H−R)/(H+M+F−R), R = (H+M)(H+F)/n", best=1,
          lowest=-1 / 3, sql=over(f"{H} - {CHANCE}", f"{H} + {M} + {F} - {CHANCE}")),
    event("hss", "Heidke skill score", "2(HC−MF)/((H+M)(M+C) + (H+F)(F+C))", best=1, lowest=-1,
          sql=over(f"2 * ({H} * {C} - {M} * {F})",
                   f"({H} + {M}) * ({M} + {C}) + ({H} + {F}) * ({F} + {C})")),
    event("pss", "Peirce skill score", "pod − pofd", sql="{pod} - {pofd}", best=1, lowest=-1),
    event("hit_share", "Share of hits", "H′ = weighted share of pairs that are hits", source=""),
    event("miss_share", "Share of misses", "M′, likewise", best=0, source=""),
    event("false_alarm_share", "Share of false alarms", "F′, likewise", best=0, source=""),
    event("weighted_pod", "Weighted detection", "H′/(H′+M′)", sql=over(HW, f"{HW} + {MW}"), best=1),
    event("weighted_far", "Weighted false alarm ratio", "F′/(H′+F′)", best=0,
          sql=over(FW, f"{HW} + {FW}")),
    event("weighted_csi", "Weighted success index", "H′/(H′+M′+F′)", best=1,
          sql=over(HW, f"{HW} + {MW} + {FW}")),
    event("brier", "Brier score", "μ((share of members with the event − event in o)²)", best=0,
          source="Brier (1950), Mon. Weather Rev. 78"),
)
OF_BOUNDS = (
    pooled("within_uncertainty", "Share within the uncertainty", "share of s within o's bounds",
           sql=over(term("inside"), term("bounded")), best=1, highest=1),
    error("rmse_beyond_uncertainty", "RMSE beyond the uncertainty",
          "√μ(d²), d = distance from s to o's bounds, 0 within them",
          sql=f"sqrt({over(term('squared_excess'), term('bounded'))})",
          source="Collier et al. (2018), JAMES 10"),
)
ACC = pooled(
    "acc", "Anomaly correlation", "Σs′o′/√(Σs′²·Σo′²), ′ = less the reference's climatology",
    sql=over(term("anomaly_product"),
             f"sqrt({term('model_anomaly_square')} * {term('reference_anomaly_square')})"),
    best=1, lowest=-1, highest=1, by_name=True, source=JOLLIFFE,
)
OF_SPECTRA = (
    resolution("effective_resolution_km", "Effective resolution (km)",
               "wavelength at which the power of s first falls below half that of o",
               source="Skamarock (2004), Mon. Weather Rev. 132"),
    resolution("skilful_resolution_km", "Skilful resolution (km)",
               "wavelength at which the power of e first exceeds half that of o",
               source="Ballarotta et al. (2019), Ocean Sci. 15"),
    pooled("variance_ratio", "Ratio of variances", "variance of s over that of o, within segments",
           sql=over(term("model_variance"), term("reference_variance")), best=1, by_name=True),
)
# fmt: on

OF_ENSEMBLES = (*OF_MEMBERS, *OF_EVENTS, *OF_BOUNDS, ACC, *OF_SPECTRA)
