"""A claim of a theorem module, and what can be said about it. Declaring one parses and computes nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack, cast

from certify.audit.findings import Finding, Outcome, Witness
from certify.kernel.errors import InputError
from certify.prove.spelling import as_notation
from certify.prove.steps import Outline

if TYPE_CHECKING:
    from certify.audit.results import Context, Result
    from certify.kernel.statement import Statement
    from certify.trials import Instances

Expression = Any  # a sympy expression, or text in the notation
Let = Sequence[str | Mapping[str, Expression]]
Checker = Callable[[int, int], Outcome]  # called with the seed and the effort: 1, or more in a deep run
# These pin a claim's constant and hypotheses. They are certified like claims, and reported with the one they probe.
PROBES = ("lower", "needs", "does_not_need")


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        path = Path(self.file)
        return f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}:{self.line}"

    @staticmethod
    def of_caller() -> Place:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame = frame.f_back
        return Place(frame.f_code.co_filename, frame.f_lineno)


class Setting(TypedDict, total=False):
    """How a context, or a single claim, differs from the context around it."""

    let: Let
    added: Sequence[str]
    without: Sequence[str]
    instance: Witness | None
    instances: Instances | None


class Options(Setting, total=False):
    given: Sequence[str]
    line: int | None
    where: str
    note: str
    proof: Outline
    constant: Expression
    bound: Expression
    scaled: str
    fails: Finding | None
    unproved: str
    checker: Checker | None


class Guarantee(NamedTuple):
    """A proved claim that `design` evaluates for a user's matrix. `bound` and `tau` are names from `let`, or sympy."""

    claim: Claim
    label: str
    estimator: str
    bound: Expression
    tau: Expression
    printed: bool


@dataclass(eq=False, repr=False)
class Claim:
    context: Context
    part: str
    role: str
    text: str
    place: Place
    line: int | None = None
    where: str = ""
    note: str = ""
    proof: Outline = ()
    declared_constant: Expression = None
    declared_bound: Expression = None
    scaled: str = ""
    fails: Finding | None = None
    unproved: str = ""
    checker: Checker | None = None
    quoted: bool = False  # words from the literature, not notation
    parent: Claim | None = None
    purpose: str = ""  # "printed" or one of PROBES
    label: str = ""  # the reading of a printed constant, or the hypothesis that a probe drops
    children: list[Claim] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Claim {self.id}>"

    @property
    def result(self) -> Result:
        return self.context.result

    @property
    def id(self) -> str:
        return f"{self.result.id}.{self.part}"

    @property
    def root(self) -> Claim:
        """The claim that this one repairs, sharpens or probes, at any remove; or itself."""
        return self.parent.root if self.parent else self

    def repair(
        self,
        claim: str | None = None,
        *,
        part: str = "",
        context: Context | None = None,
        **options: Unpack[Options],
    ) -> Claim:
        """The line as it should read. With no claim, the same words under other hypotheses."""
        return self._child(part or f"{self.part}_repaired", "repair", claim or self.text, context, options)

    def sharper(
        self, part: str, claim: str | None = None, *, context: Context | None = None, **options: Unpack[Options]
    ) -> Claim:
        """A stronger form. With no claim, the same one with a smaller constant."""
        return self._child(part, "sharper", claim or self.scaled or self.text, context, options)

    def yields(
        self,
        constant: Expression,
        proof: Outline,
        *,
        label: str = "",
        part: str = "",
        context: Context | None = None,
        **setting: Unpack[Setting],
    ) -> Claim:
        """The constant that the printed proof yields. The outline must cite that proof's own lines.

        A second reading carries a label.
        """
        options = cast(Options, {"constant": constant, "proof": proof, **setting})
        part = part or self._numbered("printed")
        return self._child(part, "check", self.scaled or self.text, context, options, "printed", label)

    def false_below(self, constant: Expression, witness: Witness) -> Claim:
        """One instance at which the claim fails with this number for its constant."""
        options: Options = {"constant": constant, "fails": Finding("error", "", witness)}
        return self._child(self._numbered("lower"), "check", self.scaled or self.text, None, options, "lower")

    def needs(self, hypothesis: str, witness: Witness | None = None, *, instead: Sequence[str] = ()) -> Claim:
        """A counterexample once the hypothesis is dropped, or weakened to `instead`."""
        options: Options = {"without": [hypothesis], "added": instead, "fails": Finding("error", "", witness)}
        return self._child(self._numbered("needs"), "check", self.text, None, options, "needs", hypothesis)

    def does_not_need(self, hypothesis: str, *, proof: Outline | None = None, constant: Expression = None) -> Claim:
        """A proof without the hypothesis: by default the claim's own outline and constant."""
        options: Options = {"without": [hypothesis], "proof": self.proof if proof is None else proof}
        options["constant"] = self.declared_constant if constant is None and not self.scaled else constant
        part = self._numbered("does_not_need")
        return self._child(part, "check", self.text, None, options, "does_not_need", hypothesis)

    def guarantee(
        self, label: str, *, estimator: str, bound: Expression = None, tau: Expression = None, printed: bool = False
    ) -> Claim:
        """Have `design` evaluate this claim for a user's matrix. The bound defaults to the claim's own."""
        bound = self.declared_bound if bound is None else bound
        self.result.guarantees.append(Guarantee(self, label, estimator, bound, tau, printed))
        return self

    def _numbered(self, purpose: str) -> str:
        earlier = sum(child.purpose == purpose for child in self.children)
        return f"{self.part}_{purpose}" + (f"_{earlier + 1}" if earlier else "")

    def _child(
        self,
        part: str,
        role: str,
        text: str,
        context: Context | None,
        options: Options,
        purpose: str = "",
        label: str = "",
    ) -> Claim:
        inherited: Options = {"where": self.where, "line": self.line if role == "repair" else None}
        if text in (self.text, self.scaled):
            inherited["bound"] = self.declared_bound
        if role == "repair" and text == self.text and self.scaled:
            inherited |= {"scaled": self.scaled, "constant": self.declared_constant}
        child = (context or self.context).declare(part, role, text, inherited | options)
        child.parent, child.purpose, child.label = self, purpose, label
        self.children.append(child)
        return child

    @cached_property
    def statement(self) -> Statement:
        """The claim as the kernel reads it."""
        from certify.kernel.statement import Statement

        return Statement.read(self.wording, self.context.hypotheses, self.context.lines)

    @cached_property
    def wording(self) -> str:
        """The text that is certified. A lower bound on a constant has that number written in."""
        from certify.audit.wording import with_number

        return with_number(self.text, as_notation(self.declared_constant)) if self.purpose == "lower" else self.text

    @property
    def bound(self) -> Expression:
        """The bound as a sympy expression; for `<~`, without its constant."""
        from certify.audit.symbolic import bound_of

        return bound_of(self)

    @property
    def constant(self) -> Expression:
        """The constant that the module declares for this claim, as a sympy number, or None."""
        from certify.audit.symbolic import as_sympy

        return None if self.declared_constant is None else as_sympy(self.declared_constant, self.context)

    @property
    def constants(self) -> dict[str, Expression]:
        """The `printed`, `proved` and `lower` constants that the module declares, as sympy numbers."""
        from certify.audit.symbolic import declared_constants

        return declared_constants(self)

    def evaluate(self, values: Mapping[str, object] | None = None, /, **named: object) -> Any:
        """Run the numeric checker on these values: both sides, and whether the hypotheses and the claim hold."""
        if self.quoted:
            raise InputError(f"{self.id} is quoted in words, so there is nothing to evaluate")
        from certify.audit.numeric import evaluate_claim

        return evaluate_claim(self, {**(values or {}), **named})
