"""What a module offers against a claim. It never states a verdict: the kernel judges the offer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from certify.kernel.errors import InputError
from certify.prove.steps import Outline
from certify.spelling import as_notation


class Witness:
    """Values for a claim's variables, read in order, and the laws of the noise that they mention.

    `proof` outlines what evaluation leaves open. For `<~`, values may use the hidden constant, named by `family`.
    """

    def __init__(
        self,
        values: Mapping[str, object] | None = None,
        /,
        *,
        law: Mapping[str, str] | None = None,
        proof: Outline = (),
        family: str = "C",
        **named: object,
    ) -> None:
        self.values = {**(values or {}), **named}
        self.law, self.proof, self.family = dict(law or {}), proof, family

    def but(self, *, law: Mapping[str, str] | None = None, proof: Outline | None = None, **named: object) -> Witness:
        """A copy with some values changed in place, and new ones added at the end."""
        outline = self.proof if proof is None else proof
        return Witness(self.values | named, law=self.law | dict(law or {}), proof=outline, family=self.family)

    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"law": self.law} if self.law else {}
        record["values"] = {name: as_notation(value) for name, value in self.values.items()}
        return record if self.family == "C" else record | {"family": self.family}


@dataclass(frozen=True)
class Finding:
    kind: str  # "slip" or "error": the author's label, which no machine checks
    why: str
    witness: Witness | None = None
    evidence: tuple[Witness, ...] = ()
    follows: str = ""  # the finding that is its cause, named as an outline would cite it

    def __post_init__(self) -> None:
        offered = [*self.evidence, *([] if self.witness is None else [self.witness])]
        if (
            not isinstance(self.why, str)
            or not isinstance(self.follows, str)
            or not all(isinstance(one, Witness) for one in offered)
        ):
            raise InputError("a finding takes its reason and `follows` as text, and values as Witness(x=1, ...)")


def slip(why: str, witness: Witness | None = None, *, evidence: Sequence[Witness] = (), follows: str = "") -> Finding:
    """The line fails as printed, probably by a slip of the pen. With no witness, the refuter looks for one."""
    return Finding("slip", why, witness, tuple(evidence), follows)


def error(why: str, witness: Witness | None = None, *, evidence: Sequence[Witness] = (), follows: str = "") -> Finding:
    """The line is a mathematical error. `evidence` lists closed instances whose ratios are computed and shown."""
    return Finding("error", why, witness, tuple(evidence), follows)


@dataclass(frozen=True)
class Outcome:
    """What a module's own numeric checker found."""

    held: bool
    examples: int
    figures: Mapping[str, str] = field(default_factory=dict)
    witness: Witness | None = None  # a candidate counterexample, for the kernel to judge
