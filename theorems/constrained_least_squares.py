"""Least squares over a symmetric convex set K: the error is bounded by how far the noise reaches into XK.

The bounds are true. The estimator that they speak of need not exist, since K need not be closed.

>>> result["fitting_as_well_is_enough"].evaluate(X=[[1]], theta=[1], eps=[-1], theta_hat=[0]).held
True
"""

from certify import Result, implied, reformulated, slip

from ._model import LINEAR_MODEL, SLIDES

result = Result(
    "constrained_least_squares",
    "Constrained least squares",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta
        "K: property(vector(d))",  # K(t) says that t is in K
        "u: vector(d)",
        "loss(t) = norm2(Y - X @ t)^2",
        "in_difference(t) = any(t == x - y for x in vector(d) for y in vector(d) if K(x) and K(y))",  # t ∈ K − K
        "in_double(t) = any(t == 2*x for x in vector(d) if K(x))",  # t ∈ 2K
        "in_image(v) = any(v == X @ x for x in vector(d) if K(x))",  # v ∈ XK
        "bounds_difference = all(2*dot(eps, X @ t) <= b for t in vector(d) if in_difference(t))",
        "bounds_image = all(4*dot(eps, v) <= b for v in vector(n) if in_image(v))",
    ],
)
SYMMETRIC = "all(K(-x) for x in vector(d) if K(x))"
CONVEX = reformulated(
    "all(K(w*x + (1 - w)*y) for x in vector(d) for y in vector(d) for w in real if K(x) and K(y) and 0 <= w <= 1)",
    "Convexity is spelt out by its definition.",
)
shaped = result.assuming(SYMMETRIC, CONVEX)
fitted = result.assuming("K(theta)", "minimises(theta_hat, loss(t) for t in vector(d) if K(t))")

result.heading("Constrained least squares")
shaped.remark(
    "estimator_exists",
    implied(
        "any(K(x) and all(loss(x) <= loss(t) for t in vector(d) if K(t)) for x in vector(d))",
        "The estimator is defined as a member of the arg min, which takes for granted that there is one.",
    ),
    given=["K(theta)"],
    line=375,
    fails=slip("A convex set need not be closed. Over the interval (−1, 1), no point is nearest to 2."),
).repair(
    "any(K(x) and loss(x) <= loss(theta) and all(loss(x) <= loss(t) + gap for t in vector(d) if K(t))"
    " for x in vector(d))",
    context=result.assuming("K(theta)", added=["gap > 0"]),
    note="Some point of K comes as near to the least loss as one likes and fits as well as θ*, which is enough.",
)

BY_UPPER_BOUNDS = "The supremum may be infinite, so it is described by its upper bounds b."
fitted.remark("basic_inequality", "norm2(X @ theta_hat - X @ theta)^2 <= 2*dot(eps, X @ Delta)", line=379)
fitted.remark(
    "sup_out", reformulated("implies(bounds_difference, 2*dot(eps, X @ Delta) <= b)", BY_UPPER_BOUNDS), line=379
)
shaped.remark(
    "difference_is_double",
    reformulated("iff(in_difference(u), in_double(u))", "K − K = 2K is written member by member."),
    line=381,
)
shaped.remark("size_of_image", reformulated("iff(bounds_difference, bounds_image)", BY_UPPER_BOUNDS), line=383)
