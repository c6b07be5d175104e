"""Exact evaluation at given sizes.

A formula comes out as TRUE, as FALSE, or as what is left of it: a scalar formula with the same truth value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, combinations, product
from typing import Any

from flint import fmpq, fmpq_mat

from certify.kernel import laws
from certify.kernel import values as exact
from certify.kernel.axioms import optimality_condition
from certify.kernel.errors import TooLarge
from certify.kernel.laws import Source
from certify.kernel.sorts import BINDERS, ESTIMATORS, FINITE_KINDS, OVER_OUTCOMES, REAL
from certify.kernel.suprema import closed_form
from certify.kernel.terms import (
    FALSE,
    MAX_BITS,
    TRUE,
    Term,
    bind,
    conjunction,
    conjuncts,
    disjunction,
    implies,
    lift,
    make,
    negate,
    opened,
    variable,
)
from certify.kernel.values import NOUGHT, UNITY, Scalar, Undecided, Vector

MAX_WORK = 20_000_000
MAX_ENTRIES = 4_000_000
MAX_OPEN_COORDINATES = 9


class Evaluator:
    """Values are rationals or terms, lists of them, matrices, and frozensets of positions counted from 1."""

    def __init__(self, values: Mapping[Term, Any], sources: Sequence[Source] = (), work: int = MAX_WORK) -> None:
        self.known = dict(values) | {source.var: source.shaped(list(source.coordinates)) for source in sources}
        self.sources, self.work, self.level = sources, [work], 0
        self.projections: dict[tuple[Any, ...], Any] = {}
        self.outer: Evaluator | None = None
        self.own: frozenset[Term] = frozenset()

    def where(self, values: dict[Term, Any]) -> Evaluator:
        """An evaluator with further values. It shares the results that do not depend on them."""
        inner = Evaluator(values)
        inner.sources, inner.work, inner.level = self.sources, self.work, self.level + 1
        inner.outer, inner.own, inner.projections = self, frozenset(values), self.projections
        return inner

    def spend(self, work: int) -> None:
        self.work[0] -= work
        if self.work[0] < 0:
            raise TooLarge("the evaluation takes more steps than the limit allows")

    def value(self, term: Term) -> Any:
        if term.value is not None:
            return term.value
        if term in self.known:
            return self.known[term]
        if self.outer and self.own.isdisjoint(term.free):
            return self.outer.value(term)
        cells = reduce(lambda cells, dim: cells * self.size(dim), term.sort.dims, 1)
        if cells > MAX_ENTRIES:
            raise TooLarge(f"an array has more than {MAX_ENTRIES:,} entries")
        self.spend(1 + cells // 4)
        self.known[term] = result = self._computed(term)
        return result

    def size(self, dim: Term) -> int:
        value = self.value(dim)
        if not isinstance(value, fmpq):
            raise Undecided(f"the dimension {dim} has no value")
        return int(value.p)

    def _computed(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op in BINDERS:
            return self._binder(term)
        if op in OVER_OUTCOMES:
            return self._over_outcomes(term)
        if op in ESTIMATORS:
            return self.value(optimality_condition(term))
        match op:
            case "var" if not term.scalar:
                raise Undecided(f"{term.name} has no value")
            case "var" | "true" | "false" | "e" | "pi":
                return term
            case "and" | "or":
                return _connected(op, ((self.value, arg) for arg in args))
            case "if":
                if (condition := self.value(args[0])) in (TRUE, FALSE):
                    return self.value(args[1] if condition is TRUE else args[2])
                return self.value(make("ind", args[0]) * args[1] + make("ind", negate(args[0])) * args[2])
            case "proj" if all(var.sort.kind == "subset" for var in term.free):
                # Every outcome goes through the same subsets, and these projections are the same for all.
                key = (term, *map(self.value, term.free))
                if key not in self.projections:
                    self.projections[key] = self._operation(term, [self.value(args[0])])
                return self.projections[key]
            case "finite":
                return self._finite(args[0])
            case "pow" if args[0].op == "norm2" and args[1].value == 2:
                return self.value(make("dot", *args[0].args * 2))
            case "dot" if args[0].op == "unit":
                return self.value(args[1])[self.size(args[0].args[0]) - 1]
            case "matmul" if args[0].op == "diag" and args[1].sort.kind == "vector":
                kept = self.value(args[0].args[0])
                return [entry if at in kept else NOUGHT for at, entry in enumerate(self.value(args[1]), 1)]
        return self._operation(term, [self.value(arg) for arg in args])

    def _operation(self, term: Term, operands: list[Any]) -> Any:
        op, first, last = term.op, operands[0], operands[-1]
        kind = term.args[0].sort.kind
        positions = range(1, self.size(term.sort.dims[0]) + 1) if term.sort.dims else range(0)
        if op in ("matmul", "rank", "pinv", "proj", "lambda_min"):
            self.spend(_matrix_work(op, operands))
        match op:
            case "add":
                return _added(term.sort.kind, operands)
            case "neg":
                return _scaled(-UNITY, first, kind)
            case "div" if not term.scalar:
                return _scaled(exact.function("div", UNITY, last), first, kind)
            case "mul":
                ordered = sorted(zip(term.args, operands, strict=True), key=lambda pair: not pair[0].scalar)
                factor = exact.product(value for _, value in ordered[:-1])
                return _scaled(factor, ordered[-1][1], term.sort.kind)
            case "le" | "lt" | "eq" | "ne" if term.args[0].scalar:
                return exact.compare(op, first, last)
            case "eq" | "ne" if kind == "subset":
                return exact.truth((first == last) == (op == "eq"))
            case "eq" | "ne":
                pairs = zip(_entries(first, kind), _entries(last, kind), strict=True)
                return (conjunction if op == "eq" else disjunction)(exact.compare(op, a, b) for a, b in pairs)
            case "not":
                return negate(first)
            case "ind":
                return exact.indicator(first)
            case "apply":
                return first(last)
            case "position":
                return first
            case "list":
                return operands if term.sort.kind == "vector" else exact.from_rows(operands)
            case "zeros" | "ones" | "unit":
                return [fmpq(int(op == "ones" or (op == "unit" and at == first))) for at in positions]
            case "eye" | "diag":
                return fmpq_mat([[int(i == j and (op == "eye" or i in first)) for j in positions] for i in positions])
            case "matmul":
                return (exact.image if term.sort.kind == "vector" else exact.matrix_product)(first, last)
            case "transpose":
                return exact.transpose(first)
            case "rank":
                return fmpq(exact.rational(first).rank())
            case "pinv" | "proj":
                inverse = exact.pseudoinverse(exact.rational(first))
                return inverse if op == "pinv" else first * inverse
            case "lambda_min":
                return exact.smallest_eigenvalue(exact.rational(first))
            case "dot":
                return exact.dot(first, last)
            case "norm0":
                return exact.total(exact.indicator(exact.compare("ne", entry, NOUGHT)) for entry in first)
            case "norm2" if len(first) > 1:
                return exact.function("sqrt", exact.dot(first, first))
            case "norm1" | "norm2" | "norminf":
                sizes = [exact.function("abs", entry) for entry in _entries(first, kind)]
                return exact.total(sizes) if op == "norm1" else exact.largest(sizes)
            case "card":
                return fmpq(len(first))
            case "in":
                return exact.truth(self.size(term.args[0]) in last)
            case "complement":
                return frozenset(positions) - first
            case "union" | "intersection":
                return first | last if op == "union" else first & last
            case "support":
                return frozenset(at for at in positions if exact.decided(exact.compare("ne", first[at - 1], NOUGHT)))
        return exact.function(op, *operands)

    def _range(self, var: Term, condition: Term) -> Iterator[Evaluator]:
        """An evaluator for each index or subset. Subsets of a size that the condition rules out are skipped."""
        size = self.size(var.sort.dims[0])
        values: Iterable[Any] = map(fmpq, range(1, size + 1))
        if var.sort.kind == "subset":
            card = make("card", var)
            limits = [part for part in conjuncts(condition) if _only_through(part, card)]
            allowed = (
                k for k in range(size + 1) if all(self._with_card(card, k).value(part) is not FALSE for part in limits)
            )
            values = map(frozenset, chain.from_iterable(combinations(range(1, size + 1), k) for k in allowed))
        for value in values:
            self.spend(4)
            yield self.where({var: value})

    def _with_card(self, card: Term, size: int) -> Evaluator:
        inner = self.where({card.args[0]: None})
        inner.known[card] = fmpq(size)
        return inner

    def _binder(self, term: Term) -> Any:
        op, (var, condition, body) = term.op, _opened(term)
        if op == "lambda":
            return lambda value: self.where({var: value}).value(body)
        if op == "sup" and (form := closed_form(term)):
            if self.value(form[0]) is not TRUE:
                raise Undecided("the ball may be empty")
            return self.value(form[1])
        if var.sort.kind not in FINITE_KINDS:
            return self._left_open(term)
        places = self._range(var, condition)
        if op in ("all", "any"):
            formula = implies(condition, body) if op == "all" else conjunction([condition, body])
            return _connected("and" if op == "all" else "or", ((place.value, formula) for place in places))
        if op == "sum":
            weighted = ((exact.indicator(place.value(condition)), place) for place in places)
            return exact.total(exact.times(weight, place.value(body)) for weight, place in weighted if weight != 0)
        listed = [place.value(body) for place in places if exact.decided(place.value(condition))]
        if op == "members":
            return frozenset(at for at, member in enumerate(listed, 1) if exact.decided(member))
        if op == "entries":
            return listed if term.sort.kind == "vector" else exact.from_rows(listed)
        if not listed:
            raise Undecided("the supremum of nothing")
        return exact.largest(listed)

    def _left_open(self, term: Term) -> Term:
        """A binder over infinitely many values stays, with one real variable for each coordinate."""
        op, (var, condition, body) = term.op, _opened(term)
        sizes = [self.size(dim) for dim in var.sort.dims]
        count = reduce(int.__mul__, sizes, 1)
        if op == "gaussian_mean" or count > (MAX_OPEN_COORDINATES if op in ("all", "any") else 1):
            raise Undecided(f"`{op}` over {var.sort}")
        symbols = [variable(f"$open{self.level}_{at}", REAL if sizes else var.sort) for at in range(count)]
        place = self.where({var: exact.shaped(list(symbols), sizes)})
        condition = place.value(condition)
        if condition is FALSE and op in ("all", "any"):
            return exact.truth(op == "all")
        result = lift(place.value(body))
        if result is exact.truth(op == "all") or (result in (TRUE, FALSE) and condition is TRUE):
            return result
        for symbol in reversed(symbols):
            result, condition = bind(op, symbol, condition, result), TRUE
        return result

    def _finite(self, term: Term) -> Any:
        if term.op == "sup" and (form := closed_form(term)):
            return self.value(form[0])
        if term.op == "sup" and term.args[0].sort.kind in FINITE_KINDS:
            return self.value(make("any", *term.args[:2], TRUE))
        value = self.value(term)
        return TRUE if term.op == "E" else make("finite", value)

    def outcomes(self, term: Term) -> Iterator[tuple[Scalar, Evaluator]]:
        """Each outcome of the finite sources in the term, with its probability. Gaussians stay symbols."""
        finite = [source for source in self.sources if source.var in term.free and source.count]
        self.spend(10 * reduce(int.__mul__, [source.count for source in finite], 1))
        for drawn in product(*[source.outcomes() for source in finite]):
            values = {source.var: source.shaped(entries) for source, (_, entries) in zip(finite, drawn, strict=True)}
            yield exact.product(chance for chance, _ in drawn), self.where(values)

    def _over_outcomes(self, term: Term) -> Any:
        op, operand = term.op, term.args[0]
        sources = [source for source in self.sources if source.var in term.free]
        if not {var for var in term.free if var.random} <= {source.var for source in sources}:
            raise Undecided("a random variable has no law")
        if op in ("P", "E"):
            mean: Callable[[Any], Scalar] = laws.gaussian_chance if op == "P" else laws.gaussian_mean
            return exact.total(exact.times(chance, mean(place.value(operand))) for chance, place in self.outcomes(term))
        symbolic = self.where({source.var: source.shaped(list(source.coordinates)) for source in sources})
        entries = _entries(symbolic.value(operand), operand.sort.kind)
        self.spend(len(entries) ** 3 // 50)
        return exact.truth(
            laws.has_law(op, entries, UNITY if op == "rademacher" else self.value(term.args[1]), sources)
        )


def _opened(binder: Term) -> tuple[Term, Term, Term]:
    """Evaluation builds new binders round the parts of this one, which must not capture its variable."""
    if "opened" not in binder.memo:
        binder.memo["opened"] = opened(binder)
    parts: tuple[Term, Term, Term] = binder.memo["opened"]
    return parts


def _matrix_work(op: str, operands: list[Any]) -> int:
    """The steps that a product or an elimination takes, from the sizes of the matrices and of their entries."""
    matrices = [operand for operand in operands if isinstance(operand, fmpq_mat)]
    first, last = operands[0], operands[-1]
    rows, inner = (first.nrows(), first.ncols()) if isinstance(first, fmpq_mat) else (len(first), len(first[0]))
    if op != "matmul":
        columns = min(rows, inner) ** (2 if op == "lambda_min" else 1)
    elif isinstance(last, fmpq_mat):
        columns = last.ncols()
    elif isinstance(last[0], list):
        columns = len(last[0])
    else:
        return rows * inner // (64 if matrices and not any(isinstance(entry, Term) for entry in last) else 1)
    if len(matrices) < len(operands):
        return rows * inner * columns
    bits = max(entry.height_bits() for matrix in matrices for entry in matrix.entries())
    if bits > MAX_BITS:
        raise TooLarge(f"an entry of a matrix has more than {MAX_BITS:,} bits")
    return rows * inner * columns * (1 + bits // 64) // 200


def _only_through(formula: Term, card: Term) -> bool:
    """Whether the formula compares `card` with something that does not depend on the subset."""
    others = [side for side in formula.args if side is not card]
    return formula.op in ("le", "lt", "eq") and len(others) == 1 and card.args[0] not in others[0].free


def _connected(op: str, parts: Iterable[tuple[Callable[[Term], Term], Term]]) -> Term:
    """`and` or `or`. One part may settle it even though another is undecided."""
    results, failure = [], None
    for evaluate, formula in parts:
        try:
            results.append(evaluate(formula))
        except Undecided as error:
            failure = error
            continue
        if results[-1] is exact.truth(op == "or"):
            return results[-1]
    if failure:
        raise failure
    return conjunction(results) if op == "and" else disjunction(results)


def _entries(value: Any, kind: str) -> Vector:
    return list(chain(*exact.rows(value))) if kind == "matrix" else value if kind == "vector" else [value]


def _added(kind: str, operands: list[Any]) -> Any:
    if kind == "matrix" and all(isinstance(operand, fmpq_mat) for operand in operands):
        return sum(operands[1:], operands[0])
    if kind == "matrix":
        return exact.from_rows([_added("vector", list(row)) for row in zip(*map(exact.rows, operands), strict=True)])
    return list(map(exact.total, zip(*operands, strict=True))) if kind == "vector" else exact.total(operands)


def _scaled(factor: Scalar, value: Any, kind: str) -> Any:
    if isinstance(value, fmpq_mat) and isinstance(factor, fmpq):
        return value * factor
    if kind == "matrix":
        return exact.from_rows([_scaled(factor, row, "vector") for row in exact.rows(value)])
    return [exact.times(factor, entry) for entry in value] if kind == "vector" else exact.times(factor, value)
