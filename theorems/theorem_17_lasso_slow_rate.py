"""Theorem 17: on any design with bounded columns, the Lasso predicts at the rate ‖θ*‖₁·√(log(d)/n).

The first bound is true, but its printed proof gives 4.81 rather than 4, since τ has log(ed) where the bound has
log(2d). The best constant is 2. The bound in expectation is false. Its proof integrates a tail that is known at one
level only, since τ depends on δ. The repairs of those lines follow a tail that does hold at every level.

>>> result["expectation"].bound
sigma*signal_l1*sqrt(log(2*d)/n)
>>> result["basic_inequality"].evaluate(X=[[1, 0], [0, 1]], theta=[3, 0], eps=[0.1, -0.2], tau=0.5).held
True
"""

from sympy import E as e
from sympy import Rational, log, sqrt

from certify import Result, error, implied, link, literal, reformulated, restored, slip

from ._model import LINEAR_MODEL, SLIDES, d, delta, n, r, sigma, signal_l1, tau
from .theorem_19_lasso_fast_rate import printed_tau as fast_tau

printed_tau = sigma * sqrt(2 * log(e * d) / n) + sigma * sqrt(2 * log(1 / delta) / n)  # half of (⋄)
level = sigma * sqrt(2 * log(2 * d) / n) + sigma * sqrt(2 * log(1 / delta) / n)
rate = signal_l1 * level
printed_bound = 4 * rate
expected_rate = signal_l1 * sigma * sqrt(log(2 * d) / n)
expected_bound = 2 * tau * signal_l1 + Rational("2.32") * sigma**2 * delta * (r + log(1 / delta)) / n

NOISE = restored("subgaussian(eps, sigma^2)", "The noise is a vector, but subG has lost its subscript n.")
POSITIVE_TAU = implied("tau > 0", "Definition 15 has τ > 0.")
SOME_CONSTANT = "The slides write ≤ C for some numerical constant C, which is what ≲ means."
NORMALISED = "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))"

result = Result(
    "theorem_17",
    "Slow rate for the Lasso",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta; mse = ‖X·Delta‖²/n; r = rank(X)
        {"printed_tau": printed_tau, "level": level, "rate": rate, "printed_bound": printed_bound},
        {"expected_rate": expected_rate, "expected_bound": expected_bound},
        "D = norm2(X @ Delta)",
        "W = norminf(X.T @ eps)/n",
        "A = signal_l1*sigma*sqrt(2*log(2*d)/n)",
        "B = 4*signal_l1*sigma*sqrt(2/n)",
        # What stands for A and B in the repairs.
        "B_true = 2.314*sigma^2/n",
        "A_true = 2*tau*signal_l1 + B_true*r",
    ],
    given=[NOISE, NORMALISED, "tau == printed_tau", "lasso(theta_hat, X, Y, tau)"],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Theorem 17, first bound")
result.editorial(1220, "The noise is a vector, but subG has lost its subscript n.")
high_probability = result.statement(
    "high_probability",
    "P(mse <= printed_bound) >= 1 - delta",
    scaled="P(mse <~ rate) >= 1 - delta",
    constant=4,
    bound=rate,
    line=1226,
    note="It follows from the Lasso's optimality conditions, not from the printed proof.",
)

result.heading("Theorem 17, in expectation")
expectation = result.statement(
    "expectation",
    literal("E(mse) <~ expected_rate", SOME_CONSTANT),
    bound=expected_rate,
    line=1230,
    fails=error(
        "For θ* = 0 the bound is 0, yet noise that passes τ makes the estimate nonzero. It also leaves out δ, on"
        " which τ depends.",
        follows="tail_at_every_level",
    ),
)
mean = expectation.repair(
    "E(mse) <= expected_bound", note="The second term pays for the outcomes in which the noise passes τ."
)

# A line that holds is proved from the hypotheses that it needs. One that fails is refuted under all of them.
anything = result.apart()
any_design = result.apart("lasso(theta_hat, X, Y, tau)", POSITIVE_TAU)
noisy = result.apart(NOISE, NORMALISED, added=["sigma > 0"])
scaled = result.apart(added=["sigma > 0", "0 < delta < 1"])
tuned = scaled.assuming("tau == printed_tau")

result.heading("Proof of Theorem 17, the basic inequality")
any_design.step(
    "definition",
    "norm2(Y - X @ theta_hat)^2/n + 2*tau*norm1(theta_hat) <= norm2(Y - X @ theta)^2/n + 2*tau*signal_l1",
    line=1242,
)
anything.chain(
    "",
    "D^2",
    link(
        "<= 2*dot(eps, X @ Delta) + 2*n*tau*(signal_l1 - norm1(theta_hat))",
        given=["lasso(theta_hat, X, Y, tau)", POSITIVE_TAU],
        part="basic_inequality",
    ),
    link(
        "<= 2*norminf(X.T @ eps)*norm1(theta_hat) - 2*n*tau*norm1(theta_hat)"
        " + 2*norminf(X.T @ eps)*signal_l1 + 2*n*tau*signal_l1",
        part="holder_bound",
    ),
    link(
        "== 2*(norminf(X.T @ eps) - n*tau)*norm1(theta_hat) + 2*(norminf(X.T @ eps) + n*tau)*signal_l1",
        part="regrouped",
    ),
    line=1246,
)

result.heading("Proof of Theorem 17, the noise")
noisy.step("column_noise", "subgaussian(dot(X[:, j], eps), n*sigma^2)", let=["j: index(d)"], line=1268)
anything.chain(
    "",
    "P(norminf(X.T @ eps) > t)",
    link("== P(max(abs(dot(X[:, j], eps)) for j in index(d)) > t)", part="as_maximum"),
    link("<= sum(P(abs(dot(X[:, j], eps)) > t) for j in index(d))", part="union"),
    given=["t > 0"],
    line=1270,
)
noisy.step(
    "each_tail",
    "sum(P(abs(dot(X[:, j], eps)) > t) for j in index(d)) <= 2*d*exp(-t^2/(2*n*sigma^2))",
    given=["t > 0"],
    line=1270,
)
result.step(
    "chosen_level",
    "sigma*sqrt(2*n*log(2*d)) + sigma*sqrt(2*n*log(1/delta)) == n*tau",
    line=1272,
    fails=slip("This t has log(2d) and τ has log(ed), so t is smaller than nτ."),
).repair("sigma*sqrt(2*n*log(2*d)) + sigma*sqrt(2*n*log(1/delta)) <= n*tau", context=tuned)
result.step("slow_bound", "P(D^2 <= 4*n*tau*signal_l1) >= 1 - delta", line=1274)
result.step(
    "conclusion",
    implied("4*tau*signal_l1 <= printed_bound", "The proof ends without writing this step down."),
    line=1276,
    fails=slip(
        "With log(ed) in τ, the bound just proved is larger than the stated one, by up to 20%.", follows="chosen_level"
    ),
).repair("4*tau*signal_l1 <= 4.81*rate", context=tuned)

result.heading("Proof of Theorem 17, in expectation")
tail = result.step(
    "tail_at_every_level",
    "P(mse >= signal_l1*sigma*sqrt(2*log(2*d)/n) + 4*signal_l1*sigma*sqrt(2*xi/n)) <= exp(-xi)",
    given=["xi > 0"],
    line=1302,
    fails=error(
        "τ contains δ, so the tail is known at the one level ξ = log(1/δ). The first term has also lost its factor 4,"
        " and ≥ should be >."
    ),
)
tail.repair(
    "P(mse >= 2*tau*signal_l1 + 2.314*sigma^2*(r + xi)/n) <= exp(-xi)",
    note="This holds at every level. Where the noise passes τ, the error of least squares is added.",
)
tail.repair(
    "P(mse > 4*signal_l1*sigma*sqrt(2*log(2*d)/n) + 4*signal_l1*sigma*sqrt(2*xi/n)) <= exp(-xi)",
    part="tail_at_its_own_level",
    added=["xi == log(1/delta)"],
    note="This is all that the bound with high probability gives.",
)
result.step(
    "abbreviated",
    "P(mse >= A + B*sqrt(xi)) <= exp(-xi)",
    given=["xi > 0"],
    line=1310,
    fails=error("It restates the false tail.", follows="tail_at_every_level"),
).repair("P(mse >= A_true + B_true*xi) <= exp(-xi)")
result.step(
    "inverted",
    "P(mse >= t) <= exp(-((t - A)/B)^2)",
    given=["t >= A"],
    line=1324,
    fails=error("It restates the false tail, and divides by B, which is 0 for θ* = 0.", follows="tail_at_every_level"),
).repair("P(mse >= t) <= exp(-(t - A_true)/B_true)", context=result)
LAYERS = "integral(P(mse >= t) for t in real if 0 <= t <= A) + integral(P(mse >= t) for t in real if t >= A)"
ENVELOPE = "integral(exp(-((t - A)/B)^2) for t in real if t >= A)"
result.step("layers", f"E(mse) == {LAYERS}", line=1328)
result.step(
    "layers_bounded",
    f"{LAYERS} <= A + {ENVELOPE}",
    line=1328,
    fails=error(
        "It integrates the false tail. With a small δ the left side is 400, and the right about 124.",
        follows="tail_at_every_level",
    ),
).repair(f"{LAYERS} <= A_true + B_true")
result.afresh(added=["B > 0"]).step("integrated", f"A + {ENVELOPE} == A + sqrt(pi)*B/2", line=1328)
SUBSTITUTED = "signal_l1*sigma*sqrt(2*log(2*d)/n) + 2*sqrt(2*pi)*signal_l1*sigma/sqrt(n)"
anything.step(
    "substituted",
    implied(f"A + sqrt(pi)*B/2 == {SUBSTITUTED}", "This is the substitution that the line announces."),
    line=1334,
)
result.step(
    "mean_bound",
    f"E(mse) <= {SUBSTITUTED}",
    line=1336,
    fails=error("A small δ makes τ large, and a signal below τ is lost.", follows="tail_at_every_level"),
).repair("E(mse) <= 2*tau*signal_l1 + 2.314*sigma^2*(r + 1)/n")
anything.step("log_floor", "log(2*d) >= log(2)", line=1338)
result.apart(added=["sigma > 0"]).step(
    "constant_exists",
    implied(f"{SUBSTITUTED} <~ expected_rate", "This comparison of the two right sides is what the sentence argues."),
    constant="7.44",
    line=1338,
)
result.step(
    "absorbed",
    literal("E(mse) <~ expected_rate", SOME_CONSTANT),
    line=1340,
    fails=error(
        "No constant will do, even for θ* ≠ 0: a signal of size τ is lost, and τ grows without limit as δ shrinks.",
        follows="tail_at_every_level",
    ),
).repair("E(mse) <~ rate + sigma^2*(r + 1)/n", constant="2.404")

result.heading("Remarks on Theorem 17")
tuned.remark(
    "tau_depends_on_delta",
    reformulated(
        "tau < sigma*sqrt(2*log(e*d)/n) + sigma*sqrt(2*log(1/smaller)/n)",
        "That τ depends on δ is read as: a smaller δ calls for a strictly larger τ.",
    ),
    added=["0 < smaller < delta"],
    line=1352,
)
scaled.remark(
    "slow_order",
    reformulated(
        "rate <~ signal_l1*sigma*sqrt(log(d)/n)",
        "The order in d and n is read for d ≥ 2 and a δ that is not below 1/d.",
    ),
    added=["d >= 2", "delta >= 1/d"],
    constant="2 + sqrt(2)",
    line=1353,
)
anything.remark(
    "slower",
    reformulated(
        "factor*log(d)/n <= sqrt(log(d)/n)",
        "Being much slower is read as: the slow rate passes any multiple of the fast one once n is large enough.",
    ),
    added=["factor > 0", "n >= factor^2*log(d)"],
    line=1353,
)
AS_19 = "The fast rate and its stronger condition are read as those of Theorem 19."
result.remark(
    "fast_under_incoherence",
    implied("P(mse <~ k*sigma^2*log(2*d/delta)/n) >= 1 - delta", AS_19),
    without=[NORMALISED, "tau == printed_tau"],
    let=[{"fast_tau": fast_tau}],
    given=[
        implied("n >= 2", AS_19),
        implied("signal_l0 <= k", AS_19),
        implied("k >= 1", AS_19),
        implied("norminf(X.T @ X/n - eye(d)) <= 1/(14*k)", AS_19),
        implied("tau == fast_tau", AS_19),
    ],
    constant="1024",
    line=1354,
)
ALONE = (
    "The sentence is read as: the slow rate asks nothing of the design or the noise but a bound on their correlation."
)
any_design.remark(
    "correlation_alone",
    reformulated("mse <= 4*tau*signal_l1", ALONE),
    given=[reformulated("W <= tau", ALONE)],
    line=1356,
)
