"""The closing remark of the slides: in Theorem 19, the restricted eigenvalue condition can stand for incoherence.

That is true only if the columns are bounded too. The proof uses incoherence for that as well, to control the noise.

>>> result["ratio_repaired"].evaluate(X=[[1, 1], [1, -1]], k=1, kappa=0.5, T="{1}", u=[1, 2]).held
True
"""

from certify import Result, error, implied, reformulated, slip

from ._model import IN_WORDS, LINEAR_MODEL, SLIDES
from .theorem_19_lasso_fast_rate import mse_rate, printed_tau

RESTRICTED_EIGENVALUE = reformulated(
    "all(kappa*norm2(u[T])^2 <= norm2(X @ u)^2/n"
    " for T in subset(d) for u in vector(d) if card(T) <= k and norm1(u[~T]) <= 3*norm1(u[T]))",
    "The two infima are written as “for all”, and the ratio is multiplied out.",
)

result = Result(
    "restricted_eigenvalue",
    "The restricted eigenvalue condition",
    document=SLIDES,
    let=[*LINEAR_MODEL, "T: subset(d)", "u: vector(d)"],  # T and u are the slides' S and θ
)

result.heading("Closing remark on Theorem 19")
suffices = result.remark(
    "suffices",
    implied(
        "P(mse <~ mse_rate) >= 1 - delta",
        "The sentence is read as: the first bound of Theorem 19 holds with this condition in place of INC(k).",
    ),
    let=[{"printed_tau": printed_tau, "mse_rate": mse_rate}],
    given=[
        *("n >= 2", "subgaussian(eps, sigma^2)", "signal_l0 <= k", "k >= 1"),
        *(RESTRICTED_EIGENVALUE, "kappa == 1/2"),
        *("tau == printed_tau", "lasso(theta_hat, X, Y, tau)"),
    ],
    added=["sigma > 0", "0 < delta < 1"],
    bound=mse_rate,
    line=1721,
    fails=error(
        "The proof also uses INC(k) to bound the columns. The condition allows columns so long that the Lasso is"
        " almost least squares, whose error grows with d and not with log d."
    ),
)
with_columns = suffices.repair(added=["all(norm2(X[:, j]) <= sqrt(2)*sqrt(n) for j in index(d))"], constant=144)

incoherent = result.assuming("norminf(X.T @ X/n - eye(d)) <= 1/(14*k)", "k >= 1", "kappa == 1/2")
incoherent.remark(
    "ratio",
    reformulated(
        "norm2(X @ u)^2/(n*norm2(u[T])^2) >= kappa",
        "The two infima are read as: for every such set and every vector in its cone.",
    ),
    given=["card(T) <= k", "norm1(u[~T]) <= 3*norm1(u[T])"],
    line=1723,
    fails=slip("The cone contains θ = 0, where the ratio is 0/0."),
).repair("norm2(X @ u)^2 >= kappa*n*norm2(u[T])^2")
result.remark(
    "sparse_in_cone",
    reformulated("any(norm1(u[~U]) <= 3*norm1(u[U]) for U in subset(d) if card(U) <= k)", IN_WORDS),
    given=["norm0(u) <= k"],
    line=1729,
)
result.assuming(RESTRICTED_EIGENVALUE, "card(T) <= k").remark(
    "submatrix",
    "lambda_min(X[:, T]) >= n*kappa",
    line=1729,
    fails=slip("X_S is not square, so it has no eigenvalues. The matrix that is meant is its Gram matrix."),
).repair(
    "norm2(X @ u[T])^2 >= n*kappa*norm2(u[T])^2",
    note="That is, the Gram matrix of the columns in S has no eigenvalue below nκ.",
)
incoherent.remark("from_incoherence", RESTRICTED_EIGENVALUE, line=1731, note="Being weaker, it follows from INC(k).")
result.editorial(1731, "Where coherence is named, incoherence is meant.")
result.cited(
    "rademacher",
    "With positive probability a Rademacher design meets the condition once n is of the order of k·log(d).",
    line=1731,
)
