"""Untrusted solvers: batched ones in floats here, and rational ones in `certify.estimators.exact`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certify.estimators.batched import best_subset, bic, l1_ball, lasso, least_squares, ridge

__all__ = ["best_subset", "bic", "l1_ball", "lasso", "least_squares", "ridge"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the exact solvers never import numba.
    if name not in __all__:
        raise AttributeError(f"module 'certify.estimators' has no attribute {name!r}")
    return getattr(import_module("certify.estimators.batched"), name)
