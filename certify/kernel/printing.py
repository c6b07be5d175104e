"""Writing a term in the notation, so that reading it back gives an equivalent term."""

from itertools import chain, count

from certify.kernel.macros import Macro, Names
from certify.kernel.notation import HIDDEN
from certify.kernel.sorts import BINDERS, FINITE_KINDS
from certify.kernel.terms import Term, disjunction, disjuncts, implies, negate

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


def folded(names: Names) -> dict[Term, tuple[str, tuple[Term, ...]]]:
    """The terms that are shown by a definition's name, with its operands."""
    shown: dict[Term, tuple[str, tuple[Term, ...]]] = {}
    for name, entry in names.items():
        for term, operands in entry.calls if isinstance(entry, Macro) else [(entry, ())]:
            smaller = all(operand.size < term.size for operand in operands)
            if term.args and term.free and smaller and (not operands or term not in shown):
                shown[term] = name, operands
    return shown


def as_equivalence(formula: Term) -> tuple[Term, Term] | None:
    """The two sides, if the formula is what `iff` stands for."""
    if formula.op == "and" and len(formula.args) == 2:
        options = disjuncts(formula.args[0])
        for at in range(1, len(options)):
            left, right = negate(disjunction(options[:at])), disjunction(options[at:])
            if formula.args[1] is implies(right, left):
                return left, right
    return None


def as_infimum(term: Term) -> Term | None:
    """The body, if the term is what `inf` and `min` stand for."""
    if term.op == "neg" and term.args[0].op == "sup" and term.args[0].args[2].op == "neg":
        return term.args[0].args[2].args[0]
    return None


class Printer:
    def __init__(self, names: Names) -> None:
        self.taken, self.known = set(names), folded(names)

    def show(self, term: Term, at_least: int = _CONDITIONAL) -> str:
        if term in self.known:
            name, operands = self.known[term]
            return f"{name}({self._joined(operands)})" if operands else name
        text, level = self._written(term)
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
            case "e" if "e" in self.taken:
                return "exp(1)", _PRIMARY
            case "log" if "log" in self.taken:
                return f"ln({show(args[0])})", _PRIMARY
            case "true" | "false" | "e" | "pi":
                return op if len(op) < 3 else op.capitalize(), _PRIMARY
            case "add":
                later = [
                    f" - {show(arg.args[0], _PRODUCT)}"
                    if arg.op == "neg" and not as_infimum(arg)
                    else f" + {show(arg, _PRODUCT)}"
                    for arg in args[1:]
                ]
                return show(args[0], _PRODUCT) + "".join(later), _SUM
            case "neg" if body := as_infimum(term):
                return self._binder(
                    args[0], "min" if args[0].args[0].sort.kind in FINITE_KINDS else "inf", body
                ), _PRIMARY
            case "and" if sides := as_equivalence(term):
                return f"iff({self._joined(sides)})", _PRIMARY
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
            case "dot" if "dot" in self.taken:
                return f"({show(args[0], _PRIMARY)}.T@{show(args[1], _PRIMARY)})", _PRIMARY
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
            case "le" | "lt" if _weight(args[0]) < _weight(args[1]):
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
        return self._binder(term, op, args[2]) if op in BINDERS else f"{op}({self._joined(args)})", _PRIMARY

    def _binder(self, term: Term, op: str, body: Term) -> str:
        var, condition, _ = term.args
        letters = _BOUND_NAMES[var.sort.kind]
        taken = self.taken | {free.name for free in term.free}
        name = next(name for name in chain(letters, (f"{letters[0]}{k}" for k in count(1))) if name not in taken)
        inner = Printer({})
        inner.taken, inner.known = self.taken | {name}, {**self.known, var: (name, ())}
        if op == "members":
            condition, body = body, var
        restriction = "" if condition.op == "true" else f" if {inner.show(condition, _OR)}"
        text = f"{inner.show(body)} for {name} in {var.sort}{restriction}"
        return text.join(_BRACKETS[op]) if op in _BRACKETS else f"{op}({text})"


def _weight(side: Term) -> int:
    """People put the heavier side of a comparison first, as in x > 0, Z > t and P(A) >= 1 - delta."""
    return (side.value is None) + side.probabilistic + side.random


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


Term.printer = show
