"""The Intake driver of every entry. Its arguments define the dataset."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import xarray as xr
from intake.source.base import DataSource

from strandline.catalog.as_xarray import to_xarray
from strandline.catalog.entries.definition import FORMS, DriverArguments
from strandline.catalog.entries.entry import Entry, split_label
from strandline.catalog.entries.store import Catalog
from strandline.catalog.entries.transient import NO_WORKSPACE
from strandline.catalog.raw_xarray import raw_xarray
from strandline.common.errors import unknown


class StrandlineSource(DataSource):
    """A dataset as xarray.

    Parameters
    ----------
    urlpath, role, **options
        As for `ingest`. With no `urlpath`, they are those of the `dataset` in the `catalog`.
    form
        "canonical" gives canonical variables and units, each step stamped at its start. "raw"
        gives the files' own.
    catalog, dataset
        A workspace's folder of entries, which lends its registry, and the dataset's name in it.
    """

    name = "strandline"
    container = "xarray"

    def __init__(
        self,
        urlpath: str | list[str] | None = None,
        *,
        role: str = "model",
        form: str = "canonical",
        catalog: str | None = None,
        dataset: str = "dataset",
        metadata: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(metadata=metadata)
        if form not in FORMS:
            raise unknown("form", form, FORMS)
        self._form = form
        self._catalog = Catalog(Path(catalog).absolute().parent if catalog else NO_WORKSPACE)
        if urlpath is None:
            self.dataset_entry = self._catalog.resolve(dataset)
        else:
            start = self._catalog.workspace if catalog else Path.cwd()
            own = DriverArguments.parse({"urlpath": urlpath, "role": role, **options}, start)
            name, version = split_label(dataset.removesuffix("@"))
            now = datetime.now(UTC)
            self.dataset_entry = Entry(name, version, own.role, own.sources, now, own.options)

    def to_dask(self) -> xr.Dataset | xr.DataTree:
        dataset, _ = self._catalog.inspect(self.dataset_entry)
        return raw_xarray(dataset) if self._form == "raw" else to_xarray(dataset)

    def read(self) -> xr.Dataset | xr.DataTree:
        return self.to_dask().load()
