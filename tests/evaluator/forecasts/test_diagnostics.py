import gsw
import numpy as np
import pytest

from strandline.catalog.space import Grid, Mesh
from strandline.evaluator.ocean.geostrophy import geostrophic_current
from strandline.evaluator.ocean.mixed_layer import mixed_layer_depth
from strandline.evaluator.ocean.particles import (
    Positions,
    advance_one_day,
    flat_degrees,
    great_circle_km,
)

RADIUS = 6_371_000
METRES_PER_DEGREE = RADIUS * np.pi / 180
LEVELS = np.array([10.0, 20, 30, 40])


def depth_of(temperature, salinity, depths=LEVELS, formula="teos10", lat=30.0, lon=-40.0):
    t, s = np.broadcast_arrays(np.reshape(temperature, (len(depths), -1)), salinity)
    t, s = t.astype(float), s.astype(float)
    space = Mesh(np.full(t.shape[1], lat), np.full(t.shape[1], lon))
    return mixed_layer_depth(lambda level: (t[level], s[level]), depths, space, formula)


def salinity_for(densities):
    """At 15 °C and the test's position, by bisection with gsw."""
    low, high = np.full(4, 30.0), np.full(4, 40.0)
    for _ in range(50):
        middle = (low + high) / 2
        absolute = gsw.SA_from_SP(middle, LEVELS, -40, 30)
        denser = gsw.rho_t_exact(absolute, 15, 0) > densities
        low, high = np.where(denser, low, middle), np.where(denser, middle, high)
    return low[:, None]


def test_two_layer_column_is_mixed_down_to_its_first_cold_level():
    depths = np.arange(5.0, 200, 10)
    assert depth_of(np.where(depths < 60, 20, 12), 35, depths) == [65]


def test_mixed_layer_base_is_a_native_level():
    assert depth_of([15] * 4, salinity_for([1025.00, 1025.01, 1025.05, 1025.30])) == [30]


def test_mixed_layer_with_no_base_ends_at_the_deepest_valid_level():
    salinity = salinity_for([1025.00, 1025.01, 1025.02, 1025.02])
    assert depth_of([15, 15, 15, np.nan], salinity) == [30]


def test_land_column_has_no_mixed_layer():
    assert np.isnan(depth_of([np.nan] * 4, 35))


def test_blank_salinity_above_the_base_gives_a_blank():
    salinity = np.array([[np.nan, 35, 35], [35, np.nan, 35], [35, 35, 35], [35, 35, np.nan]])
    found = depth_of(np.repeat([20, 20, 10, 10], 3), salinity)
    np.testing.assert_array_equal(found, [np.nan, np.nan, 30])


def test_potential_temperature_taken_as_in_situ_finds_a_false_base():
    depths = np.array([0.5, 300, 800, 1000])
    assert depth_of([18] * 4, 35, depths) == [1000]
    assert depth_of([18] * 4, 35, depths, "in_situ") == [800]


@pytest.mark.parametrize("formula", ["teos10", "in_situ"])
def test_mixed_layer_equals_gsw_in_columns_that_hover_near_the_threshold(formula):
    rng, size = np.random.default_rng(0), 40_000
    depths = np.array([0.5, 10, 30, 50, 100, 200, 540])
    lat, lon = rng.uniform(-80, 90, size), rng.uniform(-180, 180, size)
    t = rng.uniform(-2, 38, size) - rng.uniform(0, 0.04, (7, size)).cumsum(0)
    s = rng.uniform(18, 43, size) + rng.normal(0.002, 0.005, (7, size)).cumsum(0)
    z = depths[:, None]
    if formula == "in_situ":
        density = gsw.pot_rho_t_exact(gsw.SA_from_SP(s, z, lon, lat), t, z, 0)
    else:
        absolute = gsw.SA_from_SP(s, gsw.p_from_z(-z, lat), lon, lat)
        density = gsw.sigma0(absolute, gsw.CT_from_pt(absolute, t))
    passed = density - density[0] >= 0.03
    expected = np.where(passed.any(0), depths[passed.argmax(0)], 540)
    np.testing.assert_array_equal(depth_of(t, s, depths, formula, lat, lon), expected)


@pytest.mark.parametrize("lon", [np.arange(-180, 180, 0.25), np.arange(170, 190.1, 0.25)])
def test_gaussian_eddy_across_the_seam(lon):
    grid = Grid.around(np.arange(30, 50.1, 0.25), lon)
    y, x = grid.lat[:, None] - 40, lon % 360 - 180
    height = 0.5 * np.exp(-(x**2 + y**2) / 18)
    g_over_f = 9.81 / (2 * 7.2921e-5 * np.sin(np.radians(y + 40))) / METRES_PER_DEGREE
    east = g_over_f * height * y / 9
    north = -g_over_f * height * x / 9 / np.cos(np.radians(y + 40))
    for northward, exact in ((False, east), (True, north)):
        found = geostrophic_current(height.ravel(), grid, northward=northward)
        np.testing.assert_allclose(found, exact.ravel(), atol=0.004 * np.abs(exact).max())


def test_blank_neighbour_blanks_the_current_and_a_blank_centre_does_not():
    grid = Grid.around(np.array([4.0, 5, 6]), np.arange(5.0))
    height = np.tile([0, 1, np.nan, 3, 4], 3)
    current = geostrophic_current(height, grid, northward=True).reshape(3, 5)
    assert np.isnan(current[0]).all()
    np.testing.assert_array_equal(np.isnan(current[1]), [False, True, False, True, False])
    np.testing.assert_allclose(current[1, [0, 4]], current[1, 2])


def released(lat, lon):
    return Positions(np.array(lat, float), np.array(lon, float), np.ones(len(lat), bool))


def test_solid_body_rotation_about_a_tilted_axis_across_the_seam():
    grid = Grid.around(np.arange(-60, 60.1, 0.5), np.arange(-180, 180, 0.5))
    phi, lam = np.meshgrid(np.radians(grid.lat), np.radians(grid.lon), indexing="ij")
    speed, tilt = 2.0, np.radians(30)
    u = speed * (np.cos(phi) * np.cos(tilt) + np.sin(phi) * np.cos(lam) * np.sin(tilt))
    current = u.ravel(), (-speed * np.sin(lam) * np.sin(tilt)).ravel()
    start = particles = released([0, 25, -30], [175, 179, -60])
    for _ in range(10):
        particles = advance_one_day(particles, grid, current, current, METRES_PER_DEGREE)

    a, b = np.radians(start.lat), np.radians(start.lon)
    point = np.column_stack([np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)])
    axis, angle = np.array([-np.sin(tilt), 0, np.cos(tilt)]), speed * 864_000 / RADIUS
    x, y, z = (
        point * np.cos(angle)
        + np.cross(axis, point) * np.sin(angle)
        + np.outer(point @ axis, axis) * (1 - np.cos(angle))
    ).T
    exact = released(np.degrees(np.arcsin(z)), np.degrees(np.arctan2(y, x)))
    assert great_circle_km(particles, start).min() > 900
    assert great_circle_km(particles, exact).max() < 0.05


def test_current_is_linear_in_time_and_blank_is_at_rest():
    grid = Grid.around(np.arange(-2.0, 3), np.arange(5.0))
    blank, one = np.full(25, np.nan), np.ones(25)
    moved = advance_one_day(released([0], [1]), grid, (blank, blank), (blank, one), 86_400)
    np.testing.assert_allclose([moved.lat[0], moved.lon[0]], [0.5, 1])


def test_particle_that_leaves_ends_or_counts_once_more():
    grid = Grid.around(np.arange(-2.0, 3), np.arange(5.0))
    current = np.ones(25), np.zeros(25)
    start = released([0], [3.49])
    assert np.isnan(advance_one_day(start, grid, current, current, 86_400).lon)
    once = advance_one_day(start, grid, current, current, 86_400, keep_last=True)
    assert once.lon == pytest.approx(3.99)
    assert np.isnan(advance_one_day(once, grid, current, current, 86_400, keep_last=True).lon)


def test_distances_wrap_at_the_seam():
    a, b = released([60], [179.5]), released([60], [-179.5])
    assert flat_degrees(a, b) == pytest.approx(0.5)
    assert great_circle_km(a, b) == pytest.approx(55.597, abs=1e-3)
