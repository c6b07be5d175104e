"""A sharper bound for Theorem 16. Each support S is charged δ/(13d)^|S|, and the empty one a little less than δ."""

import sympy

from certify import Witness, case, choose, define, have, summed, suppose, use

from .._model import d, delta, n, sigma, signal_l0
from ..theorem_16_bic import additive, anything, result
from ._shared import NOISE

sharp_bound = sigma**2 * (signal_l0 * (192 * sympy.log(sympy.E * d) + 237) / 5 + 24 * sympy.log(1 / delta)) / n
SHARP_BOUND = {"sharp_bound": sharp_bound}
_UNUSUAL = (
    "card({0}) + signal_l0 >= 1 and 6*Z({0})^2 >= n*tau^2*card({0}) + sigma^2*(10.831*signal_l0 + 20*log(1/delta))"
).format
calibrated = result.assuming(without=["bic(theta_hat, X, Y, tau^2)"])
calibrated.check(
    "charge",
    f"P({_UNUSUAL('S')}) <= delta*((1/(13*d))^card(S) - 0.08*ind(card(S) == 0))",
    proof=[
        define("x = (n*tau^2*card(S) + sigma^2*(10.831*signal_l0 + 20*log(1/delta)))/6"),
        define("exponent = -0.3*x/sigma^2 - rank(span(S))*log(0.4)/2"),
        have(
            "exponent <= log(delta) - card(S)*log(13*d) - 0.0834*signal_l0",
            use("penalty"),
            use("span_dimension"),
            "card(S)*log(d) >= 0",
            "6*x/sigma^2 == (16*log(6) + 32*log(e*d))*card(S) + 10.831*signal_l0 + 20*log(1/delta)",
        ),
        have(
            f"P({_UNUSUAL('S')}) <= exp(exponent)",
            use("span_tail", s="0.6"),
            use("inclusion", A=_UNUSUAL("S"), B="Z(S)^2 >= x"),
        ),
        case(
            "card(S) >= 1",
            "ind(card(S) == 0) == 0",
            use("exp_monotone", a="exponent", b="log(delta) + card(S)*log(1/(13*d))"),
        ),
        "card(S) == 0",
        use("power_zero", a="1/(13*d)", b="card(S)"),
        "ind(card(S) == 0) == 1",
        case("signal_l0 >= 1", use("exp_monotone", a="exponent", b="log(0.92*delta)")),
        use("certain", A=f"not ({_UNUSUAL('S')})"),
    ],
)
anything.check(
    "total_charge",
    "sum((1/(13*d))^card(T) - 0.08*ind(card(T) == 0) for T in subset(d)) <= 1",
    proof=[
        use("binomial_theorem", a="1/(13*d)"),
        use("binomial_edge", m="d", k="0"),
        have(
            "(1 + 1/(13*d))^d <= 1.08",
            have("d*log(1 + 1/(13*d)) <= 1/13", use("log_tangent", a="1 + 1/(13*d)", b="1")),
            use("exp_monotone", a="d*log(1 + 1/(13*d))", b="log(1.08)"),
        ),
    ],
)
_SOME_UNUSUAL = f"any({_UNUSUAL('T')} for T in subset(d))"
calibrated.check(
    "noise_event",
    f"P({_SOME_UNUSUAL}) <= delta",
    proof=[
        summed(
            f"all(P({_UNUSUAL('T')}) <= delta*((1/(13*d))^card(T) - 0.08*ind(card(T) == 0)) for T in subset(d))",
            use("charge", S="T"),
        ),
        use("union_bound[subset]", p=f"({_UNUSUAL('T')} for T in subset(d))"),
        use("total_charge"),
    ],
)
result.check(
    "large_error_is_unusual",
    _SOME_UNUSUAL,
    let=[SHARP_BOUND],
    given=["mse > sharp_bound"],
    without=[NOISE],
    instance=Witness(n=1, d=1, X=[[1]], sigma=1, delta="1/2", tau="printed_tau", theta=[0], eps=[10], theta_hat=[10]),
    proof=[
        define("level = sigma^2*(signal_l0*(38.4*log(e*d) + 47.4) + 24*log(1/delta))"),
        "D^2 > level",
        have(
            "norm0(theta_hat) + signal_l0 >= 1",
            have("level >= 0", "log(e*d) > 0", "log(1/delta) > 0"),
            case("norm0(theta_hat) + signal_l0 <= 0", use("nothing_to_find")),
        ),
        have("n*tau^2*signal_l0 <= sigma^2*signal_l0*(28.669 + 32*log(e*d))", use("penalty"), "sigma^2*signal_l0 >= 0"),
        use("error_by_span", S="support(theta_hat)"),
        "card(support(theta_hat)) == norm0(theta_hat)",
        choose("support(theta_hat)"),
    ],
)
additive.sharper(
    "explicit",
    "P(mse <= sharp_bound) >= 1 - delta",
    let=[SHARP_BOUND],
    bound=sharp_bound,
    proof=[
        use("noise_event"),
        have(
            f"implies(mse > sharp_bound, {_SOME_UNUSUAL})", suppose("mse > sharp_bound"), use("large_error_is_unusual")
        ),
        use("inclusion", A="mse > sharp_bound", B=_SOME_UNUSUAL),
    ],
).guarantee("BIC", estimator="bic", bound="sharp_bound", tau="printed_tau")
