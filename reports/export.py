"""Write a figure as SVG, PDF or PNG at a given size, with its data as CSV."""

import math
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import vl_convert
from altair.utils.schemapi import debug_mode

from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.reports.renderer import require_address_space
from strandline.reports.single import Drawing
from strandline.warehouse.tabular import save_table

PIXELS_PER = {"px": 1, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
PICTURES = (".svg", ".pdf", ".png")
MOST_PIXELS = 200_000_000
SMALLEST_PLOT = 60
PAPER = '<rect x="-500%" y="-500%" width="1100%" height="1100%" fill="white"/>'  # fills any margin
POWER = re.compile("(⁻[⁰¹²³⁴⁵⁶⁷⁸⁹])([^<>⁻]*)(?=[<⁻])")
SIZE = re.compile(r'<svg ([^>]*?)width="([\d.]+)" height="([\d.]+)"')


def pixels(length: str | float | None, option: str) -> float | None:
    """A length such as 89mm, at 96 pixels an inch."""
    if length is None:
        return None
    found = re.fullmatch(rf"(\d+\.?\d*)\s*({'|'.join(PIXELS_PER)})?", str(length).strip())
    size = float(found[1]) * PIXELS_PER[found[2] or "px"] if found else 0
    if not 96 <= size <= 9600:
        raise StrandlineError(
            f"{option} cannot be {length!r}. Give 1 to 100 inches, such as 89mm, 7in or 600px."
        )
    return size


def fit(drawing: Drawing, width: float | None, height: float | None) -> Any:
    """The chart, with its plots resized until the whole has about this size. Text keeps its own."""
    columns = drawing.columns(width)
    wanted, across = (width, height), (columns, math.ceil(len(drawing.panels) / columns))
    least = max(SMALLEST_PLOT, drawing.least_plot), SMALLEST_PLOT
    # Begin too large, so that what is measured is the room of the axes and not a long legend's.
    plot = [size and size / panels for size, panels in zip(wanted, across, strict=True)]
    for _ in range(2 if height else 1 if width else 0):
        drawn = _size(_svg(drawing.chart(width, *plot), validate=False))
        for side, size in enumerate(wanted):
            if size:
                plot[side] = max(
                    least[side], (plot[side] or 0) + (size - drawn[side]) / across[side]
                )
    return drawing.chart(width, *plot)


def save(
    chart: Any, rows: pa.Table, path: Path, width: float | None, height: float | None, dpi: float
) -> None:
    """Write the picture at exactly this size in pixels, and beside it the rows as CSV."""
    ending, data = path.suffix.lower(), path.parent / f"{path.stem}.csv"
    endings = (*PICTURES, ".csv") if chart else (".csv",)
    if ending not in endings:
        raise StrandlineError(f"Cannot write {path}: end its name in {' or '.join(endings)}.")
    if ending == ".csv":
        save_table(rows, "csv", path)
        return
    if not path.exists():
        _spare_other_data(data, rows)
    svg = POWER.sub(_raised, _svg(chart))
    drawn = _size(svg)
    zoom = width / drawn[0] if width else height / drawn[1] if height else 1
    shrunk = min(zoom, height / drawn[1] if height else zoom)
    if shrunk < 0.95:
        note(f"To fit this size, the figure and its text are drawn at {shrunk:.0%}.")
    svg = _resized(svg, width or drawn[0] * zoom, height or drawn[1] * zoom)
    svg = svg.replace(">", f">{PAPER}", 1)
    picture = _encoded(svg, ending, dpi)
    with staged(path) as draft:
        draft.write_bytes(picture)
    save_table(rows, "csv", data)
    note(f"Its data are in {data}.")


def _spare_other_data(data: Path, rows: pa.Table) -> None:
    """The user named only the picture, so towers.pdf must not replace their own towers.csv."""
    if data.is_file():
        with data.open(encoding="utf-8", errors="replace") as file:
            if file.readline(10_000).strip() != ",".join(rows.column_names):
                raise StrandlineError(
                    f"The figure's data would replace {data}. Choose another name with -o."
                )


def _raised(found: re.Match[str]) -> str:
    """Few fonts have a superscript minus, and the converter would change the whole label's font."""
    power = found[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789"))
    return (
        f'<tspan dy="-0.5em" font-size="70%">{power}</tspan><tspan dy="0.35em">{found[2]}</tspan>'
    )


def _svg(chart: Any, *, validate: bool = True) -> str:
    require_address_space()
    bare = chart.copy(deep=False)
    bare.datasets = {}  # Altair would walk through every row, several times
    with debug_mode(False):  # else Altair validates each part, and then the whole again
        spec = bare.to_dict(validate=validate)
    spec["datasets"] |= chart.datasets
    try:  # no URL is allowed: a chart's data is its query's
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    except ValueError as error:
        raise StrandlineError(f"Cannot draw the figure: {error}") from error


def _size(svg: str) -> tuple[float, float]:
    found = SIZE.search(svg)
    assert found is not None
    return float(found[2]), float(found[3])


def _encoded(svg: str, ending: str, dpi: float) -> bytes:
    if ending == ".svg":
        return svg.encode()
    # The converters take the SVG's unit for a point, of which an inch has 72.
    if ending == ".pdf":
        return vl_convert.svg_to_pdf(_resized(svg, *(side * 72 / 96 for side in _size(svg))))
    width, height = (side * dpi / 96 for side in _size(svg))
    if not (dpi >= 10 and width * height <= MOST_PIXELS):
        raise StrandlineError("--dpi must be at least 10, and give at most 200 million pixels.")
    # They also round down.
    points = ((round(side) + 0.05) * 72 / dpi for side in (width, height))
    return vl_convert.svg_to_png(_resized(svg, *points), ppi=dpi)


def _resized(svg: str, width: float, height: float) -> str:
    return SIZE.sub(rf'<svg \1width="{width:.4f}" height="{height:.4f}"', svg, count=1)
