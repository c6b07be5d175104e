"""The fixed design linear model, and the mean squared error by which every estimator is judged."""

from certify import Result, Witness, averaged, fix, slip, use

from ._model import LINEAR_MODEL, NOISE

result = Result(
    "linear_model",
    "The linear model and its MSE",
    document="slides",
    let=[
        *LINEAR_MODEL,
        "mu = X @ theta",
        "mu_hat = X @ theta_hat",
        "f(i) = dot(X[i, :], theta)",
        "f_hat(i) = dot(X[i, :], theta_hat)",
        "mean_square = sum((mu_hat[i] - mu[i])^2 for i in index(n))/n",
    ],
)
WHERE = "Fixed design linear regression"

result.remark(
    "centred_noise",
    "all(E(eps[i]) == 0 for i in index(n))",
    given=[NOISE],
    line=96,
    where=WHERE,
    note="The model asks for centred noise, which its being sub-Gaussian already gives.",
    proof=[
        fix("i"),
        use("subgaussian_direction", u="unit(i)"),
        use("subgaussian_mgf", U="eps[i]", v="sigma^2*dot(unit(i), unit(i))", s="0"),
    ],
)
result.editorial(98, "Only the sum of the mean and the noise is observed, and not each of them as the text has it.")
result.remark(
    "mse_of_function",
    "sum((f_hat(i) - f(i))^2 for i in index(n))/n == mean_square",
    line=108,
    where=WHERE,
)
result.remark(
    "mse_as_norm",
    "mean_square == norm2(mu_hat - mu)^2",
    line=108,
    where=WHERE,
    fails=slip("The factor 1/n is lost on the right.", Witness(n=2, d=1, X=[[1], [1]], theta=[0], theta_hat=[1])),
).repair(
    "mean_square == norm2(mu_hat - mu)^2/n",
    proof=[use("dot_definition", u="mu_hat - mu", v="mu_hat - mu")],
)
result.remark("matrix_form", "all(Y[i] == f(i) + eps[i] for i in index(n))", line=114, where=WHERE)
result.editorial(116, "The noise is written as a row, with no transpose, but is added to a column.")
result.remark("mse_of_fit", "mean_square == mse", line=118, where=WHERE, proof=[use("mse_as_norm_repaired")])
result.remark("mse_as_quadratic_form", "mse == dot(Delta, (X.T @ X/n) @ Delta)", line=118, where=WHERE)

result.check(
    "noiseless",
    "E(mse) <= 0 and P(mse <= 0) == 1",
    given=[NOISE, "sigma == 0", "norm2(X @ Delta)^2 <= 2*dot(eps, X @ Delta)"],
    note="Without noise, an estimator that fits at least as well as θ* makes no error.",
    instance=Witness(n=1, d=1, sigma=0, X=[[1]], theta=[1], eps=[0], theta_hat=[1]),
    proof=[
        use("length_by_projection", A="X", u="Delta", w="eps"),
        use("squared_norm_variance", Z="eps", M="X", v="sigma^2"),
        averaged("mse <= 4/n*norm2(proj(X) @ eps)^2"),
        use("squared_norm_vanishes", Z="eps", M="X", v="sigma^2"),
        use("inclusion", A="mse > 0", B="norm2(proj(X) @ eps)^2 > 0"),
        use("probability_complement", A="mse <= 0"),
    ],
)
