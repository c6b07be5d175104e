"""The least constants of Theorem 19, from the Lasso's optimality conditions.

While W ≤ 0.63τ the Lasso selects nothing outside the support, and shrinks every coefficient in it. The error is then
about τ in each coordinate, and the noise matters along one fixed direction only: that of the signal's signs.
"""

from certify import Step, Witness, at, averaged, case, define, have, summed, use

from ..theorem_19_lasso_fast_rate import INC, expected_l1, l1, mse, repaired_mean, result
from ._shared import FITTED_NOISE, LASSO, LEVEL, NOISE, ONE_SIGN, POSITIVE_SIGMA, SLOPE, TUNED, wherever

SPARSE, GOOD, BAD = "signal_l0 <= k", "W <= 0.63*tau", "W > 0.63*tau"
SIGNS = "signs = sign(theta)"
SCALES = ("A = sigma*sqrt(log(2*d)/n)", "B = sigma*sqrt(log(1/delta)/n)")
ours = result.assuming(let=[SLOPE, FITTED_NOISE, SIGNS, *SCALES, "push = -dot(X @ signs, eps)/n"])
sharp = ours.apart(LASSO, "tau > 0", SPARSE, "k >= 1", INC, let=["leak = (X.T @ X/n - eye(d)) @ Delta"])
good = sharp.assuming(GOOD)
numbers = result.afresh()

# For every outcome.
sharp.check(
    "leak", "norminf(leak) <= norm1(Delta)/(14*k)", proof=[use("holder_matrix", A="X.T @ X/n - eye(d)", u="Delta")]
)
sharp.check(
    "l1_on_support",
    "norm1(Delta[S]) <= k*(tau + W) + norm1(Delta)/14",
    proof=[
        use("lasso.dual_certificate"),
        use("leak"),
        use("norminf_triangle", u="X.T @ eps/n", v="-slope"),
        use("norminf_triangle", u="X.T @ eps/n - slope", v="-leak"),
        "norminf(Delta) <= tau + W + norm1(Delta)/(14*k)",
        have("norm1(Delta[S]) <= card(S)*norminf(Delta)", only=("tau > 0",)),
        have("norm1(Delta[S]) <= k*norminf(Delta)", only=("norm1(Delta[S]) <= card(S)*norminf(Delta)",)),
    ],
)
result.apart("norm0(w) <= k", "k >= 1", INC, let=["w: vector(d)"]).check(
    "sign_vector",
    "norm1(sign(w)) == norm0(w) and norm2(sign(w))^2 == norm0(w) and norm2(X @ sign(w))^2/n <= 15*k/14",
    proof=[
        use("norm0_definition", u="w"),
        use("norm1_definition", u="sign(w)"),
        use("dot_definition", u="sign(w)", v="sign(w)"),
        summed("all(abs(sign(w[j])) == ind(w[j] != 0) for j in index(d))"),
        summed("all(sign(w[j])^2 == ind(w[j] != 0) for j in index(d))"),
        use("nearly_isometric", u="sign(w)"),
        have("norm1(sign(w))^2/k <= k", "norm1(sign(w))^2 <= k^2"),
    ],
)
result.apart("k >= 1", INC, let=["u: vector(d)"]).check(
    "nearly_isometric",
    "-norm1(u)^2/(14*k) <= norm2(X @ u)^2/n - norm2(u)^2 <= norm1(u)^2/(14*k)",
    proof=[
        define("leak = (X.T @ X/n - eye(d)) @ u"),
        have("norminf(leak) <= norm1(u)/(14*k)", use("holder_matrix", A="X.T @ X/n - eye(d)")),
        use("holder", v="leak"),
        "norm1(u)*norminf(leak) <= norm1(u)^2/(14*k)",
    ],
)
good.check(
    "small_leak",
    "norminf(leak) <= 0.34*tau",
    proof=[
        define("v = sign(Delta[S])"),
        use("sign_vector", w="Delta[S]"),
        use("leak"),
        have(
            "dot(v, Delta) == norm1(Delta[S])",
            use("dot_definition", u="v", v="Delta"),
            use("norm1_definition", u="Delta[S]"),
            summed("all(v[j]*Delta[j] == abs(Delta[S][j]) for j in index(d))", case("theta[j] == 0")),
        ),
        have(
            "dot(v, leak) >= -norm1(Delta)/14",
            use("holder", u="v", v="leak"),
            "norm1(v) <= k",
            have("norm1(v)*norminf(leak) <= k*norminf(leak)", only=("norm1(v) <= k",)),
        ),
        "norm2(X @ (Delta - tau*v))^2/n >= 0",
        "dot(X @ v, X @ Delta)/n >= norm1(Delta[S]) - norm1(Delta)/14",
        use("lasso.cone"),
        use(
            "bounded_error",
            x="mse",
            y="dot(X @ v, X @ Delta)/n",
            q="norm2(X @ v)^2/n",
            a="norm1(Delta[S])",
            b="norm1(Delta[~S])",
            w="W",
        ),
        "norm1(Delta)/(14*k) <= 0.34*tau",
    ],
)
numbers.check(
    "bounded_error",
    "a + b <= 4.72*k*tau",
    given=[
        *("tau > 0", "a >= 0", "b >= 0", "k >= 1", "w <= 0.63*tau", "q <= 15*k/14", "y >= a - (a + b)/14"),
        *("x - 2*tau*y + tau^2*q >= 0", "x <= (tau + w)*a - (tau - w)*b"),
    ],
    proof=["x <= 1.63*tau*a - 0.37*tau*b", "tau*(a + b) <= 4.72*k*tau^2"],
)
numbers.check(
    "one_coefficient",
    "abs(b - t) == -sign(t)*(b - t)"
    " and abs(b - t) <= abs(sign(t))*(tau + c) - sign(t)*x"
    " and (b - t)*(x - g) <= 13/28*(b - t)^2 + 7/13*(abs(sign(t))*(tau^2 + w^2) - 2*tau*sign(t)*x)",
    given=[
        *("abs(x) <= w", "abs(b - t + g - x) <= c", "w + c < tau"),
        *("abs(g) <= tau", "b == 0 or g == tau*sign(b)"),
    ],
    note="t is a true coefficient, b its estimate, x its noise and g its slope.",
    proof=[
        "tau > 0",
        "x^2 <= w^2",
        have("b <= 0 or b <= t", case("b <= 0"), "sign(b) == 1", "g == tau"),
        have("b >= 0 or b >= t", case("b >= 0"), "sign(b) == -1", "g == -tau"),
        *[
            case(
                f"{side}t > 0",
                f"sign(t) == {side}1",
                f"{side}(b - t) <= 0",
                f"(b - t)*(x - g) <= -({side}1)*(b - t)*(tau - ({side}x))",
                f"(13/14*({side}1)*(b - t) + tau - ({side}x))^2 >= 0",
            )
            for side in ("", "-")
        ],
        "t == 0",
        "sign(t) == 0",
        "b == 0",
    ],
)
_AT_J = (
    use("norminf_entry", u="leak"),
    have("abs(X.T @ eps/n)[j] <= W", use("norminf_entry", u="X.T @ eps")),
    at("", "j"),
    use(
        "one_coefficient", t="theta[j]", b="theta_hat[j]", x="(X.T @ eps/n)[j]", g="slope[j]", c="norminf(leak)", w="W"
    ),
)
good.check(
    "every_coefficient",
    "abs(Delta[j]) == -signs[j]*Delta[j]"
    " and abs(Delta[j]) <= abs(signs[j])*(tau + norminf(leak)) - signs[j]*(X.T @ eps/n)[j]"
    " and Delta[j]*(X.T @ eps/n - slope)[j]"
    " <= 13/28*Delta[j]^2 + 7/13*(abs(signs[j])*(tau^2 + W^2) - 2*tau*signs[j]*(X.T @ eps/n)[j])",
    let=["j: index(d)"],
    proof=[use("small_leak"), use("lasso.kkt"), *_AT_J],
)
good.check(
    "shrinks",
    "dot(signs, Delta) == -norm1(Delta) and norm1(Delta)^2 <= 14/13*signal_l0*mse",
    note="On this event the Lasso selects no variable outside the support, and shrinks those in it.",
    proof=[
        have(
            "dot(signs, Delta) == -norm1(Delta)",
            use("dot_definition", u="signs", v="Delta"),
            use("norm1_definition", u="Delta"),
            summed("all(signs[j]*Delta[j] == -abs(Delta[j]) for j in index(d))", use("every_coefficient")),
        ),
        use("sign_vector", w="theta"),
        use("cauchy_schwarz", u="signs", v="Delta"),
        have(
            "norm1(Delta)^2 <= signal_l0*norm2(Delta)^2",
            "norm1(Delta) <= norm2(signs)*norm2(Delta)",
            "norm1(Delta)^2 <= norm2(signs)^2*norm2(Delta)^2",
        ),
        use("nearly_isometric", u="Delta"),
        have("norm1(Delta)^2/k <= norm2(Delta)^2", "norm1(Delta)^2 <= k*norm2(Delta)^2"),
        "norm2(Delta)^2 <= 14/13*mse",
    ],
)
good.check(
    "l1_by_push",
    "norm1(Delta) <= 14/13*(k*tau + push) and push <= k*W",
    proof=[
        use("sign_vector", w="theta"),
        have(
            "norm1(Delta) <= norm1(signs)*(tau + norminf(leak)) + push",
            use("norm1_definition", u="Delta"),
            use("norm1_definition", u="signs"),
            use("dot_definition", u="signs", v="X.T @ eps/n"),
            summed(
                "all(abs(Delta[j]) <= abs(signs[j])*(tau + norminf(leak)) - signs[j]*(X.T @ eps/n)[j]"
                " for j in index(d))",
                use("every_coefficient"),
            ),
        ),
        "norm1(signs) <= k",
        have("norm1(signs)*(tau + norminf(leak)) <= k*(tau + norminf(leak))", only=("norm1(signs) <= k", "tau > 0")),
        have("k*norminf(leak) <= norm1(Delta)/14", use("leak")),
        have("push <= k*W", use("holder", u="signs", v="X.T @ eps"), "push <= norm1(signs)*W"),
    ],
)
good.check(
    "mse_by_push",
    "mse <= 14/13*(k*(tau^2 + W^2) + 2*tau*push)",
    proof=[
        use("sign_vector", w="theta"),
        have(
            "mse <= 13/28*norm2(Delta)^2 + 7/13*(norm1(signs)*(tau^2 + W^2) + 2*tau*push)",
            use("dot_definition", u="Delta", v="X.T @ eps/n - slope"),
            use("dot_definition", u="Delta", v="Delta"),
            use("norm1_definition", u="signs"),
            use("dot_definition", u="signs", v="X.T @ eps/n"),
            summed(
                "all(Delta[j]*(X.T @ eps/n - slope)[j] <= 13/28*Delta[j]^2"
                " + 7/13*(abs(signs[j])*(tau^2 + W^2) - 2*tau*signs[j]*(X.T @ eps/n)[j]) for j in index(d))",
                use("every_coefficient"),
            ),
        ),
        have(
            "norm2(Delta)^2 <= 14/13*mse",
            use("shrinks"),
            use("nearly_isometric", u="Delta"),
            have("norm1(Delta)^2/k <= 14/13*mse", "norm1(Delta)^2 <= 14/13*k*mse"),
        ),
        "norm1(signs) <= k",
        have("norm1(signs)*(tau^2 + W^2) <= k*(tau^2 + W^2)", only=("norm1(signs) <= k",)),
    ],
)
PUSH_BELOW = "push <= norm2(X @ signs)/sqrt(n)*sqrt(2)*{}".format
good.check(
    "one_signal",
    "D/sqrt(n) <= 1.03776*tau + sqrt(2)*z and norm1(Delta) <= 1.03776*D/sqrt(n)",
    given=["signal_l0 <= 1", "z >= 0", PUSH_BELOW("z")],
    note="A short column is shrunk more, but also carries less noise.",
    proof=[
        use("shrinks"),
        have(
            "norm1(Delta) <= 1.03776*D/sqrt(n)",
            "norm1(Delta)^2 <= 14/13*mse",
            have("norm1(Delta) <= 1.03776*D/sqrt(n)", only=("norm1(Delta)^2 <= 14/13*mse",)),
        ),
        have(
            "Delta == -norm1(Delta)*signs",
            use("sign_vector", w="theta"),
            "norm2(Delta)^2 <= norm1(Delta)^2",
            "norm1(Delta)^2*norm2(signs)^2 <= norm1(Delta)^2",
            "norm1(Delta)*dot(signs, Delta) == -norm1(Delta)^2",
            use("zero_length", u="Delta", v="-norm1(Delta)*signs"),
        ),
        have(
            "dot(eps, X @ Delta)/n == norm1(Delta)*push",
            use("congruence", f="(dot(eps, X @ x) for x in vector(d))", x="Delta", y="-norm1(Delta)*signs"),
        ),
        have(
            "D == norm1(Delta)*norm2(X @ signs)",
            use("congruence", f="(norm2(X @ x) for x in vector(d))", x="Delta", y="-norm1(Delta)*signs"),
            use("norm2_scaled", c="-norm1(Delta)", u="X @ signs"),
        ),
        have("mse <= norm1(Delta)*(push + tau)", use("lasso.oracle"), "signal_l1 - norm1(theta_hat) <= norm1(Delta)"),
        use("solved_for_one", x="D/sqrt(n)", y="norm1(Delta)", q="norm2(X @ signs)/sqrt(n)", p="push", c="sqrt(2)*z"),
    ],
)
numbers.check(
    "solved_for_one",
    "x <= 1.03776*tau + c",
    given=["tau > 0", "c >= 0", "0 <= y <= 1.03776*x", "x == y*q", "p <= q*c", "x^2 <= y*(p + tau)"],
    proof=["y*p <= x*c", "x^2 <= x*(1.03776*tau + c)", case("x <= 0")],
)

# With high probability. A share of δ pays for W, and the rest for the push.
noisy = ours.apart(NOISE, INC, "k >= 1", added=[POSITIVE_SIGMA])
noisy.check(
    "two_events",
    f"P(W <= w and {PUSH_BELOW('z')}) >= 1 - delta",
    given=[
        *(LEVEL, "0 < share < 1", "w >= 0", "z >= 0"),
        "A^2 + B^2 - sigma^2/n*log(share) <= 7/15*w^2",
        "B^2 - sigma^2/n*log(1 - share) <= z^2",
    ],
    instance=ONE_SIGN.but(k=1, share="1/2", w=9, z=9),
    proof=[
        "log(2*d) > 0",
        "log(1/delta) > 0",
        have(
            "P(W > w) <= share*delta",
            use("noise_tail", t="w"),
            "sigma^2/n*log(2*d/(share*delta)) <= 7/15*w^2",
            use("exp_monotone", a="-7*n*w^2/(15*sigma^2)", b="log(share*delta/(2*d))"),
        ),
        have(
            f"P(not {PUSH_BELOW('z')}) <= (1 - share)*delta",
            use("direction_tail", a="-X @ signs", t="sqrt(2*n)*z"),
            "sigma^2/n*(log(1/delta) - log(1 - share)) <= z^2",
            use("exp_monotone", a="-(sqrt(2*n)*z)^2/(2*sigma^2)", b="log(1 - share) + log(delta)"),
            use("inclusion", A=f"not {PUSH_BELOW('z')}", B="dot(-X @ signs, eps) > norm2(-X @ signs)*sqrt(2*n)*z"),
        ),
        use("inclusion", A=f"not (W <= w and {PUSH_BELOW('z')})", B=f"W > w or not {PUSH_BELOW('z')}"),
    ],
)
result.apart(NOISE, POSITIVE_SIGMA, "t >= 0", let=["a: vector(n)"]).check(
    "direction_tail",
    "P(dot(a, eps) > norm2(a)*t) <= exp(-t^2/(2*sigma^2))",
    proof=[
        case("norm2(a) <= 0", "dot(a, eps) == 0", use("certain", A="not dot(a, eps) > norm2(a)*t")),
        use("subgaussian_projection", Z="eps", u="a", v="sigma^2", w="sigma^2*norm2(a)^2"),
        use("subgaussian_tail", U="dot(a, eps)", v="sigma^2*norm2(a)^2", t="norm2(a)*t"),
        use("exp_monotone", a="-(norm2(a)*t)^2/(2*sigma^2*norm2(a)^2)", b="-t^2/(2*sigma^2)"),
        use("inclusion", A="dot(a, eps) > norm2(a)*t", B="dot(a, eps) >= norm2(a)*t"),
    ],
)
UNIT = "unit = sigma*sqrt(log(2*d/delta)/n)"
ours.apart(TUNED, POSITIVE_SIGMA, let=[UNIT]).check(
    "scales",
    "A > 0 and B >= 0 and unit > 0 and tau == 4*(A + B) and unit^2 == A^2 + B^2 and A^2 == sigma^2/n*log(2*d)",
    proof=["delta > 0", "log(1/delta) >= 0", "log(2*d) > 0", "log(2*d/delta) > 0"],
)
circle = numbers.assuming("a > 0", "b >= 0", "u > 0", "z >= 0", "u^2 == a^2 + b^2")
circle.check(
    "single_level",
    "1.03776*4*(a + b) + sqrt(2)*z <= 6.965*u",
    given=["z^2 <= b^2 + 0.061*a^2 or (b <= 0.4*a and z^2 <= b^2 + 0.43*a^2)"],
    proof=[
        case(
            "z^2 <= b^2 + 0.061*a^2",
            *("(a - 0.6054*u)^2 >= 0", "(b - 0.7948*u)^2 >= 0", "(z - 0.8115*u)^2 >= 0"),
            "(4.15104*(a + b) + 1.41422*z)*u <= 6.965*u^2",
            "4.15104*(a + b) + 1.41422*z <= 6.965*u",
        ),
        *("b <= 0.4*a", "b^2 <= 0.16*a^2", "z^2 <= 0.59*a^2", "z <= 0.77*a", "a <= u"),
    ],
)
circle.check(
    "several_levels",
    "4*(a + b) + 1.0351*z <= 6.6*u and 16*(a + b)^2 + 8.2808*(a + b)*z + 15/7*(2.162*a^2 + b^2) <= 45*u^2",
    given=["z^2 <= b^2 + 0.162*a^2"],
    proof=[
        have(
            "4*(a + b) + 1.0351*z <= 6.6*u",
            *("(a - 0.64*u)^2 >= 0", "(b - 0.77*u)^2 >= 0", "(z - 0.81*u)^2 >= 0"),
            "(4*(a + b) + 1.0351*z)*u <= 6.6*u^2",
        ),
        *("(a + b - 1.8*z)^2 >= 0", "(1.1*a - b)^2 >= 0"),
    ],
)
BOTH = "mse <= 48.52*mse_rate and norm1(Delta) <= 7.23*l1_rate"
tuned = ours.assuming(let=[UNIT], without=["n >= 2"])
pointwise = tuned.assuming("z >= 0", PUSH_BELOW("z"), without=[NOISE])
_QUIETLY = Witness(
    n=2, d=2, k=2, sigma=1, delta="1/2", tau="printed_tau", X=[[1, 1], [1, -1]], theta=[1, 0], eps=[0, 0],
    theta_hat=[0, 0], z=0,
)  # fmt: skip
_SINGLE = "z^2 <= B^2 + 0.061*A^2 or (B <= 0.4*A and z^2 <= B^2 + 0.43*A^2)"
pointwise.check(
    "both_for_one",
    BOTH,
    given=["signal_l0 <= 1", GOOD, _SINGLE],
    instance=_QUIETLY,
    proof=[
        use("scales"),
        use("one_signal"),
        use("single_level", a="A", b="B", u="unit"),
        "D/sqrt(n) <= 6.965*unit",
        have("mse <= 48.52*unit^2", only=("D/sqrt(n) <= 6.965*unit", "unit > 0")),
        have("unit <= k*unit and unit^2 <= k*unit^2", only=("unit > 0", "k >= 1")),
    ],
)
_SEVERAL = "sqrt(15/7*(2.162*A^2 + B^2))"
pointwise.check(
    "both_for_several",
    BOTH,
    given=["k >= 2", f"W <= {_SEVERAL}", "z^2 <= B^2 + 0.162*A^2"],
    instance=_QUIETLY,
    proof=[
        use("scales"),
        use("sign_vector", w="theta"),
        use("push_of_several", q="norm2(X @ signs)/sqrt(n)", p="push"),
        use("width_of_several", a="A", b="B", w="W"),
        use("l1_by_push"),
        use("mse_by_push"),
        use("several_levels", a="A", b="B", u="unit"),
        use("added_up", x="mse", y="norm1(Delta)", p="push", w="W", a="A", b="B", u="unit"),
    ],
)
numbers.check(
    "push_of_several",
    "p <= 1.0351*k*z",
    given=["k >= 2", "z >= 0", "q >= 0", "q^2 <= 15*k/14", "p <= q*sqrt(2)*z"],
    proof=["2*q^2 <= (1.0351*k)^2", "q*sqrt(2) <= 1.0351*k"],
)
numbers.check(
    "width_of_several",
    "w <= 0.63*tau and w^2 <= 15/7*(2.162*a^2 + b^2)",
    given=["a > 0", "b >= 0", "tau == 4*(a + b)", "0 <= w <= sqrt(15/7*(2.162*a^2 + b^2))"],
    proof=["w^2 <= 15/7*(2.162*a^2 + b^2)", "w^2 <= (0.63*tau)^2"],
)
numbers.check(
    "added_up",
    "x <= 48.52*k*u^2 and y <= 7.23*k*u",
    given=[
        *("k >= 1", "u > 0", "tau > 0", "tau == 4*(a + b)", "p <= 1.0351*k*z", "w^2 <= 15/7*(2.162*a^2 + b^2)"),
        *("y <= 14/13*(k*tau + p)", "x <= 14/13*(k*(tau^2 + w^2) + 2*tau*p)"),
        *("4*(a + b) + 1.0351*z <= 6.6*u", "16*(a + b)^2 + 8.2808*(a + b)*z + 15/7*(2.162*a^2 + b^2) <= 45*u^2"),
    ],
    proof=[
        "k*(tau + 1.0351*z) <= 6.6*k*u",
        "tau^2 + w^2 + 2.0702*tau*z <= 45*u^2",
        "k*(tau^2 + w^2 + 2.0702*tau*z) <= 45*k*u^2",
        "tau*p <= 1.0351*tau*k*z",
    ],
)


for part, width, given in [
    ("both_for_one", "0.63*tau", ["signal_l0 <= 1", _SINGLE]),
    ("both_for_several", _SEVERAL, ["k >= 2", "z^2 <= B^2 + 0.162*A^2"]),
]:
    event = f"W <= {width} and {PUSH_BELOW('z')}"
    tuned.check(
        f"{part}_is_likely",
        f"P({event}) <= P({BOTH})",
        given=["z >= 0", *given],
        instance=_QUIETLY,
        proof=[use("scales"), *wherever(event, BOTH, use(part))],
    )


def _split(share: str, width: str, weight: str, lemma: str) -> list[Step | str]:
    height = f"sqrt(B^2 + {weight}*A^2)"
    return [use("two_events", share=share, w=width, z=height), use(f"{lemma}_is_likely", z=height)]


tuned.check(
    "both_sharp",
    f"P({BOTH}) >= 1 - delta",
    proof=[
        use("scales"),
        case(
            "signal_l0 >= 2",
            have("sigma^2/n*log(4) <= A^2", use("log_monotone", a="2", b="d")),
            *_split("0.2", _SEVERAL, "0.162", "both_for_several"),
        ),
        "signal_l0 <= 1",
        "sigma^2/n*log(2) <= A^2",
        case("B <= 0.4*A", "(0.63*tau)^2 >= 6.3504*(A^2 + B^2)", *_split("0.257", "0.63*tau", "0.43", "both_for_one")),
        have("7/15*(0.63*tau)^2 >= 5.648*A^2 + B^2", "B^2 >= 0.16*A^2", "A*B >= 0.4*A^2"),
        *_split("0.041", "0.63*tau", "0.061", "both_for_one"),
    ],
)
mse.sharper(
    "mse_sharp", constant="48.52", proof=[use("both_sharp"), use("inclusion", A=BOTH, B="mse <= 48.52*mse_rate")]
).guarantee("Lasso, fast rate of Theorem 19", estimator="lasso", bound="mse_rate", tau="printed_tau")
l1.sharper(
    "l1_sharp", constant="7.23", proof=[use("both_sharp"), use("inclusion", A=BOTH, B="norm1(Delta) <= 7.23*l1_rate")]
)

# The first column is as short as INC(1) allows, and rare noise pushes the way that the penalty does.
WORST = Witness(
    law={"z": "two_point(1/42)"},
    n=14, d=4, k=1, sigma=1, delta="0.0238", tau="printed_tau",
    X=[[1, *row] for row in [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]] * 3] + [[1, 1, 1, 1], [0, 1, -1, 0]],
    theta=[10, 0, 0, 0], eps="-0.7745*z*X[:, 1]",
    theta_hat="theta + (dot(X[:, 1], eps) - 14*tau)/13*[1, 0, 0, 0]",
)  # fmt: skip
mse.false_below("48.1", WORST)
l1.false_below("7.19", WORST)

# In expectation. Where W > 0.63τ, the error is either in a narrow cone, or no more than that of least squares.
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
    "fast_decay",
    "exp(l - 2.9635*x) <= exp(-1.9635*l) and x*exp(l - 2.9635*x) <= 0.257*l",
    given=["log(2) <= l <= x"],
    proof=[
        use("exp_monotone", a="l - 2.9635*x", b="-1.9635*l"),
        have("log(x) <= log(l) + 1.5*(x - l)", use("log_tangent", a="x", b="l"), "(x - l)/l <= 1.5*(x - l)"),
        use("exp_monotone", a="log(x) + l - 2.9635*x", b="log(0.257) + log(l)"),
    ],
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
    "l1_moments",
    "k*(14/13*(tau + m) + 1.604*((tau + 2*a)*p + q/(8*a))) + 2.25*f/tau <= k*(14/13*tau + 6.24*a)",
    proof=[
        *("a*tau*p <= 1.028*a^2", "tau*p <= 1.028*a", "q/a <= 30/7*a", "f <= 0.5875*a*tau", "f/tau <= 0.5875*a"),
        "14/13*m + 1.604*((tau + 2*a)*p + q/(8*a)) <= 4.91*a",
        "a <= k*a",
    ],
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
    proof=["14/13*(2*tau*m + q) + 2.514*(tau^2*p + q) <= 3.154*tau*a + 25.75*a^2", "a^2 <= k*a^2"],
)
circle.check(
    "mean_levels",
    "k*(14/13*tau + 6.24*a) <= 11.4*k*u and k*(14/13*tau^2 + 3.154*tau*a + 28.1*a^2) <= 69*k*u^2",
    given=["k >= 1", "tau == 4*(a + b)"],
    without=["z >= 0"],
    proof=[
        have(
            "14/13*tau + 6.24*a <= 11.4*u",
            *("(a - 0.9258*u)^2 >= 0", "(b - 0.378*u)^2 >= 0", "(10.548*a + 4.308*b)*u <= 11.4*u^2"),
            "10.548*a + 4.308*b <= 11.4*u",
        ),
        have("14/13*tau^2 + 3.154*tau*a + 28.1*a^2 <= 69*u^2", "(0.46*a - b)^2 >= 0"),
    ],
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
    proof=[
        have("(tau + w)^2 <= 61*v*(b + t)", "(tau - 3*w)^2 >= 0", "v*log(2) <= v*a <= v*b", "v*t >= 0"),
        "k*(tau + w)^2 <= 61*k*v*(b + t)",
        "v*(t + log(2)) <= k*v*(b + t)",
    ],
)
