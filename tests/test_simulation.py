"""Simulation, curves and a user's own values."""

import numpy as np
import pytest
from scipy import stats

from certify.instances.building import Builder
from certify.instances.choices import Choices, Style
from certify.instances.hints import NOISES
from certify.instances.plan import Plan
from certify.kernel.errors import InputError
from certify.kernel.statement import Statement
from certify.kernel.values import entries
from certify.theories.conversions import as_float
from certify.theories.records import SAMPLERS
from certify.trials import Instances, confidence, curves, evaluate_at, simulate
from certify.trials.experiments import fixed_batch

LET = [
    "X: matrix(n, d)", "theta, u: vector(d)", "eps: random vector(n)", "b, Z: random vector(d)", "k: integer",
    "V: matrix(d, N)", "R: random matrix(n, d)", "T: subset(d)", "j: index(d)", "Y = X @ theta + eps",
    "mse = norm2(X @ (b - theta))^2/n", "fit(A) = norm2(proj(X[:, A]) @ eps)^2",
]  # fmt: skip
NOISE = ["subgaussian(eps, sigma^2)", "sigma > 0"]
LEAST = [*NOISE, "least_squares(b, X, Y)"]
LEVEL = "0 < delta < 1"
SPARSE = [*NOISE, "1 <= k <= d/2", "norm0(theta) <= k", "best_subset(b, X, Y, k)"]
TAIL = "P(mse <= {}*sigma^2*(rank(X) + log(1/delta))/n) >= 1 - delta"
EACH = "all(subgaussian(Z[i], 1) for i in index(d))"


def statement(claim, given=()):
    return Statement.read(claim, given, LET)


def simulated(claim, given=(), **options):
    return simulate([statement(claim, given)], **options)[0]


@pytest.mark.parametrize(
    "text",
    [
        "norminf(X.T @ X/n - eye(d))",
        "max(fit(A) - card(A) for A in subset(d) if card(A) <= 2)",
        "sum(sum(X[i, l]*u[l] for l in T) for i in index(n) if eps[i] > 0)",
        "[[X[i, l]*i for i in index(n)] for l in index(d)] @ eps",
        "[sign(u[i])*max(abs(u[i]) - 1, 0) for i in index(d)] - u[~T]",
        "sup(dot(eps, X @ w)^2 for w in vector(d) if norm2(w) <= 2)",
        "sup(sup(dot(eps, X[:, A] @ w) for w in vector(d) if norm1(w) <= 1) for A in subset(d))",
        "card(support(u) | {i for i in index(d) if theta[i] > 0}) + norm0(u) + binomial(d, 2) + rank(X)",
        "(u if j in T else theta) + pinv(X) @ eps",
        "ind(all(any(X[i, l] == 0 for i in index(n)) for l in T))",
        "[u[j], norm1(u)]",
    ],
)
def test_floats_agree_with_the_kernel(text):
    read = statement(f"({text}) == ({text})")
    term = read.conclusion.args[0]
    builder = Builder(Plan([], read.variables), [term], Instances())
    for seed in range(12):
        instance = builder.build(Style.drawn(Choices.seeded(seed), extreme=0.5))
        exact = [as_float(cell) for cell in entries(instance.evaluator.value(term))]
        assert fixed_batch(instance).value(term).ravel() == pytest.approx(exact, rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("law", NOISES)
def test_each_law_has_variance_one_and_a_subgaussian_mgf(law):
    sample = SAMPLERS[law](np.random.default_rng(0), 200_000, 3) @ np.array([0.6, 0.0, 0.8])
    assert sample.var() == pytest.approx(1, abs=0.02)
    assert np.exp(1.5 * sample).mean() <= 1.03 * np.exp(1.5**2 / 2)


def test_the_limits_of_a_probability_are_binomial():
    event = np.arange(2000) < 37
    band = confidence.chance(event, event, event)
    assert stats.binom.sf(36, 2000, band.lower[0] + 1e-5) == pytest.approx(confidence.RISK, rel=1e-4)
    assert stats.binom.cdf(37, 2000, band.upper[0] - 1e-5) == pytest.approx(confidence.RISK, rel=1e-4)


def test_the_limits_of_a_mean_cover_it_under_light_and_heavy_tails():
    normal = np.random.default_rng(1).standard_normal((200, 2000))
    for sample, truth in ((normal**2, 1), (normal, 0), (np.exp(4 * normal), np.exp(8)), (normal > 4.5, 3.4e-6)):
        band = confidence.mean(sample.astype(float))
        assert (band.lower <= truth).all()
        assert (truth <= band.upper).all()
    assert confidence.mean(normal**2).lower.min() > 0.55


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(mse) <= sigma^2*rank(X)/n", LEAST),
        (TAIL.format("2.32"), [*LEAST, LEVEL]),
        ("P(n*mse == norm2(proj(X) @ eps)^2) == 1", LEAST),
        ("P(norm2(Z)^2 > d) <= 0", ["rademacher(Z)"]),
        ("E(norm2(Z/3)^2) == d/9", ["rademacher(Z)"]),
        ("E(mse) == integral(P(mse >= t) for t in real if t >= 0)", SPARSE),
        ("P(max(fit(A) for A in subset(d)) > t) <= sum(P(fit(A) > t) for A in subset(d))", NOISE),
        ("E(exp(3*dot(u, Z))) == exp(9*norm2(u)^2/2)", ["gaussian(Z, 1)"]),
        ("subgaussian(X.T @ eps/n, sigma^2/n)", [*NOISE, "X.T @ X/n == eye(d)"]),
        ("P(norminf(R.T @ R/n - eye(d)) > t) <= d^2*exp(-n*t^2/2)", ["rademacher(R)", "t > 0"]),
        (
            "E(sup(dot(V @ w, Z) for w in vector(N) if simplex(w))) <= sqrt(2*log(N))",
            ["all(subgaussian(dot(V[:, i], Z), 1) for i in index(N))"],
        ),
        ("P(norminf(X.T @ (Y - X @ b)) <= n*tau) >= 1", [*NOISE, "tau > 0", "lasso(b, X, Y, tau)"]),
    ],
)
def test_a_true_claim_raises_no_alarm_even_when_it_is_an_equality(claim, given):
    result = simulated(claim, given)
    assert result.tested, result.alarm or result.reason
    assert 0 < result.false_alarm < 1e-5


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(mse) <= 0.8*sigma^2*rank(X)/n", LEAST),
        (TAIL.format("0.7"), [*LEAST, LEVEL]),
        ("E(mse) == integral(P(sqrt(mse) >= t) for t in real if t >= 0)", SPARSE),
        ("subgaussian(eps, sigma)", NOISE),
        ("subgaussian(Z, 1)", [EACH]),
        ("P(norminf(Z) > t) <= exp(-t^2/2)", [EACH, "t > 0"]),
        ("gaussian(Z, 1)", ["subgaussian(Z, 1)"]),
    ],
)
def test_a_false_claim_raises_an_alarm(claim, given):
    alarm = simulated(claim, given, effort=2).alarm
    assert alarm.left.lower > alarm.right.upper


def test_every_law_is_used_and_the_slack_is_measured():
    result = simulated("E(mse) <= 16*sigma^2*rank(X)/n", LEAST)
    assert {scenario.law for scenario in result.scenarios} == set(NOISES)
    assert 14 < result.slack < 16.5
    assert result == simulated("E(mse) <= 16*sigma^2*rank(X)/n", LEAST)


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("E(sup(norm1(w + Z) for w in vector(d) if norm2(w) <= 1)) >= 0", ["gaussian(Z, 1)"], "closed form"),
        ("E(norm2(Z)) <= 1", ["subgaussian(norm2(Z) - 1, 1)"], "not linear"),
        ("E(norm2(Z)) <= 1", ["P(norm2(Z) > 0) <= 0"], "not known to meet"),
    ],
)
def test_what_cannot_be_simulated_says_why(claim, given, cause):
    result = simulated(claim, given)
    assert (result.draws, result.tested) == (0, False)
    assert cause in result.reason


def test_curves_follow_the_chi_squared_quantile():
    found = {curve.variable: curve for curve in curves(statement(TAIL.format("2.32"), [*LEAST, LEVEL]))}
    assert set(found) == {"n", "d", "delta"}
    curve = found["n"]
    assert (curve.measure, curve.x[-1], curve.fixed["d"], curve.fixed["delta"]) == ("quantile", 128, "4", "1/10")
    assert curve.bound[-1] == pytest.approx(2.32 * (4 + np.log(10)) / 128)
    assert curve.simulated["gaussian"][-1] == pytest.approx(stats.chi2.isf(0.1, 4) / 128, rel=0.12)


SLOW_RATE = statement("mse <= 4*tau*norm1(theta)", ["lasso(b, X, Y, tau)", "norminf(X.T @ eps) <= n*tau"])
OWN = {"X": np.eye(2), "theta": [3, 0], "eps": "[1/10, -1/10]", "tau": 0.1}


def test_own_values_give_both_sides_and_the_estimator():
    result = evaluate_at(SLOW_RATE, OWN)
    assert (result.hypotheses_held, result.held, result.values["b"]) == (True, True, "[29/10, 0]")
    assert (result.left, result.right) == (0.005, 1.2)


def test_an_unmet_hypothesis_is_named():
    result = evaluate_at(SLOW_RATE, OWN | {"b": [30, 0]})
    assert (result.hypotheses_held, result.held, result.unmet) == (False, False, ("lasso(b, X, Y, tau)",))


def test_the_response_may_stand_for_the_noise():
    values = {"X": np.eye(2), "theta": [3, 0], "Y": [3.1, -0.1], "tau": "1/10"}
    assert evaluate_at(SLOW_RATE, values).values["eps"] == "[1/10, -1/10]"
    with pytest.raises(InputError, match="differs"):
        evaluate_at(SLOW_RATE, values | {"eps": [0, 0]})


def test_an_irrational_penalty_is_solved_exactly():
    result = evaluate_at(SLOW_RATE, OWN | {"tau": "sqrt(log(2))/3"})
    assert (result.hypotheses_held, result.held) == (True, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"theta": [1, 2, 3]}, "d = 3"),
        ({"tua": 1}, "did you mean tau"),
        ({"X": [1, 2]}, "matrix"),
        ({"tau": float("nan")}, "tau"),
        ({"eps": [1, "x"]}, "an entry of eps"),
        ({"tau": None}, "give a value for tau"),
    ],
)
def test_bad_values_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_at(SLOW_RATE, {name: value for name, value in (OWN | change).items() if value is not None})


def test_a_probabilistic_claim_is_simulated_or_judged_on_the_given_noise():
    values = {"X": np.eye(2), "theta": [1, 0], "sigma": 1, "delta": 0.1}
    true, false = (statement(TAIL.format(constant), [*LEAST, LEVEL]) for constant in ("2.32", "0.5"))
    assert evaluate_at(true, values).draws >= 2000
    assert (evaluate_at(true, values).held, evaluate_at(false, values).held) == (True, False)
    outcome = evaluate_at(true, values | {"eps": [6, 0]})
    assert (outcome.held, outcome.left, outcome.draws) == (False, 18, 0)


NEW_FORMS = ["U, W: random real", "Z: random vector(d)", "mu, s: vector(d)", "total = dot(ones(d), Z - mu)"]
SHIFTED = "all(subgaussian(Z[i] - mu[i], s[i]^2) and s[i] > 0 for i in index(d))"
BOUNDED = "all(0 <= Z[i] <= 4 and E(Z[i]) == mu[i] for i in index(d))"
# The claim with a hole, its true and its false filling, and the hypotheses.
HOLES = [
    ("Var(total) <= {}*norm2(s)^2", "1", "1/3", [SHIFTED, "independent(Z)"]),
    ("P(total >= t) <= exp(-t^2/({}*d))", "8", "1/200", [BOUNDED, "independent(Z)", "t > 0"]),
    (
        "Var(U + W) == {}*Var(U) + Var(W)",
        "1",
        "4",
        ["independent(U, W)", "Var(U) == 2", "E(U) == 0", "gaussian(W - 1, 1)"],
    ),
    ("Cov(U, 2*U) == {}*v", "2", "6", ["gaussian(U - m, v)", "v > 0"]),
    ("E(exp(total/4)) == {}*prod(E(exp((Z[i] - mu[i])/4)) for i in index(d))", "1", "3", [SHIFTED, "independent(Z)"]),
    ("subexponential({}*U, v, b)", "1", "3", ["subexponential(U, v, b)", "v > 0", "b > 0"]),
    ("psi2(U)^2 <= {}*v", "8/3", "1", ["subgaussian(U, v)", "v > 0"]),
    ("E(U^2) <= {}*K^2", "1", "1/10", ["psi2(U) <= K", "K > 0"]),
    ("E(abs(U)) <= {}*K", "1", "1/8", ["psi1(U) <= K", "K > 0"]),
    ("independent(U, W + {}*U)", "0", "3", ["independent(U, W)", "gaussian(U, 1)", "gaussian(W, 1)"]),
    ("independent(Z + {}*Z[1]*ones(d))", "0", "3", ["gaussian(Z, 1)"]),
]


@pytest.mark.parametrize(("claim", "right", "wrong", "given"), HOLES)
def test_moments_independence_and_orlicz_norms_are_simulated(claim, right, wrong, given):
    true, false = simulate([Statement.read(claim.format(filling), given, NEW_FORMS) for filling in (right, wrong)])
    assert true.tested, true.alarm or true.reason
    assert false.alarm


def test_a_dropped_independence_raises_an_alarm():
    assert simulate([Statement.read("Var(total) <= norm2(s)^2", [SHIFTED], NEW_FORMS)])[0].alarm
