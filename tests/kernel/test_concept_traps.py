"""Ways in which independence, Orlicz norms, inverses and definitions could go wrong. Each must fail."""

import json
from pathlib import Path

import pytest

from certify.kernel import rules
from certify.kernel.errors import InputError, Rejected, ShapeError
from certify.kernel.normal import canonical
from certify.kernel.printing import show
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE

from .writing import axiom, part, proof, rejected, verdict, witness

LET = ["Z, W: random vector(n)", "R: random matrix(n, d)", "U, V: random real", "mu: vector(n)", "j, k: index(d)"]
MATRICES = ["A, B: matrix(d, d)"]
SIGNS = {"z": "rademacher(2)"}


def follows(known, claim):
    statement = Statement.read(claim, [known], LET)
    try:
        rules.independence(statement.hypotheses[0], statement.conclusion)
    except Rejected:
        return False
    return True


@pytest.mark.parametrize(
    ("known", "claim", "holds"),
    [
        ("independent(Z)", "independent([exp(Z[i] - mu[i] - E(Z[i])) for i in index(n)])", True),
        ("independent(Z - mu)", "independent([(Z - mu)[i] + mu[i] for i in index(n)])", True),
        ("independent(R)", "independent([R[i, :][j]*R[i, :][k] for i in index(n)])", True),
        ("independent(R)", "independent([norm2(R[:, l]) for l in index(d)])", True),
        ("independent(U, Z)", "independent(norm2(Z) > 1, U^2*mu)", True),
        ("independent(Z)", "independent([Z[i] - sum(Z[l] for l in index(n))/n for i in index(n)])", False),
        ("independent(Z)", "independent([Z[i] + W[i] for i in index(n)])", False),
        ("independent(Z)", "independent([Z[i]*U for i in index(n)])", False),
        ("independent(Z)", "independent([Z[1] for i in index(n)])", False),
        ("independent(Z)", "independent(Z[1], Z[1]^2)", False),
        ("independent(Z + W)", "independent([Z[i] for i in index(n)])", False),
        ("independent(R)", "independent([dot(R[:, j], unit(i) + mu) for i in index(n)])", False),
        ("independent(U, V)", "independent(U, U + V)", False),
        ("independent(U, V)", "independent(U, U^2)", False),
        ("independent(U^2, V)", "independent(U, V)", False),
        ("independent(Z, W)", "independent([Z[i] for i in index(n)])", False),
    ],
)
def test_only_functions_of_separate_parts_are_independent(known, claim, holds):
    assert follows(known, claim) == holds


def test_pairwise_independence_is_not_mutual():
    pairwise = "all(independent(Z[i], Z[l]) for i in index(3) for l in index(3) if i != l)"
    values, let = {"Z": "[z[1], z[2], z[1]*z[2]]"}, ["Z: random vector(3)"]
    assert verdict(witness("independent(Z)", values, [pairwise], let, SIGNS)) == "refuted"
    rejected(witness("False", values, ["independent(Z)"], let, SIGNS), "does not meet")


@pytest.mark.parametrize(
    ("pair", "law", "independent"),
    [
        ("z[1], z[1]*z[2]", "rademacher(2)", True),
        ("z[1] + z[2], z[1] - z[2]", "rademacher(2)", False),
        ("z[1] + z[2], z[1] - z[2]", "gaussian(2)", True),
        ("z[1] + z[2], z[1]", "gaussian(2)", False),
        ("z[1], z[2]", "spike(2)", False),
        ("sqrt(2)*sqrt(3)*ind(z[1] > 0) + sqrt(6)*ind(z[1] < 0), z[1]", "rademacher(2)", None),
    ],
)
def test_independence_is_not_taken_from_a_lack_of_correlation(pair, law, independent):
    values = dict(zip("UV", pair.rsplit(", ", 1), strict=True))
    certificate = witness("independent(U, V)", values, (), ["U, V: random real"], {"z": law})
    if independent is False:
        assert verdict(certificate) == "refuted"
    else:
        rejected(certificate, "is not false" if independent else "cannot decide")


def test_an_orlicz_norm_is_used_only_where_it_is_finite():
    step = axiom("psi2_nonnegative")
    instance = {"let": ["U: random real"], "law": {"z": "rademacher"}, "values": {"U": "z"}}
    rejected(proof("psi2(U) >= 0", step, **instance), "finite")
    assert (
        verdict(proof("psi2(U) >= 0", axiom("psi2_nonnegative", 0), part(2, 1), given=["psi2(U) <= 2"], **instance))
        == "proved"
    )
    heavy = witness("False", {"U": "z^2"}, ["psi2(U) <= 100"], ["U: random real"], {"z": "gaussian"})
    rejected(heavy, "cannot decide")


def test_an_orlicz_norm_of_zero_is_not_attained():
    steps = axiom("psi2_attained", 0, 1, t="0")
    rejected(proof("False", steps, given=["psi2(U) <= 0"], let=["U: random real"]), "guard")


def test_a_bound_on_psi2_does_not_centre():
    assert verdict(witness("E(U) == 0", {"U": "1"}, ["psi2(U) <= 2"], ["U: random real"])) == "refuted"


@pytest.mark.parametrize(
    ("claim", "matrix"), [("A @ inv(A) @ A == A", "[[1, 1], [1, 1]]"), ("lambda_max(A) >= 0", "[[1, 1], [0, 1]]")]
)
def test_a_singular_matrix_has_no_inverse_and_an_asymmetric_one_no_largest_eigenvalue(claim, matrix):
    assert verdict(witness(claim, {"d": "2", "A": matrix}, (), MATRICES, verdict="ill-formed")) == "ill-formed"


def test_an_inverse_cancels_only_at_full_rank():
    rejected(proof("True", axiom("inverse_matrix", G="A"), let=MATRICES), "guard")


@pytest.mark.parametrize(
    ("claim", "by_algebra"),
    [
        ("trace(A @ B) == trace(B @ A)", True),
        ("inv(A.T @ A/3).T == 3*inv(A.T @ A)", True),
        ("A @ B == B @ A", False),
        ("trace(A @ A @ B @ B) == trace(A @ B @ A @ B)", False),
        ("trace(A @ B) == trace(A.T @ B)", False),
        ("inv(A @ B) == inv(A) @ inv(B)", False),
        ("inv(A).T == inv(A)", False),
    ],
)
def test_matrices_do_not_commute(claim, by_algebra):
    assert (canonical(Statement.read(claim, (), MATRICES).conclusion) is TRUE) == by_algebra


def test_psd_includes_symmetry():
    assert verdict(witness("psd(A)", {"d": "2", "A": "[[1, 1], [0, 1]]"}, (), MATRICES)) == "refuted"


def test_a_condition_stays_with_the_binders_that_it_mentions():
    largest = "max(X[l, i]*X[l, j] for i in index(d) for j in index(d) for l in index(n) if i != j)"
    values = {"n": "2", "d": "2", "X": "[[1, 2], [3, -4]]"}
    assert verdict(witness(f"{largest} != 2", values, (), ["X: matrix(n, d)"])) == "refuted"


def test_a_product_of_nothing_is_one():
    rejected(witness("prod(0 for i in index(d) if i > d) == 1", {"d": "2"}), "is not false")


@pytest.mark.parametrize(
    ("definition", "claim"),
    [
        ("F(t) = P(U <= t)", "E(F(U)) == 1/2"),
        ("F(T) = P(U <= T)", "E(F(V)) == 1/2"),
        ("risk(t) = E((U - t)^2)", "risk(U) == 0"),
        ("cdf(Z, t) = P(Z <= t)", "cdf(U, U) == 1"),
        ("spread(t) = Var(t*U)", "spread(V) >= 0"),
    ],
)
def test_a_definition_does_not_average_over_its_argument(definition, claim):
    with pytest.raises(InputError, match="cannot be random"):
        Statement.read(claim, (), ["U, V: random real", definition])


@pytest.mark.parametrize(
    ("let", "claim", "reading"),
    [
        (["Var(x) = E(x^2)"], "Var(U) >= 0", "E(U^2) >= 0"),
        (["Cov(x, y) = E(x*y) - E(x)*E(y)"], "Cov(U, V) >= 0", "E(U*V) - E(U)*E(V) >= 0"),
        (["inner(A, B) = E(A*B)"], "inner(U, V) >= 0", "E(U*V) >= 0"),
        (["inv(x) = 1/x"], "inv(trace) <= prod + lambda_max + psi1", "1/trace <= prod + lambda_max + psi1"),
        (["y = e", "e: dimension"], "y < e", "e < e"),
    ],
)
def test_a_name_keeps_the_meaning_that_the_user_gave_it(let, claim, reading):
    assert show(Statement.read(claim, (), ["U, V: random real", *let]).conclusion) == reading


@pytest.mark.parametrize(
    ("let", "claim", "sizes"),
    [
        (["k: integer", "H(k) = sum(1/l for l in index(k))"], "k >= 1", []),
        (["H(k) = sum(1/l for l in index(k))", "G(x, m) = x*H(m)"], "G(k, n) >= m", ["n"]),
        (["subset(s) = {i for i in index(2) if i > s}", "j: index(2)"], "j in subset(t)", []),
        (["f: function(real)", "ones = f"], "ones(t) >= 1", []),
        (["ones(x) = x + 1"], "ones(k) >= 1", []),
        (["f(x) = sum(norm1(ones(k)) for k in index(3))"], "k >= 1", []),
        ([], "sum(k for k in index(k)) >= 1", ["k"]),
    ],
)
def test_only_what_is_used_as_a_size_is_positive(let, claim, sizes):
    assert [var.name for var in Statement.read(claim, (), let).variables if var.sort.kind == "dimension"] == sizes


def test_definitions_and_equivalences_stay_folded_in_print():
    claim = "iff(near(u, 2), min(u[j] for j in index(d)) > 0)"
    statement = Statement.read(claim, (), ["u: vector(d)", "near(v, r) = norm2(v) <= r"])
    assert show(statement.conclusion, statement.names) == claim


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("true_but_vacuous", "step"),
        ("refuted_by_one_over_zero", "is not false"),
        ("huge_witness", "bits in all"),
        ("proved_and_refuted", "is not false"),
    ],
)
def test_a_certificate_that_rests_on_a_misreading_is_rejected(name, why):
    certificate = json.loads((Path(__file__).parents[1] / "cases" / "misread" / f"{name}.json").read_text())
    if "certificates" in certificate:
        assert verdict(certificate["certificates"]["proof"]) == "proved"
        certificate = certificate["certificates"]["refutation"]
    rejected(certificate, why)


ARRAYS = ["u, v: vector(d)", "w: vector(n)", "A: matrix(d, d)", "j: index(d)"]


@pytest.mark.parametrize(
    ("claim", "given", "let", "message"),
    [
        ("sum(u[i]^2 for i in index(k)) <= norm2(u)^2", ["1 <= k <= d"], [], "the array's own range"),
        ("sum(x[i] for i in index(3)) >= 0", [], ["x: vector(5)"], "the array's own range"),
        ("dot(u, w) == dot(w, u)", ["n == d"], [], "one name"),
        ("norm2(u[j]) == abs(u[j])", [], [], "a number is not an array"),
        ("u @ (v.T @ A) == v.T @ A @ u", [], [], "only opens a product"),
        ("sum(1 for i in subset(t)) <= d", [], ["subset(s) = support(s*u)"], "both a sort and your definition"),
    ],
)
def test_a_usual_shorthand_is_neither_misread_nor_called_ill_formed(claim, given, let, message):
    with pytest.raises(InputError, match=message) as error:
        Statement.read(claim, given, ARRAYS + let)
    assert not isinstance(error.value, ShapeError)


@pytest.mark.parametrize("claim", ["sum(u[i] for i in index(n)) >= 0", "dot(u, w) >= 0"])
def test_sizes_that_nothing_relates_do_not_fit(claim):
    with pytest.raises(ShapeError):
        Statement.read(claim, ["n >= 2", "d >= 3"], ARRAYS)


@pytest.mark.parametrize(
    ("definition", "claim"), [("log(x) = log2(x)", "ln(x) <= log(x)"), ("dot(a, b) = 2*(a.T @ b)", "(u.T@v) <= 1")]
)
def test_a_function_that_the_user_has_renamed_is_read_and_printed_another_way(definition, claim):
    statement = Statement.read(claim, (), [*ARRAYS, definition])
    assert show(statement.conclusion, statement.names) == claim
