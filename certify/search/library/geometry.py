"""Projections and dual norms."""

from certify.search.library.lemma import Shelf
from certify.search.steps import at, case, define, use

lemma = Shelf("A: matrix(n, d)", "u, v: vector(d)", "w: vector(n)", "j: index(d)")
LEMMAS = lemma.lemmas

lemma(
    "projection_shrinks",
    "norm2(proj(A) @ w) <= norm2(w)",
    proof=["norm2(w - proj(A) @ w)^2 == norm2(w)^2 - norm2(proj(A) @ w)^2"],
)
lemma(
    "projected_cauchy_schwarz",
    "dot(w, A @ u) <= norm2(proj(A) @ w)*norm2(A @ u)",
    proof=["dot(w, A @ u) == dot(proj(A) @ w, A @ u)", use("cauchy_schwarz", u="proj(A) @ w", v="A @ u")],
)
lemma("projection_on_everything", "proj(eye(d)) == eye(d)", proof=[use("projection_fixes_columns", A="eye(d)")])

_BALL = "sup({} for x in vector(d) if norm2(x) <= 1)".format
for name, form, value in [
    ("dual_norm2", "dot(x, u)", "norm2(u)"),
    ("dual_norm2_abs", "abs(dot(x, u))", "norm2(u)"),
    ("dual_norm2_squared", "dot(x, u)^2", "norm2(u)^2"),
]:
    lemma(
        name,
        f"{_BALL(form)} == {value}",
        proof=[
            f"{_BALL(form)} <= {value}",
            case("norm2(u) == 0", at(_BALL(form), "zeros(d)")),
            "norm2(u) > 0",
            define("best = u/norm2(u)"),
            "dot(best, u) == norm2(u)",
            at(_BALL(form), "best"),
        ],
    )
