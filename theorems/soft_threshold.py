"""Soft thresholding: it shares the guarantees of hard thresholding, and is the Lasso of an orthogonal design.

Every remark holds, except that the short formula for the estimator has no value at an observation of 0.

>>> result["short_form_repaired"].evaluate(y=[3, 0], j=2, tau=1).held
True
"""

from sympy import log, sqrt

from certify import Result, implied, reformulated, slip

from ._model import SEQUENCE_MODEL, SLIDES, d, delta, k, n, sigma

threshold = sigma * sqrt(2 * log(2 * d / delta) / n)  # τ; the estimator cuts at 2τ
rate = sigma**2 * k * log(2 * d / delta) / n

SOFT = "soft = [(y[i] - 2*tau)*ind(y[i] > 2*tau) + (y[i] + 2*tau)*ind(y[i] < -2*tau) for i in index(d)]"

result = Result(
    "soft_threshold",
    "Soft thresholding",
    document=SLIDES,
    let=["y, u: vector(d)", "j: index(d)", SOFT, "objective(t) = norm2(y - t)^2 + 4*tau*norm1(t)"],
    given=["tau > 0"],
)

result.heading("Soft thresholding")
LIKE_14 = "The slides promise results like those of Theorem 14. This is taken from that theorem."
noisy = result.afresh(
    implied("subgaussian(xi, sigma^2/n)", LIKE_14),
    let=[*SEQUENCE_MODEL, {"tau": threshold, "rate": rate}, SOFT],  # y = theta + xi
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)
mse = noisy.remark(
    "mse",
    implied("P(norm2(soft - theta)^2 <~ rate) >= 1 - delta", LIKE_14),
    given=[implied("norm0(theta) == k", LIKE_14)],
    bound=rate,
    constant=18,
    line=981,
)
noisy.remark(
    "support",
    implied("P(support(soft) == support(theta)) >= 1 - delta", LIKE_14),
    given=[implied("all(abs(theta[i]) > 3*tau for i in support(theta))", LIKE_14)],
    line=981,
)
result.remark(
    "short_form",
    "soft[j] == max(1 - 2*tau/abs(y[j]), 0)*y[j]",
    line=987,
    fails=slip("The formula divides by |y[j]|, which may be 0."),
).repair("soft[j] == sign(y[j])*max(abs(y[j]) - 2*tau, 0)")

result.heading("Thresholding as penalised least squares")
THE_ARG_MIN = (
    "That the estimator equals the arg min is spelt out: a vector u is a minimiser just if it is the estimate."
)
result.remark(
    "penalised", reformulated("iff(minimises(u, objective(t) for t in vector(d)), u == soft)", THE_ARG_MIN), line=995
)
regression = result.afresh(
    "X.T @ X/n == eye(d)", "tau > 0", let=["X: matrix(n, d)", "Y: vector(n)", "u: vector(d)", "y = X.T @ Y/n", SOFT]
)
regression.remark(
    "penalised_regression",
    reformulated(
        "iff(lasso(u, X, Y, 2*tau), u == soft)", f"{THE_ARG_MIN} The criterion is the Lasso's, with 2τ for τ."
    ),
    line=1003,
)
