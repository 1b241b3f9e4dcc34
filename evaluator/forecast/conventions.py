"""The conventions of ocean scoring, which a suite sets as data."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from strandline.common.errors import StrandlineError, unknown
from strandline.metrics.of_series import METRIC_PARAMETERS

_PARTICLES = (1, 1_000_000)
_RANGES = {
    "particles": _PARTICLES,
    "regional_particles": _PARTICLES,
    "coastal_cell": (0, 10),
    "metres_per_degree": (100_000, 120_000),
    "km_per_degree": (100, 120),
}
CHOICES = {
    "density": ("teos10", "in_situ"),
    "distance": ("great_circle", "flat"),
    "cell_weights": ("area", "cosine"),
    "region_edges": ("open", "cut"),
    "beyond_levels": ("missing", "end_level"),
    "last_position": ("dropped", "counted"),
    "valid_times": ("all", "common"),
}


@dataclass(frozen=True)
class Conventions:
    """The manual's page on the ocean says what each one does."""

    mask: str = "none"
    topography: str = "auto"
    datum_offset: float = 0.0
    diagnostics: bool = False
    levels: Mapping[str, float] = field(default_factory=dict)
    track: float = 0.0
    cell_weights: str = "area"
    region_edges: str = "open"
    valid_times: str = "all"

    density: str = "teos10"
    density_threshold: float = 0.03
    mixed_layer_limit: float = 0.0
    match_levels_below: float = 0.0
    equator_band: float = 5.0

    particles: int = 10_000
    regional_particles: int = 2_000
    particle_seed: int = 123
    distance: str = "great_circle"
    km_per_degree: float = 111.0
    metres_per_degree: float = 6_371_000 * math.pi / 180
    last_position: str = "dropped"

    bins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    coastal_cell: float = 0.0
    beyond_levels: str = "missing"

    segment_km: float = 2000.0

    published: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Conventions":
        """Conventions from a suite's values, or from the text of --convention."""
        defaults = asdict(cls())
        given = {name: value for name, value in given.items() if name not in METRIC_PARAMETERS}
        for name in given.keys() - defaults.keys():
            raise unknown("convention", name, [*defaults, *METRIC_PARAMETERS])
        values = {}
        for name, value in given.items():
            try:
                values[name] = _read(name, value, defaults[name])
            except (TypeError, ValueError, KeyError, AttributeError, OverflowError) as error:
                raise StrandlineError(f"The convention {name} cannot be {value!r}.") from error
            if name in CHOICES and value not in CHOICES[name]:
                raise unknown(f"value of the convention {name}", str(value), CHOICES[name])
        return cls(**values)


def _read(name: str, value: Any, default: Any) -> Any:
    if name == "levels":
        return {str(label): _size(metres) for label, metres in value.items()}
    if name == "bins":
        return {
            variable: {str(label): _span(span) for label, span in bins.items()}
            for variable, bins in value.items()
        }
    if isinstance(default, bool):
        return {"true": True, "yes": True, "false": False, "no": False}[str(value).lower()]
    converted = type(default)(value)
    if isinstance(default, int | float):
        _size(abs(converted) if name == "datum_offset" else converted)
    if name in _RANGES and not _RANGES[name][0] <= converted <= _RANGES[name][1]:
        low, high = _RANGES[name]
        raise StrandlineError(f"The convention {name} runs from {low:,} to {high:,}.")
    return converted


def _size(value: Any) -> float:
    if not 0 <= float(value) < 2**32:
        raise ValueError(value)
    return float(value)


def _span(value: Any) -> tuple[float, float]:
    """A bin [top, bottom), or one depth, which gives top == bottom."""
    top, bottom = value if isinstance(value, list | tuple) else (value, value)
    if not float(top) <= float(bottom):
        raise ValueError(value)
    return float(top), float(bottom)
