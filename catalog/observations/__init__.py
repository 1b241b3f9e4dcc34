"""Observations from platforms that move: floats, satellites, drifters and tables of them."""

from strandline.catalog.observations.description import describe
from strandline.catalog.observations.reading import observations

__all__ = ["describe", "observations"]
