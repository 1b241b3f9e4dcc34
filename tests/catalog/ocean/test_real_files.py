"""Models' own files, against the same arithmetic done with xarray and NumPy."""

import numpy as np
import pytest
import xarray as xr

from strandline.catalog.space import unit_vectors
from strandline.evaluator.matching.space.polygons import polygon_areas
from support import native
from support.files import field_of, save, values

IDS = "eastward_velocity", "northward_velocity"


@pytest.fixture
def raw(shared):
    return shared / "data" / "raw"


def currents(workspace, path, **options):
    east = field_of(workspace, path, IDS[0], **options)
    return values(east) + 1j * values(workspace._open("it").fields(IDS[1])[0])


def between(u, v):
    """At the centres from the second row and column on, where each face lies past its centre."""
    rows, columns = v.shape[-2], u.shape[-1]
    u, v = u[..., :rows, :], v[..., :columns]
    return (u[..., 1:, 1:] + u[..., 1:, :-1]) / 2 + 1j * (v[..., 1:, 1:] + v[..., :-1, 1:]) / 2


def test_nemo_is_masked_and_turned_by_45_degrees(workspace, raw):
    T, U, V, mesh = (
        xr.open_dataset(path, decode_times=False) for path in sorted((raw / "nemo").glob("*.nc"))
    )
    salinity = values(field_of(workspace, raw / "nemo", "salinity"))
    np.testing.assert_array_equal(salinity.ravel(), T.soce.where(mesh.tmask.values).values.ravel())
    expected = between(U.uoce.values, V.voce.values) * np.exp(1j * np.pi / 4)
    expected[mesh.tmask.values[..., 1:, 1:] == 0] = np.nan
    found = currents(workspace, raw / "nemo").reshape(T.soce.shape)[..., 1:, 1:]
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "u", "v", "options"),
    [
        ("Nordic_subset.nc", "u", "v", {}),
        ("WCOFS_subset.nc", "u_sur", "v_sur", {}),
        ("croco_his.nc", "u", "v", {"time_origin": "2000-01-01"}),
    ],
)
def test_the_currents_of_roms(workspace, raw, name, u, v, options):
    data = xr.open_dataset(raw / "roms" / name, decode_times=False)
    faces = [
        data[one].where(data[mask] > 0.5, 0) if mask in data else data[one]
        for one, mask in ((u, "mask_u"), (v, "mask_v"))
    ]
    centred = between(*(face.values for face in faces))
    inner = np.s_[..., 1 : centred.shape[-2] + 1, 1 : centred.shape[-1] + 1]
    turn = np.exp(1j * data.angle.where(data.mask_rho > 0.5).values)
    expected = (centred * turn[inner]).reshape(len(centred), -1, *centred.shape[-2:])[:, ::-1]
    found = currents(workspace, raw / "roms" / name, **options)
    np.testing.assert_allclose(
        found.reshape(*found.shape[:2], *turn.shape)[inner], expected, atol=1e-6
    )


def test_the_depths_of_roms_and_fvcom(workspace, raw):
    data = xr.open_dataset(raw / "roms" / "Nordic_subset.nc")
    share = (data.hc * data.s_rho + data.h * data.Cs_r) / (data.hc + data.h)
    expected = (-(data.zeta + data.h) * share).where(data.mask_rho > 0.5).transpose(*data.temp.dims)
    found = values(field_of(workspace, raw / "roms" / "Nordic_subset.nc", "salinity").local_depths)
    assert np.isnan(found[0, 0]).sum() == 185
    np.testing.assert_allclose(found.ravel(), expected.values[:, ::-1].ravel(), rtol=1e-6)

    data = xr.open_dataset(next((raw / "fvcom").glob("*.nc")))
    column = (data.zeta + data.h).values[:, data.nv.values - 1].mean(axis=1)
    expected = -data.siglay.values[:, :1] * column[:, None]
    found = values(field_of(workspace, raw / "fvcom", IDS[0]).local_depths)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_currents_on_a_polar_stereographic_grid(workspace, raw):
    """Its y axis runs north along 58 degrees east."""
    path = raw / "roms" / "Arctic20_1to5Feb_2016.nc"
    data = xr.open_dataset(path)
    expected = (data.u + 1j * data.v) * np.exp(1j * np.radians(58 - data.longitude))
    found = currents(workspace, path).ravel()
    np.testing.assert_allclose(found, expected.values.ravel(), atol=2e-3)


def test_the_cells_of_an_mpas_mesh_have_its_own_areas(workspace, raw, tmp_path):
    path = next((raw / "mpas").glob("*.nc"))
    mesh = xr.open_dataset(path)
    sst = {"sst": (("time", "nCells"), [20 * np.cos(mesh.latCell)] * 2, {"units": "degC"})}
    output = save(xr.Dataset(sst, {"time": native.TIMES}), tmp_path / "out.nc")
    space = field_of(workspace, output, "sea_surface_temperature", coordinates=path).space
    np.testing.assert_allclose(space.lat, np.degrees(mesh.latCell))
    areas = polygon_areas(unit_vectors(space.corner_lat, space.corner_lon))
    np.testing.assert_allclose(np.abs(areas), mesh.areaCell, rtol=1e-6)


def test_oissts_ice_is_a_fraction_whatever_its_label(workspace, raw):
    ice = values(field_of(workspace, raw / "oisst" / "reduced.nc", "sea_ice_fraction"))
    assert np.nanmax(ice) == pytest.approx(1)
