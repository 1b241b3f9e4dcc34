"""Metrics that only a forecast has. The evaluator stores them for each start."""

from strandline.metrics.declaration import Metric

# fmt: off
OF_FORECASTS = (
    Metric("missing", "Missing values", "count of reference values with no model value",
           best=0, lowest=0, aggregation="pooled"),
    Metric("missing_fraction", "Missing fraction", "their weight over that of all reference values",
           best=0, lowest=0, highest=1, aggregation="mean", source="OceanBench 0.6.1"),
    Metric("separation_km", "Lagrangian separation",
           "mean distance between particles carried by s and by o, in km",
           best=0, lowest=0, aggregation="mean", unit="variable", source="OceanBench 0.6.1"),
)
# fmt: on
