"""Whole statements mean what they say. Each is generated beside its meaning, as closures that no parser has seen."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from certify.kernel import definedness, notation, statement, terms, vocabulary
from certify.kernel.certificates import Library
from certify.kernel.errors import InputError, Rejected
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE

from .reference import Model

CHANCES = (Fraction(1, 4), Fraction(1, 4), Fraction(1, 2))
LET = ["k: integer", "x: real", "u: vector(d)", "U, V: random real"]
EULER = Fraction(2718281828, 10**9)


class Undefined(Exception):
    pass


def divided(a, b):
    if b == 0:
        raise Undefined
    return Fraction(a) / b


def truth(formula, *at):
    """True, False, or None where it is undefined."""
    try:
        return formula(*at)
    except Undefined:
        return None


class Writer:
    """Makes pairs of a text and its meaning: a function of the statement's values, the local names and the outcome."""

    def __init__(self, rng):
        self.rng, self.let, self.macros = rng, list(LET), []
        self.late_e = rng.random() < 0.15
        if self.late_e:
            self.let += ["y = e", "e: dimension"]
        for name in "FG"[: rng.randint(0, 2)]:
            self.define(name)

    def define(self, name):
        if self.rng.random() < 0.25:
            size = self.rng.choice("kx")
            self.let.append(f"{name}({size}) = sum(l for l in index({size}))")
            self.macros.append((name, None, None))
            return
        parameter = self.rng.choice("txkV")
        text, body = self.number({parameter: "real"}, 2)
        if self.rng.random() < 0.5:
            text, body = f"P(U <= {parameter})", self.averaged(lambda g, local, w: g["U"][w] <= local[parameter])
        self.let.append(f"{name}({parameter}) = {text}")
        self.macros.append((name, parameter, body))

    def averaged(self, operand):
        return lambda g, local, _: sum(chance * operand(g, local, w) for w, chance in enumerate(CHANCES))

    def leaf(self, scope):
        name = self.rng.choice([*scope, *scope, "k", "x", "U", "V", "0", "1", "2", *"yy" * self.late_e])
        if name in scope:
            entry = scope[name] == "index" and self.rng.random() < 0.5
            return (f"u[{name}]", lambda g, s, _: g["u"][s[name] - 1]) if entry else (name, lambda g, s, _: s[name])
        if name in "UV":
            return name, lambda g, s, w: g[name][w]
        return name, lambda g, s, _: EULER if name == "y" else int(name) if name.isdigit() else g[name]

    def number(self, scope, depth):
        kind = self.rng.choice("++*//EPsmmff") if depth else ""
        if kind in ("+", "*", "/"):
            (a, left), (b, right) = self.number(scope, depth - 1), self.number(scope, depth - 1)
            apply = {"+": lambda a, b: a + b, "*": lambda a, b: a * b, "/": divided}[kind]
            return f"({a} {kind} {b})", lambda *at: apply(left(*at), right(*at))
        if kind in ("E", "P"):
            text, operand = self.number(scope, depth - 1)
            noise = self.rng.choice([name for name in "UV" if name not in scope])

            def quotient(g, local, w):
                return divided(operand(g, local, w), g[noise][w])

            if kind == "E":
                return f"E({text}/{noise})", self.averaged(quotient)
            return f"P({text}/{noise} > 0)", self.averaged(lambda *at: quotient(*at) > 0)
        if kind in ("s", "m"):
            return self.binder(scope, depth, kind == "s")
        if kind == "f" and self.macros:
            name, parameter, body = self.rng.choice(self.macros)
            if parameter is None:
                return f"{name}(d)", lambda g, *_: g["d"] * (g["d"] + 1) // 2
            text, operand = self.number(scope, depth - 1)
            return f"{name}({text})", lambda g, local, w: body(g, {parameter: operand(g, local, w)}, w)
        return self.leaf(scope)

    def binder(self, scope, depth, summed):
        names, clauses, conditions = self.rng.sample("ijkx", self.rng.randint(1, 3)), "", []
        for at, name in enumerate(names):
            clauses += f" for {name} in index(d)"
            if at and self.rng.random() < 0.6:
                (a, b), sign = self.rng.sample(names[: at + 1], 2), self.rng.choice(("!=", "!=", "<"))
                clauses += f" if {a} {sign} {b}"
                conditions.append(lambda s, a=a, b=b, sign=sign: s[a] != s[b] if sign == "!=" else s[a] < s[b])
        text, body = self.number(scope | dict.fromkeys(names, "index"), depth - 1)
        word = "sum" if summed else self.rng.choice(("max", "min"))

        def value(g, local, w):
            tuples = (dict(zip(names, t, strict=True)) for t in product(range(1, g["d"] + 1), repeat=len(names)))
            listed = [body(g, local | s, w) for s in tuples if all(holds(s) for holds in conditions)]
            if not listed and not summed:
                raise Undefined
            return {"sum": sum, "max": max, "min": min}[word](listed)

        return f"{word}({text}{clauses})", value

    def formula(self, depth):
        """Its meaning is True, False or None. One defined alternative can settle `or`, and one defined part `and`."""
        if depth and self.rng.random() < 0.6:
            (a, left), (b, right), word = self.formula(0), self.formula(depth - 1), self.rng.choice(("or", "or", "and"))

            def joined(*at):
                values = {left(*at), right(*at)}
                return word == "or" if (word == "or") in values else None if None in values else word == "and"

            return f"({a}) {word} ({b})", joined
        (a, left), (b, right) = self.number({}, self.rng.randint(0, 2)), self.number({}, self.rng.randint(0, 1))
        return f"{a} <= {b}", lambda *at: truth(lambda *at: left(*at) <= right(*at), *at)


def accepted(claim, let, values, verdict):
    rows = [list(pair) for pair in zip(values["U"], values["V"], strict=True)]
    texts = {name: str(values[name]) for name in ("d", "k", "x", "u")} | {"U": "z[1]", "V": "z[2]"}
    texts = {"e": "5", **texts} if "e: dimension" in let else texts
    law = {"z": f"discrete({rows}, [{', '.join(map(str, CHANCES))}])"}
    certificate = {"format": 1, "claim": claim, "given": [], "let": let, "verdict": verdict}
    try:
        return bool(Library().check(certificate | {"witness": {"law": law, "values": texts}}))
    except Rejected:
        return False


def disagreements(count):
    """The statements that the kernel misreads, and how often each truth value came up."""
    rng, seen = Random(0), Counter()
    for _ in range(count):
        writer = Writer(rng)
        (claim, formula), d = writer.formula(1), rng.choice((1, 2, 2, 3))
        values = {"d": d, "k": rng.randint(-1, 2), "x": rng.randint(-1, 2), "u": [rng.randint(-1, 2) for _ in range(d)]}
        values |= {name: [rng.choice((-1, 0, 1, 2)) for _ in CHANCES] for name in "UV"}
        try:
            read = Statement.read(claim, (), writer.let)
        except InputError:
            seen["refused"] += 1
            continue
        truths = [formula(values, {}, w) for w in range(len(CHANCES))]
        seen.update(set(truths))
        model = Model({var: values[var.name] for var in read.variables}, [float(chance) for chance in CHANCES])
        model.values |= {var: np.array(values["u"], float) for var in read.variables if var.name == "u"}
        # What a proof must reach, what a counterexample shows, and what makes a claim ill-formed.
        found = [model.holds(read.goal), *[accepted(claim, writer.let, values, v) for v in ("refuted", "ill-formed")]]
        if found != [all(truths), False in truths, None in truths]:
            yield claim, writer.let, values, truths, found
    assert count < 500 or min(seen[value] for value in (True, False, None)) > count // 10 > seen["refused"], seen


def test_a_statement_is_proved_refuted_or_ill_formed_only_as_it_is_written():
    assert list(disagreements(700)) == []


def sized_by_reading_again(general, sizes, sized=Statement.sized):
    """With the sizes known from the first line on, so that `y = e` meets the dimension e."""
    let = sorted(general.let, key=lambda line: line != "e: dimension")
    return sized(Statement.read(general.claim, general.given, let), sizes)


MISREADINGS = {
    "a definition captures its random argument": (notation, "captured", lambda *_: None),
    "a condition moves to a binder that it does not mention": (
        vocabulary,
        "_suits_all_or_none",
        lambda _, condition: condition is TRUE or condition.op == "ne",
    ),
    "a mean is defined outcome by outcome": (definedness, "OVER_OUTCOMES", ()),
    "a parameter makes its namesake a size": (
        statement,
        "sizes_in",
        lambda let, _: tuple(name for name in "dkx" if f"index({name})" in "".join(let) or name == "d"),
    ),
    "the witness reads the text again": (Statement, "sized", sized_by_reading_again),
}


def forget_readings():
    for cache in (statement._read, statement._declared, statement._sized, notation._parsed):
        cache.cache_clear()
    for term in list(terms._INTERNED.values()):
        term.memo.pop("defined", None)


@pytest.mark.parametrize("fault", MISREADINGS)
def test_a_misreading_is_found(fault):
    forget_readings()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(*MISREADINGS[fault])
            assert next(disagreements(700), None)
    finally:
        forget_readings()
