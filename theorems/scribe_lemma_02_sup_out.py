"""The scribe's Lemma 2: the k-sparse estimator's error is at most twice the noise on the worst 2k columns.

It holds for every noise vector, and its constant 4 cannot be lowered. Its proof divides by an error that may be 0.

>>> result["bound"].evaluate(X=[[1, 1]], k=1, theta=[1, 0], eps=[1], theta_hat=[2, 0]).held
True
"""

from certify import Result, link, reformulated, slip

from ._model import SCRIBE, SCRIBE_MODEL
from .scribe_benchmarks import AS_PROXY, ORLICZ, PROXY

AS_BASIS = "That Φ is an orthonormal basis of the span of those columns is written as two equations."
AS_LENGTH = "The largest εᵀΦ_S·u over the unit ball is written as the length of the projection of ε on those columns."

result = Result(
    "scribe_lemma_02",
    "The error of k-sparse least squares, for any noise",
    document=SCRIBE,
    let=[
        *SCRIBE_MODEL,  # X has p columns; Y = X·theta + eps; Delta = theta_hat − theta
        "D = norm2(X @ Delta)",
        "S_hat = support(Delta)",
        "noise_on(S) = norm2(proj(X[:, S]) @ eps)",
        "worst = max(noise_on(S) for S in subset(p) if card(S) == 2*k)",
        "worst_squared = max(noise_on(S)^2 for S in subset(p) if card(S) == 2*k)",
    ],
    given=["1 <= k", "k <= p/2", "norm0(theta) <= k", "best_subset(theta_hat, X, Y, k)"],
)
algebra = result.apart()
fitted = result.apart("norm0(theta) <= k", "best_subset(theta_hat, X, Y, k)")

result.heading("Before Lemma 2")
result.editorial(79, "S is a subset of the columns, but is written as a member of them.")
algebra.remark("submatrix_rank", "rank(X[:, S]) <= card(S)", let=["S: subset(p)"], line=79)

result.heading("Lemma 2")
lemma = result.statement(
    "bound", reformulated("D^2 <= 4*worst_squared", AS_LENGTH), scaled="D^2 <~ worst_squared", constant=4, line=84
)
result.editorial(87, "The rotated noise is defined as a row, and then transposed as if it were a column.")

result.heading("Proof of Lemma 2")
fitted.step("beats_the_truth", "norm2(Y - X @ theta_hat)^2 <= norm2(Y - X @ theta)^2", line=92)
algebra.step("true_residual", "norm2(Y - X @ theta)^2 == norm2(eps)^2", line=92)
algebra.chain(
    "",
    "norm2(Y - X @ theta_hat)^2",
    link("== norm2(X @ theta + eps - X @ theta_hat)^2", part="residual"),
    link("== D^2 - 2*dot(eps, X @ Delta) + norm2(eps)^2", part="expanded"),
    line=98,
)
fitted.step("basic_inequality", "D^2 <= 2*dot(eps, X @ Delta)", line=104)
result.step(
    "normalised",
    "2*dot(eps, X @ Delta) == 2*D*(dot(eps, X @ Delta)/D)",
    line=104,
    fails=slip("The prediction error may be 0, and the line divides by it."),
).repair("2*dot(eps, X @ Delta) == 2*D*(dot(eps, X @ Delta)/D if D > 0 else 0)", context=algebra)
fitted.step("support_size", "card(S_hat) <= 2*k", line=113)

ORTHONORMAL = reformulated("Phi.T @ Phi == eye(m)", AS_BASIS)
in_basis = result.apart(
    ORTHONORMAL, reformulated("Phi @ Phi.T == proj(X[:, S_hat])", AS_BASIS), let=["Phi: matrix(n, m)", "nu: vector(m)"]
)
in_basis.step("coordinates", "any(X @ Delta == Phi @ v for v in vector(m))", line=116)
rotated = in_basis.assuming("X @ Delta == Phi @ nu", added=["D > 0"])
rotated.chain(
    "",
    "dot(eps, X @ Delta)/D",
    link("== dot(eps, Phi @ nu)/norm2(nu)", part="ratio_in_basis"),
    link("== dot(Phi.T @ eps, nu/norm2(nu))", part="unit_direction"),
    link(
        reformulated("<= worst", AS_LENGTH),
        given=["1 <= k", "k <= p/2", "norm0(theta) <= k", "best_subset(theta_hat, X, Y, k)"],
        part="sup_out",
    ),
    line=122,
)
result.editorial(122, "The ratio is named r, like the ranks, and the ball's dimension is misprinted as τ_S.")
result.step("conclusion", reformulated("D^2 <= 4*worst_squared", AS_LENGTH), line=128)
result.apart(ORLICZ, ORTHONORMAL, let=["Phi: matrix(n, m)"]).step(
    "rotated_noise",
    reformulated(
        "psi2(Phi.T @ eps) <= sigma", "The line calls subG(σ²) a claim on the sub-Gaussian norm, as on line 13."
    ),
    line=131,
).reading("rotated_noise_by_proxy", AS_PROXY, "subgaussian(Phi.T @ eps, sigma^2)", without=[ORLICZ], given=[PROXY])
