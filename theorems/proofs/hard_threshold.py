"""Outlines, supporting claims and witnesses for `hard_threshold.py`."""

from certify import Witness, case, define, fix, have, summed, suppose, use

from ..hard_threshold import estimator, everywhere, known, known_sparsity, noisy, result
from ._sparse import by_deviation, one_row, rare_switch
from ._thresholding import A_SEQUENCE, POSITIVE_TAU

noisy.tried_on(instance=A_SEQUENCE.but(j=1))

# Two estimators to compare with.
known.tried_on(instance=one_row())
BOUND = "14*level_factor*known_sparsity_rate"
SPREAD = "k*log(e*d/(2*k))"
known.check(
    "tail_by_all_columns",
    f"P(mse <= {BOUND}) >= 1 - delta",
    given=["0 < s < 1", f"-4*d*log(1 - s) <= 14*s*{SPREAD}", f"8 <= 14*s*{SPREAD}"],
    instance=one_row(s="0.6"),
    proof=[
        use("corollary_12.error_by_all_columns"),
        define("length = norm2(proj(X) @ eps)"),
        define("level = 2*log(1/delta) - rank(X)*log(1 - s)"),
        use("squared_norm_tail", Z="eps", M="X", v="sigma^2", L="log(1/delta)"),
        have(
            f"4*level <= 14*s*level_factor*{SPREAD}",
            "log(1/delta) > 0",
            "log(1 - s) <= 0",
            "-rank(X)*log(1 - s) <= -d*log(1 - s)",
            f"8*log(1/delta) <= 14*s*{SPREAD}*log(1/delta)",
        ),
        have(
            f"implies(mse > {BOUND}, s*length^2 >= sigma^2*level)",
            suppose(f"mse > {BOUND}"),
            f"4*length^2 >= 14*sigma^2*level_factor*{SPREAD}",
            f"4*s*length^2 >= 14*s*sigma^2*level_factor*{SPREAD}",
        ),
        use("inclusion", A=f"mse > {BOUND}", B="s*length^2 >= sigma^2*level"),
    ],
)
known_sparsity.by(
    case(
        "d >= 5.5*k",
        have("log(e*d/(2*k)) >= 2", use("log_monotone", a="5.5*k", b="d")),
        *by_deviation(
            BOUND,
            f"{SPREAD} >= 2*k",
            f"{SPREAD}*log(1/delta) >= log(1/delta)",
            f"8*(log(binomial(d, k)) + k*log(2) + log(1/delta)) <= 14*level_factor*{SPREAD}",
        ),
    ),
    *[
        case(
            f"d >= {low}*k",
            use("corollary_12.log_above_chord", x="d", a=low, b=high),
            use("tail_by_all_columns", s=tilt),
        )
        for low, high, tilt in [("3.4", "5.5", "0.4"), ("2", "3.4", "0.6")]
    ],
)
known_sparsity.false_below("7.99", rare_switch())
result["least_squares_error"].refuted_by(A_SEQUENCE)
result["least_squares_rate"].refuted_by(
    Witness(law={"z": "rademacher"}, n=1, d=1, sigma="1/(2*C)", delta="1/2", xi="[sigma*z]")
)

# One coordinate.
result["null_coordinate_bound"].tried_on(instance=A_SEQUENCE.but(j=2))

# All coordinates at once.
everywhere.check("quiet_event", "tau > 0 and P(norminf(xi) <= tau) >= 1 - delta")

# The estimator, for any observation y.
LEAST = "sum(min(y[i]^2, 4*tau^2) for i in index(d))"
scalar = result.afresh(POSITIVE_TAU, let=["kept = a*ind(abs(a) > 2*tau)", "cost(t) = (a - t)^2 + 4*tau^2*ind(t != 0)"])
scalar.check("best_coordinate", "cost(kept) == min(a^2, 4*tau^2) <= cost(b)")
estimator.check("objective_as_sum", "objective(u) == sum((y[i] - u[i])^2 + 4*tau^2*ind(u[i] != 0) for i in index(d))")
estimator.check(
    "optimality",
    f"objective(hard) == {LEAST} <= objective(u)",
    note="Each coordinate pays the cheaper of two prices: its square if it is dropped, or the penalty if it is kept.",
    proof=[
        use("objective_as_sum"),
        use("objective_as_sum", u="hard"),
        summed(
            "all((y[i] - hard[i])^2 + 4*tau^2*ind(hard[i] != 0) == min(y[i]^2, 4*tau^2)"
            " <= (y[i] - u[i])^2 + 4*tau^2*ind(u[i] != 0) for i in index(d))",
            use("best_coordinate", a="y[i]", b="u[i]"),
        ),
    ],
)
result["penalised"].refuted_by(
    Witness(d=1, tau=1, y=[2], u=[2], proof=[fix("t"), case("t == 0"), "ind(t != 0) == 1", "(2 - t)^2 >= 0"])
)
result["penalised_regression"].refuted_by(Witness(n=1, d=1, tau=1, X=[[1]], Y=[2], u=[2]))
result["penalised_regression_repaired"].by(
    have(
        "all(norm2(Y - X @ hard)^2/n + 4*tau^2*norm0(hard) <= norm2(Y - X @ t)^2/n + 4*tau^2*norm0(t)"
        " for t in vector(d))",
        fix("t"),
        use("optimality", u="t"),
    ),
    use("bic_definition", b="hard", penalty="4*tau^2"),
)
