"""Theorem 19 in expectation. Where W > 0.63τ, the error is in a narrow cone, or at most that of least squares."""

from certify import Witness, averaged, case, define, have, use

from ..theorem_19_lasso_fast_rate import expected_l1, repaired_mean, result
from ._shared import FITTED_NOISE, LASSO, ONE_SIGN
from .theorem_19_optimality import BAD, GOOD, SCALES, SPARSE, UNIT, circle, noisy, numbers, sharp

sharp.check(
    "either_way",
    f"norm1(Delta) <= k*(tau + W)*(14/13 + 1.604*ind({BAD})) + 2.25*fitted_noise*ind({BAD})/tau"
    f" and mse <= k*(tau + W)^2*(14/13 + 1.257*ind({BAD})) + fitted_noise*ind({BAD})",
    proof=[
        use("lasso.prediction_by_l1"),
        "k*(tau + W) >= 0",
        "k*(tau + W)^2 >= 0",
        case(
            GOOD,
            f"ind({BAD}) == 0",
            have("norm1(Delta) <= 14/13*k*(tau + W)", use("l1_by_push")),
            "mse <= 14/13*k*(tau + W)^2",
        ),
        f"ind({BAD}) == 1",
        "fitted_noise/tau >= 0",
        use("l1_on_support"),
        use("lasso.whatever_the_noise"),
        use("lasso.decomposable"),
        have(
            "mse <= 7/3*k*(tau + W)^2 + fitted_noise",
            case("norm1(Delta[~S]) <= norm1(Delta[S])", "norm1(Delta) <= 7/3*k*(tau + W)", "mse <= 7/3*k*(tau + W)^2"),
            "norm1(theta_hat) - signal_l1 >= 0",
            "mse <= fitted_noise",
        ),
        have(
            "norm1(Delta) <= 2.6809*k*(tau + W) + 2.25*fitted_noise/tau",
            case("norm1(Delta[~S]) <= 1.25*norm1(Delta[S])", "norm1(Delta) <= 2.6809*k*(tau + W)"),
            "norm1(Delta)/9 <= norm1(theta_hat) - signal_l1",
            "norm1(Delta) <= 2.25*fitted_noise/tau",
        ),
    ],
)
large_tau = noisy.assuming("tau >= 4*A", instance=ONE_SIGN.but(k=1, tau=4))
noisy.check(
    "noise_moments",
    "E(W) <= 1.464*A and E(W^2) <= 30/7*A^2",
    proof=[
        use("short_columns"),
        "log(2*d) > 0",
        use("largest_correlation_mean_square", w="15*n*sigma^2/14"),
        use("largest_correlation_mean", w="15*n*sigma^2/14"),
        averaged("W == norminf(X.T @ eps)/n"),
        averaged("W^2 == norminf(X.T @ eps)^2/n^2"),
        "sqrt(2*15*n*sigma^2/14*log(2*d)) <= 1.464*n*A",
    ],
)
numbers.check(
    "fast_decay", "exp(l - 2.9635*x) <= exp(-1.9635*l) and x*exp(l - 2.9635*x) <= 0.257*l", given=["log(2) <= l <= x"]
)
large_tau.check(
    "bad_event_is_rare",
    f"P({BAD}) <= 1/(3*d) and P({BAD}) <= 0.257 and tau^2*P({BAD}) <= 4.112*A^2",
    proof=[
        define("x = n*tau^2/(16*sigma^2)"),
        "log(2*d) >= log(2)",
        "A > 0",
        have("log(2*d) <= x", "16*A^2 <= tau^2", "16*sigma^2*log(2*d) <= n*tau^2"),
        have(
            f"P({BAD}) <= exp(log(2*d) - 2.9635*x)",
            use("noise_tail", t="0.63*tau"),
            use("exp_monotone", a="log(2*d) - 7*n*(0.63*tau)^2/(15*sigma^2)", b="log(2*d) - 2.9635*x"),
        ),
        use("fast_decay", l="log(2*d)"),
        use("exp_monotone", a="-1.9635*log(2*d)", b="log(1/(3*d))"),
        use("exp_monotone", a="-1.9635*log(2*d)", b="log(0.257)"),
        f"x*P({BAD}) <= 0.257*log(2*d)",
        f"sigma^2/n*x*P({BAD}) <= 0.257*sigma^2/n*log(2*d)",
    ],
)
large_tau.check(
    "bad_event_is_cheap",
    f"E(fitted_noise*ind({BAD})) <= 2.35*A^2",
    proof=[
        use("bad_event_is_rare"),
        use("squared_norm_on_rare_event", M="X", A=BAD, p="1/(3*d)"),
        averaged(f"fitted_noise*ind({BAD}) == norm2(proj(X) @ eps)^2*ind({BAD})/n"),
        have("(rank(X) + log(3*d))/(3*d) <= 0.7013", use("log_below_line", x="3*d")),
        f"E(norm2(proj(X) @ eps)^2*ind({BAD})) <= 1.623*sigma^2",
        "log(2*d) > 0",
        "1.623*sigma^2 <= 2.35*sigma^2*log(2*d)",
    ],
)
any_level = large_tau.assuming(LASSO, SPARSE, instance=ONE_SIGN.but(k=1, tau=4, theta_hat=[0]))
_MOMENTS = ("A > 0", use("noise_moments"), use("bad_event_is_rare"), use("bad_event_is_cheap"))
any_level.check(
    "mean_l1_for_any_tau",
    "E(norm1(Delta)) <= k*(14/13*tau + 6.24*A)",
    proof=[
        *_MOMENTS,
        averaged(
            f"norm1(Delta) <= k*(14/13*(tau + W) + 1.604*((tau + 2*A)*ind({BAD}) + W^2/(8*A)))"
            f" + 2.25*fitted_noise*ind({BAD})/tau",
            use("either_way"),
            have(f"W*ind({BAD}) <= 2*A*ind({BAD}) + W^2/(8*A)", f"(W - 4*A*ind({BAD}))^2/A >= 0"),
            f"k*W*ind({BAD}) <= k*(2*A*ind({BAD}) + W^2/(8*A))",
        ),
        use("l1_moments", m="E(W)", q="E(W^2)", p=f"P({BAD})", f=f"E(fitted_noise*ind({BAD}))", a="A"),
    ],
)
moments = numbers.assuming(
    *("k >= 1", "a > 0", "tau >= 4*a", "m <= 1.464*a", "q <= 30/7*a^2"),
    *("0 <= p <= 0.257", "tau^2*p <= 4.112*a^2", "f <= 2.35*a^2"),
)
moments.check(
    "l1_moments", "k*(14/13*(tau + m) + 1.604*((tau + 2*a)*p + q/(8*a))) + 2.25*f/tau <= k*(14/13*tau + 6.24*a)"
)
any_level.check(
    "mean_mse_for_any_tau",
    "E(mse) <= k*(14/13*tau^2 + 3.154*tau*A + 28.1*A^2)",
    proof=[
        *_MOMENTS,
        averaged(
            f"mse <= k*(14/13*(tau + W)^2 + 2.514*(tau^2*ind({BAD}) + W^2)) + fitted_noise*ind({BAD})",
            use("either_way"),
            have(f"(tau + W)^2*ind({BAD}) <= 2*(tau^2*ind({BAD}) + W^2)", f"(W - tau*ind({BAD}))^2 >= 0", case(BAD)),
            f"k*(tau + W)^2*ind({BAD}) <= 2*k*(tau^2*ind({BAD}) + W^2)",
        ),
        use("mse_moments", m="E(W)", q="E(W^2)", p=f"P({BAD})", f=f"E(fitted_noise*ind({BAD}))", a="A"),
    ],
)
moments.check(
    "mse_moments",
    "k*(14/13*(tau^2 + 2*tau*m + q) + 2.514*(tau^2*p + q)) + f <= k*(14/13*tau^2 + 3.154*tau*a + 28.1*a^2)",
)
circle.check(
    "mean_levels",
    "k*(14/13*tau + 6.24*a) <= 11.4*k*u and k*(14/13*tau^2 + 3.154*tau*a + 28.1*a^2) <= 69*k*u^2",
    given=["k >= 1", "tau == 4*(a + b)"],
    without=["z >= 0"],
)
_ON_THE_CIRCLE = (*map(define, (UNIT, *SCALES)), use("scales"), use("mean_levels", a="A", b="B", u="unit"))
expected_l1.by(*_ON_THE_CIRCLE, use("mean_l1_for_any_tau"))
repaired_mean.by(*_ON_THE_CIRCLE, use("mean_mse_for_any_tau"))

# Thirteen ones and a zero are as short as INC(1) allows.
ON_AVERAGE = Witness(
    law={"z": "rademacher"},
    n=14, d=1, k=1, sigma=1, delta="1/2", tau="printed_tau",
    X="[[ind(i < 14)] for i in index(14)]", theta=[10], eps="0.277*z*X[:, 1]",
    theta_hat="theta + (X.T @ eps - [14*tau])/13",
)  # fmt: skip
expected_l1.false_below("6.09", ON_AVERAGE)
repaired_mean.false_below("35.1", ON_AVERAGE)

result["tail_at_every_level_repaired"].by(
    define(FITTED_NOISE),
    use("tau_range"),
    use("either_way"),
    define("peak = sigma*sqrt(15/7*(log(4*d) + t)/n)"),
    define("length = norm2(proj(X) @ eps)^2"),
    define("most = 2.314*sigma^2*(rank(X) + t + log(2))"),
    define("bound = 200*(mse_rate + sigma^2*(k*t + rank(X))/n)"),
    "log(4*d) + t > 0",
    have(
        "P(W > peak) <= exp(-t)/2",
        use("noise_tail", t="peak"),
        use("exp_monotone", a="-7*n*peak^2/(15*sigma^2)", b="-log(4*d) - t"),
    ),
    have("P(length > most) <= exp(-t)/2", use("squared_norm_linear_tail", Z="eps", M="X", v="sigma^2", L="t + log(2)")),
    have(
        "implies(mse > bound, W > peak or length > most)",
        case("W > peak or length > most"),
        have("fitted_noise*ind(W > 0.63*tau) <= most/n", "fitted_noise*ind(W > 0.63*tau) <= fitted_noise"),
        have("mse <= 2.334*k*(tau + W)^2 + fitted_noise*ind(W > 0.63*tau)", "k*(tau + W)^2 >= 0", case(BAD)),
        use("sum_of_errors", x="mse", w="W", v="sigma^2/n", a="log(2*d)", b="log(2*d/delta)", r="rank(X)"),
    ),
    use("inclusion", A="mse > bound", B="W > peak or length > most"),
)
result.afresh("v > 0", "k >= 1", "t > 0", "r >= 0", "log(2) <= a <= b", "tau^2 <= 32*v*b").check(
    "sum_of_errors",
    "x <= 200*v*(k*b + k*t + r)",
    given=["w^2 <= 15/7*v*(log(2) + a + t)", "x <= 2.334*k*(tau + w)^2 + 2.314*v*(r + t + log(2))"],
)
