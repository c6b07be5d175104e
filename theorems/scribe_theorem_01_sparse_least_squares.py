"""The scribe's Theorem 1: Theorem 9 of the slides, with log(p/2k) where those have log C(p, 2k).

So it charges for finding one column, not k of them, and no constant makes that true.
"""

import sympy

from certify import Result, Witness, define, fix, have, obtain, slip, use

from ._model import LEVEL, NOISE, POSITIVE_SIGMA, delta, k, n, sigma
from ._sparse import BEST_SUBSET, POSITIVE_K, SCRIBE_MODEL, SPARSE, needs_the_model, one_row, rare_switch

p = sympy.Symbol("p")
other_terms = sigma**2 * k / n + sigma**2 / n * sympy.log(1 / delta)
rate = sigma**2 / n * sympy.log(p / (2 * k)) + other_terms
repaired_rate = sigma**2 / n * sympy.log(sympy.binomial(p, 2 * k)) + other_terms

result = Result(
    "scribe_theorem_01",
    "Least squares over k-sparse vectors",
    document="scribe",
    let=[*SCRIBE_MODEL, {"rate": rate, "repaired_rate": repaired_rate}],
    given=[POSITIVE_K, "k <= p/2", SPARSE, NOISE, BEST_SUBSET],
    added=[POSITIVE_SIGMA, LEVEL],
    instance=one_row("p"),
)

# How the estimator is found.
WHERE = "Case 2"
search = result.apart(
    POSITIVE_K, "k <= p", let=["refit(S) = norm2(Y - proj(X[:, S]) @ Y)^2"], instance=one_row("p", eps=[1])
)
search.remark(
    "brute_force",
    BEST_SUBSET,
    given=[
        "norm0(theta_hat) <= k",
        "all(norm2(Y - X @ theta_hat)^2 <= refit(S) for S in subset(p) if card(S) == k)",
    ],
    line=71,
    where=WHERE,
    note="The best of the least squares fits on k columns is the k-sparse estimator.",
    proof=[
        have(
            "all(norm2(Y - X @ theta_hat)^2 <= refit(T) for T in subset(p) if card(T) <= k)",
            fix("T"),
            use("superset_exists", S="T"),
            obtain("larger"),
            use("projection_grows", S="T", T="larger", w="Y"),
            "refit(T) == norm2(Y)^2 - norm2(proj(X[:, T]) @ Y)^2",
            "refit(larger) == norm2(Y)^2 - norm2(proj(X[:, larger]) @ Y)^2",
            "refit(larger) <= refit(T)",
        ),
        use("best_subset_sufficiency", b="theta_hat", Y="Y"),
    ],
)
search.remark("fits_needed", "sum(1 for S in subset(p) if card(S) == k) == binomial(p, k)", line=71, where=WHERE)
result.editorial(71, "The number of fits is garbled. It is read as the binomial coefficient C(p, k).")
result.editorial(
    73, "The theorem does not repeat the assumption on the noise, which is taken from the section's start."
)

# X = I and θ* = 0, and the noise is ±1 at one random place in each of k blocks of at least e^k rows. The fit copies it.
BLOCKS = "floor(2*C) + 1"
LENGTH = f"floor(exp({BLOCKS})) + 2"
growing = Witness(
    law={"z": f"spikes(p, {BLOCKS}, {LENGTH})"},
    blocks=BLOCKS,
    length=LENGTH,
    p="blocks*length",
    n="p",
    k="blocks",
    sigma="sqrt(1/log(length))",
    delta="1/2",
    X="eye(p)",
    theta="zeros(p)",
    eps="z",
    theta_hat="z",
    proof=[
        "blocks >= 1",
        "length >= 2",
        "p == blocks*length",
        have("log(length) >= blocks", use("log_monotone", a="exp(blocks)", b="length")),
        "subgaussian(z, 1/log(length)) and norm0(z) == blocks and dot(z, z) == blocks",
        define("scale = sqrt(1/log(length))"),
        "scale^2 == 1/log(length)",
        use("subgaussian_weaker", Z="z", v="1/log(length)", w="scale^2"),
        use("best_subset_definition", b="z", X="eye(p)", Y="z", k="blocks"),
        define("allowed = C*scale^2/p*(log(p/(2*blocks)) + blocks + log(2))"),
        use("blocks_beat_the_bound", x="C", k="blocks", m="length"),
        use("certain", A="norm2(z)^2/p > allowed"),
        use("probability_complement", A="norm2(z)^2/p > allowed"),
    ],
)
result.afresh("x > 0", "k > 2*x", "m >= 2", "log(m) >= k", "p == k*m", let=["k, m: integer"]).check(
    "blocks_beat_the_bound",
    "x/log(m)*(log(p/(2*k)) + k + log(2)) < k",
    proof=[
        "k > 0",
        "p > 0",
        use("log_product", a="p/(2*k)", b="2", c="m"),
        "k/log(m) <= 1",
    ],
)

theorem = result.statement(
    "high_probability",
    "P(mse <~ rate) >= 1 - delta",
    line=76,
    where="Theorem 1",
    bound=rate,
    fails=slip(
        "The binomial coefficient C(p, 2k) has become the fraction p/2k. With X = I and noise that peaks once in each"
        " of k long blocks, the error exceeds the bound by a factor that grows like k.",
        growing,
    ),
)
repaired = theorem.repair(
    "P(mse <~ repaired_rate) >= 1 - delta",
    bound=repaired_rate,
    constant="12.66",
    proof=[use("theorem_09.high_probability_sharp")],
)
repaired.false_below("7.99", rare_switch("p"))
result.editorial(133, "The note proves Lemma 2 and leaves the rest of the theorem's proof to the next lecture.")

needs_the_model(repaired, "p")
repaired.needs("k <= p/2", one_row("p", k=2))
repaired.needs(LEVEL, one_row("p", delta=0))
repaired.does_not_need(POSITIVE_K, proof=[use("theorem_09.high_probability_does_not_need")])
repaired.does_not_need(POSITIVE_SIGMA, proof=[use("theorem_09.high_probability_does_not_need_2")])
