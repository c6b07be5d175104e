"""Theorem 5: a linear form in sub-Gaussian noise peaks over a polytope at about σ√(2 log N), for N vertices.

The vertices are the columns of V, so the polytope is the set of all V @ w with w in the simplex.
The slides give no proof. Here the maximum is moved to a vertex, and then bounded as one of N variables.
"""

import sympy

from certify import Result, Witness, at, choose, define, fix, have, obtain, use

from ._model import POSITIVE_SIGMA, sigma

N, t = sympy.symbols("N t")
mean_bound = sigma * sympy.sqrt(2 * sympy.log(N))
mean_bound_abs = sigma * sympy.sqrt(2 * sympy.log(2 * N))
tail_bound = N * sympy.exp(-(t**2) / (2 * sigma**2))

NOISE = "all(subgaussian(dot(V[:, i], X), sigma^2) for i in index(N))"
SEGMENT = Witness(law={"z": "rademacher"}, d=1, N=2, V=[[1, -1]], X="[z]", sigma=1, t=1)

result = Result(
    "theorem_05",
    "Maximum over a polytope",
    document="slides",
    let=[
        "V: matrix(d, N)",
        "X: random vector(d)",
        "score(i) = dot(V[:, i], X)",
        "peak = sup(dot(V @ w, X) for w in vector(N) if simplex(w))",
        "peak_abs = sup(abs(dot(V @ w, X)) for w in vector(N) if simplex(w))",
        {"mean_bound": mean_bound, "mean_bound_abs": mean_bound_abs, "tail_bound": tail_bound},
    ],
    given=[NOISE],
    added=[POSITIVE_SIGMA],
    instance=SEGMENT,
)
SCORES = {"f": "(score(i) for i in index(N))", "v": "sigma^2"}

expectation = result.statement(
    "expectation",
    "E(peak) <= mean_bound",
    bound=mean_bound,
    line=76,
    where="Theorem 5",
    proof=[use("peak_at_vertex"), use("mean_of_maximum", U="peak", **SCORES)],
)
expectation_abs = result.statement(
    "expectation_abs",
    "E(peak_abs) <= mean_bound_abs",
    bound=mean_bound_abs,
    line=76,
    where="Theorem 5",
    proof=[use("peak_abs_at_vertex"), use("mean_of_absolute_maximum", U="peak_abs", **SCORES)],
)
tail = result.statement(
    "tail",
    "P(peak > t) <= tail_bound",
    given=["t > 0"],
    bound=tail_bound,
    line=80,
    where="Theorem 5",
    proof=[
        use("peak_at_vertex"),
        use("tail_of_maximum", U="peak", **SCORES),
        use("inclusion", A="peak > t", B="peak >= t"),
    ],
)
tail_abs = result.statement(
    "tail_abs",
    "P(peak_abs > t) <= 2*tail_bound",
    given=["t > 0"],
    bound=2 * tail_bound,
    line=80,
    where="Theorem 5",
    proof=[
        use("peak_abs_at_vertex"),
        use("tail_of_absolute_maximum", U="peak_abs", **SCORES),
        use("inclusion", A="peak_abs > t", B="peak_abs >= t"),
    ],
)

for peak, size, sides in [("peak", "{}", ["V.T @ X"]), ("peak_abs", "abs({})", ["V.T @ X", "-V.T @ X"])]:
    vertex, best = size.format("score(i)"), size.format("score(best)")
    result.apart().check(
        f"{peak}_at_vertex",
        f"finite({peak}) and any({peak} <= {vertex} for i in index(N)) and all(score(i) <= {peak} for i in index(N))",
        proof=[
            define(f"top = max({vertex} for i in index(N))"),
            have(f"all({vertex} <= top for i in index(N))", fix("i"), at("top", "i")),
            have("all(simplex(unit(i)) for i in index(N))", fix("i")),
            have("any(simplex(w) for w in vector(N))", at("", "position(1, N)"), choose("unit(position(1, N))")),
            have(
                f"all({size.format('dot(V @ w, X)')} <= top for w in vector(N) if simplex(w))",
                fix("w"),
                *[use("convex_combination_below", u=side, b="top") for side in sides],
            ),
            use("sup_least", peak, b="top"),
            have(f"any({peak} <= {vertex} for i in index(N))", obtain("best", "top"), choose("best")),
            have(f"all(score(i) <= {peak} for i in index(N))", fix("i"), at(peak, "unit(i)")),
        ],
    )

CONSTANT = Witness(d=1, N=1, V=[[1]], X=[10], sigma=1, t=9)
for statement in (expectation, expectation_abs, tail, tail_abs):
    statement.needs(NOISE, CONSTANT)
for statement in (expectation, expectation_abs):
    statement.needs(POSITIVE_SIGMA, SEGMENT.but(sigma=-1))
for statement in (tail, tail_abs):
    statement.needs(POSITIVE_SIGMA, CONSTANT.but(X=[0], sigma=0))
    statement.needs("t > 0", SEGMENT.but(t=-10))
