"""The scribe's Theorem 1: Theorem 9 of the slides, with log(p/2k) where those have log C(p, 2k).

So it charges for finding one column, not k of them, and no constant makes that true. It fails under the note's bound
on the Orlicz norm, ‖ε‖_ψ₂ ≤ σ, and also if σ² is read as a variance proxy.

>>> result["high_probability"].bound
k*sigma**2/n + sigma**2*log(1/delta)/n + sigma**2*log(p/(2*k))/n
>>> result["fits_needed"].evaluate(p=5, k=2).held
True
"""

from sympy import Symbol, binomial, log

from certify import Result, reformulated, restored, slip

from ._model import IN_WORDS, SCRIBE, SCRIBE_MODEL, delta, k, n, sigma
from .scribe_benchmarks import AS_PROXY, ORLICZ, PROXY

p = Symbol("p")
other_terms = sigma**2 * k / n + sigma**2 / n * log(1 / delta)
rate = sigma**2 / n * log(p / (2 * k)) + other_terms
repaired_rate = sigma**2 / n * log(binomial(p, 2 * k)) + other_terms

result = Result(
    "scribe_theorem_01",
    "Least squares over k-sparse vectors",
    document=SCRIBE,
    let=[
        *SCRIBE_MODEL,  # X has p columns; Y = X·theta + eps; mse = ‖X(theta_hat − theta)‖²/n
        {"rate": rate, "repaired_rate": repaired_rate},
    ],
    given=["1 <= k", "k <= p/2", "norm0(theta) <= k", ORLICZ, "best_subset(theta_hat, X, Y, k)"],
    added=["sigma > 0", "0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Case 2")
search = result.apart(added=["1 <= k", "k <= p"], let=["refit(S) = norm2(Y - proj(X[:, S]) @ Y)^2"])
BEST_FIT = "Being the best of the least squares fits on k columns is spelt out."
search.remark(
    "brute_force",
    reformulated("best_subset(theta_hat, X, Y, k)", IN_WORDS),
    given=[
        reformulated("norm0(theta_hat) <= k", BEST_FIT),
        reformulated("all(norm2(Y - X @ theta_hat)^2 <= refit(S) for S in subset(p) if card(S) == k)", BEST_FIT),
    ],
    line=71,
)
GARBLED = "The number of fits is garbled. It is read as the binomial coefficient C(p, k)."
result.editorial(71, GARBLED)
search.remark("fits_needed", restored("sum(1 for S in subset(p) if card(S) == k) == binomial(p, k)", GARBLED), line=71)

result.heading("Theorem 1")
result.editorial(
    73, "The theorem does not repeat the assumption on the noise, which is taken from the section's start."
)
theorem = result.statement(
    "high_probability",
    "P(mse <~ rate) >= 1 - delta",
    bound=rate,
    line=76,
    fails=slip(
        "The binomial coefficient C(p, 2k) has become the fraction p/2k. With X = I and noise that peaks once in each"
        " of k long blocks, the error exceeds the bound by a factor that grows like k."
    ),
)
repaired = theorem.repair("P(mse <~ repaired_rate) >= 1 - delta", bound=repaired_rate, constant="10.72")
by_proxy = theorem.reading(
    "high_probability_by_proxy", AS_PROXY, without=[ORLICZ], given=[PROXY], fails=slip("The same noise refutes it.")
).repair("P(mse <~ repaired_rate) >= 1 - delta", constant="12.66")
result.editorial(133, "The note proves Lemma 2 and leaves the rest of the theorem's proof to the next lecture.")
