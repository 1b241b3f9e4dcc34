"""Compile a function with numba: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `kernel`, with more of numba's options."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        except RuntimeError:  # neither the install nor the home can be written
            return njit(nogil=True, error_model="numpy", **options)(function)

    return decorate


kernel = compiler()
inlined = compiler(inline="always")
