"""A claim with its hypotheses and declarations: what a certificate is bound to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from certify.kernel.definedness import meaning
from certify.kernel.errors import InputError
from certify.kernel.notation import HIDDEN, Macro, Names, Parser
from certify.kernel.sorts import DIMENSION, FORMULA, INTEGER, OVER_OUTCOMES, fits
from certify.kernel.terms import Term, conjunction, conjuncts, number, substitute, variable
from certify.kernel.tokens import tokenize

MAX_LINES = 300
_TAKES_DIMENSIONS = frozenset({"vector", "matrix", "subset", "index", "eye", "ones", "zeros"})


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
    def read(
        claim: str, given: Sequence[str] = (), let: Sequence[str] = (), sizes: Mapping[str, int] | None = None
    ) -> Statement:
        """Parse a statement, with the dimensions in `sizes` set to those numbers."""
        return _read(claim, tuple(given), tuple(let), tuple(sorted((sizes or {}).items())))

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


@lru_cache(maxsize=4096)
def _dimensions_in(line: str) -> tuple[str, ...]:
    tokens = tokenize(line)
    found = []
    for at, token in enumerate(tokens[:-2]):
        if token.text in _TAKES_DIMENSIONS and tokens[at + 1].text == "(":
            inside = tokens[at + 2 : at + 5 : 2] if token.text == "matrix" else tokens[at + 2 : at + 3]
            found += [word.text for word in inside if word.kind == "name"]
    return tuple(found)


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
def _declared(let: tuple[str, ...], dims: tuple[str, ...], sizes: tuple[tuple[str, int], ...]) -> Names:
    names: dict[str, Term | Macro] = {name: variable(name, DIMENSION) for name in dims}
    names |= {name: number(size) for name, size in sizes}
    for line in let:
        declare(line, names)
    return names


def _dimensions(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for line in lines for name in _dimensions_in(line)))


@lru_cache(maxsize=2048)
def _read(claim: str, given: tuple[str, ...], let: tuple[str, ...], sizes: tuple[tuple[str, int], ...]) -> Statement:
    if len(given) + len(let) > MAX_LINES:
        raise InputError(f"a statement has more than {MAX_LINES} hypotheses and declarations")
    declared = _declared(let, _dimensions((*let, *given, claim)), sizes)
    names = dict(declared)
    parsers = [Parser(line, names, implicit=True) for line in (*given, claim)]
    *hypotheses, conclusion = [parser.whole(FORMULA) for parser in parsers]
    if sum(parser.hidden_constants for parser in parsers) > 1:
        raise InputError("a statement may use <~ once, since each use hides a constant of its own")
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
        if term.op in OVER_OUTCOMES and not term.args[0].random:
            for name, var in statement.names.items():
                fixed = isinstance(var, Term) and var in term.args[0].free and var.sort != DIMENSION
                if fixed and not (has_noise and name in declared):
                    raise InputError(
                        f"nothing inside {term.op}(...) is random: declare it, as in `{name}: random real`"
                    )
