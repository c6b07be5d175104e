"""Frozen, typed terms. Equal terms are one object, so `is` compares them.

A bound variable is named after the height of its binder (`#1`, `#2`, ...), which makes terms that differ only
in the names of bound variables equal. No other variable has such a name, so none can be captured.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq, fmpz

from certify.kernel.errors import Rejected, ShapeError, TooLarge
from certify.kernel.meter import spend

MAX_DEPTH = 120
MAX_SIZE = 1_000_000
MAX_BITS = 1 << 20


class Sort(NamedTuple):
    """A kind of value. The dimensions are variables of the kind `dimension`, or positive integers."""

    kind: str
    dims: tuple[Term, ...] = ()
    domain: Sort | None = None  # of a function or a property

    def __str__(self) -> str:
        inside = self.domain or ", ".join(str(dim.name or dim.value) for dim in self.dims)
        return f"{self.kind}({inside})" if inside else self.kind

    def all_dims(self) -> tuple[Term, ...]:
        return self.domain.all_dims() if self.domain else self.dims

    def resized(self, sizes: Mapping[Term, Term]) -> Sort:
        domain = self.domain.resized(sizes) if self.domain else None
        return Sort(self.kind, tuple(sizes.get(dim, dim) for dim in self.dims), domain)


REAL, INTEGER, DIMENSION, FORMULA = Sort("real"), Sort("integer"), Sort("dimension"), Sort("formula")
WHOLE_KINDS = frozenset({"integer", "dimension", "index"})
SCALAR_KINDS = WHOLE_KINDS | {"real"}
FINITE_KINDS = frozenset({"index", "subset"})

BINDERS = frozenset({"all", "any", "sum", "sup", "integral", "gaussian_mean", "entries", "members", "lambda"})
# These speak of all outcomes at once, so their value is fixed even where their operands are random.
OVER_OUTCOMES = frozenset({"P", "E", "subgaussian", "gaussian", "rademacher"})
ESTIMATORS = frozenset({"least_squares", "lasso", "bic", "best_subset", "l1_ball"})
MAY_DIVERGE = frozenset({"E", "sup", "integral", "gaussian_mean"})
COMPARISONS = frozenset({"le", "lt", "eq", "ne"})


class Term:
    """A number, array, set or formula. A binder's `args` are its variable, its condition and its body."""

    __slots__ = (
        "__weakref__", "args", "depth", "digest", "free", "height", "memo", "name", "op", "probabilistic",
        "random", "size", "sort", "value",
    )  # fmt: skip
    op: str
    args: tuple[Term, ...]
    sort: Sort
    name: str  # of a variable
    value: fmpq | None  # of a number, or of arithmetic on numbers
    random: bool
    probabilistic: bool
    free: frozenset[Term]
    height: int
    depth: int
    size: int
    digest: int  # a sort key that is the same in every process
    memo: dict[str, Any]

    def __repr__(self) -> str:
        from certify.kernel.printing import show

        return show(self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "var":
            return variable, (self.name, self.sort, self.random)
        if self.op == "num":
            return number, (self.value,)
        return make, (self.op, *self.args)

    def __add__(self, other: Operand) -> Term:
        return make("add", self, lift(other))

    def __sub__(self, other: Operand) -> Term:
        return make("add", self, -lift(other))

    def __mul__(self, other: Operand) -> Term:
        return make("mul", self, lift(other))

    def __truediv__(self, other: Operand) -> Term:
        return make("div", self, lift(other))

    def __pow__(self, other: Operand) -> Term:
        return make("pow", self, lift(other))

    def __matmul__(self, other: Term) -> Term:
        return make("matmul", self, other)

    def __neg__(self) -> Term:
        return make("neg", self)

    @property
    def scalar(self) -> bool:
        return self.sort.kind in SCALAR_KINDS

    @property
    def whole(self) -> bool:
        return self.sort.kind in WHOLE_KINDS


Operand = Term | fmpq | fmpz | int
_INTERNED: WeakValueDictionary[object, Term] = WeakValueDictionary()


def _build(op: str, args: tuple[Term, ...], sort: Sort, label: str, value: fmpq | None) -> Term:
    term = Term()
    term.op, term.args, term.sort, term.name, term.value, term.memo = op, args, sort, "", value, {}
    free: frozenset[Term] = frozenset()
    random = probabilistic = False
    height = depth = size = 0
    for arg in args:
        free = free if arg.free <= free else free | arg.free if free else arg.free
        random, probabilistic, size = random or arg.random, probabilistic or arg.probabilistic, size + arg.size
        height, depth = arg.height if arg.height > height else height, arg.depth if arg.depth > depth else depth
    term.free, term.height, term.depth, term.size = free, height, depth + 1, size + 1
    term.random, term.probabilistic = random and op not in OVER_OUTCOMES, probabilistic or op in OVER_OUTCOMES
    term.digest = hash((crc32(f"{op} {label}".encode()), *[arg.digest for arg in args]))
    spend(12 + len(args) + len(term.free) // 16)
    if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
        raise TooLarge(f"a term is nested more than {MAX_DEPTH} deep or has more than {MAX_SIZE:,} parts")
    if op in BINDERS:
        term.free -= {args[0]}
        term.height += 1
    return term


def number(value: fmpq | fmpz | int) -> Term:
    value = fmpq(value)
    key = (int(value.p), int(value.q))
    term = _INTERNED.get(key)
    if term is None:
        label = f"{key[0] % 1000000007} {key[1] % 1000000007}"
        term = _INTERNED[key] = _build("num", (), INTEGER if key[1] == 1 else REAL, label, value)
    return term


def lift(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def variable(name: str, sort: Sort = REAL, random: bool = False) -> Term:
    key = ("var", name, sort, random)
    term = _INTERNED.get(key)
    if term is None:
        term = _INTERNED[key] = _build("var", (), sort, name, None)
        term.name, term.random = name, random
        term.free = frozenset([term]).union(*[dim.free for dim in sort.all_dims()])
    return term


def make(op: str, *args: Term) -> Term:
    """The term `op(args)`, with no simplification. Raises ShapeError where the operands do not fit."""
    key = (op, args)
    term = _INTERNED.get(key)
    if term is None:
        sort = _sort_of(op, args)
        term = _INTERNED[key] = _build(op, args, sort, "", _arithmetic(op, args))
    return term


def exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    """base^exponent for a whole exponent, unless it is undefined or has more than MAX_BITS bits."""
    if exponent.q != 1 or (base == 0 and exponent < 0):
        return None
    if base in (0, 1, -1):
        return base ** (0 if exponent == 0 else 2 - int(exponent.p % 2))
    return base ** int(exponent.p) if abs(exponent) * base.height_bits() <= MAX_BITS else None


def _arithmetic(op: str, args: tuple[Term, ...]) -> fmpq | None:
    if op not in ("add", "neg", "mul", "div", "pow") or args[0].value is None:
        return None
    values = [arg.value for arg in args if arg.value is not None]
    if len(values) < len(args):
        return None
    if sum(value.height_bits() for value in values) > 2 * MAX_BITS:
        raise TooLarge(f"arithmetic on numbers needs more than {2 * MAX_BITS:,} bits")
    match op:
        case "add":
            return sum(values[1:], values[0])
        case "neg":
            return -values[0]
        case "mul":
            product = fmpq(1)
            for value in values:
                product *= value
            return product
        case "div":
            return values[0] / values[1] if values[1] else None
        case "pow":
            return exact_power(*values)
    return None


def fits(term: Term, sort: Sort) -> bool:
    """Whether `term` may stand for a variable of this sort."""
    if sort == DIMENSION:
        return term.sort == DIMENSION or (term.op == "num" and term.whole and (term.value or 0) >= 1)
    return term.sort == sort or (sort == REAL and term.scalar) or (sort == INTEGER and term.whole)


# Operand sorts, then the result. A letter in brackets is a dimension that must agree wherever it recurs.
_SIGNATURES_TEXT = {
    "true false": "-> formula",
    "e pi": "-> real",
    "sqrt log exp": "real -> real",
    "abs": "integer -> integer | real -> real",
    "min max": "integer integer -> integer | real real -> real",
    "floor ceil factorial": "real -> integer",
    "binomial": "real real -> integer",
    "chi2_tail": "real dimension -> real",
    "ind": "formula -> integer",
    "le lt": "real real -> formula",
    "not": "formula -> formula",
    "matmul": "matrix(nd) matrix(dm) -> matrix(nm) | matrix(nd) vector(d) -> vector(n)",
    "transpose pinv": "matrix(nd) -> matrix(dn)",
    "proj": "matrix(nd) -> matrix(nn)",
    "rank": "matrix(nd) -> integer",
    "lambda_min": "matrix(dd) -> real",
    "eye": "dimension(d) -> matrix(dd)",
    "ones zeros": "dimension(d) -> vector(d)",
    "position": "dimension(j) dimension(d) -> index(d)",
    "unit": "index(d) -> vector(d)",
    "diag": "subset(d) -> matrix(dd)",
    "dot": "vector(d) vector(d) -> real",
    "norm0": "vector(d) -> integer",
    "norm1 norm2": "vector(d) -> real",
    "norminf": "vector(d) -> real | matrix(nd) -> real",
    "card": "subset(d) -> integer",
    "complement": "subset(d) -> subset(d)",
    "union intersection": "subset(d) subset(d) -> subset(d)",
    "support": "vector(d) -> subset(d)",
    "in": "index(d) subset(d) -> formula",
    "P": "formula -> real",
    "E": "real -> real",
    "subgaussian gaussian": "real real -> formula | vector(d) real -> formula",
    "rademacher": "real -> formula | vector(d) -> formula | matrix(nd) -> formula",
    "least_squares": "vector(d) matrix(nd) vector(n) -> formula",
    "lasso bic best_subset l1_ball": "vector(d) matrix(nd) vector(n) real -> formula",
}
SIGNATURES = {
    op: [[word.rstrip(")").partition("(")[::2] for word in form.split() if word != "->"] for form in text.split("|")]
    for ops, text in _SIGNATURES_TEXT.items()
    for op in ops.split()
}


def _by_signature(op: str, args: tuple[Term, ...]) -> Sort | None:
    for *operands, (result, result_dims) in SIGNATURES.get(op, ()):
        sizes: dict[str, Term] = {}
        if len(operands) == len(args) and all(
            (arg.sort.kind == kind or fits(arg, Sort(kind)))
            and all(
                sizes.setdefault(letter, dim) is dim
                for letter, dim in zip(letters, (arg,) if kind == "dimension" else arg.sort.dims, strict=False)
            )
            for arg, (kind, letters) in zip(args, operands, strict=True)
        ):
            return Sort(result, tuple(sizes[letter] for letter in result_dims))
    return None


def _common_sort(args: Iterable[Term]) -> Sort | None:
    sorts = {INTEGER if arg.whole else arg.sort for arg in args}
    return sorts.pop() if len(sorts) == 1 else REAL if sorts == {INTEGER, REAL} else None


def _binder_sort(op: str, over: Sort, condition: Term, body: Term) -> Sort | None:
    if condition.sort != FORMULA or over.kind in ("dimension", "formula", "function", "property"):
        return None
    if op in ("entries", "members", "lambda", "gaussian_mean") and condition.op != "true":
        return None
    match op:
        case "all" | "any" if body.sort == FORMULA:
            return FORMULA
        case "sum" if body.scalar and over.kind in FINITE_KINDS:
            return INTEGER if body.whole else REAL
        case "sup" if body.scalar:
            return REAL
        case "integral" if body.scalar and over == REAL:
            return REAL
        case "gaussian_mean" if body.scalar and over.kind == "vector":
            return REAL
        case "entries" if over.kind == "index" and (body.scalar or body.sort.kind == "vector"):
            return Sort("vector", over.dims) if body.scalar else Sort("matrix", over.dims + body.sort.dims)
        case "members" if over.kind == "index" and body.sort == FORMULA:
            return Sort("subset", over.dims)
        case "lambda" if body.scalar or body.sort == FORMULA:
            return Sort("function" if body.scalar else "property", (), over)
    return None


_ON_ANY_NUMBERS = dict.fromkeys(COMPARISONS, FORMULA) | {"div": REAL}


def _infer(op: str, args: tuple[Term, ...]) -> Sort | None:
    if op in BINDERS:
        return _binder_sort(op, args[0].sort, args[1], args[2])
    if op in _ON_ANY_NUMBERS and len(args) == 2 and args[0].scalar and args[1].scalar:
        return _ON_ANY_NUMBERS[op]
    numeric = all(arg.scalar or arg.sort.kind in ("vector", "matrix") for arg in args)
    match op:
        case "add" | "neg" if numeric:
            return _common_sort(args)
        case "mul" if numeric:
            arrays = [arg for arg in args if not arg.scalar]
            return _common_sort(args) if not arrays else arrays[0].sort if len(arrays) == 1 else None
        case "div" if numeric and args[1].scalar:
            return REAL if args[0].scalar else args[0].sort
        case "pow" if args[0].scalar and args[1].scalar:
            return INTEGER if args[0].whole and fits(args[1], DIMENSION) else REAL
        case "if" if args[0].sort == FORMULA and args[1].sort.kind in SCALAR_KINDS | {"vector", "matrix"}:
            return _common_sort(args[1:])
        case "eq" | "ne" if numeric or args[0].sort.kind == "subset":
            return _common_sort(args) and FORMULA
        case "and" | "or" if all(arg.sort == FORMULA for arg in args):
            return FORMULA
        case "list" if numeric and (item := _common_sort(args)) and item.kind != "matrix":
            return Sort("matrix" if item.dims else "vector", (number(len(args)), *item.dims))
        case "apply" if args[0].sort.domain and fits(args[1], args[0].sort.domain):
            return REAL if args[0].sort.kind == "function" else FORMULA
        case "finite" if len(args) == 1 and args[0].op in MAY_DIVERGE:
            return FORMULA
        case "subgaussian" | "gaussian" if args[1].random:
            return None
        case "position" if args[0].value != 1 and not 1 <= (args[0].value or 0) <= (args[1].value or 0):
            return None
    return _by_signature(op, args)


_SYMBOLS = {"add": "+", "mul": "*", "div": "/", "pow": "^", "matmul": "@", "le": "<=", "lt": "<", "eq": "=="}


def _sort_of(op: str, args: tuple[Term, ...]) -> Sort:
    sort = _infer(op, args)
    if sort is None:
        operands = " and ".join(str(arg.sort) for arg in (args[::2] if op in BINDERS else args))
        error = ShapeError(f"`{_SYMBOLS.get(op, op)}` does not apply to {operands}")
        error.operation = op, args
        raise error
    return sort


TRUE, FALSE = make("true"), make("false")
ZERO, ONE = number(0), number(1)


def _connect(op: str, neutral: Term, absorbing: Term, parts: Iterable[Term]) -> Term:
    kept: dict[Term, None] = {}
    for part in parts:
        if part is absorbing:
            return absorbing
        if part is not neutral:
            kept.update(dict.fromkeys(part.args if part.op == op else (part,)))
    return make(op, *kept) if len(kept) > 1 else next(iter(kept), neutral)


def conjunction(parts: Iterable[Term]) -> Term:
    return _connect("and", TRUE, FALSE, parts)


def disjunction(parts: Iterable[Term]) -> Term:
    return _connect("or", FALSE, TRUE, parts)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op in ("and", "true") else (formula,)


def disjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op in ("or", "false") else (formula,)


_OPPOSITE = {"true": "false", "le": "lt", "eq": "ne", "and": "or", "all": "any"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}


def negate(formula: Term) -> Term:
    """The negation, pushed down to the comparisons and predicates."""
    op, args = formula.op, formula.args
    if op not in _OPPOSITE:
        return args[0] if op == "not" else make("not", formula)
    if op in ("all", "any"):
        return make(_OPPOSITE[op], args[0], args[1], negate(args[2]))
    if op in ("and", "or"):
        return make(_OPPOSITE[op], *map(negate, args))
    return make(_OPPOSITE[op], *(args[::-1] if op in ("le", "lt") else args))


def implies(premise: Term, conclusion: Term) -> Term:
    return disjunction([negate(premise), conclusion])


def _renamed(term: Term, old: Term, new: Term, done: dict[Term, Term]) -> Term:
    if old not in term.free:
        return term
    if term not in done:
        done[term] = new if term is old else make(term.op, *[_renamed(arg, old, new, done) for arg in term.args])
    return done[term]


def bind(op: str, var: Term, condition: Term, body: Term) -> Term:
    """The binder `op(body for var if condition)`."""
    bound = variable(f"#{max(condition.height, body.height) + 1}", var.sort)
    if bound is not var and (bound in condition.free or bound in body.free):
        raise Rejected("a bound variable would be captured")
    done: dict[Term, Term] = {}
    return make(op, bound, _renamed(condition, var, bound, done), _renamed(body, var, bound, done))


def fresh(sort: Sort, *avoided: Term) -> Term:
    """A fixed variable that is free in none of these terms, under a name that nobody can type."""
    taken = {var.name for term in avoided for var in term.free}
    return variable(next(f"${k}" for k in range(len(taken) + 1) if f"${k}" not in taken), sort)


def opened(binder: Term, *avoided: Term) -> tuple[Term, Term, Term]:
    """A fresh variable, and the binder's condition and body in terms of it."""
    bound, condition, body = binder.args
    var = fresh(bound.sort, binder, *avoided)
    done: dict[Term, Term] = {}
    return var, _renamed(condition, bound, var, done), _renamed(body, bound, var, done)


def instance(binder: Term, value: Term) -> tuple[Term, Term]:
    """The binder's condition and body at a value of its variable."""
    var, condition, body = opened(binder)
    if not fits(value, var.sort):
        raise ShapeError(f"expected {var.sort}, not {value.sort}")
    return substitute(condition, {var: value}), substitute(body, {var: value})


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once. A function's value is applied where the function was."""
    for var, value in values.items():
        if not fits(value, var.sort.resized(values)):
            raise ShapeError(f"{var.name} must be {var.sort.resized(values)}, not {value.sort}")
    return _substitute(term, values, {})


def _substitute(term: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term in values:
        return values[term]
    if term.free.isdisjoint(values):
        return term
    if term in done:
        return done[term]
    if term.op == "var":
        raise ShapeError(f"{term.name} needs a value once its dimension has one")
    if term.op in OVER_OUTCOMES:
        for var in term.free.intersection(values):
            if values[var].random and not var.random:
                raise Rejected(f"the random {values[var]} stands for a fixed variable inside {term.op}")
    if term.op in BINDERS:
        old, condition, body = opened(term, *values, *values.values())
        new = variable(old.name, old.sort.resized(values))
        inner = {**values, old: new}
        result = bind(term.op, new, _substitute(condition, inner, {}), _substitute(body, inner, {}))
    elif term.op in ("and", "or", "not"):
        parts = [_substitute(arg, values, done) for arg in term.args]
        result = negate(*parts) if term.op == "not" else (conjunction if term.op == "and" else disjunction)(parts)
    else:
        result = make(term.op, *[_substitute(arg, values, done) for arg in term.args])
        if term.op == "apply" and result.args[0].op == "lambda":
            result = instance(*result.args)[1]
    done[term] = result
    return result


def subterms(*terms: Term) -> Iterator[Term]:
    """Every distinct subterm outside binders, parents first."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            if term.op not in BINDERS:
                pending.extend(reversed(term.args))
