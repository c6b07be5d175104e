"""Exact trials: instances come from the hypotheses alone, and planted errors are found."""

import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from certify.instances import steering
from certify.kernel.errors import InputError
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE
from certify.kernel.witnesses import read_witness
from certify.trials import Instances, try_cone, try_exactly

LET = [
    "X: matrix(n, d)", "theta, u, xi: vector(d)", "eps: random vector(n)", "b: random vector(d)", "k: integer",
    "j: index(d)", "T: subset(d)", "Phi: matrix(n, r)", "nu: random vector(r)", "K: property(vector(d))",
    "U, B: matrix(d, d)", "f: function(index(d))", "Y = X @ theta + eps", "D = b - theta", "S = support(theta)",
    "mse = norm2(X @ D)^2/n", "y = theta + xi", "hard = [y[i]*ind(abs(y[i]) > 2*tau) for i in index(d)]",
]  # fmt: skip
INC = ["k >= 1", "norminf(X.T @ X/n - eye(d)) <= 1/(14*k)"]
CONE = [*INC, "card(T) <= k", "norm1(u[~T]) <= 3*norm1(u[T])"]
LASSO = ["tau > 0", "lasso(b, X, Y, tau)"]
EVENT = "norminf(X.T @ eps) <= n*tau/2"
SPARSE = ["1 <= k <= d/2", "norm0(theta) <= k", "best_subset(b, X, Y, k)"]
BASIS = ["Phi.T @ Phi == eye(r)", "X @ D == Phi @ nu"]
COLUMNS = "all(norm2(X[:, i]) <= sqrt(n) for i in index(d))"
RESTRICTED = "all(kappa*norm2(w[S])^2 <= norm2(X @ w)^2/n for w in vector(d) if norm1(w[~S]) <= 3*norm1(w[S]))"


def statement(claim, given=()):
    return Statement.read(claim, given, LET)


def trial(claim, given=(), **options):
    return try_exactly([statement(claim, given)], **options)[0]


# The claim with a hole, its true filling, the planted one, and the hypotheses.
PLANTED = {
    "basic inequality": ("n*mse <= {}*dot(eps, X @ D)", "2", "1/2", ["least_squares(b, X, Y)"]),
    "cone": ("norm1(D[~S]) <= {}*norm1(D[S])", "3", "2.5", [*LASSO, EVENT]),
    "lemma 18": ("norm2(u[T])^2 <= {}*norm2(X @ u)^2/n", "2", "1.8", CONE),
    "theorem 14": (
        "abs(hard[j] - theta[j]) <= {}*min(abs(theta[j]), tau)",
        "4",
        "2.9",
        ["tau > 0", "norminf(xi) <= tau"],
    ),
    "kkt": ("all(dot(X[:, i], Y - X @ b)/n == {}*sign(b[i]) for i in support(b))", "tau", "2*tau", LASSO),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_error_is_caught_and_its_original_is_not(name):
    claim, right, wrong, given = PLANTED[name]
    found = trial(claim.format(wrong), given, effort=20 if name == "cone" else 2)
    assert found.failure == "refuted"
    assert read_witness(statement(claim.format(wrong), given), found.witness).obligation("refuted") is TRUE
    assert trial(claim.format(right), given).tested


TRUE_CLAIMS = [
    ("n*mse <= 32*n*k*tau^2", [*LASSO, EVENT, *INC, "norm0(theta) <= k"]),
    ("mse <= 4*tau*norm1(theta)", [*LASSO, EVENT, COLUMNS, "0 < delta < 1", "tau == sqrt(2*log(2*d/delta)/n)"]),
    ("n*mse <= n*tau^2*(norm0(theta) - norm0(b)) + 2*dot(eps, X @ D)", ["tau > 0", "bic(b, X, Y, tau^2)"]),
    ("n*mse <= 4*max(norm2(proj(X[:, A]) @ eps)^2 for A in subset(d) if card(A) == 2*k)", SPARSE),
    ("n*mse <= 2*norminf(X.T @ eps)", ["norm1(theta) <= 1", "l1_ball(b, X, Y, 1)"]),
    ("n*mse == norm2(Phi.T @ eps)^2", ["least_squares(b, X, Y)", *BASIS, "Phi @ Phi.T == proj(X)"]),
    ("norm2(X @ D) == norm2(nu)", [*SPARSE, *BASIS, "Phi @ Phi.T == proj(X[:, support(D)])"]),
    ("mse == norm2(D)^2", ["X.T @ X/n == eye(d)"]),
    ("norm2(D)^2 <= mse/lambda_min(X.T @ X/n)", ["rank(X) == d"]),
    ("dot(u, B @ u) >= lambda_min(B)", ["norm2(u) == 1", "B == B.T"]),
    ("norm2(xi) == 1", ["u == U @ xi", "norm2(u) == 1", "U.T @ U == eye(d)"]),
    ("dot(u, xi) <= norminf(xi)", ["simplex(u)"]),
    ("support(hard) == S", ["tau > 0", "norminf(xi) <= tau", "all(abs(theta[i]) > 3*tau for i in S)"]),
    ("implies(abs(y[j]) > 2*tau, abs(theta[j]) > tau)", ["tau > 0", "norminf(xi) <= tau"]),
    ("mse <= 9*k*tau^2/(4*kappa)", [*LASSO, EVENT, "kappa > 0", "norm0(theta) <= k", RESTRICTED]),
    (
        "n*mse <= 4*sup(dot(eps, X @ w) for w in vector(d) if K(w))",
        ["K(theta)", "minimises(b, norm2(Y - X @ w)^2 for w in vector(d) if K(w))"],
    ),
    ("f(j) <= max(f(i) for i in index(d))", []),
    ("trace(U @ B) <= opnorm(U)*trace(B)", ["psd(B)"]),
    ("lambda_max(B) <= lambda_max(U)", ["psd(U - B)", "psd(B)", "U == U.T"]),
    ("norm2(inv(B) @ u) >= norm2(u)", ["opnorm(B) <= 1", "rank(B) == d"]),
    ("norm2(X @ u) <= norm2(u)", ["frobenius(X) <= 1"]),
    ("b == inv(X.T @ X + n*mu*eye(d)) @ X.T @ Y", ["mu > 0", "ridge(b, X, Y, mu)"]),
    ("prod(u[i] for i in index(d)) <= 1", ["norminf(u) <= 1"]),
    ("norm1(xi) <= norm1(u)", ["minimises(xi, norm2(u - w)^2 + norm1(w) + norm2(w)^2 for w in vector(d))"]),
    ("binomial(d, k) <= (e*d/k)^k", ["1 <= k <= d"]),
    ("1 - exp(-x) >= x/2", ["0 <= x <= 1.5"]),
]


@pytest.mark.parametrize(("claim", "given"), TRUE_CLAIMS)
def test_instances_are_derived_from_the_hypotheses(claim, given):
    result = trial(claim, given)
    assert result.tested, result
    if RESTRICTED not in given and "K(theta)" not in given:
        assert read_witness(statement(claim, given), result.instance).obligation("proved") is TRUE


def test_the_boundary_is_reached():
    assert trial("norm1(u) <= 4*norm1(u[T])", ["norm1(u[~T]) <= 3*norm1(u[T])"]).tightest == 1
    assert trial("norminf(X.T @ eps) < n*tau/2", ["tau > 0", EVENT]).failure == "refuted"


@pytest.mark.parametrize("claim", ["d <= n", "rank(X) == min(n, d)", "theta != 0", "norm2(X[:, j]) > 0"])
def test_degenerate_instances_occur(claim):
    assert trial(claim).failure == "refuted"


def test_a_failure_is_shrunk():
    values = trial("norm1(u) <= norm2(u)").witness["values"]
    assert values["d"] == "2"
    assert len(values["u"]) <= len("[-1, -1]")


def test_an_undefined_term_is_told_from_a_false_claim():
    assert trial("dot(u, xi)/norm2(u) <= norm2(xi)").failure == "ill-formed"


def test_an_outer_all_is_sampled():
    soft = "[sign(u[i])*max(abs(u[i]) - 2*tau, 0) for i in index(d)]"
    claim = f"minimises({soft}, norm2(u - w)^2 + {{}}*tau*norm1(w) for w in vector(d))"
    assert trial(claim.format(4), ["tau > 0"]).tested
    assert "point1" in trial(claim.format(3), ["tau > 0"], effort=3).witness["values"]


def test_a_witness_for_a_property_passes_the_kernel():
    found = trial("K(2*u)", ["K(u)"])
    assert read_witness(statement("K(2*u)", ["K(u)"]), found.witness).obligation("refuted") is TRUE


def test_no_witness_rests_on_a_hypothesis_that_was_only_sampled():
    result = trial("a <= 0", ["all(a*t^2 <= 1000000 for t in real)"])
    assert result.witness is None


def test_hypotheses_that_nothing_meets_give_no_examples_and_a_reason():
    result = trial("norm1(u) <= 1", ["norm1(u) < norm2(u)"])
    assert (result.examples, result.tested) == (0, False)
    assert "norm1(u) < norm2(u)" in result.reason


def test_trivial_instances_are_not_counted():
    assert trial("norm1(u) <= 2*norm2(u)", ["u == 0"]).examples == 0


def test_hints_choose_sizes_and_extreme_cases():
    assert trial("d == 7 and norm1(u) >= 0", instances=Instances(sizes={"d": (7,)})).tested
    assert trial("norm1(u) != 1234/7").tested
    found = trial("norm1(u) != 1234/7", instances=Instances(extremes=[{"u": "[1234/7]", "other": "1"}]))
    assert found.witness["values"]["u"] == "[1234/7]"


@pytest.mark.parametrize("hint", [{"designs": ("round",)}, {"sizes": {"n": (0,)}}, {"values": {"delta": "1/2"}}])
def test_a_bad_hint_is_refused(hint):
    with pytest.raises(InputError):
        Instances(**hint)


def test_a_run_depends_on_its_seed_alone_and_writes_nothing(tmp_path):
    claim, given = "norm1(D[~S]) <= 3*norm1(D[S])", [*LASSO, EVENT]
    script = (
        "import json, sys; from certify.kernel.statement import Statement; from certify.trials import try_exactly;"
        "print(try_exactly([Statement.read(*json.loads(sys.argv[1]))], seed=5)[0])"
    )
    command = [sys.executable, "-c", script, json.dumps([claim, given, LET])]
    environment = os.environ | {"PYTHONHASHSEED": "77"}
    printed = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == str(trial(claim, given, seed=5)) != str(trial(claim, given, seed=6))
    assert not list(tmp_path.iterdir())


def test_the_cone_program_brackets_the_sharp_constant():
    result = try_cone(statement(PLANTED["lemma 18"][0].format(2), CONE))
    assert result.tested
    assert (
        Fraction(549, 1000)
        < Fraction(result.lower)
        <= Fraction(50, 91)
        <= Fraction(result.smallest)
        < Fraction(55, 100)
    )


def test_the_cone_program_finds_a_counterexample():
    false = statement(PLANTED["lemma 18"][0].format("1.8"), CONE)
    assert read_witness(false, try_cone(false).witness).obligation("refuted") is TRUE


def test_the_cone_program_refuses_a_claim_that_its_dual_does_not_cover():
    assert try_cone(statement("norm2(u)^2 <= 9*norm2(X @ u)^2/n", CONE)).reason


def test_the_manual_shows_what_its_example_prints(capsys):
    page = (Path(__file__).parents[1] / "docs" / "trials.md").read_text(encoding="utf-8")
    code, printed = re.search(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out.splitlines()[::2] == printed.splitlines()[::2]  # the others depend on the draws


def test_shrinking_ends_at_its_limit(monkeypatch):
    monkeypatch.setattr(steering, "_MOST_SHRINKS", 3)
    for seed in range(5):
        assert trial("norm2(X @ u) <= 3*norm1(u)", seed=seed).failure == "refuted"
