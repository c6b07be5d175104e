"""Compiling hot loops with numba."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Sums may be reordered, which lets them vectorise; infinities and NaN keep their meaning."""
    return compiled_exactly(function, {"reassoc", "contract"})


def compiled_exactly(function: Function, liberties: set[str] | None = None) -> Function:
    """Compile on first use, and keep the machine code wherever numba finds a folder that it can write."""
    options = {"fastmath": liberties or False, "error_model": "numpy", "nogil": True}
    # These loops allocate nothing, so they do without reference counts on every slice.
    options["_nrt"] = False
    # numba's cache watches only the function's own file, so its name must tell of the compiled code that it imports.
    imported = {inspect.getfile(one.py_func) for one in function.__globals__.values() if hasattr(one, "py_func")}
    sources = sorted({__file__, *imported} - {inspect.getfile(function)})
    function.__qualname__ += f"_{crc32(b''.join(Path(source).read_bytes() for source in sources)):x}"
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return cast(Function, numba.njit(**options)(function))
