"""Theorem 9: least squares over the k-sparse vectors pays for k coefficients and for the search among supports.

It is true for every design. The printed proof yields the constant 64·log 6, and has three slips.

>>> result["high_probability"].constant
64*log(6)
>>> result["error_bound"].evaluate(X=[[1, 1]], k=1, theta=[1, 0], eps=[1], theta_hat=[2, 0]).held
True
"""

from sympy import binomial, log

from certify import Result, link, reformulated, slip

from ._model import LINEAR_MODEL, SLIDES, d, delta, k, n, sigma

supports = binomial(d, 2 * k)
rate = sigma**2 / n * log(supports) + sigma**2 * k / n + sigma**2 / n * log(1 / delta)
printed_bound = 32 * sigma**2 / n * (log(supports) + 2 * k * log(6) + log(1 / delta))

result = Result(
    "theorem_09",
    "Least squares over k-sparse vectors",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta; mse = ‖X·Delta‖²/n
        "D = norm2(X @ Delta)",
        "S_hat = support(Delta)",
        "noise_on(S) = norm2(proj(X[:, S]) @ eps)",
        "worst = max(noise_on(S) for S in subset(d) if card(S) == 2*k)",
        "worst_squared = max(noise_on(S)^2 for S in subset(d) if card(S) == 2*k)",
        {"rate": rate, "printed_bound": printed_bound},
    ],
    given=["1 <= k", "k <= d/2", "norm0(theta) <= k", "subgaussian(eps, sigma^2)", "best_subset(theta_hat, X, Y, k)"],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Theorem 9")
theorem = result.statement(
    "high_probability", "P(mse <~ rate) >= 1 - delta", bound=rate, constant=64 * log(6), line=499
)

result.heading("Proof of Theorem 9, for every outcome")
fitted = result.apart("norm0(theta) <= k", "best_subset(theta_hat, X, Y, k)")
fitted.step("basic_inequality", "D^2 <= 2*dot(eps, X @ Delta)", line=529)
result.step(
    "normalised",
    "2*dot(eps, X @ Delta) == 2*D*(dot(eps, X @ Delta)/D)",
    without=["0 < delta < 1"],
    line=529,
    fails=slip("The prediction error may be 0, and the line divides by it."),
).repair("2*dot(eps, X @ Delta) == 2*D*(dot(eps, X @ Delta)/D if D > 0 else 0)", context=result.apart())
fitted.step("sparse_difference", "norm0(Delta) <= 2*k", line=531)
result.apart(let=["S: subset(d)"]).step("submatrix_rank", "rank(X[:, S]) <= card(S)", line=533)
fitted.step("support_size", "card(S_hat) <= 2*k", line=557)
result.apart().step("on_the_support", "X @ Delta == X[:, S_hat] @ Delta[S_hat]", line=559)

AS_BASIS = "That Φ is an orthonormal basis of the span of those columns is written as two equations."
AS_LENGTH = "The largest εᵀΦ_S·u over the unit ball is written as the length of the projection of ε on those columns."
ORTHONORMAL = reformulated("Phi.T @ Phi == eye(m)", AS_BASIS)
in_basis = result.apart(
    ORTHONORMAL, reformulated("Phi @ Phi.T == proj(X[:, S_hat])", AS_BASIS), let=["Phi: matrix(n, m)", "nu: vector(m)"]
)
in_basis.step("coordinates", "any(X[:, S_hat] @ Delta[S_hat] == Phi @ v for v in vector(m))", line=559)
expanded = in_basis.assuming("X @ Delta == Phi @ nu", added=["D > 0"])
expanded.step("ratio_in_basis", "dot(eps, X @ Delta)/D == dot(eps, Phi @ nu)/norm2(nu)", line=563)
expanded.step(
    "sup_out",
    reformulated("dot(eps, Phi @ nu)/norm2(nu) <= max(noise_on(S) for S in subset(d) if card(S) <= 2*k)", AS_LENGTH),
    given=["norm0(theta) <= k", "best_subset(theta_hat, X, Y, k)"],
    line=563,
)
result.apart("1 <= k", "k <= d/2").step(
    "largest_supports",
    reformulated("max(noise_on(S) for S in subset(d) if card(S) <= 2*k) == worst", AS_LENGTH),
    line=563,
)
result.editorial(565, "The reason given compares coordinate spaces. What is needed is that column spans grow with S.")
fitted.step("error_bound", reformulated("D^2 <= 4*worst_squared", AS_LENGTH), given=["k <= d/2"], line=567)
result.editorial(567, "The rotated noise depends on S, but has lost its subscript here and in the lines that follow.")

result.heading("Proof of Theorem 9, the probability")
result.step(
    "rotated_noise",
    "subgaussian(Phi.T @ eps, sigma)",
    let=["Phi: matrix(n, m)", "S: subset(d)"],
    given=[ORTHONORMAL, reformulated("Phi @ Phi.T == proj(X[:, S])", AS_BASIS), "card(S) == 2*k"],
    without=["0 < delta < 1"],
    line=569,
    fails=slip("The variance proxy is σ², not σ."),
).repair(
    "subgaussian(Phi.T @ eps, sigma^2)",
    context=result.apart("subgaussian(eps, sigma^2)", ORTHONORMAL, let=["Phi: matrix(n, m)"]),
)
at_level = result.apart("1 <= k", "k <= d/2", "t > 0")
at_level.step(
    "union_over_supports",
    reformulated("P(worst_squared > t) <= sum(P(noise_on(S)^2 > t) for S in subset(d) if card(S) == 2*k)", AS_LENGTH),
    line=577,
)
one_support = result.apart("subgaussian(eps, sigma^2)", added=["sigma > 0"], let=["S: subset(d)"])
one_support.step(
    "support_tail",
    reformulated("P(noise_on(S)^2 > t) <= 6^(2*k)*exp(-t/(8*sigma^2))", AS_LENGTH),
    given=["card(S) == 2*k", "t > 0"],
    line=581,
)
at_level.chain(
    "",
    "P(mse > t)",
    link(
        reformulated("<= P(4/n*worst_squared > t)", AS_LENGTH),
        given=["norm0(theta) <= k", "best_subset(theta_hat, X, Y, k)"],
        part="tail_by_maximum",
    ),
    link(
        reformulated("<= sum(P(noise_on(S)^2 > n*t/4) for S in subset(d) if card(S) == 2*k)", AS_LENGTH),
        part="tail_by_sum",
    ),
    link(
        reformulated("<= binomial(d, 2*k)*6^(2*k)*exp(-n*t/(32*sigma^2))", AS_LENGTH),
        given=["subgaussian(eps, sigma^2)"],
        added=["sigma > 0"],
        part="tail_by_count",
    ),
    line=589,
)
result.step(
    "level",
    "iff(binomial(d, 2*k)*6^(2*k)*exp(-n*t/(32*sigma^2)) <= delta, t > printed_bound)",
    given=["t > 0"],
    line=593,
    fails=slip("The left side also holds where t equals the threshold."),
).repair(
    "iff(binomial(d, 2*k)*6^(2*k)*exp(-n*t/(32*sigma^2)) <= delta, t >= printed_bound)",
    context=result.apart("1 <= k", "k <= d/2", added=["sigma > 0", "0 < delta < 1"]),
)
