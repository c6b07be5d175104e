"""Solving a fit together with the evidence that the kernel asks for."""

from dataclasses import dataclass, replace

from flint import fmpq, fmpz, fmpz_mat

from certify.estimators.active_set import approach, nonnegative_least_squares
from certify.estimators.normal_equations import moved, null_vector, shortest_solution
from certify.estimators.pruning import SubsetSearch, Tree
from certify.estimators.rounding import in_floats, pseudoinverse, rational_vector
from certify.estimators.stopping import Timeout
from certify.kernel.meter import OutOfBudget
from certify.kernel.optimality.convex import lower_bound, tight_columns
from certify.kernel.optimality.criterion import Criterion
from certify.kernel.optimality.loss import GramLoss, Loss, Sparse, norm1, sign

_PATIENCE = 50
_MOST_GENERATORS = 2_000


@dataclass(frozen=True)
class Solution:
    theta: Sparse
    lower: fmpq
    unique: bool | None = None
    another: Sparse | None = None
    separator: Sparse | None = None
    weights: Sparse | None = None
    tree: Tree | None = None
    shortfall: str | None = None


def solve(
    criterion: Criterion, timeout: Timeout, hint: Sparse | None = None, *, ties: bool = True, patient: bool = False
) -> Solution:
    """`hint` is a feasible point for a subset search to beat. `ties` asks whether the solution is unique.

    If `patient`, exact steps are tried before the compiled solver is loaded, which takes longer than a few do.
    The search gets half of the time that is left, since checking what it finds can take as long.
    """
    if not criterion.is_selection:
        return _convex(criterion, timeout, ties, _PATIENCE * patient)
    search = SubsetSearch(criterion.loss, criterion.most_columns, criterion.l0_penalty, ties)
    with timeout.search(0.5) as ending:
        tree = search.complete(list(hint or ()))
    lower, unique = search.value, ties or None
    if ending.shortfall:
        with timeout.needed("bounding the optimum"):
            (tree, lower), unique = search.outline(), None
    if search.another is not None and lower == search.value:
        return Solution(search.theta, lower, False, search.another, tree=tree)
    return Solution(search.theta, lower, unique, tree=tree, shortfall=ending.shortfall)


def _convex(criterion: Criterion, timeout: Timeout, ties: bool, patience: int) -> Solution:
    loss, radius, solution = criterion.loss, criterion.radius, None
    theta: Sparse = {}
    with timeout.search(0.5) as ending:
        weights = None
        if criterion.estimator == "least_squares":
            theta, weights = shortest_solution(loss)
        else:
            for theta in approach(loss, criterion.l1_penalty, radius, patience):  # noqa: B007
                pass
        solution = Solution(theta, criterion.objective(theta), weights=weights)
        return _with_uniqueness(criterion, solution) if ties else solution
    if solution is None:
        if criterion.estimator == "least_squares":
            X, y, x_shift, y_shift = in_floats(loss)
            theta = rational_vector(pseudoinverse(X) @ y, y_shift - x_shift)
        theta = moved({}, theta, fmpq(1) if radius is None else radius / max(norm1(theta), radius))
        solution = Solution(theta, lower_bound(criterion, theta))
    return replace(solution, shortfall=ending.shortfall)


def _with_uniqueness(criterion: Criterion, solution: Solution) -> Solution:
    loss, theta, radius = criterion.loss, solution.theta, criterion.radius
    if radius == 0:
        return replace(solution, unique=True)
    tight = tight_columns(criterion, theta)
    if tight is not None:
        return _by_separation(loss, solution, [(j, s) for j, s in tight.items() if j not in theta], 0)
    null = null_vector(loss, range(loss.d))
    if null is None:
        return replace(solution, unique=True)
    if radius is None or norm1(theta) < radius:
        step = fmpq(1) if radius is None else (radius - norm1(theta)) / norm1(null)
        return replace(solution, unique=False, another=moved(theta, null, step))
    entering = [(j, s) for j in range(loss.d) if j not in theta for s in (1, -1)]
    return _by_separation(loss, solution, [*entering, (0, 0)], 1)


def _by_separation(loss: Loss, solution: Solution, entering: list[tuple[int, int]], lift: int) -> Solution:
    """Decide whether a mixture of the entering signed columns can be offset by the active ones.

    Nonnegative least squares finds the mixture, or else its residual separates. With `lift`, each column
    gets one more row for its effect on |t|₁, and the entering pair (0, 0) lets that norm fall.
    """
    theta = solution.theta
    if not entering:
        return replace(solution, unique=True)
    # Each generator is a column, its sign, its effect on the norm, and its part in the mixture.
    generators = [(j, s, lift * s * sign(t), 0) for j, t in theta.items() for s in (1, -1)]
    generators += [(j, s, lift, 1) for j, s in entering]
    if len(generators) > _MOST_GENERATORS:
        raise OutOfBudget
    columns = [j for j, *_ in generators]
    weight = fmpz(1) << loss.bits  # The two new rows are about as long as the columns.
    generators.append((0, 0, 0, 1))  # The target: a whole mixture with no effect.
    gram = loss.block([*columns, 0], [*columns, 0]).tolist()
    lifted = [
        [s * r * entry + weight * (a * b + p * q) for (_, r, b, q), entry in zip(generators, row, strict=True)]
        for (_, s, a, p), row in zip(generators, gram, strict=True)
    ]
    auxiliary = GramLoss(fmpz_mat(lifted), fmpz(1), len(lifted))
    mixture = nonnegative_least_squares(auxiliary)
    direction: Sparse = {}
    for index, amount in mixture.items():
        direction = moved(direction, {generators[index][0]: fmpq(generators[index][1])}, amount)
    if auxiliary.value(mixture) == 0:
        step = min((abs(t / direction[j]) for j, t in theta.items() if j in direction), default=fmpq(1))
        return replace(solution, unique=False, another=moved(theta, direction, step))
    return replace(solution, unique=True, separator=moved({}, direction, fmpq(-1 if lift else 1)))
