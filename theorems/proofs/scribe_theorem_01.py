"""Outlines, supporting claims and witnesses for `scribe_theorem_01_sparse_least_squares.py`."""

from certify import Step, Witness, averaged, by_contradiction, choose, define, fix, have, obtain, suppose, use

from ..scribe_benchmarks import ORLICZ
from ..scribe_theorem_01_sparse_least_squares import by_proxy, repaired, result, search, theorem
from ._shared import LEVEL
from ._sparse import needs_the_model, one_row, rare_switch

BOUNDED = one_row("p", sigma=2)
result.tried_on(instance=BOUNDED)

# How the estimator is found.
search.tried_on(instance=one_row("p", eps=[1]))
result["brute_force"].by(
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
)


# X = I and θ* = 0, and the noise is ±1 at one random place in each of k blocks of at least e^k rows. The fit copies it.
def growing(factor: int, *bounded: Step) -> Witness:
    """σ² is this factor times the noise's variance proxy, and the steps show that the hypothesis on it is met."""
    blocks = f"floor({2 * factor}*C) + 1"
    length, scale = f"floor(exp({blocks})) + 2", f"sqrt({factor}/log(length))"
    return Witness(
        law={"z": f"spikes(p, {blocks}, {length})"},
        blocks=blocks, length=length, p="blocks*length", n="p", k="blocks", sigma=scale, delta="1/2",
        X="eye(p)", theta="zeros(p)", eps="z", theta_hat="z",
        proof=[
            "blocks >= 1",
            "length >= 2",
            "p == blocks*length",
            have("log(length) >= blocks", use("log_monotone", a="exp(blocks)", b="length")),
            "subgaussian(z, 1/log(length)) and norm0(z) == blocks and dot(z, z) == blocks",
            define(f"scale = {scale}"),
            f"scale^2 == {factor}/log(length)",
            *bounded,
            use("best_subset_definition", b="z", X="eye(p)", Y="z", k="blocks"),
            define("allowed = C*scale^2/p*(log(p/(2*blocks)) + blocks + log(2))"),
            use("blocks_beat_the_bound", x=f"{factor}*C", k="blocks", m="length"),
            use("certain", A="norm2(z)^2/p > allowed"),
            use("probability_complement", A="norm2(z)^2/p > allowed"),
        ],
    )  # fmt: skip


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

proxy = result.afresh("subgaussian(Z, v)", "v > 0", "t > 0", let=["Z: random vector(n)"])
proxy.check(
    "proxy_bounds_direction",
    "psi2(dot(u, Z)) <= t",
    let=["u: vector(n)"],
    given=["4*v*norm2(u)^2 <= t^2"],
    proof=[
        define("M = [[u[i] for j in index(n)] for i in index(n)]"),
        define("column = M[:, position(1, n)]"),
        have("column == u", use("same_entries", u="column", v="u")),
        use("congruence", f="(norm2(x) for x in vector(n))", x="column", y="u"),
        use("congruence", f="(exp(dot(x, Z)^2/t^2) for x in vector(n))", x="column", y="u"),
        use("correlation_squared_mgf", X="M", j="position(1, n)", w="t^2/4"),
        averaged("exp(dot(u, Z)^2/t^2) == exp(dot(column, Z)^2/t^2)"),
        use("psi2_least", U="dot(u, Z)"),
    ],
)
proxy.check(
    "proxy_bounds_norm",
    "psi2(Z) <= t",
    given=["4*v <= t^2"],
    proof=[
        have(
            "all(finite(psi2(dot(u, Z))) and psi2(dot(u, Z)) <= t*norm2(u) for u in vector(n))",
            fix("u"),
            "4*v*norm2(u)^2 <= (t*norm2(u))^2",
            use("proxy_bounds_direction", t="t*norm2(u) + 1"),
            have(
                "psi2(dot(u, Z)) <= t*norm2(u)",
                by_contradiction(),
                define("between = (psi2(dot(u, Z)) + t*norm2(u))/2"),
                "0 <= t*norm2(u) < between",
                "(t*norm2(u))^2 <= between^2",
                use("proxy_bounds_direction", t="between"),
            ),
        ),
        use("psi2_vector_definition"),
    ],
)
theorem.refuted_by(growing(4, use("proxy_bounds_norm", Z="z", v="1/log(length)", t="scale")))
result["high_probability_by_proxy"].refuted_by(
    growing(1, use("subgaussian_weaker", Z="z", v="1/log(length)", w="scale^2"))
)

# The repair: a union bound over the supports of size 2k, as for Theorem 9 of the slides.
EACH = "for S in subset(p) if card(S) == 2*k"
MGF = "2*binomial(p, 2*k)*exp(-k*log(1 - s))"
result.check(
    "error_mgf",
    f"E(exp(s*n*mse/(4*sigma^2))) <= {MGF}",
    given=["0 < s < 1"],
    without=[LEVEL],
    instance=BOUNDED.but(s="1/2"),
    proof=[
        define("power(S) = s*norm2(proj(X[:, S]) @ eps)^2/sigma^2"),
        have(
            f"any(s*n*mse/(4*sigma^2) <= power(S) {EACH})",
            use("theorem_09.support_size"),
            use("superset_exists", S="support(Delta)", k="2*k"),
            obtain("larger"),
            use("theorem_09.error_on_support", S="larger"),
            choose("larger"),
        ),
        have(
            f"all(finite(E(exp(power(S)))) and E(exp(power(S))) <= 2*exp(-k*log(1 - s)) {EACH})",
            fix("S"),
            use("scribe_benchmarks.length_mgf", Z="eps", M="X[:, S]"),
            use("rank_of_columns"),
            "log(1 - s) <= 0",
            use("exp_monotone", a="-rank(X[:, S])*log(1 - s)/2", b="-k*log(1 - s)"),
        ),
        use(
            "mgf_of_maximum",
            U="s*n*mse/(4*sigma^2)",
            f="(power(S) for S in subset(p))",
            g="(2*exp(-k*log(1 - s)) for S in subset(p))",
            p="(card(S) == 2*k for S in subset(p))",
        ),
    ],
)
repaired.by(
    use("error_mgf", s="0.63"),
    define("U = 0.63*n*mse/(4*sigma^2)"),
    define("level = log(2) + log(binomial(p, 2*k)) - k*log(0.37) + log(1/delta)"),
    have("P(U >= level) <= delta", use("chernoff", t="level", m="2*binomial(p, 2*k)*exp(-k*log(0.37))")),
    have("level <= 1.688*(log(binomial(p, 2*k)) + k + log(1/delta))", "log(binomial(p, 2*k)) >= 0", "log(1/delta) > 0"),
    have("implies(mse > 10.72*repaired_rate, U >= level)", suppose("mse > 10.72*repaired_rate"), "level > 0"),
    use("inclusion", A="mse > 10.72*repaired_rate", B="U >= level"),
)
by_proxy.by(use("theorem_09.high_probability_sharp"))

repaired.false_below(
    "3.99",
    rare_switch("p").but(
        sigma="1.0001/sqrt(5000)", eps="[0, ind(z > 0)]", theta_hat="[0, (1000^2 + 2)/(1000^2 + 4)] if z > 0 else theta"
    ),
)
by_proxy.false_below("7.99", rare_switch("p"))

needs_the_model(repaired, "p", ORLICZ)
repaired.needs("k <= p/2", BOUNDED.but(k=2), name="small_k")
repaired.needs(LEVEL, BOUNDED.but(delta=0), name="range_of_delta")
