"""Transforms take fields and give a field. Those that give a new variable are declared here.

Nothing is read until the result is, so a transform serves every kind of run alike.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from strandline.common.errors import StrandlineError
from strandline.config.spellings import parse_depth

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset
    from strandline.catalog.field import Field
    from strandline.config.options import Options


class OutOfReach(StrandlineError):
    """A dataset's levels do not cover the range of depths that a transform was asked for."""


class Context(NamedTuple):
    """What a transform may use beside its inputs."""

    options: Options
    statics: Mapping[str, Dataset]  # by their use, such as "topography"
    needs_datum: bool = True  # False where each place's mean is taken out before it is scored

    def depth_range(self) -> tuple[float, float] | None:
        """The top and bottom in metres of an integral over depth. None if no --depth is given."""
        if not self.options.depths:
            return None
        top, bottom = parse_depth(self.options.depths[0])
        if self.options.depths[1:] or top is None or top == bottom:
            raise StrandlineError("it needs one range for --depth, such as 0-700m.")
        return top, bottom


@dataclass(frozen=True)
class Transform:
    """A variable that follows from others, on whichever side lacks it.

    `inputs` are ids of canonical variables. They arrive in their canonical units, and the result
    is in `unit`. Give one of two functions.

    `pointwise` takes an array for each input, with NaN in the gaps, and gives an array of the same
    shape. It is applied to each stored step, level and member, before any mean is taken.

    `function` takes the inputs as a list of `Field`, and a `Context`, and gives a `Field`. It is
    for a result that needs a whole column or plane.

    `conventions` names those that the function uses. With `on_request` it is scored only when it
    is named, even by a suite that asks for all diagnostics. With `of_regions`, --average-over
    applies to the inputs, and not to the result.

    `ranges` makes it an integral over depth. `function` is then called for each range of `--depth`,
    or else of these, which `Context.depth_range` gives. None is the whole column.
    """

    id: str
    title: str
    unit: str
    inputs: tuple[str, ...]
    _: KW_ONLY
    pointwise: Callable[..., Any] | None = None
    function: Callable[[Sequence[Field], Context], Field] | None = None
    conventions: tuple[str, ...] = ()
    on_request: bool = False
    of_regions: bool = False
    ranges: tuple[str | None, ...] = ()


@cache
def all_transforms() -> dict[str, Transform]:
    """Those in `diagnostics`, and in the entry point group "strandline.transforms"."""
    from importlib.metadata import entry_points

    package = import_module(f"{__name__}.diagnostics")
    modules = (f"{package.__name__}.{m.name}" for m in pkgutil.iter_modules(package.__path__))
    found = {one.id: one for name in modules for one in import_module(name).TRANSFORMS}
    for plugin in entry_points(group="strandline.transforms"):
        transform = plugin.load()
        if found.setdefault(transform.id, transform) is not transform:
            raise StrandlineError(
                f"The plug-in {plugin.value} declares {transform.id!r}. Give it an unused id."
            )
    return found
