"""The Intake driver for datasets that xarray cannot open alone, such as a file per station."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import xarray as xr
from intake.source.base import DataSource

from strandline.catalog.as_xarray import to_xarray
from strandline.catalog.entries.store import Catalog


class StrandlineSource(DataSource):
    """Gives canonical variables and units, each step stamped at its start."""

    name = "strandline"
    container = "xarray"

    def __init__(
        self, catalog: str, dataset: str, metadata: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(metadata=metadata)
        self._catalog, self._label = Catalog(Path(catalog).absolute().parent), dataset

    def to_dask(self) -> xr.Dataset:
        return to_xarray(self._catalog.open(self._catalog.resolve(self._label)))

    def read(self) -> xr.Dataset:
        return self.to_dask().load()
