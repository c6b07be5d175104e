"""Incoherence: INC(k) asks that the Gram matrix be within 1/(14k) of the identity, entry by entry.

The form that the slides give column by column has lost a factor 1/n, and is stronger than the definition.
"""

from certify import Result, Witness, at, by_contradiction, case, define, fix, have, obtain, slip, use

from ._model import INC, ORT

result = Result(
    "incoherence",
    "Incoherence",
    document="slides",
    let=["X: matrix(n, d)", "u: vector(d)", "S: subset(d)", "k: integer", "deviation = X.T @ X/n - eye(d)"],
    given=["k >= 1"],
)
incoherent = result.assuming(INC)

PAIRS = "for i in index(d) for j in index(d) if i != j"
LENGTHS = "all(abs(norm2(X[:, j])^2/n - 1) <= 1/(14*k) for j in index(d))"
PRINTED_ANGLES = f"all(abs(dot(X[:, i], X[:, j])) <= 1/(14*k) {PAIRS})"
ANGLES = f"all(abs(dot(X[:, i], X[:, j]))/n <= 1/(14*k) {PAIRS})"

DEFINITION = "Assumption INC(k)"
incoherent.remark(
    "lengths", LENGTHS, line=1370, where=DEFINITION, proof=[fix("j"), use("largest_entry", A="deviation", i="j")]
)
incoherent.remark(
    "angles",
    PRINTED_ANGLES,
    line=1374,
    where=DEFINITION,
    fails=slip(
        "The inner product has lost its factor 1/n.",
        Witness(n=4, d=2, k=1, X="[[2, 1/10], [0, 2], [0, 0], [0, 0]]"),
    ),
).repair(ANGLES, proof=[fix("i", "j"), use("largest_entry", A="deviation"), "ind(i == j) == 0"])
result.remark(
    "converse",
    INC,
    given=[LENGTHS, ANGLES],
    line=1366,
    where=DEFINITION,
    note="With the factor 1/n restored, the two conditions on columns give INC(k) back.",
    proof=[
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
    ],
)

REMARK = "Remark on INC(k)"
EVERY_ORDER = "all(norminf(deviation) <= 1/(14*m) for m in integer if m >= 1)"
result.remark("orthogonal_is_incoherent", INC, given=[ORT], line=1378, where=REMARK)
result.apart().remark(
    "limit",
    ORT,
    given=[EVERY_ORDER],
    line=1378,
    where=REMARK,
    note="A design that is incoherent for every k is orthogonal.",
    instance=Witness(n=1, d=1, X=[[1]]),
    proof=[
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
    ],
)

# A Hadamard matrix of order 16 without its row of ones: any two columns have the inner product −1.
SIMPLEX = [[(-1) ** (row & column).bit_count() for column in range(16)] for row in range(1, 16)]
result.apart(ORT).remark(
    "orthogonal_is_tall",
    "d <= n",
    line=1379,
    where=REMARK,
    note="INC(k) has no such limit. See also proposition_02.existence and proposition_02.wide_designs.",
    proof=[use("sequence_model.enough_rows")],
).needs(ORT, Witness(n=15, d=16, k=1, X=SIMPLEX), instead=["k >= 1", INC])

result.apart().remark(
    "splitting", "norm1(u) == norm1(u[S]) + norm1(u[~S])", line=1457, where="Restriction to a set of coordinates"
)
