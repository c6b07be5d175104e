"""Hard thresholding: why small observations may be set to 0, and the penalised criterion that doing so minimises.

One display loses the square of a norm. The estimator is a minimiser of the criterion, but at a tie not the only one.

>>> result["short_form"].evaluate(y=[3, 1], j=1, tau=1).held
True
"""

from sympy import E as e
from sympy import log, sqrt

from certify import Result, reformulated, slip

from ._model import IN_WORDS, LINEAR_MODEL, SEQUENCE_MODEL, SLIDES, SUMMARISED_REGRESSION, d, delta, k, n, sigma

known_sparsity_rate = sigma**2 * k / n * log(e * d / (2 * k))
dense_rate = sigma**2 * d / n
level_factor = 1 + log(1 / delta)  # C_δ, up to a number
single_threshold = sigma * sqrt(2 * log(2 / delta) / n)
threshold = sigma * sqrt(2 * log(2 * d / delta) / n)

RATES = {"known_sparsity_rate": known_sparsity_rate, "dense_rate": dense_rate, "level_factor": level_factor}
HARD = "hard = [y[i]*ind(abs(y[i]) > 2*tau) for i in index(d)]"

result = Result(
    "hard_threshold",
    "Hard thresholding",
    document=SLIDES,
    let=[*SEQUENCE_MODEL, "j: index(d)"],  # y = theta + xi
)
noisy = result.assuming("subgaussian(xi, sigma^2/n)", added=["sigma > 0", "0 < delta < 1"])

result.heading("Before thresholding")
LEVEL_FACTOR = "The unnamed factor that depends on δ is taken as a number times 1 + log(1/δ)."
known = result.afresh(
    *("1 <= k", "k <= d/2", "norm0(theta) <= k", "subgaussian(eps, sigma^2)", "best_subset(theta_hat, X, Y, k)"),
    let=[*LINEAR_MODEL, RATES],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)
known_sparsity = known.remark(
    "known_sparsity",
    reformulated("P(mse <~ level_factor*known_sparsity_rate) >= 1 - delta", LEVEL_FACTOR),
    constant=14,
    line=771,
    note="The hypotheses are those of Corollary 11, which the line cites.",
)
result.afresh("X.T @ X/n == eye(d)", let=SUMMARISED_REGRESSION).remark(
    "least_squares_mse", "norm2(X @ (y - theta))^2/n == norm2(y - theta)^2", line=785
)
noisy.remark(
    "least_squares_error",
    "norm2(y - theta)^2 == norm2(xi)",
    line=785,
    fails=slip("The norm of the noise has lost its square."),
).repair("norm2(y - theta)^2 == norm2(xi)^2", context=result)
noisy.remark(
    "least_squares_rate",
    reformulated("P(norm2(xi) <~ level_factor*dense_rate) >= 1 - delta", LEVEL_FACTOR),
    let=[RATES],
    line=785,
    fails=slip(
        "Without its square the left side scales as σ and the right as σ², so no factor will do for small σ.",
        follows="least_squares_error",
    ),
).repair("P(norm2(xi)^2 <~ level_factor*dense_rate) >= 1 - delta", constant=4)
result.remark(
    "rates_agree",
    reformulated(
        "known_sparsity_rate == c*log(e/(2*c))*dense_rate and c*log(e/(2*c)) > 0",
        "That the two rates are consistent is read as: they differ by a positive factor that depends on c alone.",
    ),
    let=[RATES],
    given=["k == c*d", "0 < c <= 1"],
    line=787,
)

result.heading("One coordinate")
result.remark("pure_noise", "y[j] == xi[j]", given=["theta[j] == 0"], line=820)
noisy.remark("coordinate_noise", reformulated("subgaussian(xi[j], sigma^2/n)", IN_WORDS), line=820)
noisy.remark(
    "null_coordinate_bound",
    "P(abs(xi[j]) <= tau) >= 1 - delta",
    given=["theta[j] == 0"],
    let=[{"tau": single_threshold}],
    line=822,
)
quiet = result.assuming("tau > 0", "abs(xi[j]) <= tau")
quiet.remark(
    "large_is_signal",
    "theta[j] != 0",
    given=[reformulated("abs(y[j]) > tau", "The slides ask for an observation far above τ; any excess is enough.")],
    line=826,
)
result.editorial(826, "The observation is indexed by i and the coefficient by j. Both are read as j.")
result.remark("triangle", "abs(theta[j]) <= abs(y[j]) + abs(xi[j])", line=827)
small = quiet.assuming("abs(y[j]) <= tau")
small.remark("small_is_small", "abs(y[j]) + abs(xi[j]) <= 2*tau", line=827)
small.remark(
    "cost_of_zero", reformulated("abs(0 - theta[j]) <= 2*tau", "The loss is read as the absolute error."), line=827
)

result.heading("Definition 13")
estimator = result.afresh(
    "tau > 0", let=["y, u: vector(d)", "j: index(d)", HARD, "objective(t) = norm2(y - t)^2 + 4*tau^2*norm0(t)"]
)
estimator.remark("short_form", "(y[j] if abs(y[j]) > 2*tau else 0) == y[j]*ind(abs(y[j]) > 2*tau)", line=849)

result.heading("After Definition 13")
noisy.remark("coordinate_bound", "P(abs(xi[j]) <= tau) >= 1 - delta", let=[{"tau": single_threshold}], line=853)
everywhere = noisy.assuming(let=[{"tau": threshold}])
everywhere.remark("maximum_bound", "P(max(abs(xi[i]) for i in index(d)) <= tau) >= 1 - delta", line=861)

result.heading("Thresholding as penalised least squares")
THE_ARG_MIN = (
    "That the estimator equals the arg min is spelt out: a vector u is a minimiser just if it is the estimate."
)
estimator.remark(
    "penalised",
    reformulated("iff(minimises(u, objective(t) for t in vector(d)), u == hard)", THE_ARG_MIN),
    line=993,
    fails=slip("Where |y[j]| = 2τ, keeping y[j] costs the same as dropping it. So = should be ∈."),
).repair("minimises(hard, objective(t) for t in vector(d))")
result.afresh(
    "X.T @ X/n == eye(d)", "tau > 0", let=["X: matrix(n, d)", "Y: vector(n)", "u: vector(d)", "y = X.T @ Y/n", HARD]
).remark(
    "penalised_regression",
    reformulated(
        "iff(bic(u, X, Y, 4*tau^2), u == hard)", f"{THE_ARG_MIN} The criterion is BIC's, with the penalty 4τ²."
    ),
    line=1001,
    fails=slip("The tie is the same for a regression.", follows="penalised"),
).repair("bic(hard, X, Y, 4*tau^2)")
