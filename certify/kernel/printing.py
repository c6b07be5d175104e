"""Writing a term in the notation, so that reading it back gives an equivalent term."""

from collections.abc import Mapping
from itertools import chain, count

from certify.kernel.notation import HIDDEN, Names
from certify.kernel.sorts import BINDERS
from certify.kernel.terms import Term

_CONDITIONAL, _OR, _AND, _RELATION, _SUM, _PRODUCT, _SIGNED, _POWER, _PRIMARY = range(9)
_RELATIONS = {"le": "<=", "lt": "<", "eq": "==", "ne": "!=", "in": "in"}
_BOUND_NAMES = {
    "index": "jil",
    "subset": "STU",
    "vector": "uvw",
    "matrix": "ABM",
    "integer": "mkl",
    "real": "txs",
}
_BRACKETS = {"lambda": "()", "entries": "[]", "members": "{}"}


def show(term: Term, names: Names | None = None) -> str:
    """The term as text. A subterm that is defined among `names` is shown by that name."""
    return Printer(names or {}).show(term)


class Printer:
    def __init__(self, names: Names) -> None:
        self.taken = set(names)
        self.known: Mapping[Term, str] = {
            entry: name for name, entry in names.items() if isinstance(entry, Term) and entry.args and entry.free
        }

    def show(self, term: Term, at_least: int = _CONDITIONAL) -> str:
        text, level = (self.known[term], _PRIMARY) if term in self.known else self._written(term)
        return text if level >= at_least else f"({text})"

    def _joined(self, terms: tuple[Term, ...], separator: str = ", ", at_least: int = _CONDITIONAL) -> str:
        return separator.join(self.show(term, at_least) for term in terms)

    def _written(self, term: Term) -> tuple[str, int]:
        op, args, show = term.op, term.args, self.show
        match op:
            case "var":
                return term.name, _PRIMARY
            case "num":
                return _numeral(term)
            case "true" | "false" | "e" | "pi":
                return op if len(op) < 3 else op.capitalize(), _PRIMARY
            case "add":
                later = [
                    f" - {show(arg.args[0], _PRODUCT)}" if arg.op == "neg" else f" + {show(arg, _PRODUCT)}"
                    for arg in args[1:]
                ]
                return show(args[0], _PRODUCT) + "".join(later), _SUM
            case "neg" | "complement":
                return ("-" if op == "neg" else "~") + show(args[0], _POWER), _SIGNED
            case "mul":
                first = show(args[0], _SIGNED if args[0].op == "mul" else _PRODUCT)
                return f"{first}*{self._joined(args[1:], '*', _SIGNED)}", _PRODUCT
            case "matmul" if args[0].op == "diag" and args[1].sort.kind == "vector":
                return f"{show(args[1], _PRIMARY)}[{show(args[0].args[0])}]", _PRIMARY
            case "matmul" if args[1].op in ("unit", "diag"):
                return f"{show(args[0], _PRIMARY)}[:, {show(args[1].args[0])}]", _PRIMARY
            case "dot" if args[0].op == "unit":
                return f"{show(args[1], _PRIMARY)}[{show(args[0].args[0])}]", _PRIMARY
            case "div" | "matmul":
                return (
                    f"{show(args[0], _PRODUCT)}{'/' if op == 'div' else '@'}{show(args[1], _SIGNED)}",
                    _PRODUCT,
                )
            case "pow":
                return f"{show(args[0], _PRIMARY)}^{show(args[1], _PRIMARY)}", _POWER
            case "transpose":
                return f"{show(args[0], _PRIMARY)}.T", _PRIMARY
            case "union" | "intersection":
                return self._joined(args, " | " if op == "union" else " & ", _PRODUCT), _SUM
            case "le" if args[1].op == "mul" and args[1].args[0] is HIDDEN:
                return f"{show(args[0], _SUM)} <~ {show(args[1].args[1], _SUM)}", _RELATION
            case "le" | "lt" if args[0].value is not None and args[1].value is None:
                return self._joined(args[::-1], " >= " if op == "le" else " > ", _SUM), _RELATION
            case "le" | "lt" | "eq" | "ne" | "in":
                return self._joined(args, f" {_RELATIONS[op]} ", _SUM), _RELATION
            case "not":
                return f"not {show(args[0], _RELATION)}", _RELATION
            case "and" | "or":
                return self._joined(args, f" {op} ", _RELATION), _AND if op == "and" else _OR
            case "if":
                return f"{show(args[1], _OR)} if {show(args[0], _OR)} else {show(args[2])}", _CONDITIONAL
            case "list":
                return f"[{self._joined(args)}]", _PRIMARY
            case "apply":
                return f"{show(args[0], _PRIMARY)}({show(args[1])})", _PRIMARY
        return self._binder(term) if op in BINDERS else f"{op}({self._joined(args)})", _PRIMARY

    def _binder(self, term: Term) -> str:
        var, condition, body = term.args
        letters = _BOUND_NAMES[var.sort.kind]
        taken = self.taken | {free.name for free in term.free}
        name = next(name for name in chain(letters, (f"{letters[0]}{k}" for k in count(1))) if name not in taken)
        inner = Printer({})
        inner.taken, inner.known = self.taken | {name}, {**self.known, var: name}
        if term.op == "members":
            condition, body = body, var
        restriction = "" if condition.op == "true" else f" if {inner.show(condition, _OR)}"
        text = f"{inner.show(body)} for {name} in {var.sort}{restriction}"
        return text.join(_BRACKETS[term.op]) if term.op in _BRACKETS else f"{term.op}({text})"


def _numeral(term: Term) -> tuple[str, int]:
    text = str(term.value)
    sign, (numerator, _, denominator) = "-" * text.startswith("-"), text.lstrip("-").partition("/")
    level = _SIGNED if sign else _PRIMARY
    if not denominator:
        return text, level
    # A literal with a point is one token, so a user's 0.1 is shown as typed.
    if term.value is not None and len(denominator) <= 30 and (scaled := abs(term.value) * 10**30).q == 1:
        digits = str(scaled).rjust(31, "0")
        return f"{sign}{digits[:-30]}.{digits[-30:].rstrip('0')}", level
    return f"{sign}{numerator}/{denominator}", _PRODUCT
