"""Witnesses against `<~`: values in terms of the hidden constant that defeat it, however large it is."""

from random import Random

from flint import arb, ctx, fmpq

from certify.kernel import balls
from certify.kernel.notation import HIDDEN, parse
from certify.kernel.terms import ONE, ZERO, Term, make, number
from certify.search.refuter.rounding import term_at
from certify.search.refuter.space import Place, Space

# How fast a family moves, and the constants at which it is tried. The first one screens.
_POLYNOMIAL, _EXPONENTIAL = ("1000", "1/1000", "1", "30", "10^6", "10^15"), ("10", "1/1000", "1", "200")
_GROWTHS = [
    ("2*C + 2", _POLYNOMIAL),
    ("(2*C + 2)^2", _POLYNOMIAL),
    ("exp(2*C + 2)", _EXPONENTIAL),
    ("(100*C + 100)^2", _POLYNOMIAL),
    ("exp(10*C + 10)", _EXPONENTIAL[:3]),
    ("exp((2*C + 2)^2)", (*_EXPONENTIAL[:3], "100")),
    ("exp(exp(2*C + 2))", _EXPONENTIAL),
    ("(10*C + 10)^12", _POLYNOMIAL),
    ("exp(exp(exp(C + 1)))", ("2", "1/1000", "1", "5")),
]
_STILL = [number(fmpq(*pair)) for pair in ((1, 1), (1, 1), (0, 1), (2, 1), (1, 2), (-1, 1), (3, 1), (1, 4))]

Choice = tuple[int, Term]


def _value(offset: Term, constant: str) -> arb:
    if constant not in offset.memo:
        with ctx.workprec(1024):
            offset.memo[constant] = balls.ball(offset, 1024, {HIDDEN: arb(parse(constant, {}).value)})
    value: arb = offset.memo[constant]
    return value


def _drawn(space: Space, moving: list[Term], screen: str, rng: Random) -> list[Choice] | None:
    choices: list[Choice] = []
    values = [_value(HIDDEN, screen)]
    for _ in range(4 + 3 * len(space.order)):
        if (at := len(values)) == len(space.order):
            return choices
        anchors = [k for k, term in enumerate(space.anchors[at]) if HIDDEN not in term.free]
        anchor = rng.choice(anchors) if space.pinned[at] or rng.random() < 0.5 else 0
        offset = rng.choice(moving if rng.random() < 0.45 else _STILL)
        if anchor and (space.pinned[at] or rng.random() < 0.5):
            offset = ZERO
        fractional = offset.op == "div" or (offset.op == "neg" and offset.args[0].op == "div") or offset.op == "num"
        if space.order[at].whole and fractional and not offset.whole:
            continue
        if space.placed(at, Place(anchor, _value(offset, screen)), values):
            choices.append((anchor, offset))
    return None


def _defeats(space: Space, choices: list[Choice], constant: str, bits: int) -> bool:
    places = [Place(anchor, _value(offset, constant)) for anchor, offset in [(0, HIDDEN), *choices]]
    return space.evaluated(places, bits).margin > 0


def families(space: Space, rng: Random, samples: int) -> list[dict[Term, Term]]:
    """The simplest first. The space's first variable is the hidden constant."""
    found: dict[tuple[Choice, ...], bool] = {}
    for text, constants in _GROWTHS:
        growth = parse(text, {"C": HIDDEN})
        moving = [growth, growth, growth, ONE / growth, ONE / growth, -growth, -(ONE / growth), growth**2]
        for _ in range(samples // len(_GROWTHS)):
            space.budget.spend(2 * space.cost + 3)
            with ctx.workprec(256):
                choices = _drawn(space, moving, constants[0], rng)
            if choices is not None and (key := tuple(choices)) not in found:
                still = not any(offset.free for _, offset in choices)
                tried = [("10^300", 256)] if still else [(constants[0], 256), *[(c, 1500) for c in constants[1:]]]
                found[key] = all(_defeats(space, choices, *trial) for trial in tried)
        if sum(found.values()) >= 12:
            break
    listed = [
        {
            var: _family_term(space, at, *choice)
            for at, (var, choice) in enumerate(zip(space.order[1:], key, strict=True), 1)
        }
        for key, works in found.items()
        if works
    ]
    return sorted(listed, key=lambda values: sum(term.size + 10 * (HIDDEN in term.free) for term in values.values()))


def _family_term(space: Space, at: int, anchor: int, offset: Term) -> Term:
    if space.order[at].whole and not offset.whole:
        offset = make("ceil", offset)
    return term_at(space, at, anchor, offset)
