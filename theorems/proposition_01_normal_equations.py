"""Proposition 1: least squares solves the normal equations, and the pseudoinverse gives one solution.

The proposition and its proof are right.

>>> result["normal_equations"].evaluate(X=[[1], [1]], Y=[1, 3], theta_hat=[2]).held
True
"""

from certify import Result, implied, reformulated

from ._model import IN_WORDS, SLIDES

result = Result(
    "proposition_01",
    "The normal equations",
    document=SLIDES,
    let=[
        "X: matrix(n, d)",
        "Y: vector(n)",
        "theta_hat, u, v: vector(d)",
        "mu_hat = X @ theta_hat",
        "h(t) = norm2(Y - X @ t)^2",
        "slope = 2*X.T @ (Y - X @ theta_hat)",
        "shortest = pinv(X.T @ X) @ X.T @ Y",
    ],
    given=["least_squares(theta_hat, X, Y)"],
)
any_data = result.apart()

result.heading("Definition 6")
result.remark("projection", reformulated("mu_hat == proj(X) @ Y", IN_WORDS), line=146)
result.remark(
    "maximum_likelihood",
    reformulated(
        "likelihood(u) <= likelihood(theta_hat)", "The likelihood is the density of Y under independent Gaussian noise."
    ),
    let=["sigma: real", "likelihood(t) = exp(-h(t)/(2*sigma^2))/(2*pi*sigma^2)^(n/2)"],
    added=["sigma > 0"],
    line=148,
)

result.heading("Proposition 1")
normal_equations = result.statement("normal_equations", "X.T @ mu_hat == X.T @ Y", line=156)
any_data.statement("pseudoinverse", reformulated("least_squares(shortest, X, Y)", IN_WORDS), line=160)

result.heading("Proof of Proposition 1")
any_data.step(
    "convex",
    reformulated("h(w*u + (1 - w)*v) <= w*h(u) + (1 - w)*h(v)", "Convexity is spelt out by its definition."),
    given=[implied("0 <= w <= 1", "It is part of the definition of convexity.")],
    line=172,
)
any_data.step(
    "differentiable",
    reformulated(
        "h(v + u) == h(v) - dot(2*X.T @ (Y - X @ v), u) + norm2(X @ u)^2",
        "Differentiability is written as an expansion whose remainder is quadratic.",
    ),
    line=172,
)
result.step(
    "gradient",
    reformulated(
        "h(theta_hat + u) == h(theta_hat) + dot(slope, u) + norm2(X @ u)^2",
        "The gradient is written as the linear term of the expansion at the minimiser.",
    ),
    line=174,
)
result.editorial(174, "The gradient has the opposite sign at a general point. At a minimiser both signs give 0.")
result.step("gradient_vanishes", "slope == 0", line=174)
result.step("rearranged", "X.T @ X @ theta_hat == X.T @ Y", line=178)
any_data.step(
    "pseudoinverse_solves",
    implied("X.T @ X @ shortest == X.T @ Y", "This is what is said to follow from the pseudoinverse's definition."),
    line=180,
)
