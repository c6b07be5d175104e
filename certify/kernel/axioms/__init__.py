"""Every axiom of the kernel. They are general textbook facts; none is a result of an audited document."""

from certify.kernel.axioms import arrays, binders, estimators, integrals, probability, scalars
from certify.kernel.terms import Term, substitute

_TOPICS = (scalars, arrays, binders, estimators, probability, integrals)
AXIOMS = {axiom.name: axiom for topic in _TOPICS for axiom in topic.axiom.axioms}


def optimality_condition(predicate: Term) -> Term:
    """A formula that is equivalent to an estimator's predicate, and that exact arithmetic can evaluate."""
    statement = AXIOMS[f"{predicate.op}_sufficiency"].statement
    pattern = statement.conclusion
    sizes = zip(pattern.args[1].sort.dims, predicate.args[1].sort.dims, strict=True)
    return substitute(statement.hypotheses[0], dict(zip(pattern.args, predicate.args, strict=True)) | dict(sizes))
