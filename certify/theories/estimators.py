"""The estimators and their solvers."""

from typing import Any

from flint import fmpq, fmpq_mat

from certify import estimators
from certify.estimators import exact as solvers
from certify.kernel import values as exact
from certify.kernel.theories.estimators import optimality_condition
from certify.kernel.values import NOUGHT, Scalar
from certify.theories.conversions import as_exact
from certify.theories.records import SOLVERS, Array, Estimator, declare


def _estimator(name: str, title: str, converted: Any = float, **traits: Any) -> None:
    """Its solvers have its name. `converted` turns the predicate's parameter into that of the solver in floats."""

    def in_floats(X: Array, Y: Array, *parameter: float) -> Array:
        solved: Array = getattr(estimators, name)(X, Y, *map(converted, parameter))
        return solved

    declare(name, instead=optimality_condition)
    SOLVERS[name] = Estimator(title, getattr(solvers, name), in_floats, **traits)


def _onto_ball(_: fmpq_mat, radius: Scalar, length: Scalar, pull: Scalar) -> Scalar:
    excess = exact.minus(length, radius)
    return exact.function("div", excess, pull) if as_exact(excess) > 0 else NOUGHT


_estimator("least_squares", "Least squares", linear=True)
_estimator(
    "lasso",
    "Lasso",
    if_orthogonal="[(max(score[j] - n*level, 0) + min(score[j] + n*level, 0))/length[j] for j in index(d)]",
    iterative=True,
    shrinkage=lambda X, tau, *_: exact.times(fmpq(X.nrows()), tau),
)
_estimator(
    "l1_ball",
    "Least squares on the ℓ₁ ball",
    if_orthogonal="pinv(X) @ Y*level/max(level, norm1(pinv(X) @ Y))",
    iterative=True,
    shrinkage=_onto_ball,
)
_estimator("best_subset", "Best subset", lambda k: int(k + 1e-9), tries_subsets=True)
_estimator(
    "bic",
    "BIC",
    lambda penalty: penalty**0.5,
    if_orthogonal="[score[j]/length[j] if score[j]^2 > n*level*length[j] else 0 for j in index(d)]",
    tries_subsets=True,
)
_estimator("ridge", "Ridge", if_orthogonal="[score[j]/(length[j] + n*level) for j in index(d)]", linear=True)
