import json
import subprocess
import sys
from fractions import Fraction
from math import log, sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from flint import fmpq
from scipy.stats import chi2

import certify
from certify import proved_bounds
from certify.designs.conditions import recognised
from certify.kernel.evaluation import Evaluator
from certify.kernel.statement import Statement
from certify.views.design_page import design_page

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "example.csv"
DATA = ROOT.parent / "shared" / "data"
HADAMARD = np.array([[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]])


def by_id(design):
    return {bound.id: bound for bound in design.guarantees}


@pytest.fixture(scope="module")
def example():
    return certify.design(EXAMPLE, "y", k=2, sigma=1, l1_norm=3)


def test_bounds_match_their_formulas_and_are_rounded_up(example):
    bounds, level = by_id(example), log(20)
    noise = sqrt(2 * log(2 * 8 * 20) / 500)
    expected = {
        "theorem_07.deviation": (8 + 2 * sqrt(8 * level) + 2 * level) / 500,
        "lasso.slow_rate": 2 * noise * 3,
        "lasso.fast_rate": 2 * (3 * noise) ** 2 / float(example.compatibility.lower),
        "theorem_19.mse": 1024 * 2 * log(320) / 500,
    }
    for name, value in expected.items():
        assert value <= bounds[name].bound <= value * 1.0001
    assert 2 * noise <= bounds["lasso.fast_rate"].tau <= 2 * noise * 1.0001


def test_the_least_bound_comes_first(example):
    numbers = [bound.bound for bound in example.guarantees if bound.applies and not bound.in_expectation]
    assert numbers == sorted(numbers)
    assert not example.guarantees[0].printed


def test_the_unit_ball_does_not_apply_to_a_longer_signal(example):
    bounds = by_id(example)
    assert bounds["theorem_08.high_probability_sharp"].applies is False
    assert bounds["theorem_08.high_probability_any_radius"].applies is True


def test_a_missing_assumption_gives_a_formula_and_no_number():
    bounds = by_id(certify.design(EXAMPLE, "y"))
    assert (bounds["theorem_07.deviation"].applies, bounds["theorem_07.deviation"].bound) == (True, None)
    assert "sigma^2" in bounds["theorem_07.deviation"].formula
    assert "--sigma" in bounds["theorem_07.deviation"].reason
    for name in ("lasso.fast_rate", "theorem_19.mse", "theorem_08.high_probability_sharp"):
        assert (bounds[name].applies, bounds[name].bound) == (None, None)
        assert "sigma" in (bounds[name].formula or "")
        assert "give --" in bounds[name].reason


def test_a_failing_condition_names_the_columns_at_fault():
    table = pd.DataFrame({"a": [1, 1, -1, -1], "twin": [1, 1, -1, -1], "long": [2, -2, 2, -2]})
    bounds = by_id(certify.design(table, k=1, sigma=1, l1_norm=1))
    assert bounds["theorem_17.high_probability"].applies is False
    assert "long" in bounds["theorem_17.high_probability"].reason
    assert bounds["lasso.fast_rate"].applies is False
    assert "twin" in bounds["lasso.fast_rate"].reason
    assert all(bound.bound is None for bound in bounds.values() if not bound.applies)


def test_incoherence_is_judged_for_the_users_k():
    assert by_id(certify.design(EXAMPLE, "y", k=4, sigma=1))["theorem_19.mse"].applies is True
    failing = by_id(certify.design(EXAMPLE, "y", k=5, sigma=1))
    assert failing["theorem_19.mse"].applies is False
    assert "k = 4" in failing["theorem_19.mse"].reason
    assert failing["theorem_09.explicit"].applies is False


def test_thresholding_applies_under_ort_alone(example):
    def thresholding(design):
        return {bound.applies for bound in design.guarantees if bound.estimator == "hard_threshold"}

    assert thresholding(certify.design(HADAMARD, k=1, sigma=1)) == {True}
    assert thresholding(example) == {False}


@pytest.mark.skipif(not DATA.exists(), reason="the published data is not here")
@pytest.mark.parametrize(
    ("file", "response", "ignore"),
    [("diabetes.tsv", "Y", []), ("prostate.data", "lpsa", ["train"]), ("winequality-red.csv", "quality", [])],
)
def test_the_least_squares_bound_is_close_to_the_gaussian_error(file, response, ignore):
    design = certify.design(DATA / file, response, ignore=ignore, sigma=1)
    best = min(b.bound for b in design.guarantees if b.estimator == "least_squares" and not b.in_expectation)
    assert 1 <= best / (chi2.ppf(0.95, design.rank) / design.n) <= 1.6


def test_the_page_escapes_column_names():
    page = design_page(certify.design(pd.DataFrame(HADAMARD, columns=["<script>x</script>", "b", "c"]), k=1, sigma=1))
    assert "<script>x" not in page
    assert "&lt;script&gt;x" in page
    assert "theorem_07.deviation" in page


def test_the_command_prints_guarantees_and_writes_the_page(tmp_path):
    page = tmp_path / "design.html"
    options = ["--response", "y", "--k", "2", "--sigma", "1", "--json", "--html", page]
    done = subprocess.run(
        [sys.executable, "-m", "certify", "design", EXAMPLE, *options], capture_output=True, check=True
    )
    first = json.loads(done.stdout)["guarantees"][0]
    assert first["applies"] is True
    assert Fraction(first["bound"]) > 0
    assert first["id"] in page.read_text(encoding="utf-8")


CONE = "for T in subset(d) for u in vector(d) if norm1(u[~T]) - 3*norm1(u[T]) <= 0 and k >= card(T)"


@pytest.mark.parametrize(
    ("hypothesis", "fact", "limit"),
    [
        ("20*k*norminf(eye(d) - X.T @ X/n) <= 1", "incoherence", "1/40"),
        ("norminf(X.T @ X - n*eye(d)) <= n/k", "incoherence", "1/2"),
        ("X.T @ X == n*eye(d)", "incoherence", "0"),
        ("all(4*n >= norm2(X[:, l])^2 for l in index(d))", "largest_squared_norm", "4"),
        ("all(norm2(X[:, l])/sqrt(4) <= sqrt(n) for l in index(d))", "largest_squared_norm", "4"),
        (f"all(norm2(X @ u)^2/n >= norm2(u[T])^2/3 {CONE})", "restricted_eigenvalue", "1/3"),
        (f"all(n*norm1(u[T])^2 <= 5*k*norm2(X @ u)^2 {CONE})", "compatibility", "1/5"),
        (f"all(norm2(X @ u)^2/n <= norm2(u[T])^2 {CONE})", None, None),
        (f"all(norm2(X @ u)^2 >= norm2(u[T])^2 {CONE.replace('3*', '5*')})", None, None),
        ("all(norm2(X[:, l]) >= 1 for l in index(d))", None, None),
        ("(k - 5)*norminf(X.T @ X/n - eye(d)) <= 1", None, None),
    ],
)
def test_a_condition_is_known_by_its_meaning(hypothesis, fact, limit):
    condition = recognised(Statement.read(hypothesis, let=["X: matrix(n, d)", "k: integer"]).conclusion)
    assert (condition and condition.fact) == fact
    if condition:
        values = {var: fmpq({"n": 9, "d": 4, "k": 2}[var.name]) for var in condition.limit.free}
        assert str(Evaluator(values).value(condition.limit)) == limit


def test_a_bound_covers_the_intercept_of_the_model_that_is_shown():
    path = ROOT / "tests" / "cases" / "tables" / "one_predictor.csv"
    bounds = by_id(certify.design(path, "y", standardize=True, sigma=1, k=1, l1_norm=2))
    assert bounds["theorem_07.expectation_sharp"].bound == Fraction(2, 20)
    level = sqrt(2 * log(2 / 0.025) / 20)
    assert bounds["lasso.slow_rate"].bound == pytest.approx(4 * level + 2 * log(80) / 20, rel=1e-4)
    centred = certify.design([[1, 5], [2, 5], [6, 8]], intercept=True)
    assert (centred.model, centred.squared_norms) == ("centred", (Fraction(14, 3), 2))


def test_the_yardstick_is_predicting_the_mean(run_certify, tmp_path):
    pd.DataFrame(HADAMARD).add_prefix("x").assign(y=[1000, 1001, 1002, 1001]).to_csv(
        path := tmp_path / "t.csv", index=False
    )
    useless, useful = (run_certify("design", path, "--response", "y", "--sigma", sigma).out for sigma in (2, "0.01"))
    assert useless.splitlines()[1].startswith("Useless")
    assert (useful.splitlines()[1].startswith("Bound"), "% of the variance of y" in useful) == (True, True)


def test_advice_is_given_only_if_it_would_work():
    table = pd.DataFrame({"one": [1, 1, 1, 1], "long": [2, -2, 2, 5]})
    assert "--standardize --ignore one would" in by_id(certify.design(table))["theorem_17.high_probability"].reason
    assert "--" not in by_id(certify.design(table, k=1))["theorem_19.mse"].reason


def test_a_change_to_any_file_has_the_proofs_checked_again(tmp_path, monkeypatch):
    (tmp_path / "certify").mkdir()
    checks = []
    monkeypatch.setattr(proved_bounds, "_PACKAGE", tmp_path / "certify")
    monkeypatch.setattr(proved_bounds, "_checked", lambda _: checks.append(1) or [])
    for text in ("1", "1", "2"):
        (tmp_path / "certify" / "proof.json").write_text(text)
        proved_bounds.proved_bounds.__wrapped__("fit")
    assert len(checks) == 2
