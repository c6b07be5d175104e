"""Outlines, supporting claims and witnesses for `lemma_10_binomial_bound.py`."""

from certify import Witness, case, have, induction, use

from ..lemma_10_binomial_bound import lemma, result

result["bound"].by(use("log_form"), use("exp_monotone", a="log(binomial(n, k))", b="k*log(e*n/k)"))


# The induction that the slides leave to the reader, in logarithms.
result.check(
    "log_form",
    "log(binomial(n, k)) <= k*log(e*n/k)",
    proof=[
        have("binomial(n, 1) == n", use("binomial_step", m="n", k="0"), use("binomial_edge", m="n", k="0")),
        induction(
            "k",
            "1",
            have("k*log(1 + 1/k) <= 1", use("compound_interest")),
            have("log(k + 1) == log(k) + log(1 + 1/k)", use("log_product", a="k", b="1 + 1/k", c="k + 1")),
            have("(k + 1)*binomial(n, k + 1) <= n*binomial(n, k)", use("binomial_step", m="n")),
            use("log_monotone", a="(k + 1)*binomial(n, k + 1)", b="n*binomial(n, k)"),
        ),
    ],
)

lemma.needs("1 <= k", Witness(n=1, k=-1), name="positive_k")
lemma.does_not_need("k <= n", proof=[case("k <= n", use("bound")), use("binomial_outside", m="n")], name="small_k")
