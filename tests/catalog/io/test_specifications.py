"""Less usual layouts that the HDF5, NetCDF, Zarr and FLUXNET specifications allow."""

import ctypes
import json
import sys

import h5py
import netCDF4
import numpy as np
import pytest
import xarray as xr
import zarr
from numpy.testing import assert_array_equal

from strandline import StrandlineError
from strandline.catalog.io import open_raw
from support.raw_files import random_index

VALUES = np.arange(1200, dtype="f4").reshape(3, 400)


@pytest.mark.parametrize("layout", [{}, {"chunks": (2, 300), "shuffle": True, "compression": 1}])
def test_hdf5_may_follow_a_block_of_the_users_own(tmp_path, layout):
    with h5py.File(tmp_path / "a.h5", "w", userblock_size=1024) as file:
        file.create_dataset("v", data=VALUES, dtype=">f4", **layout)
    assert_array_equal(open_raw(tmp_path / "a.h5").read("v"), VALUES)


@pytest.mark.parametrize("rows", [slice(None), slice(2, 4), np.array([0, 3])])
def test_steps_never_written_are_missing_in_a_file_that_fills_nothing(tmp_path, rows):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.set_fill_off()
        file.createDimension("time", None)
        file.createDimension("x", 400)
        file.createVariable("time", "f8", ["time"])[:] = range(4)
        file.createVariable("v", "f4", ["time", "x"], chunksizes=(4, 400), zlib=True)[:3] = VALUES
    expected = np.vstack([VALUES, np.full(400, np.nan)])
    assert_array_equal(open_raw(tmp_path / "a.nc").read("v", (rows,)), expected[rows])


@pytest.mark.skipif(sys.platform == "win32", reason="HDF5's own functions cannot be reached")
@pytest.mark.parametrize("deflated", [False, True])
def test_chunks_at_the_edges_may_be_unfiltered(tmp_path, deflated):
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    properties.set_chunk((2, 400))
    properties.set_shuffle()
    if deflated:
        properties.set_deflate(1)
    assert ctypes.CDLL(h5py.h5p.__file__).H5Pset_chunk_opts(ctypes.c_int64(properties.id), 2) == 0
    with h5py.File(tmp_path / "a.h5", "w", libver=("v110", "v110")) as file:
        file.create_dataset("v", data=VALUES, dcpl=properties)
    assert_array_equal(open_raw(tmp_path / "a.h5").read("v"), VALUES)


def test_bytes_may_be_declared_signed(tmp_path):
    attrs = {"_Unsigned": "false", "missing_value": np.uint8(128)}
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.createDimension("x", 3)
        file.createVariable("v", "u1", ["x"])[:] = [255, 5, 128]
        file["v"].setncatts(attrs)
    assert_array_equal(open_raw(tmp_path / "a.nc").read("v"), [-1, 5, np.nan])


@pytest.mark.filterwarnings("ignore::zarr.errors.UnstableSpecificationWarning")
@pytest.mark.parametrize("version", [2, 3])
def test_zarr_dates_may_count_in_multiples_of_a_unit(tmp_path, version):
    named = {"dimension_names": ["t"]} if version == 3 else {}
    group = zarr.open_group(tmp_path / "a.zarr", zarr_format=version)
    array = group.create_array("t", shape=(2,), dtype="M8[6h]", **named)
    array.attrs.update({} if named else {"_ARRAY_DIMENSIONS": ["t"]})
    array[:] = np.array(["1970-01-02", "NaT"], "M8[6h]")
    raw = open_raw(tmp_path / "a.zarr")
    assert raw.variables["t"].attrs["units"] == "hours since 1970-01-01"
    assert_array_equal(raw.read("t"), [24, np.nan])


def store_with(tmp_path, compressors=None, **changes):
    data, path = xr.Dataset({"v": (("y", "x"), VALUES)}), tmp_path / "a.zarr"
    data.to_zarr(path, consolidated=False, encoding={"v": {"compressors": compressors}})
    document = path / "v/zarr.json"
    document.write_text(json.dumps(json.loads(document.read_text()) | changes))
    return open_raw(path)


@pytest.mark.parametrize(
    "changes",
    [
        {"compressors": [zarr.codecs.GzipCodec(), zarr.codecs.GzipCodec()]},
        {"attributes": {"_FillValue": "NaN"}},
    ],
)
def test_zarr_3_as_other_writers_spell_it(tmp_path, changes):
    assert_array_equal(store_with(tmp_path, **changes).read("v"), VALUES)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"storage_transformers": [{"name": "moved"}]}, "storage transformer"),
        (
            {"chunk_grid": {"name": "rectilinear", "configuration": {}}},
            "zarr cannot read.*rectilinear",
        ),
        ({"dimension_names": [None, None]}, "does not name its dimensions"),
    ],
)
def test_zarr_3_that_would_be_misread_is_refused(tmp_path, changes, message):
    with pytest.raises(StrandlineError, match=message):
        store_with(tmp_path, **changes).read("v")


@pytest.mark.parametrize(
    ("quality", "name", "expected"),
    [
        ("medium", "LE_F_MDS", [1, 2, 3]),
        ("medium", "TA_F", [1, 2, np.nan]),  # 2 is from a reanalysis
        ("good", "GPP_NT_VUT_MEAN", [1, 2, np.nan]),  # a share of good values, at any step
        ("medium", "NEE_VUT_MEAN", [1, 2, np.nan]),
    ],
)
def test_fluxnet_flags_keep_their_own_meanings(tmp_path, quality, name, expected):
    path = tmp_path / "FLX_XX-Aaa_FLUXNET2015_FULLSET_HH_2001-2001_1-4.csv"
    path.write_text(
        "TIMESTAMP_START,TIMESTAMP_END,LE_F_MDS,LE_F_MDS_QC,TA_F,TA_F_QC,"
        "GPP_NT_VUT_MEAN,NEE_VUT_MEAN,NEE_VUT_MEAN_QC\n"
        "200101010000,200101010030,1,0,1,0,1,1,1\n"
        "200101010030,200101010100,2,1,2,1,2,2,0.9\n"
        "200101010100,200101010130,3,2,3,2,3,3,0\n"
    )
    assert_array_equal(open_raw(path, {"quality": quality}).read(name).ravel(), expected)
    with pytest.raises(StrandlineError, match="does not tell measured"):
        open_raw(path, {"quality": "measured"}).read("NEE_VUT_MEAN")


@pytest.mark.parametrize("libver", ["earliest", "v108", "v110", "latest"])
def test_generated_hdf5_layouts_read_as_the_library_reads_them(tmp_path, libver):
    """Every kind of chunk index: single, fixed array, extensible array and both B-trees."""
    random, path = np.random.default_rng(6), tmp_path / "a.h5"
    with h5py.File(path, "w", libver=(libver, "latest")) as file:
        for number in range(40):
            shape = tuple(random.integers(1, 7, random.integers(1, 4)).tolist())
            file.create_dataset(
                f"v{number}",
                data=random.integers(1, 99, shape).astype(random.choice(["<f4", ">f8", "<i2"])),
                maxshape=[[size, size, size + 5, None][random.integers(4)] for size in shape],
                chunks=tuple(int(random.integers(1, size + 1)) for size in shape),
                compression=[None, "gzip"][random.integers(2)],
                shuffle=bool(random.integers(2)),
            )
        expected = {name: dataset[...] for name, dataset in file.items()}
    raw = open_raw(path)
    for name, values in expected.items():
        index, picks = random_index(random, values.shape)
        assert_array_equal(raw.read(name, index), values[picks], err_msg=name)
