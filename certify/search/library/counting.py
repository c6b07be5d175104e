"""Binomial coefficients, and projections on sets of columns."""

from certify.search.library.lemma import Shelf
from certify.search.steps import have, induction, use

lemma = Shelf("k, m: integer", "X: matrix(n, d)", "u: vector(d)", "w: vector(n)", "S, T: subset(d)")
LEMMAS = lemma.lemmas

lemma("restriction_to_superset", "u[S] == u", "support(u) <= S")
lemma(
    "rank_of_columns", "rank(X[:, S]) <= card(S)", proof=[use("rank_product", A="X", M="diag(S)"), use("rank_diagonal")]
)
lemma(
    "correlation_on_support",
    "dot(w, X @ u) <= norm2(proj(X[:, S]) @ w)*norm2(X @ u)",
    "support(u) <= S",
    proof=[use("restriction_to_superset"), use("projected_cauchy_schwarz", A="X[:, S]")],
)
lemma(
    "projection_grows",
    "norm2(proj(X[:, S]) @ w) <= norm2(proj(X[:, T]) @ w)",
    "S <= T",
    proof=[
        use("projection_definition", A="X[:, S]"),
        have("X @ (pinv(X[:, S]) @ w)[S] == proj(X[:, S]) @ w"),
        use("correlation_on_support", u="(pinv(X[:, S]) @ w)[S]", S="T"),
        "norm2(proj(X[:, S]) @ w)^2 <= norm2(proj(X[:, T]) @ w)*norm2(proj(X[:, S]) @ w)",
    ],
)
