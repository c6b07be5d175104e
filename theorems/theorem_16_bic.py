"""Theorem 16: on any design, BIC finds a signal with k nonzero entries at the rate k·log(d)/n without being told k.

As printed it is false: the bound is 0 for θ* = 0, and rare noise still makes the estimate nonzero. It holds for every
θ* once log(1/δ) is no longer multiplied by ‖θ*‖₀, which is also where the printed proof ends.

The bound as a formula, and the basic inequality on numbers of your own:

>>> result["high_probability"].bound
sigma**2*signal_l0*log(E*d/delta)/n
>>> result["basic_inequality"].evaluate(X=[[1, 0], [0, 1]], theta=[3, 0], eps=[0.1, -0.2], tau=0.5).held
True

`line=` is a line of the slides' text, and README.md in this folder says how to read the rest of the page.
"""

from sympy import E as e
from sympy import log, sqrt

from certify import Result, error, link, reformulated, restored, slip

from ._model import SLIDES, d, delta, n, sigma, signal_l0

printed_tau = sqrt(16 * log(6) * sigma**2 / n + 32 * sigma**2 * log(e * d) / n)  # (♠)
rate = signal_l0 * sigma**2 * log(e * d / delta) / n
additive_rate = sigma**2 * (signal_l0 * log(e * d) + log(1 / delta)) / n

result = Result(
    "theorem_16",
    "The BIC estimator",
    document=SLIDES,
    let=[
        "X: matrix(n, d)",
        "theta: vector(d)",  # θ*
        "eps: random vector(n)",
        "theta_hat: random vector(d)",  # the BIC estimator
        "k: integer",
        "S: subset(d)",
        "u: vector(d)",
        "Y = X @ theta + eps",
        "Delta = theta_hat - theta",
        "D = norm2(X @ Delta)",  # ‖Xθ̂ − Xθ*‖₂
        "mse = norm2(X @ Delta)^2/n",
        "signal_l0 = norm0(theta)",  # ‖θ*‖₀
        # The formulas at the top of the page, under the same names.
        {"printed_tau": printed_tau, "rate": rate, "additive_rate": additive_rate},
        # For the proof. `along(v)` is εᵀU(v) for the unit vector U(v) along Xv, and 0 where Xv = 0.
        "along(v) = dot(eps, X @ v)/norm2(X @ v) if norm2(X @ v) > 0 else 0",
        # The slides' Φ_{S,*} is an orthonormal basis of the columns of `span(S)`: those in S or in the support of θ*,
        # for `|` is union. Over the unit ball, εᵀΦ_{S,*}·u peaks at `Z(S)`.
        "span(T) = X[:, T | support(theta)]",
        "Z(T) = norm2(proj(span(T)) @ eps)",
    ],
    given=[
        "subgaussian(eps, sigma^2)",
        "tau == printed_tau",
        "bic(theta_hat, X, Y, tau^2)",  # theta_hat minimises ‖Y − Xt‖²/n + τ²‖t‖₀
    ],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Theorem 16")
high_probability = result.statement(
    "high_probability",
    "P(mse <~ rate) >= 1 - delta",
    bound=rate,
    line=1074,
    fails=error("For θ* = 0 the bound is 0, yet noise that passes τ makes the estimate nonzero."),
)
additive = high_probability.repair(
    "P(mse <~ additive_rate) >= 1 - delta",
    bound=additive_rate,
    constant="85.8",
    note="The term log(1/δ) stands alone, as it does at the end of the printed proof.",
)
nonzero = high_probability.repair(
    "P(mse <~ rate) >= 1 - delta",
    part="high_probability_nonzero",
    added=["signal_l0 >= 1"],
    constant="85.8",
    note="It follows that the printed bound holds for every signal but 0.",
)

result.heading("Remark on Theorem 16")
result.remark(
    "adaptive",
    reformulated(
        "P(mse <~ k*sigma^2*log(e*d/delta)/n) >= 1 - delta",
        "Adapting is read as: one τ, which does not mention k, attains the rate for each sparsity k ≥ 1.",
    ),
    added=["signal_l0 <= k", "k >= 1"],
    constant="85.8",
    line=1078,
)

# `result.step` assumes all the hypotheses of the theorem. A line that needs fewer is proved from one of these sets.
# A line is false only if it has `fails=`.
anything = result.apart()  # no hypothesis
any_tau = result.apart("bic(theta_hat, X, Y, tau^2)")  # BIC with any τ and any noise
any_noise = result.apart(added=["sigma > 0"])  # only σ > 0
noisy = result.apart("subgaussian(eps, sigma^2)", added=["sigma > 0"])  # the noise, and no estimator
tuned = result.apart("tau == printed_tau", added=["sigma > 0"])  # only the choice (♠) of τ
numbers = result.afresh()  # a and b are any numbers

result.heading("Proof of Theorem 16, the basic inequality")
any_tau.step(
    "definition",
    "norm2(Y - X @ theta_hat)^2/n + tau^2*norm0(theta_hat) <= norm2(Y - X @ theta)^2/n + tau^2*signal_l0",
    line=1090,
)
anything.step(
    "residual_is_noise", "norm2(Y - X @ theta)^2/n + tau^2*signal_l0 <= norm2(eps)^2/n + tau^2*signal_l0", line=1090
)
any_tau.step(
    "basic_inequality", "D^2 <= n*tau^2*signal_l0 + 2*dot(eps, X @ Delta) - n*tau^2*norm0(theta_hat)", line=1094
)

result.heading("Proof of Theorem 16, the noise term")
result.step(
    "normalised",
    "2*dot(eps, X @ Delta) == 2*dot(eps, X @ Delta/D^2)*D",
    line=1110,
    fails=slip("The error is divided by its squared length, not by its length; and that length may be 0."),
).repair(
    "2*dot(eps, X @ Delta) == 2*along(Delta)*D",
    context=anything,
    note="Here along(v) is the noise along the direction of Xv, and 0 where Xv = 0.",
)
anything.step("young", "2*dot(eps, X @ Delta/D^2)*D <= 2*dot(eps, X @ Delta/D^2)^2 + D^2/2", added=["D > 0"], line=1110)
numbers.step(
    "young_factors",
    "2*a*b == 2*(sqrt(2*a)*(1/sqrt(2))*b)",
    line=1112,
    fails=slip("The root should cover the 2 alone."),
).repair("2*a*b == 2*(sqrt(2)*a*(1/sqrt(2))*b)")
numbers.step(
    "young_scalar",
    "2*(sqrt(2*a)*(1/sqrt(2))*b) <= 2*a^2 + b^2/2",
    line=1112,
    fails=slip("With a under the root, the left side is too large for small a.", follows="young_factors"),
).repair("2*(sqrt(2)*a*(1/sqrt(2))*b) <= 2*a^2 + b^2/2")
result.step(
    "club",  # (♣)
    "D^2 <= 2*n*tau^2*signal_l0 + 4*dot(eps, X @ Delta/D^2)^2 - 2*n*tau^2*norm0(theta_hat)",
    line=1116,
    fails=slip("U is divided by the squared length too, so it is not a unit vector.", follows="normalised"),
).repair("D^2 <= 2*n*tau^2*signal_l0 + 4*along(Delta)^2 - 2*n*tau^2*norm0(theta_hat)", context=any_tau)

result.heading("Proof of Theorem 16, the sup-out")
anything.step(
    "by_cardinality",
    reformulated(
        "any(support(u) == T for T in subset(d) if 1 <= card(T) <= d)",
        "The two suprema agree for every function just if the supports on the right cover every vector u.",
    ),
    line=1150,
    fails=error(
        "The sizes start at 1, which leaves out the zero vector; BIC often returns it. They should start at 0."
    ),
).repair("any(support(u) == T for T in subset(d) if 0 <= card(T) <= d)")

AS_UNIT = "U is read as a unit vector, and one maximum runs over both k and S."
AS_LENGTH = "The supremum over the unit ball is written as Z(S), the length of the noise's projection on the span."
GAIN = "4*along(Delta)^2 - 2*n*tau^2*norm0(theta_hat)"
ON_SUPPORT = "sup(4*along(v - theta)^2 for v in vector(d) if support(v) == T) - 2*n*tau^2*card(T)"
ON_SPAN = "4*Z(T)^2 - 2*n*tau^2*card(T)"
NONEMPTY = "for T in subset(d) if card(T) >= 1"
result.step(
    "sup_out",
    reformulated(f"{GAIN} <= max({ON_SUPPORT} {NONEMPTY})", AS_UNIT),
    line=1154,
    note="The counterexample has n = d = 1. Its size is written 0 + 1, which leaves the supremum to a proof.",
    fails=error(
        "The maximum leaves out θ̂ = 0. With no signal and no noise the left side is 0, and the right is negative.",
        follows="by_cardinality",
    ),
).repair(f"{GAIN} <= max({ON_SUPPORT} for T in subset(d))", context=anything, note="The sizes run from 0 to d.")
anything.step(
    "orthonormal_basis",
    reformulated(f"max({ON_SUPPORT} {NONEMPTY}) <= max({ON_SPAN} {NONEMPTY})", f"{AS_UNIT} {AS_LENGTH}"),
    line=1154,
)
anything.step("span_dimension", "rank(span(S)) <= card(S) + signal_l0", line=1156)

result.heading("Proof of Theorem 16, the union bound")
anything.step(
    "union_bound",
    reformulated(
        f"P(max({ON_SPAN} {NONEMPTY}) >= t) <= sum(P(Z(T)^2 >= t/4 + n*tau^2*card(T)/2) {NONEMPTY})", AS_LENGTH
    ),
    given=["t > 0"],
    line=1162,
)

result.heading("Proof of Theorem 16, one support")  # The slides' k is card(S).
BY_RANK = "2*6^rank(span(S))*exp(-(t/4 + n*tau^2*card(S)/2)/(8*sigma^2))"
EXPONENT = "-t/(32*sigma^2) - n*tau^2*card(S)/(16*sigma^2) + (card(S) + signal_l0)*log(6)"
noisy.step(
    "one_support",
    reformulated(f"P(Z(S)^2 >= t/4 + n*tau^2*card(S)/2) <= {BY_RANK}", AS_LENGTH),
    given=["t > 0", "card(S) >= 1"],
    line=1176,
)
any_noise.step("by_dimension", f"{BY_RANK} <= 2*exp({EXPONENT})", line=1176)
result.step(
    "by_penalty",
    f"2*exp({EXPONENT}) <= exp(-t/(32*sigma^2) - 2*card(S)*log(e*d) + signal_l0*log(12))",
    given=["t > 0", "card(S) >= 1"],
    line=1176,
    fails=error("The factor 2 is absorbed by passing from 6 to 12 to the power ‖θ*‖₀, which gains nothing for θ* = 0."),
).repair(
    f"2^signal_l0*exp({EXPONENT}) == exp(-t/(32*sigma^2) - 2*card(S)*log(e*d) + signal_l0*log(12))",
    context=tuned,
    note="This gives the printed line for θ* ≠ 0. For θ* = 0 drop the factor 2, which Theorem 4 does not have.",
)

result.heading("Proof of Theorem 16, adding up")  # The slides' k is card(T), and then j.
ONE_SUM = "The double sum over k and S is written as one sum over the nonempty sets."
at_level = result.assuming("t > 0", without=["0 < delta < 1"])
at_level.step(
    "total_1",
    reformulated(
        "P(D^2 >= 2*n*tau^2*signal_l0 + t)"
        f" <= sum(exp(-t/(32*sigma^2) - 2*card(T)*log(e*d) + signal_l0*log(12)) {NONEMPTY})",
        ONE_SUM,
    ),
    line=1202,
    note="True, though the printed lines do not cover θ̂ = 0: our proof bounds that case separately.",
)
any_noise.chain(
    "",
    f"sum(exp(-t/(32*sigma^2) - 2*card(T)*log(e*d) + signal_l0*log(12)) {NONEMPTY})",
    link(
        reformulated(
            "== sum(binomial(d, j)*exp(-t/(32*sigma^2) - 2*j*log(e*d) + signal_l0*log(12)) for j in index(d))", ONE_SUM
        ),
        part="total_2",
    ),
    link("<= sum(exp(-t/(32*sigma^2) - j*log(e*d) + signal_l0*log(12)) for j in index(d))", part="total_3"),
    link("== sum((e*d)^(-j)*exp(-t/(32*sigma^2) + signal_l0*log(12)) for j in index(d))", part="total_4"),
    link("<= exp(-t/(32*sigma^2) + signal_l0*log(12))", part="total_5"),
    line=1202,
)
result.apart("1 <= k <= d").step("binomial_bound", "binomial(d, k) <= (e*d/k)^k", line=1204)
result.editorial(1204, "The binomial bound is used in the third line of the display, which is its second inequality.")

result.heading("Proof of Theorem 16, the conclusion")
REACHED = "2*n*tau^2*signal_l0 + 32*sigma^2*signal_l0*log(12) + 32*sigma^2*log(1/delta)"  # 2nτ²‖θ*‖₀ + t
STAR = "The star of θ* has slipped outside the norm; it is read as ‖θ*‖₀."
result.editorial(1212, STAR)
result.step("chosen_level", restored(f"P(D^2 <= {REACHED}) >= 1 - delta", STAR), line=1212)
result.step(
    "expanded",
    restored(
        f"{REACHED} == 64*sigma^2*log(e*d)*signal_l0 + 64*log(12)*sigma^2*signal_l0 + 32*sigma^2*log(1/delta)", STAR
    ),
    line=1212,
    fails=slip("32 log 6 + 32 log 12 is 32 log 72, which is less than 64 log 12; ≤ would do."),
).repair(
    f"{REACHED} == 64*sigma^2*log(e*d)*signal_l0 + 32*log(72)*sigma^2*signal_l0 + 32*sigma^2*log(1/delta)",
    context=tuned.assuming(added=["0 < delta < 1"]),
)
anything.step(
    "rounded",
    "64*sigma^2*log(e*d)*signal_l0 + 64*log(12)*sigma^2*signal_l0 + 32*sigma^2*log(1/delta)"
    " <= 224*signal_l0*sigma^2*log(e*d) + 32*sigma^2*log(1/delta)",
    added=["0 < delta < 1"],
    line=1212,
)
