import numpy as np
import pyproj
import pytest

from strandline.catalog.space import Grid, Mesh, wrap_longitude
from strandline.evaluator.matching.space import containing_cells, space_map
from strandline.evaluator.matching.space.geometry import areas, positions

GLOBE = Grid.around(np.arange(-88.0, 90, 4), np.arange(-178.0, 180, 4))


def projected(projection, cells=20, size=200e3):
    """A square of cells in an equal-area projection, whose areas are therefore known."""
    to_degrees = pyproj.Proj(f"+proj=laea +R=6371000 {projection}")
    centres = (np.arange(cells) - (cells - 1) / 2 + 0.3) * size
    x, y = (values.ravel() for values in np.meshgrid(centres, centres))
    lon, lat = to_degrees(x, y, inverse=True)
    dx, dy = np.array([-1, 1, 1, -1]) * size / 2, np.array([-1, -1, 1, 1]) * size / 2
    corner_lon, corner_lat = to_degrees(x[:, None] + dx, y[:, None] + dy, inverse=True)
    return Mesh(lat, wrap_longitude(lon), corner_lat, corner_lon, (cells, cells)), to_degrees


@pytest.fixture(params=["+lat_0=90", "+lat_0=-40 +lon_0=180"], ids=["pole", "seam"])
def mesh(request):
    return projected(request.param)


def test_cell_areas_follow_from_corners(mesh):
    assert areas(mesh[0], np.arange(400)) == pytest.approx(200e3**2, rel=1e-3)


def test_regridding_a_mesh_conserves_the_integral(mesh):
    values = np.random.default_rng(0).random(400)
    mapping = space_map(mesh[0], GLOBE, "conservative", 0)
    cover = np.zeros(GLOBE.size)
    cover[mapping.targets] = np.add.reduceat(mapping.shares, mapping.starts[:-1])
    integral = np.nansum(
        mapping.apply(values[None])[0] * cover * areas(GLOBE, np.arange(GLOBE.size))
    )
    assert integral == pytest.approx(values.sum() * 200e3**2, rel=3e-4)
    assert cover.max() == pytest.approx(1, abs=1e-9)


def test_a_global_field_covers_every_cell_of_a_mesh(mesh):
    height = np.sin(np.radians(positions(GLOBE)[0]))
    moved = space_map(GLOBE, mesh[0], "conservative", 1).apply(height[None])[0]
    assert moved == pytest.approx(np.sin(np.radians(mesh[0].lat)), abs=0.03)


def test_a_position_finds_the_cell_around_it(mesh):
    x, y = np.random.default_rng(1).integers(-12, 12, (2, 300))
    lon, lat = mesh[1]((x + 0.75) * 200e3 + 80e3, (y + 0.75) * 200e3 - 80e3, inverse=True)
    inside = (x >= -10) & (x < 10) & (y >= -10) & (y < 10)
    expected = np.where(inside, (y + 10) * 20 + x + 10, -1)
    assert (containing_cells(mesh[0], lat, lon) == expected).all()


def test_classes_move_by_the_most_common():
    fine = Grid.around(np.array([-0.5, 0.5]), np.arange(0.5, 4))
    coarse = Grid.around(np.array([0.0, 2]), np.array([1.0, 3]))
    classes = np.array([[9, 1, 5, np.nan, 9, 2, 3, np.nan]])
    assert space_map(fine, coarse, "most_common", 0.5).apply(classes)[0, :2].tolist() == [9, 3]
