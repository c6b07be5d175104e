"""What it means to be an estimator: to minimise an objective, or equivalently to meet its optimality condition."""

from dataclasses import dataclass
from typing import Any

from certify.kernel.evaluation import Evaluator
from certify.kernel.terms import Term
from certify.kernel.theories.theory import Theory

theory = Theory(
    "b, u: vector(d)", "X: matrix(n, d)", "Y: vector(n)",
    "loss(t) = norm2(Y - X @ t)^2", "refit(S) = norm2(Y - proj(X[:, S]) @ Y)^2", "slope = X.T @ (Y - X @ b)",
)  # fmt: skip


@dataclass(frozen=True)
class Estimator:
    """`{t}` stands for the point in what is feasible and in the objective."""

    predicate: str
    feasible: str
    objective: str
    condition: str  # what a witness is checked against

    @property
    def beats_all(self) -> str:
        at_b, at_t = (self.objective.format(t=point) for point in "bt")
        return f"all({at_b} <= {at_t} for t in vector(d) if {self.feasible.format(t='t')})"


_ESTIMATORS: dict[str, Estimator] = {}


def optimality_condition(predicate: Term) -> Term:
    """A formula that is equivalent to an estimator's predicate, and that exact arithmetic can evaluate."""
    if "condition" not in predicate.memo:
        estimator = _ESTIMATORS[predicate.op]
        predicate.memo["condition"] = theory.instance(estimator.predicate, estimator.condition, predicate)
    condition: Term = predicate.memo["condition"]
    return condition


def _evaluate(evaluator: Evaluator, predicate: Term) -> Any:
    return evaluator.value(optimality_condition(predicate))


def _estimator(predicate: str, feasible: str, objective: str, condition: str) -> None:
    name = predicate.partition("(")[0]
    _ESTIMATORS[name] = estimator = Estimator(predicate, feasible, objective, condition)
    allowed = feasible.format(t="b")
    theory.operation(
        name,
        f"vector(d) matrix(nd) vector(n) {'real' * (predicate.count(',') - 2)} -> formula",
        _evaluate,
        role="estimator",
        unfold=lambda term: theory.instance(predicate, f"{allowed} and {estimator.beats_all}", term),
    )
    beats = f"{objective.format(t='b')} <= {objective.format(t='u')}"
    theory.definition(f"{name}_minimises", f"{allowed} and implies({feasible.format(t='u')}, {beats})", predicate)
    theory.definition(f"{name}_definition", predicate, allowed, estimator.beats_all)
    if name != "least_squares":  # the normal equations are a result of the notes, so the library proves them
        theory.lemma(f"{name}_optimality", condition, predicate)
    theory.lemma(f"{name}_sufficiency", predicate, condition)


_estimator("least_squares(b, X, Y)", "True", "loss({t})", "slope == 0")
_estimator(
    "lasso(b, X, Y, tau)",
    "tau >= 0",
    "loss({t})/n + 2*tau*norm1({t})",
    "norminf(slope) <= n*tau and dot(slope, b) == n*tau*norm1(b)",
)
_estimator(
    "l1_ball(b, X, Y, R)",
    "norm1({t}) <= R",
    "loss({t})",
    "norm1(b) <= R and dot(slope, b) == R*norminf(slope)",
)
_estimator(
    "best_subset(b, X, Y, k)",
    "norm0({t}) <= k",
    "loss({t})",
    "norm0(b) <= k and all(loss(b) <= refit(S) for S in subset(d) if card(S) <= k)",
)
_estimator(
    "bic(b, X, Y, penalty)",
    "penalty >= 0",
    "loss({t})/n + penalty*norm0({t})",
    "penalty >= 0 and all(loss(b)/n + penalty*norm0(b) <= refit(S)/n + penalty*card(S) for S in subset(d))",
)
_estimator("ridge(b, X, Y, mu)", "mu >= 0", "loss({t})/n + mu*norm2({t})^2", "mu >= 0 and slope == n*mu*b")
