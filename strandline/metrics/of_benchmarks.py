"""Scores that the land benchmark uses for some of its references. Each is computed when named."""

from functools import partial
from typing import Any

from strandline.metrics.declaration import Metric
from strandline.metrics.of_series import share
from strandline.metrics.of_sums import over

uncertain = partial(share, "uncertain", aggregation="mean", by_name=True)


def _overlap(pairs: Any) -> dict[str, Any]:
    return {"overlap": pairs.model.clip(max=pairs.reference)}


of_extent = partial(
    Metric, per_pair=_overlap, source="ilamb3 2026.6.15", best=1, lowest=0, highest=1, by_name=True
)

# fmt: off
NEED_BOUNDS = (
    uncertain("bias_score_beyond_uncertainty", "Bias score beyond the uncertainty",
              "exp(−max(|bias| − μu, 0)/σo), u = half the range of o", source="ilamb3 2026.6.15"),
    uncertain("rmse_score_beyond_uncertainty", "RMSE score beyond the uncertainty",
              "exp(−√μ(max(|e − bias| − u, 0)²)/σo)", source="ilamb3 2026.6.15"),
    uncertain("trajectory_score", "Trajectory score",
              "μ(exp(−max(|E| − U, 0)/U)), with E and U the running totals of e and u",
              source="ILAMB 2"),
    uncertain("difference_score", "Difference score", "exp(−0.287·|E|/U) at the last step",
              source="ILAMB 2"),
)
OF_BENCHMARKS = (
    *NEED_BOUNDS,
    of_extent("missed_score", "Share of the reference's extent that the model has",
              "μ(min(s, o))/μo", sql=over("extra['overlap']", "reference_mean")),
    of_extent("excess_score", "Share of the model's extent that the reference has",
              "μ(min(s, o))/μs", sql=over("extra['overlap']", "model_mean")),
)
# fmt: on
