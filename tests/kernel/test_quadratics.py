"""A hypothesis over all vectors that squares settle: it is settled where it is true, and never where it is false."""

from random import Random

import pytest
from flint import fmpq, fmpq_mat

from certify.estimators import exact
from certify.kernel.errors import Rejected
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE
from certify.kernel.values import Undecided
from certify.kernel.witnesses import read_witness

LET = ["X: matrix(2, 2)", "y, b: vector(2)", "z, c: random vector(2)"]
LASSO = "minimises(b, norm2(y - X @ t)^2/2 + 2*tau*norm1(t) for t in vector(2))"


def settled(hypothesis, law=None, **values):
    try:
        record = {"values": values, "law": law or {}}
        return read_witness(Statement.read("0 <= 1", [hypothesis], LET), record).obligation("proved") is TRUE
    except (Undecided, Rejected):
        return False


@pytest.mark.parametrize("seed", range(20))
def test_the_lasso_is_settled_at_its_solution_and_nowhere_near_it(seed):
    rng = Random(seed)
    X = fmpq_mat([[rng.randint(1, 3), rng.randint(-2, 0)], [rng.randint(1, 2), rng.randint(1, 3)]])
    y, tau = [fmpq(rng.randint(-4, 4)) for _ in range(2)], fmpq(rng.randint(1, 6), 2)
    data, best = {"X": str(X.tolist()), "y": str(y), "tau": str(tau)}, exact.lasso(X, y, tau)
    assert settled(LASSO, b=str(best), **data)
    for at in range(2):
        for step in (fmpq(1, 10**9), -fmpq(1, 10**9)):
            assert not settled(LASSO, b=str([cell + step * (j == at) for j, cell in enumerate(best)]), **data)


def test_an_irrational_penalty_is_settled():
    assert settled(LASSO, X="eye(2)", y="[5, 1]", tau="sqrt(2)", b="[5 - 2*sqrt(2), 0]")


def test_gaussian_coordinates_count_as_variables():
    ridge = "minimises(c, norm2(z - t)^2 + norm2(t)^2 for t in vector(2))"
    assert settled(ridge, {"w": "gaussian(2)"}, z="w", c="w/2")
    assert not settled(ridge, {"w": "gaussian(2)"}, z="w", c="w/3")
    assert not settled(ridge, {"w": "gaussian(2)"}, z="w", c="[0, 0]")


@pytest.mark.parametrize(
    "false",
    [
        "all(t^2 >= abs(t) for t in real)",
        "all(t^2 > 0 for t in real)",
        "all(abs(t) >= 2*t for t in real)",
        "all(t^4 >= t^2 for t in real)",
        "all(t^2 >= t for t in real if t >= 0)",
        "all(s^2 + t^2 >= 3*s*t for s in real for t in real)",
        "all(s*abs(t) >= 0 for s in real for t in real)",
        "all(1/t^2 >= 0 for t in real)",
        "all(norm1(t) <= norm2(t) for t in vector(2))",
    ],
)
def test_what_is_false_is_not_settled(false):
    assert not settled(false)
