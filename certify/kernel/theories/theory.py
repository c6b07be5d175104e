"""How a subject declares its operations and facts."""

from collections.abc import Callable
from typing import Any

from certify.kernel.evaluation import Evaluator
from certify.kernel.facts import FACTS, Basis, Fact
from certify.kernel.operations import Operation, register, unfolded
from certify.kernel.statement import Statement
from certify.kernel.terms import Term, substitute

_GENERIC_SORTS = {
    "index": "index(d)",
    "subset": "subset(d)",
    "vector": "vector(d)",
    "real": "real",
    "integer": "integer",
}
FINITE = ("index", "subset")
EVERY = tuple(_GENERIC_SORTS)


def of_values(function: Callable[..., Any]) -> Callable[[Evaluator, Term], Any]:
    """An operation's exact value as a function of its operands' values."""
    return lambda evaluator, term: function(*evaluator.operands(term))


class Theory:
    """Operations and facts that share their declarations. Undeclared names are real numbers."""

    def __init__(self, *let: str) -> None:
        self.let = let

    def operation(self, name: str, signature: str, evaluate: Callable[[Evaluator, Term], Any], **fields: Any) -> None:
        register(Operation(name, signature, evaluate, **fields))

    def define(
        self, head: str, signature: str, body: str, *domain: str, given: tuple[str, ...] = (), **fields: Any
    ) -> None:
        """A new word, such as `Var(U)`, for `body`. It is defined where `domain` holds, and stays folded in terms.

        `given` guards the unfolding of a term, where its body asks for more than the word does.
        """
        name = head.partition("(")[0]
        predicate = signature.endswith("formula")
        stated = head if predicate else f"{head} == {head}"

        def at(term: Term, text: str) -> Term:
            return self.instance(stated, text, term)

        def unfold(term: Term) -> Term:
            return at(term, body) if predicate else at(term, f"{head} == ({body})").args[1]

        fields = {
            "evaluate": lambda evaluator, term: evaluator.value(unfolded(term)),
            "domain": (lambda term: at(term, ", ".join(domain))) if domain else None,
            **fields,
        }
        register(Operation(name, signature, unfold=unfold, **fields))
        if predicate:
            self.definition(f"{name}_unfolded", body, head)
            self.definition(f"{name}_definition", head, *domain, body)
        else:
            self.definition(f"{name}_definition", f"{head} == ({body})", *domain, *given)

    def instance(self, stated: str, formula: str, term: Term) -> Term:
        """The formula, with the term's operands for those of the same operation in `stated`."""
        statement = Statement.read(formula, [stated], [line for line in self.let if "SORT" not in line])
        (pattern,) = statement.hypotheses
        pattern = pattern if pattern.op == term.op else pattern.args[0]
        values = dict(zip(pattern.args, term.args, strict=True))
        for parameter, operand in list(values.items()):
            values |= dict(zip(parameter.sort.dims, operand.sort.dims, strict=False))
        return substitute(statement.conclusion, values)

    def axiom(self, name: str, claim: str, *given: str, over: tuple[str, ...] = ()) -> None:
        self._fact("axiom", name, claim, given, over)

    def definition(self, name: str, claim: str, *given: str, over: tuple[str, ...] = ()) -> None:
        """What a word means, or one direction of that."""
        self._fact("definition", name, claim, given, over)

    def lemma(self, name: str, claim: str, *given: str, over: tuple[str, ...] = ()) -> None:
        """A fact that is cited like an axiom, but whose proof is stored in `proofs.json`."""
        self._fact("lemma", name, claim, given, over)

    def _fact(self, basis: Basis, name: str, claim: str, given: tuple[str, ...], over: tuple[str, ...]) -> None:
        """With `over`, one fact `name[kind]` for each kind, with that sort in place of SORT."""
        for kind in over or ("",):
            sort = _GENERIC_SORTS.get(kind, "real")
            texts = [tuple(line.replace("SORT", sort) for line in lines) for lines in ((claim,), given, self.let)]
            fact = Fact(f"{name}[{kind}]" if kind else name, basis, texts[0][0], texts[1], texts[2])
            FACTS[fact.name] = fact
