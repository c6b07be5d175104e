"""The first two moments of the largest correlation between sub-Gaussian noise and the columns of a matrix."""

from certify.prove.library.lemma import Shelf
from certify.prove.steps import Step, averaged, choose, define, fix, have, obtain, use

lemma = Shelf("Z: random vector(n)", "X: matrix(n, d)", "j: index(d)", "peak = norminf(X.T @ Z)")
LEMMAS = lemma.lemmas
_GIVEN = ("subgaussian(Z, v)", "all(v*norm2(X[:, j])^2 <= w for j in index(d))", "v > 0", "w > 0")


def _at_the_peak(comparison: str) -> Step:
    return have(
        f"any({comparison} for i in index(d))",
        use("norminf_attained", u="X.T @ Z"),
        obtain("best"),
        choose("best"),
    )


lemma(
    "correlation_squared_mgf",
    "E(exp(dot(X[:, j], Z)^2/(4*w))) <= sqrt(2)",
    "subgaussian(Z, v)",
    "v*norm2(X[:, j])^2 <= w",
    "v > 0",
    "w > 0",
    proof=[
        define("column = X[:, {j}]"),
        define("length = norm2(proj(column) @ Z)"),
        have("card({j}) == 1", use("card_definition", S="{j}"), use("sum_single", f="(1 for i in index(d))", x="j")),
        "rank(column) <= 1",
        use("mgf_of_squared_norm", M="column", s="1/2"),
        have("column @ unit(j) == X[:, j]", use("same_entries", u="column @ unit(j)", v="X[:, j]")),
        use("projected_cauchy_schwarz", A="column", u="unit(j)", w="Z"),
        use("projected_cauchy_schwarz", A="column", u="-unit(j)", w="Z"),
        "abs(dot(X[:, j], Z)) <= length*norm2(X[:, j])",
        "dot(X[:, j], Z)^2 <= length^2*norm2(X[:, j])^2",
        averaged(
            "exp(dot(X[:, j], Z)^2/(4*w)) <= exp(length^2/(4*v))",
            use("exp_monotone", a="dot(X[:, j], Z)^2/(4*w)", b="length^2/(4*v)"),
        ),
        use("exp_monotone", a="-rank(column)*log(1/2)/2", b="log(sqrt(2))"),
    ],
)
lemma(
    "largest_correlation_mean_square",
    "E(peak^2) <= 4*w*log(2*d)",
    *_GIVEN,
    proof=[
        define("square(i) = dot(X[:, i], Z)^2/(4*w)"),
        _at_the_peak("peak^2/(4*w) <= square(i)"),
        have(
            "all(finite(E(exp(square(i)))) and E(exp(square(i))) <= 2 for i in index(d))",
            fix("i"),
            use("correlation_squared_mgf", j="i"),
        ),
        use(
            "mgf_of_maximum",
            U="peak^2/(4*w)",
            f="(square(i) for i in index(d))",
            g="(2 for i in index(d))",
            p="(True for i in index(d))",
        ),
        use("jensen_exp", U="peak^2/(4*w)", m="2*d"),
    ],
    answers={"upper": "E(peak^2)"},
)
