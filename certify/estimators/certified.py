"""Solving a fit together with the evidence that the kernel asks for."""

from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq, fmpz, fmpz_mat

from certify.estimators.active_set import has_time, interruptions, minimise, nonnegative_least_squares
from certify.estimators.normal_equations import moved, null_vector, shortest_solution
from certify.estimators.pruning import Tree, select
from certify.estimators.rounding import in_floats, pseudoinverse, rational
from certify.kernel.optimality.convex import lower_bound, tight_columns
from certify.kernel.optimality.loss import GramLoss, Loss, Sparse, norm1, sign
from certify.kernel.optimality.problem import Problem

# Exact steps to try before loading the compiled solver, which takes longer than they do.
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


def solve(problem: Problem, deadline: float, hint: Sparse | None = None, *, ties: bool = True) -> Solution:
    """`hint` is a feasible point for a subset search to beat. `ties` asks whether the solution is unique."""
    loss = problem.loss
    if problem.is_selection:
        found = select(loss, problem.most_columns, problem.l0_penalty, deadline, ties=ties, hint=list(hint or ()))
        return Solution(found.theta, found.lower, found.unique, found.another, tree=found.tree)
    weights = None
    if problem.estimator != "least_squares":
        patience = _PATIENCE if loss.d * loss.bits < 100_000 else 0
        theta = minimise(loss, problem.l1_penalty, problem.radius, deadline=deadline, patience=patience)
    else:
        theta, weights = _least_squares(loss, deadline)
    solution = Solution(theta, lower_bound(problem, theta), weights=weights)
    if ties and solution.lower == problem.objective(theta):
        with suppress(*interruptions(deadline)):
            return _with_uniqueness(problem, solution, deadline)
    return solution


def _least_squares(loss: Loss, deadline: float) -> tuple[Sparse, Sparse | None]:
    """Exact if time allows, and otherwise from floats."""
    if has_time(loss, min(loss.d, loss.n) * (2 if loss.d > loss.n else 1), deadline):
        with suppress(*interruptions(deadline)):
            return shortest_solution(loss)
    X, y, x_shift, y_shift = in_floats(loss)
    unit = fmpq(2) ** (y_shift - x_shift)
    return {j: rational(t) * unit for j, t in enumerate((pseudoinverse(X) @ y).tolist()) if t}, None


def _with_uniqueness(problem: Problem, solution: Solution, deadline: float) -> Solution:
    loss, theta, radius = problem.loss, solution.theta, problem.radius
    if radius == 0:
        return replace(solution, unique=True)
    tight = tight_columns(problem, theta)
    if tight is not None:
        return _by_separation(loss, solution, [(j, s) for j, s in tight.items() if j not in theta], 0, deadline)
    null = null_vector(loss, range(loss.d))
    if null is None:
        return replace(solution, unique=True)
    if radius is None or norm1(theta) < radius:
        step = fmpq(1) if radius is None else (radius - norm1(theta)) / norm1(null)
        return replace(solution, unique=False, another=moved(theta, null, step))
    entering = [(j, s) for j in range(loss.d) if j not in theta for s in (1, -1)]
    return _by_separation(loss, solution, [*entering, (0, 0)], 1, deadline)


def _by_separation(
    loss: Loss, solution: Solution, entering: list[tuple[int, int]], lift: int, deadline: float
) -> Solution:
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
        return solution
    columns = [j for j, *_ in generators]
    weight = fmpz(1) << loss.bits  # The two new rows are about as long as the columns.
    generators.append((0, 0, 0, 1))  # The target: a whole mixture with no effect.
    gram = loss.block([*columns, 0], [*columns, 0]).tolist()
    lifted = [
        [s * r * entry + weight * (a * b + p * q) for (_, r, b, q), entry in zip(generators, row, strict=True)]
        for (_, s, a, p), row in zip(generators, gram, strict=True)
    ]
    auxiliary = GramLoss(fmpz_mat(lifted), fmpz(1), len(lifted))
    mixture = nonnegative_least_squares(auxiliary, deadline)
    if mixture is None:
        return solution
    direction: Sparse = {}
    for index, amount in mixture.items():
        direction = moved(direction, {generators[index][0]: fmpq(generators[index][1])}, amount)
    if auxiliary.value(mixture) == 0:
        step = min((abs(t / direction[j]) for j, t in theta.items() if j in direction), default=fmpq(1))
        return replace(solution, unique=False, another=moved(theta, direction, step))
    return replace(solution, unique=True, separator=moved({}, direction, fmpq(-1 if lift else 1)))
