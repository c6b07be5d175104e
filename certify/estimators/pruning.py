"""Exact best subset and BIC by branch and bound. The search leaves behind the tree that certifies it."""

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, takewhile

from flint import fmpq

from certify.estimators.normal_equations import moved, null_vector
from certify.estimators.stepwise import good_support
from certify.kernel.meter import Budget, OutOfBudget, seconds_left
from certify.kernel.optimality.branches import Branch, Selection
from certify.kernel.optimality.listing import listing_steps
from certify.kernel.optimality.loss import Loss, Sparse
from certify.kernel.optimality.reading import MAX_STEPS
from certify.kernel.rationals import round_to_digits

# With this many more columns than rows, no branching brings the loss bounds into play.
_HOPELESSLY_WIDE = 12
# Of p possible paths in a tree, about p to this power are not cut short.
_SURVIVAL = 1 / 3
_STEPS = MAX_STEPS * 9 // 10
_OUTLINE_STEPS = 2_000_000
# In preorder: a column to split on, with the part that uses it first, or the name of a leaf's bound.
Tree = list[int | str]


class SubsetSearch:
    """Minimise loss(t) + penalty·|t|₀ over |t|₀ ≤ k, and with `ties` look for a second minimiser."""

    def __init__(self, loss: Loss, k: int, penalty: fmpq, ties: bool) -> None:
        self.problem, self.ties = Selection(loss, min(k, loss.d), penalty, Budget(_STEPS)), ties
        self.theta: Sparse = {}
        self.value = fmpq(loss.c, loss.divisor)
        self.another: Sparse | None = None
        self.root = Branch(self.problem, (), tuple(range(loss.d)))

    def complete(self, hint: Sequence[int] = ()) -> Tree:
        """The tree that shows `theta` to be optimal. Raises OutOfBudget past the checker's limit."""
        self._start(hint)
        first, tree = self.theta, self._run()
        # The lists made before this fit was found passed over dependent supports.
        return self._run() if self.theta != first and self.needs_dependent_supports() else tree

    def _start(self, hint: Sequence[int]) -> None:
        problem, d = self.problem, self.problem.loss.d
        for support in (good_support(problem, 1 if d <= 12 else 40), hint):
            if support:
                self._offer(problem.loss.regress(support), support)
        if self.ties and not problem.penalty and problem.k >= problem.loss.n - 1:
            # So many columns fit perfectly whichever they are.
            size = min(problem.k, problem.loss.n + 1)
            for columns in (range(size), range(d - size, d)):
                self._offer(problem.loss.regress(columns), columns)

    def _run(self) -> Tree:
        tree: Tree = []
        pending = [self.root]
        while pending:
            branch = pending.pop()
            tree.append(step := self._decide(branch))
            if isinstance(step, int):
                pending += reversed(branch.split(step))
        return tree

    def outline(self) -> tuple[Tree, fmpq]:
        """A small tree, quick to check, and the lower bound that it gives."""
        problem, root = self.problem, self.root
        problem.budget.spent = 0
        if self.value == 0:
            return ["size"], self.value
        affordable = problem.loss.elimination_steps(problem.loss.d) < problem.budget.left
        if not problem.penalty and affordable and self._fits_all_of(root):
            return ["exact"], self.value
        if vars(root).get("span") is not None:
            return self._weakest_first()
        if problem.penalty and problem.loss.d > problem.loss.n:
            # Each support that is too large to list pays at least this much in penalties.
            steps = _OUTLINE_STEPS * (10 if seconds_left() > 10 else 1)
            totals = accumulate(listing_steps(0, problem.loss.d, size) for size in range(problem.k + 1))
            sizes = sum(1 for _ in takewhile(lambda total: total < steps, totals))
            level = min(self.value, problem.penalty * sizes * fmpq(999_999, 10**6))
            with suppress(OutOfBudget):
                for support in root.rivals(level, dependent_too=False):
                    self._offer(problem.regress(support), support)
                return ["list"], min(level, self.value)
        return ["size"], fmpq(0)

    def _weakest_first(self) -> tuple[Tree, fmpq]:
        """Split the branch with the lowest bound, again and again. Paths sort into preorder."""
        budget = self.problem.budget
        stop = budget.left - _OUTLINE_STEPS
        steps: dict[tuple[int, ...], int | str] = {(): "drop"}
        leaves: list[tuple[fmpq, tuple[int, ...], Branch]] = [(self.root.drop_bound(), (), self.root)]
        with suppress(OutOfBudget):
            while budget.left > stop and leaves[0][0] < self.value and leaves[0][2].free:
                _, path, branch = leaves[0]
                column = self._column(branch)
                parts = [(part.drop_bound(), (*path, i), part) for i, part in enumerate(branch.split(column))]
                heapq.heapreplace(leaves, parts[0])
                heapq.heappush(leaves, parts[1])
                steps |= {path: column, (*path, 0): "drop", (*path, 1): "drop"}
        # Rounded down, so that the bound does not rest on the last bits of a ball.
        lower = min(round_to_digits(leaves[0][0], 20, "down"), self.value)
        return [steps[path] for path in sorted(steps)], lower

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
            null = null_vector(problem.loss, columns)
            self.another = null and moved(theta, null, fmpq(1))

    def _wants_ties(self) -> bool:
        return self.ties and self.another is None

    def needs_dependent_supports(self) -> bool:
        """A dependent support can hide a tie only if one more column would cost nothing."""
        return self._wants_ties() and not self.problem.penalty and len(self.theta) < self.problem.k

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
        if not problem.penalty and self._listing_steps(branch) < min(
            problem.budget.left, problem.loss.elimination_steps(len(branch.columns))
        ):
            return self._list(branch)
        if self._prunes(branch.drop_bound()):
            return "drop"
        if self._settled_by_a_tie(branch):
            return "exact"
        steps = self._listing_steps(branch)
        if steps < min(problem.budget.left, self._branching_steps(branch)):
            return self._list(branch)
        if len(branch.columns) > problem.loss.n + _HOPELESSLY_WIDE:
            raise OutOfBudget
        return self._column(branch)

    def _column(self, branch: Branch) -> int:
        span, problem = branch.span, self.problem
        if span is None:
            return next((j for j in branch.free if j in self.theta), branch.free[0])
        involved = [j for j in branch.free if j in span.involved]
        column = max(branch.free, key=lambda j: span.rises.get(j, fmpq(0)))
        decisive = self._prunes((span.rss + span.rises.get(column, 0)) / problem.loss.divisor)
        return involved[0] if involved and not decisive else column

    def _settled_by_a_tie(self, branch: Branch) -> bool:
        """Balls cannot show that the best fit so far is as good as the fit on all the branch's columns."""
        problem = self.problem
        if problem.penalty or not self._fits_all_of(branch):
            return False
        if self._wants_ties() and not problem.independent(branch.columns):
            return False
        problem.charge(len(branch.columns))
        return True

    def _fits_all_of(self, branch: Branch) -> bool:
        if not set(self.theta) <= set(branch.columns):
            return False
        correlations, _ = self.problem.loss.correlations(self.theta)
        return not any(correlations[j] for j in branch.columns)

    def _list(self, branch: Branch) -> str:
        for support in branch.rivals(self.value, dependent_too=self.needs_dependent_supports()):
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
        paths = min(math.comb(drops + forces, forces), MAX_STEPS**2)
        return float(paths**_SURVIVAL * (1500 + span.table.nrows() ** 2))
