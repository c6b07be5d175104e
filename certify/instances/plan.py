"""Reading from the hypotheses how each variable is to be built, and in which order."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from certify.instances.orthogonal import orthonormal_basis
from certify.instances.special_cases import is_endless, linear_part, variables_of
from certify.kernel import values as exact
from certify.kernel.definedness import defined, meaning
from certify.kernel.evaluation import Evaluator
from certify.kernel.normal import combination, gap, term_of
from certify.kernel.operations import ESTIMATORS
from certify.kernel.polynomials import Polynomial
from certify.kernel.sorts import BINDERS, REAL
from certify.kernel.terms import ZERO, Term, conjunction, conjuncts, instance, make, parts, substitute, variable
from certify.kernel.theories.estimators import optimality_condition
from certify.kernel.values import entries
from certify.theories.conversions import as_float, rounded
from certify.theories.solving import minimiser

# When each kind of variable is drawn. A hypothesis is met by moving the last of its variables, so where one
# order fails another may not.
_ORDERS = (
    ("dimension", "integer", "real", "matrix", "subset", "vector", "index"),
    ("dimension", "integer", "matrix", "subset", "vector", "index", "real"),
    ("real", "integer", "dimension", "index", "vector", "subset", "matrix"),
)


class Rule(NamedTuple):
    """How a variable follows from others."""

    needs: frozenset[Term]
    compute: Callable[[Evaluator], Any]
    source: Term  # the hypothesis


class Gram(NamedTuple):
    """Every entry of XᵀX/scale − I is at most `slack` in size."""

    scale: Term
    slack: Term


@dataclass(eq=False)
class Condition:
    """A conjunct of the hypotheses."""

    formula: Term
    points: tuple[Term, ...] = ()  # if it holds for infinitely many values: the variables to sample

    @cached_property
    def check(self) -> Term:
        formula = self.formula
        if formula.op in ESTIMATORS:
            return conjunction([defined(formula), optimality_condition(formula)])
        return meaning(formula)

    @cached_property
    def ops(self) -> frozenset[str]:
        return frozenset(part.op for part in parts(self.formula))

    @cached_property
    def sets(self) -> list[Term]:
        found = (part for part in parts(self.formula) if part.sort.kind == "subset" and part.op != "complement")
        return [part for part in found if part.free <= self.formula.free]

    @cached_property
    def costly(self) -> bool:
        """Whether it projects on every subset of columns."""
        listing = (part for part in parts(self.formula) if part.op in BINDERS and part.args[0].sort.kind == "subset")
        return "proj" in self.ops and any(listing)

    def linear_equation(self, var: Term) -> bool:
        """False if the variable plainly occurs under a norm or twice in a product."""
        involved = [part for part in parts(self.formula) if var in part.free]
        products = [part for part in involved if part.op in ("mul", "matmul", "dot")]
        twice = any(sum(var in arg.free for arg in part.args) > 1 for part in products)
        return not twice and all(part.op not in ("norm1", "norm2", "norminf", "rank", "pow") for part in involved)

    @cached_property
    def stage(self) -> int:
        """Zeros come before linear equations, those before cones, and rescaling last, since it keeps the others."""
        normed = bool(self.ops & {"norm1", "norm2", "norminf"})
        if "norm0" in self.ops or (self.ops & {"support", "in"} and not self.ops & {"le", "lt"}):
            return 0
        if not self.ops & {"le", "lt"}:
            return 4 if normed or "dot" in self.ops else 1
        return 2 if self.sets or not normed else 3


@dataclass
class Step:
    var: Term
    rule: Rule | None
    conditions: list[Condition] = field(default_factory=list)  # those in which it is the last variable

    @cached_property
    def bounds(self) -> list[tuple[Term, Term, bool]]:
        """Each a, b and strictness such that a·var + b ≥ 0 is a condition."""
        linear = [(c.formula, linear_in(c.formula, self.var)) for c in self.conditions if c.formula.op in ("le", "lt")]
        return [(*found, formula.op == "lt") for formula, found in linear if found]

    @cached_property
    def score(self) -> Term | None:
        """The matrix A, if a condition bounds norminf(A @ var)."""
        for condition in self.conditions:
            for part in parts(condition.formula):
                bounded = part.op == "norminf" and part.args[0].sort.kind == "vector" and part.args[0].op != "var"
                if bounded and part.free <= condition.formula.free and (found := linear_part(part.args[0], self.var)):
                    return found
        return None


class Plan:
    def __init__(self, hypotheses: Iterable[Term], variables: Sequence[Term], given: Collection[Term] = ()) -> None:
        self.variables, self.given = list(variables), given
        self.rules: dict[Term, Rule] = {}
        self.grams: dict[Term, Gram] = {}
        self.spanned: dict[Term, bool] = {}  # matrices that need rational bases; True if for subsets of columns
        self.after: dict[Term, frozenset[Term]] = {}
        hypotheses = list(hypotheses)
        # With no probability in the claim, noise is just a vector, except that Rademacher entries are signs.
        self.signs = {formula.args[0] for formula in hypotheses if formula.op == "rademacher"}
        formulas = self._without_definitions([formula for formula in hypotheses if not formula.probabilistic])
        for formula in formulas:
            self._read_gram(formula)
        for formula in formulas:
            self._read_rule(formula)
        self.conditions = [_condition(formula) for formula in dict.fromkeys(formulas)]
        self.closed = [condition for condition in self.conditions if not self._mentions(condition)]
        self.orders = [self._steps(kinds, reverse=at == 2) for at, kinds in enumerate(_ORDERS)]

    def _needs(self, var: Term) -> frozenset[Term]:
        own = self.rules[var].needs if var in self.rules else frozenset()
        return (var.free - {var}) | own | self.after.get(var, frozenset())

    def _rests_on(self, terms: Iterable[Term], var: Term) -> bool:
        return any(term is var or self._rests_on(self._needs(term), var) for term in terms)

    def _define(self, var: Term, needs: Iterable[Term], compute: Callable[[Evaluator], Any], source: Term) -> bool:
        needs = frozenset(needs)
        if var.op != "var" or var in self.rules or var in self.given or self._rests_on(needs, var):
            return False
        self.rules[var] = Rule(needs, compute, source)
        return True

    def _without_definitions(self, formulas: list[Term]) -> list[Term]:
        """Solve the equations that define a variable, and write the other hypotheses without it."""
        estimators = {formula.args[0] for formula in formulas if formula.op in ESTIMATORS}
        for at in range(len(formulas)):
            for var, value in _solutions(formulas[at], self.variables):
                if var not in estimators and self._define(var, value.free, partial(_value, value), formulas[at]):
                    if not var.whole:
                        formulas = [f if k == at else substitute(f, {var: value}) for k, f in enumerate(formulas)]
                    break
        return [part for formula in formulas for part in conjuncts(formula)]

    def _read_gram(self, formula: Term) -> None:
        if formula.op == "eq" and formula.args[0].sort.kind == "matrix":
            difference, bound = formula.args[0] - formula.args[1], ZERO
        elif formula.op in ("le", "lt") and formula.args[0].op == "norminf":
            difference, bound = formula.args[0].args[0], formula.args[1]
        else:
            return
        words = combination(difference)
        for X in variables_of([difference]):
            if X.sort.kind != "matrix" or X in self.grams or X in self.given:
                continue
            turned = make("transpose", X)
            for word in [(turned, X), (X, turned)][: 1 + (X.sort.dims[0] is X.sort.dims[1])]:
                if words.keys() == {word, ()} and not self._rests_on(needs := formula.free - {X}, X):
                    identity = term_of(words[()])
                    self.grams[X] = Gram(-identity / term_of(words[word]), bound / make("abs", identity))
                    self.after[X] = needs

    def _read_rule(self, formula: Term) -> None:
        if formula.op in ESTIMATORS:
            self._define(formula.args[0], variables_of(formula.args[1:]), partial(minimiser, formula), formula)
        elif formula.op == "eq" and formula.args[0].sort.kind == "matrix":
            self._read_basis(formula)
        elif is_endless(formula):
            # A bound on |Xu| for all u in a cone holds with the least eigenvalue for its constant.
            body = formula
            while body.op == "all":
                body = body.args[2]
            smaller, larger = [variables_of([side]) for side in body.args] if body.op in ("le", "lt") else ([], [])
            designs = [var for var in larger if var.sort.kind == "matrix" and var in formula.free]
            constants = [var for var in smaller if var.sort == REAL and var in formula.free]
            if len(designs) == len(constants) == 1:
                self._define(constants[0], designs, partial(_below_spectrum, designs[0]), formula)

    def _read_basis(self, formula: Term) -> None:
        for basis in [var for var in self.grams if var in formula.free]:
            others = [side for side in formula.args if basis not in side.free and side.op != "eye"]
            others = [side for side in others if any(var.sort.kind == "matrix" for var in side.free)]
            if not others:
                continue
            spanning = others[0].args[0] if others[0].op == "proj" else others[0]
            rank = make("rank", spanning)
            self._define(basis.sort.dims[1], rank.free, partial(_value, rank), formula)
            if self._define(basis, rank.free, partial(_basis, spanning), formula):
                del self.grams[basis]
                self.spanned |= {var: var is not spanning for var in spanning.free if var.sort.kind == "matrix"}

    def _mentions(self, condition: Condition) -> frozenset[Term]:
        return condition.formula.free - set(condition.points)

    def _steps(self, kinds: Sequence[str], reverse: bool) -> list[Step]:
        rows = {X.sort.dims[0] for X in self.grams}

        def turn(var: Term) -> tuple[int, bool, bool, int]:
            position = self.variables.index(var) * (-1 if reverse else 1)
            early = var in self.rules or var in self.given
            return -1 if early else kinds.index(var.sort.kind), var in rows, var.random, position

        steps: list[Step] = []
        placed: set[Term] = set()
        waiting = sorted(self.conditions, key=lambda condition: condition.stage)
        while len(steps) < len(self.variables):
            var = min((v for v in self.variables if v not in placed and self._needs(v) <= placed), key=turn)
            placed.add(var)
            ready = [c for c in waiting if var in c.formula.free and self._mentions(c) <= placed]
            steps.append(Step(var, self.rules.get(var), ready))
        return steps


def linear_in(comparison: Term, var: Term) -> tuple[Term, Term] | None:
    """Terms a and b, free of var, such that the right side minus the left is a·var + b."""
    slope: Polynomial = {}
    offset: Polynomial = {}
    for monomial, value in gap(comparison).items():
        own = {item for item in monomial if var in item[0].free}
        if own not in (set(), {(var, 1)}):
            return None
        (slope if own else offset)[monomial - own] = value
    return (term_of(slope), term_of(offset)) if slope else None


def _solutions(formula: Term, variables: Sequence[Term]) -> Iterable[tuple[Term, Term]]:
    """The ways in which an equation defines a variable, the plainest first."""
    if formula.op != "eq":
        return
    both = [formula.args, formula.args[::-1]]
    for var, value in both:
        counted = value.op in ("norm0", "card") and value.args[0].op == "var"
        if var.op == "var" and var.sort.kind != "index" and not counted:
            yield var, value
    if formula.args[0].scalar:
        for square, value in both:
            if square.op == "pow" and square.args[0].sort == REAL and square.args[1].value == 2:
                yield square.args[0], make("sqrt", value)
        for var in reversed(variables):
            if var.sort == REAL and var in formula.free and (linear := linear_in(formula, var)):
                yield var, -linear[1] / linear[0]


def _condition(formula: Term) -> Condition:
    points: list[Term] = []
    guards = []
    while is_endless(formula):
        points.append(variable(f"$point{len(points)}", formula.args[0].sort))
        guard, formula = instance(formula, points[-1])
        guards.append(guard)
    if points:
        formula = make("or", make("not", conjunction(guards)), formula)
    return Condition(formula, tuple(points))


def _value(term: Term, evaluator: Evaluator) -> Any:
    return evaluator.value(term)


def _basis(spanning: Term, evaluator: Evaluator) -> Any:
    return orthonormal_basis(exact.rational(evaluator.value(spanning)))


def _below_spectrum(design: Term, evaluator: Evaluator) -> fmpq:
    n, d = map(evaluator.size, design.sort.dims)
    X = np.reshape([as_float(entry) for entry in entries(evaluator.value(design))], (n, d))
    least = np.linalg.eigvalsh(X.T @ X / n)[0]
    return rounded(0.99 * least) if least > 1e-9 else fmpq(0)
