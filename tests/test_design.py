import json
import signal
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import certify
from certify.cli import main
from certify.estimators.restricted import cover
from certify.kernel.spectrum import check_design

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "example.csv"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the published data is not here")


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["certify", "design", *map(str, arguments)])
        monkeypatch.setenv("COLUMNS", "80")
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_json_and_the_certificate_agree(run, tmp_path):
    path = tmp_path / "certificate.json"
    code, out, _ = run(EXAMPLE, "--response", "y", "--k", 2, "--sigma", "1/2", "--json", "--certificate", path)
    shown, certificate = json.loads(out), json.loads(path.read_text())
    assert (code, shown["n"], shown["d"], shown["rank"]) == (0, 500, 8, 8)
    assert shown["assumptions"] == {"k": 2, "sigma": "1/2", "delta": "1/20", "l1_norm": None}
    assert "500 × 8" in check_design(certificate)
    for name in ("lambda_min", "restricted_eigenvalue", "compatibility"):
        assert [shown[name][end] for end in ("lower", "upper")] == [
            certificate[name][end] for end in ("lower", "upper")
        ]
    data = np.loadtxt(EXAMPLE, delimiter=",", skiprows=1)
    X, y = data[:, :-1], data[:, -1]
    incoherence = np.abs(X.T @ X / 500 - np.eye(8)).max()
    figures = [float(Fraction(shown[key])) for key in ("incoherence", "tau_zero", "zero_error")]
    assert figures == pytest.approx([incoherence, np.abs(X.T @ y).max() / 500, y @ y / 500])
    assert shown["largest_inc_k"] == int(1 / (14 * incoherence)) >= 2


def test_the_terminal_shows_names_as_text(run, tmp_path):
    (tmp_path / "table.csv").write_text("[bold]a,b\x1b[2J,:smile:\n1,2,1\n2,4,0\n3,6,7\n")
    code, out, _ = run(tmp_path / "table.csv")
    assert code == 0
    assert "3 rows × 3 predictors" in out
    assert r"[bold]a, b\x1b[2J, :smile:" in out
    assert "Null vector" in out
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("option", "value"),
    [("--k", "0"), ("--k", "1.5"), ("--k", "10"), ("--sigma", "0"), ("--sigma", "nan"), ("--delta", "1"),
     ("--delta", "0"), ("--l1-norm", "-1"), ("--gap", "0"), ("--gap", "5"), ("--timeout", "0"), ("--jobs", "0"),
     ("--skip-rows", "-1")],
)  # fmt: skip
def test_a_bad_option_is_named(run, option, value):
    code, out, error = run(EXAMPLE, option, value)
    assert (code, out) == (2, "")
    assert option in error


def test_the_certificate_never_replaces_the_table(run, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a\n1\n")
    assert run(path, "--certificate", path)[0] == 2
    assert path.read_text() == "a\n1\n"


def test_an_orthogonal_design_is_exact():
    result = certify.design([[1, 1, 1], [1, -1, 1], [1, 1, -1], [1, -1, -1]], k=2)
    assert (result.ort, result.incoherence, result.largest_inc_k) == (True, 0, None)
    for interval in (result.lambda_min, result.restricted_eigenvalue, result.compatibility):
        assert interval.lower == interval.upper == 1


def test_incoherence_on_its_boundary():
    X = [[0.3, -0.4], [1.1, -0.2], [0.3, 0.4], [1.1, -0.5], [-1.6, -1.4], [1.5, -1.3], [-0.3, -1.6]]
    result = certify.design(X)
    assert (result.incoherence, result.largest_inc_k) == (Fraction(1, 14), 1)


def test_rank_is_that_of_the_decimals():
    X = [[1000.1, 1000.3, -0.2], [1000.2, 1000.1, 0.1], [1000.7, 1000.2, 0.5], [1000.4, 1000.8, -0.4]]
    result = certify.design(X)
    assert (result.rank, result.lambda_min.upper) == (2, 0)


def test_a_time_out_returns_wider_enclosures():
    result = certify.design(EXAMPLE, "y", k=2, gap="1e-4", timeout="1e-9")
    assert result.restricted_eigenvalue.shortfall == "time-out"
    check_design(result.certificate)


def test_ctrl_c_returns_wider_enclosures(run, monkeypatch):
    def interrupted(*arguments, regressions=cover.regressions):
        signal.raise_signal(signal.SIGINT)
        return regressions(*arguments)

    monkeypatch.setattr(cover, "regressions", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    code, out, _ = run(EXAMPLE, "--response", "y", "--k", 2, "--gap", "1e-4")
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert code == 0
    assert "the search was interrupted" in out


@needs_shared
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    "name", ["diabetes.tsv", "prostate.data", "winequality-red.csv", "gasoline.csv", "Longley.dat", "Filip.dat"]
)
def test_published_data(name, standardize):
    path = SHARED / "data" / name
    expected = json.loads(path.with_name("expected.json").read_text())["files"][name]
    if name == "Filip.dat":
        x = [Fraction(line.split()[1]) for line in path.read_text().splitlines()[60:] if line.strip()]
        result = certify.design([[value**power for power in range(1, 11)] for value in x], standardize=standardize)
    else:
        reading = {"prostate.data": {"ignore": "train"}, "Longley.dat": {"skip_rows": 59}}.get(name, {})
        result = certify.design(path, expected["response"], k=2, standardize=standardize, **reading)
        assert list(result.columns[:3]) == expected["columns"][:3]
    assert (result.n, result.d) == (expected["n"], expected["d"])
    assert result.rank == expected["rank_centred" if standardize else "rank_raw"]
    if standardize:
        assert abs(result.incoherence - Fraction(expected["incoherence_standardised"]["decimal"])) < 1e-12
        assert result.largest_squared_norm <= 1
    else:
        assert result.incoherence == Fraction(expected["incoherence_raw"]["exact"])
        assert result.largest_squared_norm == Fraction(expected["max_column_norm2_over_n_raw"]["exact"])
    lower, upper = map(Fraction, expected["lambda_min_standardised" if standardize else "lambda_min_raw"])
    assert upper * Fraction("0.9999999999") <= result.lambda_min.lower <= upper
    assert lower <= result.lambda_min.upper <= lower * Fraction("1.0000000001")
    assert result.restricted_eigenvalue.shortfall is result.compatibility.shortfall is None
    check_design(result.certificate)
