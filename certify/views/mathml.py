"""Typesetting the kernel's terms as MathML, so that what is shown is what was checked."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape
from itertools import chain, count, pairwise

from certify.audit.wording import written_with_greater
from certify.kernel.errors import Rejected
from certify.kernel.macros import Names
from certify.kernel.notation import HIDDEN
from certify.kernel.operations import ESTIMATORS, OPERATIONS, OVER_OUTCOMES, unfolded
from certify.kernel.printing import as_equivalence, as_infimum, folded, show
from certify.kernel.sorts import BINDERS, DIMENSION, FINITE_KINDS, FORMULA, Sort
from certify.kernel.terms import TRUE, Term, conjunction, conjuncts, instance, negate
from certify.theories.records import TREATMENTS, Look

_IMPLIES, _OR, _AND, _RELATION, _SUM, _PRODUCT, _POWER, _PRIMARY = range(8)
_BREAK = "\n"  # where a line may wrap. Browsers do not break inside one <math>, so the formula is cut there.
_RELATIONS = {"le": "≤", "lt": "<", "eq": "=", "ne": "≠", "in": "∈"}
_SUPERSCRIPTS = {"transpose": "⊤", "complement": "c"}
_CONSTANTS = {"e": "e", "pi": "π", "true": "true", "false": "false"}
_BIG = {"sum": "∑", "prod": "∏", "sup": "sup", "integral": "∫", "gaussian_mean": "𝔼"}
_LETTERS = {"index": "jil", "subset": "STU", "vector": "uvw", "matrix": "ABM", "integer": "mkl", "real": "txs"}
_ACCENTS = {"hat": "^", "bar": "¯", "tilde": "~"}
_THIN = '<mspace width="0.17em"/>'
_BELOW = ' movablelimits="false" lspace="0"'
_LONG = 20  # characters; what is longer may not fit a narrow screen, so a line may wrap inside it
_WIDEST = 34  # characters in what cannot wrap, such as a fraction; it is then written another way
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


def _length(text: str) -> int:
    return len(re.sub("<[^>]*>|\n", "", text).replace("&#160;", " "))


def _joined(parts: Iterable[str], joint: str = "") -> str:
    parts = list(parts)
    return (joint + _BREAK * (_length("".join(parts)) > _LONG)).join(parts)


def _scripted(tag: str, base: str, *scripts: str) -> str:
    """The scripts go on the last piece of the base, so that a line can still wrap inside it."""
    head, joint, last = base.rpartition(_BREAK)
    return head + joint + _tag(tag, _row(last), *scripts)


def _under(sign: str, domain: str) -> str:
    """A long range is set in several rows."""
    rows = [""]
    for piece in domain.split(_BREAK):
        rows += [""] * (bool(rows[-1]) and _length(rows[-1] + piece) > _WIDEST)
        rows[-1] += piece
    below = _tag("mtable", *(_tag("mtr", _tag("mtd", row)) for row in rows)) if rows[1:] else _row(domain)
    return _row(_tag("munder", sign, below), _THIN)


def _fenced(inner: str, pair: str = "()") -> str:
    tall = re.search("<mfrac|<munder|<mtable", inner)
    if _BREAK in inner and _length(inner) > _LONG:
        size = ' stretchy="true" symmetric="true" minsize="2em" maxsize="2em"' if tall else ' stretchy="false"'
        return _row(_op(pair[0], size)) + inner + _row(_op(pair[1], size))
    size = f' stretchy="{"true" if tall else "false"}" lspace="0" rspace="0"'
    return _row(_op(pair[0], size), _row(inner), _op(pair[1], size))


def letter(word: str) -> str:
    """The Greek letter that the word spells, or else the word."""
    spelled = {"eps": "epsilon", "lambda": "lamda", "lam": "lamda"}.get(word.lower(), word)
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if word[0].isupper() else 'SMALL'} LETTER {spelled.upper()}")
    except KeyError:
        return word


def _letter(word: str) -> str:
    if (shown := letter(word)) != word and word[0].isupper():
        return f'<mi mathvariant="normal">{shown}</mi>'
    return _tag("mn" if word.isdecimal() else "mi", escape(shown))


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


class Legend:
    """The symbols that some formulas show, with what each one is."""

    def __init__(self) -> None:
        self.variables: dict[str, Term] = {}
        self.definitions: dict[str, Callable[[], str]] = {}
        self._told: set[str] = set()

    def pass_over(self, names: Iterable[str]) -> None:
        """These are explained elsewhere, unless they have been shown already."""
        self._told.update(name for name in names if name not in self.variables)

    def entries(self) -> list[str]:
        """Each is given once: the variables by their sorts, and then the definitions."""
        definitions = []
        while name := next((name for name in self.definitions if name not in self._told), None):
            self._told.add(name)
            definitions.append(self.definitions[name]())  # which may show further symbols
        kinds: dict[tuple[Sort, bool], list[str]] = {}
        for name, var in sorted(self.variables.items()):
            if name not in self._told:
                kinds.setdefault((var.sort, var.random), []).append(symbol(name))
        self._told.update(self.variables)
        setter = _Setter({}, set(), "", Legend())
        sorts = [
            _op(",").join(symbols) + setter.range(sort) + _word(" (random)") * random
            for (sort, random), symbols in kinds.items()
        ]
        return list(map(_math, [*sorts, *definitions]))


def typeset(term: Term, names: Names, source: str = "", legend: Legend | None = None, name: str = "") -> str:
    """HTML for a term, or for `name = term`. A defined subterm is shown by its name.

    `source` is the text that it was read from, if any.
    """
    if term.size > 50 * LARGEST:
        return "<code>(too long to show)</code>"
    if term.size > LARGEST and len(text := show(term, names)) > 3 * LARGEST:
        return f"<code>{escape(f'{name} = {text}' if name else text)}</code>"
    setter = _Setter(folded(names), {*names, *[var.name for var in term.free]}, source, legend or Legend())
    return _math((symbol(name) + _infix("=") if name else "") + setter.at(term))


def _math(body: str) -> str:
    return "<wbr>".join(f'<math displaystyle="true">{part}</math>' for part in body.split(_BREAK) if part)


def _look(term: Term) -> Look:
    return (TREATMENTS[term.op].look if term.op in TREATMENTS else None) or Look("call", term.op)


@dataclass
class _Setter:
    known: dict[Term, tuple[str, tuple[Term, ...]]]
    taken: set[str]
    source: str
    legend: Legend

    def at(self, term: Term, at_least: int = _IMPLIES) -> str:
        if term in self.known:
            name, operands = self.known[term]
            call = _row(symbol(name), _fenced(self.listed(operands))) if operands else symbol(name)
            if term.args:  # and so not a bound variable
                sign = _infix("⟺" if term.sort == FORMULA else "=")
                self.legend.definitions.setdefault(name, lambda: call + sign + self.written(term)[0])
            return call
        text, level = self.written(term)
        return text if level >= at_least else _fenced(text)

    def boxed(self, term: Term, at_least: int = _IMPLIES) -> str:
        return _row(self.at(term, at_least))

    def listed(self, terms: tuple[Term, ...]) -> str:
        return _joined(map(self.at, terms), _op(","))

    def written(self, term: Term) -> tuple[str, int]:
        if term.sort == FORMULA and (formula := self._formula(term)):
            return formula
        if term.op in BINDERS:
            return self._binder(term)
        if body := as_infimum(term):
            return self._binder(term.args[0], body)
        return self._arithmetic(term) or (
            self._named(term) if term.op in OPERATIONS else (self._bracketed(term), _PRIMARY)
        )

    def _formula(self, term: Term) -> tuple[str, int] | None:
        op, args = term.op, term.args
        if op in ESTIMATORS or op in ("and", "all"):
            with suppress(Rejected):  # under a binder, the point may be a bound variable
                if minimiser := self._minimiser(unfolded(term) or term, args[:1] if op in ESTIMATORS else ()):
                    return minimiser
        if sides := as_equivalence(term):
            return self.at(sides[0], _AND) + _infix("⟺") + self.at(sides[1], _AND), _IMPLIES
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
                    if arg.op == "neg" and arg not in self.known and not as_infimum(arg)
                    else _infix("+") + self.at(arg, _PRODUCT)
                    for arg in args[1:]
                ]
                return self.at(args[0], _SUM) + "".join(later), _SUM
            case "neg":
                return _op("−", ' form="prefix"') + self.at(args[0], _PRODUCT), _SUM
            case "div":
                above, below = map(self.boxed, args)
                if max(_length(above), _length(below)) > _WIDEST:
                    return self.at(args[0], _PRODUCT) + _infix("/") + self.at(args[1], _POWER), _SUM
                return _tag("mfrac", above, below), _PRODUCT
            case "pow" if (look := _look(args[0])).below and args[0] not in self.known:
                norm = _fenced(self.at(args[0].args[0]), look.brackets)
                return _scripted("msubsup", norm, symbol(look.below), self.boxed(args[1])), _POWER
            case "pow":
                return _scripted("msup", self.at(args[0], _PRIMARY), self.boxed(args[1])), _POWER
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
        parts = [self.at(first, _SUM if first.op == "neg" and first not in self.known else _PRODUCT)]
        for factor in factors[1:]:
            written = self.at(factor, _PRODUCT)
            starts_with_number = re.match(r"(<m(row|sup|frac)>)*<mn>", written)
            parts.append((_op("⋅", ' form="infix"') if starts_with_number else _THIN) + written)
        return _joined(parts)

    def _subscripted(self, array: Term, key: Term) -> tuple[str, int]:
        return _scripted("msub", self.at(array, _PRIMARY), self.boxed(key)), _PRIMARY

    def _named(self, term: Term) -> tuple[str, int]:
        """An operation, as its record says that it looks."""
        look, args = _look(term), term.args
        sign = _tag("mi", escape(look.symbol))
        match look.shape:
            case "fenced":
                fenced = _fenced(self.listed(args), look.brackets)
                return _scripted("msub", fenced, symbol(look.below)) if look.below else fenced, _PRIMARY
            case "raised":
                return _scripted("msup", self.at(args[0], _PRIMARY), sign), _POWER
            case "lowered":
                return _tag("msub", sign, self.boxed(args[0])), _PRIMARY
            case "root":
                if _length(inside := self.at(args[0])) > _WIDEST:
                    return _scripted("msup", _fenced(inside), _tag("mn", "1/2")), _POWER
                return _tag("msqrt", inside), _PRIMARY
            case "stacked":
                return _fenced(f'<mfrac linethickness="0">{"".join(map(self.boxed, args))}</mfrac>'), _PRIMARY
            case "operand":
                return self.at(args[0]), _PRIMARY
            case "postfix" if term.sort == FORMULA:
                return self.at(args[0], _SUM) + _infix(look.symbol), _RELATION
            case "postfix":
                return _row(self.at(args[0], _PRIMARY), _op(look.symbol)), _PRIMARY
            case "perpendicular" if len(args) == 2:
                return self.at(args[0], _SUM) + _infix("⫫") + self.at(args[1], _SUM), _RELATION
            case "perpendicular":
                return self.at(args[0], _SUM) + _word(" has independent entries"), _RELATION
            case "law":
                parameters = _op(",").join([_tag("mn", look.below)] * bool(look.below) + list(map(self.at, args[1:])))
                law = _word(look.symbol) + (_fenced(parameters) if parameters else "")
                return self.at(args[0], _SUM) + _infix("∼") + law, _RELATION
        upright = f'<mi mathvariant="normal">{escape(look.symbol)}</mi>'
        name = upright if term.op in OVER_OUTCOMES else symbol(look.symbol)
        return name + _fenced(self.listed(args), look.brackets), _PRIMARY

    def _minimiser(self, formula: Term, points: tuple[Term, ...]) -> tuple[str, int] | None:
        """`b ∈ arg min`, if the formula says that a given point, or else a variable, is the best feasible one."""
        *conditions, beats = conjuncts(formula)
        if beats.op != "all" or beats.args[2].op != "le":
            return None
        var, allowed, (reached, objective) = *beats.args[:2], beats.args[2].args
        for point in points or (free for free in reached.free if free.sort == var.sort and free not in objective.free):
            feasible, tie = instance(beats, point)
            if tie.args[1] is reached and feasible is conjunction(conditions):
                aside = [part for part in conjuncts(allowed) if part in conditions]  # not about the point
                inner, domain = self._over(var, conjunction(p for p in conjuncts(allowed) if p not in aside))
                problem = _under(_op("arg min", _BELOW), domain) + _BREAK + inner.at(objective, _SUM)
                provisos = "".join(_word(", with ") + _BREAK + self.at(part) for part in aside)
                return self.at(point) + _infix("∈") + problem + provisos, _RELATION
        return None

    def _bracketed(self, term: Term) -> str:
        op, args = term.op, term.args
        match op:
            case "var":
                if term is not HIDDEN:
                    self.legend.variables.setdefault(term.name, term)
                return symbol(term.name.lstrip("~"))
            case "list" if all(row.op == "list" and len(row.args) <= 8 for row in args):
                cells = ([_tag("mtd", self.boxed(entry)) for entry in row.args] for row in args)
                return _fenced(_tag("mtable", *(_tag("mtr", *row) for row in cells)), "[]")
            case "list":
                return _fenced(self.listed(args), "[]")
            case "if":
                return _fenced(
                    _joined(
                        [
                            self.at(args[1]),
                            _word(" if ") + self.at(args[0]) + _word(", "),
                            _word("else ") + self.at(args[2]),
                        ]
                    )
                )
            case "apply":
                return _row(self.at(args[0], _PRIMARY), _fenced(self.at(args[1])))
        return _tag("mi", _CONSTANTS[op])

    def range(self, sort: Sort) -> str:
        dims = _op("×").join(map(self.at, sort.dims))
        if sort.kind in ("index", "subset"):
            return _op("∈" if sort.kind == "index" else "⊆") + _fenced(dims, "[]")
        numbers = (
            f'<mi mathvariant="normal">{"ℕ" if sort == DIMENSION else "ℤ" if sort.kind == "integer" else "ℝ"}</mi>'
        )
        return _op("∈") + (_tag("msup", numbers, _row(dims)) if dims else numbers)

    def _over(self, var: Term, condition: Term) -> tuple["_Setter", str]:
        """A setter that has a letter for the bound variable, and the variable's range."""
        letters = _LETTERS[var.sort.kind]
        name = next(name for name in chain(letters, (f"{letters[0]}{k}" for k in count(1))) if name not in self.taken)
        inner = replace(self, known=self.known | {var: (name, ())}, taken=self.taken | {name})
        if condition.op == "in" and condition.args[0] is var:
            return inner, inner.at(condition)
        return inner, symbol(name) + self.range(var.sort) + (_infix(":") + inner.at(condition)) * (
            condition is not TRUE
        )

    def _binder(self, term: Term, lowest: Term | None = None) -> tuple[str, int]:
        """With `lowest`, the infimum of that body over the range of this supremum."""
        op, (var, condition, body) = term.op, term.args
        inner, domain = self._over(var, condition)
        name = inner.known[var][0]
        if op in ("all", "any"):
            opening = _word("for all " if op == "all" else "for some ")
            return opening + domain + _word(",  ") + _BREAK + inner.at(body), _IMPLIES
        if op == "members":
            return _fenced(domain + _op(":") + inner.at(body), "{}"), _PRIMARY
        if op == "entries":
            return _scripted("msub", _fenced(inner.at(body)), _row(domain)), _POWER
        if op == "lambda":
            return _fenced(symbol(name) + _op("↦") + inner.at(body)), _PRIMARY
        finite = var.sort.kind in FINITE_KINDS
        sign = _op(("min" if finite else "inf") if lowest else "max" if op == "sup" and finite else _BIG[op], _BELOW)
        differential = _THIN + '<mi mathvariant="normal">d</mi>' + symbol(name) if op == "integral" else ""
        return _joined([_under(sign, domain), inner.at(lowest or body, _PRODUCT) + differential]), _SUM


def _chained(links: tuple[Term, ...]) -> bool:
    return all(first.args[1] is second.args[0] for first, second in pairwise(links))
