"""Probability and expectation. Every random variable and event is taken to be measurable.

A guard that mentions a random variable must hold for every outcome, and only a fixed term may stand for a
variable that is not declared random. `finite(E(U))` says that U is integrable.
"""

from certify.kernel.axioms.table import FINITE, Table

axiom = Table(
    "A, B: random formula", "U, V, W: random real", "Z: random vector(d)", "R: random matrix(n, d)",
    "f: random function(SORT)", "p: random property(SORT)", "g: random function(vector(d))",
    "h: function(vector(d))", "u: vector(d)", "M: matrix(d, n)", "j, k: index(d)", "c: real",
)  # fmt: skip

axiom("probability_bounds", "0 <= P(A) <= 1")
axiom("probability_complement", "P(A) + P(not A) == 1")
axiom("certain", "P(A) == 1", "A")
axiom("inclusion", "P(A) <= P(B)", "implies(A, B)")
axiom("union_of_two", "P(A or B) <= P(A) + P(B)")
axiom("union_bound", "P(any(p(z) for z in SORT)) <= sum(P(p(z)) for z in SORT)", over=FINITE)
axiom("markov", "t*P(U >= t) <= E(U)", "U >= 0", "finite(E(U))")

axiom("mean_of_indicator", "E(ind(A)) == P(A)")
axiom("mean_of_constant", "E(c) == c")
axiom("mean_linear", "E(a*U + b*V) == a*E(U) + b*E(V)", "finite(E(U))", "finite(E(V))")
axiom("mean_monotone", "E(U) <= E(V)", "U <= V", "finite(E(U))", "finite(E(V))")
axiom("mean_increasing", "E(U) > 0", "U >= 0", "P(U > 0) > 0", "finite(E(U))")
axiom("dominated", "finite(E(U))", "V <= U <= W", "finite(E(V))", "finite(E(W))")
axiom(
    "mean_of_sum",
    "E(sum(f(z) for z in SORT)) == sum(E(f(z)) for z in SORT)",
    "all(finite(E(f(z))) for z in SORT)",
    over=FINITE,
)

_MGF_BOUND = "E(exp({s}*U)) <= exp(v*{s}^2/2)"
axiom("subgaussian_mgf", f"v >= 0 and E(U) == 0 and {_MGF_BOUND.format(s='s')}", "subgaussian(U, v)")
axiom(
    "subgaussian_definition",
    "subgaussian(U, v)",
    "v >= 0",
    "E(U) == 0",
    f"all({_MGF_BOUND.format(s='t')} for t in real)",
)
axiom("subgaussian_direction", "v >= 0 and subgaussian(dot(u, Z), v*dot(u, u))", "subgaussian(Z, v)")
axiom(
    "subgaussian_vector_definition",
    "subgaussian(Z, v)",
    "all(subgaussian(dot(w, Z), v*dot(w, w)) for w in vector(d))",
)

axiom("gaussian_mgf", "v >= 0 and E(U) == 0 and E(exp(s*U)) == exp(v*s^2/2)", "gaussian(U, v)")
axiom("gaussian_direction", "v >= 0 and gaussian(dot(u, Z), v*dot(u, u))", "gaussian(Z, v)")
axiom("rademacher_mean", "U^2 == 1 and E(U) == 0 and E(exp(s*U)) == cosh(s)", "rademacher(U)")
axiom("rademacher_entry", "rademacher(Z[j])", "rademacher(Z)")
axiom("rademacher_column", "rademacher(R[:, j])", "rademacher(R)")
axiom("rademacher_products", "rademacher([R[l, j]*R[l, k] for l in index(n)])", "rademacher(R)", "j != k")
axiom(
    "rademacher_independence",
    "E(exp(dot(u, Z))) == exp(sum(log(cosh(u[l])) for l in index(d)))",
    "rademacher(Z)",
)

# `gaussian_mean` integrates against a standard Gaussian vector that is independent of everything else.
_AVERAGE = "gaussian_mean({} for w in vector(d))".format
axiom("gaussian_mean_linear_form", f"{_AVERAGE('exp(dot(w, u))')} == exp(dot(u, u)/2)")
axiom(
    "gaussian_mean_projection",
    f"{_AVERAGE('exp(s*dot(w, proj(M) @ w)/2)')} == exp(-rank(M)*log(1 - s)/2)",
    "s < 1",
)
axiom(
    "tonelli",
    f"E({_AVERAGE('g(w)')}) <= {_AVERAGE('h(w)')}",
    "all(g(w) >= 0 for w in vector(d))",
    f"finite({_AVERAGE('g(w)')})",
    "all(E(g(w)) <= h(w) for w in vector(d))",
    f"finite({_AVERAGE('h(w)')})",
)
