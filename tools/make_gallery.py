"""Draw the pictures of docs/gallery.md and the README from the demo's workspace.

strandline demo
python tools/make_gallery.py strandline-demo [FIGURE...]
"""

import sys
import tempfile
from pathlib import Path

from PIL import Image

from strandline import Workspace

IMAGES = Path(__file__).parents[1] / "docs" / "images"
ALDER, BOTH = {"models": "alder@2"}, {"compare": ("alder@2", "alder@1")}
HEAT = {"variables": "latent_heat"}
README = {
    "scorecard": BOTH | {"width": 430, "height": 380},
    "cell_map": HEAT | {"select": {"metric": "bias"}, "models": "alder*", "width": 860},
}
GALLERY = {
    "leaderboard": HEAT,
    "taylor": HEAT,
    "station_map": HEAT | ALDER,
    "zonal_mean": HEAT,
    "seasonal_cycle": HEAT,
    "cdf": HEAT,
    "baseline_skill": HEAT,
    "lead_error": {"variables": "temperature", "select": {"layer": "surface"}},
    "rank_histogram": {"models": "swift"},
    "spectra": {"models": ["swift", "auk"]},
}


def shrink(source: Path, target: Path, width: int) -> None:
    """Keep a picture small enough for a repository."""
    picture = Image.open(source).convert("RGB")
    picture.thumbnail((width, 3 * width), Image.Resampling.LANCZOS)
    picture.quantize(255, Image.Quantize.FASTOCTREE).save(target, optimize=True)


def main(demo: str, *names: str) -> None:
    figures = README | GALLERY
    with tempfile.TemporaryDirectory() as folder:
        for name in names or figures:
            drawn = Path(folder, f"{name}.png")
            Workspace(demo).figure(name, drawn, dpi=144, **figures[name])
            shrink(drawn, IMAGES / drawn.name, 1290 if name in README else 760)


if __name__ == "__main__":
    main(*sys.argv[1:])
