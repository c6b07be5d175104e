"""Compiling hot loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the machine code wherever numba finds a folder that it can write."""
    # Sums may be reordered, which lets them vectorise; infinities and NaN keep their meaning.
    options = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "nogil": True}
    # These loops allocate nothing, so they do without reference counts on every slice.
    options["_nrt"] = False
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return cast(Function, numba.njit(**options)(function))
