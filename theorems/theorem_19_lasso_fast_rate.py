"""Theorem 19: on an incoherent design the Lasso finds a k-sparse signal at the rate k·log(d)/n.

The two bounds that hold with high probability are true, and loose by factors near 20. The bound on the mean squared
error in expectation is false, because τ grows as δ shrinks and the bound does not.
"""

import sympy

from certify import Instances, Result, Step, Witness, averaged, case, error, fix, have, summed, suppose, use

from ._model import INC, LEVEL, NOISE, POSITIVE_SIGMA, TUNED, d, delta, k, n, sigma, wherever
from .lasso_estimator import LASSO, LASSO_MODEL

printed_tau = 4 * sigma * sympy.sqrt(sympy.log(2 * d) / n) + 4 * sigma * sympy.sqrt(sympy.log(1 / delta) / n)
unit = sigma * sympy.sqrt(sympy.log(2 * d / delta) / n)
mse_rate = k * sigma**2 * sympy.log(2 * d / delta) / n
l1_rate = k * unit
expected_mse_rate = k * sigma**2 * sympy.log(2 * d) / n

SPARSE = "signal_l0 <= k"
EVENT = "W <= tau/2"

result = Result(
    "theorem_19",
    "Fast rate for the Lasso",
    document="slides",
    let=[
        *LASSO_MODEL,
        {
            "printed_tau": printed_tau,
            "unit": unit,
            "mse_rate": mse_rate,
            "l1_rate": l1_rate,
            "expected_mse_rate": expected_mse_rate,
        },
        "D = norm2(X @ Delta)",
    ],
    given=["n >= 2", NOISE, SPARSE, "k >= 1", INC, TUNED, LASSO],
    added=[POSITIVE_SIGMA, LEVEL],
)

# One column of two ones and no noise: the estimate is the signal less τ, however small δ is.
SHRUNK = Witness(
    n=2,
    d=1,
    k=1,
    sigma=1,
    delta="exp(-C)",
    tau="printed_tau",
    X=[[1], [1]],
    theta="[2*tau]",
    eps=[0, 0],
    theta_hat="[tau]",
)
# Thirteen ones and a zero are as incoherent as INC(1) allows, and the noise pushes the way that the penalty does.
WORST = Witness(
    law={"z": "two_point(1/5)"},
    n=14, d=1, k=1, sigma=1, delta="0.1999", tau="printed_tau",
    X="[[ind(i < 14)] for i in index(14)]", theta=[10], eps="-0.596*z*X[:, 1]",
    theta_hat="theta + (X.T @ eps - [14*tau])/13",
)  # fmt: skip


def _on_event(bound: str, fact: str) -> list[Step | str]:
    return [use("tau_range"), use("noise_event"), *wherever(EVENT, bound, use(fact))]


_PRINTED_MSE = _on_event("mse <= 1024*mse_rate", "prediction_error")
_PRINTED_L1 = _on_event("norm1(Delta) <= 128*sqrt(2)*l1_rate", "l1_error")

mse = result.statement(
    "mse",
    "P(mse <~ mse_rate) >= 1 - delta",
    line=1539,
    where="Theorem 19, first bound",
    bound=mse_rate,
    constant="1024",
    proof=_PRINTED_MSE,
)
l1 = result.statement(
    "l1",
    "P(norm1(Delta) <~ l1_rate) >= 1 - delta",
    line=1543,
    where="Theorem 19, second bound",
    bound=l1_rate,
    constant="128*sqrt(2)",
    proof=_PRINTED_L1,
)
expected_mse = result.statement(
    "expected_mse",
    "E(mse) <~ expected_mse_rate",
    line=1547,
    where="Theorem 19, mean squared error in expectation",
    bound=expected_mse_rate,
    fails=error("The estimate is shrunk by τ, which grows without limit as δ shrinks; the bound ignores δ.", SHRUNK),
)
expected_l1 = result.statement(
    "expected_l1",
    "E(norm1(Delta)) <~ l1_rate",
    line=1547,
    where="Theorem 19, ℓ₁ error in expectation",
    bound=l1_rate,
    constant="56",
    proof=[
        use("tau_range"),
        use("noise_moments"),
        use("bad_event_is_cheap"),
        use("either_way"),
        averaged("norm1(Delta) <= 70/9*k*(tau + W) + 5*fitted_noise*ind(W > 3*tau/5)/(12*tau)"),
        "E(fitted_noise*ind(W > 3*tau/5))/tau <= 0.59*unit",
    ],
)

# The printed proof. Its first lines hold for any design and any τ.
any_design = result.apart(LASSO, "tau > 0")
PROOF = "Proof of Theorem 19"
any_design.step(
    "definition",
    "norm2(Y - X @ theta_hat)^2/n + 2*tau*norm1(theta_hat) <= norm2(Y - X @ theta)^2/n + 2*tau*signal_l1",
    line=1569,
    where=f"{PROOF}, the Lasso beats θ*",
    proof=[use("lasso_minimises", u="theta")],
)
any_design.step(
    "basic_inequality",
    "D^2 <= 2*dot(eps, X @ Delta) + 2*tau*n*signal_l1 - 2*tau*n*norm1(theta_hat)",
    line=1573,
    where=f"{PROOF}, the basic inequality",
    proof=[use("definition")],
)
any_design.step(
    "padded",
    "D^2 + n*tau*norm1(Delta)"
    " <= 2*dot(eps, X @ Delta) + n*tau*norm1(Delta) + 2*tau*n*signal_l1 - 2*tau*n*norm1(theta_hat)",
    line=1577,
    where=f"{PROOF}, adding nτ‖θ̂ − θ*‖₁",
    proof=[use("basic_inequality")],
)
result.apart().step(
    "noise_by_holder",
    "dot(eps, X @ Delta) <= norminf(eps @ X)*norm1(Delta)",
    line=1599,
    where=f"{PROOF}, Hölder's inequality",
)
column = result.apart(INC, "k >= 1", let=["j: index(d)"])
column.step("column_norm", "norm2(X[:, j])^2 <= (1/(14*k) + 1)*n", line=1601, where=f"{PROOF}, column norms")
result.apart("k >= 1").step("column_norm_rounded", "(1/(14*k) + 1)*n <= 2*n", line=1601, where=f"{PROOF}, column norms")
column.step(
    "column_noise",
    "subgaussian(dot(eps, X[:, j]), 2*n*sigma^2)",
    given=[NOISE],
    line=1601,
    where=f"{PROOF}, the noise along a column",
    proof=[use("column_norm"), use("column_norm_rounded"), use("subgaussian_projection", u="X[:, j]", w="2*n*sigma^2")],
)
result.editorial(1603, "The steps that are followed are those of Theorem 17, not of Theorem 19 itself.")
result.step(
    "noise_term",
    "P(dot(eps, X @ Delta) <= n*tau/2*norm1(Delta)) >= 1 - delta",
    line=1605,
    where=f"{PROOF}, the noise term",
    proof=_on_event("dot(eps, X @ Delta) <= n*tau/2*norm1(Delta)", "noise_by_holder"),
)

# Two columns that nearly agree, and noise at a corner of the event: the error then lies near the edge of the cone.
_NEAR_THE_EDGE = {
    "n": "2",
    "d": "2",
    "tau": "1",
    "X": "[[2.98, 1], [0.01, 0]]",
    "theta": "[300, 0]",
    "eps": "[1, -398]",
}
on_event = any_design.assuming(EVENT, instances=Instances(extremes=[_NEAR_THE_EDGE]))
_DAGGER = [
    "D^2 + n*tau*norm1(Delta)",
    "2*n*tau*norm1(Delta) + 2*n*tau*signal_l1 - 2*n*tau*norm1(theta_hat)",
    "2*n*tau*norm1(theta_hat[S] + theta_hat[~S] - theta) + 2*n*tau*signal_l1"
    " - 2*n*tau*norm1(theta_hat[S] + theta_hat[~S])",
    "2*n*tau*norm1(theta_hat[S] - theta) + 2*n*tau*signal_l1 - 2*n*tau*norm1(theta_hat[S])",
    "4*n*tau*norm1(theta_hat[S] - theta)",
]
for link, (relation, proof) in enumerate(
    [("<=", [use("padded"), use("noise_by_holder")]), ("==", []), ("==", []), ("<=", [])], 1
):
    on_event.step(
        f"dagger_{link}",
        f"{_DAGGER[link - 1]} {relation} {_DAGGER[link]}",
        line=1641,
        where=f"{PROOF}, link {link} of (†)",
        proof=proof,
    )
on_event.check("dagger", f"{_DAGGER[0]} <= {_DAGGER[-1]}", proof=[use("dagger_1"), use("dagger_3"), use("dagger_4")])
on_event.step(
    "error_on_support",
    "norm1(Delta) <= 4*norm1(theta_hat[S] - theta)",
    line=1645,
    where=f"{PROOF}, after (†)",
    proof=[use("dagger")],
)
result.apart().step(
    "signal_on_support",
    "4*norm1(theta_hat[S] - theta) == 4*norm1(theta_hat[S] - theta[S])",
    line=1645,
    where=f"{PROOF}, after (†)",
)
on_event.step(
    "cone",
    "norm1(theta_hat[~S] - theta[~S]) <= 3*norm1(theta_hat[S] - theta[S])",
    line=1649,
    where=f"{PROOF}, the cone condition",
    proof=[use("error_on_support")],
)
result.apart().step(
    "l1_by_l2",
    "norm1(theta_hat[S] - theta) <= sqrt(card(S))*norm2(theta_hat[S] - theta)",
    line=1663,
    where=f"{PROOF}, the Cauchy–Schwarz inequality",
    proof=["norm1(Delta[S])^2 <= card(S)*norm2(Delta[S])^2", "norm1(Delta[S]) <= sqrt(card(S))*norm2(Delta[S])"],
)

result.editorial(1661, "Lemma 18 asks for k ≤ d, which the theorem does not assume. The lemma holds without it.")
incoherent = on_event.assuming(SPARSE, "k >= 1", INC)
incoherent.step(
    "restricted_eigenvalue",
    "sqrt(card(S))*norm2(theta_hat[S] - theta) <= sqrt(2*k/n)*D",
    line=1663,
    where=f"{PROOF}, by Lemma 18",
    proof=[
        use("cone"),
        case("signal_l0 == 0"),
        use("lemma_18.bound", u="Delta", S="S", k="signal_l0"),
        "card(S)*norm2(Delta[S])^2 <= 2*k*D^2/n",
        "sqrt(card(S))*norm2(Delta[S]) <= sqrt(2*k/n)*D",
    ],
)
result.apart("tau > 0").step("dropping", "D^2 <= D^2 + n*tau*norm1(Delta)", line=1667, where=f"{PROOF}, with (†)")
incoherent.step(
    "quadratic",
    "D^2 + n*tau*norm1(Delta) <= 4*n*tau*sqrt(2*k/n)*D",
    line=1667,
    where=f"{PROOF}, with (†)",
    proof=[use("dagger"), use("l1_by_l2"), use("restricted_eigenvalue")],
)
incoherent.step(
    "prediction_error",
    "D^2 <= 32*n*k*tau^2",
    line=1671,
    where=f"{PROOF}, the prediction error",
    proof=[use("quadratic"), "D^2 <= 4*n*tau*sqrt(2*k/n)*D"],
)
incoherent.step(
    "weighted_l1",
    "n*tau*norm1(Delta) <= 4*n*tau*sqrt(2*k/n)*D",
    line=1689,
    where=f"{PROOF}, the ℓ₁ error",
    proof=[use("quadratic")],
)
incoherent.step(
    "l1_by_prediction",
    "norm1(Delta) <= 4*sqrt(2*k/n)*D",
    line=1693,
    where=f"{PROOF}, the ℓ₁ error, link 1",
    proof=[use("weighted_l1")],
)
incoherent.step(
    "l1_by_tau",
    "4*sqrt(2*k/n)*D <= 4*sqrt(2*k/n)*sqrt(32*n*k*tau^2)",
    line=1693,
    where=f"{PROOF}, the ℓ₁ error, link 2",
    proof=[use("prediction_error"), "D <= sqrt(32*n*k*tau^2)"],
)
result.apart("k >= 1", "tau > 0").step(
    "l1_simplified",
    "4*sqrt(2*k/n)*sqrt(32*n*k*tau^2) == 32*k*tau",
    line=1693,
    where=f"{PROOF}, the ℓ₁ error, link 3",
)
incoherent.check(
    "l1_error", "norm1(Delta) <= 32*k*tau", proof=[use("l1_by_prediction"), use("l1_by_tau"), use("l1_simplified")]
)
_EVERY_LEVEL = "P(mse <~ k*sigma^2*(log(2*d) + t)/n) >= 1 - exp(-t)"
result.step(
    "tail_at_every_level",
    _EVERY_LEVEL,
    given=["t > 0"],
    line=1695,
    where=f"{PROOF}, the bounds in expectation",
    note="The argument of Corollary 12 integrates this tail over all t > 0.",
    fails=error(
        "τ contains δ, so the tail bound is known at the one level t = log(1/δ) and cannot be integrated.",
        SHRUNK.but(t=1),
    ),
).repair(given=["t == log(1/delta)"], constant="1024", proof=[use("mse"), use("exp_monotone", a="log(delta)", b="-t")])

# What the probabilistic steps rest on.
tuned = result.apart(TUNED, added=[POSITIVE_SIGMA, LEVEL])
tuned.check(
    "tau_range",
    "unit > 0 and 4*unit <= tau <= 4*sqrt(2)*unit and tau^2 <= 32*unit^2 and sigma^2*log(2*d)/n <= unit^2",
    proof=[
        "log(2*d/delta) > 0",
        use("sqrt_subadditive", a="log(2*d)", b="log(1/delta)"),
        use("sqrt_concave", a="log(2*d)", b="log(1/delta)"),
        "sqrt(log(2*d) + log(1/delta)) == sqrt(log(2*d/delta))",
        "4*unit <= tau <= 4*sqrt(2)*unit",
    ],
)
noisy = result.apart(NOISE, INC, "k >= 1", added=[POSITIVE_SIGMA])
_COLUMNS = have(
    "all(sigma^2*norm2(X[:, j])^2 <= 15*n*sigma^2/14 for j in index(d))",
    fix("j"),
    use("column_norm"),
    "1/(14*k) <= 1/14",
)
noisy.check(
    "noise_tail",
    "P(W > t) <= 2*d*exp(-7*n*t^2/(15*sigma^2))",
    given=["t >= 0"],
    proof=[
        _COLUMNS,
        use("largest_correlation_tail", M="X", t="n*t", w="15*n*sigma^2/14"),
        use("exp_monotone", a="-(n*t)^2/(2*15*n*sigma^2/14)", b="-7*n*t^2/(15*sigma^2)"),
        use("inclusion", A="W > t", B="norminf(X.T @ eps) >= n*t"),
    ],
)
noisy.check(
    "small_noise",
    "P(W <= 1.4639*unit) >= 1 - delta",
    added=[LEVEL],
    proof=[
        "log(2*d/delta) > 0",
        use("noise_tail", t="1.4639*unit"),
        use("exp_monotone", a="-7*n*(1.4639*unit)^2/(15*sigma^2)", b="log(delta/(2*d))"),
    ],
)
noisy.check(
    "noise_event",
    f"P({EVENT}) >= 1 - delta",
    given=[TUNED],
    added=[LEVEL],
    proof=[use("tau_range"), use("small_noise"), use("inclusion", A="W <= 1.4639*unit", B=EVENT)],
)

# Sharper forms: the optimality conditions bound each coordinate of the error.
sharp = result.apart(LASSO, "tau > 0", SPARSE, "k >= 1", INC, let=["leak = (X.T @ X/n - eye(d)) @ Delta"])
sharp.check(
    "leak", "norminf(leak) <= norm1(Delta)/(14*k)", proof=[use("holder_matrix", A="X.T @ X/n - eye(d)", u="Delta")]
)
sharp.check(
    "l1_on_support",
    "norm1(Delta[S]) <= k*(tau + W) + norm1(Delta)/14",
    proof=[
        use("lasso.dual_certificate"),
        use("leak"),
        use("norminf_triangle", u="X.T @ eps/n", v="-slope"),
        use("norminf_triangle", u="X.T @ eps/n - slope", v="-leak"),
        "norminf(Delta) <= tau + W + norm1(Delta)/(14*k)",
        have("norm1(Delta[S]) <= card(S)*norminf(Delta)", only=("tau > 0",)),
        have("norm1(Delta[S]) <= k*norminf(Delta)", only=("norm1(Delta[S]) <= card(S)*norminf(Delta)",)),
    ],
)
sharp.check(
    "no_false_discovery",
    "norm1(Delta[~S]) == 0",
    given=["W <= 0.366*tau"],
    note="On this event the Lasso selects no variable outside the support.",
    proof=[
        use("lasso.cone"),
        have(
            "0.634*norm1(Delta[~S]) <= 1.366*norm1(Delta[S])",
            "0.634*tau*norm1(Delta[~S]) <= 1.366*tau*norm1(Delta[S])",
        ),
        use("l1_on_support"),
        "norm1(Delta) <= 5.57*k*tau",
        use("leak"),
        "norminf(leak) <= 0.4*tau",
        use("lasso.kkt"),
        summed(
            "all(abs(Delta[~S][j]) <= 0 for j in index(d))",
            case("theta[j] != 0"),
            case("theta_hat[j] == 0"),
            use("norminf_entry", u="leak"),
            use("norminf_entry", u="X.T @ eps"),
            "abs(theta_hat[j] + slope[j]) <= 0.766*tau",
            "slope[j] == tau*sign(theta_hat[j])",
        ),
    ],
)
result.check(
    "sharp_on_event",
    "implies(W <= 1.4639*unit, norm1(Delta) <= 7.67*l1_rate and mse <= 54.7*mse_rate)",
    without=[NOISE, "n >= 2"],
    proof=[
        use("tau_range"),
        suppose("W <= 1.4639*unit"),
        "tau + W <= 7.121*unit",
        use("no_false_discovery"),
        use("l1_on_support"),
        "norm1(Delta) <= 7.67*k*unit",
        use("lasso.prediction_by_l1"),
        have(
            "mse <= 54.7*k*unit^2",
            only=("mse <= (tau + W)*norm1(Delta)", "tau + W <= 7.121*unit", "norm1(Delta) <= 7.67*k*unit", "unit > 0"),
        ),
    ],
)


def _sharply(bound: str) -> list[Step | str]:
    return [use("small_noise"), use("sharp_on_event"), use("inclusion", A="W <= 1.4639*unit", B=bound)]


mse.yields("1024", _PRINTED_MSE)
mse.sharper("mse_sharp", constant="54.7", proof=_sharply("mse <= 54.7*mse_rate")).guarantee(
    "Theorem 19", estimator="lasso", bound="mse_rate", tau="printed_tau"
)
mse.false_below("47.3", WORST)
mse.guarantee("Theorem 19", estimator="lasso", bound="mse_rate", tau="printed_tau", printed=True)
l1.yields("128*sqrt(2)", _PRINTED_L1)
l1.sharper("l1_sharp", constant="7.67", proof=_sharply("norm1(Delta) <= 7.67*l1_rate"))
l1.false_below("7.13", WORST)

# In expectation. Inside a wider cone the error is a multiple of τ + W; outside it the noise is large, which is rare.
sharp.check(
    "either_way",
    "norm1(Delta) <= 70/9*k*(tau + W) + 5*fitted_noise*ind(W > 3*tau/5)/(12*tau)"
    " and mse <= 70/9*k*(tau + W)^2 + fitted_noise*ind(W > 3*tau/5)",
    proof=[
        case(
            "norm1(Delta[~S]) <= 4*norm1(Delta[S])",
            use("l1_on_support"),
            "norm1(Delta) <= 70/9*k*(tau + W)",
            use("lasso.prediction_by_l1"),
            "mse <= 70/9*k*(tau + W)^2",
        ),
        have(
            "W > 3*tau/5",
            use("lasso.cone"),
            "(tau - W)*norm1(Delta[~S]) <= (tau + W)*norm1(Delta[S])",
            case("W >= tau"),
        ),
        use("lasso.whatever_the_noise"),
        use("lasso.decomposable"),
        "3*norm1(Delta)/5 <= norm1(theta_hat) - signal_l1",
        "norm1(Delta) <= 5*fitted_noise/(12*tau)",
        "mse <= fitted_noise",
    ],
)
noisy.check(
    "noise_moments",
    "E(W) <= 1.464*unit and E(W^2) <= 30/7*unit^2",
    added=[LEVEL],
    proof=[
        _COLUMNS,
        "log(2*d/delta) >= log(2*d) > 0",
        use("largest_correlation_mean_square", w="15*n*sigma^2/14"),
        use("largest_correlation_mean", w="15*n*sigma^2/14"),
        averaged("W == norminf(X.T @ eps)/n"),
        averaged("W^2 == norminf(X.T @ eps)^2/n^2"),
        "sqrt(2*15*n*sigma^2/14*log(2*d)) <= 1.464*n*unit",
    ],
)
noisy.check(
    "bad_event_is_cheap",
    "E(fitted_noise*ind(W > 3*tau/5)) <= 2.35*unit^2",
    given=[TUNED],
    added=[LEVEL],
    proof=[
        use("tau_range"),
        have("16*sigma^2*log(2*d) <= n*tau^2", "16*unit^2 <= tau^2"),
        have(
            "P(W > 3*tau/5) <= 1/(3*d)",
            use("noise_tail", t="3*tau/5"),
            "-7*n*(3*tau/5)^2/(15*sigma^2) <= -2.688*log(2*d)",
            use("exp_monotone", a="-7*n*(3*tau/5)^2/(15*sigma^2)", b="log(1/(6*d^2))"),
        ),
        use("squared_norm_on_rare_event", M="X", A="W > 3*tau/5", p="1/(3*d)"),
        averaged("fitted_noise*ind(W > 3*tau/5) == norm2(proj(X) @ eps)^2*ind(W > 3*tau/5)/n"),
        have("(r + log(3*d))/(3*d) <= 0.7013", use("log_below_line", x="3*d")),
        "E(norm2(proj(X) @ eps)^2*ind(W > 3*tau/5)) <= 1.623*sigma^2",
        "1.623*sigma^2 <= 2.35*sigma^2*log(2*d)",
    ],
)
repaired_mean = expected_mse.repair(
    "E(mse) <~ mse_rate",
    bound=mse_rate,
    constant="467",
    proof=[
        use("tau_range"),
        use("noise_moments"),
        use("bad_event_is_cheap"),
        use("either_way"),
        averaged("mse <= 70/9*k*(tau + W)^2 + fitted_noise*ind(W > 3*tau/5)"),
        "tau*E(W) <= 8.282*unit^2",
        "E((tau + W)^2) <= 53*unit^2",
    ],
)
ON_AVERAGE = WORST.but(law={"z": "rademacher"}, delta="1/2", eps="0.277*z*X[:, 1]")
expected_l1.false_below("6.09", ON_AVERAGE)
repaired_mean.false_below("35.1", ON_AVERAGE)

# Which hypotheses are needed. Without noise the error on one column of ones is the least of the signal and τ.
_QUIET = Witness(
    n=2, d=1, k=1, sigma=1, delta="1/2", tau="printed_tau", X=[[1], [1]], theta="[tau + 2*C + 9]", eps=[0, 0],
    theta_hat="theta - [tau]",
)  # fmt: skip
_FAR = "2*C + 9"
# Without sparsity, each of many coefficients is shrunk by τ.
_ROOT = "sqrt(d)*eye(d)"
result.afresh("t > 0", let=["d: dimension", f"M = {_ROOT}", "b = t*ones(d)"]).check(
    "dense_signal",
    "subgaussian(zeros(d), 1) and norminf(M.T @ M/d - eye(d)) <= 1/14 and lasso(b, M, M @ (2*b), t)"
    " and norm2(M @ b)^2/d == d*t^2 and norm1(b) == d*t",
    proof=[
        have(
            "subgaussian(zeros(d), 1)",
            have(
                "all(subgaussian(dot(w, zeros(d)), dot(w, w)) for w in vector(d))",
                fix("w"),
                use("subgaussian_definition", U="0", v="dot(w, w)"),
            ),
            use("subgaussian_vector_definition", Z="zeros(d)", v="1"),
        ),
        use("dot_definition", u="ones(d)", v="ones(d)"),
        use("norm1_definition", u="ones(d)"),
        have(
            "norminf(ones(d)) <= 1",
            use("norminf_as_maximum", u="ones(d)"),
            use("sup_least", f="(1 for j in index(d))", p="(True for j in index(d))", b="1"),
        ),
        use("lasso_sufficiency", X="M", Y="M @ (2*b)", tau="t", n="d"),
    ],
)
_DENSE = Witness(
    d="floor(C) + 2", n="d", k=1, sigma=1, delta="1/2", t="printed_tau", tau="t",
    X=_ROOT, theta="2*t*ones(d)", eps="zeros(d)", theta_hat="t*ones(d)",
)  # fmt: skip


def _dense(error: str, rate: str, in_mean: bool) -> Witness:
    """The error is the same for every outcome, and exceeds C times the rate."""
    beyond = f"{error} > C*{rate}"
    certain = [use("certain", A=beyond), use("probability_complement", A=beyond)]
    return _DENSE.but(
        proof=[
            "d >= C + 1",
            "d >= 2",
            use("tau_range", n="d", sigma="1", delta="1/2", tau="t"),
            "t > 0",
            use("dense_signal"),
            have(beyond, f"0 < {rate} <= {error}/d", f"C*{rate} < d*{rate}"),
            *([use("mean_of_constant", c=error)] if in_mean else certain),
        ]
    )


_SQUARED, _ABSOLUTE = (f"norm2({_ROOT} @ (t*ones(d)))^2/d", "log(4*d)/d"), ("norm1(t*ones(d))", "sqrt(log(4*d)/d)")
for claim, sides in [(mse, _SQUARED), (l1, _ABSOLUTE), (repaired_mean, _SQUARED), (expected_l1, _ABSOLUTE)]:
    claim.does_not_need("n >= 2")
    claim.needs(NOISE, _QUIET.but(eps=f"({_FAR} + tau)*ones(2)", theta_hat=f"theta + [{_FAR}]"))
    claim.needs(TUNED, _QUIET.but(tau=_FAR))
    claim.needs(LASSO, _QUIET.but(theta_hat=[0]))
    # A short column is shrunk by τ over its squared length.
    claim.needs(INC, _QUIET.but(X=f"[[1], [1]]/({_FAR})", theta=f"[2*tau*({_FAR})^2]", theta_hat="theta/2"))
    claim.needs(SPARSE, _dense(*sides, in_mean=claim in (repaired_mean, expected_l1)))
