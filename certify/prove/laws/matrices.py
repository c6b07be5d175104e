"""The laws that eigenvalues, norms, traces and inverses of matrices get."""

from itertools import combinations, permutations

from certify.kernel.normal import canonical, combination, transposed, word_term
from certify.kernel.notation import parse
from certify.kernel.terms import ZERO, Term, make, subterms
from certify.prove.laws.arrays import dependent_triples
from certify.prove.laws.triggered import NORMS
from certify.prove.library.matrices import OUTER
from certify.prove.matching import halves, match, quotient, shared_factors, without_prefix
from certify.prove.state import ProofState, Prove, eq, statement_named

_MOST_VECTORS = 6
_INVERSES = {"inv": "inverse_matrix", "pinv": "pseudoinverse_of_invertible"}


def _flipped(matrix: Term) -> Term:
    return canonical(make("transpose", matrix))


def basic(state: ProofState, atom: Term) -> None:
    if atom.op == "opnorm":
        for factor in shared_factors(atom.args[0])[:1]:
            state.law("opnorm_scaled", eliminate=atom, c=factor, A=quotient(atom.args[0], factor) or atom.args[0])
    words = combination(atom.args[0]) if atom.op == "trace" else {}
    for word in [*words, *map(transposed, words)]:
        for at in [at for at, factor in enumerate(word) if factor.op == "entries"][:1]:
            rest = word[at + 1 :] + word[:at]
            if pair := _outer(word[at]):
                others = word_term(rest) if rest else make("eye", word[at].sort.dims[0])
                state.law("trace_of_outer_product", eliminate=atom, w=pair[0], v=pair[1], M=others)
    for part in subterms(atom) if atom.op not in ("var", "P", "E") else ():
        if part.op in _INVERSES and part.sort.dims[0] is part.sort.dims[1]:
            state.law(_INVERSES[part.op], G=part.args[0])
        elif part.op == "matmul" and part.args[1].sort.kind == "vector" and (pair := _outer(part.args[0])):
            name = "outer_product" + "_transposed" * (part.args[0].op == "transpose")
            state.law(name, w=pair[0], v=pair[1], u=part.args[1], z=part.args[1])


def _outer(matrix: Term) -> tuple[Term, Term] | None:
    """The two vectors, if it is written as their outer product."""
    plain = matrix.args[0] if matrix.op == "transpose" else matrix
    if plain.op != "entries":
        return None
    statement = statement_named("outer_product")
    found = match(parse(OUTER, statement.names), [plain])
    return (found["w"], found["v"]) if found else None


def _vectors(state: ProofState) -> list[Term]:
    """Those whose lengths or inner products are taken, the goal's first."""
    written = [
        arg for known in state.goals for part in subterms(known.formula) if part.op == "dot" for arg in part.args
    ]
    atoms = [*state.goal_atoms(), *state.present("norm2", "dot", generation=2)]
    found = [
        [atom.args[0]] if atom.op == "norm2" else [v for pair in halves(atom) for v in pair]
        for atom in atoms
        if atom.op in ("norm2", "dot")
    ]
    return list(dict.fromkeys(map(canonical, written + [vector for vectors in found for vector in vectors])))


def _acted_on(state: ProofState, matrix: Term) -> list[Term]:
    """The vectors that the matrix is seen to multiply, and then those that it could."""
    vectors = _vectors(state)
    found = [rest for vector in vectors if (rest := without_prefix(vector, matrix))]
    found += [atom.args[0] for atom in state.present("norm2") if atom.args[0].sort.dims == matrix.sort.dims[1:]]
    found += (
        [vector for vector in vectors if vector.op == "matmul" and vector.args[0] is make("inv", matrix)]
        if matrix.sort.dims[0] is matrix.sort.dims[1]
        else []
    )
    if len(combination(matrix)) > 1:
        found += [
            vector for vector in vectors if vector.op in ("var", "unit") and vector.sort.dims == matrix.sort.dims[1:]
        ]
    return list(dict.fromkeys(found))[:_MOST_VECTORS]


def _norms(state: ProofState) -> None:
    sizes = state.present("opnorm", "frobenius", generation=1)
    for atom in sizes * 2:  # each bound brings in the length of a shorter product
        for matrix in dict.fromkeys((atom.args[0], _flipped(atom.args[0]))):
            own = matrix is atom.args[0]
            for vector in _acted_on(state, matrix):
                if own or canonical(matrix @ vector) in _vectors(state):
                    state.law(f"{atom.op}_bound", A=matrix, u=vector)
                    if not own and atom.op == "opnorm":
                        state.law("opnorm_of_transpose", A=atom.args[0])
    for matrix in [atom.args[0] for atom in state.present("norminf") if atom.args[0].sort.kind == "matrix"]:
        for vector in [v for v in _acted_on(state, matrix)[:2] if (*v.sort.dims, *v.sort.dims) == matrix.sort.dims]:
            state.law("form_by_largest_entry", A=matrix, u=vector, w=vector)
    matrices = [atom.args[0] for atom in sizes if atom.op == "opnorm"]
    for first, second in dependent_triples(state, matrices):
        state.law("opnorm_triangle", A=first, B=second)
    for matrix in matrices:
        if _flipped(matrix) in matrices and _flipped(matrix) is not matrix:
            state.law("opnorm_of_transpose", A=matrix)
        if (
            any(atom.op == "lambda_max" for atom in state.atoms)
            or canonical(make("opnorm", _flipped(matrix) @ matrix)) in state.atoms
        ):
            state.law("opnorm_squared", A=matrix)
    for atom in state.present("frobenius"):
        for word in [word for word in combination(atom.args[0]) if len(combination(atom.args[0])) == 1]:
            for way in (word, transposed(word)) if len(word) > 1 else ():
                state.law("frobenius_of_product", A=way[0], M=word_term(way[1:]))
                state.law("opnorm_of_transpose", A=way[0])
                state.law("opnorm_below_frobenius", A=way[0])


def _quadratic_forms(state: ProofState, prove: Prove) -> None:
    for atom in state.present("lambda_min", "lambda_max", generation=1):
        matrix = atom.args[0]
        state.law("psd_eigenvalues", prove=state.lookup, G=matrix)
        for vector in _acted_on(state, matrix):
            state.law("rayleigh" if atom.op == "lambda_min" else "lambda_max_bound", prove=prove, G=matrix, u=vector)
    for matrix in [known.formula.args[0] for known in state.others if known.formula.op == "psd"]:
        vectors = _acted_on(state, matrix)
        for vector in vectors:
            state.law("psd_form", G=matrix, u=vector)
        for u, v in combinations(vectors[:4], 2):
            if canonical(make("dot", u, matrix @ v)) in state.atoms:
                state.law("psd_form", G=matrix, u=canonical(u - v))
            if canonical(make("dot", u, matrix @ v)) in state.atoms or "inv" in (v.args or [v])[0].op:
                state.law("psd_cauchy_schwarz", G=matrix, u=u, v=v)
    for atom in state.present("opnorm") if state.present("lambda_min", "lambda_max", generation=1) else ():
        if atom.args[0].sort.dims[0] is atom.args[0].sort.dims[1]:
            state.law("opnorm_of_symmetric", G=atom.args[0])


def _traces(state: ProofState, prove: Prove) -> None:
    """Each turn of a product is split into a matrix of which something is known, and a semidefinite rest."""
    known = [canonical(fact.formula.args[0]) for fact in state.others if fact.formula.op == "psd"]
    known += [atom.args[0] for atom in state.present("lambda_min", "lambda_max", "opnorm")]
    for atom in state.present("trace"):
        words = [way for word in combination(atom.args[0]) for way in (word, transposed(word))]
        for turn in dict.fromkeys(word[at:] + word[:at] for word in words for at in range(len(word))):
            is_sandwich = len(turn) > 1 and (transposed(turn) == turn or turn[len(turn) // 2].op == "inv")
            state.law("trace_nonnegative", prove=prove if is_sandwich else state.lookup, G=word_term(turn))
            if len(turn) > 1 and turn[0] in known and turn[0].sort.dims[0] is turn[0].sort.dims[1]:
                state.law("trace_against_psd", prove=prove, G=turn[0], H=word_term(turn[1:]))
                state.law("trace_nonnegative", prove=state.lookup, G=word_term(turn[1:]))


def _inverses(state: ProofState, prove: Prove) -> None:
    parts = list(subterms(*state.present("dot", "trace", "opnorm", *NORMS, generation=2)))
    for inverse in [part for part in parts if part.op in _INVERSES]:
        matrix = inverse.args[0]
        if (
            matrix.sort.dims[0] is matrix.sort.dims[1]
            and state.law(_INVERSES[inverse.op], prove=prove, G=matrix)
            and inverse.op == "inv"
        ):
            if _flipped(matrix) is not matrix and state.lookup(eq(matrix, _flipped(matrix))):
                state.law("inverse_symmetric", prove=prove, G=matrix)
            state.law("psd_inverse", prove=prove, G=matrix)
    for atom in state.present("norm2"):
        # For z = inv(A) @ v, a bound on z comes from dot(z, A @ z) = dot(z, v).
        for inverse in [word[0] for word in combination(atom.args[0]) if word[0].op == "inv"][:1]:
            if source := without_prefix(atom.args[0], inverse):
                state.law("cauchy_schwarz", u=atom.args[0], v=source)
                state.meet(make("dot", atom.args[0], inverse.args[0] @ atom.args[0]))
                state.law("norm2_triangle", u=source, v=canonical(atom.args[0] - source))
                state.meet(make("norm2", inverse.args[0] @ atom.args[0]))


def related(state: ProofState, prove: Prove) -> None:
    _inverses(state, prove)
    for atom in state.present("norm2", generation=1) if state.present("rank") else ():
        for word in [word for word in combination(atom.args[0]) if len(word) > 1][:1]:
            if vector := without_prefix(atom.args[0], word[0]):
                # Where the goal is that the vector vanishes, the contradiction grows from this fact.
                is_goal = state.lookup(make("ne", vector, ZERO * vector)) in state.stated
                known = state.cite("injective", {"A": word[0], "u": vector}, state.probe)
                state.add(*filter(None, [known]), goal=is_goal and bool(state.goals), law=True)
    _norms(state)
    _traces(state, prove)
    _quadratic_forms(state, prove)


def introduced(state: ProofState) -> None:
    """Bound the forms between vectors in sight, and multiply each equation by them, as with an eigenvector."""
    lengths = [atom.args[0] for atom in state.present("norm2")][:4]
    for matrix in [atom.args[0] for atom in state.present("opnorm")][:2]:
        for w, u in permutations(lengths, 2):
            if (*w.sort.dims, *u.sort.dims) == matrix.sort.dims:
                state.law("opnorm_bilinear", A=matrix, w=w, u=u)
    equations = [
        known.formula
        for known in state.stated
        if known.formula.op == "eq" and known.formula.args[0].sort.kind == "vector"
    ]
    vectors = [var for equation in equations for var in equation.free if var.sort.kind == "vector"]
    for equation in [equation for equation in equations[:3] if equation.args[0].op == "matmul"]:
        state.meet(make("norm2", equation.args[0]))
        state.meet(make("norm2", equation.args[0].args[1]))
        for vector in sorted({var for var in vectors if var.sort == equation.args[0].sort}, key=lambda var: var.name)[
            :3
        ]:
            state.meet(make("dot", vector, equation.args[0]))
