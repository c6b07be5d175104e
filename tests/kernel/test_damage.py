"""Damaged certificates and random text. FUZZ_FACTOR=50 makes the runs fifty times as long."""

import os
import re
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from certify.kernel.certificates import Library
from certify.kernel.errors import InputError, Rejected
from certify.kernel.meter import Budget
from certify.kernel.printing import show
from certify.kernel.statement import Statement
from certify.kernel.vocabulary import functions
from certify.prove import library
from certify.prove.certifying import proof_certificate, refutation_certificate

from .generating import LET, line
from .writing import witness

FACTOR = int(os.environ.get("FUZZ_FACTOR", "1"))
WORDS = [
    *functions(),
    *re.findall(r"\S+", "( ) [ ] { } , : . T + - * / ^ @ ~ | & <= < == != <~ for in if else and or not random 0 1 2"),
    *re.findall(r"\S+", "x u A S j d e C λ ² √ 1e400 real integer vector matrix index subset function formula True"),
]
JUNK = [None, True, -1, 0, 1, 2, 10**30, 1.5, "", "0", "-1", "1/0", "x", "True", "False", "[[1]]", [], [0], [[]], {}]

# A true claim, its context, and a false claim that is close to it.
PROVED = [
    ("x + 1/x >= 2", ["x > 0"], [], "x + 1/x > 2"),
    ("log(x) <= x - 1", ["x > 0"], [], "log(x) <= x - 1.001"),
    ("abs(x + y) <= abs(x) + abs(y)", [], [], "abs(x + y) <= abs(x) - abs(y)"),
    ("dot(u, v) <= norm1(u)*norminf(v)", [], ["u, v: vector(d)"], "dot(u, v) <= norm2(u)*norminf(v)"),
]
# A false claim, its context and witness, and a true claim that is close to it.
REFUTED = [
    ("x^2 <~ x", ["x >= 1"], [], {"values": {"x": "C + 1"}}, "x <~ x^2"),
    ("norm1(u) <= norm2(u)", [], ["u: vector(d)"], {"values": {"d": "2", "u": "[1, 1]"}}, "norm2(u) <= norm1(u)"),
    (
        "P(U > 0) <= 1/2",
        ["subgaussian(U, 1)"],
        ["U: random real"],
        {"values": {"U": "-z"}, "law": {"z": "two_point(1/5)"}},
        "P(U > 2) <= 1/2",
    ),
]


@cache
def real(at):
    """A certificate from the prover, and a claim for which its verdict would be wrong."""
    claim, given, let, *record, other = (PROVED + REFUTED)[at]
    statement, budget = Statement.read(claim, given, let), Budget(2_000_000)
    if record:
        return refutation_certificate(statement, record[0], budget), other
    return proof_certificate(statement, budget=budget), other


def mutated(text, rng):
    words = re.findall(r"\w+|[<>=!]=|\S", text) or [""]
    for _ in range(rng.choice((1, 1, 2, 3))):
        at = rng.randrange(len(words) + 1)
        words[at : at + rng.choice((0, 1, 1))] = rng.choice(([], [rng.choice(WORDS)], words[at - 1 : at]))
    return " ".join(words)


def damaged(value, rng, tries):
    """Copies of a JSON value with one field changed, dropped or doubled, for every field."""
    yield from rng.sample(JUNK, min(tries, len(JUNK)))
    if isinstance(value, str):
        yield from (mutated(value, rng) for _ in range(tries))
    elif isinstance(value, int):
        yield from (value - 1, value + 1)
    elif isinstance(value, list):
        for at, item in enumerate(value):
            for items in ([], [item, item], *[[other] for other in damaged(item, rng, tries)]):
                yield value[:at] + items + value[at + 1 :]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from (value | {key: other} for other in damaged(item, rng, tries))


def accepted(certificate):
    try:
        return Library(more=library.certificates).check(certificate)
    except Rejected:
        return None


@pytest.mark.parametrize("at", range(len(PROVED + REFUTED)))
def test_no_damage_makes_a_certificate_serve_a_wrong_verdict(at):
    certificate, other = real(at)
    assert accepted(certificate)
    wrong = certificate | {"claim": other}
    assert not accepted(wrong)
    for variant in damaged(wrong, Random(at), 2 * FACTOR):
        if accepted(variant):
            assert any(variant.get(key, []) != wrong[key] for key in ("claim", "given", "let")), variant


@pytest.mark.parametrize("at", range(len(PROVED + REFUTED)))
def test_a_damaged_certificate_is_rejected_or_keeps_its_verdict(at):
    certificate, rejections = real(at)[0], 0
    for variant in damaged(certificate, Random(at), 2 * FACTOR):
        checked = accepted(variant)
        rejections += not checked
        assert not checked or checked.verdict == certificate["verdict"]
    assert rejections > 20


def test_random_text_is_read_or_refused():
    rng, read = Random(0), 0
    for _ in range(2500 * FACTOR):
        claim, let = line(rng, "F", 2), [*LET, f"f(t) = t + {line(rng, 'R', 1)}"]
        if rng.random() < 0.2:
            let[at] = mutated(let[at := rng.randrange(len(let))], rng)
        else:
            claim = mutated(claim, rng)
        with suppress(InputError):
            statement = Statement.read(f"{claim} or f(x) > 0", (), let)
            read += bool(show(statement.goal))
    assert read > 100


def test_every_function_on_every_sort_is_read_or_refused():
    rng, read = Random(0), 0
    operands = ["x", "1", "0", "u", "A", "S", "j", "x > 0", "U", "(x for t in real)", "U for t in vector(2)", "E(U)"]
    values = {"x": "1", "u": "[1, 2]", "A": "eye(2)", "S": "{1}", "j": "1", "U": "z"}
    for _ in range(2500 * FACTOR):
        call = f"{rng.choice(functions())}({', '.join(rng.choices(operands, k=rng.choice((1, 1, 1, 2, 2, 3, 4))))})"
        claim, law = rng.choice((call, f"{call} != {call}")), {"z": rng.choice(("gaussian", "rademacher"))}
        read += bool(accepted(witness(claim, values, let=[*LET, "U: random real"], law=law)))
    assert read > 50


def test_a_claim_and_its_negation_are_never_both_refuted():
    rng, refuted = Random(0), 0
    for _ in range(200 * FACTOR):
        values = {name: rng.choice(("0", "1", "-2", "sqrt(2)", "log(3)", "1/0")) for name in "xy"}
        values |= {"k": "2", "u": "[x, 1]", "v": "[0, y]", "A": "[[1, 2], [2, 4]]", "B": "[u, v]"}
        values |= {"S": "{}", "T": "{2}", "i": "1", "j": "2"}
        claim = line(rng, "F", 3)
        offers = [(claim, "refuted"), (f"not ({claim})", "refuted"), (claim, "ill-formed")]
        count = sum(bool(accepted(witness(text, values, let=LET, verdict=verdict))) for text, verdict in offers)
        assert count <= 1, (claim, values)
        refuted += count
    assert refuted > 150
