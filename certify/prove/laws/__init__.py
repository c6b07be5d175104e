"""Which instances of the axioms the search brings in by itself, in three rounds of growing cost."""

from certify.kernel.normal import canonical
from certify.kernel.sorts import FINITE_KINDS, fits
from certify.kernel.terms import Term, conjuncts, disjuncts, negate, subterms
from certify.prove.context import Context, Prove, is_comparison
from certify.prove.derivation import Known
from certify.prove.laws import arrays, binders, scalars


def on_atom(context: Context, atom: Term) -> None:
    for topic in (scalars, arrays, binders):
        topic.basic(context, atom)
    if atom.op == "var":
        context.learn_signs()


def _points(context: Context, sort_of: Term) -> list[Term]:
    """Where to take an `all`: at what was obtained, and at the indices and subsets of the goal."""
    homes = context.derivation.homes
    found = [var for var, home in homes.items() if home in context.chain]
    if sort_of.sort.kind in FINITE_KINDS:
        found += [term for term in subterms(*[goal.formula for goal in context.goals]) if term.op != "complement"]
    return [term for term in dict.fromkeys(found) if fits(term, sort_of.sort) and term.sort.kind == sort_of.sort.kind]


def _specialise(context: Context) -> None:
    for known in context.others:  # the list grows as nested quantifiers open
        if known.formula.op == "all":
            for point in _points(context, known.formula.args[0]):
                if ("at", known, point) not in context.done and not (point.random and known.formula.probabilistic):
                    context.done.add(("at", known, point))
                    context.add(context.derivation.specialise(known, point))


def settled(context: Context, disjunction: Known) -> bool:
    options = disjuncts(disjunction.formula)
    return ("settled", disjunction) in context.done or any(
        all(canonical(part) in context.facts for part in conjuncts(option)) for option in options
    )


def _excluded(context: Context, option: Term) -> Known | None:
    """The negation of an alternative, if its first condition or any comparison in it plainly fails."""
    parts = conjuncts(option)
    for at, part in enumerate(parts):
        opposite = negate(part)
        met = is_comparison(part) and (at == 0 or part.op != "eq")
        if known := context.lookup(opposite) or ((met or part.op == "or") and context.probe(opposite)):
            return known if len(parts) == 1 else context.from_alternative(negate(option), known)
    return None


def _propagate(context: Context) -> bool:
    """Add what is left of each disjunction that has at most one alternative standing."""
    progress = False
    for known in context.others:
        if known.formula.op == "or" and not settled(context, known) and not context.falsum:
            reasons, standing = [], 0
            for option in known.formula.args:
                if standing < 2 and (reason := context.lookup(negate(option)) or _excluded(context, option)):
                    reasons.append(reason)
                else:
                    standing += 1
            if standing < 2:
                context.done.add(("settled", known))
                context.add(context.derivation.resolve(known, reasons), goal=known in context.goals)
                progress = True
    return progress


def settle(context: Context) -> None:
    """The first round: each atom's own laws, and what follows by logic alone."""
    for _ in range(6):
        size = len(context.facts)
        context.learn_signs()
        scalars.round_integers(context)
        _specialise(context)
        for known in context.others:
            if known.formula.op == "ne" and is_comparison(known.formula):
                context.law("trichotomy", a=known.formula.args[0], b=known.formula.args[1])
        _propagate(context)
        arrays.rewrite(context)
        if ("revisited", len(context.stated)) not in context.done:
            context.done.add(("revisited", len(context.stated)))
            for atom in context.present("div", "sqrt", "log", "pow", "factorial", "binomial", "E", generation=9):
                context.with_laws(on_atom, atom)
        if len(context.facts) == size or context.falsum:
            return


def relate(context: Context, prove: Prove) -> None:
    """The second round: the laws that tie the atoms present to one another."""
    outer, context.generation = context.generation, 1
    scalars.related(context)
    arrays.related(context)
    binders.related(context, prove)
    context.generation = outer
    settle(context)


def extend(context: Context, prove: Prove) -> None:
    """The third round: laws that bring in new atoms."""
    outer, context.generation = context.generation, 1
    scalars.tangents(context)
    arrays.introduced(context)
    context.generation = outer
    relate(context, prove)
