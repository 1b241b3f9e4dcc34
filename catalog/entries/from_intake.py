"""Take an Intake source that the user has opened, as paths or as data in memory."""

from collections.abc import Mapping
from typing import Any

from strandline.catalog.io.held import is_in_memory
from strandline.common.errors import StrandlineError

# These say how to load the values, and change none of them.
_HARMLESS = {"args", "data", "metadata", "output_instance", "chunks", "consolidated", "parallel"}
_OWN_ENGINES = (None, "netcdf4", "h5netcdf", "scipy", "zarr")


def from_intake(source: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """What to ingest, and with which options. Any other kind of source comes back as it is.

    A source that only names files gives their paths, so that nothing is copied. All others are
    read by their own driver, so that each of their arguments takes effect.
    """
    # Ask the class: a reader of Intake 2 claims every attribute of what it would give.
    if not any(hasattr(type(source), name) for name in ("to_dask", "output_instance")):
        return source, dict(options)
    from strandline.catalog.driver import StrandlineSource

    if isinstance(source, StrandlineSource):
        own = source.dataset_entry
        return own.sources, own.options.given() | dict(options)
    return _plain_files(source) or _data(source), dict(options)


def _plain_files(source: Any) -> str | list[str] | None:
    from intake.readers import XArrayDatasetReader, datatypes
    from intake_xarray.netcdf import NetCDFSource
    from intake_xarray.xzarr import ZarrSource

    reader = source.reader if type(source) in (NetCDFSource, ZarrSource) else source
    if type(reader) is not XArrayDatasetReader:
        return None
    given, files = dict(reader.kwargs), reader.data
    is_plain = (
        type(files) in (datatypes.NetCDF3, datatypes.HDF5, datatypes.Zarr)
        and not (files.storage_options or getattr(files, "root", "") or getattr(files, "path", ""))
        and given.pop("engine", None) in _OWN_ENGINES
        and given.pop("combine", "by_coords") == "by_coords"
        and given.keys() <= _HARMLESS
    )
    return files.url if is_plain else None


def _data(source: Any) -> Any:
    import dask

    what = f"The Intake source {type(source).__name__}"
    try:
        # intake-esm opens its files on Dask's threads, which crashes netCDF-C.
        with dask.config.set(scheduler="synchronous"):
            data = source.read() if hasattr(type(source), "output_instance") else source.to_dask()
    except Exception as error:  # a driver may raise anything
        raise StrandlineError(f"{what} cannot be read as one dataset: {error!r}") from error
    if not is_in_memory(data):
        raise StrandlineError(f"{what} gives a {type(data).__name__}, not an xarray object.")
    return data
