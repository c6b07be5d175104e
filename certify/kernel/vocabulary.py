"""The functions of the notation, and the shorthands that stand for longer terms."""

from collections.abc import Callable
from functools import partial, reduce

from certify.kernel.errors import InputError, ShapeError
from certify.kernel.misfits import is_plain_number
from certify.kernel.operations import OPERATIONS
from certify.kernel.sorts import FORMULA, Sort
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, conjunction, fresh, implies, instance, make, number


def entry(vector: Term, index: Term) -> Term:
    return make("dot", make("unit", index), vector)


def _entrywise(function: Callable[[Term], Term]) -> Callable[[Term], Term]:
    def lifted(operand: Term) -> Term:
        if operand.sort.kind != "vector":
            return function(operand)
        index = fresh(Sort("index", operand.sort.dims), operand)
        return bind("entries", index, TRUE, function(entry(operand, index)))

    return lifted


def simplex(weights: Term) -> Term:
    """The weights are nonnegative and sum to 1."""
    total = make("dot", make("ones", *weights.sort.dims[:1]), weights)
    index = fresh(Sort("index", weights.sort.dims), weights)
    return conjunction([bind("all", index, TRUE, make("le", ZERO, entry(weights, index))), make("eq", total, ONE)])


def _exp(x: Term) -> Term:
    return make("exp", x)


def _minimises(point: Term, problem: Term) -> Term:
    """The point is feasible and beats every feasible point."""
    feasible, reached = instance(problem, point)
    other = fresh(problem.args[0].sort, problem, point)
    allowed, objective = instance(problem, other)
    return conjunction([feasible, bind("all", other, allowed, make("le", reached, objective))])


SHORTHANDS: dict[str, tuple[int, Callable[..., Term]]] = {
    "abs": (1, _entrywise(lambda x: make("abs", x))),
    "sign": (1, _entrywise(lambda x: make("ind", make("lt", ZERO, x)) - make("ind", make("lt", x, ZERO)))),
    "cosh": (1, lambda x: (_exp(x) + _exp(-x)) / 2),
    "sinh": (1, lambda x: (_exp(x) - _exp(-x)) / 2),
    "tanh": (1, lambda x: (_exp(x) - _exp(-x)) / (_exp(x) + _exp(-x))),
    "ln": (1, partial(make, "log")),
    "log2": (1, lambda x: make("log", x) / make("log", number(2))),
    "log10": (1, lambda x: make("log", x) / make("log", number(10))),
    "simplex": (1, simplex),
    "implies": (2, implies),
    "iff": (2, lambda a, b: conjunction([implies(a, b), implies(b, a)])),
    "minimises": (2, _minimises),
}
# A generator inside one of these makes a binder. The largest value over a set is its supremum.
BINDER_NAMES = {
    "all": "all", "any": "any", "sum": "sum", "prod": "prod", "sup": "sup", "max": "sup", "inf": "sup", "min": "sup",
    "integral": "integral", "gaussian_mean": "gaussian_mean", "minimises": "sup",
}  # fmt: skip
# These are a variable's name only if they are declared. Any other function's name is one where no bracket follows.
RESERVED = frozenset({
    "abs", "all", "any", "best_subset", "bic", "binomial", "card", "ceil", "chi2_tail", "cosh", "diag", "dot", "exp",
    "eye", "factorial", "finite", "floor", "gaussian", "gaussian_mean", "iff", "implies", "ind", "inf", "integral",
    "l1_ball", "lambda_min", "lasso", "least_squares", "ln", "log", "log10", "log2", "max", "min", "minimises", "norm0",
    "norm1", "norm2", "norminf", "ones", "pinv", "position", "proj", "rademacher", "rank", "sign", "simplex", "sinh",
    "sqrt", "subgaussian", "sum", "sup", "support", "tanh", "unit", "zeros",
})  # fmt: skip


def is_function(name: str) -> bool:
    return name in OPERATIONS or name in SHORTHANDS or name in BINDER_NAMES or name == "finite"


def functions() -> list[str]:
    return sorted({*OPERATIONS, *SHORTHANDS, *BINDER_NAMES, "finite"})


def call(name: str, operands: list[Term]) -> Term:
    """The function `name` on plain operands."""
    if name in ("min", "max") and len(operands) > 1:
        return reduce(lambda a, b: make(name, a, b), operands)
    if name in BINDER_NAMES and name not in SHORTHANDS:
        raise InputError(f"write {name}(term for j in index(d))")
    arity, build = SHORTHANDS.get(name, (1, partial(make, name)))
    arities = sorted({len(form) - 1 for form in OPERATIONS[name].forms}) if name in OPERATIONS else [arity]
    if len(operands) not in arities:
        counts = " or ".join(map(str, arities))
        raise InputError(f"{name} takes {counts} argument{'s' * (arities != [1])}, not {len(operands)}")
    if name in ("log", "ln", "exp", "sqrt") and operands[0].sort.kind == "vector":
        raise InputError(f"write [{name}(v[j]) for j in index(d)] for a function of each entry")
    if name in ("implies", "iff") and any(operand.sort != FORMULA for operand in operands):
        raise InputError(f"{name} takes two relations")
    return build(*operands)


def nested(op: str, clauses: list[tuple[Term, Term]], body: Term) -> Term:
    """One binder for each variable and its condition, the first outermost."""
    inhabited = TRUE
    for var, condition in reversed(clauses):
        # A supremum is over the tuples, so it skips an outer value that has no partner.
        condition = conjunction([condition, inhabited]) if var in inhabited.free else condition
        body = bind(op, var, condition, body)
        if op == "sup" and not _suits_all_or_none(var, condition):
            inhabited = bind("any", var, TRUE, conjunction([condition, inhabited]))
    return body


def _suits_all_or_none(var: Term, condition: Term) -> bool:
    """Whether some value of `var` meets the condition either for all values of the outer variables, or for none."""
    distinct = condition.op == "ne" and all(arg.op == "var" and arg.sort == var.sort for arg in condition.args)
    return condition is TRUE or (distinct and var in condition.args)


def compare(sign: str, left: Term, right: Term) -> Term:
    if sign in (">=", ">"):
        left, right = right, left
    if sign == "in":
        return make("in", as_index(left, right.sort.dims[:1]), right)
    if sign in ("==", "!="):
        # `v == 0` means the zero vector.
        if left is ZERO and not right.scalar:
            left, right = right, left
        if right is ZERO and left.sort.kind in ("vector", "matrix"):
            right = make("zeros", *left.sort.dims) if left.sort.kind == "vector" else ZERO * left
        return make("eq" if sign == "==" else "ne", left, right)
    if left.sort.kind == "subset" and sign in ("<=", ">="):
        index = fresh(Sort("index", left.sort.dims), left, right)
        return bind("all", index, make("in", index, left), make("in", index, right))
    return make("le" if sign in ("<=", ">=") else "lt", left, right)


def as_index(term: Term, dims: tuple[Term, ...]) -> Term:
    return make("position", term, *dims) if term.op == "num" and dims else term


def subscript(array: Term, keys: list[Term | None]) -> Term:
    """v[j], v[S], X[i, j], X[:, j] and X[:, S]. A subset keeps the shape, with zeros outside it."""
    kind, dims = array.sort.kind, array.sort.dims
    if is_plain_number(array):
        raise InputError("a name is a real number unless it is declared, as in `u: vector(d)`")
    if kind == "matrix" and len(keys) == 1:
        raise InputError("write X[i, :] for a row, and X[:, j] for a column")
    if kind not in ("vector", "matrix") or len(keys) != len(dims):
        raise ShapeError(f"{len(keys)} subscript{'s' * (len(keys) > 1)} on {array.sort}")
    if kind == "matrix" and (column := keys[1]):
        whole_set = column.sort.kind == "subset"
        array = array @ (make("diag", column) if whole_set else make("unit", as_index(column, dims[1:])))
    row = keys[0]
    if row is None:
        return array
    if row.sort.kind == "subset":
        return make("diag", row) @ array
    row = as_index(row, dims[:1])
    return entry(array, row) if array.sort.kind == "vector" else make("transpose", array) @ make("unit", row)


def matrix_product(left: Term, right: Term) -> Term:
    if left.sort.kind != "vector":
        return left @ right
    return make("dot", left, right) if right.sort.kind == "vector" else make("transpose", right) @ left
