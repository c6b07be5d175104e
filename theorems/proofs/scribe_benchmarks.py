"""Outlines, supporting claims and witnesses for `scribe_benchmarks.py`."""

from certify import Witness, averaged, by_contradiction, case, define, fix, have, use

from ..scribe_benchmarks import (
    ORLICZ,
    SUPPORT_FIT,
    ZERO_ELSEWHERE,
    full_by_proxy,
    full_repair,
    known_support,
    least_squares,
    result,
    support_by_proxy,
    support_repair,
)
from ._shared import LEAST_SQUARES, LEVEL, MANY_GAUSSIANS, ONE_SIGN, POSITIVE_SIGMA

# Under the printed hypothesis, a bound on the Orlicz norm.
orlicz = result.afresh(
    "psi2(Z) <= sigma",
    POSITIVE_SIGMA,
    let=["Z: random vector(n)", "M: matrix(n, d)", "w: vector(n)", "length = norm2(proj(M) @ Z)"],
    instance=Witness(law={"z": "rademacher"}, n=1, d=1, Z="[z]", M=[[1]], w=[1], sigma=2, s="1/2", m=1, delta="1/2"),
)
orlicz.check(
    "linear_mgf",
    "E(exp(dot(w, Z))) <= 2*exp(sigma^2*dot(w, w)/4)",
    proof=[
        case(
            "norm2(w) <= 0",
            "dot(w, Z) == 0",
            averaged("exp(dot(w, Z)) <= 1", use("exp_monotone", a="dot(w, Z)", b="0")),
        ),
        define("t = sigma*norm2(w)"),
        use("psi2_direction", u="w", d="n"),
        "psi2(dot(w, Z)) <= t",
        use("psi2_attained", U="dot(w, Z)"),
        averaged(
            "exp(dot(w, Z)) <= exp(t^2/4)*exp(dot(w, Z)^2/t^2)",
            "(dot(w, Z)/t - t/2)^2 >= 0",
            use("exp_monotone", a="dot(w, Z)", b="t^2/4 + dot(w, Z)^2/t^2"),
        ),
        use("exp_monotone", a="t^2/4", b="sigma^2*dot(w, w)/4"),
    ],
)
orlicz.check(
    "length_mgf",
    "E(exp(s*length^2/sigma^2)) <= 2*exp(-rank(M)*log(1 - s)/2)",
    given=["0 <= s < 1"],
    note="As for the variance proxy σ²/2, but for the factor 2.",
    proof=[
        define("c = sqrt(2*s)/sigma"),
        define("linear(g) = exp(dot(g, c*(proj(M) @ Z)))"),
        define("quadratic(g) = exp(s*dot(g, proj(M) @ g)/2)"),
        use("gaussian_mean_linear_form", u="c*(proj(M) @ Z)"),
        use("gaussian_mean_projection", d="n", n="d"),
        use("gaussian_mean_scaled", c="2", h="(quadratic(x) for x in vector(n))"),
        have(
            "all(finite(E(linear(g))) and E(linear(g)) <= 2*quadratic(g) for g in vector(n))",
            fix("g"),
            use("linear_mgf", w="c*(proj(M) @ g)"),
            use("exp_monotone", a="sigma^2*c^2*dot(g, proj(M) @ g)/4", b="s*dot(g, proj(M) @ g)/2"),
        ),
        use("tonelli", g="(linear(x) for x in vector(n))", h="(2*quadratic(x) for x in vector(n))"),
        averaged(
            "exp(s*length^2/sigma^2) <= gaussian_mean(linear(x) for x in vector(n))",
            use("exp_monotone", a="s*length^2/sigma^2", b="c^2*length^2/2"),
        ),
    ],
)
orlicz.check(
    "length_tail",
    "P(length^2 > 1.157*sigma^2*(m + log(2/delta))) <= delta",
    given=["rank(M) <= m", LEVEL],
    proof=[
        use("length_mgf", s="1/1.157"),
        use("exp_monotone", a="-rank(M)*log(1 - 1/1.157)/2", b="m"),
        define("U = length^2/(1.157*sigma^2)"),
        have("P(U >= m + log(2/delta)) <= delta", use("chernoff", t="m + log(2/delta)", m="2*exp(m)")),
        use("inclusion", A="length^2 > 1.157*sigma^2*(m + log(2/delta))", B="U >= m + log(2/delta)"),
    ],
)

# Once in e^100/9 draws the noise is one of 20 points on a circle of radius 10, and otherwise it is 0.
POLYGON = Witness(
    law={"rare": "two_point(9*exp(-100))", "z": "spike(10)"},
    n=2, d=2, sigma=1, delta="8*exp(-100)", X="eye(2)", theta=[1, 1],
    corners="2/5*[[25, 24, 20, 15, 7, 0, -7, -15, -20, -24], [0, 7, 15, 20, 24, 25, 24, 20, 15, 7]]",
    eps="ind(rare > 0)*corners @ z", theta_hat="theta + eps",
)  # fmt: skip
least_squares.refuted_by(POLYGON)
known_support.refuted_by(POLYGON)

BOUNDED = ONE_SIGN.but(sigma=2)
result.tried_on(instance=BOUNDED)
full_repair.by(
    use("theorem_07.error_is_projected_noise"),
    use("length_tail", Z="eps", M="X", m="r"),
    use("inclusion", A="mse > 1.157*repaired_full_rate", B="norm2(proj(X) @ eps)^2 > 1.157*sigma^2*(r + log(2/delta))"),
)
LENGTH = "norm2(proj(X[:, S]) @ eps)"
result.apart(SUPPORT_FIT, ZERO_ELSEWHERE, let=[f"length = {LENGTH}"]).check(
    "error_on_support",
    "mse == length^2/n and rank(X[:, S]) <= signal_l0",
    proof=[
        use("proposition_01.projection", X="X[:, S]"),
        use("support_definition", u="theta"),
        use("projection_fixes_columns", A="X[:, S]"),
        "X @ theta_hat == X[:, S] @ theta_hat",
        use("congruence", f="(norm2(X @ t - proj(X[:, S]) @ X @ t) for t in vector(d))", x="theta[S]", y="theta"),
        "proj(X[:, S]) @ X @ theta == X @ theta",
        "X @ Delta == proj(X[:, S]) @ eps",
    ],
)
support_repair.by(
    use("error_on_support"),
    use("length_tail", Z="eps", M="X[:, S]", m="signal_l0"),
    use("inclusion", A="mse > 1.157*repaired_support_rate", B=f"{LENGTH}^2 > 1.157*sigma^2*(signal_l0 + log(2/delta))"),
)

# With σ² as a variance proxy.
GAUSSIAN = Witness(
    law={"g": "gaussian"}, n=1, d=1, X=[[1]], theta=[1], eps="[g]", theta_hat="[1 + g]", sigma=1, delta="1/100"
)
result["least_squares_by_proxy"].refuted_by(GAUSSIAN)
result["known_support_by_proxy"].refuted_by(GAUSSIAN)
full_by_proxy.by(use("theorem_07.high_probability"))
support_by_proxy.by(
    use("error_on_support"),
    use("squared_norm_linear_tail", Z="eps", M="X[:, S]", v="sigma^2", L="log(1/delta)"),
    "sigma^2*rank(X[:, S]) <= sigma^2*signal_l0",
    use("inclusion", A="mse > 2.314*support_rate", B=f"{LENGTH}^2 > 2.314*sigma^2*(rank(X[:, S]) + log(1/delta))"),
)

# The constants, and the hypotheses.
ONE_RARE_SIGN = BOUNDED.but(
    law={"rare": "two_point(exp(-10000))"},
    sigma="1.00001",
    delta="0.999*exp(-10000)",
    eps="[100*z*ind(rare > 0)]",
    theta_hat="theta + eps",
)
for repair, by_proxy, estimator in [
    (full_repair, full_by_proxy, LEAST_SQUARES),
    (support_repair, support_by_proxy, SUPPORT_FIT),
]:
    repair.false_below("0.999", ONE_RARE_SIGN)
    by_proxy.false_below("2.2915", MANY_GAUSSIANS.but(theta="ones(170)", theta_hat="theta + g"))
    repair.needs(ORLICZ, BOUNDED.but(eps="[9*z]", theta_hat="[1 + 9*z]"), name="noise")
    repair.needs(estimator, BOUNDED.but(theta_hat=[9]), name="estimator")
    repair.needs(LEVEL, BOUNDED.but(delta=0), name="range_of_delta")
support_repair.needs(ZERO_ELSEWHERE, BOUNDED.but(theta=[0], theta_hat=[9]), name="zero_elsewhere")

orlicz.check(
    "length_mean",
    "E(length^2) <= sigma^2*(rank(M) + 2)*log(2)",
    proof=[
        use("length_mgf", s="1/2"),
        use("jensen_exp", U="length^2/(2*sigma^2)", m="2*exp(-rank(M)*log(1/2)/2)"),
        averaged("length^2 == 2*sigma^2*(length^2/(2*sigma^2))"),
    ],
)
orlicz.check(
    "no_noise",
    "P(length^2 > 0) == 0",
    given=["sigma <= 0"],
    without=[POSITIVE_SIGMA],
    instance=Witness(n=1, d=1, Z=[0], M=[[1]], sigma=0),
    proof=[
        use("length_mean", sigma="1"),
        by_contradiction(),
        use("mean_increasing", U="length^2"),
        define("small = sqrt(E(length^2)/(rank(M) + 2))"),
        "E(length^2)/(rank(M) + 2) > 0",
        "small > 0",
        "small^2*(rank(M) + 2) == E(length^2)",
        use("length_mean", sigma="small"),
    ],
)
for repair, columns, error_is_length, rate in [
    (full_repair, "X", "theorem_07.error_is_projected_noise", "repaired_full_rate"),
    (support_repair, "X[:, S]", "error_on_support", "repaired_support_rate"),
]:
    repair.does_not_need(
        POSITIVE_SIGMA,
        proof=[
            case("sigma > 0", use(repair.part)),
            "log(2/delta) > 0",
            f"{rate} >= 0",
            use(error_is_length),
            use("no_noise", Z="eps", M=columns),
            use("inclusion", A=f"mse > 1.157*{rate}", B=f"norm2(proj({columns}) @ eps)^2 > 0"),
        ],
        name="positive_sigma",
    )
