import json
import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from flint import fmpq, fmpq_mat

from certify.estimators import exact
from certify.kernel.errors import InputError

CASES = json.loads((Path(__file__).parent / "cases" / "hard_cases.json").read_text())["cases"]


def number(text):
    return fmpq(*Fraction(text).as_integer_ratio())


def residual(X, y, theta):
    return fmpq_mat(len(y), 1, y) - X * fmpq_mat(len(theta), 1, theta)


def loss(X, y, theta):
    return sum(r * r for r in residual(X, y, theta).entries()) / len(y)


def correlations(X, y, theta):
    return (X.transpose() * residual(X, y, theta) / len(y)).entries()


def awkward(rng, n, d):
    """Small integers, so that ties are common, with zero, repeated and dependent columns."""
    columns = []
    for _ in range(d):
        kind = rng.random()
        if columns and kind < 0.3:
            a, b = rng.choice([(1, 0), (-1, 0), (2, 0), (1, 1), (1, -1), (0, 0)])
            columns.append([a * u + b * v for u, v in zip(*rng.choices(columns, k=2), strict=True)])
        else:
            columns.append([rng.randint(-2, 2) for _ in range(n)])
    return fmpq_mat(columns).transpose(), [fmpq(rng.randint(-4, 4), 2) for _ in range(n)]


def least_by_size(X, y):
    rows = X.tolist()
    return [sum(v * v for v in y) / len(y)] + [
        min(
            loss(part, y, exact.least_squares(part, y))
            for support in combinations(range(X.ncols()), size)
            for part in [fmpq_mat([[row[j] for j in support] for row in rows])]
        )
        for size in range(1, X.ncols() + 1)
    ]


@pytest.mark.parametrize("case", [case for case in CASES if "theta" in case], ids=lambda case: case["id"])
def test_hard_case(case):
    X, y = fmpq_mat([[number(v) for v in row] for row in case["X"]]), [number(v) for v in case["y"]]
    if case["estimator"] == "lasso":
        theta = exact.lasso(X, y, number(case["tau"]))
    elif case["estimator"] == "ls":
        theta = exact.least_squares(X, y)
    else:
        theta = exact.best_subset(X, y, int(case["k"]))
    penalty = 2 * number(case.get("tau", "0")) * sum(map(abs, theta))
    assert loss(X, y, theta) + penalty == number(case["objective"])
    if case["unique"] or case["estimator"] == "ls":
        assert theta == [number(v) for v in case["theta"]]


@pytest.mark.parametrize(("rows", "columns", "count"), [(5, 8, 400), (14, 40, 60)])
def test_lasso_and_ball_meet_their_optimality_conditions(rows, columns, count):
    rng = random.Random(columns)
    for _ in range(count):
        X, y = awkward(rng, rng.randint(1, rows), rng.randint(1, columns))
        scale = rng.choice([1, 1, fmpq(10) ** 160, fmpq(10) ** -200])
        X, tau, radius = X * scale, fmpq(rng.randint(0, 8), 16) * scale, fmpq(rng.randint(0, 12), 3) / scale
        theta = exact.lasso(X, y, tau)
        for t, c in zip(theta, correlations(X, y, theta), strict=True):
            assert abs(c) <= tau and c * t == tau * abs(t)
        theta = exact.l1_ball(X, y, radius)
        c = correlations(X, y, theta)
        assert sum(map(abs, theta)) <= radius
        assert sum(u * t for u, t in zip(c, theta, strict=True)) == radius * max(map(abs, c))


def test_subset_and_bic_match_enumeration():
    rng = random.Random(2)
    for _ in range(250):
        X, y = awkward(rng, rng.randint(1, 9), rng.randint(1, 7))
        X *= rng.choice([1, 1, fmpq(10) ** 160])
        least = least_by_size(X, y)
        k, penalty = rng.randint(0, X.ncols()), fmpq(rng.randint(0, 8), 8)
        theta = exact.best_subset(X, y, k)
        assert sum(map(bool, theta)) <= k and loss(X, y, theta) == least[k]
        theta = exact.bic(X, y, penalty)
        best = min(value + penalty * size for size, value in enumerate(least))
        assert loss(X, y, theta) + penalty * sum(map(bool, theta)) == best


def test_least_squares_is_the_shortest_solution():
    rng = random.Random(3)
    for _ in range(100):
        X, y = awkward(rng, rng.randint(1, 6), rng.randint(1, 20))
        theta = exact.least_squares(X, y)
        assert not any(correlations(X, y, theta))
        assert fmpq_mat([*X.tolist(), theta]).rank() == X.rank()


def test_thresholds_zero_an_entry_on_the_level():
    y = [fmpq(v) for v in (-3, -2, 0, 1, 2, 5)]
    assert exact.hard_threshold(y, 2) == [-3, 0, 0, 0, 0, 5]
    assert exact.soft_threshold(y, 2) == [-1, 0, 0, 0, 0, 3]


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="tau must be at least 0"):
        exact.lasso(fmpq_mat([[1]]), [fmpq(1)], -1)
    with pytest.raises(InputError, match="must match"):
        exact.least_squares(fmpq_mat([[1]]), [fmpq(1), fmpq(2)])


def test_numba_is_not_imported():
    code = "import sys, certify.estimators.exact; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
