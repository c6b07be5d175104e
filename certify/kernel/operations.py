"""The record of a named operation. `theories` declares them; sorts, definedness and evaluation are read from here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flint import arb, fmpq

    from certify.kernel.terms import Term

Form = list[tuple[str, str]]  # the kind and the dimensions' letters of each operand, and then of the result


def forms_of(signature: str) -> list[Form]:
    """`matrix(nd) vector(d) -> vector(n)`, with `|` between forms. A letter must agree wherever it recurs."""
    return [
        [word.rstrip(")").partition("(")[::2] for word in form.split() if word != "->"] for form in signature.split("|")
    ]


@dataclass(frozen=True)
class Operation:
    name: str
    signature: str
    evaluate: Callable[[Any, Term], Any]  # the exact value, given an Evaluator
    domain: Callable[[Term], Term] | None = None  # what it asks of its operands, for it to be defined
    unfold: Callable[[Term], Term] | None = None  # what it stands for, if it has a definition
    fold: Callable[..., fmpq | None] | None = None  # its value at rationals, where that is rational
    ball: Callable[..., arb | None] | None = None  # given the term and balls for its scalar operands
    role: str = "function"  # or "law" or "estimator"
    random_operands: int = 0  # so many leading operands are taken over all outcomes; the others must then be fixed
    may_diverge: bool = False  # it is defined only if it is `finite`
    synonyms: str = ""  # other people's names for it, for messages

    @cached_property
    def forms(self) -> list[Form]:
        return forms_of(self.signature)


OPERATIONS: dict[str, Operation] = {}
LAWS: set[str] = set()
ESTIMATORS: set[str] = set()
OVER_OUTCOMES: set[str] = set()  # their value is fixed even where their operands are random
MAY_DIVERGE = {"sup", "integral", "gaussian_mean"}


def register(operation: Operation) -> None:
    OPERATIONS[operation.name] = operation
    for group, belongs in (
        (LAWS, operation.role == "law"),
        (ESTIMATORS, operation.role == "estimator"),
        (OVER_OUTCOMES, operation.random_operands > 0),
        (MAY_DIVERGE, operation.may_diverge),
    ):
        if belongs:
            group.add(operation.name)


def unfolded(term: Term) -> Term | None:
    """The body of a defined operation at this term's operands."""
    operation = OPERATIONS.get(term.op)
    if operation is None or operation.unfold is None:
        return None
    if "unfolded" not in term.memo:
        term.memo["unfolded"] = operation.unfold(term)
    body: Term = term.memo["unfolded"]
    return body
