"""The laws that eigenvalues, norms, traces and inverses of matrices get."""

from itertools import combinations

from certify.kernel.normal import canonical, combination, transposed, word_term
from certify.kernel.terms import Term, make, subterms
from certify.prove.laws.arrays import dependent_triples
from certify.prove.matching import halves, quotient, shared_factors, without_prefix
from certify.prove.state import ProofState, Prove, eq

_MOST_VECTORS = 6


def _flipped(matrix: Term) -> Term:
    return canonical(make("transpose", matrix))


def basic(state: ProofState, atom: Term) -> None:
    if atom.op == "opnorm":
        for factor in shared_factors(atom.args[0])[:1]:
            state.law("opnorm_scaled", eliminate=atom, c=factor, A=quotient(atom.args[0], factor) or atom.args[0])
    for part in subterms(atom) if atom.op not in ("var", "P", "E") else ():
        if part.op == "inv":
            state.law("inverse_matrix", G=part.args[0])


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
    for atom in state.present("lambda_min", "lambda_max"):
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
                state.law("psd_cauchy_schwarz", G=matrix, u=u, v=v)
    for atom in state.present("opnorm") if state.present("lambda_min", "lambda_max") else ():
        if atom.args[0].sort.dims[0] is atom.args[0].sort.dims[1]:
            state.law("opnorm_of_symmetric", G=atom.args[0])


def _traces(state: ProofState) -> None:
    definite = [canonical(known.formula.args[0]) for known in state.others if known.formula.op == "psd"]
    for atom in state.present("trace"):
        for word in combination(atom.args[0]):
            pair = [_flipped(factor) if factor.op == "transpose" else factor for factor in word]
            for first, second in (pair, pair[::-1]) if len(pair) == 2 else ():
                if second in definite and state.law("trace_against_psd", G=first, H=second):
                    state.law("psd_eigenvalues", G=first)


def related(state: ProofState, prove: Prove) -> None:
    inverses = {part.args[0]: None for part in subterms(*state.atoms) if part.op == "inv"}
    for matrix in inverses:
        if (
            state.law("inverse_matrix", prove=prove, G=matrix)
            and _flipped(matrix) is not matrix
            and state.lookup(eq(matrix, _flipped(matrix)))
        ):
            state.law("inverse_symmetric", prove=prove, G=matrix)
    for atom in state.present("norm2", generation=1) if state.present("rank") else ():
        for word in [word for word in combination(atom.args[0]) if len(word) > 1][:1]:
            if vector := without_prefix(atom.args[0], word[0]):
                state.law("injective", A=word[0], u=vector)
    _norms(state)
    _quadratic_forms(state, prove)
    _traces(state)
