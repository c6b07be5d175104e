"""Telling shapes that do not fit from a usual meaning that the notation lacks. Only the first is a verdict."""

from collections.abc import Sequence
from difflib import get_close_matches

from certify.kernel.operations import ESTIMATORS, OPERATIONS
from certify.kernel.sorts import COMPARISONS, takes
from certify.kernel.terms import Term
from certify.kernel.tokens import tokenize

_NORMS = frozenset({"norm0", "norm1", "norm2", "norminf"})
_ARRAYS = frozenset({"vector", "matrix", "subset"})
# Where one of these fails in any other way than those below, no convention gives it a meaning.
_STRICT = _NORMS | COMPARISONS | {"add", "matmul", "dot", "lambda_min", "union", "intersection", "in"}
_SPELLED_OUT = {
    "sd std stdev": "sqrt(Var(U))",
    "corr cor": "Cov(U, V)/sqrt(Var(U)*Var(V))",
    "mgf": "E(exp(s*U))",
    "relu pos positive_part": "max(x, 0)",
    "argmin argmax minimize minimizes minimise": "minimises(b, objective for t in vector(d))",
    "sgn": "sign",
    "product": "prod",
    "transpose": "X.T",
    "sigma_min": "sqrt(lambda_min(A.T @ A))",
    "pd positive_definite": "lambda_min(A) > 0",
    "avg average": "sum(u[j] for j in index(d))/d",
    "gamma": "factorial",
    "erf erfc": "chi2_tail",
}


def advice(op: str, args: tuple[Term, ...]) -> str:
    """What to write instead of `op(args)`, or nothing if the shapes are really at fault."""
    kinds = {arg.sort.kind for arg in args}
    forms = [form[:-1] for form in OPERATIONS[op].forms] if op in OPERATIONS else []
    on_arrays = op in ("matmul", "transpose") or (forms and all(kind in _ARRAYS for kind, _ in forms[0]))
    if on_arrays and any(map(is_plain_number, args)):
        return "a name is a real number unless it is declared, as in `u: vector(d)`"
    if on_arrays and all(arg.scalar for arg in args) and (op not in _NORMS or _is_entry(args[0])):
        return "a number is not an array of one entry: use * and abs"
    if op == "position" or (op == "in" and args[0].sort.kind != "index"):
        return "declare an index, as in `j: index(d)`"
    if kinds == {"subset"} and op in ("add", "neg", "lt"):
        return "write S | T, S & ~T or S <= T"
    # A number beside an array may be meant for each entry. Beside another array's entry, a subscript has been lost.
    numbers, arrays = [arg for arg in args if arg.scalar], {arg.sort for arg in args if not arg.scalar}
    entrywise = len(arrays) == 1 and kinds & {"vector", "matrix"}
    if entrywise and (op in ("le", "lt") or (op in COMPARISONS and numbers and not any(map(_is_entry, numbers)))):
        return "compare the entries, as in all(u[j] >= 0 for j in index(d))" + ", or write psd(B - A)" * (
            "matrix" in kinds
        )
    if entrywise and op == "add" and not any(map(_is_entry, numbers)):
        return "write c*ones(d) to add a number to each entry, or c*eye(d) to add it to the diagonal"
    if op in _NORMS and kinds == {"matrix"}:
        return "the norms of a matrix are opnorm, frobenius and norminf, its largest entry"
    if op == "dot" and "matrix" in kinds:
        return "write X @ v for a product with a matrix"
    if any(
        kind == "dimension" and not takes(kind, arg)
        for form in forms
        for (kind, _), arg in zip(form, args, strict=False)
    ):
        return "a size is a name or a positive integer written out in digits"
    only_sizes = any(len(form) == len(args) and all(map(takes, [kind for kind, _ in form], args)) for form in forms)
    strict = op in _STRICT or op in ESTIMATORS or (only_sizes and not OPERATIONS[op].random_operands)
    return "" if strict and not kinds & {"formula", "function", "property"} else "the notation has no such form"


def advice_on_sizes(op: str, args: tuple[Term, ...], given: Sequence[str]) -> str:
    """What to write instead, where the sizes differ but the numbers or the hypotheses may make them fit."""
    sizes = {dim for arg in args for dim in arg.sort.dims}
    names = {dim.name or str(dim.value) for dim in sizes}
    words = [token.text for line in given for token in tokenize(line)]
    triples = zip(words, words[1:], words[2:], strict=False)
    signs = {sign for a, sign, b in triples if a != b and {a, b} <= names}
    if "==" in signs:
        return "give equal sizes one name, rather than a hypothesis that they are equal"
    index = next((arg for arg in args if arg.op == "unit" or arg.sort.kind == "index"), None)
    if index is None or op not in ("dot", "matmul", "in"):
        return ""
    short = (own := index.sort.dims[0].value) is not None and any(own < (dim.value or 0) for dim in sizes)
    compared = signs & {"<", "<=", ">", ">="}
    return "an index has the array's own range, as in `for j in index(d) if j <= k`" if short or compared else ""


def unknown_function(name: str, functions: list[str]) -> str:
    """That the name is not in the notation, and what is nearest to it in meaning or else in spelling."""
    nearest = {function.lower(): function for function in functions}
    nearest |= {word.lower(): op for op, operation in OPERATIONS.items() for word in operation.synonyms.split()}
    nearest |= {word: formula for words, formula in _SPELLED_OUT.items() for word in words.split()}
    own = f"write {name}*(...) for a product, or declare `{name}: function(real)`"
    for word in get_close_matches(name.lower(), nearest, 1, 0.75 if len(name) > 3 else 1):
        return f"{name} is not in the notation: did you mean {nearest[word]}?" + f" Otherwise {own}" * (len(name) == 1)
    return f"{name} is not in the notation: {own}" + ", or define it" * (len(name) > 1)


def _is_entry(number: Term) -> bool:
    return _is_entry(number.args[0]) if number.op == "neg" else number.op == "dot" and number.args[0].op == "unit"


def is_plain_number(term: Term) -> bool:
    """A number in which no array takes part."""
    return term.scalar and not any(var.sort.all_dims() for var in term.free)
