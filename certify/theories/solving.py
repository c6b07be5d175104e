"""Exact estimators on the evaluator's values, which may be irrational."""

from flint import fmpq, fmpq_mat

from certify.estimators import exact as solvers
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.terms import Term
from certify.kernel.values import NOUGHT, Undecided, Vector, entries
from certify.theories.conversions import as_exact


def minimiser(predicate: Term, evaluator: Evaluator) -> Vector:
    """A value for the predicate's first operand. With irrational data it is a guess that needs checking."""
    design, response, *rest = map(evaluator.value, predicate.args[1:])
    X = exact.rational(design)
    if not rest:
        if any(isinstance(entry, Term) for entry in response):
            return exact.image(exact.pseudoinverse(X), response)
        return list(solvers.least_squares(X, response))
    y, parameter = [as_exact(entry) for entry in response], as_exact(rest[0])
    if parameter < 0:
        raise Undecided("an estimator with a negative parameter")
    guess: Vector = list(getattr(solvers, predicate.op)(X, y, parameter))
    if not any(isinstance(entry, Term) for entry in (*response, *rest)) or not any(entry != 0 for entry in guess):
        return guess
    # On the support and signs of the nearby rational problem, the solution is linear in the data.
    support = [j for j, entry in enumerate(guess) if entry != 0]
    rows = fmpq_mat([row for j, row in enumerate(X.transpose().tolist()) if j in support])
    inverse = (rows * rows.transpose()).inv()
    fitted = exact.image(inverse * rows, response)
    signs: Vector = [fmpq(1 if as_exact(guess[j]) > 0 else -1) for j in support]
    pull = exact.image(inverse, signs)
    level = exact.times(fmpq(X.nrows()), rest[0]) if predicate.op == "lasso" else NOUGHT
    if predicate.op == "l1_ball" and as_exact(excess := exact.minus(exact.dot(signs, fitted), rest[0])) > 0:
        level = exact.function("div", excess, exact.dot(signs, pull))
    for j, fit, by in zip(support, fitted, pull, strict=True):
        guess[j] = exact.minus(fit, exact.times(level, by))
    return guess


def nearest_solution(matrix: fmpq_mat, point: Vector, residual: Vector) -> Vector:
    """The point, moved as little as possible to remove a residual that changes by `matrix` times the move."""
    return list(map(exact.minus, entries(point), exact.image(exact.pseudoinverse(matrix), residual)))
