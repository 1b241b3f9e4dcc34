"""Derive the shipped coastlines from Natural Earth, as packed in the npm package world-atlas.

npm pack world-atlas@2.0.2
python tools/make_coastlines.py world-atlas-2.0.2.tgz
"""

import json
import sys
import tarfile
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "reports" / "charts" / "maps" / "coastlines.npz"


def shores(topology):
    """Each arc as (lon, lat) in degrees. Longitudes run on past 180 rather than jump."""
    for arc in topology["arcs"]:
        points = np.cumsum(arc, axis=0) * topology["transform"]["scale"]
        points += topology["transform"]["translate"]
        points[:, 0] = np.unwrap(points[:, 0], period=360)
        # Antarctica is closed along the pole, which is no shore.
        if points[:, 1].max() > -89:
            yield points


def main(package):
    with tarfile.open(package) as archive:
        lines = list(shores(json.load(archive.extractfile("package/land-50m.json"))))
    hundredths = np.rint(np.concatenate(lines) * 100).astype(np.int32)
    steps = np.diff(hundredths, axis=0, prepend=0).astype(np.int32)
    np.savez_compressed(TARGET, steps=steps.T.copy(), lengths=[len(line) for line in lines])
    print(f"{TARGET}: {len(lines)} lines, {len(steps)} points, {TARGET.stat().st_size} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
