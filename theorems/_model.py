"""The linear model that the results share, and the sympy symbols of their bounds.

The symbols carry no assumptions: a sign is a hypothesis, and sympy would silently use it up.
"""

import sympy

from certify import Step, Witness, have, suppose, use

n, d, k, r, sigma, delta, tau, kappa = sympy.symbols("n d k r sigma delta tau kappa")
signal_l0, signal_l1 = sympy.symbols("signal_l0 signal_l1")

# `theta` is θ*, `theta_hat` an estimator of it, and `r` the rank of X.
LINEAR_MODEL = [
    "X: matrix(n, d)",
    "theta: vector(d)",
    "eps: random vector(n)",
    "theta_hat: random vector(d)",
    "k: integer",
    "Y = X @ theta + eps",
    "Delta = theta_hat - theta",
    "mse = norm2(X @ Delta)^2/n",
    "r = rank(X)",
    "signal_l0 = norm0(theta)",
    "signal_l1 = norm1(theta)",
]

NOISE = "subgaussian(eps, sigma^2)"
POSITIVE_SIGMA = "sigma > 0"
LEVEL = "0 < delta < 1"
NORMALISED = "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))"
ORT = "X.T @ X/n == eye(d)"
INC = "norminf(X.T @ X/n - eye(d)) <= 1/(14*k)"
LEAST_SQUARES = "least_squares(theta_hat, X, Y)"
TUNED = "tau == printed_tau"

# One observation of one coefficient, with a random sign for its noise, fitted by least squares.
ONE_SIGN = Witness(
    law={"z": "rademacher"}, n=1, d=1, X=[[1]], theta=[1], eps="[z]", theta_hat="[1 + z]", sigma=1, delta="1/e"
)


def wherever(event: str, conclusion: str, *steps: Step | str) -> list[Step | str]:
    """The steps prove the conclusion on the event, so it is at least as likely."""
    return [have(f"implies({event}, {conclusion})", suppose(event), *steps), use("inclusion", A=event, B=conclusion)]
