import json
import random
import signal
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.optimize import linprog

import certify
from certify import InputError
from certify.cli import cli
from certify.kernel.meter import check_time
from certify.kernel.optimality import check_fit

CASES = json.loads((Path(__file__).parent / "cases" / "hard_cases.json").read_text())["cases"]
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
X = [[3, 1, 0], [-1, 2, 1], [2, -1, 1], [0, 3, -2], [1, 0, 3], [-2, 1, 1]]
Y = [7, 1, 2, 6, -1, -4]


def fractions(texts):
    return [Fraction(text) for text in texts]


def degenerate(rng, n, d):
    design = rng.integers(-1, 2, (n, d))
    for j in range(1, d):
        if rng.random() < 0.3:
            design[:, j] = design[:, :j] @ (rng.integers(-1, 2, j) * (rng.random(j) < 0.5))
    noise = rng.integers(-2, 3, n) * rng.integers(2)
    return design, design @ (rng.integers(-2, 3, d) * (rng.random(d) < 0.4)) + noise


def planted(n, d, seed=0):
    rng = np.random.default_rng(seed)
    design = rng.standard_normal((n, d)).round(3)
    return design, (design[:, :3] @ [2, -1, 1] + rng.standard_normal(n)).round(3)


@pytest.mark.parametrize("case", [case for case in CASES if "theta" in case], ids=lambda case: case["id"])
def test_hard_case(case):
    options = {"lasso": {"lasso": case.get("tau")}, "ls": {"least_squares": True}}
    fit = certify.fit(case["X"], case["y"], **options.get(case["estimator"], {"subset": case.get("k")}))
    assert (fit.objective, fit.optimal, fit.unique) == (Fraction(case["objective"]), True, case["unique"])
    assert list(np.array([fractions(row) for row in case["X"]]) @ fit.coefficients) == fractions(case["fitted"])
    if case["unique"] or case["estimator"] == "ls":
        assert fit.coefficients == fractions(case["theta"])


def test_uniqueness_of_convex_fits_agrees_with_linear_programs():
    """Every minimiser has the same fitted values and no larger norm, so a random direction shows a second."""
    rng, seen = np.random.default_rng(0), set()
    for _ in range(300):
        design, y = degenerate(rng, rng.integers(1, 5), rng.integers(1, 7))
        name = rng.choice(["lasso", "l1_ball"])
        value = Fraction(int(rng.integers(1, 5)), 4 if name == "lasso" else 1)
        fit = certify.fit(design, y, **{name: value})
        theta = np.array(fit.coefficients, float)
        cost, norm = rng.standard_normal(len(theta)), abs(theta).sum() if name == "lasso" else float(value)
        limits = np.ones((1, 2 * len(theta))), [norm], np.hstack([design, -design]), design @ theta
        spread = -sum(linprog(sign * np.r_[cost, -cost], *limits).fun for sign in (1, -1))
        assert fit.optimal and fit.unique == (spread < 1e-7)
        seen.add((name, fit.unique, "separator" in fit.certificate))
    assert len(seen) == 6


def test_subset_and_bic_agree_with_enumeration_on_value_and_uniqueness():
    rng, seen = np.random.default_rng(1), set()
    for _ in range(250):
        n, d = rng.integers(1, 10), rng.integers(1, 8)
        design, y = degenerate(rng, n, d)
        k, tau = (int(rng.integers(d + 1)), 0) if rng.random() < 0.6 else (d, Fraction(int(rng.integers(1, 5)), 4))
        fit = certify.fit(design, y, **({"bic": tau} if tau else {"subset": k}))
        fits = []
        for support in (list(s) for size in range(k + 1) for s in combinations(range(d), size)):
            theta = np.zeros(d)
            theta[support], _, rank, _ = np.linalg.lstsq(design[:, support], y, rcond=1e-9)
            fits.append((((y - design @ theta) ** 2).mean() + tau**2 * len(support), theta, rank == len(support)))
        best = min(value for value, *_ in fits)
        ours = np.array(fit.coefficients, float)
        unique = all(full and np.allclose(theta, ours) for value, theta, full in fits if value < best + 1e-9)
        assert fit.optimal and float(fit.objective) == pytest.approx(best, abs=1e-9) and fit.unique == unique
        seen.add((bool(tau), unique))
    assert len(seen) == 4


@pytest.mark.parametrize("options", [{"bic": "0.2"}, {"subset": 9}])
def test_a_deep_tree_agrees_with_the_float_search(options):
    design, y = planted(60, 26)
    fit = certify.fit(design, y, **options)
    other = certify.estimators.bic(design, y, 0.2) if "bic" in options else certify.estimators.best_subset(design, y, 9)
    assert fit.unique and len(fit.certificate["tree"]) > 5
    assert np.array(fit.coefficients, float) == pytest.approx(other)


@pytest.mark.parametrize(
    "options", [{"least_squares": True}, {"lasso": "0.01"}, {"l1_ball": 5}, {"subset": 6}, {"bic": "0.1"}]
)
def test_a_time_out_leaves_a_valid_enclosure(options):
    design, y = planted(30, 18)
    late, best = certify.fit(design, y, timeout="1e-9", **options), certify.fit(design, y, **options)
    assert (late.optimal, late.unique, best.optimal) == (False, None, True)
    assert late.lower_bound <= best.objective <= late.objective
    assert "not shown to be optimal" in check_fit(late.certificate)


@pytest.mark.parametrize(
    ("options", "place", "optimal"),
    [
        ({"least_squares": True}, "certified.shortest_solution", False),
        ({"lasso": "0.01"}, "active_set._wrong_signs", False),
        ({"l1_ball": 5}, "active_set._wrong_signs", False),
        ({"bic": "0.1"}, "pruning.SubsetSearch._run", False),
        ({"lasso": "0.01"}, "certified.tight_columns", True),
    ],
)
def test_ctrl_c_leaves_a_valid_enclosure(options, place, optimal, monkeypatch):
    def press(*_):
        signal.raise_signal(signal.SIGINT)
        check_time()

    design, y = planted(30, 18)
    best = certify.fit(design, y, **options)
    monkeypatch.setattr(f"certify.estimators.{place}", press)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    stopped = certify.fit(design, y, **options)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert (stopped.optimal, stopped.unique) == (optimal, None)
    assert stopped.lower_bound <= best.objective <= stopped.objective
    assert ("not shown" in check_fit(stopped.certificate)) != optimal


def test_the_list_finds_a_pair_that_no_single_column_hints_at():
    design, y = planted(12, 300)
    design[:, 290] = (1000 * design[:, 7] + y).round(3)
    fit = certify.fit(design, y, subset=2)
    assert (fit.support, fit.objective, fit.unique) == (["x8", "x291"], 0, True)


def test_past_the_limit_the_best_fit_comes_with_a_lower_bound():
    design, y = planted(25, 120)
    assert not certify.fit(design, y, subset=8).optimal
    fit = certify.fit(design, y, bic="0.05", timeout=4)
    assert 0 < fit.lower_bound < fit.objective


def test_standardized_fits_give_the_original_units_too():
    plain = certify.fit(X, Y, least_squares=True, intercept=True)
    scaled = certify.fit(X, Y, least_squares=True, standardize=True)
    assert (scaled.original_intercept, scaled.original_coefficients) == (plain.intercept, plain.coefficients)
    assert scaled.intercept == Fraction(sum(Y), len(Y))
    assert np.array(scaled.coefficients, float) == pytest.approx(np.array(plain.coefficients, float) * np.std(X, 0))


def test_fractions_of_more_than_4300_digits(tmp_path):
    rng = random.Random(0)
    rows = [",".join(str(rng.getrandbits(1000)) for _ in range(11)) for _ in range(14)]
    (tmp_path / "long.csv").write_text("\n".join(rows))
    options = ["fit", str(tmp_path / "long.csv"), "--response", "x11", "--least-squares"]
    run = CliRunner().invoke(cli, [*options, "--json", "--certificate", str(tmp_path / "c.json")])
    assert len(json.loads(run.stdout)["objective"].split("/")[0]) > 4300
    assert "the only minimiser" in check_fit(json.loads((tmp_path / "c.json").read_text()))
    assert CliRunner().invoke(cli, options).exit_code == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "choose one of"),
        ({"lasso": 1, "bic": 1}, "not --lasso and --bic"),
        ({"lasso": -1}, "at least 0"),
        ({"lasso": "a"}, "--lasso: 'a' is not a number"),
        ({"subset": 1.5}, "whole number"),
        ({"lasso": 1, "timeout": 0}, "above 0"),
        ({"lasso": 1, "coefficients": [1, 2]}, "expected 3 numbers"),
        ({"lasso": 1, "coefficients": [1, 2, np.nan]}, "entry 3"),
        ({"lasso": 1, "coefficients": [1, 2, 3, 4]}, "add --intercept"),
        ({"lasso": 1, "coefficients": {"z": 1}}, "'z' is not a predictor"),
        ({"lasso": 1, "coefficients": np.eye(3)}, "one row or one column"),
        ({"lasso": 1, "coefficients": pd.DataFrame(np.eye(3))}, "one row or one column"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        certify.fit(X, Y, **options)


def test_the_gap_is_exact_and_rounding_is_ignored():
    fit = certify.fit(X, Y, lasso=1, coefficients=[1, 1, 0])
    assert fit.gap == Fraction(9 + 0 + 1 + 9 + 4 + 9, 6) + 4 - Fraction(256, 33)
    best = certify.fit(X, Y, subset=1).coefficients
    fit = certify.fit(X, Y, subset=1, coefficients=[value or 1e-20 for value in best])
    assert fit.gap == 0 and fit.compared.feasible and len(fit.compared.rounded) == 2
    assert not certify.fit(X, Y, subset=1, coefficients=[1, 1e-3, 0]).compared.feasible


def test_tiny_coefficients_of_huge_columns_are_not_rounding():
    design = [[entry * 10**160 for entry in row] for row in X]
    best = certify.fit(design, Y, lasso="5e159").coefficients
    fit = certify.fit(design, Y, lasso="5e159", coefficients=best)
    assert fit.gap == 0 and not fit.compared.rounded


@pytest.mark.parametrize(
    ("theirs", "ours", "words"),
    [
        ({"lasso": "0.4"}, {"lasso": "0.2"}, "2τ in place"),
        ({"lasso": "1.2"}, {"lasso": "0.2"}, "nτ in place"),
        ({"lasso": "0.2", "intercept": True}, {"lasso": "0.2"}, "an intercept"),
        ({"lasso": "0.2"}, {"lasso": "0.2", "intercept": True}, "no intercept"),
        ({"lasso": "0.4", "intercept": True}, {"lasso": "0.2"}, "itself); and an intercept"),
        ({"lasso": "0.2", "standardize": True}, {"lasso": "0.2", "intercept": True}, "as in glmnet"),
        ({"subset": 2, "intercept": True}, {"subset": 2}, "an intercept"),
    ],
)
def test_another_convention_is_recognised(theirs, ours, words):
    answer = [round(float(value), 6) for value in certify.fit(X, Y, **theirs).original_coefficients]
    (convention,) = certify.fit(X, Y, coefficients=answer, **ours).compared.conventions
    assert words in convention


def test_an_intercept_written_last_is_recognised():
    best = certify.fit(X, Y, lasso=1, intercept=True)
    assert certify.fit(X, Y, lasso=1, intercept=True, coefficients=[best.intercept, *best.coefficients]).gap == 0
    fit = certify.fit(X, Y, lasso=1, intercept=True, coefficients=[*best.coefficients, best.intercept])
    assert fit.gap > 0 and "written last" in fit.compared.conventions[0]


def test_a_merely_wrong_answer_is_given_no_convention():
    assert certify.fit(X, Y, lasso=1, coefficients=[1, -1, 2]).compared.conventions == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.txt", "0.5\n0\n-2\n"),
        ("c.txt", "[ 0.5  0.  -2. ]\n"),
        ("c.csv", "0.5,0,-2,\r\n"),
        ("c.csv", "\ufeffcoef\n0.5\n0\n\n-2\n"),
        ("c.csv", "0,5;0;-2\n"),
        ("c.csv", ",0\n0,0.5\n1,0.0\n2,-2.0\n"),
        ("c.csv", '"","s1"\n"(Intercept)",0\n"x3",-2\n"x1",0.5\n'),
        ("c.csv", "x3;-2\nx1;0,5\n"),
        ("c.csv", "x2,x1,x3\n0,1/2,-2\n"),
        ("c.json", "[0.5, 0, -2]"),
        ("c.json", '{"coefficients": ["1/2", "0", "-2"], "intercept": "0"}'),
    ],
)
def test_coefficient_files(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    fit = certify.fit(X, Y, lasso=1, coefficients=tmp_path / name)
    assert fit.compared.coefficients == [Fraction(1, 2), 0, -2]


def test_the_screen_shows_names_as_text_and_spares_the_input(tmp_path):
    table = tmp_path / "t.csv"
    pd.DataFrame(X, columns=["[red]a", "b\x1b[2J", ":smile:"]).assign(y=Y).to_csv(table, index=False)
    options = ["fit", str(table), "--response", "y", "--lasso", "1"]
    screen = CliRunner().invoke(cli, options).stdout
    assert all(text in screen for text in ("6 rows × 3", "[red]a", r"b\x1b[2J", ":smile:", "1.545454545"))
    before = table.read_text()
    run = subprocess.run([sys.executable, "-m", "certify", *options, "--certificate", table], capture_output=True)
    assert run.returncode == 2 and b"Traceback" not in run.stderr and table.read_text() == before


def published(name, response):
    if name == "Filip.dat":
        x, y = zip(
            *((row.split()[::-1]) for row in (DATA / name).read_text().splitlines()[60:] if row.strip()),
            strict=True,
        )
        return [[Fraction(value) ** power for power in range(1, 11)] for value in x], y, {}
    reading = {"prostate.data": {"ignore": "train"}, "Longley.dat": {"skip_rows": 59}}
    return DATA / name, response, reading.get(name, {})


def digits(values, texts, count):
    return len(values) == len(texts) and all(
        abs(value - exact) <= abs(exact) / 10**count for value, exact in zip(values, fractions(texts), strict=True)
    )


@pytest.mark.skipif(not DATA.is_dir(), reason="the published data are not here")
@pytest.mark.parametrize(
    "name",
    ["diabetes.tsv", "prostate.data", "winequality-red.csv", "Longley.dat", "Filip.dat", "gasoline.csv"],
)
def test_published_data(name):
    expected = json.loads((DATA / "expected.json").read_text())["files"][name]
    table, response, reading = published(name, expected["response"])

    def fit(**options):
        found = certify.fit(table, response, **reading, **options)
        assert found.optimal
        return found, [j for j, t in enumerate(found.coefficients) if t], [t for t in found.coefficients if t]

    want, (found, _, _) = expected["least_squares"], fit(least_squares=True, intercept=True)
    assert (found.objective * found.n, found.unique) == (Fraction(want["rss_exact"]), want["unique"])
    assert digits([found.intercept, *found.coefficients], want["intercept_then_slopes_decimal"], 18)
    assert "nist_certified" not in want or digits([found.intercept, *found.coefficients], want["nist_certified"], 14)
    found, _, _ = fit(least_squares=True)
    assert digits([found.objective * found.n], [expected["least_squares_no_intercept"]["rss_decimal"]], 18)
    want, (found, support, _) = expected["best_subset_3"], fit(subset=3, intercept=True)
    assert (support, found.objective * found.n, found.unique) == (
        want["indices"],
        Fraction(want["rss_exact"]),
        True,
    )
    for key, intercept in (("lasso_raw_no_intercept", False), ("lasso_centred", True)):
        want = expected[key]
        found, support, _ = fit(lasso=want["tau"], intercept=intercept)
        assert (support, found.objective, found.unique) == (
            want["support"],
            Fraction(want["objective_exact"]),
            want["unique"],
        )
    want = expected["lasso_standardised"]
    _, support, values = fit(lasso=want["tau"], standardize=True)
    assert support == want["support"]
    assert digits(values, want["standardised_coefficients_on_support_decimal"], 10)
