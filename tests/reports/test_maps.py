import base64
import io
import re

import numpy as np
import pytest
from PIL import Image, ImageColor

from strandline.reports.charts.colour_scale import ColourScale
from strandline.reports.charts.maps.frames import frame_for
from strandline.reports.charts.maps.raster import Cells, cell_of_pixel
from strandline.reports.style import NO_DATA, Style
from support.samples import grid, score


def cells(lat, lon, height, width):
    lat, lon = (axis.ravel() * 1.0 for axis in np.meshgrid(lat, lon, indexing="ij"))
    return Cells(lat, lon, np.full(lat.size, height), np.full(lat.size, width))


def cell_at(index, box, lat, lon):
    row = (box.north - lat) / (box.north - box.south) * index.shape[0]
    column = (lon - box.west) % 360 / (box.east - box.west) * index.shape[1]
    return index[np.asarray(row, int), np.asarray(column, int)]


def test_a_regular_grid_has_one_pixel_for_each_cell():
    index, box = cell_of_pixel(
        cells(np.arange(-89.75, 90, 0.5), np.arange(-179.75, 180, 0.5), 0.5, 0.5)
    )
    assert box == (-180, 180, -90, 90)
    assert np.array_equal(index, np.arange(360 * 720).reshape(360, 720)[::-1])


def test_a_grid_across_the_date_line_stays_in_one_piece():
    index, box = cell_of_pixel(cells([5], [-175, -165, 165, 175], 10, 10))
    assert (box.west, box.east) == (160, 200)
    assert index.tolist() == [[2, 3, 0, 1]]


def test_wide_cells_at_a_pole_do_not_widen_the_world():
    world = cells(np.arange(-85, 90, 10), np.arange(-175, 180, 10), 10, 10)
    index, box = cell_of_pixel(world._replace(width=np.where(world.lat > 80, 120, 10)))
    assert box == (-180, 180, -90, 90)
    assert np.array_equal(cell_at(index, box, world.lat, world.lon), np.arange(18 * 36))


def test_a_rotated_grid_is_drawn_without_holes():
    i, j = (axis.ravel() for axis in np.meshgrid(np.arange(20.0), np.arange(20.0)))
    lat, lon = 40 + 0.6 * i + 0.8 * j, 170 + 0.8 * i - 0.6 * j
    size = np.full(400, 1.4)
    index, box = cell_of_pixel(Cells(lat, (lon + 180) % 360 - 180, size, size))
    assert np.array_equal(cell_at(index, box, lat, lon), np.arange(400))
    inner = (i < 19) & (j < 19)
    assert (cell_at(index, box, lat[inner] + 0.7, lon[inner] + 0.1) >= 0).all()
    assert index[0, 0] == -1


@pytest.mark.parametrize(
    ("projection", "pole"), [("north-polar", 90), ("south-polar", -90), ("robinson", 0)]
)
def test_a_projected_image_shows_each_cell_where_it_lies(projection, pole):
    world = cells(np.arange(-85, 90, 10), np.arange(-175, 180, 10), 10, 10)
    index, box = cell_of_pixel(world)
    frame = frame_for(box, projection, around_stations=False)
    moved, plane = frame.pixels(index, box)
    shown = np.flatnonzero(abs(world.lat - pole) < (45 if pole else 90))
    x, y = frame.place(world.lon[shown], world.lat[shown])
    if pole:  # a stereographic radius is 2 tan(colatitude / 2)
        assert np.hypot(x, y) == pytest.approx(
            2 * np.tan(np.radians(abs(pole - world.lat[shown])) / 2)
        )
    assert np.array_equal(cell_at(moved, plane, y, x), shown)
    assert moved[0, 0] == -1


def test_an_outlier_does_not_flatten_the_colours():
    values = np.append(np.linspace(-1, 3, 100), 1e9)
    scale = ColourScale.fit(values, {"best": 0, "lowest": None, "highest": None}, Style())
    assert (scale.low, scale.high, scale.clipped) == (-3, 3, (False, True))


def test_values_that_differ_by_rounding_share_a_colour():
    values = np.array([0.3, 0.1 + 0.2])
    assert len(set(ColourScale.fit(values, {}, Style()).shades(values))) == 1


def test_zero_differs_from_no_value(workspace):
    reference = np.full((2, 2, 2), 50.0)
    score(
        workspace,
        grid(reference + np.array([[0, -4], [np.nan, 4]]), [10, 20], [10, 20]),
        grid(reference, [10, 20], [10, 20]),
    )
    spec = workspace.figure("cell_map", limits=(-4, 4), colours="blue,white,red").to_json()
    png = base64.b64decode(re.search(r'base64,([^"]+)', spec)[1])
    (empty, high), (zero, low) = np.array(Image.open(io.BytesIO(png)).convert("RGBA")).tolist()
    assert (zero, low, high) == ([255, 255, 255, 255], [0, 0, 255, 255], [255, 0, 0, 255])
    assert empty[3] == 0


def test_the_pixels_of_a_written_map_are_the_stored_values(demo, tmp_path):
    select = {
        "variable": "latent_heat",
        "reference": "satellite",
        "metric": "bias",
        "model": "birch",
    }
    for ending in ("svg", "png"):
        path = tmp_path / f"map.{ending}"
        demo.figure("cell_map", path, select=select, limits=(-50, 50), colours="black,red", dpi=192)
    svg = (tmp_path / "map.svg").read_text(encoding="utf-8")
    # The coast's outline starts with the frame, which is global in longitude.
    left, top = np.sum(plot_offsets(svg), axis=0)
    width, height = map(
        float, re.search(r'<image[^>]* width="([\d.]+)" height="([\d.]+)"', svg).groups()
    )
    stored = demo.sql("""
        SELECT lat, lon, bias FROM cell_metrics
        WHERE model = 'birch' AND variable = 'latent_heat' AND reference = 'satellite'""")
    north, south = stored.lat.max() + 1.875, stored.lat.min() - 1.875
    picture = Image.open(tmp_path / "map.png").convert("RGB")

    def pixel(lat, lon):
        x, y = left + (lon + 180) / 360 * width, top + (north - lat) / (north - south) * height
        return picture.getpixel((int(2 * x), int(2 * y)))

    biases = stored.set_index(["lat", "lon"]).bias
    for place in [
        (-5.625, -61.875),
        (1.875, 20.625),
        (58.125, 91.875),
        (-24.375, 133.125),
        (39.375, -103.125),
    ]:
        assert pixel(*place) == pytest.approx((255 * (biases[place] + 50) / 100, 0, 0), abs=2)
    assert pixel(-40, -120) == ImageColor.getrgb(NO_DATA)


def plot_offsets(svg):
    """The translations of the groups around the image."""
    from xml.etree import ElementTree

    root = ElementTree.fromstring(svg)
    return [
        [float(number) for number in re.findall(r"-?[\d.]+", group.get("transform"))]
        for group in root.iterfind(".//{*}g[@transform]")
        if group.find(".//{*}image") is not None
    ]
