"""Theorem 14: hard thresholding reaches the sparse rate without knowing the sparsity, and finds a strong support.

Both parts are true. The printed proof yields the constant 32, and the best one is 18. Three lines have misprints.
The theorem is stated in the sequence model, which is the more general of its two settings.

>>> result["mse"].bound
k*sigma**2*log(2*d/delta)/n
>>> result["capped"].evaluate(theta=[3, 0], xi=[-1, 1], tau=1).held
True
"""

from sympy import log, sqrt

from certify import Result, link, restored, slip

from ._model import SEQUENCE_MODEL, SLIDES, SUMMARISED_REGRESSION, d, delta, k, n, sigma

tau = sigma * sqrt(2 * log(2 * d / delta) / n)  # the estimator cuts at 2τ
rate = sigma**2 * k * log(2 * d / delta) / n
printed_constant, sharp_constant = 32, 18

HARD = "hard = [y[i]*ind(abs(y[i]) > 2*tau) for i in index(d)]"
STAR = "The slides write θ for θ*."
SPARSITY = restored("norm0(theta) == k", STAR)
STRONG_SIGNAL = restored(
    "all(abs(theta[i]) > 3*tau for i in support(theta))",
    "The minimum on line 879 has lost its operand. It is read as the least |θ*[j]|.",
)

result = Result(
    "theorem_14",
    "Hard thresholding adapts to sparsity",
    document=SLIDES,
    let=[*SEQUENCE_MODEL, {"tau": tau, "rate": rate}, HARD],  # y = theta + xi
    given=["subgaussian(xi, sigma^2/n)"],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Theorem 14")
result.remark(
    "same_event",
    restored(
        f"P(norm2(hard - theta)^2 <~ rate and implies({STRONG_SIGNAL}, support(hard) == support(theta))) >= 1 - delta",
        "Both parts hold together, at the price of one δ. The condition of part (2) has its operand back.",
    ),
    given=[SPARSITY],
    constant=sharp_constant,
    line=873,
)

result.heading("Theorem 14 (1)")
result.editorial(875, "The sparsity is written for θ, here and in the last display of part (1). It is read as θ*'s.")
mse = result.statement(
    "mse",
    "P(norm2(hard - theta)^2 <~ rate) >= 1 - delta",
    given=[SPARSITY],
    bound=rate,
    constant=printed_constant,
    line=877,
)
result.afresh("X.T @ X/n == eye(d)", let=[*SUMMARISED_REGRESSION, HARD]).remark(
    "mse_is_distance", "norm2(X @ (hard - theta))^2/n == norm2(hard - theta)^2", line=877
)

result.heading("Theorem 14 (2)")
result.editorial(879, "The minimum over the support has lost its operand. It is read as the least |θ*[j]|.")
support = result.statement(
    "support", "P(support(hard) == support(theta)) >= 1 - delta", given=[STRONG_SIGNAL], line=881
)

result.heading("Proof of Theorem 14, on the event")
result.step("event", "P(max(abs(xi[i]) for i in index(d)) <= tau) >= 1 - delta", line=897)
# On the event, the lines hold for any τ > 0. One that fails is refuted under all the theorem's hypotheses.
QUIET, KEPT, DROPPED = "norminf(xi) <= tau", "abs(y[j]) > 2*tau", "abs(y[j]) <= 2*tau"
any_noise = result.afresh("tau > 0", let=[*SEQUENCE_MODEL, "j: index(d)", HARD])
quiet = any_noise.assuming(QUIET)
in_full = result.assuming(QUIET, let=["j: index(d)"])
any_noise.step("kept_triangle", "abs(theta[j]) >= abs(y[j]) - abs(xi[j])", given=[KEPT], line=899)
quiet.step("kept_is_large", "abs(y[j]) - abs(xi[j]) > tau", given=[KEPT], line=899)
any_noise.step("dropped_triangle", "abs(theta[j]) <= abs(y[j]) + abs(xi[j])", given=[DROPPED], line=903)
quiet.step("dropped_is_small", "abs(y[j]) + abs(xi[j]) <= 3*tau", given=[DROPPED], line=903)

result.heading("Proof of Theorem 14 (1)")
any_noise.chain(
    "",
    "abs(hard[j] - theta[j])",
    link(f"== abs(y[j] - theta[j])*ind({KEPT}) + abs(theta[j])*ind({DROPPED})", part="two_cases"),
    link(f"<= tau*ind({KEPT}) + abs(theta[j])*ind({DROPPED})", given=[QUIET], part="noise_bounded"),
    link(
        "<= tau*ind(abs(theta[j]) > tau) + abs(theta[j])*ind(abs(theta[j]) <= 3*tau)", given=[QUIET], part="by_signal"
    ),
    link("<= 4*min(abs(theta[j]), tau)", note="Left to the reader.", part="exercise"),
    line=927,
)
in_full.step(
    "sum_of_squares",
    "norm2(hard - theta)^2 == sum(6*d*abs(hard[i] - theta[i])^2 for i in index(d))",
    given=[SPARSITY],
    line=935,
    fails=slip("A stray factor 6d stands in the sum, probably its upper limit ^d mistyped."),
).repair("norm2(hard - theta)^2 == sum(abs(hard[i] - theta[i])^2 for i in index(d))", context=any_noise)
any_noise.chain(
    "",
    "sum(abs(hard[i] - theta[i])^2 for i in index(d))",
    link(
        restored("<= 16*sum(min(abs(theta[i])^2, tau^2) for i in index(d))", "The stray factor 6d is left out."),
        given=[QUIET],
        part="capped",
    ),
    link(restored("<= 16*norm0(theta)*tau^2", STAR), part="counted"),
    line=935,
)

result.heading("Proof of Theorem 14 (2)")
strong = quiet.assuming(STRONG_SIGNAL)
active, selected = strong.assuming("theta[j] != 0"), quiet.assuming("hard[j] != 0")
any_noise.step("active_is_large", "abs(theta[j]) > 3*tau", given=[STRONG_SIGNAL, "theta[j] != 0"], line=963)
active.step(
    "observation",
    "abs(y[j]) == abs(theta[j] + xi)",
    line=965,
    fails=slip("The noise has lost its index j, here and in the next two links, so a vector is added to a number."),
).repair("abs(y[j]) == abs(theta[j] + xi[j])", context=any_noise)
INDEXED = "The noise has its index j back, as in the repair of the first link."
any_noise.step("reverse_triangle", restored("abs(theta[j] + xi[j]) >= abs(theta[j]) - abs(xi[j])", INDEXED), line=965)
active.step("above_threshold", restored("abs(theta[j]) - abs(xi[j]) > 3*tau - tau", INDEXED), line=965)
any_noise.step("threshold_reached", "3*tau - tau == 2*tau", line=965)
active.step("active_is_selected", "hard[j] != 0", line=967)
strong.step("nothing_missed", "support(theta) <= support(hard)", line=967)
any_noise.step("selected_is_kept", "abs(hard[j]) == abs(y[j]) > 2*tau", given=["hard[j] != 0"], line=969)
any_noise.step("signal", "abs(theta[j]) == abs(y[j] - xi[j])", line=971)
selected.step("signal_is_large", "abs(y[j] - xi[j]) > 2*tau - tau", line=971)
in_full.step(
    "strict",
    "2*tau - tau > tau",
    given=[STRONG_SIGNAL, "hard[j] != 0"],
    line=971,
    fails=slip("The two sides are equal. The link before is strict, so the conclusion stands."),
).repair("2*tau - tau == tau", context=any_noise)
selected.step("selected_is_active", "abs(theta[j]) != 0", line=973)
quiet.step("nothing_added", "support(hard) <= support(theta)", line=973)
strong.step("same_support", "support(hard) == support(theta)", line=975)
