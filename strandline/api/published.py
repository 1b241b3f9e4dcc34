"""OceanBench's published stores. Nothing is fetched until one of them is asked for by name."""

import os
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from strandline.api.datasets import ingest
from strandline.api.stores import Stores
from strandline.catalog.entries.entry import PUBLISHED_TAG
from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import one_or_many
from strandline.common.notes import note
from strandline.config.suites import load_suite


@cache
def _listing() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


def published_stores(suite: str | None = None) -> list[dict[str, str]]:
    """The name, role, grid and path of each. Of a suite, each file with its terms."""
    if suite:
        from strandline.api.references import reference_rows

        return reference_rows(leaf.reference for leaf in load_suite(suite).rollup)
    return [{"name": name, **store} for name, store in _listing()["stores"].items()]


def ingest_published(
    stores: Stores,
    *names: str,
    starts: Sequence[str] = (),
    suite: str | os.PathLike[str] | None = None,
    root: str | None = None,
    replace: bool = False,
) -> None:
    """Add stores to the catalog by their addresses, or by their paths in a copy at `root`.

    `starts` are dates such as "2024-01-03"; the default is all the official ones.
    """
    if suite and (names or starts):
        raise StrandlineError("Give either --suite, or the names of stores and their starts.")
    if suite:
        from strandline.api.benchmark import ingest_suite

        ingest_suite(stores, suite, root, replace=replace)
    for name, paths in _paths(names, starts).items():
        sources = [_under(root, path) for path in paths]
        role = _listing()["stores"][name]["role"]
        ingest(stores, name, sources, role=role, replace=replace, tags={PUBLISHED_TAG: name})


def copy_published(
    folder: str | os.PathLike[str], *names: str, starts: Sequence[str] = (), root: str | None = None
) -> None:
    """Copy stores into `folder`, which can then serve as a `root`. A second call resumes."""
    from strandline.catalog.entries.zarr_copy import copy_store

    for name, paths in _paths(names, starts).items():
        for number, path in enumerate(paths, 1):
            fetched = copy_store(_under(root, path), Path(folder, path))
            note(f"{name}: store {number} of {len(paths)}, {fetched:,} chunks fetched")


def _under(root: str | None, path: str) -> str:
    return f"{os.fspath(root or _listing()['root']).rstrip('/')}/{path}"


def _paths(names: Sequence[str], starts: Sequence[str]) -> dict[str, list[str]]:
    stores, firsts = _listing()["stores"], _starts(one_or_many(starts))
    dates = {
        "start": firsts,
        "run": [first + timedelta(1) for first in firsts],
        "day": [first + timedelta(n) for first in firsts for n in range(_listing()["lead_days"])],
    }
    paths = {}
    for name in names:
        if name not in stores:
            raise unknown("published store", name, stores)
        pattern = stores[name]["path"]
        dated = {
            pattern.replace(f"{{{key}}}", f"{day:%Y%m%d}")
            for key, days in dates.items()
            for day in days
            if f"{{{key}}}" in pattern
        }
        paths[name] = sorted(dated) or [pattern]
    return paths


def _starts(given: Sequence[str]) -> list[date]:
    rules = load_suite(PUBLISHED_TAG).options["conventions"]["published"]
    first, apart = date.fromisoformat(rules["first_start"]), timedelta(rules["days_apart"])
    official = {str(first + n * apart): first + n * apart for n in range(rules["starts"])}
    for start in set(map(str, given)) - official.keys():
        raise StrandlineError(
            f"--start {start} is not a published start. They are {apart.days} days apart, "
            f"from {first} to {max(official)}."
        )
    return [official[str(start)] for start in given] or list(official.values())
