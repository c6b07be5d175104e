"""The steps of a proof outline. An outline names the ideas; the search does the algebra between them.

Wherever a step is expected, a string stands for `have(string)`. A value is text, an exact number or sympy.
The search writes steps too, and gives terms in place of text.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from certify.kernel.errors import InputError
from certify.kernel.terms import Term
from certify.spelling import as_notation

Written = str | Term


def _written(value: object) -> Written:
    return value if isinstance(value, Term) else as_notation(value)


@dataclass(frozen=True)
class Step:
    kind: str
    text: Written = ""
    inner: tuple[Step | Written, ...] = ()
    options: dict[str, Written] = field(default_factory=dict)
    only: tuple[Written, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.text, Written):
            raise InputError(f"{self.kind}(...) starts with text, not {self.text!r}")
        for step in self.inner:
            if not isinstance(step, Step | Written):
                raise InputError(f"{self.kind}(...) takes text and steps, one argument each, not {step!r}")


Outline = Sequence[Step | Written]


def use(fact: str, about: Written = "", /, **values: object) -> Step:
    """Cite an axiom, a library lemma or another claim. Its hypotheses are proved from what is known.

    A variable with no value is matched against the term `about`, or else stands for what has its name here.
    """
    return Step("use", fact, (about,), {name: _written(value) for name, value in values.items()})


def have(claim: Written, *steps: Step | Written, only: Written | tuple[Written, ...] = ()) -> Step:
    """Prove a claim on the way. What its steps establish is forgotten afterwards.

    With `only`, the inequalities known so far are set aside, but for these and for plain signs.
    """
    return Step("have", claim, steps, only=(only,) if isinstance(only, Written) else tuple(only))


def fix(*names: Written) -> Step:
    """The goal is `all(... for x in SORT if condition)`: take any such x, under this name."""
    return Step("fix", "", names)


def suppose(formula: Written) -> Step:
    """The goal is `implies(formula, rest)`: assume the formula, and go on to prove the rest."""
    return Step("suppose", formula)


def by_contradiction() -> Step:
    """Assume that the goal fails, so that the later steps may use that."""
    return Step("by_contradiction")


def at(formula: Written, *values: object) -> Step:
    """Take `all(...)` at these values, or `sup(...)` at a point that it ranges over. "" means every known `all`."""
    return Step("at", formula, tuple(map(_written, values)))


def obtain(name: Written, formula: Written = "") -> Step:
    """Name something that `any(...)`, or a finite `max(...)`, says exists. By default, the latest such."""
    return Step("obtain", formula, (), {"name": name})


def choose(value: object) -> Step:
    """The goal is `any(...)`: go on to prove it of this value."""
    return Step("choose", _written(value))


def define(definition: str) -> Step:
    """Abbreviate a term for the later steps, as in `define("W = norminf(X.T @ eps)")`."""
    return Step("define", definition)


def case(formula: Written, *steps: Step | Written) -> Step:
    """Prove the goal where the formula holds. The later steps may then assume that it does not."""
    return Step("case", formula, steps)


def summed(formula: Written, *steps: Step | Written) -> Step:
    """Prove `all(a <= b for j in SORT if condition)`, and add it up. Its steps see the bound variable by name."""
    return Step("summed", formula, steps)


def averaged(formula: Written, *steps: Step | Written) -> Step:
    """Prove `a <= b` or `a == b` for every outcome, and take expectations.

    The mean of `a` is shown finite on the way, if `a` is nonnegative and that of `b` is finite.
    """
    return Step("averaged", formula, steps)


def mean_value(function: Written, start: object, end: object) -> Step:
    """For start < end, add `any(f(end) - f(start) == (end - start)*f'(x) for x in real if start < x < end)`.

    The function is written as in `log(1 + x) - x for x in real`.
    """
    return Step("mean_value", function, (_written(start), _written(end)))


def induction(name: str, start: object, *steps: Step | Written) -> Step:
    """Prove the goal by induction on an integer variable from `start`. The steps prove it of `name + 1`."""
    return Step("induction", name, steps, {"start": _written(start)})
