import json
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from certify import InputError, estimators
from certify.estimators import exact

CASES = json.loads((Path(__file__).parent / "cases" / "hard_cases.json").read_text())["cases"]


def floats(values):
    return np.vectorize(lambda text: float(Fraction(text)))(values)


def problem(seed, n, d, draws, *, degenerate=False):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, d)) + rng.standard_normal((n, 1))
    if degenerate:
        X = np.round(X)
        X[:, 1], X[:, 2], X[:, 3] = 0, -X[:, 0], X[:, 4] + X[:, 5]
    return X, X[:, -3:].sum(axis=1)[:, None] + rng.standard_normal((n, draws))


def loss(X, Y, theta):
    return ((Y - X @ theta) ** 2).mean(axis=0)


@pytest.fixture
def floats_alone(monkeypatch):
    for name in ("lasso", "l1_ball", "bic", "best_subset"):
        monkeypatch.delattr(exact, name)


@pytest.mark.parametrize("case", [case for case in CASES if "theta" in case], ids=lambda case: case["id"])
def test_hard_case(case):
    X, y = floats(case["X"]), floats(case["y"])
    if case["estimator"] == "lasso":
        theta = estimators.lasso(X, y, float(Fraction(case["tau"])))
    elif case["estimator"] == "ls":
        theta = estimators.least_squares(X, y)
    else:
        theta = estimators.best_subset(X, y, int(case["k"]))
    assert X @ theta == pytest.approx(floats(case["fitted"]), abs=1e-6 * abs(y).max())
    if case["unique"] or case["estimator"] == "ls":
        assert theta == pytest.approx(floats(case["theta"]), rel=1e-5, abs=1e-12 * abs(theta).max())


@pytest.mark.parametrize("degenerate", [False, True])
@pytest.mark.parametrize(("n", "d", "draws"), [(30, 8, 50), (10, 40, 50), (40, 900, 3)])
@pytest.mark.parametrize("tau", [0.5, 0.002])
def test_lasso_and_ball_close_the_duality_gap(floats_alone, n, d, draws, tau, degenerate):
    X, Y = problem(d, n, d, draws, degenerate=degenerate)
    theta = estimators.lasso(X, Y, tau)
    residual = Y - X @ theta
    primal = loss(X, Y, theta) + 2 * tau * abs(theta).sum(axis=0)
    dual = residual * np.minimum(1, n * tau / abs(X.T @ residual).max(axis=0))
    assert (primal - (dual * (2 * Y - dual)).mean(axis=0) <= 1e-8 * primal).all()

    radius = abs(theta).sum(axis=0).mean()
    theta = estimators.l1_ball(X, Y, radius)
    c = X.T @ (Y - X @ theta) / n
    gap = np.minimum(2 * (radius * abs(c).max(axis=0) - (c * theta).sum(axis=0)), loss(X, Y, theta))
    assert (abs(theta).sum(axis=0) <= radius * (1 + 1e-14)).all()
    assert (gap <= 1e-8 * loss(X, Y, theta) + 1e-11 * (Y**2).mean(axis=0)).all()


@pytest.mark.parametrize(("n", "degenerate"), [(30, False), (10, False), (30, True), (5, False), (4, True)])
def test_subset_and_bic_match_enumeration(floats_alone, n, degenerate):
    X, Y = problem(n, n, 9, 200, degenerate=degenerate)
    least = [(Y**2).mean(axis=0)] + [
        np.min([loss(X[:, S], Y, np.linalg.lstsq(X[:, S], Y)[0]) for S in combinations(range(9), size)], axis=0)
        for size in range(1, 10)
    ]
    for k in (0, 1, 3, 7, 9):
        theta = estimators.best_subset(X, Y, k)
        assert ((theta != 0).sum(axis=0) <= k).all()
        assert loss(X, Y, theta) == pytest.approx(least[k], abs=1e-9)
    for tau in (0.01, 0.2, 0.5, 30):
        theta = estimators.bic(X, Y, tau)
        best = np.min([value + tau**2 * size for size, value in enumerate(least)], axis=0)
        assert loss(X, Y, theta) + tau**2 * (theta != 0).sum(axis=0) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("solver", ["lasso", "bic", "l1_ball", "best_subset"])
def test_shapes_follow_the_response(solver):
    X, Y = problem(0, 12, 5, 3)
    solve = getattr(estimators, solver)
    assert solve(X, Y[:, 1], 1) == pytest.approx(solve(X, Y, 1)[:, 1])
    assert solve(X, Y[:, :0], 1).shape == (5, 0)
    assert not solve(0 * X, Y, 1).any() and not solve(X, 0 * Y, 1).any()


def test_columns_of_wildly_different_size():
    X, Y = problem(1, 12, 4, 2)
    units = np.array([1e200, 1, 1e-200, 1])
    assert estimators.bic(X * units, Y, 0.1) * units[:, None] == pytest.approx(estimators.bic(X, Y, 0.1))


@pytest.mark.parametrize(
    ("X", "Y", "tau", "message"),
    [
        ([[1.0], [np.nan]], [1, 2], 1, "row 1, column 0"),
        ([[1], [2]], [1, 2, 3], 1, "same n"),
        ([1, 2], [1, 2], 1, "2 dimensions"),
        ([[1j]], [1], 1, "real numbers"),
        ([[1]], ["a"], 1, "real numbers"),
        ([[1]], [1], -1, "at least 0"),
        ([[1e-300]], [1e300], 1e-300, "too large"),
    ],
)
def test_bad_input_is_named(X, Y, tau, message):
    with pytest.raises(InputError, match=message):
        estimators.lasso(X, Y, tau)


def test_compiled_code_is_renewed_when_code_that_it_calls_changes(tmp_path):
    head = "from certify.estimators.compiled import compiled\n"
    (tmp_path / "outer.py").write_text(f"{head}from inner import f\n@compiled\ndef g():\n    return f()\nprint(g())")
    for value in ("1", "22"):
        (tmp_path / "inner.py").write_text(f"{head}@compiled\ndef f():\n    return {value}")
        assert subprocess.check_output([sys.executable, tmp_path / "outer.py"], text=True).strip() == value
