"""Tails, maxima and squared norms of sub-Gaussian variables, from the definition."""

from certify.prove.library.lemma import Shelf
from certify.prove.steps import averaged, by_contradiction, case, define, fix, have, obtain, summed, use

scalar = Shelf("U: random real")

scalar(
    "chernoff",
    "P(U >= t) <= m*exp(-t)",
    "E(exp(U)) <= m",
    proof=[use("markov", U="exp(U)", t="exp(t)"), use("inclusion", A="U >= t", B="exp(U) >= exp(t)")],
)
scalar(
    "jensen_exp",
    "E(U) <= log(m)",
    "E(exp(U)) <= m",
    "U >= 0",
    proof=[
        averaged("1 <= exp(U)"),
        averaged("U <= log(m) + exp(U)/m - 1", use("log_tangent", a="exp(U)", b="m")),
    ],
)
scalar(
    "subgaussian_scaled",
    "subgaussian(c*U, w)",
    "subgaussian(U, v)",
    "c^2*v <= w",
    proof=[
        use("subgaussian_mgf", s="0"),
        have(
            "all(finite(E(exp(t*c*U))) and E(exp(t*c*U)) <= exp(w*t^2/2) for t in real)",
            fix("t"),
            use("subgaussian_mgf", s="t*c"),
            use("exp_monotone", a="v*(t*c)^2/2", b="w*t^2/2"),
        ),
        use("subgaussian_definition", U="c*U", v="w"),
    ],
)
scalar(
    "subgaussian_tail",
    "P(U >= t) <= exp(-t^2/(2*v))",
    "subgaussian(U, v)",
    "v > 0",
    "t >= 0",
    proof=[
        use("subgaussian_mgf", s="t/v"),
        use("chernoff", U="t/v*U", t="t^2/v", m="exp(v*(t/v)^2/2)"),
        use("inclusion", A="U >= t", B="t/v*U >= t^2/v"),
        use("exp_monotone", a="v*(t/v)^2/2 - t^2/v", b="-t^2/(2*v)"),
    ],
)
scalar(
    "subgaussian_tail_abs",
    "P(abs(U) >= t) <= 2*exp(-t^2/(2*v))",
    "subgaussian(U, v)",
    "v > 0",
    "t >= 0",
    proof=[
        use("subgaussian_tail"),
        use("subgaussian_scaled", c="-1", w="v"),
        use("subgaussian_tail", U="-U"),
        use("inclusion", A="abs(U) >= t", B="U >= t or -U >= t"),
    ],
)

# Families: f(x) is a random variable for each index or subset x.
families = []
for kind in ("index", "subset"):
    each = f"for x in {kind}(d)"
    family = Shelf(
        f"f: random function({kind}(d))", f"g: function({kind}(d))", f"p: property({kind}(d))", "U: random real"
    )
    families += [family]
    family(
        f"mgf_of_maximum[{kind}]",
        f"E(exp(U)) <= sum(g(x) {each} if p(x))",
        f"any(U <= f(x) {each} if p(x))",
        f"all(E(exp(f(x))) <= g(x) {each} if p(x))",
        proof=[
            define("term(x) = ind(p(x))*exp(f(x))"),
            have(
                f"all(finite(E(term(x))) and E(term(x)) <= ind(p(x))*g(x) {each})",
                fix("x"),
                case("p(x)", averaged("term(x) == exp(f(x))")),
                averaged("term(x) == 0"),
            ),
            use("mean_of_sum", f=f"(term(x) {each})"),
            summed(f"all(E(term(x)) <= ind(p(x))*g(x) {each})"),
            averaged(
                f"exp(U) <= sum(term(x) {each})",
                obtain("best", f"any(U <= f(x) {each} if p(x))"),
                use("sum_term", f=f"(term(x) {each})", x="best"),
            ),
        ],
    )

vector = Shelf(
    "Z: random vector(d)", "M: matrix(d, n)", "A: matrix(n, d)", "u: vector(d)", "length = norm2(proj(M) @ Z)"
)
vector(
    "subgaussian_projection",
    "subgaussian(dot(u, Z), w)",
    "subgaussian(Z, v)",
    "v*norm2(u)^2 <= w",
    proof=[use("subgaussian_direction"), use("subgaussian_scaled", U="dot(u, Z)", c="1")],
)
vector(
    "subgaussian_weaker",
    "subgaussian(Z, w)",
    "subgaussian(Z, v)",
    "v <= w",
    proof=[
        have(
            "all(subgaussian(dot(x, Z), w*dot(x, x)) for x in vector(d))",
            fix("x"),
            use("subgaussian_projection", u="x", w="w*dot(x, x)"),
        ),
        use("subgaussian_vector_definition", v="w"),
    ],
)
vector(
    "mgf_of_squared_norm",
    "E(exp(s*length^2/(2*v))) <= exp(-rank(M)*log(1 - s)/2)",
    "subgaussian(Z, v)",
    "v > 0",
    "0 <= s < 1",
    proof=[
        # Write exp(|y|²/2) as a Gaussian mean of exp(g·y), and take the noise's mean first.
        define("c = sqrt(s/v)"),
        define("linear(g) = exp(dot(g, c*(proj(M) @ Z)))"),
        define("quadratic(g) = exp(s*dot(g, proj(M) @ g)/2)"),
        use("gaussian_mean_linear_form", u="c*(proj(M) @ Z)"),
        use("gaussian_mean_projection"),
        have(
            "all(finite(E(linear(g))) and E(linear(g)) <= quadratic(g) for g in vector(d))",
            fix("g"),
            use("subgaussian_direction", u="proj(M) @ g"),
            use("subgaussian_mgf", U="dot(proj(M) @ g, Z)", s="c"),
            use("exp_monotone", a="v*dot(g, proj(M) @ g)*c^2/2", b="s*dot(g, proj(M) @ g)/2"),
        ),
        use("tonelli", g="(linear(x) for x in vector(d))", h="(quadratic(x) for x in vector(d))"),
        averaged(
            "exp(s*length^2/(2*v)) <= gaussian_mean(linear(x) for x in vector(d))",
            use("exp_monotone", a="s*length^2/(2*v)", b="c^2*length^2/2"),
        ),
    ],
)
vector(
    "squared_norm_tail",
    "P(s*length^2 >= v*(2*L - rank(M)*log(1 - s))) <= exp(-L)",
    "subgaussian(Z, v)",
    "v > 0",
    "0 <= s < 1",
    proof=[
        use("mgf_of_squared_norm"),
        define("level = L - rank(M)*log(1 - s)/2"),
        use("chernoff", U="s*length^2/(2*v)", t="level", m="exp(-rank(M)*log(1 - s)/2)"),
        use("inclusion", A="s*length^2 >= v*(2*L - rank(M)*log(1 - s))", B="s*length^2/(2*v) >= level"),
    ],
)
vector(
    "squared_norm_mean",
    "E(length^2) <= v*rank(M)",
    "subgaussian(Z, v)",
    "v > 0",
    proof=[
        use("mgf_of_squared_norm", s="1/2"),
        use("jensen_exp", U="length^2/(4*v)", m="exp(-rank(M)*log(1/2)/2)"),
        averaged("length^2 == 4*v*(length^2/(4*v))"),
        by_contradiction(),
        # Jensen gives (1 − s)·mean ≤ v·rank for every s in (0, 1), and this s is too small for that.
        "E(length^2) > v*rank(M)",
        define("s = (1 - v*rank(M)/E(length^2))/2"),
        "E(length^2) > 0",
        "0 < s < 1",
        use("mgf_of_squared_norm"),
        use("jensen_exp", U="s*length^2/(2*v)", m="exp(-rank(M)*log(1 - s)/2)"),
        have("-(1 - s)*log(1 - s) <= s", use("log_tangent", a="1", b="1 - s")),
        "s*E(length^2) <= -v*rank(M)*log(1 - s)",
        "(1 - s)*E(length^2) <= v*rank(M)",
    ],
)


LEMMAS = [lemma for shelf in (scalar, *families, vector) for lemma in shelf.lemmas]
