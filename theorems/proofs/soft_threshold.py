"""Outlines, supporting claims and witnesses for `soft_threshold.py`."""

from certify import Witness, at, fix, have, suppose, use

from .._model import SEQUENCE_MODEL
from ..soft_threshold import SOFT, mse, noisy, regression, result
from ._thresholding import A_SEQUENCE, POSITIVE_TAU, QUIET, RARE_DROP, STRONG_SIGNAL, on_the_event

result["short_form"].refuted_by(Witness(d=1, j=1, tau=1, y=[0]))
result.check("short_form_away_from_zero", "soft[j] == max(1 - 2*tau/abs(y[j]), 0)*y[j]", given=["y[j] != 0"])

# The analogue of Theorem 14.
on_event = result.afresh(POSITIVE_TAU, QUIET, let=[*SEQUENCE_MODEL, "j: index(d)", SOFT])
on_event.check("error_on_event", "norm2(soft - theta)^2 <= 9*tau^2*norm0(theta)")
on_event.check("support_on_event", "support(soft) == support(theta)", given=[STRONG_SIGNAL])
noisy.tried_on(instance=A_SEQUENCE)
result["mse"].by(
    *on_the_event("norm2(soft - theta)^2 <= 18*rate", use("theorem_14.threshold_squared"), use("error_on_event"))
)
result["support"].by(*on_the_event("support(soft) == support(theta)", use("support_on_event")))

# The criterion that it minimises.
result.check(
    "kkt",
    "norminf(y - soft) <= 2*tau and dot(y - soft, soft) == 2*tau*norm1(soft)",
    note="The residual is 2τ times a subgradient of the ℓ₁ norm at the estimate.",
)
result.check("growth", "objective(u) >= objective(soft) + norm2(u - soft)^2", note="So the minimiser is unique.")
result.check("is_a_minimiser", "minimises(soft, objective(t) for t in vector(d))")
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
