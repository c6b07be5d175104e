"""The documents and the models that several pages share, and the sympy symbols of their bounds.

The symbols carry no assumptions: a sign is a hypothesis, and sympy would silently use it up.
"""

import sympy

from certify import Document

SLIDES = Document("slides", "Linear Regression Models, after Philippe Rigollet's High Dimensional Statistics")
SCRIBE = Document("scribe", "a scribe note on sparse regression, after Rigollet and Hütter")

n, d, k, r, sigma, delta, tau, kappa = sympy.symbols("n d k r sigma delta tau kappa")
signal_l0, signal_l1 = sympy.symbols("signal_l0 signal_l1")

IN_WORDS = "The notes say this in words."

LINEAR_MODEL = [
    "X: matrix(n, d)",
    "theta: vector(d)",  # θ*
    "eps: random vector(n)",
    "theta_hat: random vector(d)",  # an estimator of θ*
    "k: integer",
    "Y = X @ theta + eps",
    "Delta = theta_hat - theta",
    "mse = norm2(X @ Delta)^2/n",
    "r = rank(X)",
    "signal_l0 = norm0(theta)",
    "signal_l1 = norm1(theta)",
]
SCRIBE_MODEL = [line.replace("d)", "p)") for line in LINEAR_MODEL]  # the scribe note has p columns

# The observation y, either as the model itself or as a summary of a regression.
SEQUENCE_MODEL = ["n: dimension", "theta: vector(d)", "xi: random vector(d)", "k: integer", "y = theta + xi"]
SUMMARISED_REGRESSION = [
    "X: matrix(n, d)",
    "theta: vector(d)",
    "eps: random vector(n)",
    "k: integer",
    "Y = X @ theta + eps",
    "y = X.T @ Y/n",
    "xi = X.T @ eps/n",
]
