"""A line is read as its writer meant it, or refused."""

import pytest

from certify.kernel.errors import InputError, ShapeError
from certify.kernel.statement import Statement

from .writing import heading, rejected, verdict, witness

LET = ["u, v: vector(d)", "w: vector(n)", "X: matrix(n, d)", "S, T, U: subset(d)", "j: index(d)"]


def read(claim, let=LET):
    return Statement.read(claim, (), let).conclusion


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-x^2 < 2^-y*z", "-(x^2) < (2^(-y))*z"),
        ("x^y^z < x/y/z", "x^(y^z) < (x/y)/z"),
        ("x/2*y < x*y/z*x", "(x/2)*y < ((x*y)/z)*x"),
        ("S | T & U == S", "S | (T & U) == S"),
        ("S & T | U == S", "(S & T) | U == S"),
        ("not x < 1 or x < 2 and x < 3", "(x >= 1) or (x < 2 and x < 3)"),
        ("0 < δ₁ ≤ λ²", "0 < delta1 and delta1 <= lambda**2"),
        ("ln(Σ) = π·ϵ", "log(Sigma) == pi*epsilon"),
        ("0 == u", "u == zeros(d)"),
        ("u.T @ v > 1e-1", "dot(u, v) > 0.1"),
        ("E + P*C > 0", "(E) + (P)*(C) > 0"),
    ],
)
def test_two_spellings_are_one_term(typed, meant):
    assert read(typed) is read(meant)


def test_a_declared_name_outranks_a_constant():
    assert verdict(witness("e > 2", {"e": "1"}, let=["e: real"])) == "refuted"
    rejected(witness("e > 2", {}), "not false")


def test_definitions_are_hygienic():
    let = [*LET, "f(t) = sum(t*u[j] for j in index(d))", "g = (log(t) for t in real)"]
    assert read("f(v[j]) > 0", let) is read("sum(v[j]*u[i] for i in index(d)) > 0")
    assert read("g(2) > 0", let) is read("log(2) > 0")


def test_a_maximum_over_pairs_skips_an_index_without_a_partner():
    claim = "max(u[j] - u[i] for i in index(d) for j in index(d) if i < j) <= 1"
    values = {"d": "3", "u": "[0, 1, 2]"}
    assert verdict(witness(claim, values, let=LET[:1])) == "refuted"
    rejected(witness(claim, values, let=LET[:1], verdict="ill-formed"), "not undefined")
    assert verdict(witness(claim, {"d": "1", "u": "[0]"}, let=LET[:1], verdict="ill-formed")) == "ill-formed"


@pytest.mark.parametrize(
    "claim", ["dot(u, w) > 0", "X @ w == w", "u + w == u", "trace(X) > 0", "u[j] + u == u", "norm2(dot(u, v)) > 0"]
)
def test_shapes_that_do_not_fit_are_a_verdict(claim):
    assert verdict(heading(claim, [], LET, "ill-formed")) == "ill-formed"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("norm2(x) >= 0", "unless it is declared"),
        ("x[j] <= 1", "unless it is declared"),
        ("norm2(X @ u) <= norm2(X)*norm2(u)", "opnorm, frobenius and norminf"),
        ("abs(u) >= 0", "compare the entries"),
        ("u <= abs(u)", "compare the entries"),
        ("card(S - T) <= card(S)", "S & ~T"),
        ("norm2(X[j]) >= 0", "for a row"),
        ("diag(u) @ v == diag(v) @ u", "no such form"),
        ("rank(eye(card(S))) <= d", "a size is a name"),
        ("chi2_tail(10^9, 10^9) <= 1", "written out in digits"),
        ("abs(u) <= norminf(u)", "compare the entries"),
        ("norm2(u) <= u", "compare the entries"),
        ("u == 1", "compare the entries"),
        ("norm2(u - 1) >= 0", r"c\*ones\(d\)"),
        ("opnorm(u) >= 0", "no such form"),
        ("Variance(x) >= 0", "not in the notation: did you mean Var"),
        ("sd(x) >= 0", r"sqrt\(Var"),
        ("sin(x) <= 1", "sin is not in the notation"),
        ("minimises(x, sup(x*t for t in real if 0 < t < 1))", "write minimises"),
        ("sum(u[i] for i in index(d) if i != k for k in index(d)) > 0", "k is used before its `for`"),
        ("dot(X, X) >= 0", "product with a matrix"),
        ("sum(u for i in index(d)) == d*u", "no such form"),
        ("E(Y^2) <= E(Y)^2", "Y: random real"),
        ("subgaussian(u, 1)", "nothing inside subgaussian"),
        ("not x^2 <~ x", "cannot be negated"),
        ("implies(x <~ y, x <= y)", "cannot be negated"),
        ("x <~ y <~ z", "once"),
        ("x²^3 > 0", "needs brackets"),
        ("implies(False, x)", "two relations"),
        ("x < oo", "no infinity"),
        ("\u03a2 > 0", "not part of the notation"),
        ("minimises(x, s + t for s in real for t in real)", "one `for`"),
        ("2x > 0", r"2\*x"),
    ],
)
def test_what_could_be_misread_is_bad_input_and_no_verdict(claim, message):
    with pytest.raises(InputError, match=message) as error:
        read(claim)
    assert not isinstance(error.value, ShapeError)
    rejected(heading(claim, [], LET, "ill-formed"), message)


def test_a_random_minimiser_of_a_mean_is_bad_input():
    with pytest.raises(InputError, match="stands for a fixed variable"):
        read("minimises(b, E((Y - t)^2) for t in real)", ["b, Y: random real"])


@pytest.mark.parametrize(
    ("claim", "let"),
    [
        ("9^9^9^9 > 0", []),
        ("(" * 10_000 + "x" + ")" * 10_000 + " > 0", []),
        ("-" * 10_000 + "x > 0", []),
        ("x*" * 5_000 + "x > 0", []),
        ("x + " * 60_000 + "x > 0", []),
        (" + ".join(f"{k}^50000" for k in range(3, 9000)) + " > 0", []),
        ("a60 > 0", ["a0 = x"] + [f"a{k + 1} = a{k}*a{k}" for k in range(60)]),
        ("f40(x) > 0", ["f0(t) = t"] + [f"f{k + 1}(t) = f{k}(t) + f{k}(t)" for k in range(40)]),
    ],
    ids=range(8),
)
def test_a_line_past_a_limit_is_refused(claim, let):
    with pytest.raises(InputError, match="more than"):
        read(claim, let)


@pytest.mark.parametrize(
    ("claim", "values", "why"),
    [
        ("factorial(10^9) > 0", {}, "not false"),
        ("floor(2^x) > 0", {"x": "2^40"}, "not false"),
        ("norminf(eye(d)) > 0", {"d": "1000000"}, "entries"),
        ("rank(eye(d)) > 0", {"d": "1000"}, "more than the limit"),
        ("x*x*x*x > 0", {"x": "3^500000"}, "bits"),
    ],
)
def test_huge_values_are_handled_or_refused(claim, values, why):
    rejected(witness(claim, values), why)


def test_the_algebra_of_one_certificate_is_limited(monkeypatch):
    certificate = heading("True", ["(a + b + c + 1)^9 < (a + b + c + 1)^9"], [], "vacuous") | {"proof": []}
    with monkeypatch.context() as patch:
        patch.setattr("certify.kernel.meter.MAX_ALGEBRA", 1000)
        rejected(certificate, "algebra takes more")
    assert verdict(certificate) == "vacuous"
