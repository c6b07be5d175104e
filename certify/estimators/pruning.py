"""Exact best subset and BIC by branch and bound. The search leaves behind the tree that certifies it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from flint import fmpq

from certify.estimators.stepwise import good_support
from certify.kernel.errors import Rejected
from certify.kernel.optimality.branches import Branch, Selection
from certify.kernel.optimality.budget import MAX_STEPS, Budget
from certify.kernel.optimality.listing import listing_steps
from certify.kernel.optimality.loss import Loss, Sparse

# With this many more columns than rows, no branching brings the loss bounds into play.
_HOPELESSLY_WIDE = 12


@dataclass(frozen=True)
class Selected:
    theta: Sparse
    value: fmpq
    lower: fmpq
    # In preorder: a column to split on, the part that uses it first, or the name of a leaf's bound.
    tree: list[int | str]
    unique: bool | None
    another: Sparse | None


class _Clock(Budget):
    def __init__(self, steps: int, deadline: float) -> None:
        super().__init__(steps)
        self.deadline = deadline

    def spend(self, steps: int) -> None:
        super().spend(steps)
        if time.monotonic() > self.deadline:
            raise TimeoutError


def select(loss: Loss, k: int, penalty: fmpq, deadline: float = math.inf, *, ties: bool = True) -> Selected:
    """Minimise loss(t) + penalty·|t|₀ over |t|₀ ≤ k, and with `ties` look for a second minimiser.

    Past the checker's limit or the deadline, `lower` is below `value`.
    """
    # The rest of the limit pays for the leaves that close an unfinished tree.
    clock = _Clock(MAX_STEPS * 9 // 10, math.inf)
    search = _Search(Selection(loss, min(k, loss.d), penalty, clock), ties)
    search.start(deadline)
    clock.deadline = deadline
    first = search.theta
    found = search.run()
    if found.unique and found.theta != first and search.has_room():
        # The lists made before this fit was found passed over dependent supports, which now could tie.
        return search.run()
    return found


class _Search:
    def __init__(self, problem: Selection, ties: bool) -> None:
        self.problem, self.ties = problem, ties
        self.theta: Sparse = {}
        self.value = fmpq(problem.loss.c, problem.loss.divisor)
        self.another: Sparse | None = None
        self.lowest_open: fmpq | None = None

    def start(self, deadline: float) -> None:
        problem, d = self.problem, self.problem.loss.d
        support = good_support(problem, 1 if d <= 12 else 40, deadline)
        self._offer(problem.loss.regress(support), support)
        if self.ties and not problem.penalty and problem.k >= problem.loss.n - 1:
            # So many columns fit perfectly whichever they are.
            for columns in (range(problem.k), range(d - problem.k, d)):
                self._offer(problem.loss.regress(columns), columns)

    def run(self) -> Selected:
        problem = self.problem
        tree: list[int | str] = []
        pending = [Branch(problem, (), tuple(range(problem.loss.d)))]
        try:
            while pending:
                step = self._decide(pending[-1])
                parts = pending[-1].split(step)[::-1] if isinstance(step, int) else ()
                pending[-1:], tree[len(tree) :] = parts, [step]
        except (Rejected, TimeoutError):
            tree += [self._leave_open(branch) for branch in reversed(pending)]
        lower = self.value if self.lowest_open is None else min(self.value, self.lowest_open)
        settled = self.ties and (self.lowest_open is None or self.lowest_open > self.value)
        unique = False if self.another is not None and lower == self.value else (True if settled else None)
        return Selected(
            self.theta, self.value, lower, tree, unique, self.another if unique is False else None
        )

    def _leave_open(self, branch: Branch) -> str:
        leaf = "drop" if branch.has_cheap_span() else "size"
        bound = branch.drop_bound() if leaf == "drop" else branch.size_bound()
        self.lowest_open = bound if self.lowest_open is None else min(self.lowest_open, bound)
        return leaf

    def _offer(self, fitted: tuple[fmpq, dict[int, fmpq]], columns: Sequence[int]) -> None:
        least, theta = fitted
        problem = self.problem
        value = least + problem.penalty * len(theta)
        if len(theta) > problem.k or value > self.value:
            return
        if value < self.value:
            self.theta, self.value, self.another = theta, value, None
        if theta != self.theta:
            self.another = theta
        elif self._wants_ties() and not problem.penalty and len(columns) <= problem.k:
            self.another = shifted_along_null_space(problem.loss, theta, columns)

    def _wants_ties(self) -> bool:
        return self.ties and self.another is None

    def has_room(self) -> bool:
        """Whether one more column would cost nothing."""
        return not self.problem.penalty and len(self.theta) < self.problem.k

    def _prunes(self, bound: fmpq) -> bool:
        return bound > self.value if self._wants_ties() else bound >= self.value

    def _decide(self, branch: Branch) -> int | str:
        """A leaf that settles the branch, or the column on which to split it."""
        problem = self.problem
        if self._prunes(branch.size_bound()):
            return "size"
        if not branch.free or (not problem.penalty and len(branch.columns) <= problem.k):
            self._offer(problem.regress(branch.columns), branch.columns)
            return "exact"
        if not problem.penalty and self._listing_steps(branch) < len(branch.columns) ** 3:
            return self._list(branch)
        if self._prunes(branch.drop_bound()):
            return "drop"
        if self._settled_by_a_tie(branch):
            return "exact"
        steps = self._listing_steps(branch)
        if steps < min(problem.budget.left, self._branching_steps(branch)):
            return self._list(branch)
        if len(branch.columns) > problem.loss.n + _HOPELESSLY_WIDE:
            return self._leave_open(branch)
        span = branch.span
        if span is None:
            return next((j for j in branch.free if j in self.theta), branch.free[0])
        involved = [j for j in branch.free if j in span.involved]
        column = max(branch.free, key=lambda j: span.rises.get(j, fmpq(0)))
        decisive = self._prunes((span.rss + span.rises.get(column, 0)) / problem.loss.divisor)
        return involved[0] if involved and not decisive else column

    def _settled_by_a_tie(self, branch: Branch) -> bool:
        """Balls cannot show that the best fit so far is as good as the fit on all the branch's columns."""
        problem = self.problem
        if problem.penalty or not set(self.theta) <= set(branch.columns):
            return False
        correlations, _ = problem.loss.correlations(self.theta)
        if any(correlations[j] for j in branch.columns):
            return False
        if self._wants_ties() and not problem.independent(branch.columns):
            return False
        problem.charge(len(branch.columns))
        return True

    def _list(self, branch: Branch) -> str:
        for support in branch.rivals(self.value, dependent_too=self._wants_ties() and self.has_room()):
            self._offer(self.problem.regress(support), support)
            if self._prunes(branch.size_bound()):
                return "size"
        return "list"

    def _listing_steps(self, branch: Branch) -> int:
        return sum(listing_steps(len(branch.forced), len(branch.free), m) for m in branch.sizes(self.value))

    def _branching_steps(self, branch: Branch) -> float:
        """A rough cost of splitting: a path ends once it has dropped, or forced, enough columns."""
        span, problem = branch.span, self.problem
        if span is None:
            return math.inf
        slack = (self.value - branch.size_bound()) * problem.loss.divisor - span.rss
        rises = sorted((span.rises.get(j, fmpq(0)) for j in branch.free), reverse=True)
        drops = next((i for i, total in enumerate(accumulate(rises)) if total > slack), len(rises))
        forces = len(branch.sizes(self.value)) if problem.penalty else problem.k - len(branch.forced)
        return math.comb(drops + forces, forces) * (1500 + span.table.nrows() ** 2)


def shifted_along_null_space(loss: Loss, theta: Sparse, columns: Sequence[int]) -> Sparse | None:
    """Another vector on the columns with the same fitted values, if they are dependent."""
    if loss.independent(columns):
        return None
    null, _ = loss.block(columns, columns).nullspace()
    moved = {j: theta.get(j, fmpq(0)) + null[i, 0] for i, j in enumerate(columns)}
    return {j: value for j, value in moved.items() if value}
