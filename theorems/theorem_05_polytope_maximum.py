"""Theorem 5: a linear form in sub-Gaussian noise peaks over a polytope at about σ√(2 log N), for N vertices.

All four bounds are true. The slides give no proof.

>>> result["expectation"].bound
sqrt(2)*sigma*sqrt(log(N))
>>> result["tail"].evaluate(V=[[1, -1]], X=[0], sigma=1, t=1).held
True
"""

from sympy import exp, log, sqrt, symbols

from certify import Result, reformulated

from ._model import SLIDES, sigma

N, t = symbols("N t")
mean_bound = sigma * sqrt(2 * log(N))
mean_bound_abs = sigma * sqrt(2 * log(2 * N))
tail_bound = N * exp(-(t**2) / (2 * sigma**2))

result = Result(
    "theorem_05",
    "Maximum over a polytope",
    document=SLIDES,
    let=[
        "V: matrix(d, N)",  # the vertices are its columns
        "X: random vector(d)",
        "peak = sup(dot(V @ w, X) for w in vector(N) if simplex(w))",
        "peak_abs = sup(abs(dot(V @ w, X)) for w in vector(N) if simplex(w))",
        {"mean_bound": mean_bound, "mean_bound_abs": mean_bound_abs, "tail_bound": tail_bound},
    ],
    given=["all(subgaussian(dot(V[:, i], X), sigma^2) for i in index(N))"],
    added=["sigma > 0"],  # what the notes leave unsaid
)
AS_HULL = "The polytope is written as the set of all V @ w with w in the simplex, for the matrix V of its vertices."

result.heading("Theorem 5")
expectation = result.statement("expectation", reformulated("E(peak) <= mean_bound", AS_HULL), line=76)
expectation_abs = result.statement("expectation_abs", reformulated("E(peak_abs) <= mean_bound_abs", AS_HULL), line=76)
tail = result.statement("tail", reformulated("P(peak > t) <= tail_bound", AS_HULL), given=["t > 0"], line=80)
tail_abs = result.statement(
    "tail_abs", reformulated("P(peak_abs > t) <= 2*tail_bound", AS_HULL), given=["t > 0"], line=80
)
