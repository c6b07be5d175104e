"""Eigenvalues and the operator norm as largest quotients, and their bounds by other norms."""

from certify.prove.library.lemma import Shelf
from certify.prove.steps import choose, fix, have, obtain, use
from certify.prove.triggers import OWN

lemma = Shelf("A: matrix(n, d)", "G, H: matrix(d, d)", "u: vector(d)", "S: subset(d)")
LEMMAS = lemma.lemmas


def _largest_quotient(name: str, quotient: str, value: str, bound: str, attained: str, *given: str) -> None:
    largest = f"sup({quotient} for x in vector(d) if x != 0)"
    functions = {"f": f"({quotient} for x in vector(d))", "p": "(x != 0 for x in vector(d))"}
    lemma(
        name,
        f"{largest} == {value}",
        *given,
        proof=[
            have(f"all({quotient} <= {value} for x in vector(d) if x != 0)", fix("x"), use(bound, u="x")),
            use(attained),
            obtain("y"),
            "y != 0",
            have("any(x != 0 for x in vector(d))", choose("y")),
            use("sup_least[vector]", b=value, **functions),
            use("sup_upper[vector]", x="y", **functions),
        ],
        on=largest,
        round=OWN,
    )


for form, square in (("dot", "dot(x, x)"), ("norm2", "norm2(x)^2")):
    for end, sign, bound in (("lambda_max", "", "lambda_max_bound"), ("lambda_min", "-", "rayleigh")):
        quotient = f"{sign}dot(x, G @ x)/{square}"
        _largest_quotient(
            f"{end}_as_quotient[{form}]", quotient, f"{sign}{end}(G)", bound, f"{end}_attained", "G == G.T"
        )
_largest_quotient("opnorm_as_quotient", "norm2(A @ x)/norm2(x)", "opnorm(A)", "opnorm_bound", "opnorm_attained")

_FORM = "abs(dot(x, G @ x))"
for shape, within in (("sphere", "norm2(x) == 1"), ("ball", "norm2(x) <= 1")):
    over = {"f": f"({_FORM} for x in vector(d))", "p": f"({within} for x in vector(d))"}
    lemma(
        f"opnorm_as_form[{shape}]",
        f"sup({_FORM} for x in vector(d) if {within}) == opnorm(G)",
        "G == G.T",
        proof=[
            have(
                f"all({_FORM} <= opnorm(G) for x in vector(d) if {within})",
                fix("x"),
                use("opnorm_bilinear", A="G", w="x", u="x"),
            ),
            use("symmetric_opnorm_attained"),
            obtain("y"),
            have(f"any({within} for x in vector(d))", choose("y")),
            use("sup_least[vector]", b="opnorm(G)", **over),
            use("sup_upper[vector]", x="y", **over),
        ],
        on=f"sup({_FORM} for x in vector(d) if {within})",
        round=OWN,
    )

for end in ("lambda_max", "lambda_min"):
    lemma(
        f"weyl_squared[{end}]",
        f"({end}(G) - {end}(H))^2 <= opnorm(G - H)^2 <= frobenius(G - H)^2",
        "G == G.T",
        "H == H.T",
        proof=[
            use(f"weyl_{end}"),
            use("opnorm_below_frobenius", A="G - H"),
            use("square_monotone", a=f"abs({end}(G) - {end}(H))", b="opnorm(G - H)"),
            use("square_monotone", a="opnorm(G - H)", b="frobenius(G - H)"),
        ],
        on=(f"{end}(G)", f"{end}(H)", "frobenius(G - H)"),
    )

lemma(
    "opnorm_by_largest_entry",
    "opnorm(A) <= sqrt(n*d)*norminf(A)",
    proof=[
        use("opnorm_attained"),
        obtain("x"),
        use("best_direction_norm2", g="A @ x"),
        obtain("y"),
        use("form_by_largest_entry", w="y", u="x"),
        have("norm1(x) <= sqrt(d)", use("sparse_cauchy_schwarz", u="x")),
        have("norm1(y) <= sqrt(n)", use("sparse_cauchy_schwarz", u="y")),
        "norm1(y)*norm1(x) <= sqrt(n*d)",
        "opnorm(A) <= norminf(A)*norm1(y)*norm1(x)",
    ],
    on=("opnorm(A)", "norminf(A)"),
)
_BLOCK = "diag(S) @ G @ diag(S)"
lemma(
    "block_by_largest_entry",
    f"opnorm({_BLOCK}) <= card(S)*norminf(G)",
    proof=[
        use("opnorm_attained", A=_BLOCK),
        obtain("x"),
        use("best_direction_norm2", g=f"{_BLOCK} @ x"),
        obtain("y"),
        use("form_by_largest_entry", A="G", w="y[S]", u="x[S]"),
        *[have(f"norm1({v}[S]) <= sqrt(card(S))", use("norm1_by_root", u=v, k="card(S)")) for v in "xy"],
        "norm1(y[S])*norm1(x[S]) <= card(S)",
        f"opnorm({_BLOCK}) <= norminf(G)*norm1(y[S])*norm1(x[S])",
    ],
    on=("norminf(G)", "card(S)", f"opnorm({_BLOCK})"),
)
