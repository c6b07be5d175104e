"""Outlines, supporting claims and witnesses for `theorem_09_sparse_least_squares.py`."""

import sympy

from certify import Outline, Witness, at, case, choose, define, fix, have, obtain, summed, use

from .._model import d, delta, k, n, sigma
from ..theorem_09_sparse_least_squares import at_level, fitted, in_basis, one_support, printed_bound, result, theorem
from ._shared import DIVIDED, LEVEL, NOISE, POSITIVE_SIGMA
from ._sparse import BEST_SUBSET, POSITIVE_K, SPARSE, by_sign_of_sigma, needs_the_model, one_row, rare_switch

exponent = sympy.log(sympy.binomial(d, k)) + sympy.log(1 / delta)
best_bound = 8 * sigma**2 / n * (k + sympy.sqrt(2 * k * exponent) + exponent)

result.tried_on(instance=one_row())

result["high_probability"].by(use("explicit"), use("inclusion", A="mse <= printed_bound", B="mse <= 64*log(6)*rate"))

# The printed proof: first what holds for every outcome.

result["basic_inequality"].by(use("best_subset_minimises", u="theta"))
result["normalised"].refuted_by(one_row(eps=[0]))
result["normalised_repaired"].by(*DIVIDED)
result["sparse_difference"].by(
    use("best_subset_minimises", u="theta"), use("norm0_triangle", u="theta_hat", v="-theta")
)
result["submatrix_rank"].by(use("rank_of_columns"))
result["support_size"].by(use("sparse_difference"))

EXACT = Witness(
    n=1, d=2, m=1, k=1, X=[[1, 1]], theta=[1, 0], eps=[1], theta_hat=[2, 0], Phi=[[1]], nu=[1]
)  # fmt: skip
in_basis.tried_on(instance=EXACT)
result["coordinates"].by(use("projection_fixes_columns", A="X[:, S_hat]"), choose("Phi.T @ X[:, S_hat] @ Delta"))
result["ratio_in_basis"].by("D == norm2(Phi @ nu)", "norm2(Phi @ nu)^2 == norm2(nu)^2", "D == norm2(nu)")
UP_TO = "max(noise_on(S) for S in subset(d) if card(S) <= 2*k)"
result["sup_out"].by(
    use("ratio_in_basis"),
    use("support_size"),
    use("correlation_on_support", u="Delta", w="eps", S="S_hat"),
    "dot(eps, X @ Delta)/D <= noise_on(S_hat)",
    have("any(card(S) <= 2*k for S in subset(d))", choose("S_hat")),
    at(UP_TO, "S_hat"),
)
result["largest_supports"].by(
    obtain("full", "worst"),
    have("any(card(S) <= 2*k for S in subset(d))", choose("full")),
    at(UP_TO, "full"),
    obtain("small", UP_TO),
    use("superset_exists", S="small", k="2*k"),
    obtain("larger"),
    use("projection_grows", S="small", T="larger", w="eps"),
    at("worst", "larger"),
)

fitted.check(
    "error_on_support",
    "D^2 <= 4*noise_on(S)^2",
    let=["S: subset(d)"],
    given=["S_hat <= S"],
    proof=[
        use("basic_inequality"),
        use("correlation_on_support", u="Delta", w="eps"),
        "(D - 2*noise_on(S))^2 >= 0",
    ],
)
result["error_bound"].by(
    use("support_size"),
    use("superset_exists", S="S_hat", k="2*k"),
    obtain("larger"),
    use("error_on_support", S="larger"),
    at("worst_squared", "larger"),
)

# Then the probability.
noisy = result.apart(NOISE, added=[POSITIVE_SIGMA])
result["rotated_noise"].refuted_by(one_row(sigma=2, eps="[2*z]", m=1, Phi=[[1]], S="support([1, 1])"))
result["rotated_noise_repaired"].tried_on(instance=one_row(m=1, Phi=[[1]]))
result["rotated_noise_repaired"].by(use("theorem_07.subgaussian_vector"))

EACH = "for S in subset(d) if card(S) == 2*k"
at_level.tried_on(instance=one_row(t=1))
result["union_over_supports"].by(
    define("exceeds(S) = card(S) == 2*k and noise_on(S)^2 > t"),
    "finite(worst_squared)",
    have(
        "implies(worst_squared > t, any(exceeds(S) for S in subset(d)))",
        obtain("best", "worst_squared"),
        case("worst_squared > t", have("any(exceeds(S) for S in subset(d))", choose("best"))),
    ),
    use("inclusion", A="worst_squared > t", B="any(exceeds(S) for S in subset(d))"),
    use("union_bound", p="(exceeds(S) for S in subset(d))"),
    summed(
        "all(P(exceeds(S)) <= ind(card(S) == 2*k)*P(noise_on(S)^2 > t) for S in subset(d))",
        case("card(S) == 2*k", use("inclusion", A="exceeds(S)", B="noise_on(S)^2 > t")),
        use("certain", A="not exceeds(S)"),
        use("probability_complement", A="exceeds(S)"),
    ),
)

one_support.tried_on(instance=one_row(t=1, s="1/2", S="support([1, 1])"))
one_support.check(
    "support_mgf",
    "E(exp(s*noise_on(S)^2/(2*sigma^2))) <= exp(-k*log(1 - s))",
    given=["card(S) <= 2*k", "0 <= s < 1"],
    proof=[
        use("mgf_of_squared_norm", M="X[:, S]"),
        use("rank_of_columns"),
        "log(1 - s) <= 0",
        use("exp_monotone", a="-rank(X[:, S])*log(1 - s)/2", b="-k*log(1 - s)"),
    ],
)
result["support_tail"].by(
    use("support_mgf", s="1/4"),
    have("exp(-k*log(3/4)) <= 6^(2*k)", use("exp_monotone", a="-k*log(3/4)", b="2*k*log(6)")),
    use("chernoff", U="noise_on(S)^2/(8*sigma^2)", t="t/(8*sigma^2)", m="6^(2*k)"),
    use("inclusion", A="noise_on(S)^2 > t", B="noise_on(S)^2/(8*sigma^2) >= t/(8*sigma^2)"),
)

TAIL = "binomial(d, 2*k)*6^(2*k)*exp(-n*t/(32*sigma^2))"
result["tail_by_maximum"].by(use("error_bound"), use("inclusion", A="mse > t", B="4/n*worst_squared > t"))
result["tail_by_sum"].by(
    use("union_over_supports", t="n*t/4"), use("inclusion", A="4/n*worst_squared > t", B="worst_squared > n*t/4")
)
result["tail_by_count"].by(
    summed(f"all(P(noise_on(S)^2 > n*t/4) <= 6^(2*k)*exp(-n*t/(32*sigma^2)) {EACH})", use("support_tail", t="n*t/4"))
)
result["level"].refuted_by(one_row(t="32*(2*log(6) + log(2))"))
result["level_repaired"].by(
    define(f"tail = {TAIL}"),
    "tail > 0",
    "32*sigma^2/n*(log(tail) - log(delta)) == printed_bound - t",
    case("tail <= delta", use("log_monotone", a="tail", b="delta"), "t >= printed_bound"),
    use("log_increasing", a="delta", b="tail"),
    "t < printed_bound",
)

result.check(
    "explicit",
    "P(mse <= printed_bound) >= 1 - delta",
    bound=printed_bound,
    proof=[
        "printed_bound > 0",
        *[
            use(line, t="printed_bound")
            for line in ("tail_by_maximum", "tail_by_sum", "tail_by_count", "level_repaired")
        ],
        use("probability_complement", A="mse <= printed_bound"),
    ],
).guarantee("k-sparse least squares, as printed", estimator="best_subset", printed=True)
theorem.yields(
    64 * sympy.log(6), [use("explicit"), use("inclusion", A="mse <= printed_bound", B="mse <= 64*log(6)*rate")]
)

# Sharper forms. The error lies on one of C(d, 2k) supports, and also on the true support joined with one of C(d, k).
tilted = noisy.assuming(SPARSE, BEST_SUBSET, "0 < s < 1", instance=one_row(s="1/2"))
for name, size, fits, inside, cover in [
    ("difference", "2*k", "k <= d/2", "S_hat", "{}"),
    ("estimate", "k", "k <= d", "support(theta_hat)", "{} | support(theta)"),
]:
    each = f"for S in subset(d) if card(S) == {size}"
    tilted.check(
        f"mgf_by_{name}",
        f"E(exp(s*D^2/(8*sigma^2))) <= binomial(d, {size})*exp(-k*log(1 - s))",
        given=[fits],
        proof=[
            define(f"power(S) = s*noise_on({cover.format('S')})^2/(2*sigma^2)"),
            have(
                f"any(s*D^2/(8*sigma^2) <= power(S) {each})",
                use("support_size") if name == "difference" else use("best_subset_minimises", u="theta"),
                use("superset_exists", S=inside, k=size),
                obtain("larger"),
                use("error_on_support", S=cover.format("larger")),
                choose("larger"),
            ),
            have(
                f"all(finite(E(exp(power(S)))) and E(exp(power(S))) <= exp(-k*log(1 - s)) {each})",
                fix("S"),
                use("support_mgf", S=cover.format("S")),
            ),
            use(
                "mgf_of_maximum",
                U="s*D^2/(8*sigma^2)",
                f="(power(S) for S in subset(d))",
                g="(exp(-k*log(1 - s)) for S in subset(d))",
                p=f"(card(S) == {size} for S in subset(d))",
            ),
        ],
    )
    level = f"log(binomial(d, {size})) - k*log(1 - s) + log(1/delta)"
    tilted.check(
        f"tail_by_{name}",
        "P(mse <= t) >= 1 - delta",
        given=[fits, LEVEL, f"8*sigma^2/n*({level}) <= s*t"],
        instance=one_row(s="1/2", t=100),
        proof=[
            use(f"mgf_by_{name}"),
            define(f"level = {level}"),
            have(
                "P(s*D^2/(8*sigma^2) >= level) <= delta",
                use("chernoff", U="s*D^2/(8*sigma^2)", t="level", m=f"binomial(d, {size})*exp(-k*log(1 - s))"),
            ),
            have("implies(mse > t, s*D^2/(8*sigma^2) >= level)", case("mse > t", "s*mse >= 8*sigma^2/n*level")),
            use("inclusion", A="mse > t", B="s*D^2/(8*sigma^2) >= level"),
            use("probability_complement", A="mse <= t"),
        ],
    )

SHARP: Outline = [use("tail_by_difference", s="0.632", t="12.66*rate")]
theorem.sharper("high_probability_sharp", constant="12.66", proof=SHARP)
theorem.sharper(
    "deviation",
    "P(mse <= best_bound) >= 1 - delta",
    without=["k <= d/2"],
    given=["k <= d"],
    let=[{"best_bound": best_bound}],
    bound=best_bound,
    proof=[
        define("L = log(binomial(d, k)) + log(1/delta)"),
        "L > 0",
        have(
            "any(x > 2*k and 2*k*log(x/(2*k)) <= x - 2*k - 2*L and 4*sigma^2*x/n == best_bound for x in real)",
            choose("2*k + 2*sqrt(2*k*L) + 2*L"),
            use("chi_square_exponent", r="2*k", L="L", x="2*k + 2*sqrt(2*k*L) + 2*L"),
        ),
        obtain("x"),
        "0 < 1 - 2*k/x < 1",
        "8*sigma^2/n*(L - k*log(2*k/x)) <= (1 - 2*k/x)*4*sigma^2*x/n",
        use("tail_by_estimate", s="1 - 2*k/x", t="4*sigma^2*x/n"),
        use("inclusion", A="mse <= 4*sigma^2*x/n", B="mse <= best_bound"),
    ],
).guarantee("k-sparse least squares", estimator="best_subset")
theorem.false_below("7.99", rare_switch())

needs_the_model(theorem)
theorem.needs("k <= d/2", one_row(k=2), name="small_k")
theorem.needs(LEVEL, one_row(delta=0), name="range_of_delta")
theorem.does_not_need(POSITIVE_K, proof=SHARP, constant="12.66", name="positive_k")
theorem.does_not_need(
    POSITIVE_SIGMA,
    proof=by_sign_of_sigma("high_probability_sharp", "12.66*rate"),
    constant="12.66",
    name="positive_sigma",
)
