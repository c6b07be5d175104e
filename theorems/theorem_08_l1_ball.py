"""Theorem 8: least squares over the unit ℓ₁ ball has mean squared error of order σ√(log d/n).

Both bounds are true, and the printed proof yields the constant 8 for each. One of its lines has a stray square.

>>> result["expectation"].bound
sigma*sqrt(log(d)/n)
>>> result["sup_out_repaired"].evaluate(X=[[1, 0]], theta=[0, 1], eps=[1], theta_hat=[1, 0]).held
True
"""

from sympy import log, sqrt

from certify import Result, reformulated, restored, slip

from ._model import LINEAR_MODEL, SLIDES, d, delta, n, sigma

mean_rate = sigma * sqrt(log(d) / n)
tail_rate = sigma * sqrt(log(d / delta) / n)

NOISE = restored("subgaussian(eps, sigma^2)", "Line 391 cites Theorem 6, which is a definition. Theorem 7 is meant.")
IN_BALL = restored("norm1(theta) <= 1", "Line 391 breaks off after θ*. It is read as saying that θ* is in the ball.")
NORMALISED = "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))"

result = Result(
    "theorem_08",
    "Least squares over the l1 ball",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta; mse = ‖X·Delta‖²/n
        "u: vector(d)",
        "W = norminf(X.T @ eps)",
        "peak = sup(dot(eps, X @ x) for x in vector(d) if norm1(x) <= 1)",
        "peak_square = sup(dot(eps, X @ x)^2 for x in vector(d) if norm1(x) <= 1)",
        {"mean_rate": mean_rate, "tail_rate": tail_rate},
    ],
    given=[NOISE, "d >= 2", IN_BALL, NORMALISED, "l1_ball(theta_hat, X, Y, 1)"],
    added=["sigma > 0"],  # what the notes leave unsaid
)
any_data = result.apart()
fitted = result.apart(IN_BALL, "l1_ball(theta_hat, X, Y, 1)")
noise = result.apart(NOISE, NORMALISED, added=["sigma > 0"])

result.heading("Theorem 8")
result.editorial(391, "The assumption on the signal breaks off. It is read as saying that the signal is in the ball.")
result.editorial(391, "The conditions meant are those of Theorem 7; number 6 is a definition.")
expectation = result.statement("expectation", "E(mse) <~ mean_rate", bound=mean_rate, constant="1.699", line=393)
result.remark("mean_of_mse", "E(mse) == E(norm2(X @ theta_hat - X @ theta)^2)/n", line=393)
high_probability = result.statement(
    "high_probability",
    "P(mse <~ tail_rate) >= 1 - delta",
    added=["0 < delta < 1"],
    bound=tail_rate,
    constant="3.465",
    line=397,
)

result.heading("Proof of Theorem 8, the ball as a polytope")
BY_WEIGHTS = "A convex hull is written with the weights a and b of the vertices and of their negatives."
hulls = any_data.assuming(
    let=[
        "weights(a, b) = all(a[j] >= 0 and b[j] >= 0 for j in index(d)) and dot(ones(d), a + b) == 1",
        "in_cross_polytope(x) = any(x == a - b for a in vector(d) for b in vector(d) if weights(a, b))",
        "in_hull(v) = any(v == X @ (a - b) for a in vector(d) for b in vector(d) if weights(a, b))",
        "hull_peak = sup(dot(eps, v) for v in vector(n) if in_hull(v))",
        "hull_peak_square = sup(dot(eps, v)^2 for v in vector(n) if in_hull(v))",
    ]
)
hulls.step("ball_is_polytope", reformulated("iff(norm1(u) <= 1, in_cross_polytope(u))", BY_WEIGHTS), line=427)
hulls.step("image_in_hull", reformulated("in_hull(X @ u)", BY_WEIGHTS), given=["norm1(u) <= 1"], line=429)
result.step(
    "sup_out",
    "norm2(X @ Delta)^2 <= 4*peak_square",
    line=433,
    fails=slip("The supremum has gained a square, which the bound that it quotes does not have."),
).repair("norm2(X @ Delta)^2 <= 4*peak", context=fitted)
hulls.step("sup_over_hull", reformulated("4*peak_square <= 4*hull_peak_square", BY_WEIGHTS), line=433)
noise.remark(
    "columns_subgaussian",
    "all(subgaussian(dot(eps, X[:, j]), n*sigma^2) and subgaussian(-dot(eps, X[:, j]), n*sigma^2) for j in index(d))",
    line=435,
)

result.heading("Proof of Theorem 8, in expectation")
OVER_THE_IMAGE = "The supremum is taken over the ball's image; by `same_supremum` it equals that over the hull."
result.step("mean_by_supremum", reformulated("E(mse) <= 4/n*E(peak)", OVER_THE_IMAGE), line=447)
noise.step(
    "mean_of_supremum", reformulated("4/n*E(peak) <= 4/n*sigma*sqrt(n)*sqrt(2*log(2*d))", OVER_THE_IMAGE), line=447
)
any_data.step("mean_simplified", "4/n*sigma*sqrt(n)*sqrt(2*log(2*d)) == 4*sigma*sqrt(2*log(2*d)/n)", line=447)

result.heading("Proof of Theorem 8, in probability")
fitted.step(
    "tail_by_supremum", reformulated("P(mse > t) <= P(peak > n*t/4)", OVER_THE_IMAGE), given=["t > 0"], line=451
)
noise.step(
    "tail_of_supremum",
    reformulated("P(peak > n*t/4) <= 2*d*exp(-n*t^2/(32*sigma^2))", OVER_THE_IMAGE),
    given=["t > 0"],
    line=451,
)
any_data.step(
    "level",
    "iff(2*d*exp(-n*t^2/(32*sigma^2)) <= delta, t^2 >= 32*sigma^2/n*log(2*d/delta))",
    added=["sigma > 0", "0 < delta < 1"],
    line=455,
)
