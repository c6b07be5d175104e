"""Branches of a pruning tree for min loss(t) + penalty·|t|₀ over |t|₀ ≤ k, and their lower bounds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from flint import arb, arb_mat, fmpq, fmpz

from certify.kernel.meter import Budget
from certify.kernel.optimality.listing import doubtful
from certify.kernel.optimality.loss import Loss
from certify.kernel.precision import working_bits

_PRECISION = 256


@dataclass(frozen=True)
class Selection:
    """Best subset has penalty 0; BIC has k = d."""

    loss: Loss
    k: int
    penalty: fmpq
    budget: Budget

    def regress(self, columns: Sequence[int]) -> tuple[fmpq, dict[int, fmpq]]:
        self.charge(len(columns))
        return self.loss.regress(columns)

    def independent(self, columns: Sequence[int]) -> bool:
        self.charge(len(columns))
        return self.loss.independent(columns)

    def charge(self, size: int) -> None:
        """Pay for exact elimination on `size` columns."""
        self.budget.spend(self.loss.elimination_steps(size))


def _at_least(ball: arb) -> fmpq:
    """A lower bound of a number that lies in the ball and is known not to be negative."""
    if not (ball.is_finite() and ball > 0):
        return fmpq(0)
    mantissa, exponent = ball.lower().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


@dataclass(frozen=True)
class Span:
    """Least squares on a set of columns, in balls.

    `table` is [[H, β], [βᵀ, -rss]] on a basis of the columns, with H the inverse Gram matrix. Leaving out a
    column j that no dependency involves raises the rss by β_j²/H_jj and takes one elimination step.
    """

    table: arb_mat
    place: dict[int, int]
    involved: frozenset[int]

    @staticmethod
    def of(problem: Selection, columns: Sequence[int]) -> "Span":
        loss = problem.loss
        problem.charge(len(columns))
        basis, involved = loss.dependencies(columns)
        rows: list[list[arb | fmpz]] = [[-loss.c]]
        with working_bits(_PRECISION):
            if basis:
                inverse = arb_mat(loss.block(basis, basis)).inv(nonstop=True)
                b = arb_mat([[loss.b[j]] for j in basis])
                beta = inverse * b
                border: list[arb | fmpz] = [*beta.entries(), (b.transpose() * beta)[0, 0] - loss.c]
                rows = [*([*row, border[i]] for i, row in enumerate(inverse.tolist())), border]
            return Span(arb_mat(rows), {j: i for i, j in enumerate(basis)}, frozenset(involved))

    def without(self, column: int) -> "Span":
        at, size = self.place[column], self.table.nrows()
        with working_bits(_PRECISION):
            border = arb_mat(size, 1, [self.table[i, at] for i in range(size)])
            table = self.table - (border / self.table[at, at]) * border.transpose()
        return Span(table, {j: i for j, i in self.place.items() if j != column}, self.involved)

    @cached_property
    def rss(self) -> fmpq:
        last = self.table.nrows() - 1
        with working_bits(_PRECISION):
            return _at_least(-self.table[last, last])

    @cached_property
    def rises(self) -> dict[int, fmpq]:
        """For each column that no dependency involves, a lower bound on the rise in rss without it."""
        table, last = self.table, self.table.nrows() - 1
        with working_bits(_PRECISION):
            return {
                j: _at_least(table[i, last] * table[i, last] / table[i, i])
                for j, i in self.place.items()
                if j not in self.involved
            }


class Branch:
    """The vectors whose support holds every `forced` column, and otherwise only `free` ones."""

    def __init__(
        self,
        problem: Selection,
        forced: tuple[int, ...],
        free: tuple[int, ...],
        derive: Callable[[], Span] | None = None,
    ) -> None:
        self.problem, self.forced, self._derive = problem, forced, derive
        self.free = free if len(forced) < problem.k else ()
        if self.free != free:
            self._derive = None
        self.columns = forced + self.free

    @cached_property
    def span(self) -> Span | None:
        """None where there are more columns than rows: they would only show that the loss is at least 0."""
        if len(self.columns) > self.problem.loss.n:
            return None
        return self._derive() if self._derive else Span.of(self.problem, self.columns)

    def split(self, column: int) -> tuple["Branch", "Branch"]:
        """The part that uses a free column, and the part that does not."""
        free = tuple(j for j in self.free if j != column)
        span = self.span
        self.problem.budget.spend(1000 + 20 * len(free) + (span.table.nrows() ** 2 if span else 0))
        same = (lambda: span) if span else None
        smaller = (lambda: span.without(column)) if span and column not in span.involved else None
        return Branch(self.problem, (*self.forced, column), free, same), Branch(
            self.problem, self.forced, free, smaller
        )

    def size_bound(self) -> fmpq:
        """The penalty of the forced columns alone."""
        return self.problem.penalty * len(self.forced)

    def exact_bound(self) -> tuple[fmpq, dict[int, fmpq]]:
        """That penalty and the least loss on all the columns, with a vector that has this loss."""
        least, theta = self.problem.regress(self.columns)
        return least + self.size_bound(), theta

    def drop_bound(self) -> fmpq:
        """To leave out m free columns raises the loss by at least the m-th smallest of their rises."""
        if self.span is None:
            return self.size_bound()
        problem, zero, size = self.problem, fmpq(0), len(self.columns)
        rises = [zero, *sorted(self.span.rises.get(j, zero) for j in self.free)]
        penalty = problem.penalty * problem.loss.divisor
        extra = min(rises[m] + penalty * (size - m) for m in range(max(size - problem.k, 0), len(rises)))
        return (self.span.rss + extra) / problem.loss.divisor

    def sizes(self, level: fmpq) -> range:
        """The numbers of free columns to list. Other sizes exceed `level`, or lie within a listed one."""
        problem = self.problem
        most = min(problem.k - len(self.forced), len(self.free))
        if not problem.penalty:
            return range(most, most + 1)
        floor = self.span.rss / problem.loss.divisor if self.span else 0
        return range(min(most, int(((level - floor - self.size_bound()) / problem.penalty).floor())) + 1)

    def rivals(self, level: fmpq, *, dependent_too: bool) -> Iterator[tuple[int, ...]]:
        """Each listed support whose objective is not shown to exceed `level`.

        Dependent columns fit no better than a basis of them, so they are passed over unless asked for.
        """
        problem = self.problem
        for size in self.sizes(level):
            total = len(self.forced) + size
            if not problem.penalty and not dependent_too and len(basis := self._basis(total)) < total:
                # No independent set has the listed size, so none stands in for the smaller ones.
                yield basis
                return
            room = level - problem.penalty * total
            for chosen, rest in doubtful(problem.loss, self.forced, self.free, size, room, problem.budget):
                if len(chosen) == total or dependent_too or problem.independent(chosen):
                    yield from (chosen + more for more in combinations(rest, total - len(chosen)))

    def _basis(self, most: int) -> tuple[int, ...]:
        """The forced columns, with free ones added while they stay independent, up to `most` in all."""
        basis = self.forced
        for column in self.free:
            if len(basis) < most and self.problem.independent((*basis, column)):
                basis = (*basis, column)
        return basis
