"""The laws that a hypothesis may give to noise. Each is defined by its generating function, or by its values."""

from certify.kernel import tails
from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.terms import FALSE, TRUE, Term, make
from certify.kernel.theories.theory import Theory
from certify.kernel.values import NOUGHT, UNITY, Scalar, Undecided

theory = Theory(
    "U: random real", "Z: random vector(d)", "R: random matrix(n, d)", "u: vector(d)", "i: index(n)", "j, k: index(d)",
    "m: integer", "G: matrix(d, d)",
)  # fmt: skip


def _by_loadings(evaluator: Evaluator, law: str, operand: Term, proxy: Scalar) -> bool | None:
    """Whether noise that is affine in its sources has the law. None if that does not settle it."""
    try:
        entries = exact.entries(evaluator.in_coordinates(operand))
        evaluator.work.spend(len(entries) ** 3 // 50)
        return tails.has_law(law, entries, proxy, evaluator.sources_of(operand))
    except Undecided:
        return None


def _light_tailed(evaluator: Evaluator, term: Term) -> Term:
    """`subgaussian`, or with a third operand `subexponential`."""
    operand, proxy = term.args[0], evaluator.value(term.args[1])
    scale = evaluator.value(term.args[2]) if term.args[2:] else NOUGHT
    # A proxy for all s serves for the small ones, and it fails only by the mean or the variance, which they show.
    held = _by_loadings(evaluator, "subgaussian", operand, proxy)
    return exact.truth(tails.bounds_mgf(evaluator.distribution(operand), proxy, scale) if held is None else held)


def _gaussian(evaluator: Evaluator, term: Term) -> Term:
    operand, variance = term.args[0], evaluator.value(term.args[1])
    held = _by_loadings(evaluator, "gaussian", operand, variance)
    if held is None and exact.compare("ne", variance, NOUGHT) is TRUE and evaluator.distribution(operand):
        return FALSE  # it takes finitely many values
    if held is None:
        raise Undecided("whether the noise is Gaussian")
    return exact.truth(held)


def _rademacher(evaluator: Evaluator, term: Term) -> Term:
    (operand,) = term.args
    if (held := _by_loadings(evaluator, "rademacher", operand, UNITY)) is not None:
        return exact.truth(held)
    table = evaluator.distribution(operand)
    chances = [chance for chance, _ in table]
    for column in zip(*[point for _, point in table], strict=True):
        tests = [(exact.times(entry, entry), UNITY) for entry in column] + [(exact.dot(chances, list(column)), NOUGHT)]
        if not all(exact.decided(exact.compare("eq", *sides)) for sides in tests):
            return FALSE
    return TRUE if operand.scalar else exact.truth(exact.decided(evaluator.value(make("independent", operand))))


_WITH_A_VARIANCE = "real real -> formula | vector(d) real -> formula"
theory.operation("subgaussian", _WITH_A_VARIANCE, _light_tailed, role="law", random_operands=1, synonyms="subG SG")
theory.operation("gaussian", _WITH_A_VARIANCE, _gaussian, role="law", random_operands=1, synonyms="normal N gauss")
theory.operation(
    "rademacher",
    "real -> formula | vector(d) -> formula | matrix(nd) -> formula",
    _rademacher,
    role="law",
    random_operands=1,
)
theory.define(
    "subexponential(U, v, b)",
    "real real real -> formula",
    "v >= 0 and E(U) == 0 and all(E(exp(s*U)) <= exp(v*s^2/2) for s in real if b*abs(s) < 1)",
    "b >= 0",
    evaluate=_light_tailed,
    role="law",
    random_operands=1,
    synonyms="subE SE subexp",
)

_MGF_BOUND = "E(exp({s}*U)) <= exp(v*{s}^2/2)"
theory.definition("subgaussian_mgf", f"v >= 0 and E(U) == 0 and {_MGF_BOUND.format(s='s')}", "subgaussian(U, v)")
theory.definition(
    "subgaussian_definition",
    "subgaussian(U, v)",
    "v >= 0",
    "E(U) == 0",
    f"all({_MGF_BOUND.format(s='t')} for t in real)",
)
theory.definition("subgaussian_direction", "v >= 0 and subgaussian(dot(u, Z), v*dot(u, u))", "subgaussian(Z, v)")
theory.definition(
    "subgaussian_vector_definition",
    "subgaussian(Z, v)",
    "all(subgaussian(dot(w, Z), v*dot(w, w)) for w in vector(d))",
)

theory.definition("gaussian_mgf", "v >= 0 and E(U) == 0 and E(exp(s*U)) == exp(v*s^2/2)", "gaussian(U, v)")
theory.definition("gaussian_direction", "v >= 0 and gaussian(dot(u, Z), v*dot(u, u))", "gaussian(Z, v)")
theory.definition("gaussian_definition", "gaussian(U, v)", "v >= 0", "all(E(exp(t*U)) == exp(v*t^2/2) for t in real)")
theory.definition(
    "gaussian_vector_definition", "gaussian(Z, v)", "all(gaussian(dot(w, Z), v*dot(w, w)) for w in vector(d))"
)
theory.axiom("gaussian_independent", "independent(Z)", "gaussian(Z, v)")
theory.axiom("gaussian_moments", "E(U^(m + 2)) == (m + 1)*v*E(U^m)", "gaussian(U, v)", "m >= 0")
theory.axiom("gaussian_square", "E(exp(s*U^2)) == 1/sqrt(1 - 2*s*v)", "gaussian(U, v)", "2*s*v < 1")
theory.axiom(
    "gaussian_projected_square",
    "E(exp(s*dot(Z, G @ Z)/(2*v))) == exp(-trace(G)*log(1 - s)/2)",
    "gaussian(Z, v)",
    "v > 0",
    "G.T @ G == G",
    "s < 1",
)

theory.definition("rademacher_unfolded", "U^2 == 1 and E(U) == 0", "rademacher(U)")
theory.definition("rademacher_definition", "rademacher(U)", "U^2 == 1", "E(U) == 0")
theory.definition("rademacher_independent", "independent(Z)", "rademacher(Z)")
theory.definition(
    "rademacher_vector_definition", "rademacher(Z)", "independent(Z)", "all(rademacher(Z[l]) for l in index(d))"
)
theory.definition("rademacher_matrix_unfolded", "independent(R) and rademacher(R[i, j])", "rademacher(R)")
theory.definition(
    "rademacher_matrix_definition",
    "rademacher(R)",
    "independent(R)",
    "all(rademacher(R[a, b]) for a in index(n) for b in index(d))",
)
theory.lemma("rademacher_mean", "U^2 == 1 and E(U) == 0 and E(exp(s*U)) == cosh(s)", "rademacher(U)")
theory.definition("rademacher_entry", "rademacher(Z[j])", "rademacher(Z)")
theory.lemma("rademacher_column", "rademacher(R[:, j])", "rademacher(R)")
theory.lemma("rademacher_products", "rademacher([R[l, j]*R[l, k] for l in index(n)])", "rademacher(R)", "j != k")
theory.lemma(
    "rademacher_independence",
    "E(exp(dot(u, Z))) == exp(sum(log(cosh(u[l])) for l in index(d)))",
    "rademacher(Z)",
)
