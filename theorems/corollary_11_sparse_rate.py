"""Corollary 11: with the supports counted by Lemma 10, the k-sparse estimator has the rate k·log(d/k)/n."""

import sympy

from certify import Outline, Result, have, use

from ._model import LEVEL, POSITIVE_SIGMA, d, delta, k, n, sigma
from ._sparse import POSITIVE_K, SPARSE_MODEL, SPARSE_SETTING, by_sign_of_sigma, needs_the_model, one_row, rare_switch

rate = (
    sigma**2 * k / n * sympy.log(sympy.E * d / (2 * k))
    + sigma**2 * k / n * sympy.log(6)
    + sigma**2 / n * sympy.log(1 / delta)
)

result = Result(
    "corollary_11",
    "The rate of k-sparse least squares",
    document="slides",
    let=[*SPARSE_MODEL, {"rate": rate}],
    given=SPARSE_SETTING,
    added=[POSITIVE_SIGMA, LEVEL],
    instance=one_row(),
)

THEOREM_9 = "32*sigma^2/n*(log(binomial(d, 2*k)) + 2*k*log(6) + log(1/delta))"
BY_THEOREM_9: Outline = [
    use("theorem_09.explicit"),
    have(f"{THEOREM_9} <= 64*rate", use("lemma_10.log_form", n="d", k="2*k")),
    use("inclusion", A=f"mse <= {THEOREM_9}", B="mse <= 64*rate"),
]

corollary = result.statement(
    "high_probability",
    "P(mse <~ rate) >= 1 - delta",
    line=619,
    where="Corollary 11",
    bound=rate,
    constant=64,
    note="The slides give no proof. This one puts Lemma 10 into the last line of the proof of Theorem 9.",
    proof=BY_THEOREM_9,
)
corollary.yields(64, BY_THEOREM_9)

corollary.sharper(
    "high_probability_sharp",
    constant=12,
    proof=[use("lemma_10.log_form", n="d"), use("theorem_09.tail_by_estimate", s="2/3", t="12*rate")],
)
corollary.false_below("7.99", rare_switch())

needs_the_model(corollary)
corollary.needs("k <= d/2", one_row(k=100))
corollary.needs(POSITIVE_K, one_row(k=0, theta=[0, 0], theta_hat=[0, 0]))
corollary.needs(LEVEL, one_row(delta=0))
corollary.does_not_need(POSITIVE_SIGMA, proof=by_sign_of_sigma("high_probability_sharp", "12*rate"), constant=12)
