"""The scribe's Theorem 1: Theorem 9 of the slides, with log(p/2k) where those have log C(p, 2k).

So it charges for finding one column, not k of them, and no constant makes that true.
"""

import sympy

from certify import Result, Witness, fix, have, obtain, slip, use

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


def spikes(count: int, size: int, scale: str) -> Witness:
    """X = I and θ* = 0, and the noise is ±1 at one random place in each of `count` blocks. The fit copies it."""
    places = [f"[[ind(i == l + {block * size}) for l in index({size})] for i in index(n)]" for block in range(count)]
    return Witness(
        law={f"z{block}": f"spike({size})" for block in range(count)},
        n=count * size,
        p=count * size,
        k=count,
        sigma=scale,
        delta="1/2",
        X="eye(n)",
        theta="zeros(p)",
        eps=" + ".join(f"{place} @ z{block}" for block, place in enumerate(places)),
        theta_hat="eps",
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
        evidence=[spikes(1, 2, "0.7072"), spikes(2, 4, "0.5373"), spikes(2, 6, "0.4855")],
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
