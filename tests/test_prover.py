"""The prover. Every proof that it finds here goes to the kernel."""

import inspect
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

from certify import (
    at,
    averaged,
    by_contradiction,
    case,
    choose,
    define,
    fix,
    have,
    induction,
    mean_value,
    obtain,
    summed,
    suppose,
    use,
)
from certify.kernel.certificates import Library, statement_of
from certify.kernel.meter import Budget, OutOfBudget
from certify.kernel.proofs import ProofChecker
from certify.kernel.statement import Statement
from certify.prove import library, steps
from certify.prove.certifying import proof_certificate, prove_formula
from certify.prove.derivation import Miswritten, Unproved

LET = [
    "X: matrix(n, d)",
    "u, v: vector(d)",
    "Y: vector(n)",
    "S: subset(d)",
    "j: index(d)",
    "k, m: integer",
    "U, V: random real",
    "f: function(real)",
]
DOCS = Path(__file__).parents[1] / "docs"
STORED = Library(more=library.certificates)


def search(claim, given=(), outline=(), budget=None):
    statement = Statement.read(claim, given, LET)
    return statement, *prove_formula(
        statement.names, statement.premises, statement.goal, budget or Budget(500_000), outline
    )


def prove(claim, given=(), outline=(), budget=None):
    """Raises unless the kernel accepts what the search finds."""
    statement, proof, cites = search(claim, given, outline, budget)
    checker = ProofChecker(statement.names, statement.premises, lambda name: STORED.find(cites[name])[1].statement)
    checker.prove(statement.goal, proof)
    return proof


def pair(name, claim, true, false, *given, outline=()):
    """A claim with a gap, the filling that makes it true, and one that makes it false."""
    return pytest.param(claim.replace("?", true), claim.replace("?", false), given, outline, id=name)


LAWS = [
    pair("linear", "a + b ? 3", "<=", "<", "a <= 1", "b <= 2"),
    pair("square", "?*a*b <= a^2 + b^2", "2", "2.001"),
    pair("product", "a*b <= ?", "6", "5.99", "0 <= a <= 2", "0 <= b <= 3"),
    pair("quotient", "1/b ? 1/a", "<=", ">=", "0 < a <= b"),
    pair("integers", "k >= ?", "1", "2", "2*k > 0"),
    pair("constants", "log(2) < ?", "0.6932", "0.6931"),
    pair("abs", "abs(a + b) ? abs(a) + abs(b)", "<=", "=="),
    pair("min and max", "min(a, b) + max(a, b) == a ? b", "+", "-"),
    pair("indicator", "ind(a > 0) + ind(a ? 0) == 1", "<=", "<"),
    pair("root", "sqrt(a*b) <= (a + b)/?", "2", "2.01", "a >= 0", "b >= 0"),
    pair("log", "log(a*b^2) == log(a) + ?*log(b)", "2", "1", "a > 0", "b > 0"),
    pair("exp", "exp(a) ? 1 + a", ">=", ">"),
    pair("exp of log", "d*exp(-t) <= a/?", "1", "2", "a > 0", "t >= log(d/a)"),
    pair("definedness", "log(?) <= a", "1 + a", "a", "a >= 0"),
    pair("factorial", "factorial(k + 1) == (k + ?)*factorial(k)", "1", "0", "k >= 0"),
    pair("holder", "dot(u, v) <= ?(u)*norminf(v)", "norm1", "norm2"),
    pair("cauchy-schwarz", "dot(u, v) <= norm2(u)*?(v)", "norm2", "norminf"),
    pair("triangle", "norm1(u - v) <= norm1(u) ? norm1(v)", "+", "-"),
    pair("sparsity", "norm1(u)^2 <= ?*norm2(u)^2", "k", "(k - 1)", "norm0(u) <= k"),
    pair("splitting", "?(u) == ?(u[S]) + ?(u[~S])", "norm1", "norm2"),
    pair("entry", "abs(u[j]) ? norminf(u)", "<=", "<"),
    pair("matrix equation", "norm2(X @ u)^2 == ?*norm2(u)^2", "n", "d", "X.T @ X/n == eye(d)"),
    pair("sum", "sum(u[i] for i in index(d)) <= ?", "d*a", "a", "all(u[i] <= a for i in index(d))"),
    pair("supremum", "sup(2*t for t in real if t <= 1) <= ?", "2", "1.99"),
    pair("union", "P(U > 0 or V > 0) <= P(U > 0) ? P(V > 0)", "+", "*"),
    pair("inclusion", "P(U > 2) ? P(U > 1)", "<=", ">="),
    pair("mean", "E(2*U + V) == ?", "5", "4", "E(U) == 1", "E(V) == 3"),
]
ALL_BELOW = "all(f(t) <= t for t in real)"
SQUARES = "sum(u[i]^2 for i in index(d))"
WORDS = [
    pair("use an axiom", "log(a) <= a/2 + log(2) - ?", "1", "1.01", "a > 0", outline=[use("log_tangent", b=2)]),
    pair("use a lemma", "log(a) <= a/?", "e", "3", "a > 0", outline=[use("log_below_line", x=sympy.Symbol("a"))]),
    pair("use about a term", "abs(v[j]) <= ?", "a", "a/2", "norminf(v) <= a", outline=[use("norminf_entry", "v[j]")]),
    pair(
        "use an estimator",
        "norm2(Y - X @ u) <= norm2(Y)/?",
        "1",
        "2",
        "least_squares(u, X, Y)",
        outline=[use("least_squares_minimises", u="zeros(d)")],
    ),
    pair("have", "a^2 + b^2 + c^2 >= ?*(a*b + a*c - b*c)", "2", "3", outline=["(a - b - c)^2 >= 0"]),
    pair("have only", "a*b <= ?", "1", "1/2", "0 <= a <= 1", "0 <= b <= 1", outline=[have("a*b <= b", only="a <= 1")]),
    pair("fix", "all(f(x) <= ? for x in real if x <= 1)", "1", "0", ALL_BELOW, outline=[fix("x"), at(ALL_BELOW, "x")]),
    pair("suppose", "implies(a > 2, a^2 > ?)", "4", "5", outline=[suppose("a > 2"), "a^2 > 2*a"]),
    pair("by_contradiction", "a <= ?", "1", "1/2", "a^3 <= 1", outline=[by_contradiction(), "a^2 > 1/4"]),
    pair("at", "f(3) <= ?", "3", "2", ALL_BELOW, outline=[at("", 3)]),
    pair(
        "at a supremum",
        "max(u[i] for i in index(d)) ? u[j]",
        ">=",
        ">",
        outline=[at("max(u[i] for i in index(d))", "j")],
    ),
    pair("obtain", "a >= ?", "0", "1", "any(t^2 == a for t in real)", outline=[obtain("t"), "t^2 == a"]),
    pair("choose", "any(? == a for t in real)", "2*t", "t^2", outline=[choose("a/2")]),
    pair("define", "(a + b)^2 + ? >= 2*(a + b)", "1", "0.99", outline=[define("s = a + b"), "(s - 1)^2 >= 0"]),
    pair("case", "a*abs(a) ? a^2", "<=", "==", outline=[case("a >= 0", "abs(a) == a"), "abs(a) == -a"]),
    pair(
        "summed",
        f"2*sum(u[i] for i in index(d)) <= {SQUARES} + ?",
        "d",
        "1",
        outline=[summed("all(2*u[i] <= u[i]^2 + 1 for i in index(d))", "(u[i] - 1)^2 >= 0")],
    ),
    pair("averaged", "E(abs(U)) <= ?", "1", "0.99", "E(U^2) <= 1", outline=[averaged("abs(U) <= (U^2 + 1)/2")]),
    pair(
        "mean_value",
        "log(b) - log(a) <= (b - a)/?",
        "a",
        "b",
        "0 < a < b",
        outline=[mean_value("log(x) for x in real", "a", "b"), obtain("x"), "1/x <= 1/a"],
    ),
    pair("induction", "2^k >= k + ?", "1", "2", "k >= 0", outline=[induction("k", 0)]),
]


@pytest.mark.parametrize(("true", "false", "given", "outline"), LAWS + WORDS)
def test_a_claim_is_proved_and_its_false_neighbour_is_not(true, false, given, outline):
    budget = Budget(500_000)
    assert prove(true, given, outline, budget)
    with pytest.raises((Unproved, OutOfBudget)) as failure:
        search(false, given, outline, Budget(2 * budget.spent + 3000))
    assert not isinstance(failure.value, Miswritten)


def test_what_holds_on_an_event_is_not_taken_to_hold_always():
    with pytest.raises(Unproved, match="needed for every outcome"):
        search("implies(U > 0, P(U > 0) == 1)", outline=[suppose("U > 0"), use("certain", A="U > 0")])


@pytest.mark.parametrize(
    ("outline", "message"),
    [
        (["a^2 >= 0", "a >= 1"], "at have('a >= 1'): no proof was found of a >= 1"),
        ([have("a^2 >= 0", "b >= 1")], "at have('b >= 1'): no proof was found of b >= 1"),
        ([use("sqrt_square")], "at use('sqrt_square'): no proof was found of its hypothesis a >= 0"),
        ([fix("x")], "at fix('x'): the goal a <= b does not begin with `all`"),
        ([obtain("x")], "nothing is known to exist"),
    ],
)
def test_a_failure_names_its_step(outline, message):
    with pytest.raises(Unproved) as failure:
        search("a <= b", outline=outline)
    assert message in str(failure.value)
    assert not isinstance(failure.value, Miswritten)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (use("holdr"), "did you mean holder?"),
        (use("holder", w="u"), "it has no variable w"),
        (use("holder", v="Y"), "must be vector"),
        (use("log_below_line"), "give a value for its variable x"),
        ("z >= 0", "z is not declared"),
        (define("s = a +"), "at define('s = a +')"),
    ],
)
def test_a_miswritten_step_is_told_from_a_failed_one(step, message):
    with pytest.raises(Miswritten) as failure:
        search("a <= b", outline=[step])
    assert message in str(failure.value)


def test_a_certificate_has_an_instance_and_its_constant():
    statement = Statement.read("(a + b)^2 <~ a^2 + b^2", ["a > b"], [])
    certificate = proof_certificate(statement, constant="2", budget=Budget(500_000))
    assert (STORED.check(certificate).verdict, certificate["constant"]) == ("proved", "2")
    with pytest.raises(Unproved, match="give the constant"):
        proof_certificate(statement, budget=Budget(500_000))


REPEATED = """
import json
from certify.kernel.statement import Statement
from certify.kernel.meter import Budget
from certify.prove.certifying import prove_formula

let = ["u, v: vector(d)", "S = support(v)"]
statement = Statement.read("norm1(v) - norm1(v + u) <= norm1(u[S]) - norm1(u[~S])", [], let)
budget = Budget(500_000)
print(json.dumps([prove_formula(statement.names, statement.premises, statement.goal, budget), budget.spent]))
"""


def test_a_search_takes_the_same_steps_in_every_process():
    first, second = (
        subprocess.check_output([sys.executable, "-c", REPEATED], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert json.loads(first)[1] > 0
    assert first == second


def test_the_steps_that_a_search_spent_are_enough_and_half_are_not():
    claim, given, budget = "norm1(u)^2 <= k*norm2(u)^2", ["norm0(u) <= k"], Budget(500_000)
    proof = prove(claim, given, budget=budget)
    assert prove(claim, given, budget=Budget(budget.spent)) == proof
    with pytest.raises(OutOfBudget):
        search(claim, given, budget=Budget(budget.spent / 2))


def test_every_library_lemma_has_a_certificate_for_exactly_its_statement():
    assert sum(map(len, library.SHELVES.values())) == len(library.LEMMAS) == len(library.certificates())
    for lemma, certificate in zip(library.LEMMAS.values(), library.certificates(), strict=True):
        checked = STORED.check(certificate)
        assert checked.verdict == "proved", lemma.name
        assert checked.statement.same_as(statement_of(lemma.citation)), lemma.name


def test_the_table_of_lemmas_is_current():
    page = runpy.run_path(str(DOCS / "axiom_table.py"))["outlines"]()
    current = page == (DOCS / "outlines.md").read_text(encoding="utf-8")
    assert current, "run python docs/axiom_table.py"


def test_the_manual_proves_an_example_of_every_word(tmp_path, run_certify):
    _, module = re.findall(r"```python\n(.*?)```", (DOCS / "outlines.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "words.py").write_text(module, encoding="utf-8")
    words = [
        name
        for name, word in inspect.getmembers(steps, inspect.isfunction)
        if word.__module__ == steps.__name__ and name[0] != "_"
    ]
    claims = run_certify("prove", tmp_path, "--json").json["claims"]
    assert {claim["id"]: claim["verdict"] for claim in claims} == {f"words.{word}": "proved" for word in words}
