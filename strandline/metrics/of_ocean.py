"""Metrics of currents, sea ice and tides."""

from strandline.metrics.of_ensembles import error, pooled, term
from strandline.metrics.of_sums import over

ALONG, ACROSS = term("current_along"), term("current_across")

# fmt: off
OF_VECTORS = (
    error("vector_rmse", "Vector RMSE", "√μ|s − o|², of the currents as vectors",
          sql=f"sqrt({term('squared_vector_error')})"),
    pooled("direction_mae", "Direction error (degrees)",
           "mean angle between s and o, where o is faster than slack_speed", best=0, highest=180,
           sql=over(term("angle_off"), term("flows"))),
    pooled("direction_bias", "Direction bias (degrees)",
           "mean angle of s clockwise from o, weighted by both speeds", best=0, lowest=-180,
           highest=180, source="Kundu (1976), J. Phys. Oceanogr. 6",
           sql=f"CASE WHEN {ALONG} != 0 OR {ACROSS} != 0 "
               f"THEN degrees(atan2({ACROSS}, {ALONG})) END"),
)
# fmt: on

OF_OCEAN = OF_VECTORS
