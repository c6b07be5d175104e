"""The solvers beside their peers, whose answers must agree with ours."""

import math
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_mat
from measuring import DESIGNS, Row, beside, draw_model, require, timed

from certify import estimators
from certify.estimators import exact


def theory_tau(n: int, d: int, delta: float = 0.05) -> float:
    return math.sqrt(2 * math.log(2 * d) / n) + math.sqrt(2 * math.log(1 / delta) / n)


def lasso_objective_and_gap(X: Any, Y: Any, theta: Any, tau: float) -> tuple[Any, Any]:
    residual = Y - X @ theta
    objective = (residual**2).mean(axis=0) + 2 * tau * abs(theta).sum(axis=0)
    dual = residual * np.minimum(1, len(X) * tau / abs(X.T @ residual).max(axis=0))
    return objective, objective - (dual * (2 * Y - dual)).mean(axis=0)


def scikit_learn_seconds(X: Any, Y: Any, tau: float, objective: Any) -> float:
    """Its Gram matrix, XᵀY and warm start are free, and its tolerance is the loosest that gives the gap."""
    import sklearn
    from sklearn.linear_model import lasso_path

    design, gram, responses, products = np.asfortranarray(X), X.T @ X, Y.T.copy(), Y.T @ X
    warm = estimators.lasso(X, Y.mean(axis=1), tau)
    tolerances = 1e-8 * objective / (2 * (Y**2).mean(axis=0))
    path = partial(lasso_path, design, alphas=np.array([tau]), precompute=gram, check_input=False, copy_X=False)

    def solve() -> list[Any]:
        return [
            path(y, Xy=product, coef_init=warm.copy(), tol=tol, max_iter=10**5)[1]
            for y, product, tol in zip(responses, products, tolerances, strict=True)
        ]

    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        seconds, solutions = timed(solve)
    require(
        (lasso_objective_and_gap(X, Y, np.hstack(solutions), tau)[1] <= 1.01e-8 * objective).all(),
        "scikit-learn",
    )
    return seconds / Y.shape[1]


def lasso_rows(seed: int) -> Iterator[Row]:
    rng, draws, sample = np.random.default_rng(seed), 2000, 200
    estimators.lasso(np.eye(2), np.ones(2), 0.1)
    for n, d in ((50, 20), (200, 100), (200, 1000)):
        for design in DESIGNS:
            X, Y = draw_model(rng, design, n, d, draws)
            for name, tau in (("τ", theory_tau(n, d)), ("τ/5", theory_tau(n, d) / 5)):
                seconds, theta = timed(partial(estimators.lasso, X, Y, tau))
                objective, gap = lasso_objective_and_gap(X, Y, theta, tau)
                require((gap <= 1e-8 * objective).all(), "the stated gap")
                peer = None
                if find_spec("sklearn"):
                    peer = scikit_learn_seconds(X, Y[:, :sample], tau, objective[:sample])
                yield Row(f"({n}, {d}) {design}, {name}", seconds / draws, peer, 4)


def leaps_seconds(X: Any, Y: Any, theta: Any, tau: float) -> tuple[float | None, int]:
    """Its time for one draw, and the number of draws that it solved."""
    probe = ["Rscript", "-e", "library(leaps)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None, Y.shape[1]
    sizes = (theta != 0).sum(axis=0)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "X.txt"), X)
        np.savetxt(Path(folder, "Y.txt"), Y)
        command = [
            "Rscript",
            str(Path(__file__).with_name("leaps.R")),
            folder,
            str(sizes.max()),
            repr(tau**2),
        ]
        seconds, *objectives = map(float, subprocess.check_output(command, text=True).split())
    ours = ((Y - X @ theta) ** 2).mean(axis=0) + tau**2 * sizes
    require(np.allclose(objectives, ours[: len(objectives)], 1e-9, 0), "leaps")
    return seconds / len(objectives), len(objectives)


def bic_rows(seed: int) -> Iterator[Row]:
    rng, n = np.random.default_rng(seed), 100
    tau = math.sqrt(math.log(n) / n)
    for d, draws in ((12, 1000), (20, 500), (30, 100), (40, 30)):
        for design in DESIGNS:
            X, Y = draw_model(rng, design, n, d, draws)
            peer, solved = leaps_seconds(X, Y, estimators.bic(X, Y, tau), tau)
            seconds, _ = timed(partial(estimators.bic, X, Y[:, :solved], tau))
            yield Row(f"({n}, {d}) {design}", seconds / solved, peer, 30)


def sympy_lasso(X: sympy.Matrix, y: sympy.Matrix, tau: sympy.Rational) -> list[Any]:
    """Take the signed support from our float solver, solve on it, and check the KKT conditions."""
    floats = [np.array([v.p / v.q for v in matrix.flat()]).reshape(matrix.shape) for matrix in (X, y)]
    signs = {j: int(np.sign(t)) for j, (t,) in enumerate(estimators.lasso(*floats, float(tau))) if t}
    active, level = X[:, list(signs)], X.rows * tau
    values = (active.T * active).LUsolve(active.T * y - level * sympy.Matrix(list(signs.values())))
    correlations = X.T * (y - active * values)
    require(all(abs(c) <= level for c in correlations), "sympy")
    require(all(value * s > 0 for value, s in zip(values, signs.values(), strict=True)), "sympy")
    return list(values)


def exact_lasso_rows(seed: int) -> Iterator[Row]:
    """Entries are doubles read exactly. `exact.lasso` ends only when its exact KKT check passes."""
    rng = np.random.default_rng(seed)
    # The first call loads the kernels, and the parts of sympy that are imported on demand.
    sympy_lasso(sympy.Matrix([[2, 1], [1, 3], [0, 1]]), sympy.Matrix([1, 2, 3]), sympy.Rational(1, 10))
    for n, d in ((6, 4), (30, 50), (200, 500)):
        for design in DESIGNS:
            ours = peer = 0.0
            repeats = {6: 20, 30: 5, 200: 1}[n]
            for _ in range(repeats):
                X, Y = draw_model(rng, design, n, d, 1)
                while np.linalg.matrix_rank(X) < min(n, d):  # minimisers could then differ
                    X, Y = draw_model(rng, design, n, d, 1)
                tau = min(theory_tau(n, d), abs(X.T @ Y).max() / n) / 5
                design_matrix = fmpq_mat(n, d, [fmpq(*v.as_integer_ratio()) for v in X.flat])
                response = [fmpq(*v.as_integer_ratio()) for v in Y.flat]
                seconds, theta = timed(partial(exact.lasso, design_matrix, response, fmpq(*tau.as_integer_ratio())))
                given = (
                    sympy.Matrix(n, d, sympy_entries(X)),
                    sympy.Matrix(sympy_entries(Y)),
                    sympy.Rational(tau),
                )
                sympy.core.cache.clear_cache()
                start = time.process_time()
                values = sympy_lasso(*given)
                ours, peer = ours + seconds, peer + time.process_time() - start
                require([fmpq(v.p, v.q) for v in values] == [t for t in theta if t], "sympy")
            yield Row(f"({n}, {d}) {design}", ours / repeats, peer / repeats, 60)


def sympy_entries(array: Any) -> list[sympy.Rational]:
    return [sympy.Rational(*value.as_integer_ratio()) for value in array.flat]


def lasso_section(seed: int) -> Iterator[str]:
    yield "## The Lasso for many draws\n\nTime for one draw on an (n, d) design, to a relative gap of 1e-8.\n"
    yield from beside("scikit-learn", lasso_rows(seed), mean_target=10)


def bic_section(seed: int) -> Iterator[str]:
    yield "## BIC\n\nTime for one draw, with τ² = log(n)/n. R's leaps is told the largest optimal size.\n"
    yield from beside("leaps", bic_rows(seed))


def exact_lasso_section(seed: int) -> Iterator[str]:
    yield "## The exact Lasso\n\nWith its KKT check, on doubles read exactly. sympy is given a guess in floats.\n"
    yield from beside("sympy", exact_lasso_rows(seed))
