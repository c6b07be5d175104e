"""Outlines, supporting claims and witnesses for `hard_threshold.py`."""

from certify import Witness, case, fix, have, summed, use

from ..hard_threshold import estimator, everywhere, known, noisy, result
from ._shared import LEVEL, POSITIVE_SIGMA
from ._sparse import one_row
from ._thresholding import A_SEQUENCE, POSITIVE_TAU

noisy.tried_on(instance=A_SEQUENCE.but(j=1))

# Two estimators to compare with.
COROLLARY_RATE = "known_sparsity_rate + sigma^2*k/n*log(6) + sigma^2/n*log(1/delta)"
known.tried_on(instance=one_row())
result["known_sparsity"].by(
    use("corollary_11.high_probability_sharp"),
    have("log(e*d/(2*k)) >= 1", use("log_monotone", a="2*k", b="d")),
    use("absorb_level", a="log(e*d/(2*k))", L="log(1/delta)", v="sigma^2/n"),
    use("inclusion", A=f"mse <= 12*({COROLLARY_RATE})", B="mse <= 34*level_factor*known_sparsity_rate"),
)
result.afresh("a >= 1", "k >= 1", "L >= 0", "v >= 0").check(
    "absorb_level",
    "12*v*(k*a + k*log(6) + L) <= 34*v*(1 + L)*k*a",
    proof=["k*a >= 1", "L <= L*k*a", "12*k*log(6) <= 22*k*a", "12*(k*a + k*log(6) + L) <= 34*(1 + L)*k*a"],
)
result["least_squares_error"].refuted_by(A_SEQUENCE)
result["least_squares_rate"].refuted_by(
    Witness(law={"z": "rademacher"}, n=1, d=1, sigma="1/(2*C)", delta="1/2", xi="[sigma*z]")
)
result["least_squares_rate_repaired"].by(
    use("projection_on_everything"),
    use("squared_norm_tail", Z="xi", M="eye(d)", v="sigma^2/n", s="1/2", L="log(1/delta)"),
    "norm2(proj(eye(d)) @ xi)^2 == norm2(xi)^2",
    have("2*log(1/delta) - rank(eye(d))*log(1/2) <= 2*d*level_factor", "log(1/delta) >= 0"),
    "sigma^2/n*(2*log(1/delta) - rank(eye(d))*log(1/2)) <= 2*level_factor*dense_rate",
    use(
        "inclusion",
        A="norm2(xi)^2 > 4*level_factor*dense_rate",
        B="norm2(proj(eye(d)) @ xi)^2/2 >= sigma^2/n*(2*log(1/delta) - rank(eye(d))*log(1/2))",
    ),
)
result["rates_agree"].by("k > 0", "log(c) <= 0", use("log_product", c="k", a="c", b="d"), "log(e/(2*c)) > 0")

# One coordinate.
result["coordinate_noise"].by(use("subgaussian_direction", Z="xi", v="sigma^2/n", u="unit(j)"))
result["null_coordinate_bound"].tried_on(instance=A_SEQUENCE.but(j=2))
result["null_coordinate_bound"].by(use("coordinate_bound"))
result["coordinate_bound"].by(
    use("coordinate_noise"),
    use("gaussian_level", m="2"),
    use("subgaussian_tail_abs", U="xi[j]", v="sigma^2/n", t="tau"),
    use("inclusion", A="abs(xi[j]) > tau", B="abs(xi[j]) >= tau"),
)

# All coordinates at once.
result.afresh(let=["n: dimension", "t = sigma*sqrt(2*log(m/delta)/n)"]).check(
    "gaussian_level",
    "t > 0 and m*exp(-t^2/(2*sigma^2/n)) <= delta",
    given=[POSITIVE_SIGMA, LEVEL, "m >= 1"],
    proof=[
        "log(m/delta) > 0",
        "t^2/(2*sigma^2/n) == log(m/delta)",
        use("exp_monotone", a="-t^2/(2*sigma^2/n)", b="-log(m/delta)"),
    ],
)
LARGEST = "max(abs(xi[i]) for i in index(d))"
everywhere.check(
    "quiet_event",
    "tau > 0 and P(norminf(xi) <= tau) >= 1 - delta",
    proof=[
        use("gaussian_level", m="2*d"),
        use("largest_correlation_tail", Z="xi", M="eye(d)", v="sigma^2/n", w="sigma^2/n", t="tau"),
        use("inclusion", A="norminf(xi) > tau", B="norminf(xi) >= tau"),
    ],
)
result["maximum_bound"].by(
    use("norminf_as_maximum", u="xi"),
    use("quiet_event"),
    use("inclusion", A="norminf(xi) <= tau", B=f"{LARGEST} <= tau"),
)

# The estimator, for any observation y.
LEAST = "sum(min(y[i]^2, 4*tau^2) for i in index(d))"
scalar = result.afresh(POSITIVE_TAU, let=["kept = a*ind(abs(a) > 2*tau)", "cost(t) = (a - t)^2 + 4*tau^2*ind(t != 0)"])
scalar.check(
    "best_coordinate",
    "cost(kept) == min(a^2, 4*tau^2) <= cost(b)",
    proof=[
        have("min(a^2, 4*tau^2) <= cost(b)", case("b == 0"), "ind(b != 0) == 1", "(a - b)^2 >= 0"),
        case("abs(a) > 2*tau", "kept == a", "ind(kept != 0) == 1", "a^2 >= 4*tau^2"),
        "kept == 0",
        "ind(kept != 0) == 0",
        "a^2 <= 4*tau^2",
    ],
)
estimator.check(
    "objective_as_sum",
    "objective(u) == sum((y[i] - u[i])^2 + 4*tau^2*ind(u[i] != 0) for i in index(d))",
    proof=[use("dot_definition", u="y - u", v="y - u"), use("norm0_definition")],
)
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
result["penalised_repaired"].by(fix("t"), use("optimality", u="t"))
result["penalised_regression_repaired"].by(
    have(
        "all(norm2(Y - X @ hard)^2/n + 4*tau^2*norm0(hard) <= norm2(Y - X @ t)^2/n + 4*tau^2*norm0(t)"
        " for t in vector(d))",
        fix("t"),
        use("optimality", u="t"),
    ),
    use("bic_definition", b="hard", penalty="4*tau^2"),
)
