"""Outlines, supporting claims and witnesses for `soft_threshold.py`."""

from certify import Step, Witness, at, case, fix, have, obtain, summed, suppose, use

from .._model import SEQUENCE_MODEL
from ..soft_threshold import SOFT, mse, noisy, regression, result
from ._thresholding import A_SEQUENCE, POSITIVE_TAU, QUIET, RARE_DROP, STRONG_SIGNAL, on_the_event


def by_regime(observation: str, estimate: str) -> list[Step | str]:
    """Argue above the threshold, below its negative, and in between."""
    return [
        case(f"{observation} > 2*tau", f"{estimate} == {observation} - 2*tau"),
        case(f"{observation} < -2*tau", f"{estimate} == {observation} + 2*tau"),
        f"{estimate} == 0",
    ]


result["short_form"].refuted_by(Witness(d=1, j=1, tau=1, y=[0]))
result["short_form_repaired"].by(*by_regime("y[j]", "soft[j]"))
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
on_event = result.afresh(POSITIVE_TAU, QUIET, let=[*SEQUENCE_MODEL, "j: index(d)", SOFT])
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
on_event.check("support_on_event", "support(soft) == support(theta)", given=[STRONG_SIGNAL])
noisy.tried_on(instance=A_SEQUENCE)
result["mse"].by(
    *on_the_event("norm2(soft - theta)^2 <= 18*rate", use("theorem_14.threshold_squared"), use("error_on_event"))
)
result["support"].by(*on_the_event("support(soft) == support(theta)", use("support_on_event")))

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
result.check(
    "is_a_minimiser", "minimises(soft, objective(t) for t in vector(d))", proof=[fix("t"), use("growth", u="t")]
)
MINIMISER = "minimises(u, objective(t) for t in vector(d))"
result["penalised"].by(
    have(
        f"implies({MINIMISER}, u == soft)",
        suppose(MINIMISER),
        at(MINIMISER, "soft"),
        use("growth"),
        use("zero_length", v="soft"),
    ),
    have(
        f"implies(u == soft, {MINIMISER})",
        suppose("u == soft"),
        use("congruence", f="(objective(t) for t in vector(d))", x="u", y="soft"),
        fix("t"),
        use("growth", u="t"),
    ),
)
CRITERION = "norm2(Y - X @ {0})^2/n + 4*tau*norm1({0})".format
regression.check(
    "regression_growth", f"{CRITERION('u')} >= {CRITERION('soft')} + norm2(u - soft)^2", proof=[use("growth")]
)
result["penalised_regression"].by(
    have(
        "implies(lasso(u, X, Y, 2*tau), u == soft)",
        suppose("lasso(u, X, Y, 2*tau)"),
        use("lasso_minimises", b="u", u="soft", tau="2*tau"),
        use("regression_growth"),
        use("zero_length", v="soft"),
    ),
    have(
        "implies(u == soft, lasso(u, X, Y, 2*tau))",
        suppose("u == soft"),
        use("congruence", f=f"({CRITERION('t')} for t in vector(d))", x="u", y="soft"),
        have(
            f"all({CRITERION('u')} <= {CRITERION('t')} for t in vector(d))", fix("t"), use("regression_growth", u="t")
        ),
        use("lasso_definition", b="u", tau="2*tau"),
    ),
)

mse.false_below("17.99", RARE_DROP.but(theta=[9]))
