"""The Lasso of Definition 15, which minimises ‖Y − Xt‖²/n + 2τ‖t‖₁.

The slides only define it here. Its optimality conditions, and its rates for any design and any τ that is large enough,
are in `proofs/lasso.py`. The sharper forms of Theorems 17 and 19 and the guarantees of `design` start from them.

>>> result["kkt"].evaluate(X=[[1]], theta=[3], eps=[0], tau=1, theta_hat=[2]).held
True
"""

from certify import Result

from ._model import LINEAR_MODEL, SLIDES

result = Result(
    "lasso",
    "The Lasso: optimality, and rates for any design",
    document=SLIDES,
    let=LINEAR_MODEL,  # Y = X·theta + eps
    given=["lasso(theta_hat, X, Y, tau)", "tau > 0"],
)

result.heading("Solvers for the Lasso")
result.cited("path", "The Lasso solution is a piecewise linear function of τ.", line=1046)
