"""Corollary 12: the k-sparse estimator's expected error is of the order σ²·k·log(ed/k)/n.

It is true. The printed proof integrates the tail of Theorem 9; it loses a square, and once has n for k.

>>> result["expectation"].bound
k*sigma**2*log(E*d/k)/n
>>> result["level_repaired"].evaluate(n=1, d=2, k=1, sigma=1, H="32*log(36)").held
True
"""

from sympy import E as e
from sympy import log

from certify import Result, implied, link, restored, slip

from ._model import LINEAR_MODEL, SLIDES, d, k, n, sigma

rate = sigma**2 * k / n * log(e * d / k)
printed_constant = 32 * (3 + 2 * log(6)) / (1 + log(2))

result = Result(
    "corollary_12",
    "The expected error of k-sparse least squares",
    document=SLIDES,
    let=[
        *LINEAR_MODEL,  # Y = X·theta + eps; Delta = theta_hat − theta; mse = ‖X·Delta‖²/n
        "D = norm2(X @ Delta)",
        "count = binomial(d, 2*k)*6^(2*k)",
        "scale = 32*sigma^2/n",
        {"rate": rate},
    ],
    given=["1 <= k", "k <= d/2", "norm0(theta) <= k", "subgaussian(eps, sigma^2)", "best_subset(theta_hat, X, Y, k)"],
    added=["sigma > 0"],  # what the notes leave unsaid
)
sizes = result.apart("1 <= k", "k <= d/2")

result.heading("Corollary 12")
corollary = result.statement("expectation", "E(mse) <~ rate", bound=rate, constant=printed_constant, line=627)

result.heading("Proof of Corollary 12")
result.step(
    "layers",
    "E(mse) == integral(P(D >= n*t) for t in real if t >= 0)",
    line=645,
    fails=slip("The norm has lost its square, here and in the next two links."),
).repair("E(mse) == integral(P(D^2 >= n*t) for t in real if t >= 0)")
SQUARED = "The norm has its square back, as in the repair of the first link."
cut = result.assuming("H >= 0")
cut.chain(
    "",
    "integral(P(D^2 >= n*t) for t in real if t >= 0)",
    link(
        restored(
            "== integral(P(D^2 >= n*t) for t in real if 0 <= t <= H) + integral(P(D^2 >= n*t) for t in real if t >= H)",
            SQUARED,
        ),
        part="split",
    ),
    link(restored("<= H + integral(P(D^2 >= n*(t + H)) for t in real if t >= 0)", SQUARED), part="shift"),
    line=645,
)
DECAY_INTEGRAL = "integral(exp(-n*(t + H)/(32*sigma^2)) for t in real if t >= 0)"
cut.step(
    "by_the_tail",
    f"H + integral(P(D >= n*(t + H)) for t in real if t >= 0) <= H + count*{DECAY_INTEGRAL}",
    line=645,
    fails=slip(
        "Theorem 9 bounds the tail of the squared norm. An error below 1 is larger than its square.", follows="layers"
    ),
).repair(f"H + integral(P(D^2 >= n*(t + H)) for t in real if t >= 0) <= H + count*{DECAY_INTEGRAL}")
scalars = sizes.assuming(added=["sigma > 0"])
scalars.step(
    "integrated", f"H + count*{DECAY_INTEGRAL} == H + count*exp(-n*H/(32*sigma^2))*scale", given=["H >= 0"], line=645
)
result.editorial(647, "The reference has lost its number. It means Theorem 9.")

BALANCED = "count*exp(-n*H/(32*sigma^2)) == 1"
scalars.step(
    "level_exists",
    implied(f"any({BALANCED} for H in real if H >= 0)", "The proof takes such an H, so there must be one."),
    line=653,
)
result.step(
    "level",
    "H <~ sigma^2*k/n*log(e*d/n)",
    given=[BALANCED],
    line=657,
    fails=slip("The logarithm has n where k belongs, so the right side is negative once n > ed."),
).repair("H <~ rate", context=scalars.assuming(BALANCED), constant=64 * (1 + log(6)) / (1 + log(2)))
