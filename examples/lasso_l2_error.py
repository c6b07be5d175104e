"""The ℓ₂ error of the Lasso, under a restricted eigenvalue condition.

The Lasso minimises ‖Y − Xt‖²/n + 2τ‖t‖₁. The condition bounds the whole of ‖u‖₂ on the cone, not only its part on T.
"""

import sympy

from certify import Result, at, have, suppose, use

n, d, k, sigma, delta, kappa = sympy.symbols("n d k sigma delta kappa")
penalty = 2 * sigma * sympy.sqrt(2 * sympy.log(2 * d / delta) / n)
rate = 18 * k * sigma**2 * sympy.log(2 * d / delta) / (kappa**2 * n)

MODEL = [
    "X: matrix(n, d)",
    "theta: vector(d)",
    "eps: random vector(n)",
    "theta_hat: random vector(d)",
    "k: integer",
    "Y = X @ theta + eps",
    "Delta = theta_hat - theta",
    "S = support(theta)",
]
LASSO = "lasso(theta_hat, X, Y, tau)"
RESTRICTED_EIGENVALUE = (
    "all(kappa*norm2(u)^2 <= norm2(X @ u)^2/n"
    " for T in subset(d) for u in vector(d) if card(T) <= k and norm1(u[~T]) <= 3*norm1(u[T]))"
)
SPARSE = ["norm0(theta) <= k", "kappa > 0", RESTRICTED_EIGENVALUE]
QUIET = "norminf(X.T @ eps)/n <= tau/2"

result = Result("lasso_l2", "The ℓ₂ error of the Lasso", let=MODEL)

event = result.assuming(LASSO, "tau > 0", QUIET)
event.step("cone", "norm1(Delta[~S]) <= 3*norm1(Delta[S])")
event.step("by_l1_error", "norm2(X @ Delta)^2/n <= 3/2*tau*norm1(Delta[S])")
event.step(
    "on_event",
    "norm2(Delta)^2 <= 9/4*k*tau^2/kappa^2",
    given=SPARSE,
    proof=[
        use("cone"),
        use("by_l1_error"),
        at(RESTRICTED_EIGENVALUE, "S", "Delta"),
        "norm1(Delta[S])^2 <= k*norm2(Delta[S])^2",
        "norm1(Delta[S])^2 <= k*norm2(Delta)^2",
        use("lasso.solved_for_error", x="norm2(Delta)", y="norm1(Delta[S])", a="3*tau/(2*kappa)", kappa="1"),
    ],
)

NOISY = ["subgaussian(eps, sigma^2)", "sigma > 0", "0 < delta < 1", "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))"]
result.statement(
    "estimation",
    "P(norm2(Delta)^2 <= rate) >= 1 - delta",
    let=[{"tau": penalty, "rate": rate}],
    given=[LASSO, *SPARSE, *NOISY],
    proof=[have(f"implies({QUIET}, norm2(Delta)^2 <= rate)", suppose(QUIET), use("on_event"))],
)
