"""Other solvers' answers, ordinary tables, and the guarantee for a fit."""

import json
from fractions import Fraction
from math import log, sqrt
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

import certify
from certify import InputError

TABLES = Path(__file__).parent / "cases" / "tables"
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SMALL = pd.read_csv(TABLES / "small.csv")


def fit(table="small.csv", **options):
    return certify.fit(TABLES / table, "y", **options)


@pytest.mark.parametrize("name", ["glmnet_coef.csv", "glmnet_printed.txt", "glmnet_two_intercepts.csv"])
def test_glmnet_is_read_in_the_tables_units(name):
    found = fit(lasso=1, standardize=True, coefficients=TABLES / name)
    assert (found.compared.verdict, found.compared.units, found.compared.conventions) == (
        "within tolerance",
        "table",
        [],
    )
    assert 0 <= found.relative_gap == found.gap / found.objective < 1e-9


def test_scaled_coefficients_are_still_read_as_such():
    ours = fit(lasso=1, standardize=True)
    for answer, units in ((ours.coefficients, "standardized"), (ours.original_coefficients, "table")):
        compared = fit(lasso=1, standardize=True, coefficients=answer).compared
        assert (compared.verdict, compared.units) == ("exact", units)


@pytest.mark.parametrize(
    ("table", "name", "words"),
    [("small.csv", "series_coef.csv", "header"), ("small_const.csv", "const_coef.csv", "const")],
)
def test_pandas_and_statsmodels_conventions(table, name, words):
    found = fit(table, lasso=1, intercept=True, coefficients=TABLES / name)
    assert (found.compared.verdict, found.relative_gap < 1e-9) == ("within tolerance", True)
    assert words in found.compared.reading[0]


ANSWER = {
    "indexed": ",feature,coefficient\n0,body mass,0.5\n1,c,-2\n2,Intercept,7\n",
    "broom": '"","term","estimate","std.error"\n"1","(Intercept)",7,1\n"2","`body mass`",0.5,1\n"3","c",-2,1\n',
    "R's coef": "(Intercept)   body.mass           b \n        7.0         0.5          NA \n   c \n-2.0 \n",
    "R's lm": "\nCall:\nlm(y ~ ., data = d)\n\nCoefficients:\n(Intercept)  `body mass`  c\n  7.0  0.5  -2.0\n",
    "R's summary": "Residuals:\n Min 1Q\n -1 2\n\nCoefficients:\n     Estimate Std. Error t value Pr(>|t|)\n"
    "(Intercept)  7.0  1.1  6.3 < 2e-16 ***\n`body mass`  0.5  0.1  5.0  0.01 *\nc  -2.0  1.0 -2.0  0.2\n---\nSignif.",
    "R's vector": "[1]  7.0  0.5  0.0\n[4] -2.0\n",
    "R's write.csv": '"","x"\n"(Intercept)",7\n"body mass",0.5\n"b",NA\n"c",-2\n',
    "glmnet": '4 x 1 sparse Matrix of class "dgCMatrix"\n   s1\n(Intercept) 7\nV1 0.5\nV2 .  \nV3 -2\n',
    "glmnet, named": '4 x 1 sparse Matrix of class "dgCMatrix"\n   s=0.1\n(Intercept) 7\nbody mass 0.5\nb .\nc -2\n',
    "statsmodels' params": "const        7.0\nbody mass    0.5\nb            0.0\nc           -2.0\ndtype: float64\n",
    "statsmodels' summary": "Dep. Variable:  y\n=====\n     coef    std err   t\n-----\nconst 7.0 1 2\nx1 0.5 1 2\n"
    "x2 0 1 2\nx3 -2.0 1 2\n=====\nOmnibus: 3\n",
    "a printed Series": "0    7.0\n1    0.5\n2    0.0\n3   -2.0\ndtype: float64\n",
    "numpy's repr": "array([ 7. ,  0.5,\n        0. , -2. ])\n",
    "a list": "[np.float64(7.0), np.float64(0.5), np.float64(0.0), np.float64(-2.0)]",
    "numpy's savetxt": "7.0e+00 5.0e-01 0.0e+00 -2.0e+00\n",
    "one row of a frame": ",const,body mass,b,c\n0,7,0.5,0,-2\n",
}


@pytest.mark.parametrize("form", ANSWER)
def test_every_way_to_save_coefficients_reads_alike(tmp_path, form):
    (path := tmp_path / "c.txt").write_text(ANSWER[form])
    table = SMALL.rename(columns={"a": "body mass"})
    compared = certify.fit(table, "y", least_squares=True, intercept=True, coefficients=path).compared
    assert (compared.intercept, compared.coefficients) == (7, [0.5, 0, -2])


@pytest.mark.parametrize(
    "text",
    ['"","s0","s1"\n"a",1,2\n"b",3,4\n', "     s0 s1\na 1 2\nb 3 4\n", "(Intercept),1\n(Intercept),2\n", "a 1\nb\n"],
)
def test_a_doubtful_file_of_coefficients_is_refused(tmp_path, text):
    (path := tmp_path / "c.txt").write_text(text)
    with pytest.raises(InputError, match="--coefficients"):
        fit(lasso=1, intercept=True, coefficients=path)


def test_the_verdict_is_graded_and_a_neighbouring_problem_comes_first(run_certify, tmp_path):
    def screen(coefficients):
        (tmp_path / "c.json").write_text(json.dumps([float(value) for value in coefficients]))
        options = ("--response", "y", "--lasso", 1, "--intercept", "--coefficients", tmp_path / "c.json")
        return " ".join(run_certify("fit", TABLES / "small.csv", *options).out.split())

    best = fit(lasso=1, intercept=True).coefficients
    near, far = screen([value * Fraction("1.0001") for value in best]), screen([1, 1, 1])
    assert ("within a solver's tolerance" in near, "not optimal" in near, "not optimal" in far) == (True, False, True)
    doubled = screen(fit(lasso=2, intercept=True).coefficients)
    assert doubled.index("2τ in place of τ") < doubled.index("not optimal") < doubled.index("Estimator")


def test_a_printed_summary_with_too_few_digits_is_told_so():
    best = fit(least_squares=True, intercept=True)
    printed = [round(value, 2) for value in (best.intercept, *best.coefficients)]
    compared = fit(least_squares=True, intercept=True, coefficients=printed).compared
    assert (compared.verdict, "rounded" in compared.conventions[0]) == ("off", True)


def test_another_reference_level_is_named():
    with pytest.raises(InputError, match="'g' has columns here for 'v', 'w'"):
        fit("factor.csv", lasso=1, intercept=True, coefficients={"gu": 1, "gv": 2})


def test_a_fitted_estimator_gives_its_own_problem():
    linear = pytest.importorskip("sklearn.linear_model")
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = SMALL.drop(columns="y"), SMALL.y
    for model, estimator, kind in (
        (linear.Lasso(alpha=0.5), "lasso", "centred"),
        (linear.LassoCV(cv=3), "lasso", "centred"),
        (linear.LassoLars(alpha=2, fit_intercept=False), "lasso", "as given"),
        (linear.LinearRegression(), "least_squares", "centred"),
        (linear.OrthogonalMatchingPursuit(n_nonzero_coefs=3), "subset", "centred"),
        (make_pipeline(StandardScaler(), linear.Lasso(alpha=1)), "lasso", "standardized"),
    ):
        found = certify.fit(X[["c", "a", "b"]], y, model=model.fit(X, y))
        assert (found.estimator, found.model, found.compared.verdict) == (estimator, kind, "within tolerance")
    for model in (
        linear.Ridge().fit(X, y),
        linear.ElasticNet().fit(X, y),
        linear.Lasso(positive=True).fit(X, y),
        linear.Lasso(),
    ):
        with pytest.raises(InputError, match="model: "):
            certify.fit(X, y, model=model)


def test_pandas_row_index_is_no_predictor():
    assert fit("unnamed.csv", subset=1, intercept=True).support == ["a"]
    assert fit("unnamed.csv", subset=1, ignore="Unnamed: 0").columns == ["a", "b", "c"]
    assert "id counts the rows" in certify.fit(SMALL.assign(id=range(1, 13)), "y", subset=1).notes[0]


def test_the_response_is_not_regressed_on_itself():
    for table, response in ((SMALL, SMALL.y), (SMALL.assign(copy=SMALL.y / 1), "y"), (SMALL.to_numpy(), list(SMALL.y))):
        with pytest.raises(InputError, match="is the response itself"):
            certify.fit(table, response, subset=1)


def test_a_factor_is_coded_as_its_dummies():
    words, dummies = (fit(name, lasso=1, intercept=True) for name in ("factor.csv", "dummies.csv"))
    assert (words.objective, words.coefficients) == (dummies.objective, dummies.coefficients)
    assert (words.columns[3:], "against the level u" in words.notes[0]) == (["gv", "gw"], True)
    assert fit("factor.csv", lasso=1).columns[3:] == ["gu", "gv", "gw"]
    named = dict(zip(dummies.columns, dummies.coefficients, strict=True))
    assert fit("factor.csv", lasso=1, intercept=True, coefficients=named).gap == 0


def test_a_category_of_numbers_is_a_factor():
    table = SMALL.assign(dose=pd.Categorical([30, 10, 20] * 4, categories=[30, 5, 20, 10]))
    assert certify.fit(table, "y", least_squares=True, intercept=True).columns[3:] == ["dose20", "dose10"]


def test_missing_cells_get_one_message_or_are_dropped():
    with pytest.raises(InputError, match=r"2 missing cells.*rows 4, 9; --drop-missing"):
        fit("na.csv", lasso=1)
    dropped = fit("na.csv", lasso=1, drop_missing=True)
    assert dropped.objective == certify.fit(pd.read_csv(TABLES / "na.csv").dropna(), "y", lasso=1).objective
    assert (dropped.n, "Left out 2 of the 12 rows" in dropped.notes[0]) == (10, True)


def test_an_unknown_keyword_is_named():
    with pytest.raises(InputError, match="sample_weight"):
        fit(lasso=1, sample_weight=[1] * 12)


def test_a_search_that_stops_early_says_why(run_certify, tmp_path):
    np.savetxt(path := tmp_path / "t.csv", np.random.default_rng(0).integers(-9, 9, (25, 121)), "%d", ",")
    too_large = run_certify("fit", path, "--response", "x1", "--subset", 8).out
    too_late = run_certify("fit", path, "--response", "x1", "--subset", 2, "--timeout", "1e-9").out
    assert ("size limit" in too_large, "--timeout" in too_large) == (True, False)
    assert ("size limit" in too_late, "--timeout" in too_late) == (False, True)


def test_the_screen_says_when_a_certificate_holds_the_data(run_certify, tmp_path):
    np.savetxt(wide := tmp_path / "t.csv", np.arange(12).reshape(2, 6) ** 2, "%d", ",")
    options = ("--lasso", 1, "--certificate", tmp_path / "c.json")
    assert "raw data" in run_certify("fit", wide, "--response", "x1", *options).out
    assert "raw data" not in run_certify("fit", TABLES / "small.csv", "--response", "y", *options).out


@pytest.mark.parametrize("d", [3, 30])
def test_the_guarantee_is_its_formula(d):
    rng = np.random.default_rng(d)
    X, y = rng.standard_normal((80, d)).round(2), rng.standard_normal(80).round(2)
    X[:, 1] = X[:, 0]
    whole = np.c_[np.ones(80), X]
    least = whole @ np.linalg.lstsq(whole, y)[0]
    for sigma, level in ((2, log(10)), (None, log(20))):
        found = certify.fit(X, y, lasso="0.1", standardize=True, sigma=sigma, delta="0.1")
        fitted = whole @ np.array([found.original_intercept, *found.original_coefficients], float)
        noise = float(found.guarantee.sigma) * sqrt((d + 2 * sqrt(d * level) + 2 * level) / 80)
        assert found.guarantee.bound == pytest.approx((sqrt(np.mean((fitted - least) ** 2)) + noise) ** 2, rel=1e-4)
    exact = sqrt(((y - least) ** 2).sum() / chi2.ppf(0.05, 80 - d))
    assert exact < found.guarantee.sigma < 1.15 * exact


@pytest.mark.parametrize("sigma", [None, 1])
def test_the_guarantee_holds_at_its_level(sigma):
    rng = np.random.default_rng(0)
    X, shares = rng.standard_normal((12, 2)).round(1), []
    for _ in range(100):
        y = (mean := 50 + X @ [1, -2]) + rng.standard_normal(12).round(2)
        found = certify.fit(X, y, lasso="0.01", intercept=True, sigma=sigma, delta="0.5")
        error = np.mean((float(found.intercept) + X @ np.array(found.coefficients, float) - mean) ** 2)
        shares.append(error / found.guarantee.bound)
    assert 0.05 < np.median(shares) < 1


def test_the_guarantee_covers_the_other_solvers_answer_too():
    plain, judged = (fit(lasso=1, intercept=True, coefficients=answer) for answer in (None, [5, 5, 5]))
    assert plain.guarantee.bound < judged.compared.loss - plain.objective < judged.guarantee.bound


def test_a_wide_table_has_a_guarantee_only_for_a_given_sigma():
    X, y = [[1, 0, 2], [0, 1, 5]], [3, 1]
    shown = certify.fit(X, y, lasso="0.1").to_json()
    assert (shown["guarantee"], "--sigma" in shown["guarantee_reason"]) == (None, True)
    assert {"bound", "delta", "sigma", "assumes", "id"} < set(
        certify.fit(X, y, lasso=1, sigma=1).to_json()["guarantee"]
    )


@pytest.mark.skipif(not DATA.exists(), reason="the published data is not here")
@pytest.mark.parametrize(
    ("file", "response"), [("diabetes.tsv", "Y"), ("prostate.data", "lpsa"), ("winequality-red.csv", "quality")]
)
def test_a_cross_validated_lasso_is_guaranteed_to_beat_the_mean(file, response):
    linear = pytest.importorskip("sklearn.linear_model")
    table = pd.read_csv(DATA / file, sep=";" if "wine" in file else "\t")
    X, y = table.drop(columns=[response, "train", "Unnamed: 0"], errors="ignore"), table[response]
    found = certify.fit(X, y, model=linear.LassoCV().fit(X, y))
    assert found.guarantee.bound < found.guarantee.variance_of_y == pytest.approx(y.var(ddof=0))


def test_files_that_could_be_misread():
    with pytest.raises(InputError, match="row 3: a quote is left open"):
        fit("open_quote.csv", ignore="note", least_squares=True)
    with pytest.raises(InputError, match=r"the formula '=A2\+A3'"):
        fit("uncomputed_formulas.xlsx", least_squares=True)
    typed = [["1.234", "2.5"], ["2.125", "3.5"], ["3.375", "1.5"], ["4.625", "0.5"]]
    read = fit("numbers_beside_text.xlsx", least_squares=True, decimal="comma")
    assert read.coefficients == certify.fit(typed, [1, 4, 2, 7], least_squares=True).coefficients
