"""The Lasso's optimality conditions, and its rates for any design and any τ that is large enough.

The notes compare objectives. The optimality conditions say more.
"""

import sympy

from certify import at, have, suppose, use

from .._model import d, delta, k, kappa, n, sigma, signal_l1, tau
from ..lasso_estimator import result
from ._shared import FITTED_NOISE, LASSO, LEVEL, NOISE, POSITIVE_SIGMA, SLOPE

column_scale = sympy.Symbol("column_scale")  # no column is longer than this times √n
noise_level = sigma * column_scale * sympy.sqrt(2 * sympy.log(2 * d / delta) / n)
slow_rate = (tau + noise_level) * signal_l1
fast_rate = k * (tau + noise_level) ** 2 / kappa

_IN_CONE = "for T in subset(d) for u in vector(d) if card(T) <= k and norm1(u[~T]) <= 3*norm1(u[T])"
COMPATIBLE = f"all(kappa*norm1(u[T])^2 <= k*norm2(X @ u)^2/n {_IN_CONE})"
RESTRICTED_EIGENVALUE = f"all(kappa*norm2(u[T])^2 <= norm2(X @ u)^2/n {_IN_CONE})"
COLUMNS = "all(norm2(X[:, j]) <= column_scale*sqrt(n) for j in index(d))"


lasso = result.assuming(
    let=[
        "S = support(theta)",
        "W = norminf(X.T @ eps)/n",
        SLOPE,
        FITTED_NOISE,
        {"noise_level": noise_level, "slow_rate": slow_rate, "fast_rate": fast_rate},
    ]
)
lasso.check("dual_certificate", "norminf(slope) <= tau and dot(slope, theta_hat) == tau*norm1(theta_hat)")
lasso.check(
    "kkt",
    "all(abs(slope[j]) <= tau and (theta_hat[j] == 0 or slope[j] == tau*sign(theta_hat[j])) for j in index(d))",
    note="The Karush–Kuhn–Tucker conditions, one coordinate at a time.",
)
lasso.check(
    "oracle",
    "mse <= dot(eps, X @ Delta)/n + tau*(signal_l1 - norm1(theta_hat))",
    note="Half of what comparing objectives gives.",
)
lasso.check("prediction_by_l1", "mse <= (tau + W)*norm1(Delta)")
lasso.apart().check("decomposable", "signal_l1 - norm1(theta_hat) <= norm1(Delta[S]) - norm1(Delta[~S])")
lasso.check("cone", "mse <= (tau + W)*norm1(Delta[S]) - (tau - W)*norm1(Delta[~S])")
lasso.check("slow_on_event", "mse <= (tau + W)*signal_l1", given=["W <= tau"])
lasso.check(
    "whatever_the_noise",
    "mse + 2*tau*(norm1(theta_hat) - signal_l1) <= fitted_noise"
    " and 4*tau*(norm1(theta_hat) - signal_l1) <= fitted_noise",
    proof=[
        use("oracle"),
        use("projected_cauchy_schwarz", A="X", u="Delta", w="eps"),
        "(norm2(X @ Delta) - norm2(proj(X) @ eps))^2 >= 0",
        "(2*norm2(X @ Delta) - norm2(proj(X) @ eps))^2 >= 0",
    ],
)

sparse = lasso.assuming("signal_l0 <= k", "kappa > 0")
result.afresh("x^2 <= a*y", "kappa*y^2 <= k*x^2", "kappa > 0", "k >= 0", "y >= 0").check(
    "solved_for_error", "x^2 <= k*a^2/kappa"
)
sparse.check(
    "fast_on_event",
    "mse <= k*(tau + W)^2/kappa",
    given=[COMPATIBLE, "W <= tau/2"],
    proof=[
        use("cone"),
        "norm1(Delta[~S]) <= 3*norm1(Delta[S])",
        at(COMPATIBLE, "S", "Delta"),
        "mse <= (tau + W)*norm1(Delta[S])",
        use("solved_for_error", x="norm2(X @ Delta)/sqrt(n)", y="norm1(Delta[S])", a="tau + W"),
    ],
)
lasso.apart(RESTRICTED_EIGENVALUE, "kappa > 0").check(
    "compatible", COMPATIBLE, note="The compatibility constant is at least the restricted eigenvalue."
)

noisy = lasso.apart(NOISE, COLUMNS, "column_scale > 0", added=[POSITIVE_SIGMA, LEVEL])
noisy.check("noise_event", "P(W <= noise_level) >= 1 - delta")
noisy.check(
    "slow_rate",
    "P(mse <= slow_rate) >= 1 - delta",
    given=[LASSO, "tau >= noise_level"],
    note="The slow rate for any column norms and any τ that is large enough.",
).guarantee("Lasso, slow rate", estimator="lasso", bound="slow_rate", tau="noise_level")

fast = noisy.assuming(LASSO, "tau >= 2*noise_level", "signal_l0 <= k", "kappa > 0")
fast.check(
    "fast_rate",
    "P(mse <= fast_rate) >= 1 - delta",
    given=[COMPATIBLE],
    note="The fast rate for any column norms, any τ that is large enough, and any positive compatibility constant.",
    proof=[
        use("noise_event"),
        "noise_level > 0",
        have(
            "implies(W <= noise_level, mse <= fast_rate)",
            suppose("W <= noise_level"),
            use("fast_on_event"),
            "(tau + W)^2 <= (tau + noise_level)^2",
        ),
    ],
).guarantee("Lasso, fast rate", estimator="lasso", bound="fast_rate", tau=2 * noise_level)
fast.check(
    "fast_rate_restricted_eigenvalue",
    "P(mse <= fast_rate) >= 1 - delta",
    given=[RESTRICTED_EIGENVALUE],
    proof=[use("compatible"), use("fast_rate")],
)
