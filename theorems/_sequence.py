"""The sequence model and the two thresholding estimators, which several results share."""

import sympy

from certify import Step, Witness, use

from ._model import d, delta, k, n, sigma, wherever

threshold = sigma * sympy.sqrt(2 * sympy.log(2 * d / delta) / n)  # τ; the estimators cut at 2τ
sparse_rate = sigma**2 * k * sympy.log(2 * d / delta) / n

# The observation y, either as the model itself or as a summary of a regression.
SEQUENCE = ["n: dimension", "theta: vector(d)", "xi: random vector(d)", "k: integer", "y = theta + xi"]
REGRESSION = [
    "X: matrix(n, d)",
    "theta: vector(d)",
    "eps: random vector(n)",
    "k: integer",
    "Y = X @ theta + eps",
    "y = X.T @ Y/n",
    "xi = X.T @ eps/n",
]

HARD = "hard = [y[i]*ind(abs(y[i]) > 2*tau) for i in index(d)]"
SOFT = "soft = [(y[i] - 2*tau)*ind(y[i] > 2*tau) + (y[i] + 2*tau)*ind(y[i] < -2*tau) for i in index(d)]"

SEQUENCE_NOISE = "subgaussian(xi, sigma^2/n)"
POSITIVE_TAU = "tau > 0"
QUIET = "norminf(xi) <= tau"
STRONG_SIGNAL = "all(abs(theta[i]) > 3*tau for i in support(theta))"

_SIGNAL = {"n": 4, "d": 2, "k": 1, "sigma": 1, "delta": "1/2", "theta": [9, 0]}
A_SEQUENCE = Witness(_SIGNAL, law={"z": "rademacher(2)"}, xi="z/2")
A_REGRESSION = Witness(_SIGNAL, law={"z": "rademacher(4)"}, X=[[1, 1], [1, -1], [1, 1], [1, -1]], eps="z")


def on_the_event(conclusion: str, *steps: Step | str) -> list[Step | str]:
    """The steps prove the conclusion wherever the noise is at most τ, and that has probability 1 − δ."""
    return [use("hard_threshold.quiet_event"), *wherever(QUIET, conclusion, *steps)]
