"""Statistics of datasets along time."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from strandline.api.regions import chosen_region
from strandline.api.stores import Stores


def run_analysis(
    stores: Stores,
    method: str,
    datasets: Sequence[str],
    *,
    variable: str | None = None,
    suite: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    memory: str | int | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Store a statistic for each place, and return a summary over places."""
    from strandline.api.analysis_inputs import open_inputs, split_options
    from strandline.common.machine import resources_for
    from strandline.config.analyses import find_method
    from strandline.config.suites import Suite, load_suite
    from strandline.evaluator.analyses.running import analyse
    from strandline.warehouse.storage import analyses

    chosen = find_method(method)
    preset = Suite("") if suite is None else load_suite(suite, stores.path)
    parameters, aligning = split_options(chosen, options, preset.options)
    resources = resources_for(workers, memory, scratch=stores.path / "cache")
    region = chosen_region(stores, aligning.region)
    datasets = datasets or (*preset.references, *preset.models)
    variables = [variable] if variable or not preset.variables else preset.variables
    inputs = [open_inputs(stores, chosen, datasets, v, aligning) for v in variables]
    rows = []
    for fields in inputs:
        header, results = analyse(chosen, fields, parameters, aligning, resources, region.contains)
        stored = analyses.commit(stores.warehouse, header, results)
        rows += analyses.summary(stores.warehouse, stored)
    return rows
