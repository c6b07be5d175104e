"""The prediction error of the Dantzig selector, under a restricted eigenvalue condition.

The estimator is not built in: `minimises` defines it, as the vector of least ℓ₁ norm whose residual is nearly
uncorrelated with every column.
"""

import sympy

from certify import Result, Witness, at, have, suppose, use

n, d, k, sigma, delta, kappa = sympy.symbols("n d k sigma delta kappa")
threshold = sigma * sympy.sqrt(2 * sympy.log(2 * d / delta) / n)
rate = 32 * k * sigma**2 * sympy.log(2 * d / delta) / (kappa * n)

MODEL = [
    "X: matrix(n, d)",
    "theta: vector(d)",
    "eps: random vector(n)",
    "theta_hat: random vector(d)",
    "k: integer",
    "Y = X @ theta + eps",
    "Delta = theta_hat - theta",
    "S = support(theta)",
    "mse = norm2(X @ Delta)^2/n",
    "correlation(t) = norminf(X.T @ (Y - X @ t))/n",
]
DANTZIG = "minimises(theta_hat, norm1(t) for t in vector(d) if correlation(t) <= tau)"
RESTRICTED_EIGENVALUE = (
    "all(kappa*norm2(u[T])^2 <= norm2(X @ u)^2/n"
    " for T in subset(d) for u in vector(d) if card(T) <= k and norm1(u[~T]) <= norm1(u[T]))"
)
SPARSE = ["norm0(theta) <= k", "kappa > 0", RESTRICTED_EIGENVALUE]
QUIET = "norminf(X.T @ eps)/n <= tau"

result = Result("dantzig", "The Dantzig selector", let=MODEL)

# Where the noise is quiet the truth is feasible, so the estimate is no longer than it.
event = result.assuming(QUIET, "correlation(theta_hat) <= tau", "norm1(theta_hat) <= norm1(theta)")
event.step("cone", "norm1(Delta[~S]) <= norm1(Delta[S])")
event.step(
    "by_l1_error",
    "mse <= 2*tau*norm1(Delta)",
    proof=[use("holder", u="Delta", v="X.T @ eps"), use("holder", u="Delta", v="X.T @ (Y - X @ theta_hat)")],
)
event.step(
    "on_event",
    "mse <= 16*k*tau^2/kappa",
    given=SPARSE,
    proof=[
        use("cone"),
        use("by_l1_error"),
        "mse <= 4*tau*norm1(Delta[S])",
        at(RESTRICTED_EIGENVALUE, "S", "Delta"),
        "norm1(Delta[S])^2 <= k*norm2(Delta[S])^2",
        use("lasso.solved_for_error", x="norm2(X @ Delta)/sqrt(n)", y="norm1(Delta[S])", a="4*tau"),
    ],
)

NOISY = ["subgaussian(eps, sigma^2)", "sigma > 0", "0 < delta < 1", "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))"]
ONE_COIN = {"n": 1, "d": 1, "k": 1, "sigma": 1, "delta": "1/2", "kappa": 1, "X": "eye(1)", "theta": ["1/4"]}
result.statement(
    "prediction",
    "P(mse <= rate) >= 1 - delta",
    let=[{"tau": threshold, "rate": rate}],
    given=[DANTZIG, *SPARSE, *NOISY],
    instance=Witness(ONE_COIN, law={"z": "rademacher(1)"}, eps="z", theta_hat=[0]),
    proof=[have(f"implies({QUIET}, mse <= rate)", suppose(QUIET), at("", "theta"), use("on_event"))],
)
