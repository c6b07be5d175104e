"""Vectors and subsets, and the entries of matrices."""

from typing import Any

from flint import fmpq, fmpq_mat

from certify.kernel import values as exact
from certify.kernel.evaluation import Evaluator
from certify.kernel.terms import Term
from certify.kernel.theories.theory import Theory, of_values
from certify.kernel.values import NOUGHT, UNITY, Scalar, Vector

theory = Theory(
    "u, v: vector(d)", "w: vector(n)", "A, B: matrix(n, d)", "M: matrix(d, m)", "G: matrix(d, d)",
    "S, T: subset(d)", "j: index(d)", "i: index(n)", "k: integer",
)  # fmt: skip


def _sizes(array: Any) -> Vector:
    return [abs(entry) if type(entry) is fmpq else exact.function("abs", entry) for entry in exact.entries(array)]


def _nonzero(vector: Vector) -> list[Term]:
    return [exact.compare("ne", entry, NOUGHT) for entry in vector]


def _length(vector: Vector) -> Scalar:
    return exact.function("sqrt", exact.dot(vector, vector)) if len(vector) > 1 else _sizes(vector)[0]


def _dot(evaluator: Evaluator, term: Term) -> Any:
    left, right = term.args
    if left.op == "unit":
        return evaluator.value(right)[evaluator.size(left.args[0]) - 1]
    return exact.dot(evaluator.value(left), evaluator.value(right))


def _unit(evaluator: Evaluator, term: Term) -> Vector:
    place = evaluator.value(term.args[0])
    return [UNITY if at == place else NOUGHT for at in evaluator.positions(term)]


def _diagonal(evaluator: Evaluator, term: Term) -> fmpq_mat:
    return exact.diagonal(len(evaluator.positions(term)), evaluator.value(term.args[0]) if term.op == "diag" else None)


theory.operation("zeros", "dimension(d) -> vector(d)", lambda at, term: [NOUGHT] * len(at.positions(term)))
theory.operation("ones", "dimension(d) -> vector(d)", lambda at, term: [UNITY] * len(at.positions(term)))
theory.operation("position", "dimension(j) dimension(d) -> index(d)", of_values(lambda place, _: place))
theory.operation("unit", "index(d) -> vector(d)", _unit)
theory.operation("eye", "dimension(d) -> matrix(dd)", _diagonal, synonyms="identity")
theory.operation("diag", "subset(d) -> matrix(dd)", _diagonal)
theory.operation("dot", "vector(d) vector(d) -> real", _dot, synonyms="inner inner_product")
theory.operation(
    "norm0",
    "vector(d) -> integer",
    of_values(lambda u: exact.total(map(exact.indicator, _nonzero(u)))),
    synonyms="nnz l0",
)
theory.operation("norm1", "vector(d) -> real", of_values(lambda u: exact.total(_sizes(u))), synonyms="l1")
theory.operation("norm2", "vector(d) -> real", of_values(_length), synonyms="norm l2 length")
theory.operation(
    "norminf",
    "vector(d) -> real | matrix(nd) -> real",
    of_values(lambda u: exact.largest(_sizes(u))),
    synonyms="linf maxnorm supnorm",
)
theory.operation("card", "subset(d) -> integer", of_values(lambda S: fmpq(len(S))), synonyms="len size count")
theory.operation(
    "support",
    "vector(d) -> subset(d)",
    of_values(lambda u: frozenset(at for at, kept in enumerate(_nonzero(u), 1) if exact.decided(kept))),
    synonyms="supp",
)

# What the norms are.
theory.definition("dot_definition", "dot(u, v) == sum(u[l]*v[l] for l in index(d))")
theory.definition("norm0_definition", "norm0(u) == sum(ind(u[l] != 0) for l in index(d))")
theory.definition("norm1_definition", "norm1(u) == sum(abs(u[l]) for l in index(d))")
theory.definition("norm2_definition", "norm2(u)^2 == dot(u, u)")
theory.axiom("norminf_entry", "abs(u[j]) <= norminf(u)")
theory.axiom("norminf_attained", "any(abs(u[l]) == norminf(u) for l in index(d))")
theory.axiom("largest_entry", "abs(A[i, j]) <= norminf(A)")
theory.axiom("largest_entry_attained", "any(abs(A[a, b]) == norminf(A) for a in index(n) for b in index(d))")
theory.definition("card_definition", "card(S) == sum(ind(l in S) for l in index(d))")

# Equality.
theory.axiom("same_entries", "u == v", "all(u[l] == v[l] for l in index(d))")
theory.axiom("same_columns", "A == B", "all(A[:, l] == B[:, l] for l in index(d))")
theory.axiom("same_members", "S == T", "all(iff(l in S, l in T) for l in index(d))")
theory.lemma("zero_length", "u == v", "dot(u - v, u - v) <= 0")

# Norms against one another.
theory.lemma("norms_ordered", "norminf(u) <= norm2(u) <= norm1(u) <= norm0(u)*norminf(u)")
theory.lemma("largest_entry_nonnegative", "norminf(A) >= 0")
theory.lemma("cauchy_schwarz", "dot(u, v) <= norm2(u)*norm2(v) and -dot(u, v) <= norm2(u)*norm2(v)")
theory.lemma("holder", "dot(u, v) <= norm1(u)*norminf(v) and -dot(u, v) <= norm1(u)*norminf(v)")
theory.lemma("holder_matrix", "norminf(A @ u) <= norminf(A)*norm1(u)")
theory.definition("norm2_nonnegative", "norm2(u) >= 0")
for norm in ("norm0", "norm1", "norminf"):
    theory.lemma(f"{norm}_nonnegative", f"{norm}(u) >= 0")
for norm in ("norm0", "norm1", "norm2", "norminf"):
    theory.lemma(f"{norm}_triangle", f"{norm}(u + v) <= {norm}(u) + {norm}(v)")
    theory.lemma(f"{norm}_restricted", f"{norm}(u[S]) <= {norm}(u)")
for norm in ("norm1", "norm2", "norminf"):
    theory.lemma(f"{norm}_scaled", f"{norm}(c*u) == abs(c)*{norm}(u)")
theory.lemma("sparse_cauchy_schwarz", "norm1(u)^2 <= norm0(u)*norm2(u)^2")
for norm in ("norm0", "norm1"):
    theory.lemma(f"{norm}_splitting", f"{norm}(u) == {norm}(u[S]) + {norm}(u[~S])")
theory.lemma("norm0_bound", "norm0(u) <= d")

# Subsets.
theory.lemma("card_bounds", "0 <= card(S) <= d")
theory.lemma("card_complement", "card(S) + card(~S) == d")
theory.lemma("card_union", "card(S | T) + card(S & T) == card(S) + card(T)")
theory.lemma("restricted_support", "norm0(u[S]) <= card(S)")
theory.lemma("support_definition", "card(support(u)) == norm0(u) and u[support(u)] == u")
theory.axiom("superset_exists", "any(S <= U and card(U) == k for U in subset(d))", "card(S) <= k <= d")
