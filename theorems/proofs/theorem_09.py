"""Outlines, supporting claims and witnesses for `theorem_09_sparse_least_squares.py`."""

import sympy

from certify import Outline, Witness, at, averaged, case, choose, define, fix, have, obtain, summed, use

from .._model import d, delta, k, n, sigma
from ..theorem_09_sparse_least_squares import at_level, fitted, in_basis, one_support, printed_bound, result, theorem
from ._shared import DIVIDED, LEVEL, NOISE, POSITIVE_SIGMA
from ._sparse import BEST_SUBSET, POSITIVE_K, SPARSE, by_sign_of_sigma, needs_the_model, one_row, rare_switch

best_bound = 8 * sigma**2 / n * (sympy.log(sympy.binomial(d, k)) + k * sympy.log(2) + sympy.log(1 / delta))

result.tried_on(instance=one_row())

result["high_probability"].by(use("explicit"), use("inclusion", A="mse <= printed_bound", B="mse <= 64*log(6)*rate"))

# The printed proof.
result["normalised"].refuted_by(one_row(eps=[0]))
result["normalised_repaired"].by(*DIVIDED)

EXACT = Witness(
    n=1, d=2, m=1, k=1, X=[[1, 1]], theta=[1, 0], eps=[1], theta_hat=[2, 0], Phi=[[1]], nu=[1]
)  # fmt: skip
in_basis.tried_on(instance=EXACT)
result["coordinates"].by(use("projection_fixes_columns", A="X[:, S_hat]"), choose("Phi.T @ X[:, S_hat] @ Delta"))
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
    proof=[use("basic_inequality"), use("correlation_on_support", u="Delta", w="eps"), "(D - 2*noise_on(S))^2 >= 0"],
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

result["tail_by_maximum"].by(use("error_bound"), use("inclusion", A="mse > t", B="4/n*worst_squared > t"))
result["tail_by_sum"].by(
    use("union_over_supports", t="n*t/4"), use("inclusion", A="4/n*worst_squared > t", B="worst_squared > n*t/4")
)
result["tail_by_count"].by(
    summed(f"all(P(noise_on(S)^2 > n*t/4) <= 6^(2*k)*exp(-n*t/(32*sigma^2)) {EACH})", use("support_tail", t="n*t/4"))
)
result["level"].refuted_by(one_row(t="32*(2*log(6) + log(2))"))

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

# A sharper constant, by a generating function in place of the net. The error lies on one of C(d, 2k) supports.
tilted = noisy.assuming(SPARSE, BEST_SUBSET, "0 < s < 1", instance=one_row(s="1/2"))
tilted.check(
    "mgf_by_difference",
    "E(exp(s*D^2/(8*sigma^2))) <= binomial(d, 2*k)*exp(-k*log(1 - s))",
    given=["k <= d/2"],
    proof=[
        define("power(S) = s*noise_on(S)^2/(2*sigma^2)"),
        have(
            f"any(s*D^2/(8*sigma^2) <= power(S) {EACH})",
            use("support_size"),
            use("superset_exists", S="S_hat", k="2*k"),
            obtain("larger"),
            use("error_on_support", S="larger"),
            choose("larger"),
        ),
        have(
            f"all(finite(E(exp(power(S)))) and E(exp(power(S))) <= exp(-k*log(1 - s)) {EACH})",
            fix("S"),
            use("support_mgf", S="S"),
        ),
        use(
            "mgf_of_maximum",
            U="s*D^2/(8*sigma^2)",
            f="(power(S) for S in subset(d))",
            g="(exp(-k*log(1 - s)) for S in subset(d))",
            p="(card(S) == 2*k for S in subset(d))",
        ),
    ],
)
HEIGHT = "log(binomial(d, 2*k)) - k*log(1 - s) + log(1/delta)"
tilted.check(
    "tail_by_difference",
    "P(mse <= t) >= 1 - delta",
    given=["k <= d/2", LEVEL, f"8*sigma^2/n*({HEIGHT}) <= s*t"],
    instance=one_row(s="1/2", t=100),
    proof=[
        use("mgf_by_difference"),
        define(f"level = {HEIGHT}"),
        have(
            "P(s*D^2/(8*sigma^2) >= level) <= delta",
            use("chernoff", U="s*D^2/(8*sigma^2)", t="level", m="binomial(d, 2*k)*exp(-k*log(1 - s))"),
        ),
        have("implies(mse > t, s*D^2/(8*sigma^2) >= level)", case("mse > t", "s*mse >= 8*sigma^2/n*level")),
        use("inclusion", A="mse > t", B="s*D^2/(8*sigma^2) >= level"),
        use("probability_complement", A="mse <= t"),
    ],
)

SHARP: Outline = [use("tail_by_difference", s="0.632", t="12.66*rate")]
theorem.sharper("high_probability_sharp", constant="12.66", proof=SHARP)
# A sharper bound. On the k columns S that are chosen, the error is the noise on them less the part of the signal that
# they miss. The two are orthogonal, so one generating function covers both, and there are only C(d, k) choices.
CHOSEN = "for S in subset(d) if card(S) == k"
MISSED = "missed(S) = X @ theta - proj(X[:, S]) @ X @ theta"
fitted.check(
    "error_by_what_is_missed",
    "D^2 <= 3*noise_on(S)^2 - 4*dot(missed(S), eps) - norm2(missed(S))^2",
    let=["S: subset(d)", MISSED],
    given=["support(theta_hat) <= S", "card(S) <= k"],
    proof=[
        define("M = X[:, S]"),
        have(
            "X @ theta_hat == proj(M) @ Y",
            use("best_subset_optimality", b="theta_hat"),
            at("", "S"),
            use("restriction_to_superset", u="theta_hat"),
            "M @ theta_hat == X @ theta_hat",
            use(
                "congruence",
                f="(norm2(Y - x)^2 - norm2(x - proj(M) @ Y)^2 for x in vector(n))",
                x="M @ theta_hat",
                y="X @ theta_hat",
            ),
            "norm2(Y - M @ theta_hat)^2 == norm2(Y - proj(M) @ Y)^2 + norm2(proj(M) @ Y - M @ theta_hat)^2",
            use("zero_length", u="X @ theta_hat", v="proj(M) @ Y"),
        ),
        use("basic_inequality"),
        use(
            "congruence",
            f="(4*dot(eps, x - X @ theta) - norm2(x - X @ theta)^2 for x in vector(n))",
            x="X @ theta_hat",
            y="proj(M) @ Y",
        ),
    ],
)
JOINT = "3*norm2(proj(M) @ eps)^2/(8*sigma^2) + dot(w, eps) - sigma^2*dot(w, w)/2"
noisy.check(
    "joint_mgf",
    f"E(exp({JOINT})) <= exp(rank(M)*log(2))",
    let=["M: matrix(n, d)", "w: vector(n)"],
    given=["proj(M) @ w == 0"],
    instance=one_row(M=[[1, 1]], w=[0]),
    proof=[
        # Write exp(|y|²/2) as a Gaussian mean of exp(g·y), and take the noise's mean first.
        define("c = sqrt(3/4)/sigma"),
        define("factor = exp(dot(w, eps) - sigma^2*dot(w, w)/2)"),
        define("linear(g) = exp(dot(g, c*(proj(M) @ eps)))"),
        define("quadratic(g) = exp(3/4*dot(g, proj(M) @ g)/2)"),
        use("gaussian_mean_linear_form", u="c*(proj(M) @ eps)"),
        use("gaussian_mean_scaled", c="factor", h="(linear(x) for x in vector(n))"),
        use("gaussian_mean_projection", s="3/4", d="n", n="d"),
        have(
            "all(finite(E(factor*linear(g))) and E(factor*linear(g)) <= quadratic(g) for g in vector(n))",
            fix("g"),
            define("a = c*(proj(M) @ g) + w"),
            use("subgaussian_direction", Z="eps", u="a", v="sigma^2"),
            use("subgaussian_mgf", U="dot(a, eps)", v="sigma^2*dot(a, a)", s="1"),
            averaged("factor*linear(g) <= exp(-sigma^2*dot(w, w)/2)*exp(dot(a, eps))"),
            have(
                "dot(g, proj(M) @ w) == 0",
                use("congruence", f="(dot(g, x) for x in vector(n))", x="proj(M) @ w", y="zeros(n)"),
            ),
            use("exp_monotone", a="sigma^2*(dot(a, a) - dot(w, w))/2", b="3/4*dot(g, proj(M) @ g)/2"),
        ),
        use("tonelli", g="(factor*linear(x) for x in vector(n))", h="(quadratic(x) for x in vector(n))"),
        averaged(
            f"exp({JOINT}) <= gaussian_mean(factor*linear(x) for x in vector(n))",
            use("exp_monotone", a=JOINT, b="dot(w, eps) - sigma^2*dot(w, w)/2 + c^2*norm2(proj(M) @ eps)^2/2"),
        ),
        use("exp_monotone", a="-rank(M)*log(1/4)/2", b="rank(M)*log(2)"),
    ],
)
result.check(
    "error_mgf",
    "E(exp(D^2/(8*sigma^2))) <= binomial(d, k)*exp(k*log(2))",
    let=[MISSED],
    given=["k <= d"],
    without=["k <= d/2", LEVEL],
    proof=[
        define("power(S) = (3*noise_on(S)^2 - 4*dot(missed(S), eps) - norm2(missed(S))^2)/(8*sigma^2)"),
        have(
            f"any(D^2/(8*sigma^2) <= power(S) {CHOSEN})",
            use("best_subset_minimises", u="theta"),
            use("superset_exists", S="support(theta_hat)"),
            obtain("larger"),
            use("error_by_what_is_missed", S="larger"),
            choose("larger"),
        ),
        have(
            f"all(finite(E(exp(power(S)))) and E(exp(power(S))) <= exp(k*log(2)) {CHOSEN})",
            fix("S"),
            define("w = -missed(S)/(2*sigma^2)"),
            use("joint_mgf", M="X[:, S]"),
            define(f"joint = {JOINT.replace('(M)', '(X[:, S])')}"),
            averaged("exp(power(S)) <= exp(joint)", use("exp_monotone", a="power(S)", b="joint")),
            use("rank_of_columns"),
            use("exp_monotone", a="rank(X[:, S])*log(2)", b="k*log(2)"),
        ),
        use(
            "mgf_of_maximum",
            U="D^2/(8*sigma^2)",
            f="(power(S) for S in subset(d))",
            g="(exp(k*log(2)) for S in subset(d))",
            p="(card(S) == k for S in subset(d))",
        ),
    ],
)
theorem.sharper(
    "deviation",
    "P(mse <= best_bound) >= 1 - delta",
    without=["k <= d/2"],
    given=["k <= d"],
    let=[{"best_bound": best_bound}],
    bound=best_bound,
    proof=[
        use("error_mgf"),
        define("level = log(binomial(d, k)) + k*log(2) + log(1/delta)"),
        have(
            "P(D^2/(8*sigma^2) >= level) <= delta",
            use("chernoff", U="D^2/(8*sigma^2)", t="level", m="binomial(d, k)*exp(k*log(2))"),
        ),
        use("inclusion", A="mse > best_bound", B="D^2/(8*sigma^2) >= level"),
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
