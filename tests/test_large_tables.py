"""The quick ways for large tables give what the plain ways give."""

import json
import random
from base64 import b64encode
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify import InputError
from certify.fitting import certifying
from certify.kernel.errors import Rejected
from certify.kernel.optimality import check_fit
from certify.kernel.rationals import as_fraction
from certify.tables import formats, from_arrays
from certify.tables.loading import load_table

RNG = np.random.default_rng(0)
FLOATS = {
    "full": RNG.standard_normal(3000) * 10.0 ** RNG.integers(-20, 20, 3000),
    "any bits": RNG.integers(1, 0x7FF0 << 48, 500).view(np.float64),
    "short": RNG.standard_normal(500).round(3),
    "dyadic": RNG.integers(-(2**30), 2**30, 2000) / 2.0 ** RNG.integers(0, 60, 2000),
    "powers": np.concatenate([np.nextafter(2.0 ** np.arange(-70, 80), to) for to in (0, 2.0 ** np.arange(-70, 80))]),
    "tens": np.concatenate(
        [np.nextafter(10.0 ** np.arange(-9, 24), to) for to in (0, 10.0 ** np.arange(-9, 24), np.inf)]
    ),
    "zeros": np.array([0.0, -0.0]),
    "single": (RNG.standard_normal(3000) * 10.0 ** RNG.integers(-20, 20, 3000)).astype(np.float32),
    "widened": RNG.standard_normal(2000).astype(np.float32).astype(np.float64),
}


@pytest.mark.parametrize("kind", FLOATS)
def test_a_float_is_the_shortest_decimal_that_prints_as_it(monkeypatch, kind):
    monkeypatch.setattr(from_arrays, "_MANY_CELLS", 0)
    (column,) = load_table(FLOATS[kind]).predictors
    assert list(map(as_fraction, column.values())) == [Fraction(str(value)) for value in FLOATS[kind]]


def outcome(path, **options):
    try:
        table = load_table(path, **options)
    except InputError as error:
        return str(error)
    return table.notes, [(column.name, column.values()) for column in table.columns]


@pytest.mark.parametrize("seed", range(120))
def test_a_file_reads_alike_in_one_batch_and_in_many(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    separator, mark = rng.choice([",.", ";,", "\t.", " .", ";."])
    odd = ["", "NA", "1/3", "1e", "-", "+.5", "5.", "1e400", "1e401", "1.2.3", "1" * 19, "9" * 20, "0" * 120 + "1"]
    odd += ["−2", "1E-05", " 7 ", '"8"', '"9"x', "--1", "inf", "one", "1,234", "1.234", '""', "1e+", "0e0", "1_0"]

    def cell():
        number = rng.choice(["%.17g", "%.18e", "%.2f", "%d"]) % (rng.gauss(0, 1) * 10 ** rng.randint(-3, 5))
        return (rng.choice(odd) if rng.random() < 0.01 else number).replace(".", mark)

    words = ['"u"', "v", '"w, x; and\ny"', "v"] if seed % 2 else ['"u"', "v", "w"]
    lines = [separator.join("abcg"), *[separator.join([f"0{mark}5"] * 3 + ["v"])] * 6]
    lines += [separator.join([cell(), cell(), cell(), rng.choice(words)]) * (rng.random() > 0.03) for _ in range(40)]
    (path := tmp_path / "t.csv").write_text("\n".join(lines) + "\n" * (seed % 3), encoding="utf-8")
    whole = outcome(path, drop_missing=True, decimal="comma" if mark == "," else "point")
    monkeypatch.setattr(formats, "_BATCH_CHARACTERS", 1)
    assert outcome(path, drop_missing=True, decimal="comma" if mark == "," else "point") == whole


def test_the_decimal_mark_may_first_show_in_a_late_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_BATCH_CHARACTERS", 1)
    (path := tmp_path / "t.csv").write_text("a;b\n" + "1;2\n" * 20 + "2,5;3\n")
    assert load_table(path).predictors[0].values()[-1] * 2 == 5


def test_a_table_past_the_limit_is_refused_before_its_cells_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_CELLS", 50)
    monkeypatch.setattr(formats, "_records", None)
    (path := tmp_path / "t.csv").write_text("a,b\n" + "1,2\n" * 100)
    with pytest.raises(InputError, match="limit"):
        load_table(path)


def wide(seed, n=20, d=320):
    rng = np.random.default_rng(seed)
    X = [rng.standard_normal((n, d)), rng.integers(0, 2, (n, d)), 1e9 + rng.standard_normal((n, d)).round(2)][seed % 3]
    X[:, 7] = X[:, 2] if seed % 2 else X[:, 7]
    return X, (X[:, :3] @ [2, -1, 3] + rng.standard_normal(n)).round(3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "options", [{"lasso": "0.3", "intercept": True}, {"l1_ball": 2, "standardize": True}, {"lasso": 1}]
)
def test_screening_gives_the_fit_of_the_whole_table(monkeypatch, seed, options):
    screened = certify.fit(*wide(seed), **options)
    assert "20 × 320" in check_fit(json.loads(json.dumps(screened.certificate)))
    monkeypatch.setattr(certifying, "form_of", lambda *_: "columns")
    whole = certify.fit(*wide(seed), **options)
    assert (screened.objective, screened.optimal, screened.unique) == (whole.objective, True, whole.unique)


def test_columns_that_floats_overlook_are_brought_back(monkeypatch):
    best = certify.fit(*wide(0), lasso="0.5")
    monkeypatch.setattr(certifying.Regression, "likely_columns", lambda *_: [100])
    assert certify.fit(*wide(0), lasso="0.5").coefficients == best.coefficients
    late = certify.fit(*wide(0), lasso="0.5", timeout="1e-9")
    assert (late.optimal, late.lower_bound, late.shortfall) == (False, 0, "time-out")


def test_a_convention_is_found_on_a_wide_table():
    theirs = certify.fit(*wide(0), lasso=1, intercept=True).coefficients
    assert "2τ" in certify.fit(*wide(0), lasso="0.5", intercept=True, coefficients=theirs).compared.conventions[0]


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("digits", [0, 2, 8, 30])
def test_a_left_out_column_that_ties_or_beats_the_level_is_rejected(intercept, digits):
    X, y = wide(0)
    X = [[round(Fraction(x) * 7, digits) for x in row] for row in X]
    good = certify.fit(X, y, lasso=2, intercept=intercept).certificate
    data, used = good["data"], next(j for j, text in enumerate(good["coefficients"]) if text != "0")
    other = next(j for j in range(320) if j not in data["kept"])

    def with_twin(factor):
        packed, units = list(data["packed"]), list(data["units"])
        packed[other], units[other] = packed[used], str(Fraction(units[used]) * factor)
        return good | {"data": data | {"packed": packed, "units": units}}

    assert "the only minimiser" in check_fit(with_twin(Fraction(999_999, 10**6)))
    for factor in (1, 1 + Fraction(1, 10**40), 2):
        with pytest.raises(Rejected, match=f"column {other} is left out"):
            check_fit(with_twin(factor))


def test_a_damaged_packed_table_is_rejected():
    good = certify.fit(*wide(0), lasso="0.5", intercept=True).certificate
    data = good["data"]
    other = next(j for j in range(320) if j not in data["kept"])

    def put(items, value):
        return [*items[:other], value, *items[other + 1 :]]

    damaged = [{"kept": kept} for kept in ([], data["kept"][1:], data["kept"][::-1], [-1], [320], ["0"], [True], None)]
    damaged += [{"packed": put(data["packed"], text)} for text in ("", "é", "AAA", 7, b64encode(bytes(21)).decode())]
    damaged += [{"units": put(data["units"], text)} for text in ("0", "-1", "x", [], "1e9")]
    damaged += [{"packed": data["packed"][1:]}, {"means": []}, {"n": 10}, {"packed": "x"}]
    for change in damaged:
        with pytest.raises(Rejected):
            check_fit(good | {"data": data | change})
    for change in (
        {"coefficients": put(good["coefficients"], "1")},
        {"estimator": "least_squares", "parameter": "0"},
        {"estimator": "subset", "parameter": "3", "tree": ["list"]},
        {"weights": good["coefficients"]},
    ):
        with pytest.raises(Rejected):
            check_fit(good | change)


def test_a_square_table_is_screened_and_not_squared():
    assert certifying.form_of(1500, 1500, "lasso") == certifying.form_of(1000, 50_000, "lasso") == "packed"
    assert certifying.form_of(10**6, 50, "lasso") == "gram"


def test_least_squares_that_cannot_finish_in_time_is_not_begun(tmp_path):
    found = certify.fit(*wide(0, 150, 160), least_squares=True, timeout=2)
    found.write_certificate(tmp_path / "c.json")
    assert (found.shortfall, found.objective < 1e-20) == ("time-out", True)
    assert "not shown" in check_fit(json.loads((tmp_path / "c.json").read_text()))


@pytest.mark.parametrize("standardize", [False, True])
def test_design_gives_what_it_can_on_a_table_too_wide_for_its_search(run_certify, tmp_path, standardize):
    X, y = wide(0, 12, 2100)
    found = certify.design(X, y, sigma=1, k=2, l1_norm=1, standardize=standardize)
    applies = {bound.id: bound.applies for bound in found.guarantees}
    assert (found.shortfall, found.rank, found.lambda_min.upper) == ("size limit", 12 - standardize, 0)
    assert (applies["lasso.slow_rate"], applies["lasso.fast_rate"], applies["theorem_19.mse"]) == (True, None, None)
    np.save(path := tmp_path / "t.npy", X)
    ran = run_certify("design", path, "--certificate", tmp_path / "c.json")
    assert (ran.code, "past the limits" in ran.out, "no certificate" in ran.err) == (2, True, True)
