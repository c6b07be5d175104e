"""Least squares over a symmetric convex set K: the error is bounded by how far the noise reaches into XK.

K may be unbounded, and the suprema then infinite. So each line speaks of an arbitrary upper bound b on a supremum,
which says the same in the extended reals.
"""

from certify import Result, Witness, at, choose, fix, have, obtain, suppose, use

from ._model import LINEAR_MODEL

SYMMETRIC = "all(K(-x) for x in vector(d) if K(x))"
CONVEX = "all(K(w*x + (1 - w)*y) for x in vector(d) for y in vector(d) for w in real if K(x) and K(y) and 0 <= w <= 1)"
ESTIMATOR = "minimises(theta_hat, norm2(Y - X @ t)^2 for t in vector(d) if K(t))"

result = Result(
    "constrained_least_squares",
    "Constrained least squares",
    document="slides",
    let=[
        *LINEAR_MODEL,
        "K: property(vector(d))",
        "u: vector(d)",
        "in_difference(t) = any(t == x - y for x in vector(d) for y in vector(d) if K(x) and K(y))",
        "in_double(t) = any(t == 2*x for x in vector(d) if K(x))",
        "in_image(v) = any(v == X @ x for x in vector(d) if K(x))",
        "bounds_difference = all(2*dot(eps, X @ t) <= b for t in vector(d) if in_difference(t))",
        "bounds_image = all(4*dot(eps, v) <= b for v in vector(n) if in_image(v))",
    ],
    instance=Witness(
        n=1, d=1, X=[[1]], K="(-1 <= t[1] <= 1 for t in vector(1))", theta=[1], eps=[-1], theta_hat=[0], u=[1], b=4
    ),
)
fitted, shaped = result.assuming("K(theta)", ESTIMATOR), result.assuming(SYMMETRIC, CONVEX)
WHERE = "Constrained least squares"
BY_UPPER_BOUNDS = "The supremum may be infinite, so it is described by its upper bounds b."

fitted.remark(
    "basic_inequality",
    "norm2(X @ theta_hat - X @ theta)^2 <= 2*dot(eps, X @ Delta)",
    line=379,
    where=WHERE,
    proof=[at("", "theta")],
)
fitted.remark(
    "sup_out",
    "implies(bounds_difference, 2*dot(eps, X @ Delta) <= b)",
    line=379,
    where=WHERE,
    note=BY_UPPER_BOUNDS,
    proof=[
        have("in_difference(Delta)", choose("theta_hat"), choose("theta")),
        suppose("bounds_difference"),
        at("bounds_difference", "Delta"),
    ],
)
shaped.remark(
    "difference_is_double",
    "iff(in_difference(u), in_double(u))",
    line=381,
    where=WHERE,
    proof=[
        have(
            "implies(in_difference(u), in_double(u))",
            suppose("in_difference(u)"),
            obtain("x", "in_difference(u)"),
            obtain("y"),
            at(SYMMETRIC, "y"),
            at(CONVEX, "x", "-y", "1/2"),
            choose("(x - y)/2"),
        ),
        have(
            "implies(in_double(u), in_difference(u))",
            suppose("in_double(u)"),
            obtain("x", "in_double(u)"),
            at(SYMMETRIC, "x"),
            choose("x"),
            choose("-x"),
        ),
    ],
)
shaped.remark(
    "size_of_image",
    "iff(bounds_difference, bounds_image)",
    line=383,
    where=WHERE,
    note=BY_UPPER_BOUNDS,
    proof=[
        have(
            "implies(bounds_difference, bounds_image)",
            suppose("bounds_difference"),
            fix("v"),
            obtain("x", "in_image(v)"),
            at(SYMMETRIC, "x"),
            have("in_difference(2*x)", choose("x"), choose("-x")),
            at("bounds_difference", "2*x"),
        ),
        have(
            "implies(bounds_image, bounds_difference)",
            suppose("bounds_image"),
            fix("t"),
            use("difference_is_double", u="t"),
            obtain("x", "in_double(t)"),
            have("in_image(X @ x)", choose("x")),
            at("bounds_image", "X @ x"),
        ),
    ],
)
