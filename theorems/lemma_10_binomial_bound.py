"""Lemma 10: there are at most (en/k)^k ways to pick k things out of n.

It is true. So a union bound over all supports of size k costs about k·log(n/k) in the exponent.

>>> result["bound"].bound
(E*n/k)**k
>>> result["bound"].evaluate(n=10, k=3).held
True
"""

from sympy import E as e

from certify import Result

from ._model import SLIDES, k, n

bound = (e * n / k) ** k

result = Result(
    "lemma_10",
    "A bound on binomial coefficients",
    document=SLIDES,
    let=["n: dimension", "k: integer", {"bound": bound}],
    given=["1 <= k", "k <= n"],
)

result.heading("Lemma 10")
lemma = result.statement("bound", "binomial(n, k) <= bound", bound=bound, line=607)

result.heading("Proof of Lemma 10")
result.apart("1 <= k").step("compound_interest", "(1 + 1/k)^k <= e", line=611)
