"""Small files for the tests of formats."""

import netCDF4
import numpy as np

from strandline.catalog.io import open_raw


def write_netcdf(path, arrays, attrs=None, format="NETCDF4", unlimited=(), **storage):
    """Write {name: (dims, values, attrs)} exactly as given: nothing is masked or scaled."""
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.setncatts(attrs or {})
        for name, (dims, given, about) in arrays.items():
            values, about = np.asarray(given), dict(about)
            for dim, size in zip(dims, values.shape, strict=True):
                if dim not in file.dimensions:
                    file.createDimension(dim, None if dim in unlimited else size)
            dtype = str if values.dtype.kind == "U" else values.dtype
            fill = about.pop("_FillValue", None)
            variable = file.createVariable(name, dtype, dims, fill_value=fill, **storage)
            variable.set_auto_maskandscale(False)
            variable.setncatts(about)
            variable[...] = values
    return path


def characters(texts, width=None):
    """Texts as NetCDF characters: one each, or padded along a further dimension."""
    if width is None:
        return np.array(texts, "S1")
    return np.array([list(text.ljust(width)) for text in texts], "S1")


def open_text(folder, text, name="table.csv", **settings):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return open_raw(path, settings)


def seconds(*dates):
    return np.array(dates, "datetime64[s]").astype(np.int64).tolist()


def random_index(random, shape):
    """An index of slices and lists, and the same selection for numpy."""
    index = []
    for size in shape:
        start, stop = sorted(random.integers(0, size + 1, 2).tolist())
        listed = np.flatnonzero(random.random(size) < 0.4)
        index.append([slice(None), slice(start, stop), listed][random.integers(3)])
    picks = (np.arange(size)[entry] for size, entry in zip(shape, index, strict=True))
    return tuple(index), np.ix_(*picks)
