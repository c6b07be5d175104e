"""The laws that finite sums and suprema get."""

from contextlib import suppress

from certify.kernel import polynomials as ring
from certify.kernel.errors import InputError
from certify.kernel.normal import canonical, gap, monomial_term, polynomial, term_of, word_term
from certify.kernel.sorts import FINITE_KINDS, INTEGER
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, fresh, make, opened
from certify.prove.logic import function, replaced
from certify.prove.matching import from_either_end, halves
from certify.prove.state import ProofState, Prove

_LARGEST, _LEAST = ("sup", "norminf", "opnorm", "lambda_max"), ("lambda_min",)


def functions_of(binder: Term) -> dict[str, Term]:
    """A binder's body as the function `f`, and its condition as the property `p`."""
    var, condition, body = opened(binder)
    return {"f": bind("lambda", var, TRUE, body), "p": bind("lambda", var, TRUE, condition)}


def kind_of(binder: Term) -> str:
    return binder.args[0].sort.kind


def as_norm(total: Term) -> Term | None:
    """A sum of entries, of their products or of their absolute values, as an inner product or a norm."""
    var, _, body = opened(total)
    if var.sort.kind != "index" or len(value := polynomial(body)) != 1:
        return None
    factors = sorted((atom for atom, power in next(iter(value)) for _ in range(power)), key=lambda atom: atom.digest)
    masks = [f for f in factors if f.op == "ind" and f.args[0].op == "in" and f.args[0].args[0] is var]
    factors = [factor for factor in factors if factor not in masks[:1]]
    for start, *middle, end in from_either_end(body)[:1] if body.op == "dot" else ():
        if start is end is make("unit", var) and middle and all(var not in factor.free for factor in middle):
            return make("trace", word_term((*middle,)))
    absolute = len(factors) == 1 and factors[0].op == "abs"
    slope = [_vector_of(factor.args[0] if absolute else factor, var) for factor in factors]
    vectors = [vector for vector in slope if vector]
    if not 0 < len(vectors) == len(factors) <= 2 or any(var in mask.args[0].args[1].free for mask in masks):
        return None
    vectors += [make("ones", *var.sort.dims)]
    first, second = (make("diag", masks[0].args[0].args[1]) @ v if masks else v for v in vectors[:2])
    return make("norm1", first) if absolute else make("dot", first, second)


def _vector_of(item: Term, index: Term) -> Term | None:
    """The vector whose entry at the index this is."""
    unit, parts = make("unit", index), []
    for monomial, coefficient in polynomial(item).items():
        own = [atom for atom, power in monomial if index in atom.free for _ in range(power)]
        ends = [
            word_term(word[1:]) for atom in own if atom.op == "dot" for word in from_either_end(atom) if word[0] is unit
        ]
        vector = ends[0] if ends else make("ones", *index.sort.dims)
        if len(own) > 1 or len(ends) != len(own) or index in vector.free:
            return None
        parts.append(monomial_term(monomial - {(atom, 1) for atom in own}, coefficient) * vector)
    return canonical(make("add", ZERO * unit, *parts))


def basic(state: ProofState, atom: Term) -> None:
    if atom.op == "sum" and not atom.random and (norm := as_norm(atom)):
        first, last = norm.args[0], norm.args[-1]
        if norm.op == "norm1" and first.op == "matmul" and first.args[0].op == "diag":
            state.law("norm1_on_subset", eliminate=atom, u=first.args[1], S=first.args[0].args[0])
        else:
            state.law(f"{norm.op}_definition", eliminate=atom, u=first, v=last, G=first)
    elif atom.op == "sum":
        var, _, body = opened(atom)
        size = var.sort.dims[0]
        if kind_of(atom) == "index" and body in (ONE, var):
            state.law("index_count" if body is ONE else "index_sum", eliminate=atom, d=size)
        elif kind_of(atom) == "subset" and body is ONE:
            state.law("all_subsets", eliminate=atom, d=size)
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
                    state.law("subset_count", eliminate=atom, k=k, d=size)


def _definitions(state: ProofState) -> None:
    """Norms and inner products as sums, once there are sums over their index."""
    sizes = {atom.args[0].sort.dims for atom in state.present("sum") if kind_of(atom) == "index"}
    for atom in state.present("norm0", "norm1", "norm2", "card", "dot"):
        array = atom.args[0]
        if atom.op == "dot":
            for u, v in halves(atom):
                if u.sort.dims in sizes and "unit" not in (u.op, v.op):
                    state.law("dot_definition", u=u, v=v)
        elif array.sort.dims in sizes:
            name = "dot" if atom.op == "norm2" else atom.op
            state.law(f"{name}_definition", u=array, v=array, S=array)


def _geometric(state: ProofState, total: Term, prove: Prove) -> None:
    var, _, body = opened(total)
    powers = [atom for atom in ring.atoms_of(polynomial(body)) if var in atom.free]
    if var.sort.kind == "index" and len(powers) == 1 and powers[0].op in ("pow", "exp") and body is powers[0]:
        count, exponent = fresh(INTEGER, body), body.args[-1]
        with suppress(InputError):
            term = replaced(body, {var: count})
            step = canonical(replaced(exponent, {var: var + 1}) - exponent)
            ratio = canonical(make(body.op, *body.args[:-1], step))
            if var not in ratio.free:
                state.law("geometric_terms", prove=prove, f=function(count, term), q=ratio, d=var.sort.dims[0])


def related(state: ProofState, prove: Prove) -> None:
    _definitions(state)
    for atom in state.present("sum", generation=1):
        _geometric(state, atom, prove)
        if atom not in state.arithmetic.rewriter.images:
            state.law(f"sum_nonnegative[{kind_of(atom)}]", prove=prove, f=functions_of(atom)["f"])
    for atom in state.present("sup"):
        for point in [term for term in state.derivation.homes if term.sort == atom.args[0].sort]:
            if state.derivation.homes[point] in state.chain:
                state.law(f"sup_upper[{kind_of(atom)}]", prove=prove, x=point, **functions_of(atom))


def bounded_above(denial: Term) -> list[tuple[Term, ring.Monomial]]:
    """The largest values that a goal bounds from above, and the least that it bounds from below, given its negation."""
    value = gap(denial) if denial.op in ("le", "lt") else {}
    found = [(atom, m) for m, c in value.items() for atom, _ in m if atom.op in (_LARGEST if c > 0 else _LEAST)]
    return sorted(found, key=lambda pair: pair[0].digest)


def least_upper_bound(state: ProofState, denial: Term, prove: Prove) -> bool:
    """Solve the goal for a supremum over infinitely many points, and bound each of them."""
    for atom, monomial in bounded_above(denial):
        if atom.op == "sup" and kind_of(atom) not in FINITE_KINDS and (atom, 1) in monomial:
            state.done.add(("bounding", atom))
            value = gap(denial)
            rest = term_of({m: -c for m, c in value.items() if m != monomial})
            bound = canonical(rest / monomial_term(monomial - {(atom, 1)}, value[monomial]))
            if state.law(f"sup_least[{kind_of(atom)}]", prove=prove, b=bound, **functions_of(atom)):
                return True
    return False
