"""Add a suite's region sets, and run its analyses."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from strandline.api.analysis import run_analysis
from strandline.api.regions import add_regions
from strandline.api.stores import Stores
from strandline.common.atomic import staged
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.config.analyses import ALIGNING_OPTIONS
from strandline.config.suites.extras import ListedAnalysis, ListedSet


def add_region_sets(stores: Stores, sets: Sequence[ListedSet]) -> None:
    """A set that is up to date is left alone, as other jobs may be reading it."""
    for name, source, key, labels in sets:
        stat, record = source.stat(), stores.path / "regions" / name / "LISTED"
        made_from = digest(str(source), stat.st_size, stat.st_mtime_ns, key, labels)
        with suppress(OSError):
            if record.read_text(encoding="utf-8") == made_from:
                continue
        add_regions(stores, name, source, key=key, labels=labels, replace=True)
        with staged(record) as draft:
            draft.write_text(made_from, encoding="utf-8")


def run_analyses(
    stores: Stores,
    analyses: Sequence[ListedAnalysis],
    datasets: Sequence[str],
    variables: Sequence[str],
    options: Mapping[str, Any],
) -> Iterator[str]:
    """A message for each that fails. The other arguments are the evaluation's, as defaults."""
    aligning = {name: value for name, value in options.items() if name in ALIGNING_OPTIONS}
    for method, own, own_variables, own_options in analyses:
        names_variables = bool(own) and all(":" in name for name in own)
        for variable in own_variables or (() if names_variables else variables) or [""]:
            try:
                run_analysis(
                    stores,
                    method,
                    own or datasets,
                    variable=variable or None,
                    **aligning | own_options,
                )
            except StrandlineError as error:
                yield f"The analysis {method}: {error}"
