"""A map's cells as an image. A file gets it painted; the page paints it, and can read each cell."""

import base64
import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from strandline.reports.charts.colour_scale import SHADES, ColourScale
from strandline.reports.charts.maps.raster import Extent, Floats


@dataclass(frozen=True)
class CellImage:
    index: NDArray[np.int32]  # [row from the top, column]: the cell that a pixel shows, or -1
    box: Extent  # what the pixels fill, in the map's plane
    cells: dict[str, Floats]  # lat, lon, value, and n where pairs are counted
    scale: ColourScale

    def painted(self) -> list[dict[str, object]]:
        """The chart's data "image"."""
        shades = np.append(self.scale.shades(self.cells["value"]), np.uint8(SHADES))
        image, png = Image.fromarray(shades[self.index]), io.BytesIO()
        image.putpalette(self.scale.rgb(SHADES).tobytes() + bytes(3))
        image.save(png, "PNG", transparency=SHADES, compress_level=3)
        url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        return [{"url": url, **self.box._asdict()}]
