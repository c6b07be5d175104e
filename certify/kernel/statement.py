"""A claim with its hypotheses and declarations: what a certificate is bound to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from certify.kernel.definedness import meaning
from certify.kernel.errors import InputError, ShapeError
from certify.kernel.macros import Call, Macro, Names
from certify.kernel.misfits import advice_on_sizes
from certify.kernel.notation import HIDDEN, Parser
from certify.kernel.operations import OPERATIONS, OVER_OUTCOMES
from certify.kernel.sizes import sizes_in
from certify.kernel.sorts import DIMENSION, FORMULA, INTEGER, fits
from certify.kernel.terms import Term, conjunction, conjuncts, number, substitute, substituted, variable

MAX_LINES = 300


@dataclass(frozen=True, eq=False)
class Statement:
    """For all values of the variables: if the hypotheses are defined and hold, so is and does the conclusion.

    A random hypothesis or conclusion speaks of every outcome.
    """

    claim: str
    given: tuple[str, ...]
    let: tuple[str, ...]
    names: Names
    hypotheses: tuple[Term, ...]
    conclusion: Term
    constant: Term | None = None  # what stands for the constant that `<~` hides, once that is known

    @staticmethod
    def read(claim: str, given: Sequence[str] = (), let: Sequence[str] = ()) -> Statement:
        try:
            return _read(claim, tuple(given), tuple(let))
        except ShapeError as error:
            if error.operation and (instead := advice_on_sizes(*error.operation, given)):
                first, _, place = str(error).partition(" (column")
                raise InputError(f"{first}: {instead} (column{place}") from None
            raise

    def sized(self, sizes: Mapping[str, int]) -> Statement:
        """The same terms, with these numbers for the dimensions. The text is not read again."""
        return _sized(self, tuple(sorted(sizes.items()))) if sizes else self

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        """The variables that it really mentions, in the order of their declaration."""
        free = frozenset().union(*[part.free for part in (*self.hypotheses, self.conclusion)])
        declared = [entry for name, entry in self.names.items() if isinstance(entry, Term) and entry.name == name]
        return tuple(var for var in declared if var in free)

    @property
    def hides_constant(self) -> bool:
        return any(HIDDEN in part.free for part in (*self.hypotheses, self.conclusion))

    @property
    def probabilistic(self) -> bool:
        return any(part.probabilistic for part in (*self.hypotheses, self.conclusion))

    @cached_property
    def premises(self) -> tuple[Term, ...]:
        """What a proof may assume, and what a citation must supply: the hypotheses with their definedness."""
        return conjuncts(conjunction(map(meaning, self.hypotheses)))

    @cached_property
    def goal(self) -> Term:
        """What a proof must reach: the conclusion with its definedness."""
        return meaning(self.conclusion)

    def same_as(self, other: Statement) -> bool:
        return (self.hypotheses, self.conclusion) == (other.hypotheses, other.conclusion)

    def with_constant(self, constant: Term) -> Statement:
        """The statement with a number for the constant that `<~` hides."""
        *hypotheses, conclusion = [substitute(part, {HIDDEN: constant}) for part in (*self.hypotheses, self.conclusion)]
        return Statement(self.claim, self.given, self.let, self.names, tuple(hypotheses), conclusion, constant)


@lru_cache(maxsize=512)
def _sized(general: Statement, sizes: tuple[tuple[str, int], ...]) -> Statement:
    values = {variable(name, DIMENSION): number(size) for name, size in sizes}
    for entry in general.names.values():
        if isinstance(entry, Term) and entry.op == "var" and not values.keys().isdisjoint(entry.sort.all_dims()):
            values[entry] = variable(entry.name, entry.sort.resized(values), entry.random)
    done: dict[Term, Term] = {}
    macros: dict[str, Macro] = {}

    def resized(term: Term) -> Term:
        return substituted(term, values, done)

    def renamed(names: Names) -> Names:
        for name, entry in names.items():
            if isinstance(entry, Macro) and name not in macros:
                calls = tuple((resized(term), tuple(map(resized, operands))) for term, operands in entry.calls)
                macros[name] = replace(entry, names=renamed(entry.names), calls=calls)
        return {name: resized(entry) if isinstance(entry, Term) else macros[name] for name, entry in names.items()}

    hypotheses = tuple(map(resized, general.hypotheses))
    return replace(general, names=renamed(general.names), hypotheses=hypotheses, conclusion=resized(general.conclusion))


def declare(line: str, names: dict[str, Term | Macro]) -> None:
    """Add `a, b: SORT`, `name = term` or `name(x, y) = term` to `names`."""
    parser = Parser(line, names, implicit=True)
    declared = [parser.name()]
    parameters = []
    if parser.take("("):
        parameters = _listed_names(parser, [parser.name()])
        parser.need(")")
    entries: dict[str, Term | Macro]
    if parser.take("=="):
        value = Macro(tuple(parameters), line, parser.at, dict(names)) if parameters else parser.whole()
        if parser.hidden_constants:
            parser.fail("a definition cannot use <~")
        entries = {declared[0]: value}
    else:
        _listed_names(parser, declared)
        if parameters or not parser.take(":"):
            parser.fail("write a declaration as `k, m: integer` or `u: vector(d)`, and a definition as `y = X @ u`")
        random = bool(parser.take("random"))
        sort = parser.sort()
        parser.need("")
        if random and sort == DIMENSION:
            parser.fail("a dimension cannot be random")
        if sort in (INTEGER, DIMENSION) and not random:
            declared = [name for name in declared if not _is_dimension(names.get(name))]
        entries = {name: variable(name, sort, random) for name in declared}
    for name, entry in entries.items():
        if names.get(name, entry) is not entry:
            cause = "is a dimension" if _is_dimension(names[name]) else "already has a meaning"
            parser.fail(f"{name} {cause}", parser.tokens[0])
        names[name] = entry


def _is_dimension(entry: Term | Macro | None) -> bool:
    return isinstance(entry, Term) and fits(entry, DIMENSION)


def _listed_names(parser: Parser, listed: list[str]) -> list[str]:
    while parser.take(","):
        listed.append(parser.name())
    return listed


@lru_cache(maxsize=256)
def _declared(let: tuple[str, ...], dims: tuple[str, ...]) -> Names:
    names: dict[str, Term | Macro] = {name: variable(name, DIMENSION) for name in dims}
    for line in let:
        declare(line, names)
    return names


@lru_cache(maxsize=2048)
def _read(claim: str, given: tuple[str, ...], let: tuple[str, ...]) -> Statement:
    if len(given) + len(let) > MAX_LINES:
        raise InputError(f"a statement has more than {MAX_LINES} hypotheses and declarations")
    declared = _declared(let, sizes_in(let, (*given, claim)))
    names = dict(declared)
    parsers = [Parser(line, names, implicit=True) for line in (*given, claim)]
    *hypotheses, conclusion = [parser.whole(FORMULA) for parser in parsers]
    if sum(parser.hidden_constants for parser in parsers) > 1:
        raise InputError("a statement may use <~ once, since each use hides a constant of its own")
    calls: dict[Macro, list[Call]] = {}
    for macro, (term, operands) in (call for parser in parsers for call in parser.calls):
        if not any(var.name.startswith("$") for part in (term, *operands) for var in part.free):
            calls.setdefault(macro, []).append((term, operands))
    names |= {
        name: replace(m, calls=tuple(calls[m])) for name, m in names.items() if isinstance(m, Macro) and m in calls
    }
    statement = Statement(claim, given, let, names, tuple(hypotheses), conclusion)
    _refuse_misreadings(statement, declared)
    return statement


def _refuse_misreadings(statement: Statement, declared: Names) -> None:
    """Refuse what has a reading here, but not the one that a writer would intend."""
    has_noise = any(isinstance(entry, Term) and entry.random for entry in declared.values())
    pending, seen = [*statement.hypotheses, statement.conclusion], set()
    while pending:
        term = pending.pop()
        if term in seen or not (term.probabilistic or HIDDEN in term.free):
            continue
        seen.add(term)
        pending += term.args
        if term.op == "lt" and term.args[0].op == "mul" and term.args[0].args[0] is HIDDEN:
            raise InputError("<~ cannot be negated: check the relation itself")
        if term.op not in OVER_OUTCOMES:
            continue
        for operand in term.args[: OPERATIONS[term.op].random_operands]:
            for name, var in () if operand.random else statement.names.items():
                fixed = isinstance(var, Term) and var in operand.free and var.sort != DIMENSION
                if fixed and not (has_noise and name in declared):
                    raise InputError(
                        f"nothing inside {term.op}(...) is random: declare it, as in `{name}: random real`"
                    )
