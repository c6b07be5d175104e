"""Solving a comparison for one variable, and ordering variables so that each comes after what defines it."""

from collections.abc import Iterable, Sequence

from certify.kernel import polynomials as ring
from certify.kernel.errors import InputError, Rejected
from certify.kernel.normal import polynomial, term_of
from certify.kernel.operations import ESTIMATORS
from certify.kernel.sorts import BINDERS, COMPARISONS
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, conjuncts, instance, make, opened
from certify.kernel.vocabulary import entry

LAWS = frozenset({"subgaussian", "gaussian", "rademacher"})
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


def _pointwise(formula: Term, var: Term) -> list[Term]:
    """`all(v[j] == ... for j in index(d))` describes the vector v, and the same goes for a function."""
    index, _, body = opened(formula)
    if var.sort.kind == "vector" and index.sort.kind == "index" and index.sort.dims == var.sort.dims:
        place, binder = entry(var, index), "entries"
    elif var.sort.kind == "function" and var.sort.domain == index.sort:
        place, binder = make("apply", var, index), "lambda"
    else:
        return []
    sides = body.args if body.op in COMPARISONS and place in body.args else ()
    return [bind(binder, index, TRUE, side) for side in sides if var not in side.free]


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


def _minimises(var: Term, premise: Term) -> bool:
    """Whether the hypothesis says that some objective is nowhere smaller than at the variable."""
    if var.sort != premise.args[0].sort:
        return False
    try:
        compared = conjuncts(instance(premise, var)[1])[-1:]
    except Rejected:
        return False
    return any(part.op == "le" and part.args[0] is part.args[1] for part in compared)


def defined_by(premise: Term, variables: Sequence[Term]) -> list[Term]:
    """The variables that a hypothesis could fix once the others have values, the most natural one first."""
    present = [var for var in variables if var in premise.free and (var.random or not premise.random)]
    if premise.op in ESTIMATORS | LAWS:
        return [var for var in present if var is premise.args[0]]
    if premise.op == "all" and premise.args[2].op == "eq":
        return [var for var in reversed(present) if solutions(premise, var)]
    if premise.op == "all":
        return [var for var in present if _minimises(var, premise)]
    if premise.op != "eq":
        return []

    def awkwardness(var: Term) -> tuple[bool, int, int]:
        side = next(at for at, arg in enumerate(premise.args) if var in arg.free)
        return var.whole and var not in premise.args, len(premise.args[side].free & set(variables)), side

    return sorted((var for var in reversed(present) if solutions(premise, var)), key=awkwardness)


def ordered(variables: Sequence[Term], premises: Iterable[Term]) -> tuple[list[Term], dict[Term, Term]]:
    """The variables with each defined one after those that it needs, and the hypothesis that defines each."""
    definitions: dict[Term, Term] = {}

    def needs(var: Term) -> list[Term]:
        return [other for other in variables if var in definitions and other in definitions[var].free - {var}]

    def placed(var: Term, order: list[Term]) -> list[Term]:
        if var not in order:
            for other in needs(var):
                placed(other, order)
            order.append(var)
        return order

    for premise in sorted(premises, key=lambda premise: premise.op not in ESTIMATORS | LAWS):
        for var in defined_by(premise, variables):
            others = [other for other in variables if other in premise.free - {var}]
            if var not in definitions and not any(var in placed(other, []) for other in others):
                definitions[var] = premise
                break
    order: list[Term] = []
    for var in variables:
        placed(var, order)
    return order, definitions


def by_last_variable(formulas: Iterable[Term], order: Sequence[Term]) -> list[list[Term]]:
    """For each variable, the formulas that can be judged once it has its value. Closed ones go to the first."""
    groups: list[list[Term]] = [[] for _ in range(max(len(order), 1))]
    for formula in formulas:
        groups[max((at for at, var in enumerate(order) if var in formula.free), default=0)].append(formula)
    return groups
