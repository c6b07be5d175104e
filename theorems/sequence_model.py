"""The sequence model: under ORT, a regression is the problem of estimating a vector from a noisy copy of it.

Every fact holds. The display that links the two least-squares criteria has two misprints.

>>> result["signal_plus_noise"].evaluate(X=[[1, 1], [1, -1]], theta=[3, 0], eps=[1, 2]).held
True
"""

from certify import Result, implied, link, reformulated, restored, slip

from ._model import IN_WORDS, SLIDES, SUMMARISED_REGRESSION

result = Result(
    "sequence_model",
    "The sequence model and orthogonal designs",
    document=SLIDES,
    let=[
        *SUMMARISED_REGRESSION,  # Y = X·theta + eps; y = XᵀY/n; xi = Xᵀeps/n
        "u: vector(d)",  # the slides' θ
        "theta_hat: random vector(d)",
        "G = X.T @ X/n",
        "Delta = theta_hat - theta",
        "Q = dot(Y, X @ X.T @ Y)/n^2 - norm2(Y)^2/n",
    ],
    given=["X.T @ X/n == eye(d)"],  # ORT
)
any_design = result.apart()

result.heading("The Gaussian sequence model")
result.afresh("gaussian(eps, sigma^2)", let=["theta: vector(d)", "eps: random vector(d)"]).remark(
    "gaussian_case",
    reformulated(
        "theta + eps == eye(d) @ theta + eps and subgaussian(eps, sigma^2)",
        "Being a special case is spelt out: the design is the identity, and the noise is sub-Gaussian.",
    ),
    line=677,
)

result.heading("Assumption ORT")
result.remark("gram_rank", "rank(G) == d", line=699)
result.remark("enough_rows", "d <= min(d, n)", line=699)
result.afresh("d <= n").remark(
    "attainable",
    reformulated(
        "any(M.T @ M/n == eye(d) for M in matrix(n, d))", "That ORT allows d ≤ n is read as: some such design meets it."
    ),
    line=699,
)
columns = result.assuming(let=["i, j: index(d)"])
columns.remark("orthogonal_columns", reformulated("dot(X[:, i], X[:, j]) == 0", IN_WORDS), given=["i != j"], line=700)
columns.remark("column_norms", reformulated("norm2(X[:, j]) == sqrt(n)", IN_WORDS), line=700)

result.heading("Reduction to the sequence model")
any_design.remark("summary", "y == G @ theta + X.T @ eps/n", line=714)
result.remark("signal_plus_noise", "G @ theta + X.T @ eps/n == theta + xi", line=714)
result.remark("noise", "subgaussian(xi, sigma^2/n)", given=["subgaussian(eps, sigma^2)"], line=716)
result.afresh(
    "X.T @ X/n == eye(d)",
    "subgaussian(xi, sigma^2/n)",
    let=["X: matrix(n, d)", "theta: vector(d)", "xi: random vector(d)"],
).remark(
    "converse",
    implied(
        "subgaussian(X @ xi, sigma^2) and X.T @ (X @ theta + X @ xi)/n == theta + xi",
        "This is the other half of the equivalence: every sequence model arises from a regression with the noise X·xi.",
    ),
    line=720,
)
result.editorial(720, "Two models are named in a row. The sub-Gaussian one is meant; the noise need not be Gaussian.")
any_design.remark("mse_as_form", "norm2(X @ Delta)^2/n == dot(Delta, G @ Delta)", line=723)
result.remark("mse_as_distance", "dot(Delta, G @ Delta) == norm2(Delta)^2", line=723)

result.heading("Equivalence to least squares")
any_design.remark("distance", "norm2(y - u)^2 == norm2(X.T @ Y/n - u)^2", line=741)
result.remark(
    "expanded",
    "norm2(X.T @ Y/n - u)^2 == norm2(u)^2 - 2/n*dot(u, X @ Y) + dot(Y, X @ X.T @ Y)/n^2",
    line=741,
    fails=slip("The middle term has lost the transpose of X, which has d columns while Y has n entries."),
).repair("norm2(X.T @ Y/n - u)^2 == norm2(u)^2 - 2/n*dot(u, X.T @ Y) + dot(Y, X @ X.T @ Y)/n^2", context=any_design)
result.chain(
    "",
    "norm2(u)^2 - 2/n*dot(u, X.T @ Y) + dot(Y, X @ X.T @ Y)/n^2",
    link(
        restored(
            "== norm2(X @ u)^2/n - 2/n*dot(X @ u, Y) + norm2(Y)^2/n + Q",
            "The transpose is back, as in the repair of the link before.",
        ),
        part="regrouped",
    ),
    link("== norm2(Y - X @ u)^2/n + Q", without=["X.T @ X/n == eye(d)"], part="completed"),
    role="remark",
    line=741,
)
result.remark(
    "offset",
    "Q == 1/n^2",
    given=["subgaussian(eps, sigma^2)"],
    line=745,
    fails=slip("The definition of Q repeats its first factor as if that were its value. Q is never positive."),
).repair("Q == -norm2(Y - X @ y)^2/n", context=result)
result.remark(
    "least_squares", reformulated("theta_hat == y", IN_WORDS), given=["least_squares(theta_hat, X, Y)"], line=747
)
