"""The laws that sums, suprema, probabilities and expectations get."""

from itertools import permutations

from certify.kernel import polynomials as ring
from certify.kernel.normal import canonical, monomial_term, polynomial, term_of
from certify.kernel.sorts import FINITE_KINDS
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, implies, make, negate, opened
from certify.prove.context import Context, Prove
from certify.prove.derivation import Known
from certify.prove.laws.arrays import halves


def functions_of(binder: Term) -> dict[str, Term]:
    """A binder's body as the function `f`, and its condition as the property `p`."""
    var, condition, body = opened(binder)
    return {"f": bind("lambda", var, TRUE, body), "p": bind("lambda", var, TRUE, condition)}


def kind_of(binder: Term) -> str:
    return binder.args[0].sort.kind


def by_random_part(value: Term) -> list[tuple[Term, Term]]:
    """A number as a sum of fixed coefficients times random monomials."""
    groups: dict[Term, ring.Polynomial] = {}
    for monomial, coefficient in polynomial(value).items():
        random = frozenset([item for item in monomial if item[0].random])
        groups.setdefault(monomial_term(random), {})[monomial - random] = coefficient
    return [(term_of(groups[part]), part) for part in sorted(groups, key=lambda part: part.digest)]


def _unscale(context: Context, coefficient: Term, value: Term, prove: Prove) -> None:
    """If c·U has a finite mean and c is not zero, so has U."""
    key = ("unscaling", value)
    if key in context.done or context.lookup(make("finite", make("E", value))):
        return
    context.done.add(key)
    if context.probe(make("ne", coefficient, ZERO)):
        context.law("mean_linear", prove=prove, a=ONE / coefficient, U=coefficient * value, b=0, V=0)
        same = coefficient * value / coefficient
        context.law("dominated", prove=context.quick, U=value, V=same, W=same)
    context.done.discard(key)


def mean_laws(context: Context, value: Term, prove: Prove) -> Known | None:
    """Expand E(value) by linearity, and return its finiteness if that is known or follows."""
    value = canonical(value)
    mean = make("E", value)

    def finite(guard: Term) -> Known | None:
        if guard.op == "finite" and guard.args[0].op == "E":
            return context.lookup(guard) or mean_laws(context, guard.args[0].args[0], prove)
        return prove(guard)

    parts = by_random_part(value)
    if not value.random:
        context.law("mean_of_constant", eliminate=mean, c=value)
    elif value.op == "ind":
        context.law("mean_of_indicator", eliminate=mean, A=value.args[0])
    elif parts != [(ONE, value)]:
        coefficient, first = parts[0]
        rest = canonical(value - coefficient * first)
        if len(parts) == 1 and context.lookup(make("finite", mean)):
            _unscale(context, coefficient, first, finite)
        context.law("mean_linear", eliminate=mean, prove=finite, a=coefficient, U=first, b=1, V=rest)
    elif value.op == "sum":
        context.law(f"mean_of_sum[{kind_of(value)}]", prove=prove, f=functions_of(value)["f"])
    return context.lookup(make("finite", mean))


def basic(context: Context, atom: Term) -> None:
    if atom.op == "P":
        context.law("probability_bounds", A=atom.args[0])
        if context.generation == 1:
            context.law("probability_complement", A=atom.args[0])
    elif atom.op == "E":
        mean_laws(context, atom.args[0], context.lookup)
    elif atom.op == "sum":
        var, _, body = opened(atom)
        size = var.sort.dims[0]
        if kind_of(atom) == "index" and body in (ONE, var):
            context.law("index_count" if body is ONE else "index_sum", eliminate=atom, d=size)
        elif kind_of(atom) == "subset" and body is ONE:
            context.law("all_subsets", eliminate=atom, d=size)
        elif body.op == "ind" and body.args[0].op == "eq" and body.args[0].args[0].scalar:
            sizes = (
                [
                    canonical(make("card", var) + sign * (body.args[0].args[0] - body.args[0].args[1]))
                    for sign in (ONE, -ONE)
                ]
                if kind_of(atom) == "subset"
                else []
            )
            for k in sizes:
                if var not in k.free and k.whole:
                    context.law("subset_count", eliminate=atom, k=k, d=size)


def _definitions(context: Context) -> None:
    """Norms and inner products as sums, once there are sums over their index."""
    sizes = {atom.args[0].sort.dims for atom in context.present("sum") if kind_of(atom) == "index"}
    for atom in context.present("norm0", "norm1", "norm2", "card", "dot"):
        array = atom.args[0]
        if atom.op == "dot":
            for u, v in halves(atom):
                if u.sort.dims in sizes and "unit" not in (u.op, v.op):
                    context.law("dot_definition", u=u, v=v)
        elif array.sort.dims in sizes:
            name = "dot" if atom.op == "norm2" else atom.op
            context.law(f"{name}_definition", u=array, v=array, S=array)


def _unions(context: Context, event: Term) -> None:
    if event.op == "any" and kind_of(event) in FINITE_KINDS:
        context.law(f"union_bound[{kind_of(event)}]", p=functions_of(event)["f"])
    elif event.op == "or":
        rest = event.args[1] if len(event.args) == 2 else make("or", *event.args[1:])
        context.law("union_of_two", A=event.args[0], B=rest)
        _unions(context, rest)


def related(context: Context, prove: Prove) -> None:
    """`prove` is a short search, for guards that are quantified."""
    _definitions(context)
    for atom in context.present("sum", generation=1):
        if atom not in context.arithmetic.rewriter.images:
            context.law(f"sum_nonnegative[{kind_of(atom)}]", prove=prove, f=functions_of(atom)["f"])
    for atom in context.present("E"):
        mean_laws(context, atom.args[0], prove)
        if context.lookup(make("finite", atom)) and atom not in context.arithmetic.rewriter.images:
            mean_laws(context, ZERO, prove)
            context.law("mean_monotone", U=ZERO, V=atom.args[0])
    events = [atom.args[0] for atom in context.present("P", generation=1)]
    for event in events:
        _unions(context, event)
        context.law("certain", prove=context.lookup, A=event)
    for first, second in permutations(events, 2):
        if context.lookup(implies(first, second)):
            context.law("inclusion", A=first, B=second)
    for atom in context.present("sup"):
        for point in [term for term in context.derivation.homes if term.sort == atom.args[0].sort]:
            if context.derivation.homes[point] in context.chain:
                context.law(f"sup_upper[{kind_of(atom)}]", prove=prove, x=point, **functions_of(atom))


def inclusions(context: Context, prove: Prove) -> None:
    """Try to place each event of the goal inside or around the others."""
    events = [atom.args[0] for atom in context.present("P")]
    for goal in context.goals:
        if goal.formula.op not in ("le", "lt"):
            continue
        for monomial, coefficient in polynomial(goal.formula.args[1] - goal.formula.args[0]).items():
            for atom in sorted([atom for atom, _ in monomial if atom.op == "P"], key=lambda atom: atom.digest):
                # The goal is to bound this event's probability from above.
                event = atom.args[0] if coefficient > 0 else negate(atom.args[0])
                for other in [side for e in reversed(events) if e is not atom.args[0] for side in (e, negate(e))][:8]:
                    context.law("inclusion", prove=prove, A=event, B=other)
                context.law("certain", prove=prove, A=negate(event))
