"""Outlines, supporting claims and witnesses for `proposition_01_normal_equations.py`."""

from certify import Witness, use

from ..proposition_01_normal_equations import normal_equations, result
from ._shared import LEAST_SQUARES

result["normal_equations"].by(use("rearranged"))
result["pseudoinverse"].by(use("pseudoinverse_solves"), use("least_squares_sufficiency", b="shortest"))

result["pseudoinverse_solves"].by(
    use("pseudoinverse_of_gram", A="X"),
    use("projection_definition", A="X"),
    use("projection_fixes_columns", A="X"),
    "X @ shortest == proj(X) @ Y",
    "X.T @ proj(X) @ Y == X.T @ Y",
)

normal_equations.needs(LEAST_SQUARES, Witness(n=1, d=1, X=[[1]], Y=[1], theta_hat=[0]), name="estimator")
