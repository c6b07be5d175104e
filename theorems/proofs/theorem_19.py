"""Outlines, supporting claims and witnesses for `theorem_19_lasso_fast_rate.py`."""

from certify import Instances, Outline, Step, Witness, case, fix, have, use

from ..theorem_19_lasso_fast_rate import INC, expected_l1, incoherent, l1, mse, on_event, repaired_mean, result
from . import theorem_19_expectation, theorem_19_probability  # noqa: F401
from ._shared import LASSO, LEVEL, NOISE, POSITIVE_SIGMA, SIMPLEX, TUNED, wherever

SPARSE = "signal_l0 <= k"
EVENT = "W <= tau/2"
UNIT = "unit = sigma*sqrt(log(2*d/delta)/n)"
ours = result.assuming(let=[UNIT])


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

# The printed proof. Its first lines hold for any design and any τ.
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
on_event.check(
    "dagger",
    "D^2 + n*tau*norm1(Delta) <= 4*n*tau*norm1(theta_hat[S] - theta)",
    proof=[use("dagger_1"), use("dagger_3"), use("dagger_4")],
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
    "tau_range", "unit > 0 and 4*unit <= tau <= 4*sqrt(2)*unit and tau^2 <= 32*unit^2 and sigma^2*log(2*d)/n <= unit^2"
)
noisy = ours.apart(NOISE, INC, "k >= 1", added=[POSITIVE_SIGMA])
noisy.check(
    "short_columns",
    "all(sigma^2*norm2(X[:, j])^2 <= 15*n*sigma^2/14 for j in index(d))",
    proof=[fix("j"), use("column_norm"), "1/(14*k) <= 1/14"],
)
noisy.check(
    "noise_tail",
    "P(W > t) <= 2*d*exp(-7*n*t^2/(15*sigma^2))",
    given=["t >= 0"],
    proof=[
        use("short_columns"),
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

mse.yields("1024", _PRINTED_MSE)
mse.guarantee("Lasso, fast rate of Theorem 19", estimator="lasso", bound="mse_rate", tau="printed_tau", printed=True)
l1.yields("128*sqrt(2)", _PRINTED_L1)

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
    claim.does_not_need("k >= 1", proof=["k >= 1", use(claim.part)], name="positive_k")
    claim.needs(NOISE, _QUIET.but(eps=f"({_FAR} + tau)*ones(2)", theta_hat=f"theta + [{_FAR}]"), name="noise")
    claim.needs(TUNED, _QUIET.but(tau=_FAR), name="tuning")
    claim.needs(LASSO, _QUIET.but(theta_hat=[0]), name="estimator")
    # A short column is shrunk by τ over its squared length.
    claim.needs(
        INC, _QUIET.but(X=f"[[1], [1]]/({_FAR})", theta=f"[2*tau*({_FAR})^2]", theta_hat="theta/2"), name="incoherence"
    )
    claim.needs(SPARSE, _dense(*sides, in_mean=claim in (repaired_mean, expected_l1)), name="sparsity")

for claim in (mse, l1):
    claim.does_not_need(
        LEVEL, proof=["delta > 0", case("delta < 1", use(claim.part)), "1 - delta <= 0"], name="range_of_delta"
    )
for claim in (repaired_mean, expected_l1):
    claim.does_not_need(LEVEL, name="range_of_delta")

# The Lasso has no solution for a negative τ. With σ = 0 it is least squares, which fits well but need not be unique.
_NOISELESS: Outline = [
    use("lasso_minimises", u="theta"),
    "sqrt(log(2*d)/n) + sqrt(log(1/delta)/n) > 0",
    "sigma == 0",
    "tau == 0",
    use("linear_model.noiseless"),
]
mse.does_not_need(
    POSITIVE_SIGMA,
    proof=[case("sigma > 0", use("mse")), *_NOISELESS, use("inclusion", A="mse <= 0", B="mse <= 1024*mse_rate")],
    name="positive_sigma",
)
repaired_mean.does_not_need(
    POSITIVE_SIGMA, proof=[case("sigma > 0", use("expected_mse_repaired")), *_NOISELESS], name="positive_sigma"
)
_WIDE = Witness(
    n=15, d=16, k=1, sigma=0, delta="1/2", tau=0, X=SIMPLEX, theta="zeros(16)", eps="zeros(15)", theta_hat="ones(16)"
)
for claim in (l1, expected_l1):
    claim.needs(POSITIVE_SIGMA, _WIDE, name="positive_sigma")
