"""Metrics of currents, sea ice and tides."""

from functools import partial

from strandline.metrics.declaration import Metric
from strandline.metrics.of_ensembles import OF_SPECTRA, error, pooled, term
from strandline.metrics.of_sums import over

ALONG, ACROSS = term("current_along"), term("current_across")

named_error = partial(error, by_name=True)
angles = partial(pooled, by_name=True)
ice_area = partial(
    Metric, best=0, lowest=0, aggregation="mean", by_name=True,
    source="Goessling et al. (2016), Geophys. Res. Lett. 43",
)  # fmt: skip

# fmt: off
OF_VECTORS = (
    named_error("vector_rmse", "Vector RMSE", "√μ|s − o|², of the currents as vectors",
                sql=f"sqrt({term('squared_vector_error')})"),
    angles("direction_mae", "Direction error (degrees)",
           "mean angle between s and o, where o is faster than slack_speed", best=0, highest=180,
           sql=over(term("angle_off"), term("flows"))),
    angles("direction_bias", "Direction bias (degrees)",
           "mean angle of s clockwise from o, weighted by both speeds", best=0, lowest=-180,
           highest=180, source="Kundu (1976), J. Phys. Oceanogr. 6",
           sql=f"CASE WHEN {ALONG} != 0 OR {ACROSS} != 0 "
               f"THEN degrees(atan2({ACROSS}, {ALONG})) END"),
)
OF_ICE_EDGE = (
    ice_area("iiee", "Ice-edge error (km²)", "area where just one of s and o exceeds ice_edge"),
    ice_area("iiee_over", "Excess ice (km²)", "the part of iiee where s has the ice"),
    ice_area("iiee_under", "Lacking ice (km²)", "the part of iiee where o has the ice"),
)
TIDE_RMSE = named_error(
    "tide_rmse", "RMSE of the tide", "√μ(½ Σ|s − o|²) over the constituents",
    sql=f"sqrt({term('squared_tide_error')})",
)
# fmt: on

OF_OCEAN = (*OF_VECTORS, *OF_ICE_EDGE, TIDE_RMSE)
OF_PLANES = (*OF_SPECTRA, *OF_ICE_EDGE)  # each step has a value, and no place has
