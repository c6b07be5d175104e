"""The scribe note's two benchmarks: least squares on all columns, and on a support that is known.

Both are printed with the constant 1, which is too small. They hold with 2.314. The note's p is d here.
"""

import sympy

from certify import Result, Witness, case, error, use

from ._model import LEAST_SQUARES, LEVEL, LINEAR_MODEL, NOISE, ONE_SIGN, POSITIVE_SIGMA, delta, n, r, sigma, signal_l0

full_rate = sigma**2 / n * (r + sympy.log(1 / delta))
support_rate = sigma**2 / n * (signal_l0 + sympy.log(1 / delta))

SUPPORT_FIT = "least_squares(theta_hat, X[:, S], Y)"
ZERO_ELSEWHERE = "theta_hat[S] == theta_hat"
GAUSSIAN = Witness(
    law={"g": "gaussian"}, n=1, d=1, X=[[1]], theta=[1], eps="[g]", theta_hat="[1 + g]", sigma=1, delta="1/100"
)

result = Result(
    "scribe_benchmarks",
    "Benchmarks for sparse regression",
    document="scribe",
    let=[
        *LINEAR_MODEL,
        "S = support(theta)",
        "L = log(1/delta)",
        "length = norm2(proj(X[:, S]) @ eps)",
        {"full_rate": full_rate, "support_rate": support_rate},
    ],
    given=[NOISE],
    added=[POSITIVE_SIGMA, LEVEL],
)
TOO_SMALL = "The constant 1 is too small: for one Gaussian observation the bound fails more often than delta allows."

result.editorial(
    13,
    "The noise is bounded in the psi-2 norm, which matches the variance proxy only up to a constant. "
    "It is read here as having the proxy sigma^2, as on the slides; both counterexamples rest on that reading.",
)
least_squares = result.statement(
    "least_squares",
    "P(mse <= full_rate) >= 1 - delta",
    given=[LEAST_SQUARES],
    bound=full_rate,
    line=22,
    where="Section 2.1",
    fails=error(TOO_SMALL, GAUSSIAN),
)
result.apart().remark(
    "counts_nonzeros",
    "norm0(theta) == sum(ind(theta[j] != 0) for j in index(d))",
    line=28,
    where="Section 2.1",
)
result.apart().remark("size_of_support", "norm0(theta) == card(S)", line=37, where="Section 2.1")

result.editorial(47, "What is given is where the nonzero entries are, and not their values.")
known_support = result.statement(
    "known_support",
    "P(mse <= support_rate) >= 1 - delta",
    given=[SUPPORT_FIT, ZERO_ELSEWHERE],
    bound=support_rate,
    line=62,
    where="Section 2.2, Case 1",
    fails=error(TOO_SMALL, GAUSSIAN),
)

full_repair = least_squares.repair(
    "P(mse <= 2.314*full_rate) >= 1 - delta",
    scaled="P(mse <~ full_rate) >= 1 - delta",
    constant="2.314",
    bound=full_rate,
    proof=[use("theorem_07.high_probability")],
)
result.apart(SUPPORT_FIT, ZERO_ELSEWHERE).check(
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
support_repair = known_support.repair(
    "P(mse <= 2.314*support_rate) >= 1 - delta",
    scaled="P(mse <~ support_rate) >= 1 - delta",
    constant="2.314",
    bound=support_rate,
    proof=[
        use("error_on_support"),
        use("squared_norm_linear_tail", Z="eps", M="X[:, S]", v="sigma^2"),
        "sigma^2*rank(X[:, S]) <= sigma^2*signal_l0",
        use("inclusion", A="mse > 2.314*support_rate", B="length^2 > 2.314*sigma^2*(rank(X[:, S]) + L)"),
    ],
)

SIXTY_GAUSSIANS = Witness(
    law={"g": "gaussian(60)"},
    n=60,
    d=60,
    X="eye(60)",
    theta="ones(60)",
    eps="g",
    theta_hat="theta + g",
    sigma=1,
    delta="exp(-140)",
)
for repair, estimator in [(full_repair, LEAST_SQUARES), (support_repair, SUPPORT_FIT)]:
    repair.false_below("2.25", SIXTY_GAUSSIANS)
    repair.needs(NOISE, ONE_SIGN.but(eps="[3*z]", theta_hat="[1 + 3*z]"))
    repair.needs(estimator, ONE_SIGN.but(theta_hat=[4]))
    repair.needs(LEVEL, ONE_SIGN.but(delta=0))
support_repair.needs(ZERO_ELSEWHERE, ONE_SIGN.but(theta=[0], theta_hat=[4]))
full_repair.does_not_need(POSITIVE_SIGMA, proof=[use("theorem_07.high_probability_does_not_need")])
support_repair.does_not_need(
    POSITIVE_SIGMA,
    proof=[
        case("sigma^2 > 0", *support_repair.proof),
        "sigma^2 == 0",
        use("error_on_support"),
        use("squared_norm_vanishes", Z="eps", M="X[:, S]", v="sigma^2"),
        use("inclusion", A="mse > 2.314*support_rate", B="length^2 > 0"),
    ],
)
