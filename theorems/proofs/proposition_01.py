"""Outlines, supporting claims and witnesses for `proposition_01_normal_equations.py`."""

from certify import Witness, use

from ..proposition_01_normal_equations import normal_equations, result
from ._shared import LEAST_SQUARES

result["projection"].by(
    use("rearranged"),
    use("projection_definition", A="X"),
    use("congruence", f="(dot(pinv(X) @ Y, x) for x in vector(d))", x="X.T @ X @ theta_hat", y="X.T @ Y"),
    use("congruence[matrix]", F="(dot(M @ Y, mu_hat - Y) for M in matrix(n, n))", A="proj(X)", B="X @ pinv(X)"),
    "dot(proj(X) @ Y, mu_hat - Y) == 0",
    "dot(mu_hat, mu_hat - Y) == 0",
    "dot(mu_hat, proj(X) @ Y - Y) == 0",
    use("zero_length", u="mu_hat", v="proj(X) @ Y"),
)
result["maximum_likelihood"].by(
    use("least_squares_minimises"), use("exp_monotone", a="-h(u)/(2*sigma^2)", b="-h(theta_hat)/(2*sigma^2)")
)

result["normal_equations"].by(use("rearranged"))
result["pseudoinverse"].by(use("pseudoinverse_solves"), use("least_squares_sufficiency", b="shortest"))

result["convex"].by(
    "w*h(u) + (1 - w)*h(v) - h(w*u + (1 - w)*v) == w*(1 - w)*norm2(X @ (u - v))^2",
    "w*(1 - w)*norm2(X @ (u - v))^2 >= 0",
)
result["gradient"].by(use("gradient_vanishes"), "dot(slope, u) == 0")
result["gradient_vanishes"].by(use("least_squares_optimality"))
result["rearranged"].by(use("gradient_vanishes"))
result["pseudoinverse_solves"].by(
    use("pseudoinverse_of_gram", A="X"),
    use("projection_definition", A="X"),
    use("projection_fixes_columns", A="X"),
    "X @ shortest == proj(X) @ Y",
    "X.T @ proj(X) @ Y == X.T @ Y",
)

normal_equations.needs(LEAST_SQUARES, Witness(n=1, d=1, X=[[1]], Y=[1], theta_hat=[0]), name="estimator")
