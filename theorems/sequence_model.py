"""The sequence model: under ORT, a regression is the problem of estimating a vector from a noisy copy of it.

Every fact holds. The display that links the two least-squares criteria has two misprints.
"""

from certify import Result, Witness, choose, fix, have, slip, use

from ._model import NOISE, ORT
from ._sequence import A_REGRESSION, A_SEQUENCE, REGRESSION, SEQUENCE_NOISE

result = Result(
    "sequence_model",
    "The sequence model and orthogonal designs",
    document="slides",
    let=[
        *REGRESSION,
        "u: vector(d)",
        "theta_hat: random vector(d)",
        "G = X.T @ X/n",
        "Delta = theta_hat - theta",
        "Q = dot(Y, X @ X.T @ Y)/n^2 - norm2(Y)^2/n",
    ],
    given=[ORT],
)
any_design = result.apart()

result.afresh(let=["theta: vector(d)", "eps: random vector(d)"]).remark(
    "gaussian_case",
    "theta + eps == eye(d) @ theta + eps and subgaussian(eps, sigma^2)",
    given=["gaussian(eps, sigma^2)"],
    line=677,
    where="The Gaussian sequence model",
    note="It is the linear model with the identity as its design.",
    instance=Witness(law={"g": "gaussian(2)"}, d=2, sigma=1, theta=[1, 0], eps="g"),
    proof=[use("gaussian_vector_subgaussian", Z="eps", v="sigma^2")],
)

# What ORT says of the design.
ASSUMPTION = "Assumption ORT"
result.remark(
    "gram_rank",
    "rank(G) == d",
    line=699,
    where=ASSUMPTION,
    proof=[use("congruence[matrix]", F="(rank(M) for M in matrix(d, d))", A="G", B="eye(d)")],
)
result.remark(
    "enough_rows",
    "d <= min(d, n)",
    line=699,
    where=ASSUMPTION,
    proof=[use("gram_rank"), use("rank_scaled", c="1/n", A="X.T @ X")],
)
result.afresh().remark(
    "attainable",
    "any(M.T @ M/d == eye(d) for M in matrix(d, d))",
    line=699,
    where=ASSUMPTION,
    note="Stated for the extreme case n = d.",
    proof=[choose("sqrt(d)*eye(d)")],
)
columns = result.assuming(let=["i, j: index(d)"])
columns.remark("orthogonal_columns", "dot(X[:, i], X[:, j]) == 0", given=["i != j"], line=700, where=ASSUMPTION)
columns.remark("column_norms", "norm2(X[:, j]) == sqrt(n)", line=700, where=ASSUMPTION, proof=["norm2(X[:, j])^2 == n"])

# From the regression to the sequence, and back.
REDUCTION = "Reduction to the sequence model"
any_design.remark("summary", "y == G @ theta + X.T @ eps/n", line=714, where=REDUCTION)
result.remark("signal_plus_noise", "G @ theta + X.T @ eps/n == theta + xi", line=714, where=REDUCTION)
result.check(
    "largest_error",
    "norminf(y - theta) == norminf(xi)",
    proof=[use("congruence", f="(norminf(v) for v in vector(d))", x="y - theta", y="xi")],
)
result.remark(
    "noise",
    SEQUENCE_NOISE,
    given=[NOISE],
    line=716,
    where=REDUCTION,
    instance=A_REGRESSION,
    proof=[
        have(
            "all(subgaussian(dot(w, xi), sigma^2/n*dot(w, w)) for w in vector(d))",
            fix("w"),
            use("subgaussian_projection", Z="eps", v="sigma^2", u="X @ w/n", w="sigma^2/n*dot(w, w)"),
        ),
        use("subgaussian_vector_definition", Z="xi", v="sigma^2/n"),
    ],
)
result.afresh(ORT, SEQUENCE_NOISE, let=["X: matrix(n, d)", "theta: vector(d)", "xi: random vector(d)"]).remark(
    "converse",
    "subgaussian(X @ xi, sigma^2) and X.T @ (X @ theta + X @ xi)/n == theta + xi",
    line=720,
    where=REDUCTION,
    note="The other half of the equivalence: every sequence model arises from a regression with the noise X·xi.",
    instance=A_SEQUENCE.but(X=A_REGRESSION.values["X"]),
    proof=[
        have(
            "all(subgaussian(dot(w, X @ xi), sigma^2*dot(w, w)) for w in vector(n))",
            fix("w"),
            have("norm2(X.T @ w)^2/n <= norm2(w)^2", "norm2(w - X @ X.T @ w/n)^2 == norm2(w)^2 - norm2(X.T @ w)^2/n"),
            use("subgaussian_projection", Z="xi", v="sigma^2/n", u="X.T @ w", w="sigma^2*dot(w, w)"),
        ),
        use("subgaussian_vector_definition", Z="X @ xi", v="sigma^2"),
    ],
)
result.editorial(720, "Two models are named in a row. The sub-Gaussian one is meant; the noise need not be Gaussian.")
any_design.remark("mse_as_form", "norm2(X @ Delta)^2/n == dot(Delta, G @ Delta)", line=723, where=REDUCTION)
result.remark("mse_as_distance", "dot(Delta, G @ Delta) == norm2(Delta)^2", line=723, where=REDUCTION)

# The two criteria differ by a constant. The slides' θ is `u`.
CRITERIA = "Equivalence to least squares"
EXPANDED = "norm2(u)^2 - 2/n*dot(u, X.T @ Y) + dot(Y, X @ X.T @ Y)/n^2"
REGROUPED = "norm2(X @ u)^2/n - 2/n*dot(X @ u, Y) + norm2(Y)^2/n + Q"
any_design.remark("distance", "norm2(y - u)^2 == norm2(X.T @ Y/n - u)^2", line=741, where=CRITERIA)
result.remark(
    "expanded",
    "norm2(X.T @ Y/n - u)^2 == norm2(u)^2 - 2/n*dot(u, X @ Y) + dot(Y, X @ X.T @ Y)/n^2",
    line=741,
    where=CRITERIA,
    fails=slip("The middle term has lost the transpose of X, which has d columns while Y has n entries."),
).repair(f"norm2(X.T @ Y/n - u)^2 == {EXPANDED}", context=any_design)
result.remark("regrouped", f"{EXPANDED} == {REGROUPED}", line=741, where=CRITERIA, note="The transpose is restored.")
any_design.remark("completed", f"{REGROUPED} == norm2(Y - X @ u)^2/n + Q", line=741, where=CRITERIA)
result.remark(
    "offset",
    "Q == 1/n^2",
    given=[NOISE],
    line=745,
    where=CRITERIA,
    fails=slip(
        "The definition of Q repeats its first factor as if that were its value. Q is never positive.",
        Witness(n=1, d=1, sigma=1, X=[[1]], theta=[1], eps=[0]),
    ),
).repair("Q == -norm2(Y - X @ y)^2/n", context=result)
result.remark(
    "least_squares",
    "theta_hat == y",
    given=["least_squares(theta_hat, X, Y)"],
    line=747,
    where=CRITERIA,
    proof=[use("least_squares_optimality")],
)
