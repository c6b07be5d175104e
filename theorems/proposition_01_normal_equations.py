"""Proposition 1: least squares solves the normal equations, and the pseudoinverse gives one solution."""

from certify import Result, Witness, use

from ._model import LEAST_SQUARES

result = Result(
    "proposition_01",
    "The normal equations",
    document="slides",
    let=[
        "X: matrix(n, d)",
        "Y: vector(n)",
        "theta_hat, u, v: vector(d)",
        "mu_hat = X @ theta_hat",
        "h(t) = norm2(Y - X @ t)^2",
        "slope = 2*X.T @ (Y - X @ theta_hat)",
        "shortest = pinv(X.T @ X) @ X.T @ Y",
    ],
    given=[LEAST_SQUARES],
)
any_data = result.apart()
PROOF = "Proof of Proposition 1"

result.remark(
    "projection",
    "mu_hat == proj(X) @ Y",
    line=146,
    where="Definition 6",
    proof=[
        use("rearranged"),
        use("projection_definition", A="X"),
        use("congruence", f="(dot(pinv(X) @ Y, x) for x in vector(d))", x="X.T @ X @ theta_hat", y="X.T @ Y"),
        use("congruence[matrix]", F="(dot(M @ Y, mu_hat - Y) for M in matrix(n, n))", A="proj(X)", B="X @ pinv(X)"),
        "dot(proj(X) @ Y, mu_hat - Y) == 0",
        "dot(mu_hat, mu_hat - Y) == 0",
        "dot(mu_hat, proj(X) @ Y - Y) == 0",
        use("zero_length", u="mu_hat", v="proj(X) @ Y"),
    ],
)
result.remark(
    "maximum_likelihood",
    "likelihood(u) <= likelihood(theta_hat)",
    let=["sigma: real", "likelihood(t) = exp(-h(t)/(2*sigma^2))/(2*pi*sigma^2)^(n/2)"],
    added=["sigma > 0"],
    line=148,
    where="Definition 6",
    note="The likelihood is the density of Y under independent Gaussian noise.",
    proof=[
        use("least_squares_minimises"),
        use("exp_monotone", a="-h(u)/(2*sigma^2)", b="-h(theta_hat)/(2*sigma^2)"),
    ],
)

normal_equations = result.statement(
    "normal_equations", "X.T @ mu_hat == X.T @ Y", line=156, where="Proposition 1", proof=[use("rearranged")]
)
any_data.statement(
    "pseudoinverse",
    "least_squares(shortest, X, Y)",
    line=160,
    where="Proposition 1",
    proof=[use("pseudoinverse_solves"), use("least_squares_sufficiency", b="shortest")],
)

any_data.step(
    "convex",
    "h(w*u + (1 - w)*v) <= w*h(u) + (1 - w)*h(v)",
    given=["0 <= w <= 1"],
    line=172,
    where=PROOF,
    proof=[
        "w*h(u) + (1 - w)*h(v) - h(w*u + (1 - w)*v) == w*(1 - w)*norm2(X @ (u - v))^2",
        "w*(1 - w)*norm2(X @ (u - v))^2 >= 0",
    ],
)
any_data.step(
    "differentiable",
    "h(v + u) == h(v) - dot(2*X.T @ (Y - X @ v), u) + norm2(X @ u)^2",
    line=172,
    where=PROOF,
    note="Read as an expansion whose remainder is quadratic.",
)
result.step(
    "gradient",
    "h(theta_hat + u) == h(theta_hat) + dot(slope, u) + norm2(X @ u)^2",
    line=174,
    where=PROOF,
    note="The gradient is read as the linear term of the expansion at the minimiser.",
    proof=[use("gradient_vanishes"), "dot(slope, u) == 0"],
)
result.editorial(174, "The gradient has the opposite sign at a general point. At a minimiser both signs give 0.")
result.step("gradient_vanishes", "slope == 0", line=174, where=PROOF, proof=[use("least_squares_optimality")])
result.step("rearranged", "X.T @ X @ theta_hat == X.T @ Y", line=178, where=PROOF, proof=[use("gradient_vanishes")])
any_data.step(
    "pseudoinverse_solves",
    "X.T @ X @ shortest == X.T @ Y",
    line=180,
    where=PROOF,
    proof=[
        use("pseudoinverse_of_gram", A="X"),
        use("projection_definition", A="X"),
        use("projection_fixes_columns", A="X"),
        "X @ shortest == proj(X) @ Y",
        "X.T @ proj(X) @ Y == X.T @ Y",
    ],
)

normal_equations.needs(LEAST_SQUARES, Witness(n=1, d=1, X=[[1]], Y=[1], theta_hat=[0]))
