"""Probability, the laws of noise, and how noise is drawn."""

import numpy as np

from certify.kernel.terms import ONE
from certify.theories.records import LAW_RECORDS, SAMPLERS, Array, Law, Look, declare


def _on_sphere(rng: np.random.Generator, draws: int, size: int) -> Array:
    """Uniform on the sphere of radius √size: uncorrelated but dependent, with no moment above the Gaussian's."""
    normal = rng.standard_normal((draws, size))
    return np.asarray(normal * size**0.5 / np.linalg.norm(normal, axis=1, keepdims=True))


SAMPLERS["gaussian"] = lambda rng, draws, size: rng.standard_normal((draws, size))
SAMPLERS["rademacher"] = lambda rng, draws, size: rng.integers(0, 2, (draws, size), dtype=np.int8) * 2.0 - 1.0
SAMPLERS["uniform"] = lambda rng, draws, size: rng.uniform(-(3**0.5), 3**0.5, (draws, size))
SAMPLERS["dependent"] = _on_sphere


def _law(name: str, symbol: str, law: Law, leading: str = "") -> None:
    declare(name, Look("law", symbol, below=leading))
    LAW_RECORDS[name] = law


_law("subgaussian", "subG", Law(lambda law: law.args[1]))
_law("subexponential", "subE", Law(lambda law: law.args[1]))
_law("gaussian", "N", Law(lambda law: law.args[1], forces="gaussian"), leading="0")
_law("rademacher", "Rademacher", Law(lambda _: ONE, forces="rademacher"))

declare("P", Look("call", "ℙ"))
declare("E", Look("call", "𝔼", "[]"))
declare("psi1", Look("fenced", "", "‖‖", "psi_1"))
declare("psi2", Look("fenced", "", "‖‖", "psi_2"))
declare("independent", Look("perpendicular"))
