"""Lemma 18: an incoherent design cannot shrink a vector whose mass lies mostly on k coordinates.

The lemma is true, and its constant 2 can be lowered to 91/50 but no further. One link of its proof has = for ≤.

>>> result["bound"].constants["proved"]
91/50
>>> result["bound"].evaluate(X=[[1, 1], [1, -1]], k=1, S="{1}", u=[1, 2]).held
True
"""

from sympy import Integer, Rational

from certify import Result, implied, link, restored, slip

from ._model import SLIDES

stated_constant, sharp_constant = Integer(2), Rational(91, 50)

INC = "norminf(X.T @ X/n - eye(d)) <= 1/(14*k)"
SMALL = restored("card(S) <= k", "Line 1461 writes S as an element of {1, …, d}. It is read as a subset.")
CONE = "norm1(u[~S]) <= 3*norm1(u[S])"  # (♡)

result = Result(
    "lemma_18",
    "Incoherence bounds a design from below on the cone",
    document=SLIDES,
    let=[
        "X: matrix(n, d)",
        "u: vector(d)",  # the slides' θ
        "S: subset(d)",
        "k: integer",
        "G = X.T @ X/n",
        "head = u[S]",
        "tail = u[~S]",
        "cross = dot(head, G @ tail)",
        "product(i, j) = head[i]*(dot(X[:, i], X[:, j])/n)*tail[j]",
    ],
    given=["k >= 1", "k <= d", INC, SMALL, CONE],
)
algebra = result.apart()
incoherent = algebra.assuming("k >= 1", INC)

result.heading("Lemma 18")
result.editorial(1461, "S is written as an element of {1, …, d}. It is read as a subset.")
bound = result.statement(
    "bound",
    "norm2(u[S])^2 <= 2*norm2(X @ u)^2/n",
    scaled="norm2(u[S])^2 <~ norm2(X @ u)^2/n",
    constant=stated_constant,
    line=1467,
)

result.heading("Proof of Lemma 18, the part on S")
algebra.chain(
    "",
    "norm2(X @ u)^2/n",
    link("== norm2(X @ head + X @ tail)^2/n", part="split"),
    link("== norm2(X @ head)^2/n + 2*cross + norm2(X @ tail)^2/n", part="expand"),
    link(">= norm2(X @ head)^2/n + 2*cross", part="drop_square"),
    line=1479,
)
algebra.chain(
    "",
    "norm2(X @ head)^2/n",
    link("== dot(head, G @ head)", part="head_as_form"),
    link("== norm2(head)^2 + dot(head, (G - eye(d)) @ head)", part="head_deviation"),
    link(
        ">= norm2(head)^2 - norm1(head)^2/(14*k)", given=["k >= 1", INC], note="Left to the reader.", part="head_bound"
    ),
    line=1483,
)

result.heading("Proof of Lemma 18, the cross term")
PAIRS = "for i in index(d) for j in index(d)"
algebra.step("disjoint", "all(head[i]*tail[i] == 0 for i in index(d))", line=1511)
algebra.step("cross_as_sum", f"abs(cross) == abs(sum(product(i, j) {PAIRS}))", line=1513)
result.step(
    "cross_termwise",
    f"abs(sum(product(i, j) {PAIRS})) == sum(abs(product(i, j)) {PAIRS} if i != j)",
    line=1513,
    fails=slip("Terms of opposite signs cancel on the left, so the triangle inequality gives ≤ and not =."),
).repair(f"abs(sum(product(i, j) {PAIRS})) <= sum(abs(product(i, j)) {PAIRS} if i != j)", context=algebra)
algebra.chain(
    "",
    f"sum(abs(product(i, j)) {PAIRS} if i != j)",
    link(
        f"<= 1/(14*k)*sum(abs(head[i])*abs(tail[j]) {PAIRS} if i != j)", given=["k >= 1", INC], part="cross_incoherence"
    ),
    link("<= 1/(14*k)*norm1(head)*norm1(tail)", given=["k >= 1"], part="cross_norms"),
    link("<= 3/(14*k)*norm1(head)^2", given=["k >= 1", CONE], part="cross_cone"),
    line=1513,
)

result.heading("Proof of Lemma 18, the conclusion")
algebra.chain(
    "",
    "norm2(X @ u)^2/n",
    link(">= norm2(X @ head)^2/n + 2*cross", part="drop_tail"),
    link(
        ">= norm2(head)^2 - norm1(head)^2/(14*k) - 6/(14*k)*norm1(head)^2", given=["k >= 1", INC, CONE], part="combined"
    ),
    link("== norm2(head)^2 - 1/(2*k)*norm1(head)^2", given=["k >= 1"], part="collected"),
    line=1527,
)
algebra.step("cauchy_schwarz_on_support", "norm1(head)^2 <= card(S)*norm2(head)^2", line=1529)
algebra.step(
    "conclusion",
    implied(
        "norm2(head)^2 - 1/(2*k)*norm1(head)^2 >= norm2(head)^2/2", "The last sentence leaves this step unwritten."
    ),
    given=["k >= 1", SMALL],
    line=1529,
)
