"""Solving a comparison for one variable."""

from collections.abc import Mapping

from certify.kernel import polynomials as ring
from certify.kernel.errors import InputError
from certify.kernel.normal import combination, polynomial, term_of, word_term
from certify.kernel.sorts import BINDERS, COMPARISONS
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, make, opened, variable
from certify.kernel.vocabulary import entry

MAX_EXPANDED_SIZE = 150


def solutions(formula: Term, var: Term) -> list[Term]:
    """Values of `var` at which the two sides of a comparison may meet. They are proposals, and some are undefined."""
    if formula.op == "all":
        return _pointwise(formula, var)
    if formula.op not in COMPARISONS or var not in formula.free:
        return []
    left, right = formula.args if var in formula.args[0].free else formula.args[::-1]
    try:
        return _by_algebra(left - right, var) if var in right.free else _peeled(left, right, var)
    except InputError:
        return []


def replaced(term: Term, new: Mapping[Term, Term]) -> Term:
    if term in new or not term.args or term.op in BINDERS:
        return new.get(term, term)
    return make(term.op, *[replaced(arg, new) for arg in term.args])


def _pointwise(formula: Term, var: Term) -> list[Term]:
    """`all(v[j] == ... for j in index(d))` describes the vector v, and the same goes for a function."""
    index, _, body = opened(formula)
    if var.sort.kind == "vector" and index.sort.kind == "index" and index.sort.dims == var.sort.dims:
        place, binder = entry(var, index), "entries"
    elif var.sort.kind == "function" and var.sort.domain == index.sort:
        place, binder = make("apply", var, index), "lambda"
    else:
        return []
    cell = variable("$cell", random=var.random)
    plain = replaced(body, {place: cell})
    return [bind(binder, index, TRUE, value) for value in solutions(plain, cell)] if var not in plain.free else []


def _peeled(term: Term, target: Term, var: Term) -> list[Term]:
    if term is var:
        return [target]
    if term.op in BINDERS:
        return []
    holders = [at for at, arg in enumerate(term.args) if var in arg.free]
    if len(holders) != 1:
        return _by_algebra(term - target, var) if term.op in ("add", "mul", "div", "neg") else []
    inner = term.args[holders[0]]
    return [value for undone in _undone(term, holders[0], target) for value in _peeled(inner, undone, var)]


def _undone(term: Term, at: int, target: Term) -> list[Term]:
    """What the operand at this place must be for the term to equal the target."""
    others = term.args[:at] + term.args[at + 1 :]
    rest = make(term.op, *others) if len(others) > 1 and term.op in ("add", "mul") else (*others, ONE)[0]
    match term.op:
        case "add":
            return [-rest if target is ZERO else target - rest]
        case "neg":
            return [-target]
        case "mul" if rest.scalar:
            return [target / rest]
        case "div":
            return [rest / target if at else target * rest]
        case "sqrt":
            return [target**2]
        case "log":
            return [make("exp", target)]
        case "exp":
            return [make("log", target)]
        case "pow" if at:
            return [make("log", target) / make("log", rest)]
        case "pow":
            return [make("sqrt", target), -make("sqrt", target)] if rest.value == 2 else [target ** (ONE / rest)]
        case "abs":
            return [target, -target]
        case "min" | "max" | "floor" | "ceil":
            return [target]
        case "norm1" | "norm2" | "norminf" if term.args[0].sort.kind == "vector":
            return [target * make("unit", make("position", ONE, *term.args[0].sort.dims))]
        case "matmul" if at:
            return [make("pinv", rest) @ target]
    return []


def _by_algebra(difference: Term, var: Term) -> list[Term]:
    """The roots of what is linear or quadratic in the variable, or in one function of it."""
    if not difference.scalar or not var.scalar or difference.size > MAX_EXPANDED_SIZE:
        return []
    expanded = polynomial(difference)
    atoms = [atom for atom in ring.atoms_of(expanded) if var in atom.free]
    weights = {var: 1, ONE / var: -1} if set(atoms) <= {var, ONE / var} else {atoms[0]: 1}
    if not set(atoms) <= weights.keys():
        return []
    parts: dict[int, list[ring.Polynomial]] = {}
    for monomial, coefficient in expanded.items():
        degree = sum(weights.get(atom, 0) * exponent for atom, exponent in monomial)
        rest = frozenset(item for item in monomial if item[0] not in weights)
        parts.setdefault(degree, []).append({rest: coefficient})
    lowest = min(parts, default=0)
    c, b, a = (term_of(ring.total(parts.get(lowest + k, []))) for k in range(3))
    degree = max(parts, default=0) - lowest
    if degree == 2:
        root = make("sqrt", term_of(polynomial(b**2 - a * c * 4)))
        roots = [(root - b) / (a * 2), (-root - b) / (a * 2)]
    else:
        roots = [-c / b] if degree == 1 else []
    unknown = next(iter(weights))
    return [value for root in roots for value in _peeled(unknown, root, var)]


def linear_part(vector: Term, var: Term) -> Term | None:
    """The matrix A of a vector that is A @ var plus something free of var."""
    summands = []
    for word, factor in combination(vector).items():
        weight = term_of(factor)
        if any(var in term.free for term in (weight, *word[:-1])) or (word[-1] is not var and var in word[-1].free):
            return None
        if word[-1] is var:
            summands.append(weight * (word_term(word[:-1]) if word[:-1] else make("eye", *var.sort.dims)))
    return make("add", *summands) if len(summands) > 1 else summands[0] if summands else None
