"""A result of a document, and the contexts in which its claims are made."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Unpack, cast

from certify.audit.claims import Claim, Options, declare
from certify.audit.findings import Witness
from certify.audit.marks import mark_of
from certify.audit.records import Editorial, Let, ResultRecord, Scope, Setting
from certify.kernel.errors import InputError
from certify.prove.steps import use
from certify.trials import Instances


class Link(NamedTuple):
    text: str
    part: str
    options: Options


def link(text: str, *, part: str = "", **options: Unpack[Options]) -> Link:
    """A link of a chain that has options of its own, as in `link("<= b", line=12)`."""
    return Link(text, part, options)


class Context(Scope):
    """Declarations, definitions and hypotheses that several claims share."""

    def __init__(self, result: Result, outer: Context | None, given: Sequence[str], setting: Setting) -> None:
        super().__init__(outer, given, setting)
        self.result = result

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
        """A part of the result itself."""
        return declare(self.result, self, part, "statement", claim, options)

    def step(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A line of the printed proof."""
        return declare(self.result, self, part, "step", claim, options)

    def remark(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A printed remark or exercise."""
        return declare(self.result, self, part, "remark", claim, options)

    def check(self, part: str, claim: str, **options: Unpack[Options]) -> Claim:
        """A claim that the document does not print: a supporting lemma, or a fact worth keeping under test."""
        return declare(self.result, self, part, "check", claim, options)

    def cited(self, part: str, words: str, *, line: int | None = None, where: str = "") -> Claim:
        """Something quoted from the literature, in words. It is not checked, and no proof can use it."""
        claim = self.remark(part, words, line=line, where=where)
        claim.quoted, claim.mark = True, None
        return claim

    def chain(
        self,
        part: str,
        first: str,
        *links: str | Link,
        ends: bool = False,
        role: Literal["step", "remark"] = "step",
        **options: Unpack[Options],
    ) -> list[Claim]:
        """A display such as `a <= b == c`, as the claims `part_1`, `part_2` and so on, one for each link.

        With `ends`, the claim `part` compares the first side with the last, and is proved from the links.
        """
        if not links or role not in ("step", "remark"):
            raise InputError('a chain is its first side and then links such as "<= b", which are steps or remarks')
        claims, relations, side = list[Claim](), set[str](), first
        heading = options.get("where") or self.result.current_heading
        for number, one in enumerate(links, 1):
            text, own_part, own = one if isinstance(one, Link) else link(one)
            if not (isinstance(text, str) and (found := re.fullmatch(r"\s*(<=|>=|==|<~|<|>)(.+)", text, re.DOTALL))):
                raise InputError(f'a link starts with its relation, as in "<= b", unlike {text!r}')
            relation, right = found[1], found[2].strip()
            where = heading if own_part else f"{heading}, link {number}".removeprefix(", ")
            merged: Any = {**options, "where": where, **own}
            merged |= {name: [*options.get(name, ()), *own[name]] for name in _ADDED_UP if name in own}
            line = f"{side} {relation} {right}"
            claims.append(declare(self.result, self, own_part or f"{part}_{number}", role, line, merged))
            claims[-1].mark = mark_of(text)
            side, relations = right, relations | {relation}
        if ends:
            shared = cast(Options, {name: options.get(name) for name in options if name in _SHARED_WITH_ENDS})
            shared["proof"] = [use(claim.part) for claim in claims]
            self.check(part, f"{first} {_composed(relations)} {side}", **shared)
        return claims


_ADDED_UP: tuple[Literal["given", "added", "let"], ...] = ("given", "added", "let")
_SHARED_WITH_ENDS = (*Setting.__annotations__, "given", "where")


def _composed(relations: set[str]) -> str:
    if len({relation[0] for relation in relations} - {"="}) > 1:
        raise InputError("a chain that goes both up and down says nothing of its ends")
    return next(relation for relation in ("<~", "<", ">", "<=", ">=", "==") if relation in relations)


class Result(Context, ResultRecord):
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
        ResultRecord.__init__(self, id, title, document)
        super().__init__(self, None, given, {"let": let, "added": added, "instance": instance, "instances": instances})

    def __getitem__(self, part: str) -> Claim:
        return cast(Claim, self.claim(part))

    def heading(self, where: str) -> None:
        """The place in the document of the statements, steps and remarks that are declared from here on."""
        self.current_heading = str(where)

    def editorial(self, line: int | None, words: str) -> None:
        """A slip that no machine can judge, such as a wrong cross-reference."""
        self.editorials.append(Editorial(line, str(words)))
