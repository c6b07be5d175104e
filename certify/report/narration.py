"""A checked proof as numbered steps.

The kernel argues by contradiction, in very small steps. A reader gets the lines that the conclusion needs, each with
the earlier steps, hypotheses and named facts behind it; what lies between two of them is algebra.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from certify.kernel.certificates import Checked
from certify.kernel.normal import canonical
from certify.kernel.notation import Macro, Names
from certify.kernel.proofs import Line
from certify.kernel.terms import FALSE, ZERO, Term, conjunction, conjuncts, disjunction, variable

_STATING = ("have", "axiom", "lemma", "mean_value")
_METHODS = {"mean_value": "the mean value theorem", "enclose": "interval arithmetic", "cases": "cases"}


class Told(NamedTuple):
    number: int
    level: int  # how many suppositions are open
    opening: str  # "Suppose", "Take j with", or nothing
    formula: Term
    reason: str


@dataclass
class _Grounds:
    steps: set[int] = field(default_factory=set)
    facts: dict[str, None] = field(default_factory=dict)
    hypotheses: bool = False


def _routine(formula: Term) -> bool:
    """A sign, or a condition for a term to be defined."""
    op, args = formula.op, formula.args
    if op in ("and", "or"):
        return all(map(_routine, args)) if op == "and" else _routine(args[-1])
    if op == "all":
        return _routine(args[2])
    if op in ("le", "lt") and not formula.probabilistic:
        small = all(side.size <= 3 for side in args) and any(side.value is not None for side in args)
        signed = args[1].args[2] if args[1].op == "sum" else args[1]
        return small or not formula.free or (args[0] is ZERO and signed.op != "add")
    return op in ("finite", "ne", "true", "false")


def _essence(formula: Term) -> Term:
    """The formula without its routine conjuncts. It still follows from the formula."""
    if formula.op == "or":
        return disjunction([*formula.args[:-1], _essence(formula.args[-1])])
    if formula.op == "and" and not _routine(formula):
        return conjunction(_essence(part) for part in formula.args if not _routine(part))
    return formula


class Narration:
    def __init__(self, checked: Checked, all_steps: bool = False) -> None:
        self.trace, self.all_steps = checked.trace, all_steps
        self.names: dict[str, Term | Macro] = dict(_names(checked))
        self.names |= {
            line.detail: variable(line.detail) for line in self.trace if line.rule == "assume" and line.detail
        }
        self.steps: list[Told] = []
        self._numbers: dict[int, int] = {}  # by the identity of a line, since comparing lines would walk the proof
        self._aims = _aims(checked)
        stated = conjuncts(checked.statement.conclusion) if checked.statement else ()
        self._as_stated = {canonical(part): part for part in stated}
        if self._aims:
            self._tell(self._chosen())

    def _chosen(self) -> list[Line]:
        needed = {id(line) for line in self._aims}
        for line in reversed(self.trace):
            if id(line) in needed:
                needed.update(map(id, self._main_grounds(line)))
        chosen = {id(line) for line in self.trace if id(line) in needed and self._worth_telling(line)}
        chosen.update(map(id, self._aims))
        # A supposition is told if a step that is told leans on it while it is open.
        leans_on: dict[int, dict[int, Line]] = {}
        for line in self.trace:
            if _supposed(line):
                leans_on[id(line)] = {id(line): line}
            else:
                below = (pair for used in line.used for pair in leans_on[id(used)].items())
                leans_on[id(line)] = {key: other for key, other in below if other.depth <= line.depth}
        chosen.update([key for told in chosen for key in leans_on[told]])
        return [line for line in self.trace if id(line) in chosen]

    def _main_grounds(self, line: Line) -> tuple[Line, ...]:
        """A routine fact is taken as read, with all that went into it."""
        hidden = line.rule in _STATING and _routine(line.formula) and not self._is_aim(line)
        return () if hidden and not self.all_steps else line.used

    def _is_aim(self, line: Line) -> bool:
        return any(line is aim for aim in self._aims)

    def _worth_telling(self, line: Line) -> bool:
        if line.formula is FALSE or line.rule not in (*_STATING, "enclose"):
            return False
        return self.all_steps or not _routine(line.formula)

    def _tell(self, lines: list[Line]) -> None:
        chosen = {id(line) for line in lines}
        in_scope: dict[Term, tuple[int, int]] = {}  # the number and depth of each formula that was told
        supposed: list[int] = []  # the depth of each open supposition that was told
        introduced: dict[int, str] = {}
        for line in self.trace:
            floor = line.depth - (line.rule == "assume")
            supposed = [depth for depth in supposed if depth <= floor]
            if any(depth > floor for _, depth in in_scope.values()):
                in_scope = {formula: pair for formula, pair in in_scope.items() if pair[1] <= floor}
            if line.rule == "assume":
                introduced = {depth: name for depth, name in introduced.items() if depth <= floor and name}
                introduced[line.depth] = line.detail
            if id(line) not in chosen:
                continue
            if (formula := canonical(line.formula)) in in_scope:
                self._numbers[id(line)] = in_scope[formula][0]
                continue
            number = len(self.steps) + 1
            if _supposed(line):
                name = introduced.pop(line.depth, "")
                level = len(supposed) - (line.depth in supposed)
                told = Told(number, level, f"Take {name} with" if name else "Suppose", line.formula, "")
                supposed += [line.depth] * (line.depth not in supposed)
            else:
                shown = self._as_stated.get(formula, line.formula if self.all_steps else _essence(line.formula))
                told = Told(number, len(supposed), "", shown, self._reason(line))
            self.steps.append(told)
            self._numbers[id(line)], in_scope[formula] = number, (number, line.depth)

    def _reason(self, line: Line) -> str:
        grounds, pending, seen = _Grounds(), [line], set()
        while pending:
            current = pending.pop()
            if id(current) in seen:
                continue
            seen.add(id(current))
            if id(current) in self._numbers:
                grounds.steps.add(self._numbers[id(current)])
                continue
            if current is not line and current.rule in _STATING and not self._worth_telling(current):
                continue
            grounds.hypotheses |= current.rule == "hypothesis" and (self.all_steps or not _routine(current.formula))
            if current.rule in ("axiom", "lemma"):
                grounds.facts[current.detail if current.rule == "lemma" else f"the axiom {current.detail}"] = None
            elif current.rule in _METHODS:
                grounds.facts[_METHODS[current.rule]] = None
            pending += current.used
        parts = [*grounds.facts, *["the hypotheses"] * grounds.hypotheses, *_cited(sorted(grounds.steps))]
        parts += ["algebra"] * (line.rule == "have" and not parts)
        return "by " + " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:]))) if parts else "by hypothesis"


def _cited(numbers: list[int]) -> Iterator[str]:
    """(1), (2), (3) is (1)–(3)."""
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or runs[-1][-1] != number - 1:
            runs.append([])
        runs[-1].append(number)
    for run in runs:
        yield from [f"({run[0]})–({run[-1]})"] if len(run) > 2 else (f"({number})" for number in run)


def _supposed(line: Line) -> bool:
    """An assumption, or one conjunct of it."""
    return line.rule == "assume" or (line.rule == "part" and line.used[0].rule == "assume")


def _names(checked: Checked) -> Names:
    if checked.verdict != "proved" and checked.witness:
        return checked.witness.names
    return checked.statement.names if checked.statement else {}


def _aims(checked: Checked) -> list[Line]:
    """The lines that state the conclusion; for a counterexample, what its proof ends with."""
    outermost = [line for line in checked.trace if line.depth == 0]
    if checked.verdict != "proved" or checked.statement is None:
        return [line for line in outermost if line.rule != "hypothesis"][-1:]
    reached = {canonical(line.formula): line for line in reversed(outermost)}
    stated = [canonical(part) for part in conjuncts(checked.statement.conclusion)]
    if not all(part in reached for part in stated):
        stated = [canonical(part) for part in conjuncts(checked.statement.goal)]
    return [reached[part] for part in stated if part in reached]
