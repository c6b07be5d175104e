"""A referee for the bounds of high-dimensional linear regression."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `verify` and `--help` never import the solvers.
_HOMES = {
    "InputError": "certify.kernel.errors",
    "design": "certify.data.design",
    "fit": "certify.data.fit",
}


def __getattr__(name: str) -> Any:
    if name == "estimators":
        return import_module("certify.estimators")
    if name not in _HOMES:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
