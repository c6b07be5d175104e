"""Incoherence: INC(k) asks that the Gram matrix be within 1/(14k) of the identity, entry by entry.

The form that the slides give column by column has lost a factor 1/n, and is stronger than the definition.

>>> result["angles"].evaluate(X=[[2, 0.1], [0, 2], [0, 0], [0, 0]], k=1).held
False
"""

from certify import Result, reformulated, restored, slip

from ._model import IN_WORDS, SLIDES

result = Result(
    "incoherence",
    "Incoherence",
    document=SLIDES,
    let=["X: matrix(n, d)", "u: vector(d)", "S: subset(d)", "k: integer", "deviation = X.T @ X/n - eye(d)"],
    given=["k >= 1"],
)
INC, ORT = "norminf(X.T @ X/n - eye(d)) <= 1/(14*k)", "X.T @ X/n == eye(d)"
PAIRS = "for i in index(d) for j in index(d) if i != j"
LENGTHS = "all(abs(norm2(X[:, j])^2/n - 1) <= 1/(14*k) for j in index(d))"
ANGLES = f"all(abs(dot(X[:, i], X[:, j]))/n <= 1/(14*k) {PAIRS})"

result.heading("Assumption INC(k)")
result.remark(
    "converse",
    reformulated(INC, IN_WORDS),
    given=[LENGTHS, restored(ANGLES, "The factor 1/n is back, as in the repair of line 1374.")],
    line=1366,
    note="The two conditions on columns give INC(k) back.",
)
result.remark("lengths", LENGTHS, given=[INC], line=1370)
result.remark(
    "angles",
    f"all(abs(dot(X[:, i], X[:, j])) <= 1/(14*k) {PAIRS})",
    given=[INC],
    line=1374,
    fails=slip("The inner product has lost its factor 1/n."),
).repair(ANGLES)

result.heading("Remark on INC(k)")
LIMIT = "Being the limiting case is read as: a design is orthogonal just if it is incoherent for every k."
EVERY_ORDER = reformulated("all(norminf(deviation) <= 1/(14*m) for m in integer if m >= 1)", LIMIT)
result.remark("orthogonal_is_incoherent", reformulated(INC, LIMIT), given=[ORT], line=1378)
result.apart(EVERY_ORDER).remark("limit", reformulated(ORT, LIMIT), line=1378)
result.apart(ORT).remark(
    "orthogonal_is_tall",
    "d <= n",
    line=1379,
    note="INC(k) has no such limit. See also proposition_02.existence and proposition_02.wide_designs.",
)

result.heading("Restriction to a set of coordinates")
result.apart().remark("splitting", "norm1(u) == norm1(u[S]) + norm1(u[~S])", line=1457)
