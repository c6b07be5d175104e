"""Outlines, supporting claims and witnesses for `theorem_19_lasso_fast_rate.py`."""

from certify import Instances, Step, Witness, averaged, case, define, fix, have, summed, suppose, use

from ..theorem_19_lasso_fast_rate import INC, expected_l1, incoherent, l1, mse, on_event, repaired_mean, result
from ._shared import FITTED_NOISE, LASSO, LEVEL, NOISE, POSITIVE_SIGMA, SLOPE, TUNED, wherever

SPARSE = "signal_l0 <= k"
EVENT = "W <= tau/2"
UNIT = "unit = sigma*sqrt(log(2*d/delta)/n)"
NAMES = (define(UNIT), define(FITTED_NOISE))
ours = result.assuming(let=[UNIT, SLOPE, FITTED_NOISE, "r = rank(X)"])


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

result["mse"].by(*_PRINTED_MSE)
result["l1"].by(*_PRINTED_L1)
result["same_event"].by(
    use("tau_range"),
    use("noise_event"),
    "mse_rate > 0",
    "l1_rate > 0",
    *wherever(
        EVENT,
        "max(mse/mse_rate, norm1(Delta)/l1_rate) <= 1024",
        have("mse/mse_rate <= 1024", use("prediction_error"), "mse <= 1024*mse_rate"),
        have("norm1(Delta)/l1_rate <= 1024", use("l1_error"), "norm1(Delta) <= 1024*l1_rate"),
    ),
)
result["expected_mse"].refuted_by(SHRUNK)
result["expected_l1"].by(
    *NAMES,
    use("tau_range"),
    use("noise_moments"),
    use("bad_event_is_cheap"),
    use("either_way"),
    averaged("norm1(Delta) <= 70/9*k*(tau + W) + 5*fitted_noise*ind(W > 3*tau/5)/(12*tau)"),
    "E(fitted_noise*ind(W > 3*tau/5))/tau <= 0.59*unit",
)

# The printed proof. Its first lines hold for any design and any τ.
result["definition"].by(use("lasso_minimises", u="theta"))
result["basic_inequality"].by(use("definition"))
result["padded"].by(use("basic_inequality"))
result["column_noise"].by(
    use("column_norm"), use("column_norm_rounded"), use("subgaussian_projection", u="X[:, j]", w="2*n*sigma^2")
)
result["noise_term"].by(*_on_event("dot(eps, X @ Delta) <= n*tau/2*norm1(Delta)", "noise_by_holder"))

# Two columns that nearly agree, and noise at a corner of the event: the error then lies near the edge of the cone.
_NEAR_THE_EDGE = {
    "n": "2",
    "d": "2",
    "tau": "1",
    "X": "[[2.98, 1], [0.01, 0]]",
    "theta": "[300, 0]",
    "eps": "[1, -398]",
}
on_event.tried_on(instances=Instances(extremes=[_NEAR_THE_EDGE]))
result["dagger_1"].by(use("padded"), use("noise_by_holder"))
on_event.check(
    "dagger",
    "D^2 + n*tau*norm1(Delta) <= 4*n*tau*norm1(theta_hat[S] - theta)",
    proof=[use("dagger_1"), use("dagger_3"), use("dagger_4")],
)
result["error_on_support"].by(use("dagger"))
result["cone"].by(use("error_on_support"))
result["l1_by_l2"].by(
    "norm1(Delta[S])^2 <= card(S)*norm2(Delta[S])^2", "norm1(Delta[S]) <= sqrt(card(S))*norm2(Delta[S])"
)

result["restricted_eigenvalue"].by(
    use("cone"),
    case("signal_l0 == 0"),
    use("lemma_18.bound", u="Delta", S="S", k="signal_l0"),
    "card(S)*norm2(Delta[S])^2 <= 2*k*D^2/n",
    "sqrt(card(S))*norm2(Delta[S]) <= sqrt(2*k/n)*D",
)
result["quadratic"].by(use("dagger"), use("l1_by_l2"), use("restricted_eigenvalue"))
result["prediction_error"].by(use("quadratic"), "D^2 <= 4*n*tau*sqrt(2*k/n)*D")
result["weighted_l1"].by(use("quadratic"))
result["l1_by_prediction"].by(use("weighted_l1"))
result["l1_by_tau"].by(use("prediction_error"), "D <= sqrt(32*n*k*tau^2)")
incoherent.check(
    "l1_error", "norm1(Delta) <= 32*k*tau", proof=[use("l1_by_prediction"), use("l1_by_tau"), use("l1_simplified")]
)
result["tail_at_every_level"].refuted_by(SHRUNK.but(t=1))
result["tail_at_its_own_level"].by(use("mse"), use("exp_monotone", a="log(delta)", b="-t"))

# What the probabilistic steps rest on.
tuned = ours.apart(TUNED, added=[POSITIVE_SIGMA, LEVEL])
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
noisy = ours.apart(NOISE, INC, "k >= 1", added=[POSITIVE_SIGMA])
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
sharp = ours.apart(LASSO, "tau > 0", SPARSE, "k >= 1", INC, let=["leak = (X.T @ X/n - eye(d)) @ Delta"])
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
ours.check(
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
    return [define(UNIT), use("small_noise"), use("sharp_on_event"), use("inclusion", A="W <= 1.4639*unit", B=bound)]


mse.yields("1024", _PRINTED_MSE)
mse.sharper("mse_sharp", constant="54.7", proof=_sharply("mse <= 54.7*mse_rate")).guarantee(
    "Lasso, fast rate of Theorem 19", estimator="lasso", bound="mse_rate", tau="printed_tau"
)
mse.false_below("47.3", WORST)
mse.guarantee("Lasso, fast rate of Theorem 19", estimator="lasso", bound="mse_rate", tau="printed_tau", printed=True)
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
result["expected_mse_repaired"].by(
    *NAMES,
    use("tau_range"),
    use("noise_moments"),
    use("bad_event_is_cheap"),
    use("either_way"),
    averaged("mse <= 70/9*k*(tau + W)^2 + fitted_noise*ind(W > 3*tau/5)"),
    "tau*E(W) <= 8.282*unit^2",
    "E((tau + W)^2) <= 53*unit^2",
)
result["tail_at_every_level_repaired"].by(
    *NAMES,
    use("tau_range"),
    use("either_way"),
    define("peak = sigma*sqrt(15/7*(log(4*d) + t)/n)"),
    define("length = norm2(proj(X) @ eps)^2"),
    define("most = 2.314*sigma^2*(rank(X) + t + log(2))"),
    define("bound = 600*(mse_rate + sigma^2*(k*t + rank(X))/n)"),
    "log(4*d) + t > 0",
    have(
        "P(W > peak) <= exp(-t)/2",
        use("noise_tail", t="peak"),
        use("exp_monotone", a="-7*n*peak^2/(15*sigma^2)", b="-log(4*d) - t"),
    ),
    have("P(length > most) <= exp(-t)/2", use("squared_norm_linear_tail", Z="eps", M="X", v="sigma^2", L="t + log(2)")),
    have(
        "implies(mse > bound, W > peak or length > most)",
        case("W > peak or length > most"),
        have("fitted_noise*ind(W > 3*tau/5) <= most/n", "fitted_noise*ind(W > 3*tau/5) <= fitted_noise"),
        use("sum_of_errors", x="mse", w="W", v="sigma^2/n", a="log(2*d)", b="log(2*d/delta)", r="rank(X)"),
    ),
    use("inclusion", A="mse > bound", B="W > peak or length > most"),
)
result.afresh("v > 0", "k >= 1", "t > 0", "r >= 0", "log(2) <= a <= b", "tau^2 <= 32*v*b").check(
    "sum_of_errors",
    "x <= 600*v*(k*b + k*t + r)",
    given=["w^2 <= 15/7*v*(log(2) + a + t)", "x <= 70/9*k*(tau + w)^2 + 2.314*v*(r + t + log(2))"],
    proof=[
        have("(tau + w)^2 <= 61*v*(b + t)", "(tau - 3*w)^2 >= 0", "v*log(2) <= v*a <= v*b", "v*t >= 0"),
        "k*(tau + w)^2 <= 61*k*v*(b + t)",
        "v*(t + log(2)) <= k*v*(b + t)",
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


_SQUARED = (f"norm2({_ROOT} @ (t*ones(d)))^2/d", "log(4*d)/d")
_ABSOLUTE = ("norm1(t*ones(d))", "sqrt(log(4*d)/d)")
for claim, sides in [(mse, _SQUARED), (l1, _ABSOLUTE), (repaired_mean, _SQUARED), (expected_l1, _ABSOLUTE)]:
    claim.does_not_need("n >= 2", name="two_rows")
    claim.needs(NOISE, _QUIET.but(eps=f"({_FAR} + tau)*ones(2)", theta_hat=f"theta + [{_FAR}]"), name="noise")
    claim.needs(TUNED, _QUIET.but(tau=_FAR), name="tuning")
    claim.needs(LASSO, _QUIET.but(theta_hat=[0]), name="estimator")
    # A short column is shrunk by τ over its squared length.
    claim.needs(
        INC, _QUIET.but(X=f"[[1], [1]]/({_FAR})", theta=f"[2*tau*({_FAR})^2]", theta_hat="theta/2"), name="incoherence"
    )
    claim.needs(SPARSE, _dense(*sides, in_mean=claim in (repaired_mean, expected_l1)), name="sparsity")
