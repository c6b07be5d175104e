"""What it costs to compute the BIC estimator of Definition 15 by trying every support: of the order d³·2^d.

The count is right. One minimum on the way is only an infimum.

>>> result["cost_at_most"].bound
2**d*d**3
>>> result["supports_of_one_size"].evaluate(d=5, k=2).held
True
"""

from certify import Result, implied, reformulated, slip

from ._model import SLIDES, d

order = d**3 * 2**d

result = Result(
    "bic_cost",
    "The cost of BIC",
    document=SLIDES,
    let=[
        "X: matrix(n, d)",
        "Y: vector(n)",
        "k: integer",
        "tau: real",
        "loss(t) = norm2(Y - X @ t)^2/n",
        "objective(t) = loss(t) + tau^2*norm0(t)",
        "refit(T) = norm2(Y - proj(X[:, T]) @ Y)^2/n",  # the loss of least squares on the columns in T
        "cost = sum(binomial(d, j)*j^3 for j in index(d))",
        {"order": order},
    ],
)
sized = result.assuming("0 <= k <= d")

result.heading("The cost of BIC")
result.editorial(1009, "Both sentences of Definition 15 have lost the words after “in”, which should name the model.")
result.cited(
    "np_hard", "Computing the BIC estimator is NP-hard, and nothing much faster than brute force is known.", line=1033
)
COUNTED = "The count is written as a sum over the supports."
result.remark("patterns", reformulated("sum(1 for T in subset(d)) == 2^d", COUNTED), line=1033)
result.remark(
    "by_size",
    reformulated(
        "min(objective(t) for t in vector(d))"
        " == min(min(objective(t) for t in vector(d) if norm0(t) == m) for m in integer if 0 <= m <= d)",
        "The inner minimum is read as an infimum, and as covering the penalty too.",
    ),
    line=1035,
)
sized.remark(
    "minimum_exists",
    implied(
        "any(norm0(b) == k and all(loss(b) <= loss(t) for t in vector(d) if norm0(t) == k) for b in vector(d))",
        "The line writes a minimum over the vectors with exactly k nonzero entries.",
    ),
    line=1035,
    fails=slip("For Y = 0 and X = I the loss comes near 0 and never reaches it. The condition should be ‖θ‖₀ ≤ k."),
).repair("any(norm0(b) <= k and all(loss(b) <= loss(t) for t in vector(d) if norm0(t) <= k) for b in vector(d))")
sized.remark(
    "supports_of_one_size",
    reformulated("sum(1 for T in subset(d) if card(T) == k) == binomial(d, k)", COUNTED),
    line=1037,
)
sized.remark(
    "fits_suffice",
    implied(
        "min(loss(t) for t in vector(d) if norm0(t) == k) == min(refit(T) for T in subset(d) if card(T) == k)",
        "The slides say that one least squares fit for each support gives the left side, which is read as an infimum.",
    ),
    line=1037,
)
result.cited("one_fit", "One least squares fit on k columns costs O(k³), for inverting a matrix.", line=1037)
THETA = "Θ is written as two bounds. The term for k = 0 is zero, and the factor C plays no part."
result.remark("cost_at_most", reformulated("cost <~ order", THETA), bound=order, constant=1, line=1039)
result.remark("cost_at_least", reformulated("order <~ cost", THETA), constant=534, line=1039)
