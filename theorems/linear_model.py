"""The fixed design linear model, and the mean squared error by which every estimator is judged.

One display has lost a factor 1/n.

>>> result["mse_as_norm"].evaluate(X=[[1], [1]], theta=[0], theta_hat=[1]).held
False
"""

from certify import Result, implied, slip

from ._model import LINEAR_MODEL, SLIDES

result = Result(
    "linear_model",
    "The linear model and its MSE",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta; mse = ‖X·Delta‖²/n
        "mu = X @ theta",
        "mu_hat = X @ theta_hat",
        "f(i) = dot(X[i, :], theta)",
        "f_hat(i) = dot(X[i, :], theta_hat)",
        "mean_square = sum((mu_hat[i] - mu[i])^2 for i in index(n))/n",
    ],
)

result.heading("Fixed design linear regression")
result.remark(
    "centred_noise",
    implied(
        "all(E(eps[i]) == 0 for i in index(n))",
        "The model assumes centred noise. This says that its being sub-Gaussian already gives that.",
    ),
    given=["subgaussian(eps, sigma^2)"],
    line=96,
)
result.editorial(98, "Only the sum of the mean and the noise is observed, and not each of them as the text has it.")
result.remark("mse_of_function", "sum((f_hat(i) - f(i))^2 for i in index(n))/n == mean_square", line=108)
result.remark(
    "mse_as_norm", "mean_square == norm2(mu_hat - mu)^2", line=108, fails=slip("The factor 1/n is lost on the right.")
).repair("mean_square == norm2(mu_hat - mu)^2/n")
result.remark(
    "matrix_form",
    implied("all(Y[i] == f(i) + eps[i] for i in index(n))", "The matrix form has the model of line 86 as its rows."),
    line=114,
)
result.editorial(116, "The noise is written as a row, with no transpose, but is added to a column.")
result.remark("mse_of_fit", "mean_square == mse", line=118)
result.remark("mse_as_quadratic_form", "mse == dot(Delta, (X.T @ X/n) @ Delta)", line=118)
