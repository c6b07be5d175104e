"""Typesetting the kernel's terms as MathML, so that what is shown is what was checked."""

import re
import unicodedata
from html import escape
from itertools import chain, count, pairwise

from certify.audit.wording import written_with_greater
from certify.kernel.macros import Names
from certify.kernel.notation import HIDDEN
from certify.kernel.printing import show
from certify.kernel.sorts import BINDERS, Sort
from certify.kernel.terms import TRUE, Term, conjunction, negate

_IMPLIES, _OR, _AND, _RELATION, _SUM, _PRODUCT, _POWER, _PRIMARY = range(8)
_BREAK = "\n"  # where a line may wrap. Browsers do not break inside one <math>, so the formula is cut there.
_RELATIONS = {"le": "≤", "lt": "<", "eq": "=", "ne": "≠", "in": "∈"}
_FENCES = {"abs": "||", "card": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_NORMS = {"norm0": "0", "norm1": "1", "norm2": "2", "norminf": "∞"}
_SUPERSCRIPTS = {"transpose": "⊤", "pinv": "+", "complement": "c"}
_CONSTANTS = {"e": "e", "pi": "π", "true": "true", "false": "false"}
_SPECIAL = {"eye": "I", "ones": "𝟏", "zeros": "𝟎", "unit": "e"}
_LAWS = {"subgaussian": "subG", "gaussian": "N"}
_BIG = {"sum": "∑", "sup": "sup", "integral": "∫", "gaussian_mean": "𝔼"}
_LETTERS = {"index": "jil", "subset": "STU", "vector": "uvw", "matrix": "ABM", "integer": "mkl", "real": "txs"}
_ACCENTS = {"hat": "^", "bar": "¯", "tilde": "~"}
_THIN = '<mspace width="0.17em"/>'
LARGEST = 1500  # parts of a term; a larger one is shown in the notation


def _tag(name: str, *children: str) -> str:
    return f"<{name}>{''.join(children).replace(_BREAK, '')}</{name}>"


def _row(*children: str) -> str:
    return _tag("mrow", *children)


def _op(sign: str, attributes: str = "") -> str:
    return f"<mo{attributes}>{escape(sign)}</mo>"


def _infix(sign: str) -> str:
    return _op(sign, ' form="infix"') + _BREAK


def _word(text: str) -> str:
    return f"<mtext>{escape(text).replace(' ', '&#160;')}</mtext>"


def _fenced(inner: str, pair: str = "()", breakable: bool = False) -> str:
    tall = re.search("<mfrac|<munder|<mtable", inner)
    if breakable:
        size = ' stretchy="true" symmetric="true" minsize="2em" maxsize="2em"' if tall else ' stretchy="false"'
        return _row(_op(pair[0], size)) + inner + _row(_op(pair[1], size))
    size = f' stretchy="{"true" if tall else "false"}" lspace="0" rspace="0"'
    return _row(_op(pair[0], size), _row(inner), _op(pair[1], size))


def _letter(word: str) -> str:
    spelled = {"eps": "epsilon", "lambda": "lamda", "lam": "lamda"}.get(word.lower(), word)
    try:
        greek = unicodedata.lookup(f"GREEK {'CAPITAL' if word[0].isupper() else 'SMALL'} LETTER {spelled.upper()}")
    except KeyError:
        return _tag("mn" if word.isdecimal() else "mi", escape(word))
    return f'<mi mathvariant="normal">{greek}</mi>' if word[0].isupper() else _tag("mi", greek)


def symbol(name: str) -> str:
    """theta_hat is θ̂, theta_star is θ*, and X_1 or delta1 has a subscript. A longer name stays as it is."""
    first, *rest = [part for part in re.split(r"_|(?<=[A-Za-z])(?=\d+$)|(?<=[A-Za-z])(?=hat$)", name) if part] or [name]
    base = _letter(first)
    if len(first) > 1 and f">{first}<" in base:
        return _tag("mi", escape(name))
    for accent in (part for part in rest if part in _ACCENTS):
        base = f'<mover accent="true">{base}<mo stretchy="false">{_ACCENTS[accent]}</mo></mover>'
    if below := [part for part in rest if part not in _ACCENTS and part != "star"]:
        base = _tag("msub", base, _row(_op(",").join(map(_letter, below))))
    return _tag("msup", base, _op("∗", ' lspace="0" rspace="0"')) if "star" in rest else base


def is_wordy(name: str) -> bool:
    """Whether the name is a word such as `mse_rate`, and not a symbol."""
    return len(name) > 3 and symbol(name) == _tag("mi", escape(name))


def typeset(term: Term, names: Names, source: str = "", defining: str = "") -> str:
    """HTML for a term. A defined subterm is shown by its name. `source` is the text that it was read from, if any."""
    if term.size > 50 * LARGEST or len(text := show(term, {} if defining else names)) > 3 * LARGEST:
        return "<code>(too long to show)</code>" if term.size > 50 * LARGEST else f"<code>{escape(text)}</code>"
    known = {entry: name for name, entry in names.items() if isinstance(entry, Term) and entry.args and entry.free}
    setter = _Setter(known, set(names), source)
    body = symbol(defining) + _infix("=") + setter.written(term)[0] if defining else setter.at(term)
    return "<wbr>".join(f'<math displaystyle="true">{part}</math>' for part in body.split(_BREAK) if part)


class _Setter:
    def __init__(self, known: dict[Term, str], taken: set[str], source: str) -> None:
        self.known, self.taken, self.source = known, taken, source

    def at(self, term: Term, at_least: int = _IMPLIES) -> str:
        text, level = (symbol(self.known[term]), _PRIMARY) if term in self.known else self.written(term)
        return text if level >= at_least else _fenced(text)

    def boxed(self, term: Term, at_least: int = _IMPLIES) -> str:
        return _row(self.at(term, at_least))

    def listed(self, terms: tuple[Term, ...]) -> str:
        return _op(",").join(map(self.at, terms))

    def written(self, term: Term) -> tuple[str, int]:
        if term.op in BINDERS:
            return self._binder(term)
        if term.sort.kind == "formula" and (formula := self._formula(term)):
            return formula
        return self._arithmetic(term) or (self._function(term), _PRIMARY)

    def _formula(self, term: Term) -> tuple[str, int] | None:
        op, args = term.op, term.args
        if op in _RELATIONS:
            left, right = args
            if op == "le" and right.op == "mul" and right.args[0] is HIDDEN:
                return self.at(left, _SUM) + _infix("≲") + self.at(right.args[1], _SUM), _RELATION
            if written_with_greater(term, "" if "implies" in self.source else self.source):
                return self.at(right, _SUM) + _infix("≥" if op == "le" else ">") + self.at(left, _SUM), _RELATION
            return self.at(left, _SUM) + _infix(_RELATIONS[op]) + self.at(right, _SUM), _RELATION
        if op == "and" and all(arg.op in ("le", "lt", "eq") for arg in args) and _chained(args):
            links = [_infix(_RELATIONS[arg.op]) + self.at(arg.args[1], _SUM) for arg in args]
            return self.at(args[0].args[0], _SUM) + "".join(links), _RELATION
        if op == "or" and ("implies" in self.source or not self.source):
            premise = conjunction(map(negate, args[:-1]))
            return self.at(premise, _AND) + _infix("⟹") + self.at(args[-1], _AND), _IMPLIES
        if op in ("and", "or"):
            joint = _word(f"  {op}  ") + _BREAK
            return joint.join(self.at(arg, _RELATION) for arg in args), _AND if op == "and" else _OR
        if op == "not":
            return _word("not ") + self.at(args[0], _PRIMARY), _RELATION
        if op == "finite":
            return self.at(args[0], _SUM) + _word(" is finite"), _RELATION
        if op in _LAWS:
            parameters = (_tag("mn", "0") + _op(",")) * (op == "gaussian") + self.at(args[1])
            return self.at(args[0], _SUM) + _infix("∼") + _word(_LAWS[op]) + _fenced(parameters), _RELATION
        return None

    def _arithmetic(self, term: Term) -> tuple[str, int] | None:
        op, args = term.op, term.args
        match op:
            case "num":
                numerator, _, denominator = show(term).lstrip("-").partition("/")
                text = _tag("mn", numerator)
                text = _tag("mfrac", text, _tag("mn", denominator)) if denominator else text
                return (_op("−") + text, _SUM) if (term.value or 0) < 0 else (text, _POWER + (not denominator))
            case "add":
                later = [
                    _infix("−") + self.at(arg.args[0], _PRODUCT)
                    if arg.op == "neg" and arg not in self.known
                    else _infix("+") + self.at(arg, _PRODUCT)
                    for arg in args[1:]
                ]
                return self.at(args[0], _SUM) + "".join(later), _SUM
            case "neg":
                return _row(_op("−", ' form="prefix"'), self.at(args[0], _PRODUCT)), _SUM
            case "div":
                return _tag("mfrac", self.boxed(args[0]), self.boxed(args[1])), _PRODUCT
            case "pow" if args[0].op in _NORMS and args[0] not in self.known:
                norm = _fenced(self.at(args[0].args[0]), "‖‖")
                return _tag("msubsup", norm, _tag("mn", _NORMS[args[0].op]), self.boxed(args[1])), _POWER
            case "pow":
                return _tag("msup", self.boxed(args[0], _PRIMARY), self.boxed(args[1])), _POWER
            case "matmul" if args[0].op == "diag" and args[1].sort.kind == "vector":
                return self._subscripted(args[1], args[0].args[0])
            case "matmul" if args[1].op in ("unit", "diag"):
                return self._subscripted(args[0], args[1].args[0])
            case "dot" if args[0].op == "unit":
                return self._subscripted(args[1], args[0].args[0])
            case "mul" | "matmul":
                return self._product(args), _PRODUCT
            case "union" | "intersection":
                return _infix("∪" if op == "union" else "∩").join(self.at(arg, _PRODUCT) for arg in args), _SUM
        if op in _SUPERSCRIPTS:
            return _tag("msup", self.boxed(args[0], _PRIMARY), _tag("mi", _SUPERSCRIPTS[op])), _POWER
        return None

    def _product(self, factors: tuple[Term, ...]) -> str:
        first = factors[0]
        text = self.at(first, _SUM if first.op == "neg" and first not in self.known else _PRODUCT)
        for factor in factors[1:]:
            written = self.at(factor, _PRODUCT)
            starts_with_number = re.match(r"(<m(row|sup|frac)>)*<mn>", written)
            text += (_op("⋅") if starts_with_number else _THIN) + written
        return text

    def _subscripted(self, array: Term, key: Term) -> tuple[str, int]:
        return _tag("msub", self.boxed(array, _PRIMARY), self.boxed(key)), _PRIMARY

    def _function(self, term: Term) -> str:
        op, args = term.op, term.args
        if op in _CONSTANTS:
            return _tag("mi", _CONSTANTS[op])
        if op in _FENCES:
            return _fenced(self.at(args[0]), _FENCES[op])
        if op in _NORMS:
            return _tag("msub", _fenced(self.at(args[0]), "‖‖"), _tag("mn", _NORMS[op]))
        if op in _SPECIAL:
            return _tag("msub", _tag("mi", _SPECIAL[op]), self.boxed(args[0]))
        match op:
            case "var":
                return symbol(term.name.lstrip("~"))
            case "position":
                return self.at(args[0])
            case "sqrt":
                return _tag("msqrt", self.at(args[0]))
            case "dot":
                return _fenced(self.listed(args), "⟨⟩")
            case "factorial":
                return _row(self.at(args[0], _PRIMARY), _op("!"))
            case "binomial":
                return _fenced(f'<mfrac linethickness="0">{self.boxed(args[0])}{self.boxed(args[1])}</mfrac>')
            case "list":
                return _fenced(self.listed(args), "[]")
            case "if":
                return _fenced(
                    self.at(args[1]) + _word(" if ") + self.at(args[0]) + _word(", else ") + self.at(args[2])
                )
            case "apply":
                return _row(self.at(args[0], _PRIMARY), _fenced(self.at(args[1])))
            case "P" | "E":
                letter = f'<mi mathvariant="normal">{"ℙ" if op == "P" else "𝔼"}</mi>'
                return letter + _fenced(self.at(args[0]), "()" if op == "P" else "[]", breakable=True)
            case "ind":
                return _row(_tag("mn", "𝟙"), _fenced(self.at(args[0]), "{}"))
        return _row(symbol(op) if op == "lambda_min" else _tag("mi", op), _fenced(self.listed(args)))

    def _range(self, sort: Sort) -> str:
        dims = _op("×").join(map(self.at, sort.dims))
        if sort.kind in ("index", "subset"):
            return _op("∈" if sort.kind == "index" else "⊆") + _fenced(dims, "[]")
        numbers = f'<mi mathvariant="normal">{"ℤ" if sort.kind == "integer" else "ℝ"}</mi>'
        return _op("∈") + (_tag("msup", numbers, _row(dims)) if dims else numbers)

    def _binder(self, term: Term) -> tuple[str, int]:
        op, (var, condition, body) = term.op, term.args
        letters = _LETTERS[var.sort.kind]
        taken = self.taken | {free.name for free in term.free}
        name = next(name for name in chain(letters, (f"{letters[0]}{k}" for k in count(1))) if name not in taken)
        inner = _Setter(self.known | {var: name}, self.taken | {name}, self.source)
        domain = symbol(name) + self._range(var.sort)
        if condition.op == "in" and condition.args[0] is var:
            domain = inner.at(condition)
        elif condition is not TRUE:
            domain += _op(":") + inner.at(condition)
        if op in ("all", "any"):
            opening = _word("for all " if op == "all" else "for some ")
            return opening + _row(domain) + _word(",  ") + _BREAK + inner.at(body), _IMPLIES
        if op == "members":
            return _fenced(domain + _op(":") + inner.at(body), "{}"), _PRIMARY
        if op == "entries":
            return _tag("msub", _fenced(inner.at(body)), _row(domain)), _POWER
        if op == "lambda":
            return _fenced(symbol(name) + _op("↦") + inner.at(body)), _PRIMARY
        lowest = op == "sup" and var.sort.kind in ("index", "subset")
        sign = _op("max" if lowest else _BIG[op], ' movablelimits="false" lspace="0"')
        differential = _THIN + '<mi mathvariant="normal">d</mi>' + symbol(name) if op == "integral" else ""
        return _row(_tag("munder", sign, _row(domain)), inner.at(body, _PRODUCT), differential), _SUM


def _chained(links: tuple[Term, ...]) -> bool:
    return all(first.args[1] is second.args[0] for first, second in pairwise(links))
