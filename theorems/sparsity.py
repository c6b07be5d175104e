"""The ℓ₀ "norm" counts a vector's nonzero entries. It is the limit of the ℓ_q norm's q-th power as q falls to 0.

>>> result["support_size"].evaluate(theta=[3, 0, -1]).held
True
"""

from certify import Result, reformulated

from ._model import SLIDES

result = Result(
    "sparsity",
    "The ℓ₀ norm",
    document=SLIDES,
    let=["theta: vector(d)", "power_sum(q) = sum(abs(theta[j])^q for j in index(d))"],
)

result.heading("ℓ₀ constrained least squares")
result.remark(
    "support_size",
    "sum(ind(theta[j] != 0) for j in index(d)) == card({j for j in index(d) if theta[j] != 0})",
    line=479,
)
result.remark(
    "limit",
    reformulated(
        "all(any(all(abs(power_sum(q) - norm0(theta)) <= gap for q in real if 0 < q <= small)"
        " for small in real if small > 0) for gap in real if gap > 0)",
        "The limit as q falls to 0 is spelt out by its definition.",
    ),
    line=481,
)
