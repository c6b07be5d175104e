"""Hard thresholding: why small observations may be set to 0, and the penalised criterion that doing so minimises.

Every remark holds, except for one display, which loses the square of a norm.
"""

import sympy

from certify import Result, Witness, case, fix, have, slip, summed, use

from ._model import LEVEL, ORT, POSITIVE_SIGMA, d, delta, k, n, sigma
from ._sequence import A_SEQUENCE, HARD, POSITIVE_TAU, REGRESSION, SEQUENCE, SEQUENCE_NOISE, threshold
from ._sparse import SPARSE_MODEL, SPARSE_SETTING, one_row

known_sparsity_rate = sigma**2 * k / n * sympy.log(sympy.E * d / (2 * k))
dense_rate = sigma**2 * d / n
level_factor = 1 + sympy.log(1 / delta)
single_threshold = sigma * sympy.sqrt(2 * sympy.log(2 / delta) / n)

RATES = {"known_sparsity_rate": known_sparsity_rate, "dense_rate": dense_rate, "level_factor": level_factor}
result = Result("hard_threshold", "Hard thresholding", document="slides", let=[*SEQUENCE, "j: index(d)"])
noisy = result.assuming(SEQUENCE_NOISE, added=[POSITIVE_SIGMA, LEVEL], instance=A_SEQUENCE.but(j=1))

# Two estimators to compare with.
BENCHMARKS = "Before thresholding"
LEVEL_FACTOR = "The unnamed factor that depends on δ is taken as a number times 1 + log(1/δ)."
COROLLARY_RATE = "known_sparsity_rate + sigma^2*k/n*log(6) + sigma^2/n*log(1/delta)"
known = result.afresh(*SPARSE_SETTING, let=[*SPARSE_MODEL, RATES], added=[POSITIVE_SIGMA, LEVEL], instance=one_row())
known.remark(
    "known_sparsity",
    "P(mse <~ level_factor*known_sparsity_rate) >= 1 - delta",
    bound=level_factor * known_sparsity_rate,
    constant=34,
    line=771,
    where=BENCHMARKS,
    note=f"Under the hypotheses of Corollary 11. {LEVEL_FACTOR}",
    proof=[
        use("corollary_11.high_probability_sharp"),
        have("log(e*d/(2*k)) >= 1", use("log_monotone", a="2*k", b="d")),
        use("absorb_level", a="log(e*d/(2*k))", L="log(1/delta)", v="sigma^2/n"),
        use("inclusion", A=f"mse <= 12*({COROLLARY_RATE})", B="mse <= 34*level_factor*known_sparsity_rate"),
    ],
)
result.afresh("a >= 1", "k >= 1", "L >= 0", "v >= 0").check(
    "absorb_level",
    "12*v*(k*a + k*log(6) + L) <= 34*v*(1 + L)*k*a",
    proof=["k*a >= 1", "L <= L*k*a", "12*k*log(6) <= 22*k*a", "12*(k*a + k*log(6) + L) <= 34*(1 + L)*k*a"],
)
result.afresh(let=REGRESSION).remark(
    "least_squares_mse", "norm2(X @ (y - theta))^2/n == norm2(y - theta)^2", given=[ORT], line=785, where=BENCHMARKS
)
noisy.remark(
    "least_squares_error",
    "norm2(y - theta)^2 == norm2(xi)",
    line=785,
    where=BENCHMARKS,
    fails=slip("The norm of the noise has lost its square.", A_SEQUENCE),
).repair("norm2(y - theta)^2 == norm2(xi)^2", context=result)
noisy.remark(
    "least_squares_rate",
    "P(norm2(xi) <~ level_factor*dense_rate) >= 1 - delta",
    let=[RATES],
    line=785,
    where=BENCHMARKS,
    note=LEVEL_FACTOR,
    fails=slip(
        "Without its square the left side scales as σ and the right as σ², so no factor will do for small σ.",
        Witness(law={"z": "rademacher"}, n=1, d=1, sigma="1/(2*C)", delta="1/2", xi="[sigma*z]"),
    ),
).repair(
    "P(norm2(xi)^2 <~ level_factor*dense_rate) >= 1 - delta",
    bound=level_factor * dense_rate,
    constant=4,
    proof=[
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
    ],
)
result.remark(
    "rates_agree",
    "known_sparsity_rate == c*log(e/(2*c))*dense_rate and c*log(e/(2*c)) > 0",
    let=[RATES],
    given=["k == c*d", "0 < c <= 1"],
    line=787,
    where=BENCHMARKS,
    note="When a fixed share c of the coordinates is active, the two rates differ by a factor that depends on c alone.",
    proof=["k > 0", "log(c) <= 0", use("log_product", c="k", a="c", b="d"), "log(e/(2*c)) > 0"],
)

# One coordinate.
COORDINATE = "One coordinate"
result.remark("pure_noise", "y[j] == xi[j]", given=["theta[j] == 0"], line=820, where=COORDINATE)
noisy.remark(
    "coordinate_noise",
    "subgaussian(xi[j], sigma^2/n)",
    line=820,
    where=COORDINATE,
    proof=[use("subgaussian_direction", Z="xi", v="sigma^2/n", u="unit(j)")],
)
noisy.remark(
    "null_coordinate_bound",
    "P(abs(xi[j]) <= tau) >= 1 - delta",
    given=["theta[j] == 0"],
    let=[{"tau": single_threshold}],
    line=822,
    where=COORDINATE,
    instance=A_SEQUENCE.but(j=2),
    proof=[use("coordinate_bound")],
)
noisy.remark(
    "coordinate_bound",
    "P(abs(xi[j]) <= tau) >= 1 - delta",
    let=[{"tau": single_threshold}],
    line=853,
    where="After Definition 13",
    proof=[
        use("coordinate_noise"),
        use("gaussian_level", m="2"),
        use("subgaussian_tail_abs", U="xi[j]", v="sigma^2/n", t="tau"),
        use("inclusion", A="abs(xi[j]) > tau", B="abs(xi[j]) >= tau"),
    ],
)
quiet = result.assuming(POSITIVE_TAU, "abs(xi[j]) <= tau")
quiet.remark(
    "large_is_signal",
    "theta[j] != 0",
    given=["abs(y[j]) > tau"],
    line=826,
    where=COORDINATE,
    note="The slides ask for an observation far above τ; any excess is enough.",
)
result.editorial(826, "The observation is indexed by i and the coefficient by j. Both are read as j.")
result.remark("triangle", "abs(theta[j]) <= abs(y[j]) + abs(xi[j])", line=827, where=COORDINATE)
small = quiet.assuming("abs(y[j]) <= tau")
small.remark("small_is_small", "abs(y[j]) + abs(xi[j]) <= 2*tau", line=827, where=COORDINATE)
small.remark("cost_of_zero", "abs(0 - theta[j]) <= 2*tau", line=827, where=COORDINATE)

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
everywhere = noisy.assuming(let=[{"tau": threshold}])
everywhere.check(
    "quiet_event",
    "tau > 0 and P(norminf(xi) <= tau) >= 1 - delta",
    proof=[
        use("gaussian_level", m="2*d"),
        use("largest_correlation_tail", Z="xi", M="eye(d)", v="sigma^2/n", w="sigma^2/n", t="tau"),
        use("inclusion", A="norminf(xi) > tau", B="norminf(xi) >= tau"),
    ],
)
everywhere.remark(
    "maximum_bound",
    f"P({LARGEST} <= tau) >= 1 - delta",
    line=861,
    where="All coordinates",
    proof=[
        use("norminf_as_maximum", u="xi"),
        use("quiet_event"),
        use("inclusion", A="norminf(xi) <= tau", B=f"{LARGEST} <= tau"),
    ],
)

# The estimator, for any observation y.
estimator = result.afresh(
    POSITIVE_TAU,
    let=["y, u: vector(d)", "j: index(d)", HARD, "objective(t) = norm2(y - t)^2 + 4*tau^2*norm0(t)"],
)
estimator.remark(
    "short_form",
    "(y[j] if abs(y[j]) > 2*tau else 0) == y[j]*ind(abs(y[j]) > 2*tau)",
    line=849,
    where="Definition 13",
)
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
PENALISED = "Thresholding as penalised least squares"
estimator.remark(
    "penalised",
    "minimises(hard, objective(t) for t in vector(d))",
    line=993,
    where=PENALISED,
    proof=[fix("t"), use("optimality", u="t")],
)
result.editorial(993, "The arg min is read as one minimiser. Where |y[j]| = 2τ, keeping y[j] costs the same as 0.")
result.afresh(ORT, POSITIVE_TAU, let=["X: matrix(n, d)", "Y: vector(n)", "y = X.T @ Y/n", HARD]).remark(
    "penalised_regression",
    "bic(hard, X, Y, 4*tau^2)",
    line=1001,
    where=PENALISED,
    note="The criterion is that of the BIC estimator, with the penalty 4τ².",
    proof=[
        have(
            "all(norm2(Y - X @ hard)^2/n + 4*tau^2*norm0(hard) <= norm2(Y - X @ t)^2/n + 4*tau^2*norm0(t)"
            " for t in vector(d))",
            fix("t"),
            use("optimality", u="t"),
        ),
        use("bic_definition", b="hard", penalty="4*tau^2"),
    ],
)
