"""An entry's driver arguments define its dataset, and Intake's sources can be ingested."""

import threading

import dask
import intake
import numpy as np
import pytest
import xarray as xr
import yaml
from intake.readers import XArrayDatasetReader, datatypes
from intake_xarray.netcdf import NetCDFSource
from intake_xarray.xzarr import ZarrSource

import strandline
from strandline import StrandlineError
from support.files import grid, save, tower

DAYS = [15, 45]


@pytest.fixture
def pair(workspace, tmp_path):
    workspace.ingest("m", save(grid([3, 4], DAYS), tmp_path / "a.nc"), role="model")
    workspace.ingest("r", save(grid([1, 2], DAYS), tmp_path / "r.nc"), role="reference")
    return workspace


def edit(workspace, name, driver=None, **arguments):
    path = workspace.path / "catalog" / f"{name}.yaml"
    document = yaml.safe_load(path.read_bytes())
    source = document["sources"][name]
    source["args"] |= arguments
    source["driver"] = driver or source["driver"]
    path.write_text(yaml.safe_dump(document), encoding="utf-8")


def source_of(workspace, name):
    return intake.open_catalog(str(workspace.path / "catalog" / f"{name}.yaml"))[name]


def test_the_arguments_say_what_is_scored(pair, tmp_path):
    assert pair.evaluate("m").bias[0] == pytest.approx(2)
    assert (pair.path / "catalog" / "m.yaml").read_text("utf-8").count("a.nc") == 1
    edit(pair, "m", urlpath=str(save(grid([6, 7], DAYS), tmp_path / "b.nc")))
    assert pair.evaluate("m").bias[0] == pytest.approx(5)
    edit(pair, "m", variables={"latent_heat": "hfls + 10"}, units={"latent_heat": "W m-2"})
    assert pair.evaluate("m").bias[0] == pytest.approx(15)
    canonical = source_of(pair, "m")(form="canonical").read()
    assert canonical.latent_heat[:, 0, 0].values.tolist() == [16, 17]
    assert pair.evaluate("m").status[0] == "up to date"


def test_an_edited_entry_may_hold_other_variables(pair, tmp_path):
    for name, values in (("m", [9, 9]), ("r", [2, 2])):
        other = save(grid(values, DAYS, name="hfss"), pair.path.parent / f"{name}2.nc")
        edit(pair, name, urlpath="{{ CATALOG_DIR }}/../../" + other.name)
    (row,) = pair.evaluate("m").itertuples()
    assert (row.variable, row.bias) == ("sensible_heat", pytest.approx(7))
    found = strandline.score("m", "r", workspace=pair).scores.set_index("metric")
    assert found.value["bias"] == pytest.approx(7)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"driver": "a_package.Source"}, "runs no one's code"),
        ({"urlpath": "{{ env(DATA) }}/a.nc"}, "No template is run"),
        ({"urlpath": 3}, "urlpath must be"),
        ({"xarray_kwargs": {"group": "a"}}, "xarray_kwargs"),
    ],
)
def test_an_argument_that_cannot_take_effect_is_refused(pair, change, cause):
    edit(pair, "m", **change)
    with pytest.raises(StrandlineError, match=rf"m\.yaml: .*{cause}"):
        pair.evaluate("m")


def test_every_entry_is_raw_and_canonical(pair, tmp_path):
    for first, id_ in enumerate("AB"):
        save(tower([1, 2 + first], [0, 1], id=id_), tmp_path / "towers" / f"{id_}.nc")
    (tmp_path / "q.csv").write_text("date,streamflow [ft3/s]\n2001-01-01,100\n2001-01-02,200\n")
    pair.ingest("towers", tmp_path / "towers", role="reference")
    pair.ingest("gauge", tmp_path / "q.csv", role="reference")
    pair.ingest("copy", grid([5, 6], DAYS), role="model")
    raw, canonical = (
        {name: source_of(pair, name)(form=form).read() for name in ("m", "towers", "gauge", "copy")}
        for form in ("raw", "canonical")
    )
    for name, values in (("m", [3, 4]), ("copy", [5, 6])):
        assert raw[name].hfls[:, 0, 0].values.tolist() == values
        assert canonical[name].latent_heat[:, 0, 0].values.tolist() == values
    assert raw["towers"]["B.nc"].hfls.values.ravel().tolist() == [1, 3]
    assert canonical["towers"].latent_heat.sel(station="B").values.tolist() == [1, 3]
    assert raw["gauge"].streamflow.values.ravel().tolist() == [100, 200]
    np.testing.assert_allclose(canonical["gauge"].streamflow[0], 100 * 0.3048**3)


def test_a_source_that_only_names_files_is_not_copied(pair, tmp_path):
    file, store = (str(save(grid([6, 7], DAYS), tmp_path / name)) for name in ("b.nc", "b.zarr"))
    edit(pair, "m", variables={"latent_heat": "hfls + 3"}, units={"latent_heat": "W m-2"})
    for source in (
        NetCDFSource(file),
        ZarrSource(store),
        XArrayDatasetReader(datatypes.HDF5(file), chunks={}),
        source_of(pair, "m"),
    ):
        pair.ingest("own", source, role="model", replace=True)
        assert pair.evaluate("own").bias[0] == pytest.approx(5)
    assert not (pair.path / "data" / "own").exists()


@pytest.mark.parametrize("keep", [True, False])
def test_any_other_source_is_read_by_its_driver(pair, tmp_path, keep):
    xr.DataTree.from_dict({"/": grid([0, 0], DAYS), "run": grid([8, 9], DAYS)}).to_netcdf(
        tmp_path / "groups.nc", engine="netcdf4", write_inherited_coords=True
    )
    source = NetCDFSource(str(tmp_path / "groups.nc"), {"group": "run", "engine": "netcdf4"})
    pair.ingest("own", source, role="model", keep=keep)
    assert pair.evaluate("own").bias[0] == pytest.approx(7)
    found = strandline.score(source, source_of(pair, "r")).scores.set_index("metric")
    assert found.value["bias"] == pytest.approx(7)


def test_a_driver_opens_its_files_on_one_thread(pair):
    class Source:
        def to_dask(self):
            assert dask.delayed(threading.get_ident)().compute() == threading.get_ident()
            return grid([8, 9], DAYS)

    assert "own" in pair.ingest("own", Source(), role="model")


def test_a_catalog_is_not_one_source(pair):
    with pytest.raises(StrandlineError, match="Intake source"):
        pair.ingest("all", intake.open_catalog(str(pair.path / "catalog" / "m.yaml")), role="model")
