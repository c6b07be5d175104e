"""Outlines, supporting claims and witnesses for `sparsity.py`."""

from certify import case, choose, define, fix, have, summed, use

from ..sparsity import result

SPREAD = "spread = sum(abs(theta[j]) + 1/abs(theta[j]) for j in index(d) if theta[j] != 0)"
result["limit"].by(
    define(SPREAD),
    fix("gap"),
    have("spread >= 0", use("limit_rate", q="1")),
    choose("gap/(gap + spread)"),
    fix("q"),
    "q*(gap + spread) <= gap",
    "q <= 1",
    use("limit_rate"),
)

small_power = result.assuming("0 < q <= 1", let=[SPREAD])
small_power.check("power_near_one", "abs(x^q - 1) <= q*(x + 1/x)", given=["x > 0"])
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
