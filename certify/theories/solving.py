"""Solving for an estimator: on the evaluator's values, which may be irrational, or for a batch of draws."""

import numpy as np
from flint import fmpq, fmpq_mat

from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.terms import Term
from certify.kernel.values import NOUGHT, Undecided, Vector, entries
from certify.theories.conversions import as_exact
from certify.theories.floats import Batch
from certify.theories.records import SOLVERS, Array


def minimiser(predicate: Term, evaluator: Evaluator) -> Vector:
    """A value for the predicate's first operand. With irrational data it is a guess that needs checking."""
    design, response, *rest = map(evaluator.value, predicate.args[1:])
    X = exact.rational(design)
    estimator, parameters = SOLVERS[predicate.op], list(map(as_exact, rest))
    if any(parameter < 0 for parameter in parameters):
        raise Undecided("an estimator with a negative parameter")
    rational = not any(isinstance(entry, Term) for entry in (*response, *rest))
    if estimator.linear and not rational:
        images = [estimator.exactly(X, unit, *parameters) for unit in exact.diagonal(X.nrows()).tolist()]
        return exact.image(fmpq_mat(images).transpose(), response)
    guess: Vector = list(estimator.exactly(X, list(map(as_exact, response)), *parameters))
    support = [j for j, entry in enumerate(guess) if entry != 0]
    if rational or not support:
        return guess
    # On the support and signs of the nearby rational problem, the solution is linear in the data.
    rows = fmpq_mat([row for j, row in enumerate(X.transpose().tolist()) if j in support])
    inverse = (rows * rows.transpose()).inv()
    fitted = exact.image(inverse * rows, response)
    signs: Vector = [fmpq(1 if as_exact(guess[j]) > 0 else -1) for j in support]
    pull, shrinkage = exact.image(inverse, signs), estimator.shrinkage
    level = shrinkage(X, rest[0], exact.dot(signs, fitted), exact.dot(signs, pull)) if shrinkage else NOUGHT
    for j, fit, by in zip(support, fitted, pull, strict=True):
        guess[j] = exact.minus(fit, exact.times(level, by))
    return guess


def minimisers(predicate: Term, batch: Batch) -> Array:
    """The same in floats, for each draw of the response."""
    design, responses, *rest = map(batch.value, predicate.args[1:])
    if len(design) > 1 or any(len(parameter) > 1 for parameter in rest):
        raise Undecided("an estimator on a random design, or with a random parameter")
    parameters = [float(parameter[0]) for parameter in rest]
    if not all(0 <= parameter < np.inf for parameter in parameters) or not np.isfinite(responses).all():
        raise Undecided("an estimator's parameter is negative or undefined")
    return np.ascontiguousarray(SOLVERS[predicate.op].in_floats(design[0], responses.T, *parameters).T)


def nearest_solution(matrix: fmpq_mat, point: Vector, residual: Vector) -> Vector:
    """The point, moved as little as possible to remove a residual that changes by `matrix` times the move."""
    return list(map(exact.minus, entries(point), exact.image(exact.pseudoinverse(matrix), residual)))
