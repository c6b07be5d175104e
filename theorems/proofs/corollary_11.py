"""Outlines, supporting claims and witnesses for `corollary_11_sparse_rate.py`."""

from certify import Outline, have, use

from ..corollary_11_sparse_rate import corollary, result
from ._shared import LEVEL, POSITIVE_SIGMA
from ._sparse import POSITIVE_K, by_deviation, by_sign_of_sigma, needs_the_model, one_row, rare_switch

result.tried_on(instance=one_row())

THEOREM_9 = "32*sigma^2/n*(log(binomial(d, 2*k)) + 2*k*log(6) + log(1/delta))"
BY_THEOREM_9: Outline = [
    use("theorem_09.explicit"),
    have(f"{THEOREM_9} <= 64*rate", use("lemma_10.log_form", n="d", k="2*k")),
    use("inclusion", A=f"mse <= {THEOREM_9}", B="mse <= 64*rate"),
]

result["high_probability"].by(*BY_THEOREM_9)

corollary.sharper("high_probability_sharp", constant=8, proof=by_deviation("8*rate"))
corollary.false_below("7.99", rare_switch())

needs_the_model(corollary)
corollary.needs("k <= d/2", one_row(k=100), name="small_k")
corollary.needs(POSITIVE_K, one_row(k=0, theta=[0, 0], theta_hat=[0, 0]), name="positive_k")
corollary.needs(LEVEL, one_row(delta=0), name="range_of_delta")
corollary.does_not_need(
    POSITIVE_SIGMA, proof=by_sign_of_sigma("high_probability_sharp", "8*rate"), constant=8, name="positive_sigma"
)
