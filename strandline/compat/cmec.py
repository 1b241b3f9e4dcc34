"""A suite's rolled-up scores as a CMEC metric bundle, which ILAMB's dashboard reads."""

from collections.abc import Mapping, Sequence
from typing import Any

from strandline.common.errors import StrandlineError
from strandline.common.names import label_of

STATISTIC, REGION = "Overall Score", "global"


def cmec_bundle(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """`rows` are of the view `rollup`. A metric is named CATEGORY::VARIABLE!!REFERENCE."""
    if not rows:
        raise StrandlineError("No suite has been rolled up. Run `strandline benchmark PATH`.")
    results: dict[str, dict[str, Any]] = {}
    several = len({row["suite"] for row in rows}) > 1
    for row in (row for row in rows if row["category"]):
        model = label_of(row["model"], row["version"])
        name = "::".join(filter(None, (row["category"], row["title"])))
        name = "!!".join(filter(None, (name, row["reference"])))
        own = results.setdefault(f"{model} ({row['suite']})" if several else model, {})
        own[name] = {STATISTIC: row["score"]}
    metrics = {
        name: {"name": name, "Abstract": "benchmark score" if "!!" in name else "composite score"}
        for own in results.values()
        for name in own
    }
    return {
        "SCHEMA": {"name": "CMEC", "version": "v1", "package": "Strandline"},
        "DIMENSIONS": {
            "json_structure": ["region", "model", "metric", "statistic"],
            "dimensions": {
                "region": {
                    REGION: {"LongName": "All places", "Description": "Where both have data"}
                },
                "model": {name: {"Description": name, "Source": name} for name in results},
                "metric": metrics,
                "statistic": {"indices": [STATISTIC], "short_names": [STATISTIC]},
            },
        },
        "RESULTS": {REGION: results},
    }
