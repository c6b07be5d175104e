"""Outlines, supporting claims and witnesses for `incoherence.py`."""

from certify import Witness, at, by_contradiction, case, define, fix, have, obtain, use

from ..incoherence import EVERY_ORDER, INC, ORT, result
from ._shared import SIMPLEX

result["angles"].refuted_by(Witness(n=4, d=2, k=1, X="[[2, 1/10], [0, 2], [0, 0], [0, 0]]"))
result["converse"].by(
    use("largest_entry_attained", A="deviation"),
    obtain("i"),
    obtain("j"),
    case(
        "i == j",
        use("congruence", f="(abs(deviation[l, j]) for l in index(d))", x="i", y="j"),
        "abs(deviation[j, j]) <= 1/(14*k)",
    ),
    "ind(i == j) == 0",
    "abs(dot(X[:, i], X[:, j]))/n <= 1/(14*k)",
)

result["limit"].tried_on(instance=Witness(n=1, d=1, X=[[1]]))
result["limit"].by(
    have(
        "norminf(deviation) <= 0",
        by_contradiction(),
        define("order = floor(1/norminf(deviation)) + 1"),
        "order >= 1",
        "order*norminf(deviation) > 1",
        at(EVERY_ORDER, "order"),
    ),
    have(
        "all((X.T @ X/n)[:, j] == eye(d)[:, j] for j in index(d))",
        fix("j"),
        use("holder_matrix", A="deviation", u="unit(j)"),
        "norminf(deviation @ unit(j)) <= 0",
        use("norms_ordered", u="deviation @ unit(j)"),
        "norm2(deviation @ unit(j)) <= 0",
    ),
    use("same_columns", A="X.T @ X/n", B="eye(d)"),
)

result["orthogonal_is_tall"].by(use("sequence_model.enough_rows"))
result["orthogonal_is_tall"].needs(
    ORT, Witness(n=15, d=16, k=1, X=SIMPLEX), instead=["k >= 1", INC], name="orthogonality"
)
