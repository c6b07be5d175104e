"""Declaring claims, and loading modules."""

import subprocess
import sys

import pytest
import sympy

from certify import InputError, Result, Witness, slip
from certify.audit.suite import select
from certify.audit.wording import trimmed, with_number
from certify.kernel.certificates import statement_of
from certify.kernel.statement import Statement

sigma, n, r = sympy.symbols("sigma n r")


def test_declaring_parses_nothing_and_imports_no_solver():
    script = (
        "import sys; from certify import Result, Instances, slip, use\n"
        "Result('r', 't', let=['('], instances=Instances()).step('a', ') <', fails=slip(''), proof=[use('x')])\n"
        "print([name for name in ('numpy', 'sympy', 'hypothesis', 'certify.kernel.notation') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_contexts_inherit_and_mark_their_hypotheses():
    result = Result("r", "t", let=["u: vector(d)"], given=["a > 0", "b > 0"], added=["c > 0"])
    assert result.assuming("x > 0", without=["b>0"]).marked == {"a > 0": True, "c > 0": False, "x > 0": True}
    assert (result.apart("x > 0").hypotheses, result.apart().lines) == (("x > 0",), ("u: vector(d)",))
    assert (result.afresh().hypotheses, result.afresh().lines) == ((), ())
    repair = result.statement("s", "a > 1").repair(given=["a > 2"])
    assert (repair.id, repair.text, repair.context.marked["a > 2"]) == ("r.s_repaired", "a > 1", False)
    assert repair.place.file == __file__


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda r: r.step("a", "x > 0", profo=[]), "Did you mean 'proof'"),
        (lambda r: [r.step("a", "x > 0"), r.step("a", "x > 1")], "declared twice"),
        (lambda r: r.step("../a", "x > 0"), "letters, digits"),
        (lambda r: r.step("a", "x > 0", given="x > 1"), "takes a list"),
        (lambda r: r.step("a", sigma > 0), "text in the notation"),
        (lambda r: r.assuming(without=["sigma >= 0"]), "Did you mean 'sigma > 0'"),
        (lambda r: r.step("a", "x > 0", line="12"), "whole number"),
        (lambda r: r.step("a", "x > 0", fails=slip("why", {"x": 0})), "Witness"),
        (lambda r: Witness(x=0.1).record(), "exact"),
    ],
)
def test_a_bad_declaration_is_named(declare, message):
    with pytest.raises(InputError, match=message):
        declare(Result("r", "t", given=["sigma > 0"]))


@pytest.mark.parametrize(
    "claim",
    [
        "a <~ b + c",
        "a ≲ b*c/2 and c > 0",
        "P(Z^2 <~ max(a, b) - c) >= 1 - a",
        "all(u[j] <~ sum(u[i] for i in index(d) if u[i] > 0) for j in index(d))",
        "implies(a > 0, a <~ (b if c > 0 else a))",
    ],
)
def test_a_number_is_written_in_exactly_where_the_kernel_puts_it(claim):
    let = ["u: vector(d)", "Z: random real"]
    for constant in ("47.3", "1 + sqrt(2)"):
        expected = statement_of({"claim": claim, "let": let, "constant": constant})
        assert Statement.read(with_number(claim, constant), (), let).same_as(expected)


def test_trimming_keeps_what_a_statement_needs_and_its_dimensions():
    let = ["X: matrix(n, d)", "u: vector(d)", "w = X @ u", "m = norm1(u)", "f(t) = t*m"]
    short = trimmed(Statement.read("f(2) <= n*m", [], let))
    assert short.let == ("n: dimension", "u: vector(d)", "m = norm1(u)", "f(t) = t*m")


def test_bounds_and_constants_are_sympy():
    result = Result("r", "t", let=["Z: random real", "u: vector(d)", {"rate": sigma**2 * r / n}])
    tail = result.statement("tail", "P(Z^2 <~ rate) >= 1 - delta", constant="64")
    tail.yields("128*sqrt(2)", [])
    tail.sharper("sharp", constant="2.32")
    tail.false_below("2.31", Witness())
    assert tail.bound == sigma**2 * r / n
    rational = sympy.Rational
    assert tail.constants == {"printed": 128 * sympy.sqrt(2), "proved": rational("2.32"), "lower": rational("2.31")}
    assert result.step("plain", "x <= 2*norm1(u)/n").bound == 2 * sympy.Symbol("norm1(u)") / n


def test_a_claim_is_evaluated_at_a_users_values():
    result = Result("r", "t", let=["u: vector(d)"], given=["norminf(u) <= tau"])
    claim = result.statement("bound", "norm1(u) <~ d*tau", constant="1")
    seen = claim.evaluate(u=[1, -2], tau=2)
    assert (seen.hypotheses_held, seen.held, seen.left, seen.right) == (True, True, 3, 4)
    assert claim.evaluate(u=[1, -2], tau=1).hypotheses_held is False


@pytest.mark.parametrize("fault", ["1/0", "def (", "import sys; sys.exit()", "result.step('a', 'x', wher='')"])
def test_a_broken_module_is_placed_and_the_others_load(write_module, fault):
    write_module("broken", f"x = 1\n{fault}")
    write_module("fine", "result.step('a', 'x^2 >= 0')")
    selection = select(["."])
    assert [result.id for result in selection.claims] == ["fine"]
    assert [str(mistake.place) for mistake in selection.mistakes] == ["broken.py:4"]
    assert not select([".", "fine"]).mistakes


def test_only_files_that_declare_a_result_are_run(write_module, tmp_path):
    (tmp_path / "script.py").write_text("open('ran', 'w')")
    (tmp_path / "_shared.py").write_text("CLAIM = 'x^2 >= 0'")
    write_module("fine", "from ._shared import CLAIM\nresult.step('a', CLAIM)")
    assert [claim.text for claims in select(["."]).claims.values() for claim in claims] == ["x^2 >= 0"]
    assert not (tmp_path / "ran").exists()


def test_a_result_declared_twice_is_a_mistake(write_module, tmp_path):
    (tmp_path / "twin.py").write_text(write_module("first", "").read_text())
    assert "first is already declared at first.py:2" in str(select(["."]).mistakes[0])


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([".", "fien"], "Did you mean 'fine'"),
        ([".", "fine.sqare"], "Did you mean 'square'"),
        (["fine"], "Name the file too"),
        (["absent/"], "no file or folder"),
        (["empty"], "declares no Result"),
    ],
)
def test_an_unknown_target_is_named(write_module, tmp_path, targets, message):
    write_module("fine", "result.step('square', 'x^2 >= 0')")
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=message):
        select(targets)


def test_a_star_import_brings_the_public_names():
    names = {}
    exec("from certify import *", names)
    assert names["Result"] is Result


def test_a_result_that_hides_one_of_ours_is_named(write_module, run_certify):
    write_module("lasso", "result.check('mine', 'x^2 >= 0')")
    ran = run_certify("prove", write_module("m", "result.check('a', 'x^2 >= 0', proof=[use('lasso.cone')])"))
    assert ran.code == 2
    assert "lasso at lasso.py:2 has no part 'cone', and hides certify's own" in ran.out
