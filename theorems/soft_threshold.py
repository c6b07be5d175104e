"""Soft thresholding: it shares the guarantees of hard thresholding, and is the Lasso of an orthogonal design.

Every remark holds, except that the short formula for the estimator has no value at an observation of 0.
"""

from certify import Result, Step, Witness, case, fix, have, obtain, slip, summed, use

from ._model import LEVEL, ORT, POSITIVE_SIGMA
from ._sequence import (
    A_SEQUENCE,
    POSITIVE_TAU,
    QUIET,
    SEQUENCE,
    SEQUENCE_NOISE,
    SOFT,
    STRONG_SIGNAL,
    on_the_event,
    sparse_rate,
    threshold,
)

result = Result(
    "soft_threshold",
    "Soft thresholding",
    document="slides",
    let=["y, u: vector(d)", "j: index(d)", SOFT, "objective(t) = norm2(y - t)^2 + 4*tau*norm1(t)"],
    given=[POSITIVE_TAU],
)


def by_regime(observation: str, estimate: str) -> list[Step | str]:
    """Argue above the threshold, below its negative, and in between."""
    return [
        case(f"{observation} > 2*tau", f"{estimate} == {observation} - 2*tau"),
        case(f"{observation} < -2*tau", f"{estimate} == {observation} + 2*tau"),
        f"{estimate} == 0",
    ]


DEFINITION = "Soft thresholding"
result.remark(
    "short_form",
    "soft[j] == max(1 - 2*tau/abs(y[j]), 0)*y[j]",
    line=987,
    where=DEFINITION,
    fails=slip("The formula divides by |y[j]|, which may be 0.", Witness(d=1, j=1, tau=1, y=[0])),
).repair("soft[j] == sign(y[j])*max(abs(y[j]) - 2*tau, 0)", proof=by_regime("y[j]", "soft[j]"))
result.check(
    "short_form_away_from_zero",
    "soft[j] == max(1 - 2*tau/abs(y[j]), 0)*y[j]",
    given=["y[j] != 0"],
    proof=[
        "abs(y[j]) > 0",
        case("abs(y[j]) <= 2*tau", "2*tau/abs(y[j]) >= 1", "soft[j] == 0"),
        "2*tau/abs(y[j]) < 1",
        *by_regime("y[j]", "soft[j]"),
    ],
)

# The analogue of Theorem 14.
on_event = result.afresh(POSITIVE_TAU, QUIET, let=[*SEQUENCE, "j: index(d)", SOFT])
on_event.check(
    "coordinate_error",
    "abs(soft[j] - theta[j]) <= 3*tau and implies(theta[j] == 0, soft[j] == 0)",
    proof=[have("-tau <= xi[j] <= tau", use("norminf_entry", u="xi")), *by_regime("y[j]", "soft[j]")],
)
on_event.check(
    "error_on_event",
    "norm2(soft - theta)^2 <= 9*tau^2*norm0(theta)",
    proof=[
        have(
            "all(abs(soft[i] - theta[i]) <= 3*tau and implies(theta[i] == 0, soft[i] == 0) for i in index(d))",
            fix("i"),
            use("coordinate_error", j="i"),
        ),
        use("theorem_14.sparse_error", b="soft", c="3*tau"),
    ],
)
on_event.check(
    "support_on_event",
    "support(soft) == support(theta)",
    given=[STRONG_SIGNAL],
    proof=[
        have(
            "all(iff(i in support(soft), i in support(theta)) for i in index(d))",
            fix("i"),
            use("coordinate_error", j="i"),
            case("theta[i] == 0"),
            "abs(theta[i]) > 3*tau",
            "soft[i] != 0",
        ),
        use("same_members", S="support(soft)", T="support(theta)"),
    ],
)
noisy = result.afresh(
    SEQUENCE_NOISE,
    let=[*SEQUENCE, {"tau": threshold, "rate": sparse_rate}, SOFT],
    added=[POSITIVE_SIGMA, LEVEL],
    instance=A_SEQUENCE,
)
ANALOGUE = "The slides promise results like those of Theorem 14. This is its part {} for the soft estimator."
noisy.remark(
    "mse",
    "P(norm2(soft - theta)^2 <~ rate) >= 1 - delta",
    given=["norm0(theta) == k"],
    bound=sparse_rate,
    constant=18,
    line=981,
    where=DEFINITION,
    note=ANALOGUE.format(1),
    proof=on_the_event("norm2(soft - theta)^2 <= 18*rate", use("theorem_14.threshold_squared"), use("error_on_event")),
)
noisy.remark(
    "support",
    "P(support(soft) == support(theta)) >= 1 - delta",
    given=[STRONG_SIGNAL],
    line=981,
    where=DEFINITION,
    note=ANALOGUE.format(2),
    proof=on_the_event("support(soft) == support(theta)", use("support_on_event")),
)

# The criterion that it minimises.
result.check(
    "coordinate_kkt",
    "abs(y[j] - soft[j]) <= 2*tau and (y[j] - soft[j])*soft[j] == 2*tau*abs(soft[j])",
    proof=by_regime("y[j]", "soft[j]"),
)
result.check(
    "kkt",
    "norminf(y - soft) <= 2*tau and dot(y - soft, soft) == 2*tau*norm1(soft)",
    note="The residual is 2τ times a subgradient of the ℓ₁ norm at the estimate.",
    proof=[
        have("all(abs(y[i] - soft[i]) <= 2*tau for i in index(d))", fix("i"), use("coordinate_kkt", j="i")),
        have("norminf(y - soft) <= 2*tau", use("norminf_attained", u="y - soft"), obtain("i")),
        use("dot_definition", u="y - soft", v="soft"),
        use("norm1_definition", u="soft"),
        summed("all((y[i] - soft[i])*soft[i] == 2*tau*abs(soft[i]) for i in index(d))", use("coordinate_kkt", j="i")),
    ],
)
result.check(
    "growth",
    "objective(u) >= objective(soft) + norm2(u - soft)^2",
    note="So the minimiser is unique.",
    proof=[use("kkt"), use("holder", u="u", v="y - soft"), "dot(u, y - soft) <= 2*tau*norm1(u)"],
)
PENALISED = "Thresholding as penalised least squares"
result.remark(
    "penalised",
    "minimises(soft, objective(t) for t in vector(d))",
    line=995,
    where=PENALISED,
    proof=[fix("t"), use("growth", u="t")],
)
result.afresh(ORT, POSITIVE_TAU, let=["X: matrix(n, d)", "Y: vector(n)", "y = X.T @ Y/n", SOFT]).remark(
    "penalised_regression",
    "lasso(soft, X, Y, 2*tau)",
    line=1003,
    where=PENALISED,
    note="The criterion is that of the Lasso, with the parameter 2τ.",
    proof=[
        have(
            "all(norm2(Y - X @ soft)^2/n + 4*tau*norm1(soft) <= norm2(Y - X @ t)^2/n + 4*tau*norm1(t)"
            " for t in vector(d))",
            fix("t"),
            use("growth", u="t"),
        ),
        use("lasso_definition", b="soft", tau="2*tau"),
    ],
)
