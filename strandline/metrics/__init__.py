"""Every metric, declared once. Scores, views, slices and docs all come from here."""

import re
from collections.abc import Iterable
from functools import cache

from strandline.common.errors import StrandlineError, unknown
from strandline.metrics.declaration import Metric
from strandline.metrics.of_benchmarks import OF_BENCHMARKS
from strandline.metrics.of_ensembles import OF_ENSEMBLES
from strandline.metrics.of_forecasts import OF_FORECASTS
from strandline.metrics.of_ocean import OF_OCEAN
from strandline.metrics.of_series import OF_SERIES
from strandline.metrics.of_sums import OF_SUMS

__all__ = ["OTHER_METRIC", "Metric", "all_metrics", "expression", "metric_id", "requested"]

OTHER_METRIC = re.compile(r"\{(\w+)\}")  # as one metric's `sql` names another

# Other names that a user may type: those of the OpenBench paper, and KGE's parts.
ALIASES = {
    "cv": "cv_ratio", "crmse": "ubrmse", "kc": "kappa", "ia": "index_agreement",
    "kge_r": "r", "kge_alpha": "sd_ratio",
}  # fmt: skip


@cache
def all_metrics() -> dict[str, Metric]:
    """The built-in metrics, and those of the entry point group "strandline.metrics"."""
    from importlib.metadata import entry_points

    metrics = {metric.id: metric for metric in (*OF_SUMS, *OF_SERIES, *OF_FORECASTS, *OF_ENSEMBLES)}
    metrics |= {metric.id: metric for metric in (*OF_OCEAN, *OF_BENCHMARKS)}
    for plugin in entry_points(group="strandline.metrics"):
        metric = plugin.load()
        if metric.id in metrics or not re.fullmatch(r"[a-z][a-z0-9_]*", metric.id):
            raise StrandlineError(
                f"The plug-in {plugin.value} declares the metric {metric.id!r}. "
                "Give it an unused id of lower-case letters, digits and underscores."
            )
        metrics[metric.id] = metric
    return metrics


def metric_id(typed: str) -> str:
    """The id that a name stands for, whatever its case."""
    name = typed.lower()
    return name if name in all_metrics() else ALIASES.get(name, name)


def expression(id: str) -> str:
    """A metric as SQL over stored columns. One without `sql` is read from the column `extra`."""
    sql = all_metrics()[id].sql
    if sql is None:
        return f"extra['{id}']"
    return OTHER_METRIC.sub(lambda other: f"({expression(other[1])})", sql)


def requested(ids: Iterable[str]) -> list[Metric]:
    """The metrics among `ids` (or "all") that must be computed from the pairs."""
    metrics, wanted = all_metrics(), set(map(metric_id, ids))
    for name in wanted - metrics.keys() - {"all"}:
        raise unknown("metric", name, metrics)
    if "all" in wanted:
        wanted.update(metric.id for metric in metrics.values() if not metric.by_name)
    return [
        m for m in metrics.values() if m.id in wanted and (m.by_name or m.compute or m.per_pair)
    ]
