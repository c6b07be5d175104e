"""Theorem 19: on an incoherent design the Lasso finds a k-sparse signal at the rate k·log(d)/n.

The two bounds that hold with high probability are true, and so is the bound on the ℓ₁ error in expectation. The bound
on the mean squared error in expectation is false, because τ grows as δ shrinks and the bound does not.

The bound as a formula, and the cone condition on numbers of your own:

>>> result["mse"].bound
k*sigma**2*log(2*d/delta)/n
>>> result["cone"].evaluate(X=[[1, 0], [0, 1]], theta=[3, 0], eps=[0.1, -0.2], tau=0.5).held
True

`line=` is a line of the slides' text, and README.md in this folder says how to read the rest of the page.
"""

from sympy import log, sqrt

from certify import Result, error, implied, reformulated

from ._model import SLIDES, d, delta, k, n, sigma

# Line 1535 has 2τ = 8σ√(log(2d)/n) + 8σ√(log(1/δ)/n).
printed_tau = 4 * sigma * sqrt(log(2 * d) / n) + 4 * sigma * sqrt(log(1 / delta) / n)
mse_rate = k * sigma**2 * log(2 * d / delta) / n
l1_rate = k * (sigma * sqrt(log(2 * d / delta) / n))
expected_mse_rate = k * sigma**2 * log(2 * d) / n

INC = "norminf(X.T @ X/n - eye(d)) <= 1/(14*k)"  # the incoherence condition INC(k) of line 1364
POSITIVE_K = implied("k >= 1", "Line 1362 defines INC(k) for an integer k > 0.")
POSITIVE_TAU = implied("tau > 0", "Definition 15 has τ > 0.")

result = Result(
    "theorem_19",
    "Fast rate for the Lasso",
    document=SLIDES,
    let=[
        "X: matrix(n, d)",
        "theta: vector(d)",  # θ*
        "eps: random vector(n)",
        "theta_hat: random vector(d)",  # the Lasso estimator
        "k: integer",
        "Y = X @ theta + eps",
        "Delta = theta_hat - theta",
        "D = norm2(X @ Delta)",  # ‖Xθ̂ − Xθ*‖₂
        "mse = norm2(X @ Delta)^2/n",
        "S = support(theta)",
        "signal_l0 = norm0(theta)",  # ‖θ*‖₀
        "signal_l1 = norm1(theta)",  # ‖θ*‖₁
        "W = norminf(X.T @ eps)/n",  # the largest correlation of the noise with a column
        # The formulas at the top of the page, under the same names.
        {"printed_tau": printed_tau, "mse_rate": mse_rate, "l1_rate": l1_rate, "expected_mse_rate": expected_mse_rate},
    ],
    given=[
        "n >= 2",
        "subgaussian(eps, sigma^2)",
        "signal_l0 <= k",
        POSITIVE_K,
        INC,
        "tau == printed_tau",
        "lasso(theta_hat, X, Y, tau)",  # theta_hat minimises ‖Y − Xt‖²/n + 2τ‖t‖₁
    ],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

# `<~` is the slides' ≲, and `constant=` is a number with which we prove it.
result.heading("Theorem 19, with high probability")
mse = result.statement("mse", "P(mse <~ mse_rate) >= 1 - delta", bound=mse_rate, constant=1024, line=1539)
l1 = result.statement("l1", "P(norm1(Delta) <~ l1_rate) >= 1 - delta", bound=l1_rate, constant="128*sqrt(2)", line=1543)
result.remark(
    "same_event",
    reformulated(
        "P(max(mse/mse_rate, norm1(Delta)/l1_rate) <~ 1) >= 1 - delta",
        "Both bounds hold together, at the price of one δ. One constant is written for the two.",
    ),
    constant=1024,
    line=1545,
)

result.heading("Theorem 19, in expectation")
expected_mse = result.statement(
    "expected_mse",
    "E(mse) <~ expected_mse_rate",
    bound=expected_mse_rate,
    line=1547,
    fails=error(
        "The estimate is shrunk by τ, which grows without limit as δ shrinks; the bound ignores δ.",
        follows="tail_at_every_level",
    ),
)
repaired_mean = expected_mse.repair("E(mse) <~ mse_rate", bound=mse_rate, constant=69, note="log(2d/δ) for log(2d).")
expected_l1 = result.statement("expected_l1", "E(norm1(Delta)) <~ l1_rate", bound=l1_rate, constant="11.4", line=1547)

# `result.step` assumes all the hypotheses of the theorem. A line that needs fewer is proved from one of these sets.
# A line is false only if it has `fails=`.
anything = result.apart()  # no hypothesis
any_design = result.apart("lasso(theta_hat, X, Y, tau)", POSITIVE_TAU)  # the Lasso with any τ, design and noise
column = result.apart(INC, POSITIVE_K, let=["j: index(d)"])  # column j of an incoherent design
on_event = any_design.assuming(  # the Lasso, where the noise is small
    implied("W <= tau/2", "From line 1605 the proof argues on this event, which has probability at least 1 − δ.")
)
incoherent = on_event.assuming("signal_l0 <= k", POSITIVE_K, INC)  # the event, a sparse signal and INC(k)

result.heading("Proof of Theorem 19, the basic inequality")
any_design.step(
    "definition",
    "norm2(Y - X @ theta_hat)^2/n + 2*tau*norm1(theta_hat) <= norm2(Y - X @ theta)^2/n + 2*tau*signal_l1",
    line=1569,
)
any_design.step(
    "basic_inequality", "D^2 <= 2*dot(eps, X @ Delta) + 2*tau*n*signal_l1 - 2*tau*n*norm1(theta_hat)", line=1573
)
any_design.step(
    "padded",
    "D^2 + n*tau*norm1(Delta)"
    " <= 2*dot(eps, X @ Delta) + n*tau*norm1(Delta) + 2*tau*n*signal_l1 - 2*tau*n*norm1(theta_hat)",
    line=1577,
)

result.heading("Proof of Theorem 19, the noise term")
anything.step("noise_by_holder", "dot(eps, X @ Delta) <= norminf(eps @ X)*norm1(Delta)", line=1599)
column.step("column_norm", "norm2(X[:, j])^2 <= (1/(14*k) + 1)*n", line=1601)
anything.step("column_norm_rounded", "(1/(14*k) + 1)*n <= 2*n", given=[POSITIVE_K], line=1601)
column.step(
    "column_noise", "subgaussian(dot(eps, X[:, j]), 2*n*sigma^2)", given=["subgaussian(eps, sigma^2)"], line=1601
)
result.editorial(1603, "The steps that are followed are those of Theorem 17, not of Theorem 19 itself.")
result.step("noise_term", "P(dot(eps, X @ Delta) <= n*tau/2*norm1(Delta)) >= 1 - delta", line=1605)

result.heading("Proof of Theorem 19, (†) and the cone")
on_event.chain(
    "dagger",
    "D^2 + n*tau*norm1(Delta)",
    "<= 2*n*tau*norm1(Delta) + 2*n*tau*signal_l1 - 2*n*tau*norm1(theta_hat)",
    "== 2*n*tau*norm1(theta_hat[S] + theta_hat[~S] - theta) + 2*n*tau*signal_l1"
    " - 2*n*tau*norm1(theta_hat[S] + theta_hat[~S])",
    "== 2*n*tau*norm1(theta_hat[S] - theta) + 2*n*tau*signal_l1 - 2*n*tau*norm1(theta_hat[S])",
    "<= 4*n*tau*norm1(theta_hat[S] - theta)",
    line=1641,
)
on_event.step("error_on_support", "norm1(Delta) <= 4*norm1(theta_hat[S] - theta)", line=1645)
anything.step("signal_on_support", "4*norm1(theta_hat[S] - theta) == 4*norm1(theta_hat[S] - theta[S])", line=1645)
on_event.step("cone", "norm1(theta_hat[~S] - theta[~S]) <= 3*norm1(theta_hat[S] - theta[S])", line=1649)

result.heading("Proof of Theorem 19, the prediction error")
result.editorial(1661, "Lemma 18 asks for k ≤ d, which the theorem does not assume. The lemma holds without it.")
anything.step("l1_by_l2", "norm1(theta_hat[S] - theta) <= sqrt(card(S))*norm2(theta_hat[S] - theta)", line=1663)
incoherent.step("restricted_eigenvalue", "sqrt(card(S))*norm2(theta_hat[S] - theta) <= sqrt(2*k/n)*D", line=1663)
anything.step("dropping", "D^2 <= D^2 + n*tau*norm1(Delta)", given=[POSITIVE_TAU], line=1667)
incoherent.step("quadratic", "D^2 + n*tau*norm1(Delta) <= 4*n*tau*sqrt(2*k/n)*D", line=1667)
incoherent.step("prediction_error", "D^2 <= 32*n*k*tau^2", line=1671)

result.heading("Proof of Theorem 19, the ℓ₁ error")
incoherent.step("weighted_l1", "n*tau*norm1(Delta) <= 4*n*tau*sqrt(2*k/n)*D", line=1689)
incoherent.step("l1_by_prediction", "norm1(Delta) <= 4*sqrt(2*k/n)*D", line=1693)
incoherent.step("l1_by_tau", "4*sqrt(2*k/n)*D <= 4*sqrt(2*k/n)*sqrt(32*n*k*tau^2)", line=1693)
anything.step(
    "l1_simplified", "4*sqrt(2*k/n)*sqrt(32*n*k*tau^2) == 32*k*tau", given=[POSITIVE_K, POSITIVE_TAU], line=1693
)

result.heading("Proof of Theorem 19, the bounds in expectation")
AS_12 = "The line only cites the argument of Corollary 12, which integrates such a tail over all t > 0."
tail = result.step(
    "tail_at_every_level",
    implied("P(mse <~ k*sigma^2*(log(2*d) + t)/n) >= 1 - exp(-t)", AS_12),
    given=[implied("t > 0", AS_12)],
    line=1695,
    fails=error("τ contains δ, so the tail bound is known at the one level t = log(1/δ) and cannot be integrated."),
)
tail.repair(
    "P(mse <~ mse_rate + sigma^2*(k*t + rank(X))/n) >= 1 - exp(-t)",
    constant=200,
    note="This holds at every level. Where the noise is too large for the cone, the error of least squares is added.",
)
tail.repair(
    "P(mse <~ k*sigma^2*(log(2*d) + t)/n) >= 1 - exp(-t)",
    part="tail_at_its_own_level",
    added=["t == log(1/delta)"],
    constant=1024,
    note="This is all that the bound with high probability gives.",
)
