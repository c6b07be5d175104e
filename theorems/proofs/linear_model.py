"""Outlines, supporting claims and witnesses for `linear_model.py`."""

from certify import Witness, averaged, use

from ..linear_model import result
from ._shared import NOISE

result["mse_as_norm"].refuted_by(Witness(n=2, d=1, X=[[1], [1]], theta=[0], theta_hat=[1]))

result.check(
    "noiseless",
    "E(mse) <= 0 and P(mse <= 0) == 1",
    given=[NOISE, "sigma == 0", "norm2(X @ Delta)^2 <= 2*dot(eps, X @ Delta)"],
    note="Without noise, an estimator that fits at least as well as θ* makes no error.",
    instance=Witness(n=1, d=1, sigma=0, X=[[1]], theta=[1], eps=[0], theta_hat=[1]),
    proof=[
        use("length_by_projection", A="X", u="Delta", w="eps"),
        use("squared_norm_variance", Z="eps", M="X", v="sigma^2"),
        averaged("mse <= 4/n*norm2(proj(X) @ eps)^2"),
        use("squared_norm_vanishes", Z="eps", M="X", v="sigma^2"),
        use("inclusion", A="mse > 0", B="norm2(proj(X) @ eps)^2 > 0"),
        use("probability_complement", A="mse <= 0"),
    ],
)
