"""Writing a sympy expression or relation in the notation. Nothing is evaluated or simplified on the way."""

from collections.abc import Iterable
from typing import Any

import sympy
from flint import fmpz
from sympy.core.function import AppliedUndef

from certify.kernel.errors import InputError
from certify.kernel.notation import KEYWORDS, MAX_NESTING
from certify.kernel.tokens import tokenize
from certify.kernel.vocabulary import is_function

_CONDITIONAL, _OR, _AND, _RELATION, _SUM, _PRODUCT, _POWER, _PRIMARY = range(8)
_CONSTANTS = {sympy.E: "e", sympy.pi: "pi", sympy.true: "True", sympy.false: "False"}
_FUNCTIONS = {
    sympy.log: "log", sympy.exp: "exp", sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.sign: "sign",
    sympy.binomial: "binomial", sympy.factorial: "factorial", sympy.floor: "floor", sympy.ceiling: "ceil",
    sympy.cosh: "cosh", sympy.sinh: "sinh", sympy.tanh: "tanh", sympy.Implies: "implies", sympy.Equivalent: "iff",
}  # fmt: skip
# The strongest comes first, since sympy derives the weaker ones from it.
_SIGNS = {
    "zero": "== 0", "positive": "> 0", "negative": "< 0", "nonnegative": ">= 0", "nonpositive": "<= 0",
    "nonzero": "!= 0",
}  # fmt: skip


def notation(expr: object) -> str:
    """The expression as text. The symbols' assumptions are not part of it: see `assumptions`."""
    if isinstance(expr, bool):
        raise InputError(f"Python has already reduced this relation to {expr}: write it as text, or with sympy.Eq")
    if isinstance(expr, int):
        return str(fmpz(expr))
    if not isinstance(expr, sympy.Basic):
        raise InputError(f"expected text or a sympy expression, not {type(expr).__name__}")
    _symbols([expr])
    return _text(expr, _CONDITIONAL, 0)


def assumptions(expressions: Iterable[Any]) -> tuple[list[str], list[str]]:
    """The hypotheses and the declarations that the symbols of these expressions carry."""
    given, let = [], []
    for name, symbol in _symbols(expressions).items():
        sign = next((word for word in _SIGNS if getattr(symbol, f"is_{word}")), "")
        kept = {"real": True} | ({sign: True} if sign else {}) | ({"integer": True} if symbol.is_integer else {})
        implied = sympy.Symbol(name, **kept).assumptions0
        if lost := sorted(word for word, value in symbol.assumptions0.items() if implied.get(word) != value):
            raise InputError(f"the notation cannot state what is assumed of {name} ({', '.join(lost)})")
        given += [f"{name} {_SIGNS[sign]}"] if sign else []
        let += [f"{name}: integer"] if symbol.is_integer else []
    return given, let


def _symbols(expressions: Iterable[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for symbol in sorted({symbol for expr in expressions for symbol in expr.atoms(sympy.Symbol)}, key=str):
        if found.setdefault(_name(symbol), symbol) != symbol:
            raise InputError(f"two different symbols are both called {_name(symbol)}")
    return found


def _name(symbol: Any) -> str:
    first, *rest = tokenize(symbol.name)
    if first.kind != "name" or len(rest) != 1 or first.text in KEYWORDS | {"e", "pi"}:
        raise InputError(f"a symbol cannot be called {symbol.name!r}: give it a plain name other than e and pi")
    return first.text


def _text(expr: Any, at_least: int, depth: int) -> str:
    if depth > 2 * MAX_NESTING:
        raise InputError(f"the expression is nested more than {2 * MAX_NESTING} deep")
    text, level = _written(expr, depth + 1)
    return text if level >= at_least else f"({text})"


def _written(expr: Any, depth: int) -> tuple[str, int]:
    def joined(separator: str, at_least: int) -> str:
        return separator.join(_text(arg, at_least, depth) for arg in expr.args)

    if isinstance(expr, sympy.Float):
        raise InputError(f"the float {expr} is not exact: write sympy.Rational('{float(expr)}'), or the claim as text")
    if isinstance(expr, sympy.MatrixExpr | sympy.MatrixBase):
        raise InputError("write a claim about vectors or matrices as text")
    if expr in _CONSTANTS:
        return _CONSTANTS[expr], _PRIMARY
    if isinstance(expr, sympy.Symbol):
        return _name(expr), _PRIMARY
    if isinstance(expr, sympy.Rational):
        text = str(fmpz(expr.p)) + (f"/{fmpz(expr.q)}" if expr.q != 1 else "")
        return text, _SUM if expr.p < 0 else _PRODUCT if expr.q != 1 else _PRIMARY
    if isinstance(expr, sympy.Add):
        first, *rest = sorted((_text(arg, _SUM, depth) for arg in _summands(expr)), key=lambda text: text[0] == "-")
        return first + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in rest), _SUM
    if isinstance(expr, sympy.Mul) or _inverted(expr):
        return _product(sympy.Mul.make_args(expr), depth)
    if isinstance(expr, sympy.Pow):
        return _power(expr.base, expr.exp, depth)
    if isinstance(expr, sympy.Rel):
        return joined(f" {expr.rel_op} ", _SUM), _RELATION
    if isinstance(expr, sympy.And | sympy.Or):
        return (joined(" and ", _RELATION), _AND) if isinstance(expr, sympy.And) else (joined(" or ", _AND), _OR)
    if isinstance(expr, sympy.Not):
        return f"not {joined('', _RELATION)}", _RELATION
    if isinstance(expr, sympy.Piecewise) and expr.args[-1].cond == sympy.true:
        cases = [f"{_text(value, _OR, depth)} if {_text(cond, _OR, depth)}" for value, cond in expr.args[:-1]]
        return " else ".join([*cases, _text(expr.args[-1].expr, _OR, depth)]), _CONDITIONAL
    if type(expr) is sympy.log and len(expr.args) == 2:
        return f"log({joined(')/log(', _CONDITIONAL)})", _PRODUCT
    if type(expr) in _FUNCTIONS or (isinstance(expr, AppliedUndef) and is_function(expr.name)):
        return f"{_FUNCTIONS.get(type(expr)) or expr.name}({joined(', ', _CONDITIONAL)})", _PRIMARY
    raise InputError(f"the notation has no {type(expr).__name__}")


def _summands(expr: Any) -> list[Any]:
    """Numbers last, in the order that people write."""
    return sorted(expr.args, key=lambda arg: (bool(arg.is_Number), sympy.default_sort_key(arg)))


def _inverted(factor: Any) -> bool:
    return bool(isinstance(factor, sympy.Pow) and factor.exp.is_Rational and factor.exp.p < 0)


def _power(base: Any, exponent: Any, depth: int) -> tuple[str, int]:
    if exponent is sympy.S.One:
        return _written(base, depth + 1)
    if exponent is sympy.S.Half:
        return f"sqrt({_text(base, _CONDITIONAL, depth)})", _PRIMARY
    return f"{_text(base, _PRIMARY, depth)}^{_text(exponent, _PRIMARY, depth)}", _POWER


def _product(factors: Iterable[Any], depth: int) -> tuple[str, int]:
    above, below, negative = [], [], False
    for factor in sorted(factors, key=lambda factor: bool(factor.free_symbols)):
        if factor.is_Rational:
            negative ^= factor.p < 0
            above += [str(fmpz(abs(factor.p)))] * (abs(factor.p) != 1)
            below += [str(fmpz(factor.q))] * (factor.q != 1)
        elif _inverted(factor):
            text, level = _power(factor.base, -factor.exp, depth)
            below.append(text if level >= _POWER else f"({text})")
        else:
            above.append(_text(factor, _POWER, depth))
    denominator = f"/({'*'.join(below)})" if len(below) > 1 else f"/{below[0]}" if below else ""
    return "-" * negative + ("*".join(above) or "1") + denominator, _SUM if negative else _PRODUCT
