"""How axioms are written down: as statements in the notation, whose hypotheses are their guards."""

from dataclasses import dataclass

from certify.kernel.statement import Statement

_GENERIC_SORTS = {
    "index": "index(d)",
    "subset": "subset(d)",
    "vector": "vector(d)",
    "real": "real",
    "integer": "integer",
}
FINITE = ("index", "subset")
EVERY = tuple(_GENERIC_SORTS)


@dataclass(frozen=True)
class Axiom:
    name: str
    claim: str
    given: tuple[str, ...]
    let: tuple[str, ...]

    @property
    def statement(self) -> Statement:
        return Statement.read(self.claim, self.given, self.let)


class Table:
    """Axioms that share their declarations. Undeclared names are real numbers."""

    def __init__(self, *let: str) -> None:
        self.let = let
        self.axioms: list[Axiom] = []

    def __call__(self, name: str, claim: str, *given: str, over: tuple[str, ...] = ()) -> None:
        """With `over`, one axiom `name[kind]` for each kind, with that sort in place of SORT."""
        for kind in over or ("",):
            sort = _GENERIC_SORTS.get(kind, "real")
            texts = [tuple(line.replace("SORT", sort) for line in lines) for lines in ((claim,), given, self.let)]
            self.axioms.append(Axiom(f"{name}[{kind}]" if kind else name, texts[0][0], texts[1], texts[2]))
