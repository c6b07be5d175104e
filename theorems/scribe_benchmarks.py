"""The scribe note's two benchmarks: least squares on all columns, and on a support that is known.

Both are printed with the constant 1. Under the note's hypothesis, a bound on the noise's Orlicz norm, that is too small
for rare noise in many directions. Both hold with 1.157·(r + log(2/δ)). If σ² is read as a variance proxy instead, as on
the slides, they fail even for Gaussian noise, and hold with the constant 2.314.

>>> result["least_squares"].bound
sigma**2*(r + log(1/delta))/n
>>> result["size_of_support"].evaluate(theta=[3, 0, -1]).held
True
"""

from sympy import log

from certify import Result, error, literal, reformulated

from ._model import LINEAR_MODEL, SCRIBE, delta, n, r, sigma, signal_l0

full_rate = sigma**2 / n * (r + log(1 / delta))
support_rate = sigma**2 / n * (signal_l0 + log(1 / delta))
repaired_full_rate = sigma**2 / n * (r + log(2 / delta))
repaired_support_rate = sigma**2 / n * (signal_l0 + log(2 / delta))

ORLICZ = literal(
    "psi2(eps) <= sigma",
    "Line 13 does not define the norm. It is the least t with E exp(⟨u, ε⟩²/t²) ≤ 2 for every unit vector u.",
)
PROXY, AS_PROXY = "subgaussian(eps, sigma^2)", "with σ² as a variance proxy"
SUPPORT_FIT = reformulated(
    "least_squares(theta_hat, X[:, S], Y)", "Least squares on the columns in S is written with the other columns at 0."
)
ZERO_ELSEWHERE = "theta_hat[S] == theta_hat"

result = Result(
    "scribe_benchmarks",
    "Benchmarks for sparse regression",
    document=SCRIBE,
    let=[
        *LINEAR_MODEL,  # The note's p is d here. Y = X·theta + eps; mse = ‖X(theta_hat − theta)‖²/n; r = rank(X)
        "S = support(theta)",
        {"full_rate": full_rate, "repaired_full_rate": repaired_full_rate},
        {"support_rate": support_rate, "repaired_support_rate": repaired_support_rate},
    ],
    given=[ORLICZ],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)
MANY_DIRECTIONS = (
    "The constant 1 is too small. The norm bounds one direction at a time, so rare noise on the corners of a polygon"
    " can be longer than the bound allows."
)
EVEN_GAUSSIAN = "For one Gaussian observation of variance σ², the bound fails more often than δ allows."

result.heading("Section 2.1")
least_squares = result.statement(
    "least_squares",
    "P(mse <= full_rate) >= 1 - delta",
    given=["least_squares(theta_hat, X, Y)"],
    bound=full_rate,
    line=22,
    fails=error(MANY_DIRECTIONS),
)
full_repair = least_squares.repair(
    "P(mse <= 1.157*repaired_full_rate) >= 1 - delta",
    scaled="P(mse <~ repaired_full_rate) >= 1 - delta",
    constant="1.157",
)
full_by_proxy = least_squares.reading(
    "least_squares_by_proxy", AS_PROXY, without=[ORLICZ], given=[PROXY], fails=error(EVEN_GAUSSIAN)
).repair("P(mse <= 2.314*full_rate) >= 1 - delta", scaled="P(mse <~ full_rate) >= 1 - delta", constant="2.314")

result.apart().remark("counts_nonzeros", "norm0(theta) == sum(ind(theta[j] != 0) for j in index(d))", line=28)
result.apart().remark("size_of_support", "norm0(theta) == card(S)", line=37)

result.heading("Section 2.2, Case 1")
result.editorial(47, "What is given is where the nonzero entries are, and not their values.")
known_support = result.statement(
    "known_support",
    "P(mse <= support_rate) >= 1 - delta",
    given=[SUPPORT_FIT, ZERO_ELSEWHERE],
    bound=support_rate,
    line=62,
    fails=error("It is the first benchmark for the columns in S, and fails with it.", follows="least_squares"),
)
support_repair = known_support.repair(
    "P(mse <= 1.157*repaired_support_rate) >= 1 - delta",
    scaled="P(mse <~ repaired_support_rate) >= 1 - delta",
    constant="1.157",
)
support_by_proxy = known_support.reading(
    "known_support_by_proxy", AS_PROXY, without=[ORLICZ], given=[PROXY], fails=error(EVEN_GAUSSIAN)
).repair("P(mse <= 2.314*support_rate) >= 1 - delta", scaled="P(mse <~ support_rate) >= 1 - delta", constant="2.314")
