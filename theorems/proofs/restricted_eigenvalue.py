"""Outlines, supporting claims and witnesses for `restricted_eigenvalue_condition.py`."""

from certify import Witness, at, case, choose, define, fix, have, use

from ..restricted_eigenvalue_condition import RESTRICTED_EIGENVALUE, result, with_columns
from ..soft_threshold import SOFT
from ._shared import wherever

# X is a large multiple of I and θ* = 0, so the penalty hardly acts, and the fit copies many spikes of noise.
FIT = SOFT.partition(" = ")[2].replace("y[i]", "z[i]").replace("2*tau", "1/d")
LONG = "d^2*t*eye(d)"
ESTIMATE = "fit/(d^2*t)"
ERROR = f"norm2({LONG} @ ({ESTIMATE}))^2"
MEETS_CONDITION = RESTRICTED_EIGENVALUE.replace("kappa", "1/2").replace("/n", "/d").replace("<= k", "<= 1")
result.afresh("t > 0", "d^3*t^2 >= 1/2", let=["z: vector(d)", f"fit = {FIT}", f"X = {LONG}"]).check(
    "long_columns",
    f"lasso({ESTIMATE}, X, z, t) and {ERROR} >= norm2(z)^2/2 - 1 and {MEETS_CONDITION}",
    proof=[
        use("soft_threshold.kkt", y="z", tau="1/(2*d)"),
        use("lasso_sufficiency", b=ESTIMATE, Y="z", tau="t", n="d"),
        have(
            "norm2(z - fit)^2 <= 1",
            use("holder", u="z - fit", v="z - fit"),
            "norm1(z - fit) <= d*norminf(z - fit)",
            "norm1(z - fit) <= 1",
            "norminf(z - fit) <= 1",
        ),
        have("norm2(fit)^2 >= norm2(z)^2/2 - 1", "norm2(z - 2*fit)^2 >= 0"),
        have(MEETS_CONDITION, fix("T", "u"), "norm2(u[T])^2 <= norm2(u)^2"),
    ],
)
SPIKES = "floor(6*C) + 4"
WITHIN = f"{ERROR}/d <= C*scale^2*log(4*d)/d"
copied = Witness(
    law={"z": f"spikes(d, {SPIKES}, {SPIKES})"},
    m=SPIKES, d="m*m", n="d", k=1, kappa="1/2", scale="sqrt(1/log(m))", sigma="scale", delta="1/2",
    t="printed_tau", tau="t", fit=FIT, X=LONG, theta="zeros(d)", eps="z", theta_hat=ESTIMATE,
    proof=[
        "m >= 4",
        "d == m*m",
        "d >= 16",
        "log(m) > 0",
        "subgaussian(z, 1/log(m)) and dot(z, z) == m",
        "scale > 0",
        "scale^2 == 1/log(m)",
        use("subgaussian_weaker", Z="z", v="1/log(m)", w="scale^2"),
        have("1 <= scale^2*log(2*d) and scale^2*log(4*d) <= 3", use("logs_of_a_square")),
        have(
            "t > 0 and d^3*t^2 >= 1/2",
            use("theorem_19.tau_range", n="d", sigma="scale", delta="1/2", tau="t"),
            "t^2 >= scale^2*log(4*d)/d",
            "d*t^2 >= 1",
        ),
        use("long_columns"),
        have(f"not ({WITHIN})", "C*scale^2*log(4*d) <= 3*C", f"{ERROR} > 3*C"),
        use("certain", A=f"not ({WITHIN})"),
        use("probability_complement", A=WITHIN),
        f"P({WITHIN}) < 1/2",
    ],
)  # fmt: skip
result.afresh("m >= 4", "d == m*m").check("logs_of_a_square", "1 <= log(2*d)/log(m) and log(4*d)/log(m) <= 3")

result["suffices"].refuted_by(copied)
result["suffices_repaired"].by(
    define("W = norminf(X.T @ eps)/n"),
    use("theorem_19.tau_range"),
    use("lasso.noise_event", column_scale="sqrt(2)"),
    define("level = sigma*sqrt(2)*sqrt(2*log(2*d/delta)/n)"),
    have("level <= tau/2", "log(2*d/delta) > 0"),
    *wherever(
        "W <= level",
        "mse <= 144*mse_rate",
        use("lasso.compatible"),
        use("lasso.fast_on_event"),
        "(tau + W)^2 <= 9*tau^2/4",
        "mse <= 9*k*tau^2/2",
    ),
)

result["ratio"].refuted_by(Witness(n=1, d=1, k=1, kappa="1/2", X=[[1]], T="{1}", u=[0]))
result["ratio_repaired"].by(use("from_incoherence"), at(RESTRICTED_EIGENVALUE, "T", "u"))
result["sparse_in_cone"].by(choose("support(u)"))
result["from_incoherence"].by(
    fix("T", "u"),
    case("card(T) == 0", "norm0(u[T]) == 0", use("norms_ordered", u="u[T]")),
    use("lemma_18.bound", u="u", S="T", k="card(T)"),
)

with_columns.sharper(
    "suffices_sharp",
    constant="117.3",
    proof=[
        define("W = norminf(X.T @ eps)/n"),
        define("unit = sigma*sqrt(log(2*d/delta)/n)"),
        use("theorem_19.tau_range"),
        use("lasso.noise_event", column_scale="sqrt(2)"),
        define("level = sigma*sqrt(2)*sqrt(2*log(2*d/delta)/n)"),
        have("level == 2*unit", "log(2*d/delta) > 0"),
        *wherever(
            "W <= level",
            "mse <= 117.3*mse_rate",
            use("lasso.compatible"),
            use("lasso.fast_on_event"),
            "tau + W <= 7.657*unit",
            "(tau + W)^2 <= 58.65*unit^2",
            "mse <= 117.3*k*unit^2",
        ),
    ],
)
# One column as short as the condition allows, and noise that pushes the way that the penalty does.
with_columns.false_below(
    "80",
    Witness(
        law={"z": "two_point(1/3)"},
        n=2, d=1, k=1, kappa="1/2", sigma=1, delta="0.3333", tau="printed_tau",
        X=[[1], [0]], theta=[99], eps="[-2.039*z, 0]", theta_hat="theta + X.T @ eps - [2*tau]",
    ),
)  # fmt: skip
