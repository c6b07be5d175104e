"""Hypothesis strategies for testing a solver: awkward designs, noise, and instances that meet a claim's hypotheses."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from statistics import NormalDist
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis import reject
from hypothesis import strategies as st

from certify.audit.claims import Claim
from certify.instances import arrays, hints, orthogonal
from certify.instances.building import Builder
from certify.instances.choices import Choices, Style
from certify.instances.plan import Plan
from certify.instances.records import written
from certify.instances.steering import strategy
from certify.kernel import values as exact
from certify.kernel.errors import InputError
from certify.kernel.statement import Statement
from certify.kernel.terms import Term
from certify.kernel.values import entries
from certify.theories.conversions import as_float
from certify.theories.records import Array

DESIGNS = (*hints.DESIGNS, "incoherent", "decoy", "dummies", "constant_column", "decimals", "timestamps", "polynomial")
NOISES = ("zero", *hints.NOISES, "outlier")
SCALES = (1.0, 1e-4, 1e6, 1e-17, 1e160)
Size = int | tuple[int, int]  # one size, or the least and the largest


def designs(
    rows: Size = (1, 12), columns: Size = (1, 8), kinds: Sequence[str] = DESIGNS, scales: Sequence[float] = SCALES
) -> st.SearchStrategy[Array]:
    """Matrices of doubles. Most are in the first of the `scales`, and the others are multiplied by any of them."""
    return regressions(rows, columns, kinds, scales, noise=("zero",)).map(lambda pair: pair[0])


def noises(size: Size = (1, 12), kinds: Sequence[str] = NOISES) -> st.SearchStrategy[Array]:
    """Vectors of doubles that noise of unit scale could give. They seek hard cases, and are no sample of a law."""
    sizes, kinds = _sizes("size", size), _some_of("kinds", kinds, NOISES)
    return strategy(lambda choices: _noise(choices, choices.pick(sizes), choices.pick(kinds)))


def regressions(
    rows: Size = (1, 12),
    columns: Size = (1, 8),
    kinds: Sequence[str] = DESIGNS,
    scales: Sequence[float] = SCALES,
    noise: Sequence[str] = NOISES,
) -> st.SearchStrategy[tuple[Array, Array]]:
    """Pairs (X, y) with y = Xθ + ε, where θ is dense, sparse, flat, a single spike or zero."""
    heights, widths = _sizes("rows", rows), _sizes("columns", columns)
    kinds, noise = _some_of("kinds", kinds, DESIGNS), _some_of("noise", noise, NOISES)
    if not isinstance(scales, Sequence) or not scales or not all(0 < scale <= 1e200 for scale in scales):
        raise InputError(f"scales must be a list of positive numbers up to 1e200, not {scales!r}")

    def make(choices: Choices) -> tuple[Array, Array]:
        n, d = choices.pick(heights), choices.pick(widths)
        X = _design(choices, n, d, choices.pick(kinds))
        theta = _doubles(arrays.vector(choices, d, choices.pick(hints.SIGNALS), fmpq(1)))
        y = X @ theta + _noise(choices, n, choices.pick(noise))
        scale = choices.pick(scales) if choices.chance(0.3) else scales[0]
        return X * scale, y * (scale if scale < 1e100 and choices.chance(0.5) else 1.0)

    return strategy(make)


def penalties(X: Array, y: Array) -> st.SearchStrategy[float]:
    """Values of the Lasso's τ, which is scikit-learn's alpha, around the least one at which the solution is 0."""
    critical = float(np.abs(np.transpose(X) @ y).max()) / len(y) or 1.0
    return st.sampled_from([critical * share for share in (0.5, 1.0, 0.1, 0.9, 0.01, 2.0, 1e-7)])


def instances(claim: Claim | Statement) -> st.SearchStrategy[dict[str, Any]]:
    """Exact values that meet the claim's hypotheses, for `claim.evaluate(**values)`.

    A claim about a probability or a mean gets its fixed variables, and `evaluate` simulates the noise.
    """
    statement = claim if isinstance(claim, Statement) else claim.statement
    if unusable := [var for var in statement.variables if var.sort.domain or var.sort.kind == "formula"]:
        raise InputError(f"{unusable[0].name} is a function or a formula, and cannot be given a value")
    simulated = statement.conclusion.probabilistic
    plan = Plan(
        [formula for formula in statement.hypotheses if not (simulated and formula.random)],
        [var for var in statement.variables if not (simulated and var.random)],
    )
    builder = Builder(plan, [statement.conclusion], None if isinstance(claim, Statement) else claim.context.instances)
    if builder.undecidable:
        raise InputError(f"no values can be shown to meet {builder.undecidable}")

    def make(choices: Choices) -> dict[str, Any]:
        instance = builder.build(Style.drawn(choices)) or reject()
        return {var.name: _plain(value) for var, value in instance.values.items()}

    return strategy(make)


def _sizes(name: str, size: Size) -> range:
    ends = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(ends) != 2 or not all(isinstance(end, int | np.integer) for end in ends) or not 1 <= ends[0] <= ends[1]:
        raise InputError(f"{name} must be a positive integer, or a pair such as (2, 10), not {size!r}")
    return range(ends[0], ends[1] + 1)


def _some_of(name: str, chosen: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    hints.check_kinds(name, chosen, known)
    return tuple(chosen)


def _doubles(value: Any) -> Array:
    return np.array([as_float(cell) for cell in entries(value)])


def _design(choices: Choices, n: int, d: int, kind: str) -> Array:
    if kind == "incoherent" and n >= d:
        with suppress(exact.Undecided):
            return _doubles(orthogonal.near_frame(choices, n, d, fmpq(n), fmpq(1, 14), True)).reshape(n, d)
    X = _doubles(arrays.matrix(choices, n, d, kind if kind in hints.DESIGNS else "generic")).reshape(n, d)
    match kind:
        case "decoy":  # the best single column, which need not be in the best pair
            X[:, -1] = X[:, :2].sum(axis=1) + X[:, -1] / 8
        case "dummies":
            X[:, 0], X[:, 1:] = 1, np.array(choices.picks(range(max(1, d - 1)), n))[:, None] == np.arange(d - 1)
        case "constant_column":
            X[:, 0] = 0.1
        case "decimals":  # a column is the difference of two others as it is printed, but not in doubles
            X = 1000 + X / 10
            X[:, -1] = np.round(X[:, 0] - X[:, 1], 1) if d > 2 else X[:, -1]
        case "polynomial":
            X = (10.0 * np.arange(1, n + 1))[:, None] ** (1 + np.arange(d) % 6)
        case "timestamps":
            X[:, 0], X[:, -1] = 1, 1.7e9 + 10 * np.arange(n)
    return X


def _noise(choices: Choices, size: int, kind: str) -> Array:
    if kind in ("zero", "outlier"):
        return _doubles(arrays.vector(choices, size, "zero" if kind == "zero" else "spike", fmpq(100)))
    count = 1 if kind == "dependent" else size
    signs = np.array(choices.picks((1.0, -1.0), count))
    levels = np.array(choices.picks(range(100), count)) / 100 if kind != "rademacher" else np.zeros(count)
    sizes = {"rademacher": 1.0, "uniform": levels * 3**0.5}.get(
        kind, [NormalDist().inv_cdf(0.5 + p / 2) for p in levels]
    )
    return np.resize(signs * np.asarray(sizes), size)


def _plain(value: Any) -> Any:
    """Integers, fractions, lists and sets. What is irrational is text in the notation."""
    if any(isinstance(cell, Term) for cell in entries(value)):
        return written(value)
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))
    return set(value) if isinstance(value, frozenset) else [_plain(row) for row in exact.rows(value)]
