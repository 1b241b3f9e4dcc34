"""Statistics of datasets along time."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from strandline.api.regions import Regions

if TYPE_CHECKING:
    import pandas as pd


class Analysis(Regions):
    def analyse(self, method: str, *datasets: str, **options: Any) -> pd.DataFrame:
        """Run a statistic along time for each place, and store it in the view `analysis_results`.

        A dataset is NAME[@VERSION][:VARIABLE]. `options` are those of `strandline analyse`, such
        as `variable="gpp"`, `step="year"`, `alpha=0.1` or `suite`. Returns a summary over places.
        """
        from strandline.warehouse.tabular import as_frame

        return as_frame(self._analyse(method, datasets, **options))

    def _analyse(
        self,
        method: str,
        datasets: Sequence[str],
        *,
        variable: str | None = None,
        suite: str | os.PathLike[str] | None = None,
        workers: int | None = None,
        memory: str | int | None = None,
        **options: Any,
    ) -> list[dict[str, Any]]:
        from strandline.api.analysis_inputs import open_inputs, split_options
        from strandline.common.machine import resources_for
        from strandline.config.suites import Suite, load_suite
        from strandline.evaluator.analyses import find_method
        from strandline.evaluator.analyses.running import analyse
        from strandline.warehouse.storage import analyses

        chosen = find_method(method)
        preset = Suite("") if suite is None else load_suite(suite, self.path)
        parameters, aligning = split_options(chosen, options, preset.options)
        resources = resources_for(workers, memory, scratch=self.path / "cache")
        region = self._region(aligning.region)
        inside = region[1] if region else None
        datasets = datasets or (*preset.references, *preset.models)
        variables = [variable] if variable or not preset.variables else preset.variables
        inputs = [open_inputs(self._catalog, chosen, datasets, v, aligning) for v in variables]
        rows = []
        for fields in inputs:
            header, results = analyse(chosen, fields, parameters, aligning, resources, inside)
            stored = analyses.commit(self._warehouse, header, results)
            rows += analyses.summary(self._warehouse, stored)
        return rows
