"""Lemma 18: an incoherent design cannot shrink a vector whose mass lies mostly on k coordinates.

The lemma is true, and its constant 2 can be lowered to 91/50 but no further. One link of its proof has = for ≤.
The vector that the slides call θ is `u` here; `head` is its part on S, and `tail` the rest.
"""

import sympy

from certify import Instances, Outcome, Result, Witness, case, fix, have, slip, summed, use

from ._model import INC

stated_constant, sharp_constant = sympy.Integer(2), sympy.Rational(91, 50)

POSITIVE, AT_MOST_D, SMALL, CONE = "k >= 1", "k <= d", "card(S) <= k", "norm1(u[~S]) <= 3*norm1(u[S])"

# The Gram matrix is I − 11ᵀ/14, so every entry is at the edge of INC(1).
CENTRING = "[[4*(ind(i == j) - 1/14)*ind(i <= 14) for j in index(14)] for i in index(16)]"
WORST = {"n": "16", "d": "14", "k": "1", "X": CENTRING, "S": "{1}", "u": "[1 if j == 1 else 3/13 for j in index(14)]"}

result = Result(
    "lemma_18",
    "Incoherence bounds a design from below on the cone",
    document="slides",
    let=[
        "X: matrix(n, d)",
        "u: vector(d)",
        "S: subset(d)",
        "k: integer",
        "G = X.T @ X/n",
        "head = u[S]",
        "tail = u[~S]",
        "cross = dot(head, G @ tail)",
        "product(i, j) = head[i]*(dot(X[:, i], X[:, j])/n)*tail[j]",
    ],
    given=[POSITIVE, AT_MOST_D, INC, SMALL, CONE],
    instance=Witness(n=4, d=2, k=1, X=[[2, 0], [0, 2], [0, 0], [0, 0]], S="{1}", u=[1, 2]),
    instances=Instances(extremes=[WORST]),
)
algebra = result.apart(instance=result.instance)
incoherent = algebra.assuming(POSITIVE, INC)
in_cone = result.assuming(without=[AT_MOST_D])

BOUND, SCALED = "norm2(u[S])^2 <= 2*norm2(X @ u)^2/n", "norm2(u[S])^2 <~ norm2(X @ u)^2/n"
PRINTED_PROOF = (use("drop_tail"), use("combined"), use("collected"), use("conclusion"))
bound = result.statement(
    "bound", BOUND, line=1467, where="Lemma 18", scaled=SCALED, constant=stated_constant, proof=PRINTED_PROOF
)
result.editorial(1461, "S is written as an element of {1, …, d}. It is read as a subset.")

# The printed proof.
PROOF = "Proof of Lemma 18"
KEPT = "norm2(X @ head)^2/n + 2*cross"
algebra.step("split", "norm2(X @ u)^2/n == norm2(X @ head + X @ tail)^2/n", line=1479, where=PROOF)
algebra.step("expand", f"norm2(X @ head + X @ tail)^2/n == {KEPT} + norm2(X @ tail)^2/n", line=1479, where=PROOF)
algebra.step("drop_square", f"{KEPT} + norm2(X @ tail)^2/n >= {KEPT}", line=1479, where=PROOF)

DEVIATION = "norm2(head)^2 + dot(head, (G - eye(d)) @ head)"
HEAD_FLOOR = "norm2(head)^2 - norm1(head)^2/(14*k)"
algebra.step("head_as_form", "norm2(X @ head)^2/n == dot(head, G @ head)", line=1483, where=PROOF)
algebra.step("head_deviation", f"dot(head, G @ head) == {DEVIATION}", line=1483, where=PROOF)
incoherent.step("head_bound", f"{DEVIATION} >= {HEAD_FLOOR}", line=1483, where=PROOF, note="Left to the reader.")

PAIRS = "for i in index(d) for j in index(d)"
SIGNED_SUM = f"abs(sum(product(i, j) {PAIRS}))"
SUM_OF_SIZES = f"sum(abs(product(i, j)) {PAIRS} if i != j)"
OFF_DIAGONAL = f"1/(14*k)*sum(abs(head[i])*abs(tail[j]) {PAIRS} if i != j)"
algebra.step("disjoint", "all(head[i]*tail[i] == 0 for i in index(d))", line=1511, where=PROOF)
algebra.step(
    "cross_as_sum",
    f"abs(cross) == {SIGNED_SUM}",
    line=1513,
    where=PROOF,
    proof=[use("form_as_sum", A="G", v="head", w="tail"), use("same_size", a="cross", b=f"sum(product(i, j) {PAIRS})")],
)
result.step(
    "cross_termwise",
    f"{SIGNED_SUM} == {SUM_OF_SIZES}",
    line=1513,
    where=PROOF,
    fails=slip(
        "Terms of opposite signs cancel on the left, so the triangle inequality gives ≤ and not =.",
        Witness(n=4, d=3, k=1, X="[[2, 1/10, 1/10], [0, 2, 0], [0, 0, 2], [0, 0, 0]]", S="{1}", u=[1, 1, -1]),
    ),
).repair(
    f"{SIGNED_SUM} <= {SUM_OF_SIZES}",
    context=algebra,
    proof=[
        have(
            "all(all(head[i]*tail[j] == 0 for j in index(d) if i == j) for i in index(d))",
            fix("i", "j"),
            use("congruence", f="(ind(l in S) for l in index(d))", x="i", y="j"),
        ),
        use("off_diagonal_triangle", A="G", v="head", w="tail"),
    ],
)
incoherent.step(
    "cross_incoherence",
    f"{SUM_OF_SIZES} <= {OFF_DIAGONAL}",
    line=1513,
    where=PROOF,
    proof=[use("off_diagonal_bound", A="G", v="head", w="tail", c="1/(14*k)")],
)
algebra.step(
    "cross_norms",
    f"{OFF_DIAGONAL} <= 1/(14*k)*norm1(head)*norm1(tail)",
    given=[POSITIVE],
    line=1513,
    where=PROOF,
    proof=[use("off_diagonal_norms", v="head", w="tail")],
)
algebra.step(
    "cross_cone",
    "1/(14*k)*norm1(head)*norm1(tail) <= 3/(14*k)*norm1(head)^2",
    given=[POSITIVE, CONE],
    line=1513,
    where=PROOF,
)
incoherent.check(
    "cross_bound",
    "abs(cross) <= 3/(14*k)*norm1(head)^2",
    given=[CONE],
    note="The five links, joined.",
    proof=[*map(use, ["cross_as_sum", "cross_termwise_repaired", "cross_incoherence", "cross_norms", "cross_cone"])],
)

FLOOR = f"{HEAD_FLOOR} - 6/(14*k)*norm1(head)^2"
COLLECTED = "norm2(head)^2 - 1/(2*k)*norm1(head)^2"
algebra.step("drop_tail", f"norm2(X @ u)^2/n >= {KEPT}", line=1527, where=PROOF)
incoherent.step(
    "combined",
    f"{KEPT} >= {FLOOR}",
    given=[CONE],
    line=1527,
    where=PROOF,
    proof=[use("head_bound"), use("cross_bound")],
)
algebra.step("collected", f"{FLOOR} == {COLLECTED}", given=[POSITIVE], line=1527, where=PROOF)
algebra.step("cauchy_schwarz_on_support", "norm1(head)^2 <= card(S)*norm2(head)^2", line=1529, where=PROOF)
algebra.step(
    "conclusion",
    f"{COLLECTED} >= norm2(head)^2/2",
    given=[POSITIVE, SMALL],
    line=1529,
    where=PROOF,
    proof=[use("cauchy_schwarz_on_support"), "norm1(head)^2 <= k*norm2(head)^2"],
)

# Double sums, for any matrix and any two vectors.
sums = result.afresh(let=["A: matrix(d, d)", "v, w: vector(d)", "term(i, j) = v[i]*A[i, j]*w[j]"])
ROW = "for j in index(d) if i != j"
result.afresh().check("same_size", "abs(a) == abs(b)", given=["a == b"])
sums.check(
    "form_as_sum",
    f"dot(v, A @ w) == sum(term(i, j) {PAIRS})",
    proof=[
        use("dot_definition", u="v", v="A @ w"),
        summed(
            "all(v[i]*(A @ w)[i] == sum(term(i, j) for j in index(d)) for i in index(d))",
            use("dot_definition", u="A[i, :]", v="w"),
        ),
    ],
)
sums.check(
    "off_diagonal_triangle",
    f"abs(sum(term(i, j) {PAIRS})) <= sum(abs(term(i, j)) {PAIRS} if i != j)",
    given=["all(all(v[i]*w[j] == 0 for j in index(d) if i == j) for i in index(d))"],
    instance=Witness(d=2, A=[[1, 1], [1, 1]], v=[1, 0], w=[0, 1]),
    proof=[
        summed(
            f"all({sign}sum(term(i, j) for j in index(d)) <= sum(abs(term(i, j)) {ROW}) for i in index(d))",
            summed(
                f"all({sign}term(i, j) <= ind(i != j)*abs(term(i, j)) for j in index(d))",
                case("i == j", "v[i]*w[j] == 0", "ind(i != j) == 0"),
                "ind(i != j) == 1",
            ),
        )
        for sign in ("", "-")
    ],
)
sums.check(
    "off_diagonal_bound",
    f"sum(abs(term(i, j)) {PAIRS} if i != j) <= c*sum(abs(v[i])*abs(w[j]) {PAIRS} if i != j)",
    given=["norminf(A - eye(d)) <= c"],
    proof=[
        summed(
            f"all(sum(abs(term(i, j)) {ROW}) <= c*sum(abs(v[i])*abs(w[j]) {ROW}) for i in index(d))",
            summed(
                f"all(abs(term(i, j)) <= c*abs(v[i])*abs(w[j]) {ROW})",
                have("abs(A[i, j]) <= c", use("largest_entry", A="A - eye(d)"), "ind(i == j) == 0"),
            ),
        )
    ],
)
sums.check(
    "off_diagonal_norms",
    f"sum(abs(v[i])*abs(w[j]) {PAIRS} if i != j) <= norm1(v)*norm1(w)",
    proof=[
        use("norm1_definition", u="v"),
        summed(
            f"all(sum(abs(v[i])*abs(w[j]) {ROW}) <= abs(v[i])*norm1(w) for i in index(d))",
            use("norm1_definition", u="w"),
            summed("all(ind(i != j)*abs(w[j]) <= abs(w[j]) for j in index(d))"),
        ),
    ],
)

# The constant. The printed proof throws away |X·tail|²; completing the square keeps what it must contribute.
bound.yields(stated_constant, PRINTED_PROOF)
bound.sharper(
    "bound_sharp",
    context=in_cone,
    constant=sharp_constant,
    proof=[
        have("norm1(head)^2/k <= norm2(head)^2", use("cauchy_schwarz_on_support"), "norm1(head)^2 <= k*norm2(head)^2"),
        have("norm2(X @ head)^2/n >= 13/14*norm2(head)^2", use("head_bound")),
        have("cross >= -3/14*norm2(head)^2", use("cross_bound")),
        "norm2(X @ (u - 10/13*head))^2/n >= 0",
    ],
)
bound.false_below(sharp_constant - sympy.Rational(1, 10**4), Witness(WORST))

bound.needs(INC, Witness(n=1, d=2, k=1, X=[[1, 1]], S="{1}", u=[1, -1]))
bound.needs(SMALL, Witness(WORST).but(S="{j for j in index(14) if j >= 1}", u="ones(14)"))
bound.needs(CONE, Witness(WORST).but(u="ones(14)"))
bound.does_not_need(AT_MOST_D)
bound.does_not_need(POSITIVE, proof=["k > 0", *PRINTED_PROOF])


def minimise_over_the_cone(seed: int, effort: int) -> Outcome:
    """Hypothesis draws X, S and u[S]; cvxpy finds the worst u[~S], and its rounded dual is an exact bound."""
    from certify.trials import try_cone

    trial = try_cone(bound.statement, result.instances, seed, effort)
    figures = {"smallest ratio": trial.smallest, "exact lower bound": trial.lower}
    return Outcome(
        held=trial.witness is None,
        examples=trial.examples,
        figures={name: figure for name, figure in figures.items() if figure},
        witness=Witness(trial.witness["values"]) if trial.witness else None,
    )


result.check(
    "cvxpy",
    BOUND,
    where="Lemma 18",
    note="The ratio is |Xu|²/(n·|u[S]|²), minimised over the cone. The lemma says that it is at least 1/2.",
    checker=minimise_over_the_cone,
)
