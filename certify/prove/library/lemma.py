"""How a general lemma is written down."""

from dataclasses import dataclass
from typing import Any

from certify.prove.steps import Outline


@dataclass(frozen=True)
class Lemma:
    name: str
    claim: str
    given: tuple[str, ...]
    let: tuple[str, ...]
    proof: Outline
    instance: dict[str, Any] | None

    @property
    def citation(self) -> dict[str, Any]:
        return {"claim": self.claim, "given": list(self.given), "let": list(self.let)}


class Shelf:
    """Lemmas that share their declarations. Each may cite those before it."""

    def __init__(self, *let: str) -> None:
        self.let = let
        self.lemmas: list[Lemma] = []

    def __call__(
        self, name: str, claim: str, *given: str, proof: Outline = (), instance: dict[str, Any] | None = None
    ) -> None:
        self.lemmas.append(Lemma(name, claim, given, self.let, proof, instance))
