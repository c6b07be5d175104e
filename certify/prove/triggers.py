"""When the search cites an axiom or a lemma unasked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# The rounds of laws, in growing cost: an atom's own, those that tie atoms together, and those that bring in new ones.
OWN, RELATED, NEW = range(3)


@dataclass(frozen=True, eq=False)
class Trigger:
    """Cite the fact wherever all the patterns match, if its hypotheses are easy.

    A pattern is written in the fact's own variables. One that is a number matches an atom, such as `norm1(u)`, an
    array a part of one, and a formula something known or denied. In the first round, the first is a number.
    """

    name: str
    on: tuple[str, ...] | str
    round: int = OWN
    solve: bool = False  # the fact is an equation that should replace the first pattern's atom
    values: Mapping[str, str] = field(default_factory=dict)  # for the variables that no pattern has
    depth: int = 0  # how many other laws may have been needed to meet the atoms
