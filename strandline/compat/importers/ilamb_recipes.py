"""Read the comparisons that ILAMB's .cfg and ilamb3's YAML ask for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strandline.common.errors import StrandlineError
from strandline.config.documents import read_text
from strandline.config.typed import typed

# These only choose a look, or say how the model gives the variable, which its profile does here.
_WITHOUT_EFFECT = re.compile(
    r".*(cmap|_unit|color)|alternate_vars|derived|space_mean|spatial_sum|limit_type|"
    r"(analysis_)?variable|.*sources?|weight|relationships|mass_weighting|scale_factor|depths|"
    r"ctype|transforms|analyses"
)
_KNOWN_METHODS = {
    "ConfNBP", "ConfPermafrost", "ConfAlbedo", "ConfEvapFraction", "ConfBurntArea", "nbp", "area",
    "bias", "rmse", "cycle", "spatial_distribution", "expression", "integrate_time", "select_lat",
    "integrate_space", "soil_moisture_to_vol_fraction", "permafrost_extent", "depth_gradient",
    "active_layer_thickness", "select_time", "select_depth",
}  # fmt: skip


@dataclass
class Comparison:
    """One variable against one source. Files are named as the recipe names them."""

    category: str
    title: str
    source: str
    variable: str  # by ILAMB's name
    files: list[str]
    drivers: list[str] = field(default_factory=list)  # a file for each relationship
    variable_weight: float = 1
    weight: float = 1
    scale: float = 1  # of the reference's values
    options: dict[str, Any] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)  # its type, transforms and analyses
    unused_keys: list[str] = field(default_factory=list)

    @property
    def unknown_methods(self) -> list[str]:
        return [name for name in self.methods if name not in _KNOWN_METHODS]


def read_cfg(path: Path) -> list[Comparison]:
    """A key under [h1: ...] or [h2: ...] holds for all the sources below it, but for `weight`."""
    levels: list[dict[str, str]] = [{"name": path.stem}, {}, {}]
    current, blocks = levels[0], []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = re.sub(r'("[^"]*")|#.*', r"\1", line).strip()
        if heading := re.fullmatch(r"\[\s*+(?:h([12])\s*:)?(.*)\]", line):
            depth = int(heading[1] or 3) - 1
            levels = [*levels[:depth], current := {"name": heading[2].strip()}, {}, {}][:3]
            if depth == 2:
                blocks.append(levels)
        elif line.startswith("[") or (line.endswith("]") and "=" not in line):
            # Its keys would replace those of the source above it.
            raise StrandlineError(f"{path}, line {number}: A heading stands alone in [brackets].")
        elif "=" in line:
            key, _, value = line.partition("=")
            current[key.strip()] = value.replace('"', "").strip()
    sources = {f"{h2.get('name', '').replace(' ', '')}/{own['name']}": own for _, h2, own in blocks}
    found = []
    for h1, h2, own in blocks:
        keys = h1 | h2 | own
        related = [sources.get(name, {"source": name}) for name in _items(keys, "relationships")]
        options: dict[str, Any] = {"depth": [*map(_depth, _items(keys, "depths"))]}
        options["weights"] = keys.get("mass_weighting", "").lower() == "true" and "mass"
        found.append(
            Comparison(
                h1["name"], h2.get("name", own["name"]), own["name"], keys.get("variable", ""),
                [value for key, value in keys.items() if key.endswith("source")],
                [one["source"] for one in related if "source" in one], _number(path, h2, "weight"),
                _number(path, own, "weight"), _number(path, keys, "scale_factor"),
                {name: value for name, value in options.items() if value}, _items(keys, "ctype"),
                [key for key in keys if key != "name" and not _WITHOUT_EFFECT.fullmatch(key)],
            )
        )  # fmt: skip
    return found


def read_study(
    path: Path, tree: Mapping[str, Any], above: tuple[str, ...] = ()
) -> Iterator[Comparison]:
    """A block with `sources` is a comparison, and the last two headings above it name it."""
    for name, block in tree.items():
        if isinstance(block, Mapping) and isinstance(block.get("sources"), Mapping):
            yield _comparison(path, above, str(name), block)
        elif isinstance(block, Mapping):
            yield from read_study(path, block, (*above, str(name)))


def _comparison(
    path: Path, above: tuple[str, ...], name: str, block: Mapping[str, Any]
) -> Comparison:
    def part(keys: Mapping[str, Any], key: str, kind: type) -> Any:
        return typed(keys.get(key) or kind(), kind, f"{path}: the {key} of {name}")

    steps: dict[str, Any] = {}
    for step in part(block, "transforms", list):
        steps |= step if isinstance(step, dict) else {str(step): {}}
    options = {}
    if "value" in (depth := part(steps, "select_depth", dict)):
        options["depth"] = _depth(depth["value"])
    if {"vmin", "vmax"} <= {*(years := part(steps, "select_time", dict))}:
        options["period"] = f"{years['vmin']}/{years['vmax']}"
    sources = block["sources"]
    return Comparison(
        above[0] if above else "All", " ".join(above[1:]) or name, name,
        str(block.get("analysis_variable") or next(iter(sources), "")),
        [*map(str, sources.values())], [*map(str, part(block, "relationships", dict).values())],
        options=options, methods=[*map(str, (*steps, *part(block, "analyses", list)))],
        unused_keys=[key for key in block if not _WITHOUT_EFFECT.fullmatch(str(key))],
    )  # fmt: skip


def _items(keys: Mapping[str, str], key: str) -> list[str]:
    return [item.strip() for item in keys.get(key, "").split(",") if item.strip()]


def _depth(metres: Any) -> str:
    return "surface" if re.fullmatch(r"0\.?0*", str(metres)) else f"{metres}m".replace(".0m", "m")


def _number(path: Path, keys: Mapping[str, str], key: str) -> float:
    try:
        return float(keys.get(key, 1))
    except ValueError as error:
        raise StrandlineError(f"{path}: {key} = {keys[key]} is not a number.") from error
