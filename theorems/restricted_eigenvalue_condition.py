"""The closing remark of the slides: in Theorem 19, the restricted eigenvalue condition can stand for incoherence.

That is true only if the columns are bounded too. The proof uses incoherence for that as well, to control the noise.
"""

from certify import Result, Witness, at, case, choose, define, error, fix, have, slip, use

from ._model import INC, LEVEL, NOISE, POSITIVE_SIGMA, TUNED, wherever
from ._sequence import SOFT
from .lasso_estimator import LASSO, LASSO_MODEL, RESTRICTED_EIGENVALUE
from .theorem_19_lasso_fast_rate import mse_rate, printed_tau

result = Result(
    "restricted_eigenvalue",
    "The restricted eigenvalue condition",
    document="slides",
    let=[*LASSO_MODEL, "T: subset(d)", "u: vector(d)"],
)
WHERE = "Closing remark on Theorem 19"

# X is a large multiple of I and θ* = 0, so the penalty hardly acts, and the fit copies many spikes of noise.
FIT = SOFT.partition(" = ")[2].replace("y[i]", "z[i]").replace("2*tau", "1/d")
LONG, ESTIMATE = "d^2*t*eye(d)", "fit/(d^2*t)"
ERROR = f"norm2({LONG} @ ({ESTIMATE}))^2"
MEETS_CONDITION = RESTRICTED_EIGENVALUE.replace("kappa", "1/2").replace("/n", "/d").replace("<= k", "<= 1")
result.afresh("t > 0", "d^3*t^2 >= 1/2", let=["z: vector(d)", f"fit = {FIT}", f"X = {LONG}"]).check(
    "long_columns",
    f"lasso({ESTIMATE}, X, z, t) and {ERROR} >= norm2(z)^2/2 - 1 and {MEETS_CONDITION}",
    proof=[
        use("soft_threshold.kkt", y="z", tau="1/(2*d)"),
        use("lasso_sufficiency", b=ESTIMATE, Y="z", tau="t", n="d"),
        have(
            "norm2(z - fit)^2 <= 1",
            use("holder", u="z - fit", v="z - fit"),
            "norm1(z - fit) <= d*norminf(z - fit)",
            "norm1(z - fit) <= 1",
            "norminf(z - fit) <= 1",
        ),
        have("norm2(fit)^2 >= norm2(z)^2/2 - 1", "norm2(z - 2*fit)^2 >= 0"),
        have(MEETS_CONDITION, fix("T", "u"), "norm2(u[T])^2 <= norm2(u)^2"),
    ],
)
SPIKES = "floor(6*C) + 4"
WITHIN = f"{ERROR}/d <= C*scale^2*log(4*d)/d"
copied = Witness(
    law={"z": f"spikes(d, {SPIKES}, {SPIKES})"},
    m=SPIKES, d="m*m", n="d", k=1, kappa="1/2", scale="sqrt(1/log(m))", sigma="scale", delta="1/2",
    t="printed_tau", tau="t", fit=FIT, X=LONG, theta="zeros(d)", eps="z", theta_hat=ESTIMATE,
    proof=[
        "m >= 4",
        "d == m*m",
        "d >= 16",
        "log(m) > 0",
        "subgaussian(z, 1/log(m)) and dot(z, z) == m",
        "scale > 0",
        "scale^2 == 1/log(m)",
        use("subgaussian_weaker", Z="z", v="1/log(m)", w="scale^2"),
        have("1 <= scale^2*log(2*d) and scale^2*log(4*d) <= 3", use("logs_of_a_square")),
        have(
            "t > 0 and d^3*t^2 >= 1/2",
            use("theorem_19.tau_range", n="d", sigma="scale", delta="1/2", tau="t"),
            "t^2 >= scale^2*log(4*d)/d",
            "d*t^2 >= 1",
        ),
        use("long_columns"),
        have(f"not ({WITHIN})", "C*scale^2*log(4*d) <= 3*C", f"{ERROR} > 3*C"),
        use("certain", A=f"not ({WITHIN})"),
        use("probability_complement", A=WITHIN),
        f"P({WITHIN}) < 1/2",
    ],
)  # fmt: skip
result.afresh("m >= 4", "d == m*m").check(
    "logs_of_a_square",
    "1 <= log(2*d)/log(m) and log(4*d)/log(m) <= 3",
    proof=["d > 0", use("log_product", a="m", b="m", c="d"), use("log_monotone", a="4", b="m")],
)

result.remark(
    "suffices",
    "P(mse <~ mse_rate) >= 1 - delta",
    let=[{"printed_tau": printed_tau, "mse_rate": mse_rate}],
    given=["n >= 2", NOISE, "signal_l0 <= k", "k >= 1", RESTRICTED_EIGENVALUE, "kappa == 1/2", TUNED, LASSO],
    added=[POSITIVE_SIGMA, LEVEL],
    bound=mse_rate,
    line=1721,
    where=f"{WHERE}, what the proof uses",
    note="Read as: the first bound of Theorem 19 holds with this condition in place of INC(k).",
    fails=error(
        "The proof also uses INC(k) to bound the columns. The condition allows columns so long that the Lasso is"
        " almost least squares, whose error grows with d and not with log d.",
        copied,
    ),
).repair(
    given=["all(norm2(X[:, j]) <= sqrt(2)*sqrt(n) for j in index(d))"],
    constant=144,
    proof=[
        use("theorem_19.tau_range"),
        use("lasso.noise_event", column_scale="sqrt(2)"),
        define("level = sigma*sqrt(2)*sqrt(2*log(2*d/delta)/n)"),
        have("level <= tau/2", "log(2*d/delta) > 0"),
        *wherever(
            "W <= level",
            "mse <= 144*mse_rate",
            use("lasso.compatible"),
            use("lasso.fast_on_event"),
            "(tau + W)^2 <= 9*tau^2/4",
            "mse <= 9*k*tau^2/2",
        ),
    ],
)

incoherent = result.assuming(INC, "k >= 1", "kappa == 1/2")
incoherent.remark(
    "ratio",
    "norm2(X @ u)^2/(n*norm2(u[T])^2) >= kappa",
    given=["card(T) <= k", "norm1(u[~T]) <= 3*norm1(u[T])"],
    line=1723,
    where=f"{WHERE}, the condition",
    note="The two infima are read as: for every such set and every vector in its cone.",
    fails=slip(
        "The cone contains θ = 0, where the ratio is 0/0.",
        Witness(n=1, d=1, k=1, kappa="1/2", X=[[1]], T="{1}", u=[0]),
    ),
).repair(
    given=["norm2(u) > 0"],
    proof=[
        use("from_incoherence"),
        at(RESTRICTED_EIGENVALUE, "T", "u"),
        "norm1(u) > 0",
        "norm1(u[T]) > 0",
        use("sparse_cauchy_schwarz", u="u[T]"),
        "norm2(u[T]) > 0",
    ],
)
result.remark(
    "sparse_in_cone",
    "any(norm1(u[~U]) <= 3*norm1(u[U]) for U in subset(d) if card(U) <= k)",
    given=["norm0(u) <= k"],
    line=1729,
    where=f"{WHERE}, sparse vectors",
    proof=[choose("support(u)")],
)
restricted = result.assuming(RESTRICTED_EIGENVALUE, "card(T) <= k")
restricted.remark(
    "submatrix",
    "lambda_min(X[:, T]) >= n*kappa",
    line=1729,
    where=f"{WHERE}, the smallest eigenvalue",
    fails=slip("X_S is not square, so it has no eigenvalues. The matrix that is meant is its Gram matrix."),
).repair(
    "norm2(X @ u[T])^2 >= n*kappa*norm2(u[T])^2",
    note="That is, the Gram matrix of the columns in S has no eigenvalue below nκ.",
    proof=[at(RESTRICTED_EIGENVALUE, "T", "u[T]")],
)
incoherent.remark(
    "from_incoherence",
    RESTRICTED_EIGENVALUE,
    line=1731,
    where=f"{WHERE}, weaker than incoherence",
    proof=[
        fix("T", "u"),
        case("card(T) == 0", "norm0(u[T]) == 0", use("norms_ordered", u="u[T]")),
        use("lemma_18.bound", u="u", S="T", k="card(T)"),
    ],
)
result.editorial(1731, "Where coherence is named, incoherence is meant.")
result.cited(
    "rademacher",
    "With positive probability a Rademacher design meets the condition once n is of the order of k·log(d).",
    line=1731,
)
