"""The facts that a proof may cite by name. Each is a statement, whose hypotheses are its guards."""

from dataclasses import dataclass
from typing import Literal

from certify.kernel.statement import Statement

# An axiom is trusted. A definition only says what a word means. A lemma has a stored proof, which is checked.
Basis = Literal["axiom", "definition", "lemma"]


@dataclass(frozen=True)
class Fact:
    name: str
    basis: Basis
    claim: str
    given: tuple[str, ...]
    let: tuple[str, ...]

    @property
    def statement(self) -> Statement:
        return Statement.read(self.claim, self.given, self.let)


FACTS: dict[str, Fact] = {}
