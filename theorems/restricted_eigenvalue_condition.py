"""The closing remark of the slides: Theorem 19 needs only the restricted eigenvalue condition, not incoherence."""

from certify import Result, Witness, at, case, choose, fix, slip, use

from ._model import INC
from .lasso_estimator import LASSO, LASSO_MODEL, RESTRICTED_EIGENVALUE

result = Result(
    "restricted_eigenvalue",
    "The restricted eigenvalue condition",
    document="slides",
    let=[*LASSO_MODEL, "T: subset(d)", "u: vector(d)"],
)
WHERE = "Remark on the proof of Theorem 19"

result.remark(
    "suffices",
    "norm2(X @ Delta)^2 <= 32*n*k*tau^2",
    given=[RESTRICTED_EIGENVALUE, "kappa == 1/2", LASSO, "tau > 0", "signal_l0 <= k", "W <= tau/2"],
    line=1721,
    where=f"{WHERE}, what the proof uses",
    proof=[use("lasso.compatible"), use("lasso.fast_on_event"), "(tau + W)^2 <= 9*tau^2/4"],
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
result.cited(
    "rademacher",
    "With positive probability a Rademacher design meets the condition once n is of the order of k·log(d).",
    line=1731,
)
