"""Theorem 4: a sub-Gaussian vector in dimension d has length about σ√d.

All three bounds are true. The slides give no proof. The constant 4 of the first can be lowered to 1.

>>> result["expectation"].bound
sqrt(d)*sigma
>>> result["high_probability"].evaluate(X=[3, 4], sigma=1, delta=0.5).held
True
"""

from sympy import exp, log, sqrt, symbols

from certify import Result, reformulated

from ._model import IN_WORDS, SLIDES, d, delta, sigma

t = symbols("t")
rate = sigma * sqrt(d)
tail_bound = 6**d * exp(-(t**2) / (8 * sigma**2))
quantile = 4 * rate + 2 * sigma * sqrt(2 * log(1 / delta))

result = Result(
    "theorem_04",
    "Maximum over the Euclidean ball",
    document=SLIDES,
    let=[
        "X: random vector(d)",
        "u: vector(d)",
        "peak = sup(dot(x, X) for x in vector(d) if norm2(x) <= 1)",
        "peak_abs = sup(abs(dot(x, X)) for x in vector(d) if norm2(x) <= 1)",
        {"rate": rate, "tail_bound": tail_bound, "quantile": quantile},
    ],
    given=["subgaussian(X, sigma^2)"],
    added=["sigma > 0"],  # what the notes leave unsaid
)

result.heading("Definition 2")
result.remark(
    "unit_directions", reformulated("subgaussian(dot(u, X), sigma^2)", IN_WORDS), given=["norm2(u) == 1"], line=47
)
result.editorial(51, "Definition 3 calls its matrix a vector, and takes v from the sphere of R^d where R^T is meant.")

result.heading("Theorem 4")
expectation = result.statement(
    "expectation",
    "E(peak) == E(peak_abs) and E(peak_abs) <= 4*rate",
    scaled="E(peak) == E(peak_abs) and E(peak_abs) <~ rate",
    constant=4,
    bound=rate,
    line=57,
)
tail = result.statement("tail", "P(peak > t) <= tail_bound", given=["t > 0"], line=57)
high_probability = result.statement(
    "high_probability", "P(peak == peak_abs and peak_abs <= quantile) >= 1 - delta", added=["0 < delta < 1"], line=61
)
