import random

import pytest
import sympy as sp

from certify.from_sympy import assumptions, notation
from certify.kernel import balls
from certify.kernel.errors import InputError
from certify.kernel.notation import parse
from certify.kernel.terms import number

x, y, n = sp.symbols("x y n")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (x * sp.sqrt(2 * sp.log(2 * y) / n), "sqrt(2)*x*sqrt(log(2*y)/n)"),
        (1 - x / (14 * n), "1 - x/(14*n)"),
        (x ** sp.Rational(-3, 2), "1/x^(3/2)"),
        ((-2) ** n <= sp.Max(x, y), "(-2)^n <= max(x, y)"),
        (sp.Mul(x, 1 / x, evaluate=False), "x/x"),
        (sp.Eq(sp.Symbol("δ"), sp.E), "delta == e"),
    ],
)
def test_text(expr, text):
    assert notation(expr) == text


def _random_expression(rng, depth):
    if not depth:
        return rng.choice([x, y, sp.Rational(rng.randint(-5, 5) or 1, rng.randint(1, 3))])
    a, b = _random_expression(rng, depth - 1), _random_expression(rng, depth - 1)
    return rng.choice(
        [
            sp.Add(a, b, evaluate=False),
            sp.Add(a, sp.Mul(-1, b, evaluate=False), evaluate=False),
            sp.Mul(a, b, evaluate=False),
            a - b,
            a * b,
            a / (1 + b**2),
            sp.Pow(a, 2, evaluate=False),
        ]
    )


def test_the_text_has_the_value_of_the_expression():
    rng = random.Random(0)
    for _ in range(100):
        expr = _random_expression(rng, 3)
        value = balls.ball(parse(notation(expr), {"x": number(3), "y": number(-7)}))
        assert float(value) == pytest.approx(float(expr.subs({x: 3, y: -7})), abs=1e-9)


@pytest.mark.parametrize(
    "expr",
    [0.5 * x, sp.sin(x), sp.Function("f")(x), sp.oo, sp.I * x, sp.Symbol("e"), sp.Symbol("a+b"), 1.5, True,
     x + sp.Symbol("x", positive=True), sp.MatrixSymbol("X", 2, 2) * 2, sp.Piecewise((x, x > 0))],
)  # fmt: skip
def test_refused(expr):
    with pytest.raises(InputError):
        notation(expr)


def test_assumptions_are_stated_or_refused():
    k, p = sp.Symbol("k", integer=True, nonnegative=True), sp.Symbol("p", positive=True)
    assert assumptions([k * p + x]) == (["k >= 0", "p > 0"], ["k: integer"])
    with pytest.raises(InputError, match="even"):
        assumptions([sp.Symbol("m", even=True)])
