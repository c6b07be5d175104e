"""A claim of a theorem module, and what can be said about it. Declaring one parses and computes nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, Unpack, cast

from certify.audit.findings import Finding, Witness
from certify.audit.marks import Marked, mark_of
from certify.audit.records import (
    PRINTED_ROLES,
    Checker,
    ClaimRecord,
    Expression,
    Guarantee,
    Place,
    ResultRecord,
    Sampling,
    Scope,
    Setting,
    listed,
    refuse_bad_name,
    refuse_unknown_options,
)
from certify.jupyter import Displayed
from certify.kernel.errors import InputError
from certify.prove.steps import Outline, Step, Written

_KINDS: dict[str, type] = {"line": int, "where": str, "note": str, "scaled": str, "unproved": str}
_FIELDS = {"constant": "declared_constant", "bound": "declared_bound"}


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


def declare(result: ResultRecord, context: Scope, part: str, role: str, text: str, options: Options) -> Claim:
    refuse_unknown_options(options, list(Options.__annotations__))
    refuse_bad_name(part, "part")
    if part in result.claims:
        raise InputError(f"{result.id}.{part} is declared twice")
    if not isinstance(text, str):
        raise InputError("a claim is text in the notation; splice sympy objects in through `let`")
    fields: dict[str, Any] = {_FIELDS.get(name, name): value for name, value in options.items()}
    if not isinstance(fields.get("fails"), Finding | None):
        raise InputError("`fails` takes slip(why, witness) or error(why, witness)")
    listed(fields.get("proof", ()), "proof")
    for name, kind in _KINDS.items():
        if not isinstance(fields.get(name, kind()) or kind(), kind):
            raise InputError(f"`{name}` takes {'a whole number' if kind is int else 'text'}, not {fields[name]!r}")
    setting: Any = {name: fields.pop(name) for name in Setting.__annotations__ if name in fields}
    given = listed(fields.pop("given", ()), "given")
    if role in ("repair", "sharper", "reading"):  # the document prints none of their further hypotheses
        given, setting["added"] = (), (*given, *listed(setting.get("added", ()), "added"))
    if role not in PRINTED_ROLES and isinstance(text, Marked):
        raise InputError(f"a {role} is not in the document, so it takes no mark; say what it is with note=")
    mark = mark_of(text) if role in PRINTED_ROLES else None
    if mark:
        fields["where"] = fields.get("where") or result.current_heading
    claim = Claim(result, Scope(context, given, setting), part, role, str(text), Place.of_caller(), mark, **fields)
    result.claims[part] = claim
    return claim


class Claim(ClaimRecord, Displayed):
    def repair(
        self, claim: str | None = None, *, part: str = "", context: Scope | None = None, **options: Unpack[Options]
    ) -> Claim:
        """The line as it should read. With no claim, the same words under other hypotheses."""
        return self._child(part or f"{self.part}_repaired", "repair", claim or self.text, context, options)

    def reading(
        self,
        part: str,
        label: str,
        claim: str | None = None,
        *,
        context: Scope | None = None,
        **options: Unpack[Options],
    ) -> Claim:
        """Another way to understand the printed line. It is judged beside it, and never held against the document."""
        return self._child(part, "reading", claim or self.text, context, options, label=label)

    def sharper(
        self, part: str, claim: str | None = None, *, context: Scope | None = None, **options: Unpack[Options]
    ) -> Claim:
        """A stronger form. With no claim, the same one with a smaller constant."""
        return self._child(part, "sharper", claim or self.scaled or self.text, context, options)

    def by(self, *outline: Step | Written, constant: Expression = None) -> Self:
        """Attach the outline of the proof, and perhaps the constant that it reaches."""
        if self.proof or self.fails:
            raise InputError(f"{self.id} already has {'an outline' if self.proof else 'a finding against it'}")
        self.proof = outline
        if constant is not None:
            self.declared_constant = constant
        return self

    def refuted_by(self, witness: Witness | None = None, *, evidence: Sequence[Witness] = ()) -> Self:
        """Attach the counterexample to the finding that the claim was declared with."""
        if self.fails is None:
            raise InputError(f"{self.id} has no finding; declare it with fails=slip(why) or fails=error(why)")
        self.fails = replace(self.fails, witness=witness, evidence=tuple(evidence))
        return self

    def tried_on(self, **sampling: Unpack[Sampling]) -> Self:
        """Attach `instance` or `instances`."""
        self.context.tried_on(**sampling)
        return self

    def derived(self, *outline: Step | str) -> Claim:
        """The claim again, proved from the printed lines, where its own proof goes another way."""
        options: Options = {"proof": outline, "constant": None if self.scaled else self.declared_constant}
        return self._child(f"{self.part}_derived", "check", self.text, None, options, "derived")

    def yields(
        self,
        constant: Expression,
        proof: Outline,
        *,
        label: str = "",
        part: str = "",
        context: Scope | None = None,
        **setting: Unpack[Setting],
    ) -> Claim:
        """The constant that the printed proof yields. The outline must cite that proof's own lines.

        Where that proof can be read in two ways, the second has a label that says how.
        """
        options = cast(Options, {"constant": constant, "proof": proof, **setting})
        part = part or self._part_for("printed")
        return self._child(part, "check", self.scaled or self.text, context, options, "printed", label)

    def false_below(self, constant: Expression, witness: Witness, *, name: str = "") -> Claim:
        """One instance at which the claim fails with this number for its constant."""
        options: Options = {"constant": constant, "fails": Finding("error", "", witness)}
        return self._child(self._part_for("lower", name), "check", self.scaled or self.text, None, options, "lower")

    def needs(
        self, hypothesis: str, witness: Witness | None = None, *, instead: Sequence[str] = (), name: str = ""
    ) -> Claim:
        """A counterexample once the hypothesis is dropped, or weakened to `instead`."""
        options: Options = {"without": [hypothesis], "added": instead, "fails": Finding("error", "", witness)}
        return self._child(self._part_for("needs", name), "check", self.text, None, options, "needs", hypothesis)

    def does_not_need(
        self, hypothesis: str, *, proof: Outline | None = None, constant: Expression = None, name: str = ""
    ) -> Claim:
        """A proof without the hypothesis: by default the claim's own outline and constant."""
        options: Options = {"without": [hypothesis], "proof": self.proof if proof is None else proof}
        options["constant"] = self.declared_constant if constant is None and not self.scaled else constant
        part = self._part_for("does_not_need", name)
        return self._child(part, "check", self.text, None, options, "does_not_need", hypothesis)

    def guarantee(
        self, label: str, *, estimator: str, bound: Expression = None, tau: Expression = None, printed: bool = False
    ) -> Claim:
        """Have `design` evaluate this claim for a user's matrix. The bound defaults to the claim's own."""
        bound = self.declared_bound if bound is None else bound
        self.result.guarantees.append(Guarantee(self, label, estimator, bound, tau, printed))
        return self

    def _part_for(self, purpose: str, name: str = "") -> str:
        earlier = sum(child.purpose == purpose for child in self.children)
        return f"{self.part}_{purpose}" + (f"_{name or earlier + 1}" if name or earlier else "")

    def _child(
        self,
        part: str,
        role: str,
        text: str,
        context: Scope | None,
        options: Options,
        purpose: str = "",
        label: str = "",
    ) -> Claim:
        same_line = role in ("repair", "reading")
        inherited: Options = {"where": self.where, "line": self.line if same_line else None}
        if text in (self.text, self.scaled):
            inherited["bound"] = self.declared_bound
        if same_line and text == self.text and self.scaled:
            inherited |= {"scaled": self.scaled, "constant": self.declared_constant}
        child = declare(self.result, context or self.context, part, role, text, inherited | options)
        child.parent, child.purpose, child.label = self, purpose, str(label)
        self.children.append(child)
        return child

    @property
    def bound(self) -> Expression:
        """The bound as a sympy expression; for `<~`, without its constant."""
        from certify.audit.symbolic import bound_of

        return bound_of(self)

    @property
    def constant(self) -> Expression:
        """The constant that the module declares for this claim, as a sympy number, or None."""
        from certify.audit.symbolic import constant_in_sympy

        self.result.load_proofs()
        return constant_in_sympy(self)

    @property
    def constants(self) -> dict[str, Expression]:
        """The `printed`, `proved` and `lower` constants that the module declares, as sympy numbers."""
        from certify.audit.constants import families
        from certify.audit.symbolic import constant_in_sympy

        self.result.load_proofs()
        family = next((family for family in families([self.root]) if self in (family.root, *family.forms)), None)
        if family is None:
            return dict.fromkeys(("printed", "proved", "lower"))
        printed = [form for form in family.printed if not form.label]
        upper = [form for form in family.forms if form.declared_constant is not None and not form.fails]
        return {
            "printed": next(map(constant_in_sympy, printed), None),
            "proved": min(map(constant_in_sympy, upper), default=None),
            "lower": max(map(constant_in_sympy, family.lower), default=None),
        }

    def evaluate(self, values: Mapping[str, object] | None = None, /, **named: object) -> Any:
        """Run the numeric checker on these values: both sides, and whether the hypotheses and the claim hold."""
        if self.quoted:
            raise InputError(f"{self.id} is quoted in words, so there is nothing to evaluate")
        from certify.audit.checkers import evaluate_claim

        self.result.load_proofs()
        return evaluate_claim(self, {**(values or {}), **named})
