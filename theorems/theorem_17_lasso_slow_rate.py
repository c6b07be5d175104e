"""Theorem 17: on any design with bounded columns, the Lasso predicts at the rate ‖θ*‖₁·√(log(d)/n).

The first bound is true, but its printed proof gives 4.81 rather than 4, since τ has log(ed) where the bound has
log(2d). The bound in expectation is false: it is 0 for θ* = 0, and it ignores that τ grows as δ shrinks.
"""

import sympy

from certify import Result, Step, Witness, at, averaged, case, error, fix, have, slip, summed, use

from ._model import (
    INC,
    LEVEL,
    NOISE,
    NORMALISED,
    POSITIVE_SIGMA,
    TUNED,
    d,
    delta,
    n,
    r,
    sigma,
    signal_l1,
    tau,
    wherever,
)
from .lasso_estimator import LASSO, LASSO_MODEL
from .theorem_19_lasso_fast_rate import printed_tau as fast_tau

confidence = sympy.log(1 / delta)
margin = sigma * sympy.sqrt(2 * confidence / n)
printed_tau = sigma * sympy.sqrt(2 * sympy.log(sympy.E * d) / n) + margin
level = sigma * sympy.sqrt(2 * sympy.log(2 * d) / n) + margin
rate = signal_l1 * level
printed_bound = 4 * rate
expected_rate = signal_l1 * sigma * sympy.sqrt(sympy.log(2 * d) / n)
expected_bound = 2 * tau * signal_l1 + sympy.Rational("2.32") * sigma**2 * delta * (r + confidence) / n


result = Result(
    "theorem_17",
    "Slow rate for the Lasso",
    document="slides",
    let=[
        *LASSO_MODEL,
        {
            "printed_tau": printed_tau,
            "level": level,
            "rate": rate,
            "printed_bound": printed_bound,
            "expected_rate": expected_rate,
            "expected_bound": expected_bound,
        },
        "D = norm2(X @ Delta)",
        "A = signal_l1*sigma*sqrt(2*log(2*d)/n)",
        "B = 4*signal_l1*sigma*sqrt(2/n)",
    ],
    given=[NOISE, NORMALISED, TUNED, LASSO],
    added=[POSITIVE_SIGMA, LEVEL],
)

_SCALAR = {"n": 1, "d": 1, "X": [[1]], "sigma": 1}
# No noise, and a signal below τ, which the Lasso drops.
DROPPED = Witness(_SCALAR, delta="1/2", tau="printed_tau", theta=[1], eps=[0], theta_hat=[0])
# The same with a small δ: τ is 21.4, and the error 400.
CAUTIOUS = DROPPED.but(delta="exp(-200)", theta=[20])
# No signal, and noise that passes τ one time in ten.
FALSE_ALARM = Witness(
    _SCALAR, law={"z": "two_point(1/10)"},
    delta="0.9", tau="printed_tau", theta=[0], eps="[2.3*z]",
    theta_hat="eps - [tau] if z > 0 else zeros(1)",
)  # fmt: skip
# A signal near 2τ, which rare noise pushes under τ.
WORST = Witness(
    _SCALAR, law={"z": "two_point(exp(-5000))"},
    delta="0.999*exp(-5000)", tau="printed_tau", theta="[201.4]", eps="[-99.99*z]",
    theta_hat="zeros(1) if z > 0 else Y - [tau]",
)  # fmt: skip


def _on_event(bound: str, *steps: Step | str) -> list[Step | str]:
    """The bound follows by these steps wherever the noise is below `level`."""
    return [use("noise_event"), *wherever("W <= level", bound, *steps)]


result.editorial(1220, "The noise is a vector, but subG has lost its subscript n.")
high_probability = result.statement(
    "high_probability",
    "P(mse <= printed_bound) >= 1 - delta",
    scaled="P(mse <~ rate) >= 1 - delta",
    constant=4,
    bound=rate,
    line=1226,
    where="Theorem 17, first bound",
    note="It follows from the Lasso's optimality conditions, not from the printed proof.",
    proof=[
        use("tau_range"),
        use("high_probability_sharp"),
        use("inclusion", A="mse <= 2.202*rate", B="mse <= printed_bound"),
    ],
)
high_probability.guarantee("Theorem 17", estimator="lasso", bound="printed_bound", tau="printed_tau", printed=True)
expectation = result.statement(
    "expectation",
    "E(mse) <~ expected_rate",
    line=1230,
    where="Theorem 17, in expectation",
    bound=expected_rate,
    fails=error(
        "For θ* = 0 the bound is 0, yet noise that passes τ makes the estimate nonzero. It also leaves out δ, on"
        " which τ depends.",
        FALSE_ALARM,
    ),
)

# The printed proof. Its first lines hold for any design and any τ.
PROOF = "Proof of Theorem 17"
any_design = result.apart(LASSO, "tau > 0")
any_design.step(
    "definition",
    "norm2(Y - X @ theta_hat)^2/n + 2*tau*norm1(theta_hat) <= norm2(Y - X @ theta)^2/n + 2*tau*signal_l1",
    line=1242,
    where=f"{PROOF}, the Lasso beats θ*",
    proof=[use("lasso_minimises", u="theta")],
)
_CHAIN = [
    "D^2",
    "2*dot(eps, X @ Delta) + 2*n*tau*(signal_l1 - norm1(theta_hat))",
    "2*norminf(X.T @ eps)*norm1(theta_hat) - 2*n*tau*norm1(theta_hat)"
    " + 2*norminf(X.T @ eps)*signal_l1 + 2*n*tau*signal_l1",
    "2*(norminf(X.T @ eps) - n*tau)*norm1(theta_hat) + 2*(norminf(X.T @ eps) + n*tau)*signal_l1",
]
any_design.step(
    "basic_inequality",
    f"{_CHAIN[0]} <= {_CHAIN[1]}",
    line=1246,
    where=f"{PROOF}, the basic inequality",
    proof=[use("definition")],
)
anything = result.apart()
anything.step(
    "holder_bound",
    f"{_CHAIN[1]} <= {_CHAIN[2]}",
    line=1246,
    where=f"{PROOF}, Hölder's inequality",
    proof=[use("holder", u="theta", v="X.T @ eps"), use("holder", u="theta_hat", v="X.T @ eps")],
)
anything.step("regrouped", f"{_CHAIN[2]} == {_CHAIN[3]}", line=1246, where=f"{PROOF}, collecting terms")

noisy = result.apart(NOISE, NORMALISED, added=[POSITIVE_SIGMA])
noisy.step(
    "column_noise",
    "subgaussian(dot(X[:, j], eps), n*sigma^2)",
    let=["j: index(d)"],
    line=1268,
    where=f"{PROOF}, the noise along a column",
    proof=[at(NORMALISED, "j"), "norm2(X[:, j])^2 <= n", use("subgaussian_projection", u="X[:, j]", w="n*sigma^2")],
)
_LARGEST = "max(abs(dot(X[:, j], eps)) for j in index(d))"
_EACH = "sum(P(abs(dot(X[:, j], eps)) > t) for j in index(d))"
anything.step(
    "as_maximum",
    f"P(norminf(X.T @ eps) > t) == P({_LARGEST} > t)",
    given=["t > 0"],
    line=1270,
    where=f"{PROOF}, the tail, link 1",
    proof=[
        use("norminf_as_maximum", u="X.T @ eps"),
        use("inclusion", A="norminf(X.T @ eps) > t", B=f"{_LARGEST} > t"),
        use("inclusion", B="norminf(X.T @ eps) > t", A=f"{_LARGEST} > t"),
    ],
)
anything.step(
    "union",
    f"P({_LARGEST} > t) <= {_EACH}",
    given=["t > 0"],
    line=1270,
    where=f"{PROOF}, the tail, link 2",
    proof=[use("inclusion", A=f"{_LARGEST} > t", B="any(abs(dot(X[:, j], eps)) > t for j in index(d))")],
)
noisy.step(
    "each_tail",
    f"{_EACH} <= 2*d*exp(-t^2/(2*n*sigma^2))",
    given=["t > 0"],
    line=1270,
    where=f"{PROOF}, the tail, link 3",
    proof=[
        summed(
            "all(P(abs(dot(X[:, j], eps)) > t) <= 2*exp(-t^2/(2*n*sigma^2)) for j in index(d))",
            use("column_noise"),
            use("subgaussian_tail_abs", U="dot(X[:, j], eps)", v="n*sigma^2"),
            use("inclusion", A="abs(dot(X[:, j], eps)) > t", B="abs(dot(X[:, j], eps)) >= t"),
        )
    ],
)

_CHOSEN = "sigma*sqrt(2*n*log(2*d)) + sigma*sqrt(2*n*log(1/delta))"
scaled = result.apart(added=[POSITIVE_SIGMA, LEVEL])
tuned = scaled.assuming(TUNED)
result.step(
    "chosen_level",
    f"{_CHOSEN} == n*tau",
    line=1272,
    where=f"{PROOF}, the choice of t",
    fails=slip("This t has log(2d) and τ has log(ed), so t is smaller than nτ.", DROPPED),
).repair(f"{_CHOSEN} <= n*tau", context=tuned, proof=[use("level_is_chosen"), use("tau_range")])
scaled.check("level_is_chosen", f"{_CHOSEN} == n*level", proof=["log(2*d) > 0", "log(1/delta) > 0"])
scaled.check(
    "level_is_enough",
    "level > 0 and n*level^2/(2*sigma^2) >= log(2*d/delta)",
    proof=["log(2*d) > 0", "log(1/delta) > 0"],
)
tuned.check(
    "tau_range",
    "0 < level <= tau <= 1.202*level",
    proof=[
        "log(2*d) > 0",
        "log(1/delta) > 0",
        "sqrt(log(2*d)) <= sqrt(log(e*d))",
        have("sqrt(log(e*d)) <= 1.202*sqrt(log(2*d))", "log(e*d) <= 1.444*log(2*d)"),
    ],
)
noisy.check(
    "noise_event",
    "P(W <= level) >= 1 - delta",
    added=[LEVEL],
    proof=[
        use("level_is_enough"),
        *[use(link, t="n*level") for link in ("as_maximum", "union", "each_tail")],
        use("exp_monotone", a="-(n*level)^2/(2*n*sigma^2)", b="log(delta/(2*d))"),
        use("inclusion", A="W > level", B="norminf(X.T @ eps) > n*level"),
    ],
)
any_design.check(
    "slow_on_event",
    "D^2 <= 4*n*tau*signal_l1",
    given=["W <= tau"],
    proof=[use("basic_inequality"), use("holder_bound"), use("regrouped"), "norminf(X.T @ eps) <= n*tau"],
)
result.step(
    "slow_bound",
    "P(D^2 <= 4*n*tau*signal_l1) >= 1 - delta",
    line=1274,
    where=f"{PROOF}, the bound by τ",
    proof=[use("tau_range"), *_on_event("D^2 <= 4*n*tau*signal_l1", use("slow_on_event"))],
)
result.step(
    "conclusion",
    "4*tau*signal_l1 <= printed_bound",
    line=1276,
    where=f"{PROOF}, from τ to the stated bound",
    note="The proof ends without writing this step down.",
    fails=error("With log(ed) in τ, the bound just proved is larger than the stated one, by up to 20%.", DROPPED),
).repair("4*tau*signal_l1 <= 4.81*rate", context=tuned, proof=[use("tau_range")])

# The printed bound in expectation.
_TAIL = "P(mse >= signal_l1*sigma*sqrt(2*log(2*d)/n) + 4*signal_l1*sigma*sqrt(2*xi/n)) <= exp(-xi)"
result.step(
    "tail_at_every_level",
    _TAIL,
    given=["xi > 0"],
    line=1302,
    where=f"{PROOF}, the tail to be integrated",
    fails=error(
        "τ contains δ, so the tail is known at the one level ξ = log(1/δ). The first term has also lost its factor 4,"
        " and ≥ should be >.",
        CAUTIOUS.but(xi=1),
    ),
).repair(
    "P(mse > 4*signal_l1*sigma*sqrt(2*log(2*d)/n) + 4*signal_l1*sigma*sqrt(2*xi/n)) <= exp(-xi)",
    given=["xi == log(1/delta)"],
    proof=[
        use("high_probability"),
        use("exp_monotone", a="log(delta)", b="-xi"),
        use("sqrt_monotone", a="log(1/delta)", b="xi"),
        "signal_l1*sigma*sqrt(2*log(1/delta)/n) <= signal_l1*sigma*sqrt(2*xi/n)",
        use(
            "inclusion",
            A="mse > 4*signal_l1*sigma*sqrt(2*log(2*d)/n) + 4*signal_l1*sigma*sqrt(2*xi/n)",
            B="mse > printed_bound",
        ),
    ],
)
_IF_SO = "As an inference from a tail at every level it is sound, but the Lasso has no such tail."
result.step(
    "abbreviated",
    "P(mse >= A + B*sqrt(xi)) <= exp(-xi)",
    given=["xi > 0"],
    line=1310,
    where=f"{PROOF}, the tail in terms of A and B",
    fails=error("It restates the false tail above.", CAUTIOUS.but(xi=1)),
).repair(
    context=anything,
    given=["xi > 0", _TAIL],
    instance=DROPPED.but(xi=1),
    note=_IF_SO,
    proof=[
        use(
            "inclusion",
            A="mse >= A + B*sqrt(xi)",
            B="mse >= signal_l1*sigma*sqrt(2*log(2*d)/n) + 4*signal_l1*sigma*sqrt(2*xi/n)",
        )
    ],
)

_EVERY_LEVEL = "all(P(Z >= A + B*sqrt(xi)) <= exp(-xi) for xi in real if xi > 0)"
_GAUSSIAN = "exp(-((t - A)/B)^2)"
with_tail = result.afresh(
    _EVERY_LEVEL, "Z >= 0", "A >= 0", "B > 0", let=["Z: random real"], instance=Witness(Z=0, A=1, B=1, t=1)
)
result.step(
    "inverted",
    f"P(mse >= t) <= {_GAUSSIAN}",
    given=["t >= A"],
    line=1324,
    where=f"{PROOF}, the tail at t",
    fails=error(
        "It divides by B, which is 0 for θ* = 0. For other signals it restates the false tail above.",
        DROPPED.but(theta=[0], t=1),
    ),
).repair(
    f"P(Z >= t) <= {_GAUSSIAN}",
    context=with_tail,
    given=["t >= A"],
    note=_IF_SO,
    proof=[
        case("t <= A", "t == A", use("exp_monotone", a="0", b="-((t - A)/B)^2")),
        "(t - A)/B > 0",
        at(_EVERY_LEVEL, "((t - A)/B)^2"),
        use("sqrt_unique", a="((t - A)/B)^2", b="(t - A)/B"),
        use("inclusion", A="Z >= t", B="Z >= A + B*sqrt(((t - A)/B)^2)"),
    ],
)
_LAYERS = "integral(P({0} >= t) for t in real if 0 <= t <= A) + integral(P({0} >= t) for t in real if t >= A)".format
_ENVELOPE = f"integral({_GAUSSIAN} for t in real if t >= A)"
result.step(
    "layers",
    f"E(mse) == {_LAYERS('mse')}",
    line=1328,
    where=f"{PROOF}, integrating the tail, link 1",
    proof=[
        use("expectation_repaired"),
        use("layer_cake", U="mse"),
        have("A >= 0", "log(2*d) > 0"),
        use("integral_split", f="(P(mse >= t) for t in real)", a="0", b="A"),
    ],
)
result.step(
    "layers_bounded",
    f"{_LAYERS('mse')} <= A + {_ENVELOPE}",
    line=1328,
    where=f"{PROOF}, integrating the tail, link 2",
    fails=error(
        "It integrates the false tail. With a small δ the left side is 400, and the right about 124.",
        CAUTIOUS.but(
            proof=[
                use("tail_of_constant", c="400"),
                use("integral_split", f="(ind(t <= 400) for t in real)", a="0", b="20*sqrt(2*log(2))"),
                use("gaussian_integral", a="20*sqrt(2*log(2))", b="80*sqrt(2)"),
            ]
        ),
    ),
).repair(
    f"{_LAYERS('Z')} <= A + {_ENVELOPE}",
    context=with_tail,
    note=_IF_SO,
    proof=[
        use("tail_integral_head", U="Z", b="A"),
        use("gaussian_integral", a="A", b="B"),
        have(f"all(0 <= P(Z >= t) <= {_GAUSSIAN} for t in real if t >= A)", fix("t"), use("inverted_repaired")),
        use(
            "integral_below",
            f="(P(Z >= t) for t in real)",
            g=f"({_GAUSSIAN} for t in real)",
            p="(t >= A for t in real)",
        ),
    ],
)
result.afresh(added=["B > 0"]).step(
    "integrated",
    f"A + {_ENVELOPE} == A + sqrt(pi)*B/2",
    line=1328,
    where=f"{PROOF}, integrating the tail, link 3",
    proof=[use("gaussian_integral", a="A", b="B")],
)
_SUBSTITUTED = "signal_l1*sigma*sqrt(2*log(2*d)/n) + 2*sqrt(2*pi)*signal_l1*sigma/sqrt(n)"
anything.step("substituted", f"A + sqrt(pi)*B/2 == {_SUBSTITUTED}", line=1334, where=f"{PROOF}, substituting A and B")
result.step(
    "mean_bound",
    f"E(mse) <= {_SUBSTITUTED}",
    line=1336,
    where=f"{PROOF}, the bound on the mean",
    fails=error(
        "The tail that was integrated is false. A small δ makes τ large, and a signal below τ is lost.", CAUTIOUS
    ),
).repair("E(mse) <= expected_bound", proof=[use("expectation_repaired")])
anything.step("log_floor", "log(2*d) >= log(2)", line=1338, where=f"{PROOF}, the last step")
result.step(
    "absorbed",
    "E(mse) <~ expected_rate",
    line=1340,
    where=f"{PROOF}, the last step",
    fails=error(
        "No constant will do, even for θ* ≠ 0: a signal of size τ is lost, and τ grows without limit as δ shrinks.",
        DROPPED.but(delta="exp(-2*C^2)", theta="[2*C]"),
    ),
).repair(
    f"{_SUBSTITUTED} <~ expected_rate",
    context=result.apart(added=[POSITIVE_SIGMA]),
    constant="7.44",
    note="The comparison of the two right sides is sound.",
    proof=[
        "log(2*d) > 0",
        have("sqrt(2*log(2*d)) + 2*sqrt(2*pi) <= 7.44*sqrt(log(2*d))", "sqrt(log(2*d)) >= 0.8325"),
        "signal_l1*sigma/sqrt(n)*(7.44*sqrt(log(2*d)) - sqrt(2*log(2*d)) - 2*sqrt(2*pi)) >= 0",
    ],
)

# The remarks.
tuned.remark(
    "tau_depends_on_delta",
    "tau < sigma*sqrt(2*log(e*d)/n) + sigma*sqrt(2*log(1/smaller)/n)",
    given=["0 < smaller < delta"],
    line=1352,
    where="Remarks on Theorem 17",
    note="Read as: a smaller δ calls for a strictly larger τ.",
    proof=["0 < log(1/delta) < log(1/smaller)", "sqrt(log(1/delta)) < sqrt(log(1/smaller))"],
)
scaled.remark(
    "slow_order",
    "rate <~ signal_l1*sigma*sqrt(log(d)/n)",
    given=["d >= 2", "delta >= 1/d"],
    constant="2 + sqrt(2)",
    line=1353,
    where="Remarks on Theorem 17",
    note="The order in d and n, read for d ≥ 2 and a δ that is not below 1/d.",
    proof=[
        "0 < log(1/delta) <= log(d)",
        "sqrt(log(1/delta)) <= sqrt(log(d))",
        have("sqrt(2*log(2*d)) <= 2*sqrt(log(d))", "log(2*d) <= 2*log(d)"),
        "level <= (2 + sqrt(2))*sigma*sqrt(log(d)/n)",
    ],
)
anything.remark(
    "slower",
    "factor*log(d)/n <= sqrt(log(d)/n)",
    given=["factor > 0", "n >= factor^2*log(d)"],
    line=1353,
    where="Remarks on Theorem 17",
    note="Read as: the slow rate passes any multiple of the fast one once n is large enough.",
    proof=["log(d) >= 0", "factor*sqrt(log(d)) <= sqrt(n)"],
)
result.remark(
    "fast_under_incoherence",
    "P(mse <~ k*sigma^2*log(2*d/delta)/n) >= 1 - delta",
    without=[NORMALISED, TUNED],
    let=[{"fast_tau": fast_tau}],
    given=["n >= 2", "signal_l0 <= k", "k >= 1", INC, "tau == fast_tau"],
    constant="1024",
    line=1354,
    where="Remarks on Theorem 17",
    note="The stronger condition is read as INC(k), with the τ of Theorem 19.",
    proof=[use("theorem_19.mse")],
)
any_design.remark(
    "correlation_alone",
    "mse <= 4*tau*signal_l1",
    given=["W <= tau"],
    line=1356,
    where="Remarks on Theorem 17",
    note="Read as: the slow rate asks nothing of the design or the noise but a bound on their largest correlation.",
    proof=[use("slow_on_event")],
)

# The repair, and the constants.
_RARE = "fitted_noise*ind(W > level)"
mean = expectation.repair(
    "E(mse) <= expected_bound",
    bound=expected_bound,
    note="The second term pays for the outcomes in which the noise passes τ.",
    proof=[
        use("tau_range"),
        use("noise_event"),
        use("squared_norm_on_rare_event", Z="eps", M="X", v="sigma^2", A="W > level", p="delta"),
        use("whatever_the_noise"),
        averaged(f"mse <= 2*tau*signal_l1 + {_RARE}"),
        have("sigma^2*delta*(r + log(1/delta))/n >= 0", "r + log(1/delta) >= 0"),
    ],
)
any_design.check(
    "whatever_the_noise",
    f"mse <= 2*tau*signal_l1 + {_RARE}",
    given=["level <= tau"],
    proof=[case("W > level", use("lasso.whatever_the_noise")), use("lasso.slow_on_event")],
)

high_probability.yields(
    "4",
    [
        use("level_is_enough"),
        *_on_event("mse <= 4*rate", use("basic_inequality"), use("holder_bound"), use("slow_on_event")),
    ],
    label="with log(2d) in τ",
    context=result.assuming("tau == level", without=[TUNED]),
)
high_probability.yields(
    "4.81",
    [
        use("slow_bound"),
        use("conclusion_repaired"),
        use("inclusion", A="D^2 <= 4*n*tau*signal_l1", B="mse <= 4.81*rate"),
    ],
    label="with τ as printed",
)
high_probability.sharper(
    "high_probability_sharp",
    constant="2.202",
    proof=[
        use("tau_range"),
        *_on_event("mse <= 2.202*rate", use("lasso.slow_on_event"), "tau + W <= 2.202*level"),
    ],
)
high_probability.false_below("1.99", WORST)

# Which hypotheses are needed.
for claim in (high_probability, mean):
    claim.needs(NOISE, DROPPED.but(eps=[100], theta_hat="Y - [tau]"))
    claim.needs(
        NORMALISED,
        FALSE_ALARM.but(
            law={"z": "rademacher"}, X=[[1000]], delta="exp(-10)", eps="[z]", theta_hat="[z*(1000 - tau)/10^6]"
        ),
    )
    claim.needs(LASSO, DROPPED.but(theta_hat=[100]))
high_probability.needs(TUNED, DROPPED.but(tau=100, theta=[100]))
high_probability.does_not_need(LEVEL, proof=["delta > 0", case("delta < 1", use("high_probability")), "1 - delta <= 0"])
# The Lasso has no solution for a negative τ, so the only other case is σ = 0.
result.check(
    "noiseless",
    "sigma == 0 and tau == 0 and E(mse) <= 0 and P(mse <= 0) == 1",
    without=[POSITIVE_SIGMA],
    given=["sigma <= 0"],
    instance=DROPPED.but(sigma=0, theta_hat=[1]),
    proof=[
        use("lasso_minimises", u="theta"),
        "sqrt(2*log(e*d)/n) + sqrt(2*log(1/delta)/n) > 0",
        "sigma == 0",
        use("linear_model.noiseless"),
    ],
)
high_probability.does_not_need(
    POSITIVE_SIGMA,
    proof=[
        case("sigma > 0", use("high_probability")),
        use("noiseless"),
        use("inclusion", A="mse <= 0", B="mse <= printed_bound"),
    ],
)
mean.does_not_need(POSITIVE_SIGMA, proof=[case("sigma > 0", use("expectation_repaired")), use("noiseless")])
mean.does_not_need(
    LEVEL,
    proof=[
        # τ is defined for 0 < δ ≤ 1 alone.
        "delta > 0",
        case("delta < 1", use("expectation_repaired")),
        "log(1/delta) >= 0",
        "delta == 1",
        have("tau > 0", "log(e*d) > 0"),
        use("lasso.whatever_the_noise"),
        use("squared_norm_variance", Z="eps", M="X", v="sigma^2"),
        averaged("mse <= 2*tau*signal_l1 + fitted_noise"),
        "sigma^2*r/n >= 0",
        "sigma^2*log(1/delta)/n >= 0",
    ],
)
mean.needs(TUNED, FALSE_ALARM.but(law={"z": "rademacher"}, delta="1/100", tau=0, eps="[z]", theta_hat="eps"))
