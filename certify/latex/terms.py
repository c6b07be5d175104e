"""Parsing sums, products, scripts and brackets."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NoReturn, Self

from certify.latex.habits import Habits
from certify.latex.printed import Item, split
from certify.latex.syntax import INDEX_LETTERS, Node, filled_in, is_symbol, label, relation
from certify.latex.tokens import Token, Unreadable, two_readings

_LATTICE = {"∧": "min", "∨": "max", "∪": "union", "∩": "intersection", "∖": "difference"}
_ENCLOSING = {"||": "abs", "‖‖": "norm", "⌊⌋": "floor", "⌈⌉": "ceil"}
_SPACES = {"R": "real", "N": "natural", "Z": "integer"}
_FOREIGN = {
    "∇": "gradients", "∂": "derivatives", "∞": "infinity", "±": "±", "∘": "composition", "∣": "such a condition",
    "∅": "empty set of unknown size",
}  # fmt: skip


class TermParser(ABC):
    def __init__(self, items: Sequence[Item], end: Token, habits: Habits, bound: frozenset[str] = frozenset()) -> None:
        self.items = [item for item in items if not item.is_layout]
        self.at, self.end, self.habits, self.bound = 0, self.items[-1].token if self.items else end, habits, bound

    @abstractmethod
    def operator(self) -> Node | None:
        """A function or an operator with all that it acts on, if one lies ahead."""

    @abstractmethod
    def formula(self) -> Node: ...

    @abstractmethod
    def braces(self, group: Item) -> Node: ...

    @abstractmethod
    def cases(self, item: Item) -> Node: ...

    def peek(self, ahead: int = 0) -> Item:
        at = self.at + ahead
        return self.items[at] if at < len(self.items) else Item("end", "", self.end)

    def pop(self) -> Item:
        self.at += 1
        return self.peek(-1)

    def take(self, *signs: str) -> str:
        return self.pop().text if self.peek().is_sign(*signs) else ""

    def fail(self, reason: str = "") -> NoReturn:
        item = self.peek()
        if item.kind == "unknown" or not reason:
            reason = {
                "unknown": item.text,
                "end": "a term is missing here",
                "prose": f'the words "{item.text[:40]}" have no reading',
                "sign": f"the notation has no {_FOREIGN[item.text]}" if item.text in _FOREIGN else "",
            }.get(item.kind) or f"'{item.token.text}' has no reading here"
        raise Unreadable(reason, item.token)

    def within(self, items: Sequence[Item], token: Token) -> Self:
        return type(self)(items, token, self.habits, self.bound)

    def whole(self, read: Callable[[Self], Node]) -> Node:
        node = read(self)
        if self.peek().kind != "end":
            self.fail()
        return node

    def term_of(self, items: Sequence[Item], token: Token) -> Node:
        return self.within(items, token).whole(TermParser.term)

    def formula_of(self, items: Sequence[Item], token: Token) -> Node:
        return self.within(items, token).whole(type(self).formula)

    def listed(self, items: Sequence[Item], token: Token) -> list[Node]:
        return [self.formula_of(part, token) for part in split(items, ",", ";")]

    def term(self) -> Node:
        parts, signs = [self.sum()], []
        while self.peek().is_sign(*_LATTICE):
            signs.append(self.pop())
            parts.append(self.sum())
        if not signs:
            return parts[0]
        if len({sign.text for sign in signs}) > 1 or any(part.op == "add" for part in parts):
            raise two_readings(f"{signs[0].token.text} first", "the other operation first", signs[0].token)
        if any(part.op == "dots" for part in parts):
            return filled_in(_LATTICE[signs[0].text], parts)
        return Node("call", signs[0].token, tuple(parts), _LATTICE[signs[0].text])

    def sum(self) -> Node:
        terms = [self.signed()]
        while self.peek().is_sign("+", "-"):
            terms.append(self.signed())
        while at := next((at for at, term in enumerate(terms) if term.op == "dots"), 0):
            terms = _with_dots_filled("sum", terms, at)
        return terms[0] if len(terms) == 1 else Node("add", terms[0].token, tuple(terms))

    def signed(self) -> Node:
        token, negative = self.peek().token, False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        node = self.product()
        if negative and node.font == "brace":
            raise two_readings("minus all above the brace", "minus its first term", node.token)
        return Node("neg", token, (node,)) if negative else node

    def starts_factor(self) -> bool:
        item = self.peek()
        if item.kind == "sign":
            return item.text in "…∇∂#∞∅"
        return item.kind not in ("end", "prose", "^", "_")

    def product(self, goes_on: Callable[[Node], bool] = lambda factor: True) -> Node:
        """It ends before the first factor that `goes_on` refuses."""
        factors = [self.factor()]
        while self.peek().is_sign("·", "×", "*", "/") or self.starts_factor():
            start, token, sign = self.at, self.peek().token, self.take("·", "×", "*", "/")
            factor = self.signed_factor() if sign else self.factor()
            if not goes_on(factor):
                self.at = start
                break
            if sign == "/":
                self.refuse_slash(factor)
                factors = [Node("divide", token, (_product(factors), factor))]
                continue
            if not sign and factors[-1].op == "number" and _is_numeric(factor):
                raise two_readings("one number", "a product", token, "write \\cdot for a product")
            if not sign and factor.is_number("1"):  # nobody multiplies by the number 1 from the right
                factor = replace(factor, font="bold")
            factors.append(replace(factor, font="dotted") if sign == "·" and factor.font != "brace" else factor)
        return _product(factors)

    def signed_factor(self) -> Node:
        return Node("neg", self.pop().token, (self.factor(),)) if self.peek().is_sign("-") else self.factor()

    def refuse_slash(self, denominator: Node) -> None:
        if self.starts_factor() and self.peek().font != "big":
            token, below = self.peek().token, label(denominator) if is_symbol(denominator) else "b"
            self.factor()
            raise two_readings(f"a/({below}*c)", f"(a/{below})*c", token, "add brackets, or use \\frac")

    def factor(self) -> Node:
        return self.operator() or self.scripted(self.primary())

    def scripted(self, node: Node) -> Node:
        """Marks and subscripts bind before powers, in whichever order they were typed."""
        while True:
            powers: list[Item] = []
            while (item := self.peek()).kind in ("^", "_") or item.is_sign("'"):
                self.pop()
                if item.kind == "_":
                    node = self.subscripted(node, item)
                elif marked := self.marked(node, item, powers):
                    node = marked
                else:
                    powers.append(item)
            named, item = node, self.peek()
            for power in powers:
                if item.kind == "digit" and not item.spaced and power.parts[0][-1].kind == "digit":
                    raise two_readings("a power of one digit, as TeX prints it", "one of all", item.token, "add braces")
                node = self.raised(node, power)
            if self.take("!"):
                if self.peek().is_sign("!"):
                    self.fail("the notation has no double factorial")
                node = Node("call", item.token, (node,), "factorial")
            elif item.kind != "group" or not is_symbol(named) or _is_raised(node):
                return node
            elif item.text == "()" and (self.follows_tilde(named) or self.habits.applies(named, item)):
                node = self.applied(named, node, self.pop())
            elif item.text == "[]" and not powers and self.is_entry(named, item.parts[0]):
                node = self.subscripted(node, self.pop())
            else:
                return node

    def is_entry(self, name: Node, inside: Sequence[Item]) -> bool:
        """As in `v[j]` or `A[i, j]`."""
        kind = self.habits.declared(label(name))
        keys = split(inside, ",")
        if not all(len(key) == 1 and key[0].kind in ("letter", "digit") for key in keys):
            return False
        return kind in ("vector", "matrix") or (
            not kind and all(key[0].text in {*INDEX_LETTERS, *self.bound, *"123"} for key in keys)
        )

    def follows_tilde(self, name: Node) -> bool:
        """The name of a law, as in `X \\sim N(0, 1)`."""
        return any(a.is_sign("∼") and b.token is name.token for a, b in pairwise(self.items))

    def applied(self, named: Node, raised: Node, group: Item) -> Node:
        """`f^2(x)` is the square of f(x). Any other superscript is part of the function's name."""
        arguments = self.listed(group.parts[0], group.token)
        if raised.op == "sup" and raised.args[1].op == "number" and not raised.args[1].is_number("0"):
            return raised.with_args(Node("apply", named.token, (named, *arguments)), raised.args[1])
        return Node("apply", named.token, (raised, *arguments))

    def subscripted(self, node: Node, script: Item) -> Node:
        inside = script.parts[0]
        if node.op in ("norm", "abs") and len(node.args) == 1:
            return Node("norm", node.token, (node.args[0], *self.keys(script)))
        if len(inside) == 1 and inside[0].is_sign("+", "-") and node.op == "brackets":
            return _positive_part(node, inside[0])
        if node.op == "transpose" and node.args[0].op == "name":
            return node.with_args(self.subscripted(node.args[0], script))
        if node.op == "space":
            return replace(node, font="".join(item.text for item in inside))
        first, *rest = self.keys(script)
        if (
            rest
            and is_symbol(node)
            and (first.is_number("0") or (first.op == "label" and not first.args and first.text != "all"))
        ):
            return Node(
                "sub", node.token, (Node("sub", node.token, (node, first)), *rest)
            )  # \beta_{0,S} is a part of \beta_0
        return Node("sub", node.token, (node, first, *rest))

    def keys(self, script: Item) -> list[Node]:
        """A script that is no term, as in `K_{\\max}` or `x_{1:n}`, is only part of a name."""
        keys = []
        for part in split(script.parts[0], ","):
            if len(part) == 1 and (part[0].kind == "word" or part[0].is_sign("∞", "·", ":")):
                keys.append(
                    Node(
                        "label", script.token, text={"∞": "inf", "·": "all", ":": "all"}.get(part[0].text, part[0].text)
                    )
                )
            elif (text := "".join(item.text for item in part)) in ("min", "max", "op", "opt"):
                keys.append(Node("label", script.token, text=text))
            else:
                try:
                    keys.append(_as_complement(self.term_of(part, script.token)))
                except Unreadable:
                    keys.append(_as_label(part, script.token))
        return keys

    def marked(self, node: Node, script: Item, powers: list[Item]) -> Node | None:
        """The name with a star, a prime or a word above it. None if the script is something else."""
        inside = script.parts[0] if script.parts else [script]
        if len(inside) > 1 and inside[0].is_sign("*", "'"):  # as in \theta^{*T}
            self.items.insert(self.at, replace(script, parts=(inside[1:],)))
            inside = inside[:1]
        first, named = inside[0], is_symbol(node) and not powers
        if first.is_sign("'") and (not named or self.prime_transposes(node)):
            powers.append(Item("^", "", script.token, ([replace(first, text="⊤")],)))
            return node
        if len(inside) == 1 and first.is_sign("*", "'"):
            mark = "star" if first.text == "*" else "prime"
        elif len(inside) == 1 and (
            first.kind == "word" or (first.font in ("script", "upright") and first.kind == "letter")
        ):
            mark = "" if first.text in ("T", "t", "c") else first.text
        elif len(inside) > 1 and all(item.kind == "letter" and item.text.isupper() for item in inside):
            mark = "".join(item.text for item in inside) * node.head.text.endswith(("_hat", "_tilde"))
        else:
            mark = ""
        if mark and not named:
            raise Unreadable("this mark has a reading only on a letter", script.token)
        return _renamed(node, mark) if mark else None

    def prime_transposes(self, node: Node) -> bool:
        declared = self.habits.declared
        if declared(label(_renamed(node, "prime"))):
            return False
        kind = declared(label(node)) or declared(node.head.text)
        if kind:
            return kind == "matrix" or (kind == "vector" and (self.starts_factor() or self.habits.primes_transpose))
        return self.habits.primes_transpose and node.head.text not in ("f", "g", "h", "F")

    def raised(self, node: Node, script: Item) -> Node:
        inside = script.parts[0]
        first = inside[0]
        if node.op == "space":
            if first.is_sign("+"):
                return replace(node, font="+")
            return node.with_args(*(self.term_of(part, script.token) for part in split(inside, "×", ",")))
        if len(inside) == 1:
            if first.is_sign("⊤") or (first.text in ("T", "t") and first.font == "upright"):
                return Node("transpose", node.token, (node,))
            if first.is_sign("+", "-") and node.op == "brackets":
                return replace(_positive_part(node, first), text="raised_plus")
            if first.is_sign("⊥") and is_symbol(node):
                return _renamed(node, "perp")
            if first.is_sign("†"):
                return Node("call", node.token, (node,), "pinv")
        if len(inside) == 2 and first.is_sign("-") and inside[1].text in ("⊤", "T") and node.head.text[:1].isupper():
            return Node("call", node.token, (Node("transpose", node.token, (node,)),), "inv")
        if node.op == "sub" and is_symbol(node) and len(inside) == 1 and first.text in ("0", "()"):
            named = self.raised(node.args[0], script)  # in \theta^0_S the superscript belongs to the name
            if first.text == "0" or named.args[1].op == "tuple":
                return node.with_args(named, *node.args[1:])
        if is_symbol(node) and any(item.is_sign(",") for item in inside):
            keys = self.keys(replace(script, parts=(inside[first.is_sign(",") :],)))
            return Node("sup", node.token, (node, Node("tuple", script.token, tuple(keys))))
        if is_symbol(node) and len(inside) == 1 and (first.text == "()" or first.is_sign("+", "-")):
            keys = self.keys(first) if first.parts else [_as_label(inside, script.token)]
            if not node.is_name("e") and (not first.parts or all(key.op not in ("divide", "neg") for key in keys)):
                return Node("sup", node.token, (node, Node("tuple", script.token, tuple(keys))))
        return Node("sup", node.token, (node, self.term_of(inside, script.token)))

    def primary(self) -> Node:
        item = self.peek()
        token = item.token
        if item.kind == "digit" or (item.is_sign(".") and self.peek(1).kind == "digit"):
            return self.number()
        if item.kind in ("end", "prose", "unknown", "^", "_") or (item.kind == "sign" and item.text not in "…∞∅"):
            self.fail()
        self.pop()
        match item.kind:
            case "sign":
                return Node({"…": "dots", "∞": "infinity", "∅": "empty"}[item.text], token)
            case "letter" if item.text in _SPACES and item.font == "blackboard":
                return Node("space", token, text=_SPACES[item.text])
            case "letter":
                return Node("name", token, text=item.text, font=item.font)
            case "word" if item.font == "letters" and not (self.habits.declared(item.text) or item.text.istitle()):
                raise two_readings(f"the name {item.text}", "a product of its letters", token, "write \\mathrm{...}")
            case "word":
                return Node("name", token, text=item.text, font="word")
            case "accent":
                return self.accented(item)
            case "fraction":
                if (
                    all(part and part[0].text in ("d", "∂") for part in item.parts)
                    and len(item.parts[1]) > 1
                    and item.parts[1][1].kind in ("letter", "accent")
                ):
                    raise Unreadable("the notation has no derivatives", token)
                return Node("divide", token, tuple(self.term_of(part, token) for part in item.parts))
            case "binomial":
                return Node("call", token, tuple(self.term_of(part, token) for part in item.parts), "binomial")
            case "root":
                parts = tuple(self.term_of(part, token) for part in item.parts[: 1 + bool(item.parts[1])])
                return Node("call", token, parts, "root" if parts[1:] else "sqrt")
            case "cases":
                return self.cases(item)
            case "table":
                rows = [split(row, "&") for row in split(item.parts[0], "row") if row]
                cells = [Node("tuple", token, tuple(self.term_of(cell, token) for cell in row)) for row in rows]
                listed = [cell for row in cells for cell in row.args]
                if any(cell.op == "dots" for cell in listed) and len(listed) == len(cells):
                    return filled_in("entries", listed)
                return Node("table", token, tuple(cells))
        return self.group(item)

    def number(self) -> Node:
        first, text = self.peek(), ""
        while True:
            after = [self.peek(ahead).kind == "digit" for ahead in range(1, 5)]
            if (self.peek().kind == "digit" and self.peek().font == first.font) or (
                self.peek().is_sign(".") and after[0] and "." not in text
            ):
                text += self.pop().text
            elif self.peek().is_sign(",") and after == [True, True, True, False] and not self.peek(1).spaced:
                self.pop()
            else:
                return Node("number", first.token, text=text, font=first.font)

    def accented(self, item: Item) -> Node:
        inner = self.term_of(item.parts[0], item.token)
        if inner.op == "product" and all(arg.op == "name" and arg.text.isupper() for arg in inner.args):
            inner = Node("name", item.token, text=label(inner), font="word")
        if inner.head.op != "name":
            raise Unreadable("an accent has a reading only on a letter", item.token)
        return _renamed(inner, item.text)

    def group(self, item: Item) -> Node:
        inside, token = item.parts[0], item.token
        if item.text in _ENCLOSING:
            op, inner = _ENCLOSING[item.text], self.formula_of(inside, token)
            return Node(op, token, (inner,)) if op in ("abs", "norm") else Node("call", token, (inner,), op)
        if item.text == "{}":
            return self.braces(item)
        if item.text == "⟦⟧":
            return Node("call", token, (self.formula_of(inside, token),), "ind")
        parts = (
            self.listed(inside, token)
            if item.text != "⟨⟩"
            else [self.term_of(p, token) for p in split(inside, ",", "∣")]
        )
        if item.text == "⟨⟩":
            if len(parts) != 2:
                raise Unreadable("an inner product has two terms", token)
            return Node("inner", token, tuple(parts))
        if any(part.op == "dots" for part in parts) and len(parts) > 2:
            with suppress(Unreadable):
                return filled_in("entries", parts)
        if len(parts) > 1:
            return Node("tuple", token, tuple(parts), item.text)
        if item.text == "brace":
            return Node("brackets", token, tuple(parts), "()", "brace") if parts[0].op == "add" else parts[0]
        if item.text not in ("()", "[]"):
            raise Unreadable("these brackets do not match", token)
        return Node("brackets", token, tuple(parts), item.text)

    def chain(self) -> Node:
        sides, signs = [self.term()], []
        while self.peek().is_relation:
            signs.append(self.pop())
            sides.append(self.term())
        links = [
            replace(relation(sign.text, left, right, sign.token), font=sign.font)
            for sign, (left, right) in zip(signs, pairwise(sides), strict=True)
        ]
        return Node("and", links[0].token, tuple(links)) if links[1:] else links[0] if links else sides[0]


def _is_raised(node: Node) -> bool:
    """No argument follows a transpose, or a power of e."""
    return node.op == "transpose" or (node.op == "sup" and (node.args[0].is_name("e") or node.args[1].is_name("T")))


def _is_numeric(node: Node) -> bool:
    """As in the mixed number `2\\frac{1}{2}`."""
    return node.op == "divide" and all(arg.op == "number" for arg in node.args)


def _product(factors: list[Node]) -> Node:
    while at := next((at for at, factor in enumerate(factors) if factor.op == "dots"), 0):
        factors = _with_dots_filled("prod", factors, at)
    if len(factors) == 1:
        return factors[0]
    for factor in factors:
        if factor.font == "brace":
            raise two_readings("a factor of all above the brace", "of its nearest term", factor.token)
    return Node("product", factors[0].token, tuple(factors))


def _with_dots_filled(op: str, terms: list[Node], at: int) -> list[Node]:
    """The run takes in as many of the terms before the dots as fit its pattern."""
    for start in range(max(at - 4, 0), at - 1):
        try:
            return [*terms[:start], filled_in(op, terms[start : at + 2]), *terms[at + 2 :]]
        except Unreadable:
            continue
    run = filled_in(op, terms[at - 1 : at + 2])
    if run.args[1].args[0].args[1].args[0].text not in ("0", "1") and at > 1:
        raise Unreadable("the terms before the dots do not show a pattern", run.token)
    return [*terms[: at - 1], run, *terms[at + 2 :]]


def _renamed(node: Node, mark: str) -> Node:
    if node.op == "name":
        return replace(node, text=f"{node.text}_{mark}")
    return node.with_args(_renamed(node.args[0], mark), *node.args[1:])


def _positive_part(node: Node, sign: Item) -> Node:
    if sign.text == "-":
        raise two_readings("max(-x, 0)", "min(x, 0)", sign.token, "write one of them")
    return Node("call", node.token, (node,), "positive_part")


def _as_complement(key: Node) -> Node:
    """`v_{-S}` is `v_{S^c}`."""
    if key.op != "neg" or not is_symbol(key.args[0]) or not key.args[0].head.text[0].isupper():
        return key
    return Node("sup", key.token, (key.args[0], Node("name", key.token, text="c")))


def _as_label(items: Sequence[Item], token: Token) -> Node:
    """It keeps the letters that it holds, since a binder may bind one."""
    words, letters = [], []
    for item in items:
        if item.kind == "unknown":
            raise Unreadable(item.text, item.token)
        inner = [_as_label(part, token) for part in item.parts]
        letters += [Node("name", item.token, text=item.text)] * (item.kind == "letter")
        letters += [letter for node in inner for letter in node.args]
        signs = {"+": "plus", "-": "minus", "*": "star", ":": "to", "^": "sup", "_": "sub", "∖": "without"}
        text = signs.get(item.text or item.kind) or "".join(
            char if char.isascii() and char.isalnum() else f"u{ord(char):x}" for char in item.text or item.kind
        )
        words += [text, *(node.text for node in inner)]
    return Node("label", token, tuple(letters), "_".join(words))
