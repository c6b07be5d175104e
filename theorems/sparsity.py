"""The ℓ₀ "norm" counts a vector's nonzero entries. It is the limit of the ℓ_q norm's q-th power as q falls to 0."""

from certify import Result, case, choose, fix, have, summed, use

result = Result(
    "sparsity",
    "The ℓ₀ norm",
    document="slides",
    let=[
        "theta: vector(d)",
        "power_sum(q) = sum(abs(theta[j])^q for j in index(d))",
        "spread = sum(abs(theta[j]) + 1/abs(theta[j]) for j in index(d) if theta[j] != 0)",
    ],
)
WHERE = "ℓ₀ constrained least squares"

result.remark(
    "support_size",
    "sum(ind(theta[j] != 0) for j in index(d)) == card({j for j in index(d) if theta[j] != 0})",
    line=479,
    where=WHERE,
)
result.remark(
    "limit",
    "all(any(all(abs(power_sum(q) - norm0(theta)) <= gap for q in real if 0 < q <= small)"
    " for small in real if small > 0) for gap in real if gap > 0)",
    line=481,
    where=WHERE,
    note="The limit as q falls to 0 is spelt out by its definition.",
    proof=[
        fix("gap"),
        have("spread >= 0", use("limit_rate", q="1")),
        choose("gap/(gap + spread)"),
        fix("q"),
        "q*(gap + spread) <= gap",
        "q <= 1",
        use("limit_rate"),
    ],
)

small_power = result.assuming("0 < q <= 1")
small_power.check(
    "power_near_one",
    "abs(x^q - 1) <= q*(x + 1/x)",
    given=["x > 0"],
    proof=[
        have(
            "x^q <= 1 + q*(x - 1)",
            use("exp_tangent", a="0", b="q*log(x)"),
            use("exp_tangent", a="log(x)", b="q*log(x)"),
        ),
        have("x^q >= 1 - q/x", use("exp_tangent", a="q*log(x)", b="0"), use("log_tangent", a="1", b="x")),
    ],
)
TERM = "ind(theta[j] != 0)*q*(abs(theta[j]) + 1/abs(theta[j]))"
small_power.check(
    "limit_rate",
    "abs(power_sum(q) - norm0(theta)) <= q*spread",
    proof=[
        use("norm0_definition", u="theta"),
        summed(
            f"all(-{TERM} <= abs(theta[j])^q - ind(theta[j] != 0) <= {TERM} for j in index(d))",
            case("theta[j] == 0"),
            use("power_near_one", x="abs(theta[j])"),
        ),
    ],
)
