"""The inequalities of Hoeffding, Bernstein, Chernoff and Cantelli, and both tails of the χ² law."""

from typing import Any

from certify.prove.library.laws import exp_order
from certify.prove.library.lemma import Shelf
from certify.prove.steps import Outline, Step, at, averaged, by_contradiction, case, define, fix, have, summed, use

# fmt: off
lemma = Shelf(
    "U: random real", "Z: random vector(d)", "f: random function(index(d))", "g, h: function(index(d))",
    "L = log(1/delta)", "total = sum(h(j) for j in index(d))", "variance = sum(g(j) for j in index(d))",
)
LEMMAS = lemma.lemmas
_EACH = "for j in index(d)"
_SUM = f"sum({{}} {_EACH})".format
_A_SUM = (f"U == {_SUM('f(j)')}", f"independent([f(j) {_EACH}])")
_MEANS = f"all(E(f(j)) == h(j) {_EACH})"


def _deviation(name: str, size: str, *given: str, proof: Outline, instance: dict[str, Any] | None = None) -> None:
    claim = f"P({size} >= t) <= delta"
    lemma(name, claim, *given, proof=proof, instance=instance, answers={"deviation": claim})


def _by_chernoff(event: str, term: str, level: str, *steps: Step | str) -> list[Step | str]:
    """For each l below L, the steps bound E(exp(term)) by exp(level − l)."""
    chance = f"P({event})"
    return [
        case("delta >= 1"),
        have(
            f"all({chance} <= exp(-l) for l in real if 0 < l < L)",
            fix("l"),
            *steps,
            use("chernoff_bound", A=event, U=term, t=level, m=f"exp({level} - l)", delta="exp(-l)"),
        ),
        use("chance_from_above", a=chance),
    ]


def _beyond(mean: str, variance: str) -> tuple[str, ...]:
    return ("delta > 0", f"t >= {mean}", f"t > {mean} or {variance} > 0 or delta >= 1")


_deviation(
    "subexponential_deviation",
    "U", "subexponential(U - m, v, b)", *_beyond("m", "v"), "2*v*L <= (t - m)^2", "2*b*L <= t - m",
    proof=_by_chernoff(
        "U >= t", "2*l/(t - m)*(U - m)", "2*l", "L > 0", use("subexponential_mgf", U="U - m", s="0"),
        have("t > m", by_contradiction(), "v > 0", "v*L > 0", "t == m"), "2*v*l <= (t - m)^2",
        have("2*b*l < t - m", case("b == 0"), "b*l < b*L"), use("subexponential_mgf", U="U - m", s="2*l/(t - m)"),
        exp_order("v*(2*l/(t - m))^2/2", "l"),
    ),
)

_COUNT = (f"independent([f(j) {_EACH}])", f"all(0 <= f(j) <= 1 {_EACH})", _MEANS, "delta > 0")
_POISSON = "L <= {0}*log({0}/total) - {0} + total".format
for name, size, level, side, simpler, why in [
    ("chernoff_upper", "U", "t", "t >= total", "L*(total + t) <= (t - total)^2", "poisson_rate_above"),
    ("chernoff_lower", "-U", "(-t)", "0 < -t <= total", "2*L*total <= (total + t)^2", "poisson_rate_below"),
]:
    rate = f"log({level}/total)"
    _deviation(
        name,
        size, _A_SUM[0], *_COUNT, "total > 0", side, f"{simpler} or {_POISSON(level)}",
        proof=[
            f"{level}/total > 0", have(_POISSON(level), case(f"not {simpler}"), use(why, x=level, m="total")),
            use("mgf_of_count", s=rate, g="h"), f"{rate} {'>=' if size == 'U' else '<='} 0",
            exp_order(f"total*(exp({rate}) - 1) - {level}*{rate}", "log(delta)"),
            use(
                "chernoff_bound",
                A=f"{size} >= t",
                U=f"{rate}*U",
                t=f"{level}*{rate}",
                m=f"exp(total*(exp({rate}) - 1))",
            ),
        ],
    )

# For terms of any size. These also hold where the mean is zero, or the level is out of reach.
_UP_TO_B = (*_A_SUM, f"all(0 <= f(j) {_EACH})", f"all(f(j) <= b {_EACH})", "b > 0", _MEANS, "delta > 0")
_IN_UNITS = {"U": "U/b", "f": f"(f(j)/b {_EACH})", "h": f"(h(j)/b {_EACH})", "t": "t/b"}
_WITH_MASS: list[Step | str] = [
    case("delta >= 1"), summed(f"all(0 <= h(j) {_EACH})", averaged("0 <= f(j)")), "total > 0", "total/b > 0",
    have(f"all(0 <= f(j)/b <= 1 {_EACH})", fix("j")),
]
_deviation(
    "scaled_chernoff_upper",
    "U", *_UP_TO_B, "total*(t - total) >= 0", "total != 0 or delta >= 1", "b*L*(total + t) <= (t - total)^2",
    proof=[
        *_WITH_MASS, "t >= total", "L*(total/b + t/b) <= (t/b - total/b)^2", use("chernoff_upper", **_IN_UNITS),
        use("inclusion", A="U >= t", B="U/b >= t/b"),
    ],
)
_deviation(
    "scaled_chernoff_lower",
    "-U", *_UP_TO_B, "total*(total + t) >= 0", "total != 0 or delta >= 1", "2*b*L*total <= (total + t)^2",
    proof=[
        *_WITH_MASS, "total + t >= 0", define("s = -(total + t)/(b*total)"), "s <= 0",
        use("mgf_of_count", U="U/b", f=_IN_UNITS["f"], g=_IN_UNITS["h"], s="s*b"),
        have("all(exp(x) - 1 <= x + x^2/2 for x in real if x <= 0)"), "s*b <= 0", at("", "s*b"),
        "total/b*(exp(s*b) - 1) <= total/b*(s*b + (s*b)^2/2)", "L <= (total + t)^2/(2*b*total)",
        exp_order("total/b*(exp(s*b) - 1) + s*t", "log(delta)"),
        use("chernoff_bound", A="-U >= t", U="s*b*(U/b)", t="-s*t", m="exp(total/b*(exp(s*b) - 1))"),
    ],
)

_BERNSTEIN = "2*L*({v} + {c}*{t}) <= {t}^2 or {c}*L < {t} and 2*{v}*L <= ({t} - {c}*L)^2".format
_GAMMA = "exp({v}*s^2/(2*(1 - {c}*s)))".format
lemma(
    "sub_gamma_deviation",
    "P(U >= t) <= delta",
    f"all(E(exp(s*U)) <= {_GAMMA(v='v', c='c')} for s in real if s > 0 and c*s < 1)",
    "v >= 0", "c >= 0", *_beyond("0", "v"), _BERNSTEIN(v="v", c="c", t="t"),
    proof=[
        case("delta >= 1"), "L > 0", "c*L >= 0", "v*L >= 0",
        have(
            "c*L < t and 2*v*L <= (t - c*L)^2",
            case("2*L*(v + c*t) > t^2"), have("t > 0", by_contradiction(), "v*L > 0", "t == 0"), "2*c*L <= t",
        ),
        *_by_chernoff(
            "U >= t", "2*l/(t + c*l)*U", "2*l*t/(t + c*l)", "0 <= c*l <= c*L", define("s = 2*l/(t + c*l)"),
            "(t - c*L)^2 <= (t - c*l)^2",
            "2*v*l <= (t - c*l)^2",
            "s > 0",
            "1 - c*s == (t - c*l)/(t + c*l)",
            "c*s < 1",
            at("", "s"), "v*s^2/(2*(1 - c*s)) == s*v*l/(t - c*l)", "v*l/(t - c*l) <= (t - c*l)/2",
            "s*v*l/(t - c*l) <= s*(t - c*l)/2", exp_order("v*s^2/(2*(1 - c*s))", "s*t - l"),
        ),
    ],
    instance={"values": {"U": "0", "v": "0", "c": "0", "t": "1", "delta": "1"}},
)


def _bernstein_mgf(term: str, mean: str, variance: str) -> list[Step | str]:
    centred = f"s*({term} - {mean})"
    return [
        use("variance_of_affine", V=centred, U=term, c="s", m=f"-s*{mean}", v=variance),
        use("bernstein_mgf", U=centred, m="0", b="s*b", v=f"s^2*{variance}"),
    ]


def _sub_gamma(term: str, variance: str, level: str, *steps: Step | str) -> list[Step | str]:
    mgf = f"E(exp(s*({term})))"
    bound = f"finite({mgf}) and {mgf} <= {_GAMMA(v=variance, c='b/3')}"
    return [
        have(f"all({bound} for s in real if s > 0 and b/3*s < 1)", fix("s"), *steps),
        use("sub_gamma_deviation", U=term, v=variance, c="b/3", t=level),
    ]


_deviation(
    "bernstein",
    "U", *_A_SUM, _MEANS, f"all(f(j) - h(j) <= b {_EACH})", "b >= 0", f"all(Var(f(j)) <= g(j) {_EACH})",
    *_beyond("total", "variance"), _BERNSTEIN(v="variance", c="b/3", t="(t - total)"),
    proof=[
        summed(f"all(0 <= g(j) {_EACH})", use("variance_nonnegative", U="f(j)")),
        *_sub_gamma(
            f"{_SUM('f(j)')} - total", "variance", "t - total",
            have(
                "all(finite(E(exp(s*(f(j) - h(j))))) and E(exp(s*(f(j) - h(j))))"
                f" <= {_GAMMA(v='g(j)', c='b/3')} {_EACH})",
                fix("j"), *_bernstein_mgf("f(j)", "h(j)", "g(j)"),
            ),
            use("mgf_of_sum", f=f"(s*(f(j) - h(j)) {_EACH})", g=f"(g(j)*s^2/(2*(1 - b/3*s)) {_EACH})"),
        ),
        use("inclusion", A="U >= t", B=f"{_SUM('f(j)')} >= t"),
    ],
)
_deviation(
    "bernstein_for_one",
    "U", "abs(U) <= a", "E(U) == m", "U - m <= b", "b >= 0", "Var(U) <= v",
    *_beyond("m", "v"), _BERNSTEIN(v="v", c="b/3", t="(t - m)"),
    proof=[use("variance_nonnegative"), *_sub_gamma("U - m", "v", "t - m", *_bernstein_mgf("U", "m", "v"))],
)
_BENNETT = "(1 + {0})*log(1 + {0}) - {0}".format("b*(t - total)/variance")
_deviation(
    "bennett",
    "U", *_A_SUM, _MEANS, f"all(f(j) - h(j) <= b {_EACH})", "b > 0", f"all(Var(f(j)) <= g(j) {_EACH})",
    "delta > 0", "t > total", "variance > 0", f"L <= variance/b^2*({_BENNETT})",
    proof=[
        define("x = b*(t - total)/variance"), define("s = log(1 + x)/b"), "x > 0", "s > 0",
        define("rate = (exp(s*b) - 1 - s*b)/b^2"),
        have(
            f"all(finite(E(exp(s*(f(j) - h(j))))) and E(exp(s*(f(j) - h(j)))) <= exp(g(j)*rate) {_EACH})",
            fix("j"), _bernstein_mgf("f(j)", "h(j)", "g(j)")[0],
            use("bennett_mgf", U="s*(f(j) - h(j))", m="0", b="s*b", v="s^2*g(j)"),
            exp_order("s^2*g(j)*(exp(s*b) - 1 - s*b)/(s*b)^2", "g(j)*rate"),
        ),
        use("mgf_of_sum", f=f"(s*(f(j) - h(j)) {_EACH})", g=f"(g(j)*rate {_EACH})"),
        exp_order("s*b", "log(1 + x)", "=="), "exp(s*b) == 1 + x",
        exp_order("variance*rate - s*(t - total)", "log(delta)"),
        use("chernoff_bound", A="U >= t", U=f"s*({_SUM('f(j)')} - total)", t="s*(t - total)", m="exp(variance*rate)"),
    ],
)

# Bernstein's condition on the moments, in place of a bound on the values.
_MOMENTS = "all(abs(E(({})^k)) <= factorial(k)*{}*b^(k - 2)/2 for k in integer if k >= 2)".format
lemma(
    "mgf_by_moments",
    "E(exp(s*U)) <= exp(v*s^2/(2*(1 - b*abs(s))))",
    _MOMENTS("U", "v"), "E(U) == 0", "b > 0", "b*abs(s) < 1",
    proof=[
        use("exponential_series", c="v/2"), define("x = v*s^2/(2*(1 - b*abs(s)))"), "E(exp(s*U)) <= 1 + x",
        use("exp_tangent", a="x", b=0),
    ],
    instance={"values": {"U": "0", "v": "0", "b": "1", "s": "0"}},
    answers={"upper": "E(exp(s*U))"},
)
lemma(
    "hoeffding",
    f"P({_SUM('f(j) - E(f(j))')} >= t) <= exp(-2*t^2/{_SUM('(h(j) - g(j))^2')})",
    _A_SUM[1], f"all(g(j) <= f(j) <= h(j) {_EACH})", f"{_SUM('(h(j) - g(j))^2')} > 0", "t >= 0",
)

_deviation(
    "bernstein_by_moments",
    "U", *_A_SUM, _MEANS, f"all({_MOMENTS('f(j) - h(j)', 'v')} {_EACH})", "b > 0",
    *_beyond("total", "v"), _BERNSTEIN(v="d*v", c="b", t="(t - total)"),
    proof=[
        at("", "position(1, d)", "2"), "v >= 0",
        have(
            f"all(finite(E(exp(s*({_SUM('f(j)')} - total)))) and E(exp(s*({_SUM('f(j)')} - total)))"
            f" <= {_GAMMA(v='d*v', c='b')} for s in real if s > 0 and b*s < 1)",
            fix("s"),
            have(
                "all(finite(E(exp(s*(f(j) - h(j))))) and E(exp(s*(f(j) - h(j))))"
                f" <= {_GAMMA(v='v', c='b')} {_EACH})",
                fix("j"), use("mgf_by_moments", U="f(j) - h(j)"),
                exp_order("v*s^2/(2*(1 - b*abs(s)))", "v*s^2/(2*(1 - b*s))"),
            ),
            use("mgf_of_sum", f=f"(s*(f(j) - h(j)) {_EACH})", g=f"(v*s^2/(2*(1 - b*s)) {_EACH})"),
        ),
        use("sub_gamma_deviation", U=f"{_SUM('f(j)')} - total", v="d*v", c="b", t="t - total"),
        use("inclusion", A="U >= t", B=f"{_SUM('f(j)')} >= t"),
    ],
    instance={"values": {
        "d": "1", "U": "0", "f": "(0 for j in index(1))", "h": "(0 for j in index(1))", "v": "0", "b": "1", "t": "1",
        "delta": "1",
    }},
)

_EXPONENT = "2*v*L <= {0} - v*d - v*d*log({0}/(v*d))".format
_deviation(
    "chi_square_upper",
    "norm2(Z)^2", "subgaussian(Z, v)", "v > 0", "delta > 0", "t >= v*d", _EXPONENT("t"),
    proof=[
        define("s = 1 - v*d/t"), "t > 0", "0 <= s < 1", use("squared_norm_tail", M="eye(d)", L="L"),
        "log(1 - s) == -log(t/(v*d))", "v*(2*L - d*log(1 - s)) <= s*t", "norm2(proj(eye(d)) @ Z) == norm2(Z)",
        use(
            "inclusion",
            A="norm2(Z)^2 >= t",
            B="s*norm2(proj(eye(d)) @ Z)^2 >= v*(2*L - rank(eye(d))*log(1 - s))",
        ),
    ],
)
lemma(
    "chi_square_mgf_exact",
    "E(exp(s*norm2(Z)^2)) == exp(-d*log(1 - 2*s*v)/2)",
    "gaussian(Z, v)", "2*s*v < 1",
    proof=[
        have(
            f"all(finite(E(exp(s*Z[j]^2))) and E(exp(s*Z[j]^2)) == exp(-log(1 - 2*s*v)/2) {_EACH})",
            fix("j"),
            use("gaussian_square", U="Z[j]"),
            exp_order("-log(1 - 2*s*v)/2", "log(1/sqrt(1 - 2*s*v))", "=="),
        ),
        use("exact_mgf_of_sum", f=f"(s*Z[j]^2 {_EACH})", g=f"(-log(1 - 2*s*v)/2 {_EACH})"),
        use("dot_definition", u="Z", v="Z"), exp_order("s*norm2(Z)^2", _SUM("s*Z[j]^2"), "=="),
        use("equal_means", U="exp(s*norm2(Z)^2)", V=f"exp({_SUM('s*Z[j]^2')})"),
        exp_order(_SUM("-log(1 - 2*s*v)/2"), "-d*log(1 - 2*s*v)/2", "=="),
    ],
    answers={"value": "E(exp(s*norm2(Z)^2))"},
)
_deviation(
    "chi_square_lower_by_rate",
    "-norm2(Z)^2", "gaussian(Z, v)", "v > 0", "delta > 0", "0 < -t <= v*d", _EXPONENT("(-t)"),
    proof=[
        define("s = (1 + v*d/t)/(2*v)"), "v*d/t <= -1", "s <= 0", "1 - 2*s*v == -v*d/t", use("chi_square_mgf_exact"),
        "log(1 - 2*s*v) == -log(-t/(v*d))", exp_order("-d*log(1 - 2*s*v)/2 + s*t", "log(delta)"),
        use("chernoff_bound", A="-norm2(Z)^2 >= t", U="s*norm2(Z)^2", t="-s*t", m="exp(-d*log(1 - 2*s*v)/2)"),
    ],
)
_deviation(
    "chi_square_lower",
    "-norm2(Z)^2", "gaussian(Z, v)", "v > 0", "delta > 0", "-t <= v*d", "4*d*L*v^2 <= (v*d + t)^2",
    proof=[
        define("s = -(v*d + t)/(2*d*v^2)"), "s <= 0", "s*v <= 0", use("chi_square_mgf_exact"),
        use("log_above_parabola", x="-2*s*v"), "-d*log(1 - 2*s*v)/2 <= d*s*v + d*s^2*v^2",
        "L <= (v*d + t)^2/(4*d*v^2)", exp_order("-d*log(1 - 2*s*v)/2 + s*t", "log(delta)"),
        use("chernoff_bound", A="-norm2(Z)^2 >= t", U="s*norm2(Z)^2", t="-s*t", m="exp(-d*log(1 - 2*s*v)/2)"),
    ],
)
lemma(
    "cantelli",
    "P(U >= t) <= delta",
    "E(U) == m", "t > m", "Var(U) <= v", "v <= delta*(v + (t - m)^2)",
    proof=[
        use("variance_nonnegative"), define("c = v/(t - m)"), "c >= 0", "E((U - m + c)^2) <= v + c^2",
        have(
            "v + c^2 <= delta*(t - m + c)^2", "(t - m + c)^2*v/(v + (t - m)^2) == v + c^2", "v/(v + (t - m)^2) <= delta"
        ),
        use("markov_bound", A="U >= t", U="(U - m + c)^2", t="(t - m + c)^2"),
    ],
    answers={"variance tail": "P(U >= t) <= delta"},
)
lemma(
    "paley_zygmund",
    "(1 - r)^2*E(U)^2/E(U^2) <= P(U > r*E(U))",
    "U >= 0", "0 <= r <= 1", "E(U^2) > 0",
    proof=[
        define("big = ind(U > r*E(U))"), averaged("0 <= U"), "r*E(U) >= 0", averaged("U <= r*E(U) + U*big"),
        use("cauchy_schwarz_for_means", V="big"), averaged("big^2 == big"), "((1 - r)*E(U))^2 <= E(U*big)^2",
    ],
    answers={"comparison": "(1 - r)^2*E(U)^2/E(U^2) <= P(U > r*E(U))"},
)
lemma(
    "second_moment_method",
    claim := "E(U)^2/E(U^2) <= P(U > 0)",
    "U >= 0", "E(U^2) > 0",
    proof=[use("paley_zygmund", r=0)],
    answers={"comparison": claim},
)
