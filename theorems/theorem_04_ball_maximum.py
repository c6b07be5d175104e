"""Theorem 4: a sub-Gaussian vector in dimension d has length about σ√d.

The slides give no proof. Here it comes from the moment generating function of the squared length, with no net.
"""

import sympy

from certify import Result, Witness, averaged, define, have, use

from ._model import LEVEL, POSITIVE_SIGMA, d, delta, sigma

t = sympy.Symbol("t")
rate = sigma * sympy.sqrt(d)
tail_bound = 6**d * sympy.exp(-(t**2) / (8 * sigma**2))
quantile = 4 * rate + 2 * sigma * sympy.sqrt(2 * sympy.log(1 / delta))

NOISE = "subgaussian(X, sigma^2)"
SIGN = Witness(law={"z": "rademacher"}, d=1, X="[z]", sigma=1)

result = Result(
    "theorem_04",
    "Maximum over the Euclidean ball",
    document="slides",
    let=[
        "X: random vector(d)",
        "u: vector(d)",
        "peak = sup(dot(x, X) for x in vector(d) if norm2(x) <= 1)",
        "peak_abs = sup(abs(dot(x, X)) for x in vector(d) if norm2(x) <= 1)",
        "length = norm2(proj(eye(d)) @ X)",
        {"rate": rate, "tail_bound": tail_bound, "quantile": quantile},
    ],
    given=[NOISE],
    added=[POSITIVE_SIGMA],
)

# The definitions that precede the theorem.
result.remark(
    "unit_directions",
    "subgaussian(dot(u, X), sigma^2)",
    given=["norm2(u) == 1"],
    line=47,
    where="Definition 2",
    proof=[use("subgaussian_projection", Z="X", v="sigma^2", w="sigma^2")],
)
result.editorial(51, "Definition 3 calls its matrix a vector, and takes v from the sphere of R^d where R^T is meant.")

expectation = result.statement(
    "expectation",
    "E(peak) == E(peak_abs) and E(peak_abs) <= 4*rate",
    scaled="E(peak) == E(peak_abs) and E(peak_abs) <~ rate",
    constant=4,
    bound=rate,
    line=57,
    where="Theorem 4",
    proof=[use("expectation_sharp")],
)
tail = result.statement(
    "tail",
    "P(peak > t) <= tail_bound",
    given=["t > 0"],
    bound=tail_bound,
    line=57,
    where="Theorem 4",
    proof=[
        use("peak_is_length"),
        define("level = t^2/(8*sigma^2) + d*log(3/4)/2"),
        use("squared_norm_tail", Z="X", M="eye(d)", v="sigma^2", s="1/4", L="level"),
        define("far = length^2/4 >= sigma^2*(2*level - rank(eye(d))*log(3/4))"),
        have("P(peak > t) <= P(length^2 >= t^2)", use("inclusion", A="peak > t", B="length^2 >= t^2")),
        use("inclusion", A="length^2 >= t^2", B="far"),
        use("exp_monotone", a="-level", b="d*log(6) - t^2/(8*sigma^2)"),
    ],
)
high_probability = result.statement(
    "high_probability",
    "P(peak == peak_abs and peak_abs <= quantile) >= 1 - delta",
    added=[LEVEL],
    bound=quantile,
    line=61,
    where="Theorem 4",
    proof=[
        use("peak_is_length"),
        use("high_probability_sharp"),
        "rate + sigma*sqrt(2*log(1/delta)) <= quantile",
        use("inclusion", A="peak <= rate + sigma*sqrt(2*log(1/delta))", B="peak == peak_abs and peak_abs <= quantile"),
    ],
)

result.apart().check(
    "peak_is_length",
    "peak == length and peak_abs == length",
    proof=[
        use("dual_norm2", u="X"),
        use("dual_norm2_abs", u="X"),
        use("projection_on_everything"),
        "length == norm2(X)",
    ],
)

expectation.sharper(
    "expectation_sharp",
    constant=1,
    proof=[
        use("peak_is_length"),
        use("squared_norm_mean", Z="X", M="eye(d)", v="sigma^2"),
        "rate > 0",
        averaged("length <= rate/2 + length^2/(2*rate)", "(length - rate)^2/rate >= 0"),
        "E(length^2) <= rate^2",
        "E(length) <= rate",
        averaged("peak == length"),
        averaged("peak_abs == length"),
    ],
)
high_probability.sharper(
    "high_probability_sharp",
    "P(peak <= rate + sigma*sqrt(2*log(1/delta))) >= 1 - delta",
    proof=[
        use("peak_is_length"),
        define("L = log(1/delta)"),
        define("level = sigma^2*(rank(eye(d)) + 2*sqrt(rank(eye(d))*L) + 2*L)"),
        use("squared_norm_deviation", Z="X", M="eye(d)", v="sigma^2"),
        use("root_of_level", r="rank(eye(d))"),
        use("inclusion", A="peak > rate + sigma*sqrt(2*L)", B="length^2 > level"),
    ],
)
result.afresh("sigma > 0", "L > 0", "r == d", let=["d: dimension"]).check(
    "root_of_level", "sigma^2*(r + 2*sqrt(r*L) + 2*L) <= (sigma*sqrt(d) + sigma*sqrt(2*L))^2"
)

expectation.false_below("0.999", SIGN)

CONSTANT = Witness(d=1, X=[10], sigma=1, t=9, delta="1/2")
for statement in (expectation, tail, high_probability):
    statement.needs(NOISE, CONSTANT)
expectation.needs(POSITIVE_SIGMA, SIGN.but(sigma=-1))
high_probability.needs(POSITIVE_SIGMA, SIGN.but(sigma=-1, delta="1/2"))
high_probability.needs(LEVEL, SIGN.but(delta=2))
tail.needs(POSITIVE_SIGMA, Witness(d=1, X=[0], sigma=0, t=1))
tail.needs("t > 0", SIGN.but(t=-10))
