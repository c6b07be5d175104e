"""The sup-norm error of soft thresholding in the sequence model y = θ + ξ, for any θ, sparse or not."""

import sympy

from certify import Result, Witness, have, suppose, use

n, d, sigma, delta = sympy.symbols("n d sigma delta")
threshold = sigma * sympy.sqrt(2 * sympy.log(2 * d / delta) / n)

MODEL = ["n: dimension", "theta: vector(d)", "xi: random vector(d)", "y = theta + xi"]
SOFT = "soft = [sign(y[i])*max(abs(y[i]) - tau, 0) for i in index(d)]"

result = Result("soft_sup_norm", "The sup-norm error of soft thresholding", let=MODEL)

any_threshold = result.assuming("tau >= 0", let=[SOFT])
any_threshold.step("shrinkage", "all(abs(soft[j] - y[j]) <= tau for j in index(d))")
any_threshold.step("on_event", "norminf(soft - theta) <~ tau", given=["norminf(xi) <= tau"], constant=2).false_below(
    "1.999", Witness(d=1, n=1, tau=1, theta=[3], xi=[-1])
)

QUIET = "norminf(xi) <= tau"
result.statement(
    "sup_norm",
    "P(norminf(soft - theta) <= 2*tau) >= 1 - delta",
    let=[{"tau": threshold}, SOFT],
    given=["subgaussian(xi, sigma^2/n)", "sigma > 0", "0 < delta < 1"],
    bound=2 * threshold,
    proof=[have(f"implies({QUIET}, norminf(soft - theta) <= 2*tau)", suppose(QUIET), use("on_event"))],
)
