"""The public strategies reach the inputs on which solvers go wrong, and their instances meet the hypotheses."""

import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from certify import InputError, strategies
from certify.audit.suite import default_suite
from certify.kernel.statement import Statement

QUICK = settings(max_examples=25, deadline=None, database=None, derandomize=True)
SEARCH = settings(QUICK, max_examples=3000, phases=[Phase.generate])


def _has_equal_columns(X):
    return any(np.array_equal(X[:, i], X[:, j]) for j in range(X.shape[1]) for i in range(j)) and len(X) > 3


def _rank_as_printed(X):
    return fmpq_mat([[fmpq(*Fraction(str(x)).as_integer_ratio()) for x in row] for row in X.tolist()]).rank()


def _greedy_fails(X, y):
    def loss(*columns):
        return np.sum((y - X[:, columns] @ np.linalg.lstsq(X[:, columns], y)[0]) ** 2)

    if not 2 < X.shape[1] < len(X) or not 0.1 < np.abs(X).max() < 100:
        return False
    d = range(X.shape[1])
    first = min(d, key=loss)
    return min(loss(i, j) for j in d for i in range(j)) < min(loss(first, j) for j in d) - 0.1


HARD = {
    "tied correlations": lambda X, y: np.linalg.matrix_rank(X) > 2 and len({*np.abs(X.T @ y)}) == 1 and y.any(),
    "duplicate columns": lambda X, y: _has_equal_columns(X),
    "zero column": lambda X, y: X.any() and not X.any(axis=0).all(),
    "zero response": lambda X, y: X.any() and not y.any(),
    "small units": lambda X, y: 1e-5 < np.abs(X).max() < 1e-3 and 0 < np.abs(y).max() < 1e-2,
    "large units": lambda X, y: not (X % 1e6).any() and 0 < np.abs(X).max() < 1e7 and np.abs(y).max() >= 1e6,
    "polynomial columns": lambda X, y: min(X.shape) > 4 and np.array_equal(X[:, 4], X[:, 0] ** 5) and X[1, 0] > 1,
    "wide, with an exact fit": lambda X, y: 1 < len(X) < X.shape[1] and any(np.array_equal(y, x) for x in X.T),
    "overflow": lambda X, y: np.isfinite(X).all() and np.abs(X).max() > 1e155,
    "timestamps": lambda X, y: len(X) > 2 and (X[:, 0] == 1).all() and 1e9 < X[:, -1].min() < 2e9,
    "collinear as printed": lambda X, y: len(X) > 3 and X.shape[1] == 3 and X[0, 0] > 99 and _rank_as_printed(X) == 2,
    "dummy trap": lambda X, y: X.shape[1] > 2 and {*X.flat} == {0, 1} and (X[:, 1:].sum(axis=1) == X[:, 0]).all(),
    "greedy is not best": _greedy_fails,
    "nearly incoherent": lambda X, y: 0.07 < np.abs(X.T @ X / len(X) - np.eye(X.shape[1])).max() <= 1 / 14,
    "constant column": lambda X, y: len(X) > 2 and (X[:, 0] == 0.1).all(),
    "leading zeros": lambda X, y: 0 < np.abs(X).max() < 1e-15,
}


def test_the_regressions_reach_every_hard_kind():
    missing = dict(HARD)

    @SEARCH
    @given(strategies.regressions())
    def look(pair):
        with np.errstate(all="ignore"):
            for name in [name for name, reached in missing.items() if reached(*pair)]:
                del missing[name]

    look()
    assert not missing


@QUICK
@given(strategies.regressions(rows=5, columns=(2, 3)), strategies.designs(columns=4), strategies.noises(7))
def test_sizes_are_as_asked(pair, design, noise):
    X, y = pair
    assert (X.shape in [(5, 2), (5, 3)], y.shape, design.shape[1], noise.shape) == (True, (5,), 4, (7,))
    assert all(array.dtype == np.float64 and np.isfinite(array).all() for array in (X, y, design, noise))


def test_a_failure_shrinks_to_a_small_design():
    X = find(strategies.designs(), lambda X: np.linalg.matrix_rank(X) >= 2, settings=settings(QUICK, max_examples=200))
    assert X.shape == (2, 2)


def test_the_critical_penalty_is_drawn():
    assert find(strategies.penalties(np.eye(2), np.array([3.0, 1.0])), lambda tau: tau == 1.5, settings=SEARCH)


@pytest.mark.parametrize(("result", "part"), [("theorem_19", "cone"), ("lemma_10", "bound"), ("theorem_19", "mse")])
@settings(QUICK, max_examples=8)
@given(data=st.data())
def test_a_claim_evaluates_at_its_instances(result, part, data):
    claim = default_suite().result(result)[part]
    found = claim.evaluate(**data.draw(strategies.instances(claim)))
    assert (found.hypotheses_held, found.held) == (True, True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: strategies.designs(rows=(3, 2)),
        lambda: strategies.designs(kinds="signs"),
        lambda: strategies.regressions(scales=[0]),
        lambda: strategies.noises(size=0),
        lambda: strategies.instances(Statement.read("f(1) <= 1", [], ["f: function(real)"])),
    ],
)
def test_bad_arguments_are_refused_at_once(call):
    with pytest.raises(InputError):
        call()


def test_the_example_catches_a_solver_with_the_wrong_scale():
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "test_lasso_solver.py"))
    test, right = example["test_the_solution_meets_the_kkt_conditions"], example["lasso"]
    test.hypothesis.inner_test.__globals__["lasso"] = lambda X, y, tau: right(X, y, tau / 2)
    with pytest.raises((AssertionError, ExceptionGroup)):
        test()
