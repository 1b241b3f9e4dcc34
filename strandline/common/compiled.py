"""Compile a function with numba: cached on disk, and free of the GIL."""

import sys
import threading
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


@kernel
def _nothing() -> None:
    pass


def _start_without_blas() -> None:
    """At its first call numba imports all of scipy.linalg, only to see whether BLAS is there.

    That is a tenth of a small evaluation's time, and no kernel here uses BLAS. So it is hidden for
    that one call, unless another thread could be importing it.
    """
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules and threading.active_count() == 1:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            _nothing()
        finally:
            del sys.modules[blas]


_start_without_blas()
