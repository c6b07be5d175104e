"""A user's definitions with parameters, and which random arguments they can take."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from certify.kernel.operations import OVER_OUTCOMES
from certify.kernel.terms import Term, parts

Call = tuple[Term, tuple[Term, ...]]  # what a call stands for, and its operands


@dataclass(frozen=True, eq=False)
class Macro:
    """A definition with parameters. Its body sees the names that stood before it, and no later ones."""

    parameters: tuple[str, ...]
    text: str
    start: int  # the body's first token
    names: Names
    calls: tuple[Call, ...] = ()  # those of one statement, so that they stay folded in print


Names = Mapping[str, Term | Macro]


def _noise_in(term: Term) -> frozenset[Term]:
    """The random variables that make the term random."""
    if not term.random or not term.args:
        return frozenset([term] if term.random else [])
    if "noise" not in term.memo:
        term.memo["noise"] = frozenset().union(*map(_noise_in, term.args))
    noise: frozenset[Term] = term.memo["noise"]
    return noise


def captured(body: Term, parameters: Mapping[Term, str]) -> str | None:
    """A parameter whose random argument the body's own `P` or `E` would wrongly average over.

    With F(t) = P(U <= t), F(U) is random, and is not P(U <= U). With V(Z) = E(Z^2), V(U) can only be E(U^2). So a
    parameter stands for a random variable if some mean has no other noise, or if it is written with a capital and
    shares its means with other parameters alone.
    """
    means = [frozenset().union(*map(_noise_in, part.args)) for part in parts(body) if part.op in OVER_OUTCOMES]
    for noise in means:
        for parameter in sorted(noise & parameters.keys(), key=parameters.__getitem__):
            name = parameters[parameter]
            if {parameter} not in means and not (name[0].isupper() and noise <= parameters.keys()):
                return name
    return None
