"""The scribe's Lemma 2: the k-sparse estimator's error is at most twice the noise on the worst 2k columns.

It holds for every noise vector. The noise's law matters only to the remark on its rotation.
"""

from certify import Result, Witness, choose, error, use

from ._model import NOISE
from ._sparse import BASIS, BASIS_NOTE, BEST_SUBSET, ORTHONORMAL, POSITIVE_K, SCRIBE_MODEL, SPARSE, one_row

result = Result(
    "scribe_lemma_02",
    "The error of k-sparse least squares, for any noise",
    document="scribe",
    let=SCRIBE_MODEL,
    given=[POSITIVE_K, "k <= p/2", SPARSE, BEST_SUBSET],
    instance=one_row("p"),
)

lemma = result.statement(
    "bound",
    "D^2 <= 4*worst_squared",
    line=84,
    where="Lemma 2",
    note=BASIS_NOTE,
    scaled="D^2 <~ worst_squared",
    constant=4,
    proof=[use("conclusion")],
)
result.editorial(79, "S is a subset of the columns, but is written as a member of them.")
result.editorial(87, "The rotated noise is defined as a row, and then transposed as if it were a column.")
result.apart(let=["S: subset(p)"]).remark(
    "submatrix_rank", "rank(X[:, S]) <= card(S)", line=79, where="Before Lemma 2", proof=[use("rank_of_columns")]
)

PROOF = "Proof of Lemma 2"
fitted = result.apart(SPARSE, BEST_SUBSET)
algebra = result.apart()

fitted.step(
    "beats_the_truth",
    "norm2(Y - X @ theta_hat)^2 <= norm2(Y - X @ theta)^2",
    line=92,
    where=PROOF,
    proof=[use("best_subset_minimises", u="theta")],
)
algebra.step("true_residual", "norm2(Y - X @ theta)^2 == norm2(eps)^2", line=92, where=PROOF)
algebra.step("residual", "norm2(Y - X @ theta_hat)^2 == norm2(X @ theta + eps - X @ theta_hat)^2", line=98, where=PROOF)
algebra.step(
    "expanded",
    "norm2(X @ theta + eps - X @ theta_hat)^2 == D^2 - 2*dot(eps, X @ Delta) + norm2(eps)^2",
    line=98,
    where=PROOF,
)
fitted.step("basic_inequality", "D^2 <= 2*dot(eps, X @ Delta)", line=104, where=PROOF, proof=[use("beats_the_truth")])
result.step(
    "normalised",
    "2*dot(eps, X @ Delta) == 2*D*(dot(eps, X @ Delta)/D)",
    line=104,
    where=PROOF,
    fails=error("The prediction error may be 0, and the line divides by it.", one_row("p", eps=[0])),
).repair(context=result.apart("D > 0"), note="Where D = 0, the lemma holds anyway.")
fitted.step("support_size", "card(S_hat) <= 2*k", line=113, where=PROOF, proof=[use("theorem_09.support_size")])

in_basis = result.apart(
    ORTHONORMAL,
    "Phi @ Phi.T == proj(X[:, S_hat])",
    let=[*BASIS, "nu: vector(m)"],
    instance=one_row("p", m=1, eps=[1], Phi=[[1]], nu=[1]),
)
in_basis.step(
    "coordinates",
    "any(X @ Delta == Phi @ v for v in vector(m))",
    line=116,
    where=PROOF,
    proof=[
        use("projection_fixes_columns", A="X[:, S_hat]"),
        "Delta[S_hat] == Delta",
        choose("Phi.T @ X[:, S_hat] @ Delta"),
        "norm2(X @ Delta - Phi @ Phi.T @ X[:, S_hat] @ Delta) == 0",
    ],
)
rotated = in_basis.assuming("X @ Delta == Phi @ nu", added=["D > 0"])
rotated.step(
    "ratio_in_basis",
    "dot(eps, X @ Delta)/D == dot(eps, Phi @ nu)/norm2(nu)",
    line=122,
    where=PROOF,
    proof=[use("theorem_09.ratio_in_basis")],
)
rotated.step(
    "unit_direction",
    "dot(eps, Phi @ nu)/norm2(nu) == dot(Phi.T @ eps, nu/norm2(nu))",
    line=122,
    where=PROOF,
    proof=[use("ratio_in_basis")],
)
rotated.assuming(POSITIVE_K, "k <= p/2", SPARSE, BEST_SUBSET).step(
    "sup_out",
    "dot(Phi.T @ eps, nu/norm2(nu)) <= worst",
    line=122,
    where=PROOF,
    note=BASIS_NOTE,
    proof=[use("theorem_09.sup_out"), use("theorem_09.largest_supports")],
)
result.editorial(122, "The ratio is named r, like the ranks, and the ball's dimension is misprinted as τ_S.")
result.step(
    "conclusion",
    "D^2 <= 4*worst_squared",
    line=128,
    where=PROOF,
    note=BASIS_NOTE,
    proof=[use("theorem_09.error_bound")],
)
result.apart(NOISE, ORTHONORMAL, let=BASIS, instance=one_row("p", m=1, Phi=[[1]])).step(
    "rotated_noise",
    "subgaussian(Phi.T @ eps, sigma^2)",
    line=131,
    where=PROOF,
    proof=[use("theorem_09.rotated_noise_repaired")],
)

# The noise reaches halfway to a second column, and the fit jumps all the way there.
lemma.false_below(
    "3.9999",
    Witness(
        n=2, p=2, k=1, X=[[1000, 1000], [0, 2]], theta=[1, 0], eps=[0, 1], theta_hat="[0, (1000^2 + 2)/(1000^2 + 4)]"
    ),
)

lemma.needs(SPARSE, one_row("p", n=2, X="eye(2)", theta=[1, 1], eps=[0, 0], theta_hat=[1, 0]))
lemma.needs(BEST_SUBSET, one_row("p", eps=[0], theta_hat=[2, 0]))
lemma.needs("k <= p/2", one_row("p", k=2))
lemma.does_not_need(POSITIVE_K, proof=[use("theorem_09.error_bound")])
