"""What it means to be an estimator: to minimise an objective, or equivalently to meet its optimality condition."""

from certify.kernel.axioms.table import Table

axiom = Table(
    "b, u: vector(d)", "X: matrix(n, d)", "Y: vector(n)",
    "loss(t) = norm2(Y - X @ t)^2", "refit(S) = norm2(Y - proj(X[:, S]) @ Y)^2", "slope = X.T @ (Y - X @ b)",
)  # fmt: skip

# The predicate, what is feasible, the objective, and the condition that a witness is checked against.
_ESTIMATORS = [
    ("least_squares(b, X, Y)", "True", "loss({})", "slope == 0"),
    (
        "lasso(b, X, Y, tau)",
        "tau >= 0",
        "loss({0})/n + 2*tau*norm1({0})",
        "norminf(slope) <= n*tau and dot(slope, b) == n*tau*norm1(b)",
    ),
    (
        "l1_ball(b, X, Y, R)",
        "norm1({}) <= R",
        "loss({})",
        "norm1(b) <= R and dot(slope, b) == R*norminf(slope)",
    ),
    (
        "best_subset(b, X, Y, k)",
        "norm0({}) <= k",
        "loss({})",
        "norm0(b) <= k and all(loss(b) <= refit(S) for S in subset(d) if card(S) <= k)",
    ),
    (
        "bic(b, X, Y, penalty)",
        "penalty >= 0",
        "loss({0})/n + penalty*norm0({0})",
        "penalty >= 0 and all(loss(b)/n + penalty*norm0(b) <= refit(S)/n + penalty*card(S) for S in subset(d))",
    ),
]

for predicate, feasible, objective, condition in _ESTIMATORS:
    name = predicate.partition("(")[0]
    beats = f"{objective.format('b')} <= {objective.format('u')}"
    everywhere = f"all({objective.format('b')} <= {objective.format('t')} for t in vector(d) if {feasible.format('t')})"
    axiom(f"{name}_minimises", f"{feasible.format('b')} and implies({feasible.format('u')}, {beats})", predicate)
    axiom(f"{name}_definition", predicate, feasible.format("b"), everywhere)
    if name != "least_squares":  # the normal equations are a result of the notes, so the library proves them
        axiom(f"{name}_optimality", condition, predicate)
    axiom(f"{name}_sufficiency", predicate, condition)
