"""Outlines, supporting claims and witnesses for `scribe_lemma_02_sup_out.py`."""

from certify import Witness, choose, fix, have, use

from ..scribe_lemma_02_sup_out import in_basis, lemma, result
from ._shared import DIVIDED
from ._sparse import BEST_SUBSET, POSITIVE_K, SPARSE, one_row

result.tried_on(instance=one_row("p"))

result["bound"].by(use("conclusion"))


result["normalised"].refuted_by(one_row("p", eps=[0]))
result["normalised_repaired"].by(*DIVIDED)

in_basis.tried_on(instance=one_row("p", m=1, eps=[1], Phi=[[1]], nu=[1]))
result["coordinates"].by(
    use("projection_fixes_columns", A="X[:, S_hat]"),
    "Delta[S_hat] == Delta",
    choose("Phi.T @ X[:, S_hat] @ Delta"),
    "norm2(X @ Delta - Phi @ Phi.T @ X[:, S_hat] @ Delta) == 0",
)
result["sup_out"].by(use("theorem_09.sup_out"), use("theorem_09.largest_supports"))
result["conclusion"].by(use("theorem_09.error_bound"))
for part in ("rotated_noise", "rotated_noise_by_proxy"):
    result[part].tried_on(instance=one_row("p", m=1, sigma=2, Phi=[[1]]))
result["rotated_noise"].by(
    have(
        "all(finite(psi2(dot(u, Phi.T @ eps))) and psi2(dot(u, Phi.T @ eps)) <= sigma*norm2(u) for u in vector(m))",
        fix("u"),
        "norm2(Phi @ u)^2 == norm2(u)^2",
        "norm2(Phi @ u) == norm2(u)",
        use("psi2_direction", Z="eps", u="Phi @ u"),
    ),
    use("psi2_vector_definition", Z="Phi.T @ eps", t="sigma"),
)

lemma.yields(4, [use("conclusion")])
# The noise reaches halfway to a second column, and the fit jumps all the way there.
lemma.false_below(
    "3.9999",
    Witness(
        n=2, p=2, k=1, X=[[1000, 1000], [0, 2]], theta=[1, 0], eps=[0, 1], theta_hat="[0, (1000^2 + 2)/(1000^2 + 4)]"
    ),
)

lemma.needs(SPARSE, one_row("p", n=2, X="eye(2)", theta=[1, 1], eps=[0, 0], theta_hat=[1, 0]), name="sparsity")
lemma.needs(BEST_SUBSET, one_row("p", eps=[0], theta_hat=[2, 0]), name="estimator")
lemma.needs("k <= p/2", one_row("p", k=2), name="small_k")
lemma.does_not_need(POSITIVE_K, proof=[use("theorem_09.error_bound")], name="positive_k")
