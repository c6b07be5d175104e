"""Corollary 11: with the supports counted by Lemma 10, the k-sparse estimator has the rate k·log(d/k)/n.

It is true, and its best constant is 8. The slides give no proof.

>>> values = dict(X=[[1, 1]], k=1, theta=[1, 0], eps=[0], theta_hat=[1, 0], sigma=1, delta="1/2")
>>> result["high_probability"].evaluate(**values).held
True
"""

from sympy import E as e
from sympy import log

from certify import Result

from ._model import LINEAR_MODEL, SLIDES, d, delta, k, n, sigma

rate = sigma**2 * k / n * log(e * d / (2 * k)) + sigma**2 * k / n * log(6) + sigma**2 / n * log(1 / delta)

result = Result(
    "corollary_11",
    "The rate of k-sparse least squares",
    document=SLIDES,
    let=[*LINEAR_MODEL, {"rate": rate}],  # Y = X·theta + eps; mse = ‖X(theta_hat − theta)‖²/n
    given=["1 <= k", "k <= d/2", "norm0(theta) <= k", "subgaussian(eps, sigma^2)", "best_subset(theta_hat, X, Y, k)"],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Corollary 11")
corollary = result.statement(
    "high_probability",
    "P(mse <~ rate) >= 1 - delta",
    bound=rate,
    constant=64,
    line=619,
    note="The slides give no proof. Lemma 10, put into the last line of the proof of Theorem 9, gives 64.",
)
