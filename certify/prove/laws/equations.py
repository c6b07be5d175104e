"""Using the known equations between arrays or subsets, wherever one side occurs."""

from collections.abc import Iterator

from certify.kernel import polynomials as ring
from certify.kernel.normal import Word, array_term, canonical, combination, polynomial, term_of, transposed, word_term
from certify.kernel.terms import TRUE, Term, bind, fresh, make, subterms
from certify.prove.laws.triggered import NORMS
from certify.prove.matching import from_either_end
from certify.prove.state import ProofState

_OF_ARRAYS = ("dot", "rank", "lambda_min", "lambda_max", "opnorm", "trace", "apply", *NORMS)
_MOST_ATOMS, _MOST_REWRITES = 150, 9


def _by_length(equation: Term) -> list[Word]:
    """Its words that a monomial multiplies, the longest first. A closed form replaces what it is of."""
    parts, left = combination(equation.args[0] - equation.args[1]), combination(equation.args[0])
    unknown, solution = equation.args
    if (
        unknown.op == "var"
        and unknown not in solution.free
        and any(part.op in ("inv", "ones") for part in subterms(solution))
    ):
        return [(unknown,)]
    usable = [word for word, value in parts.items() if word and len(value) == 1]
    usable.sort(key=lambda word: (len(word), sum(factor.size for factor in word), word in left), reverse=True)
    return usable if usable and len(usable[0]) == max(map(len, parts)) else []


def _leads(equation: Term, others: list[Word]) -> Iterator[Word]:
    """The word to replace. If another equation would shorten it, the next is replaced too."""
    words = _by_length(equation)
    for at, word in enumerate(words):
        if not any(_with_hole(longer, word, TRUE) for longer in words[:at]):  # that would never end
            yield word
        if not any(len(other) < len(word) and _with_hole(word, other, TRUE) for other in others):
            return


def _with_hole(word: Word, lead: Word, hole: Term) -> Word | None:
    for at in range(len(word) - len(lead) + 1):
        if word[at : at + len(lead)] == lead:
            return (*word[:at], hole, *word[at + len(lead) :])
    return None


def _over(value: ring.Polynomial, coefficient: Term) -> Term:
    """The quotient, cancelled where the coefficient divides every term, so that multiplying back gives the value."""
    quotient = ring.product(value, ring.power(polynomial(coefficient), -1))
    exact = all(exponent > 0 for monomial in quotient for _, exponent in monomial)
    return term_of(quotient) if exact else term_of(value) / coefficient


def _abstracted(atom: Term, lead: Word, coefficient: Term, hole: Term) -> Term | None:
    """The atom with `hole` in place of the coefficient times the word."""
    scale, array = _over(ring.constant(1), coefficient), atom.args[-1]
    if atom.op == "dot":
        for start, *rest in from_either_end(atom):
            if word := _with_hole((*rest,), lead, hole):
                return scale * make("dot", start, word_term(word))
        return None
    if array.sort.kind not in ("vector", "matrix"):
        return None
    parts = combination(array)
    if atom.op == "trace":
        turns = [way[at:] + way[:at] for word in parts for way in (word, transposed(word)) for at in range(len(word))]
        found = next(filter(None, (_with_hole(turn, lead, hole) for turn in turns)), None)
        return scale * make("trace", word_term(found)) if found else None
    holed = {word: new for word in parts if (new := _with_hole(word, lead, hole))}
    if not holed:
        return None
    kept = array_term({word: value for word, value in parts.items() if word not in holed}, array)
    replaced = [_over(parts[word], coefficient) * word_term(new) for word, new in holed.items()]
    return make(atom.op, *atom.args[:-1], make("add", kept, *replaced))


def rewrite(state: ProofState) -> None:
    equations = [known.formula for known in state.others if known.formula.op == "eq"]
    for equation in [equation for equation in equations if equation.args[0].sort.kind == "subset"]:
        _same_subset(state, equation)
        equations.remove(equation)
    longest = [word for equation in equations for word in _by_length(equation)[:1]]
    for equation in equations:
        for lead in _leads(equation, longest):
            _replace(state, equation, lead)


def _replace(state: ProofState, equation: Term, lead: Word) -> None:
    difference = equation.args[0] - equation.args[1]
    coefficient = term_of(combination(difference)[lead])
    old = coefficient * word_term(lead)
    for atom in state.present(*_OF_ARRAYS, generation=_MOST_REWRITES - 1):
        if (key := ("rewritten", equation, lead, atom)) not in state.done and len(state.atoms) < _MOST_ATOMS:
            state.done.add(key)
            var = fresh(old.sort, atom, equation)
            if body := _abstracted(atom, lead, coefficient, var):
                function, new = bind("lambda", var, TRUE, body), canonical(old - difference)
                outer, state.generation = state.generation, state.atoms[atom]
                state.law(
                    f"congruence[{old.sort.kind}]", eliminate=atom, f=function, x=old, y=new, F=function, A=old, B=new
                )
                state.generation = outer


def _same_subset(state: ProofState, equation: Term) -> None:
    old, new = sorted(equation.args, key=lambda side: side.op != "var")
    if old.op == "var" and old not in new.free:
        for atom in state.present("card", "dot", "rank", "ind", *NORMS, generation=2):
            if old in atom.free:
                state.law("congruence[subset]", eliminate=atom, f=bind("lambda", old, TRUE, atom), x=old, y=new)
