"""A result of a document, and the contexts in which its claims are made."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple, Unpack

from certify.audit.claims import Claim, Expression, Guarantee, Let, Options, Place, Setting
from certify.audit.findings import Finding, Witness
from certify.kernel.errors import InputError
from certify.prove.spelling import as_notation
from certify.trials import Instances

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_KINDS: dict[str, type] = {"line": int, "where": str, "note": str, "scaled": str, "unproved": str}
_FIELDS = {"constant": "declared_constant", "bound": "declared_bound"}


class Editorial(NamedTuple):
    line: int | None
    words: str


def suggestion(word: str, known: Sequence[str]) -> str:
    return "".join(f" Did you mean '{close}'?" for close in get_close_matches(word, known, 1))


def _listed(lines: Any, what: str) -> tuple[Any, ...]:
    if not isinstance(lines, list | tuple):
        raise InputError(f"{what} takes a list, as in {what}=[...]")
    return tuple(lines)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _known_options(options: Mapping[str, object], allowed: Sequence[str]) -> None:
    for name in options:
        if name not in allowed:
            raise InputError(f"there is no option '{name}'.{suggestion(name, allowed)}")


class Context:
    """Declarations, definitions and hypotheses that several claims share."""

    result: Result

    def __init__(self, result: Result, outer: Context | None, given: Sequence[str], setting: Setting) -> None:
        _known_options(setting, list(Setting.__annotations__))
        self.result = result
        self.let: tuple[str | Mapping[str, Expression], ...] = outer.let if outer else ()
        self.let += _listed(setting.get("let", ()), "let")
        inherited = dict(outer.marked) if outer else {}
        for text in _listed(setting.get("without", ()), "without"):
            matches = [known for known in inherited if _squeezed(known) == _squeezed(text)]
            if not matches:
                raise InputError(f"'{text}' is not among the hypotheses.{suggestion(text, list(inherited))}")
            del inherited[matches[0]]
        printed, added = _listed(given, "given"), _listed(setting.get("added", ()), "added")
        if not all(isinstance(text, str) for text in printed + added):
            raise InputError('a hypothesis is text in the notation, such as "sigma > 0"')
        self.marked: dict[str, bool] = inherited | dict.fromkeys(printed, True) | dict.fromkeys(added, False)
        self.hypotheses = tuple(self.marked)  # `marked` says of each whether it is printed
        self.instance: Witness | None = setting.get("instance", outer.instance if outer else None)
        self.instances: Instances | None = setting.get("instances", outer.instances if outer else None)
        if not isinstance(self.instance, Witness | None) or not isinstance(self.instances, Instances | None):
            raise InputError("`instance` takes Witness(...), and `instances` takes Instances(...)")

    @cached_property
    def definitions(self) -> dict[str, Expression]:
        """The sympy objects that `let` splices in, by name."""
        return {name: value for entry in self.let if not isinstance(entry, str) for name, value in entry.items()}

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """`let`, all in the notation."""
        lines: list[str] = []
        for entry in self.let:
            if isinstance(entry, str):
                lines.append(entry)
            elif isinstance(entry, Mapping):
                lines += [f"{name} = {as_notation(value)}" for name, value in entry.items()]
            else:
                raise InputError('an entry of `let` is text, or a dictionary such as {"rate": sigma**2 / n}')
        return tuple(dict.fromkeys(lines))

    def assuming(self, *given: str, **setting: Unpack[Setting]) -> Context:
        """This context with further hypotheses, such as the event on which a proof argues."""
        return Context(self.result, self, given, setting)

    def apart(self, *given: str, **setting: Unpack[Setting]) -> Context:
        """The same declarations, but only these hypotheses."""
        return self.assuming(without=self.hypotheses, instance=None).assuming(*given, **setting)

    def afresh(self, *given: str, **setting: Unpack[Setting]) -> Context:
        """A context that inherits nothing, so that it may give the same names other meanings."""
        return Context(self.result, None, given, setting)

    def statement(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A part of the result itself, as printed."""
        return self.declare(part, "statement", claim, options)

    def step(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A line of the printed proof."""
        return self.declare(part, "step", claim, options)

    def remark(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A printed remark or exercise."""
        return self.declare(part, "remark", claim, options)

    def check(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A claim that the document does not print: a supporting lemma, or a fact worth keeping under test."""
        return self.declare(part, "check", claim, options)

    def cited(self, part: str, words: str, *, line: int | None = None, where: str = "") -> Claim:
        """Something quoted from the literature, in words. It is not checked, and no proof can use it."""
        claim = self.declare(part, "remark", words, {"line": line, "where": where})
        claim.quoted = True
        return claim

    def declare(self, part: str, role: str, text: str, options: Options) -> Claim:
        _known_options(options, list(Options.__annotations__))
        if not (isinstance(part, str) and NAME.fullmatch(part)):
            raise InputError(f"a part is named with letters, digits and underscores, not {part!r}")
        if part in self.result.claims:
            raise InputError(f"{self.result.id}.{part} is declared twice")
        if not isinstance(text, str):
            raise InputError("a claim is text in the notation; splice sympy objects in through `let`")
        fields: dict[str, Any] = {_FIELDS.get(name, name): value for name, value in options.items()}
        if not isinstance(fields.get("fails"), Finding | None):
            raise InputError("`fails` takes slip(why, witness) or error(why, witness)")
        _listed(fields.get("proof", ()), "proof")
        for name, kind in _KINDS.items():
            if not isinstance(fields.get(name, kind()) or kind(), kind):
                raise InputError(f"`{name}` takes {'a whole number' if kind is int else 'text'}, not {fields[name]!r}")
        setting: Any = {name: fields.pop(name) for name in Setting.__annotations__ if name in fields}
        given = _listed(fields.pop("given", ()), "given")
        if role in ("repair", "sharper"):  # the document prints none of their further hypotheses
            given, setting["added"] = (), (*given, *_listed(setting.get("added", ()), "added"))
        context = self.assuming(*given, **setting) if given or any(v != () for v in setting.values()) else self
        claim = self.result.claims[part] = Claim(context, part, role, text, Place.of_caller(), **fields)
        return claim


class Result(Context):
    """A theorem, a lemma or a passage, with every claim that belongs to it."""

    def __init__(
        self,
        id: str,
        title: str,
        *,
        document: str = "",
        let: Let = (),
        given: Sequence[str] = (),
        added: Sequence[str] = (),
        instance: Witness | None = None,
        instances: Instances | None = None,
    ) -> None:
        if not (isinstance(id, str) and NAME.fullmatch(id)):
            raise InputError(f"a result is named with letters, digits and underscores, not {id!r}")
        if not (isinstance(title, str) and isinstance(document, str)):
            raise InputError("a result's title and document are text")
        super().__init__(self, None, given, {"let": let, "added": added, "instance": instance, "instances": instances})
        self.id, self.title, self.document, self.place = id, title, document, Place.of_caller()
        self.claims: dict[str, Claim] = {}
        self.editorials: list[Editorial] = []
        self.guarantees: list[Guarantee] = []

    def __repr__(self) -> str:
        return f"<Result {self.id}>"

    def __getitem__(self, part: str) -> Claim:
        if part not in self.claims:
            raise InputError(f"{self.id} has no part '{part}'.{suggestion(part, list(self.claims))}")
        return self.claims[part]

    def editorial(self, line: int | None, words: str) -> None:
        """A slip that no machine can judge, such as a wrong cross-reference."""
        self.editorials.append(Editorial(line, str(words)))
