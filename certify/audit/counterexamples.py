"""Both sides of a claim at a witness, for the reader. The verdict never depends on these figures."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flint import arb, fmpq

from certify.audit.findings import Witness
from certify.audit.wording import written_with_greater
from certify.kernel import balls
from certify.kernel.definedness import meaning
from certify.kernel.errors import InputError, Rejected
from certify.kernel.evaluation import Evaluator
from certify.kernel.notation import HIDDEN
from certify.kernel.printing import show
from certify.kernel.rationals import read_rational, write_decimal
from certify.kernel.sorts import COMPARISONS
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, ONE, TRUE, Term, conjuncts, implies, instance, lift, make, number
from certify.kernel.terms import substitute as substituted
from certify.kernel.values import Undecided, rows
from certify.kernel.witnesses import Valuation, read_witness

SHOWN_CONSTANT = 10  # a family is shown at this value of the hidden constant
_OPPOSITE = {"le": ">", "lt": "≥", "eq": "≠", "ne": "="}
_MOST_ENTRIES = 12


class Sides(NamedTuple):
    """`left relation right` is what holds at the witness, against the claim."""

    left: str
    relation: str
    right: str
    left_term: Term
    right_term: Term
    remark: str = ""

    def turned(self) -> "Sides":
        relation = {">": "<", "≥": "≤"}[self.relation]
        return Sides(self.right, relation, self.left, self.right_term, self.left_term, self.remark)


def sides_at(witness: Valuation) -> Sides | None:
    if witness.growing:
        return None
    family = witness.values.get(HIDDEN)
    fixed = {family: number(SHOWN_CONSTANT)} if family else {}

    def closed(term: Term) -> Term:
        return substituted(witness.at(term), fixed)

    try:
        conclusion = witness.statement.conclusion
        whole = closed(conclusion)
        places = [place for _, place in witness.evaluator.outcomes(whole)] if whole.random else [witness.evaluator]
        for place in places:
            for part in _comparisons(conclusion):
                if place.value(closed(part)) is FALSE:
                    remarks = [f"at {family.name} = {SHOWN_CONSTANT}"] if family else []
                    remarks += ["on one outcome"] * (len(places) > 1)
                    sides = _sides(part, [place.value(closed(side)) for side in part.args], remarks)
                    return sides.turned() if written_with_greater(part, witness.statement.claim) else sides
    except (Undecided, InputError, Rejected):
        pass
    return None


def _comparisons(formula: Term) -> Iterator[Term]:
    """Those that the formula asserts. Of an implication, only the consequent."""
    if formula.op in COMPARISONS:
        yield formula
    elif formula.op in ("and", "or"):
        for part in formula.args if formula.op == "and" else formula.args[-1:]:
            yield from _comparisons(part)
    elif formula.op == "all" and formula.args[0].sort.kind == "index" and formula.args[1] is TRUE:
        size = formula.args[0].sort.dims[0]
        for at in range(1, min(int(str(size.value)), 1000) + 1):
            yield from _comparisons(implies(*instance(formula, make("position", number(at), size))))


def _sides(comparison: Term, values: list[Any], remarks: list[str]) -> Sides:
    kind = comparison.args[0].sort.kind
    equal = comparison.args[0].scalar and balls.sign(lift(values[0]) - lift(values[1])) == 0
    for digits in (4,) if equal else (4, 8, 17):
        left, right = (written(value, kind, digits) for value in values)
        if comparison.probabilistic and left == right == "1" and not equal:
            left, right = (f"1 − {written(ONE - lift(value))}".removesuffix(" − 0") for value in values)
        if left != right:
            break
    if equal:
        remarks.append("the sides are equal")
    elif left == right and comparison.args[0].scalar:
        remarks.append(f"they differ by {written(make('abs', lift(values[0]) - lift(values[1])))}")
    return Sides(left, _OPPOSITE[comparison.op], right, comparison.args[0], comparison.args[1], ", ".join(remarks))


def written(value: Any, kind: str = "real", digits: int = 4) -> str:
    """An exact value, in full if that is short and otherwise as a decimal."""
    if kind == "subset":
        return "{" + ", ".join(map(str, sorted(value))) + "}"
    if kind in ("vector", "matrix"):
        entries, inner = (rows(value), "vector") if kind == "matrix" else (value, "real")
        shown = [written(entry, inner, digits) for entry in entries[:_MOST_ENTRIES]]
        return f"[{', '.join(shown + ['…'] * (len(entries) > _MOST_ENTRIES))}]"
    exact = lift(value).value
    if exact is not None:
        return str(exact) if exact.height_bits() <= 10 else write_decimal(exact, digits)
    for bits in balls.PRECISIONS[1:]:
        if (ball := balls.ball(value, bits)).is_finite() and ball.rel_accuracy_bits() > 70:
            return _decimal(ball, digits)
    return "0" if balls.sign(value) == 0 else show(value)


def _decimal(ball: arb, digits: int) -> str:
    figures, _, exponent = ball.str(digits, radius=False).partition("e")
    if exponent and 0 < int(exponent) < 7:
        return write_decimal(read_rational(f"{figures}e{exponent}"), digits)
    return (figures.rstrip("0").rstrip(".") if "." in figures else figures) + (f"e{int(exponent)}" if exponent else "")


def rounded(witness: Valuation, value: Term) -> str:
    """A number that the witness gives by a formula, as a decimal; nothing for a plain number or anything else."""
    if not value.scalar or value.random or value.size <= 5 or witness.growing:
        return ""
    try:
        closed = witness.at(value)
        return "" if closed.free else written(witness.evaluator.value(closed))
    except (Undecided, InputError):
        return ""


def undefined_at(witness: Valuation) -> Term | None:
    """The condition for the claim to have a value that the witness breaks."""
    statement = witness.statement
    for condition in conjuncts(statement.goal):
        try:
            if (
                condition not in conjuncts(statement.conclusion)
                and _truth(witness.evaluator, witness.at(condition)) is FALSE
            ):
                return condition
        except (Undecided, InputError):
            continue
    return None


def _truth(evaluator: Evaluator, formula: Term) -> Term:
    """TRUE or FALSE, of every outcome."""
    values = {place.value(formula) for _, place in evaluator.outcomes(formula)} if formula.random else None
    values = values or {evaluator.value(formula)}
    if FALSE not in values and values != {TRUE}:
        raise Undecided(str(formula))
    return FALSE if FALSE in values else TRUE


class Ratio(NamedTuple):
    """One piece of a finding's evidence."""

    record: dict[str, Any]
    ratio: str | None  # of the two sides; for `<~`, a constant that is too small here
    confirmed: bool  # the kernel's evaluation shows that the hypotheses hold


def ratio_at(statement: Statement, offered: Witness) -> Ratio:
    """Raises Rejected if the instance breaks a hypothesis."""
    record = offered.record()
    witness = read_witness(statement, record)
    try:
        confirmed = witness.obligation("proved") is TRUE
    except Undecided:
        confirmed = False
    try:
        return Ratio(record, _ratio(witness), confirmed)
    except (Undecided, InputError):
        return Ratio(record, None, confirmed)


def _ratio(witness: Valuation) -> str | None:
    conclusion, family = witness.at(witness.statement.conclusion), witness.values.get(HIDDEN)

    def with_constant(constant: fmpq) -> Term:
        return substituted(conclusion, {family: number(constant)} if family else {})

    comparison = conclusion.op in ("le", "lt") and not conclusion.random
    if comparison and (family is None or (conclusion.args[1].op == "mul" and conclusion.args[1].args[0] is family)):
        left, right = (lift(witness.evaluator.value(side)) for side in with_constant(fmpq(1)).args)
        return "∞" if balls.sign(right) == 0 and balls.sign(left) == 1 else written(left / right)
    if family is None:
        return None

    def holds(constant: fmpq) -> bool:
        return _truth(witness.evaluator, meaning(with_constant(constant))) is TRUE

    low, high = fmpq(0), fmpq(1)
    while not holds(high):
        low, high = high, 4 * high
        if high > 2**40:
            return write_decimal(low, 3, "down")
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return write_decimal(low, 3, "down")
