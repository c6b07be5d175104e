"""Duality and uniqueness for least squares, the Lasso and the ℓ₁ ball."""

from collections.abc import Sequence

from flint import fmpq

from certify.kernel import datasets
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import Loss, Sparse, dot, norm1, sign


def lower_bound(criterion: Criterion, theta: Sparse) -> fmpq:
    """The dual bound from θ's residual. It equals θ's objective exactly when θ meets the KKT conditions."""
    numerators, denominator = criterion.loss.correlations(theta)
    largest = fmpq(max(map(abs, numerators)), denominator)
    least = criterion.loss.value(theta)
    if largest == 0:
        return least
    aligned = dot(theta, [numerators[j] for j in theta]) / denominator
    if criterion.radius is not None:
        return max(least + 2 * aligned - 2 * criterion.radius * largest, fmpq(0))
    # For u = shrink·residual, |Xᵀu|∞/n ≤ τ, so every objective is at least (2u·y - |u|²)/n.
    shrink = min(criterion.l1_penalty / largest, fmpq(1))
    return max(2 * shrink * (least + aligned) - shrink**2 * least, fmpq(0))


def tight_columns(criterion: Criterion, theta: Sparse) -> dict[int, int] | None:
    """For an optimal θ, the columns that a minimiser may use, and with which signs; None if any, with any.

    All minimisers share θ's fitted values, and so its correlations.
    """
    numerators, denominator = criterion.loss.correlations(theta)
    level = criterion.l1_penalty * denominator if criterion.radius is None else max(map(abs, numerators))
    return {j: sign(c) for j, c in enumerate(numerators) if abs(c) == level} if level else None


def independent(loss: Loss, columns: Sequence[int], budget: Budget) -> bool:
    """Full rank modulo a prime settles it at once."""
    if len(columns) > loss.n:
        return False
    budget.spend(len(columns) ** 2 * (len(columns) + 1000) // 200)
    if datasets.modulo_a_prime(loss.spanning(columns)).rank() == len(columns):
        return True
    budget.spend(loss.elimination_steps(len(columns)))
    return loss.independent(columns)


def check_unique(criterion: Criterion, theta: Sparse, separator: Sparse, budget: Budget) -> None:
    """Check that an optimal θ is the only minimiser.

    Another would be θ + h with Xh = 0, and so h·Gv = 0 for the separator v. The signs of Gv rule out an
    h that leaves the support, and independence rules out one that stays on it.
    """
    loss = criterion.loss
    if criterion.radius == 0:
        return
    tight = tight_columns(criterion, theta)
    if tight is None and not separator:
        if not independent(loss, range(loss.d), budget):
            raise Rejected("the columns are dependent")
        return
    if not independent(loss, list(theta), budget):
        raise Rejected("the columns in the support are dependent")
    image, _ = loss.times(separator)
    if tight is not None:
        separates = all(image[j] == 0 if j in theta else image[j] * s > 0 for j, s in tight.items())
    else:
        # θ is on the sphere, and Gv is a strict subgradient there: any such h would leave the ball.
        height = max(map(abs, image))
        separates = (
            norm1(theta) == criterion.radius
            and height > 0
            and all(z == height * sign(theta[j]) if j in theta else abs(z) < height for j, z in enumerate(image))
        )
    if not separates:
        raise Rejected("the separator does not rule out a second minimiser")
