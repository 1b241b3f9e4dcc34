"""Score stored runs again within a period, for a metric that their stored sums cannot split."""

from __future__ import annotations

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from strandline.api.common_samples import case_of, scored_in
from strandline.api.input_files import Header, InputFiles
from strandline.api.planning import Planner
from strandline.api.regions import chosen_region
from strandline.api.running import Runner
from strandline.api.staleness import Staleness
from strandline.api.stores import Stores
from strandline.catalog.entries.store import Catalog
from strandline.common.errors import StrandlineError
from strandline.common.machine import resources_for
from strandline.common.notes import note
from strandline.config.options import Options
from strandline.evaluator.matching.time.steps import period_in
from strandline.warehouse.storage.store import Warehouse


@dataclass(frozen=True, kw_only=True)
class _WithOwnWarehouse(Stores):
    """A workspace's datasets, with a warehouse that lies elsewhere."""

    of: Stores
    folder: Path

    @cached_property
    def catalog(self) -> Catalog:
        return self.of.catalog

    @cached_property
    def warehouse(self) -> Warehouse:
        return Warehouse(self.folder)


@contextmanager
def scored_within(
    stores: Stores, run_ids: Sequence[str], period: str, metric: str
) -> Iterator[Stores]:
    """The new runs last as long as this context, so the workspace gains no further protocol."""
    runs = stores.warehouse.headers(run_id=list(run_ids))
    staleness = Staleness(InputFiles(stores.catalog, stores.warehouse))
    cases: dict[tuple[str, ...], list[Header]] = defaultdict(list)
    for run in runs:
        if reason := staleness.obstacle_to_rescoring(run):
            raise StrandlineError(f"{metric} is scored again for each period, but: {reason}")
        cases[case_of(run)].append(run)
    note(f"{metric} is scored again for {period}.")
    with tempfile.TemporaryDirectory(prefix="strandline-") as folder:
        apart = _WithOwnWarehouse(stores.path, of=stores, folder=Path(folder))
        apart.warehouse.create()
        for own in cases.values():
            _score(own, period, metric, apart)
        yield apart


def _score(runs: Sequence[Header], period: str, metric: str, apart: _WithOwnWarehouse) -> None:
    """Runs of one case. One that has no time within the period is noted, and left out."""
    given = json.loads(runs[0]["options"])
    if not (within := _overlap(period, given.get("period", "overlap"))):
        return
    options = Options.parse(given | {"period": within, "metrics": [metric]})
    region = chosen_region(apart, options.region)
    planner = Planner(apart.catalog, options, region.digest)
    reference = apart.catalog.resolve("{reference}@{reference_version}".format(**runs[0]))
    models = scored_in(apart.of, runs, reference)
    jobs = [planner.job(model, reference, runs[0]["variable"]) for model in models]
    resources = resources_for(scratch=apart.path / "cache")
    Runner(planner, apart.warehouse, resources, region.contains, []).run(jobs)
    for failure in planner.failures:
        note(f"Left out of {period}: {failure}")


def _overlap(*periods: str) -> str | None:
    """The FROM/TO that lies within all of them."""
    edges = {text: period_in("standard", text) for text in periods if text != "overlap"}
    later, earlier = max(edges, key=lambda t: edges[t][0]), min(edges, key=lambda t: edges[t][1])
    if edges[later][0] >= edges[earlier][1]:
        return None
    return f"{later.partition('/')[0]}/{earlier.rpartition('/')[2]}"
