"""Theorem 7: least squares has mean squared error of order σ²r/n, for a design of rank r.

Both bounds are true. The printed proof yields the constants 16 and 128, and the best are 1 and about 2.3. It divides
by an error that may be 0, and names the wrong sphere. The remarks pass from the fit to the coefficients.

>>> result["expectation"].bound
r*sigma**2/n
>>> result["basic_inequality"].evaluate(X=[[1], [1]], theta=[0], eps=[1, 3], theta_hat=[2]).held
True
"""

from sympy import log

from certify import Result, implied, link, reformulated, slip

from ._model import LINEAR_MODEL, SLIDES, delta, n, r, sigma

mean_rate = sigma**2 * r / n
tail_rate = sigma**2 * (r + log(1 / delta)) / n

result = Result(
    "theorem_07",
    "Least squares",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta; mse = ‖X·Delta‖²/n; r = rank(X)
        "L = log(1/delta)",
        "D = norm2(X @ theta - X @ theta_hat)",
        "cross = dot(eps, X @ Delta)",
        "largest = sup(dot(x, proj(X) @ eps)^2 for x in vector(n) if norm2(x) <= 1)",
        {"mean_rate": mean_rate, "tail_rate": tail_rate},
    ],
    given=["subgaussian(eps, sigma^2)", "least_squares(theta_hat, X, Y)"],
    added=["sigma > 0"],  # what the notes leave unsaid
)
any_data = result.apart()
fitted = result.apart("least_squares(theta_hat, X, Y)")
noise = result.apart("subgaussian(eps, sigma^2)", added=["sigma > 0"])

result.heading("Theorem 7")
RANK = "r is written as the rank of X. The slides have the rank of XᵀX, which is the same by `rank_of_gram`."
expectation = result.statement(
    "expectation", reformulated("E(mse) <~ mean_rate", RANK), bound=mean_rate, constant=1, line=188
)
result.remark("mean_of_mse", "E(mse) == E(norm2(X @ theta_hat - X @ theta)^2)/n", line=188)
any_data.remark(
    "rank_of_gram", implied("rank(X.T @ X) == r", "The proof takes r for the dimension of the range of X."), line=190
)
high_probability = result.statement(
    "high_probability",
    reformulated("P(mse <~ tail_rate) >= 1 - delta", RANK),
    added=["0 < delta < 1"],
    bound=tail_rate,
    constant="2.314",
    line=192,
)

result.heading("Proof of Theorem 7, the basic inequality")
fitted.step("beats_truth", "norm2(Y - X @ theta_hat)^2 <= norm2(Y - X @ theta)^2", line=204)
any_data.step("residual_of_truth", "norm2(Y - X @ theta)^2 == norm2(eps)^2", line=204)
any_data.chain(
    "",
    "norm2(Y - X @ theta_hat)^2",
    link("== norm2(X @ theta + eps - X @ theta_hat)^2", part="model_substituted"),
    link("== D^2 - 2*cross + norm2(eps)^2", part="square_expanded"),
    line=208,
)
fitted.step("basic_inequality", "D^2 <= 2*cross", line=212)
result.step(
    "normalised",
    "2*cross == 2*D*(cross/D)",
    line=212,
    fails=slip("This divides by the fitted error's length, which is 0 when the noise is orthogonal to the columns."),
).repair("2*cross == 2*D*(cross/D if D > 0 else 0)", context=any_data)

result.heading("Proof of Theorem 7, in an orthonormal basis")
AS_BASIS = "That Φ is an orthonormal basis of the range of X is written as three equations. So these lines have r ≥ 1."
basis = result.apart(
    reformulated("Phi.T @ Phi == eye(m)", AS_BASIS),
    reformulated("Phi @ Phi.T == proj(X)", AS_BASIS),
    reformulated("m == r", AS_BASIS),
    let=[
        "Phi: matrix(n, m)",
        "u: vector(m)",
        "nu: random vector(m)",
        "eps_tilde = Phi.T @ eps",
        "peak = sup(dot(eps_tilde, x) for x in vector(m) if norm2(x) <= 1)",
        "peak_square = sup(dot(eps_tilde, x)^2 for x in vector(m) if norm2(x) <= 1)",
        "second_moments = sum(E(eps_tilde[i]^2) for i in index(m))",
    ],
)
result.editorial(256, "The last vector of the basis has the subscript 2, where r is meant.")
basis.step("coordinates_exist", "any(X @ Delta == Phi @ x for x in vector(m))", line=256)
coordinates = basis.assuming("X @ Delta == Phi @ nu", added=["D > 0"])
coordinates.chain(
    "",
    "cross/D",
    link("== dot(eps, Phi @ nu)/norm2(Phi @ nu)", part="in_coordinates"),
    link("== dot(eps, Phi @ nu)/norm2(nu)", part="isometry"),
    link("== dot(eps_tilde, nu)/norm2(nu)", part="rotated_noise"),
    link("<= peak", part="sup_out"),
    line=258,
)
NO_BASIS = "It is written without the basis, so that r = 0 is covered. The check `same_supremum` links the two forms."
fitted.step("squared_sup_out", reformulated("D^2 <= 4*largest", NO_BASIS), line=262)

result.heading("Proof of Theorem 7, the rotated noise")
basis.chain(
    "",
    "norm2(Phi @ u)^2",
    link("== dot(u, Phi.T @ Phi @ u)", part="image_squared"),
    link("== dot(u, u)", part="orthonormal"),
    link("== 1", part="unit_length"),
    given=["norm2(u) == 1"],
    line=295,
)
basis.step(
    "image_on_sphere",
    reformulated("any(Phi @ u == x and norm2(x) == 1 for x in vector(m))", "Lying on the sphere of R^r is spelt out."),
    given=["norm2(u) == 1"],
    line=295,
    fails=slip("The image has n entries, so it lies on the sphere of R^n and not on that of R^r."),
).repair("norm2(Phi @ u) == 1")
rotated = basis.assuming("subgaussian(eps, sigma^2)")
rotated.chain(
    "",
    "E(exp(s*dot(eps_tilde, u)))",
    link("== E(exp(s*dot(eps, Phi @ u)))", part="same_mgf"),
    link("<= exp(s^2*sigma^2/2)", part="mgf_bound"),
    given=["norm2(u) == 1"],
    line=297,
)
rotated.step(
    "subgaussian_vector", "subgaussian(eps_tilde, sigma^2)", without=["Phi @ Phi.T == proj(X)", "m == r"], line=299
)
rotated.step("subgaussian_entries", "all(subgaussian(eps_tilde[i], sigma^2) for i in index(m))", line=299)

result.heading("Proof of Theorem 7, in expectation")
rotated.chain(
    "",
    "E(peak_square)",
    link("== E(norm2(eps_tilde)^2)", part="mean_of_supremum"),
    link("== second_moments", part="mean_by_entries"),
    link("<= 4*sigma^2*r", part="moments_summed"),
    line=301,
)
noise.step(
    "mean_bound",
    reformulated("E(largest) <= 4*sigma^2*r", f"These are the two ends of the chain. {NO_BASIS}"),
    line=301,
)
result.afresh("subgaussian(U, sigma^2)", let=["U: random real"]).step("second_moment", "E(U^2) <= 4*sigma^2", line=303)

result.heading("Proof of Theorem 7, in probability")
noise.step(
    "quantile",
    reformulated("P(largest <= (4*sigma*sqrt(r) + 2*sigma*sqrt(2*L))^2) >= 1 - delta", NO_BASIS),
    added=["0 < delta < 1"],
    line=311,
)
any_data.step(
    "quantile_squared",
    "(4*sigma*sqrt(r) + 2*sigma*sqrt(2*L))^2 <= 32*sigma^2*r + 16*sigma^2*L",
    added=["sigma > 0", "0 < delta < 1"],
    line=311,
)
result.afresh().step("square_of_sum", "(a + b)^2 <= 2*a^2 + 2*b^2", line=313)

result.heading("Remarks after Theorem 7")
regular = result.apart("d <= n", "rank(B) == d", let=["B = X.T @ X/n"])
regular.remark("positive_eigenvalue", "lambda_min(B) > 0", line=331)
regular.remark("coefficient_error", "norm2(Delta)^2 <= mse/lambda_min(B)", line=331)
USED = "The slides say that Theorem 7 then bounds the error of the coefficients, and do not write the bound."
estimated = regular.assuming("subgaussian(eps, sigma^2)", "least_squares(theta_hat, X, Y)", added=["sigma > 0"])
estimated.remark(
    "coefficient_expectation", implied("E(norm2(Delta)^2) <~ mean_rate/lambda_min(B)", USED), constant=1, line=333
)
estimated.remark(
    "coefficient_high_probability",
    implied("P(norm2(Delta)^2 <~ tail_rate/lambda_min(B)) >= 1 - delta", USED),
    added=["0 < delta < 1"],
    constant="2.314",
    line=333,
)

result.cited("spectral_theorem", "A symmetric matrix is diagonal in some orthonormal basis.", line=335)
spectral = result.afresh(
    "B == B.T",
    "B == U @ Sigma @ U.T",
    "U.T @ U == eye(d)",
    "U @ U.T == eye(d)",
    implied(
        "all(Sigma[i, :] == eigenvalues[i]*unit(i) for i in index(d))",
        "In an eigen-decomposition, Σ is the diagonal matrix of the eigenvalues.",
    ),
    "norm2(u) == 1",
    let=[
        "B, U, Sigma: matrix(d, d)",
        "u, alpha, eigenvalues: vector(d)",
        "weighted = sum(eigenvalues[i]*alpha[i]^2 for i in index(d))",
        "total = sum(alpha[i]^2 for i in index(d))",
    ],
)
spectral.remark("eigen_coordinates", "any(u == U @ x and norm2(x) == 1 for x in vector(d))", line=335)
spectral.assuming("u == U @ alpha", "norm2(alpha) == 1").chain(
    "",
    "dot(u, B @ u)",
    link("== dot(U @ alpha, U @ Sigma @ U.T @ (U @ alpha))", part="form_decomposed"),
    link("== dot(alpha, Sigma @ alpha)", part="form_rotated"),
    link("== weighted", part="form_as_sum"),
    link(">= lambda_min(B)*total", part="least_eigenvalue"),
    link("== lambda_min(B)", part="unit_weights"),
    role="remark",
    line=339,
)
