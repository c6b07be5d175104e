"""Bounds on probabilities, each in the form in which a goal asks for it: that a chance is at most delta."""

from certify.prove.library.lemma import Shelf
from certify.prove.steps import by_contradiction, case, choose, define, have, obtain, summed, use

events = Shelf("A, B: random formula", "U: random real")
events("strict_tail", "P(U > t) <= delta", "P(U >= t) <= delta")
events("either_event", "P(A or B) <= delta", "P(A) <= p", "P(B) <= delta - p", proof=[use("union_of_two")])
events(
    "markov_bound",
    "P(A) <= delta",
    *("t > 0", "U >= 0", "implies(A, U >= t)", "E(U) <= delta*t"),
    proof=[use("markov"), use("inclusion", B="U >= t")],
)
family = Shelf("A: random property(index(d))", "g: function(index(d))")
family(
    "any_event[index]",
    "P(any(A(x) for x in index(d))) <= delta",
    *("all(P(A(x)) <= g(x) for x in index(d))", "sum(g(x) for x in index(d)) <= delta"),
    proof=[use("union_bound", p="A"), summed("all(P(A(x)) <= g(x) for x in index(d))")],
)

size = Shelf("U: random real", "Z: random vector(d)", "f: random function(index(d))")
for kind, sign in (("weak", ">="), ("strict", ">")):
    size(
        f"tail_of_multiple[{kind}]",
        f"P(c*U {sign} t) <= delta",
        *("c > 0", "c*s <= t", f"P(U {sign} s) <= delta"),
        proof=[use("inclusion", A=f"c*U {sign} t", B=f"U {sign} s")],
    )
    for name, term, larger, *guards in [
        ("abs", "abs(U)", f"U {sign} t or -U {sign} t"),
        ("max", "max(f(j) for j in index(d))", f"any(f(j) {sign} t for j in index(d))"),
        ("norminf", "norminf(Z)", f"any(abs(Z[j]) {sign} t for j in index(d))"),
        ("norm", "norm2(Z)", f"norm2(Z)^2 {sign} t^2", "t >= 0"),
        ("square", "U^2", f"abs(U) {sign} sqrt(t)", "t >= 0"),
    ]:
        size(
            f"tail_of_{name}[{kind}]",
            claim := f"P({term} {sign} t) <= delta",
            *(*guards, f"P({larger}) <= delta"),
            proof=[use("inclusion", A=f"{term} {sign} t", B=larger)],
            answers={"tail": claim},
        )

scalar = Shelf("U: random real", "L = log(1/delta)")
_ENOUGH = ("subgaussian(U - m, v)", "delta > 0", "t >= m", "2*v*L <= (t - m)^2")
scalar(
    "subgaussian_deviation",
    "P(U >= t) <= delta",
    *(*_ENOUGH, "t > m or v > 0 or delta >= 1"),
    proof=[
        case("delta >= 1"),
        "L > 0",
        have("t > m", by_contradiction(), "v > 0", "v*L > 0", "t == m"),
        define("w = (t - m)^2/(2*L)"),
        use("subgaussian_scaled", U="U - m", c="1"),
        "w > 0",
        use("subgaussian_tail", U="U - m", t="t - m", v="w"),
        use("exp_monotone", a="-(t - m)^2/(2*w)", b="log(delta)"),
    ],
    answers={"tail": "P(U >= t) <= delta"},
)
scalar(
    "subgaussian_deviation_strict",
    "P(U > t) <= delta",
    *_ENOUGH,
    proof=[
        case("t > m or v > 0 or delta >= 1", use("subgaussian_deviation"), use("inclusion", A="U > t", B="U >= t")),
        use("subgaussian_variance", U="U - m"),
        have("P((U - m)^2 > 0) <= 0", by_contradiction(), use("mean_increasing", U="(U - m)^2")),
        use("inclusion", A="U > t", B="(U - m)^2 > 0"),
    ],
    answers={"tail": "P(U > t) <= delta"},
)

vector = Shelf("Z: random vector(d)", "M: matrix(d, n)", "r = rank(M)", "length = norm2(proj(M) @ Z)")
_BEYOND = "delta >= 1 or v*({0} + 2*sqrt({0}*log(1/delta)) + 2*log(1/delta)) <= t".format
vector(
    "projection_deviation",
    "P(length^2 >= t) <= delta",
    *("subgaussian(Z, v)", "v > 0", "delta > 0", _BEYOND("r")),
    proof=[
        case("delta >= 1"),
        define("L = log(1/delta)"),
        define("level = r + 2*sqrt(r*L) + 2*L"),
        *("L > 0", "level > r", "v*level <= t", "v*level > 0"),
        case("r <= 0", use("squared_norm_vanishes"), use("inclusion", A="length^2 >= t", B="length^2 > 0")),
        have(
            "any(v*x <= t and x > r and r*log(x/r) <= x - r - 2*L for x in real)",
            *(choose("level"), use("chi_square_exponent", x="level")),
        ),
        obtain("x"),
        *("0 < 1 - r/x < 1", "v*(2*L - r*log(r/x)) <= (1 - r/x)*v*x"),
        use("squared_norm_tail", s="1 - r/x"),
        use("inclusion", A="length^2 >= v*x", B="(1 - r/x)*length^2 >= v*(2*L - r*log(r/x))"),
        use("inclusion", A="length^2 >= t", B="length^2 >= v*x"),
    ],
    answers={"tail": "P(length^2 >= t) <= delta"},
)
vector(
    "norm_deviation",
    "P(norm2(Z)^2 >= t) <= delta",
    *("subgaussian(Z, v)", "v > 0", "delta > 0", _BEYOND("d")),
    proof=[
        use("projection_deviation", M="eye(d)"),
        use("inclusion", A="norm2(Z)^2 >= t", B="norm2(proj(eye(d)) @ Z)^2 >= t"),
    ],
    answers={"tail": "P(norm2(Z)^2 >= t) <= delta"},
)
vector(
    "squared_norm_deviation",
    "P(length^2 > v*(r + 2*sqrt(r*L) + 2*L)) <= exp(-L)",
    *("subgaussian(Z, v)", "v > 0", "L > 0"),
)
vector(
    "largest_correlation_tail",
    "P(norminf(M.T @ Z) >= t) <= 2*n*exp(-t^2/(2*w))",
    *("subgaussian(Z, v)", "all(v*norm2(M[:, j])^2 <= w for j in index(n))", "w > 0", "t >= 0"),
)
LEMMAS = [lemma for shelf in (events, family, size, scalar, vector) for lemma in shelf.lemmas]
