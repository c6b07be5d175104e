"""Theorem 14: hard thresholding reaches the sparse rate without knowing the sparsity, and finds a strong support.

Both parts are true. The printed proof yields the constant 32, and the best one is 18. Three lines have misprints.
The theorem is stated in the sequence model, which is the more general of its two settings, and then for a design.
"""

import sympy

from certify import Result, Step, Witness, case, fix, have, slip, summed, use

from ._model import LEVEL, NOISE, ORT, POSITIVE_SIGMA
from ._sequence import (
    A_REGRESSION,
    A_SEQUENCE,
    HARD,
    POSITIVE_TAU,
    QUIET,
    REGRESSION,
    SEQUENCE,
    SEQUENCE_NOISE,
    STRONG_SIGNAL,
    on_the_event,
    sparse_rate,
    threshold,
)

tau, rate = threshold, sparse_rate
printed_constant, sharp_constant = sympy.Integer(32), sympy.Integer(18)

SPARSITY = "norm0(theta) == k"
ERROR, RECOVERED = "norm2(hard - theta)^2", "support(hard) == support(theta)"

result = Result(
    "theorem_14",
    "Hard thresholding adapts to sparsity",
    document="slides",
    let=[*SEQUENCE, {"tau": tau, "rate": rate}, HARD],
    given=[SEQUENCE_NOISE],
    added=[POSITIVE_SIGMA, LEVEL],
    instance=A_SEQUENCE,
)


def error_bound(constant: sympy.Integer, lemma: str) -> list[Step | str]:
    return on_the_event(f"{ERROR} <= {constant}*rate", use("threshold_squared"), use(lemma))


mse = result.statement(
    "mse",
    f"P({ERROR} <~ rate) >= 1 - delta",
    given=[SPARSITY],
    line=877,
    where="Theorem 14 (1)",
    bound=rate,
    constant=printed_constant,
    proof=error_bound(printed_constant, "error_on_event"),
)
support = result.statement(
    "support",
    f"P({RECOVERED}) >= 1 - delta",
    given=[STRONG_SIGNAL],
    line=881,
    where="Theorem 14 (2)",
    proof=on_the_event(RECOVERED, use("same_support")),
)
result.remark(
    "same_event",
    f"P({ERROR} <~ rate and implies({STRONG_SIGNAL}, {RECOVERED})) >= 1 - delta",
    given=[SPARSITY],
    line=873,
    where="Theorem 14",
    note="Both properties hold together, at the price of one δ.",
    bound=rate,
    constant=sharp_constant,
    proof=on_the_event(
        f"{ERROR} <= {sharp_constant}*rate and implies({STRONG_SIGNAL}, {RECOVERED})",
        use("threshold_squared"),
        use("sharp_error_on_event"),
        f"{ERROR} <= {sharp_constant}*rate",
        have(f"implies({STRONG_SIGNAL}, {RECOVERED})", case(STRONG_SIGNAL, use("same_support"))),
    ),
)
result.editorial(875, "The sparsity is written for θ, here and in the last display of part (1). It is read as θ*'s.")
result.editorial(879, "The minimum over the support has lost its operand. It is read as the least |θ*[j]|.")

regression = result.afresh(ORT, let=[*REGRESSION, {"tau": tau, "rate": rate}, HARD], instance=A_REGRESSION)
result.afresh(ORT, let=[*REGRESSION, HARD]).remark(
    "mse_is_distance", f"norm2(X @ (hard - theta))^2/n == {ERROR}", line=877, where="Theorem 14 (1)"
)

# The printed proof. On the event, its lines hold for any τ > 0.
PROOF = "Proof of Theorem 14"
result.step(
    "event",
    "P(max(abs(xi[i]) for i in index(d)) <= tau) >= 1 - delta",
    line=897,
    where=PROOF,
    proof=[use("hard_threshold.maximum_bound")],
)
any_noise = result.afresh(POSITIVE_TAU, let=[*SEQUENCE, "j: index(d)", HARD])
quiet = any_noise.assuming(QUIET)
KEPT, DROPPED = "abs(y[j]) > 2*tau", "abs(y[j]) <= 2*tau"
NOISE_AT_J = have("abs(xi[j]) <= tau", use("norminf_entry", u="xi"))

any_noise.step("kept_triangle", "abs(theta[j]) >= abs(y[j]) - abs(xi[j])", given=[KEPT], line=899, where=PROOF)
quiet.step("kept_is_large", "abs(y[j]) - abs(xi[j]) > tau", given=[KEPT], line=899, where=PROOF)
any_noise.step("dropped_triangle", "abs(theta[j]) <= abs(y[j]) + abs(xi[j])", given=[DROPPED], line=903, where=PROOF)
quiet.step("dropped_is_small", "abs(y[j]) + abs(xi[j]) <= 3*tau", given=[DROPPED], line=903, where=PROOF)

BY_OUTCOME = f"abs(y[j] - theta[j])*ind({KEPT}) + abs(theta[j])*ind({DROPPED})"
BY_THRESHOLD = f"tau*ind({KEPT}) + abs(theta[j])*ind({DROPPED})"
BY_SIGNAL = "tau*ind(abs(theta[j]) > tau) + abs(theta[j])*ind(abs(theta[j]) <= 3*tau)"
any_noise.step("two_cases", f"abs(hard[j] - theta[j]) == {BY_OUTCOME}", line=927, where=PROOF, proof=[case(KEPT)])
quiet.step("noise_bounded", f"{BY_OUTCOME} <= {BY_THRESHOLD}", line=927, where=PROOF, proof=[NOISE_AT_J])
quiet.step(
    "by_signal",
    f"{BY_THRESHOLD} <= {BY_SIGNAL}",
    line=927,
    where=PROOF,
    proof=[
        case(KEPT, use("kept_triangle"), use("kept_is_large"), "abs(theta[j]) > tau"),
        use("dropped_triangle"),
        use("dropped_is_small"),
        "abs(theta[j]) <= 3*tau",
    ],
)
any_noise.step(
    "exercise", f"{BY_SIGNAL} <= 4*min(abs(theta[j]), tau)", line=927, where=PROOF, note="Left to the reader."
)
quiet.check(
    "coordinate_bound",
    "abs(hard[j] - theta[j]) <= 4*min(abs(theta[j]), tau)",
    note="The four links, joined.",
    proof=[use("two_cases"), use("noise_bounded"), use("by_signal"), use("exercise")],
)

SQUARES = "sum(abs(hard[i] - theta[i])^2 for i in index(d))"
CAPPED = "16*sum(min(abs(theta[i])^2, tau^2) for i in index(d))"
in_full, AT_FIRST = result.assuming(QUIET, let=["j: index(d)"]), A_SEQUENCE.but(j=1)  # for the counterexamples
in_full.step(
    "sum_of_squares",
    f"{ERROR} == sum(6*d*abs(hard[i] - theta[i])^2 for i in index(d))",
    line=935,
    where=PROOF,
    given=[SPARSITY],
    fails=slip("A stray factor 6d stands in the sum, probably its upper limit ^d mistyped.", AT_FIRST),
).repair(
    f"{ERROR} == {SQUARES}",
    context=any_noise,
    proof=[
        use("dot_definition", u="hard - theta", v="hard - theta"),
        summed("all(abs(hard[i] - theta[i])^2 == (hard[i] - theta[i])^2 for i in index(d))"),
    ],
)
result.afresh().check(
    "square_of_minimum", "a^2 <= 16*min(b^2, c^2)", given=["0 <= a <= 4*min(b, c)"], proof=["a <= 4*b", "a <= 4*c"]
)
quiet.step(
    "capped",
    f"{SQUARES} <= {CAPPED}",
    line=935,
    where=PROOF,
    proof=[
        summed(
            "all(abs(hard[i] - theta[i])^2 <= 16*min(abs(theta[i])^2, tau^2) for i in index(d))",
            use("coordinate_bound", j="i"),
            use("square_of_minimum", a="abs(hard[i] - theta[i])", b="abs(theta[i])", c="tau"),
        )
    ],
)
any_noise.step("counted", f"{CAPPED} <= 16*norm0(theta)*tau^2", line=935, where=PROOF)
quiet.check(
    "error_on_event",
    f"{ERROR} <= 16*norm0(theta)*tau^2",
    note="The three links, joined.",
    proof=[use("sum_of_squares_repaired"), use("capped"), use("counted")],
)
result.apart(POSITIVE_SIGMA, LEVEL).check("threshold_squared", "k*tau^2 == 2*rate", proof=["log(2*d/delta) > 0"])

strong = quiet.assuming(STRONG_SIGNAL)
active, selected = strong.assuming("theta[j] != 0"), quiet.assuming("hard[j] != 0")
any_noise.step(
    "active_is_large", "abs(theta[j]) > 3*tau", given=[STRONG_SIGNAL, "theta[j] != 0"], line=963, where=PROOF
)
active.step(
    "observation",
    "abs(y[j]) == abs(theta[j] + xi)",
    line=965,
    where=PROOF,
    fails=slip("The noise has lost its index j, here and in the next two links, so a vector is added to a number."),
).repair("abs(y[j]) == abs(theta[j] + xi[j])", context=any_noise)
INDEXED = "The noise has its index j back, as in the repair of the first link."
any_noise.step(
    "reverse_triangle", "abs(theta[j] + xi[j]) >= abs(theta[j]) - abs(xi[j])", line=965, where=PROOF, note=INDEXED
)
active.step("above_threshold", "abs(theta[j]) - abs(xi[j]) > 3*tau - tau", line=965, where=PROOF, note=INDEXED)
any_noise.step("threshold_reached", "3*tau - tau == 2*tau", line=965, where=PROOF)
active.step(
    "active_is_selected",
    "hard[j] != 0",
    line=967,
    where=PROOF,
    proof=[use("reverse_triangle"), use("above_threshold"), KEPT, "hard[j] == y[j]"],
)
strong.step(
    "nothing_missed",
    "support(theta) <= support(hard)",
    line=967,
    where=PROOF,
    proof=[fix("i"), use("active_is_selected", j="i")],
)
any_noise.step(
    "selected_is_kept",
    "abs(hard[j]) == abs(y[j]) > 2*tau",
    given=["hard[j] != 0"],
    line=969,
    where=PROOF,
    proof=[KEPT, "hard[j] == y[j]"],
)
any_noise.step("signal", "abs(theta[j]) == abs(y[j] - xi[j])", line=971, where=PROOF)
selected.step(
    "signal_is_large",
    "abs(y[j] - xi[j]) > 2*tau - tau",
    line=971,
    where=PROOF,
    proof=[use("selected_is_kept"), use("kept_triangle"), use("kept_is_large")],
)
in_full.step(
    "strict",
    "2*tau - tau > tau",
    given=[STRONG_SIGNAL, "hard[j] != 0"],
    line=971,
    where=PROOF,
    fails=slip("The two sides are equal. The link before is strict, so the conclusion stands.", AT_FIRST),
).repair("2*tau - tau == tau", context=any_noise)
selected.step("selected_is_active", "abs(theta[j]) != 0", line=973, where=PROOF, proof=[use("signal_is_large")])
quiet.step(
    "nothing_added",
    "support(hard) <= support(theta)",
    line=973,
    where=PROOF,
    proof=[fix("i"), use("selected_is_active", j="i")],
)
strong.step("same_support", RECOVERED, line=975, where=PROOF, proof=[use("nothing_missed"), use("nothing_added")])

# The constant. The two cases of the exercise never occur together, so 3 can stand for its 4.
result.afresh(let=["b, theta: vector(d)"]).check(
    "sparse_error",
    "norm2(b - theta)^2 <= c^2*norm0(theta)",
    given=["all(abs(b[i] - theta[i]) <= c and implies(theta[i] == 0, b[i] == 0) for i in index(d))"],
    proof=[
        use("dot_definition", u="b - theta", v="b - theta"),
        use("norm0_definition", u="theta"),
        summed(
            "all((b[i] - theta[i])^2 <= c^2*ind(theta[i] != 0) for i in index(d))",
            case("theta[i] == 0", "b[i] == 0"),
            "ind(theta[i] != 0) == 1",
            "abs(b[i] - theta[i]) <= c",
        ),
    ],
)
quiet.check(
    "coordinate_error",
    "abs(hard[j] - theta[j]) <= 3*tau and implies(theta[j] == 0, hard[j] == 0)",
    proof=[NOISE_AT_J, case(KEPT, "hard[j] == y[j]"), "hard[j] == 0"],
)
quiet.check(
    "sharp_error_on_event",
    f"{ERROR} <= 9*norm0(theta)*tau^2",
    proof=[
        have(
            "all(abs(hard[i] - theta[i]) <= 3*tau and implies(theta[i] == 0, hard[i] == 0) for i in index(d))",
            fix("i"),
            use("coordinate_error", j="i"),
        ),
        use("sparse_error", b="hard", c="3*tau"),
    ],
)
mse.yields(printed_constant, error_bound(printed_constant, "error_on_event"))
mse.sharper("mse_sharp", constant=sharp_constant, proof=error_bound(sharp_constant, "sharp_error_on_event"))

# With a chance just above δ, the noise is almost −τ and pulls a signal of almost 3τ under the threshold.
RARE_DROP = Witness(
    law={"z": "two_point(exp(-5000))"},
    n=1,
    d=1,
    k=1,
    sigma="0.01000001",
    delta="0.999*exp(-5000)",
    theta=[3],
    xi="[-z]",
)
mse.false_below("17.99", RARE_DROP)

# For a design under ORT, with k an upper bound on the sparsity.
for part, label, constant in [
    ("design_mse", "Hard thresholding at 2τ", sharp_constant),
    ("design_mse_as_printed", "Theorem 14, thresholding at 2τ", printed_constant),
]:
    regression.check(
        part,
        f"P(norm2(X @ (hard - theta))^2/n <= {constant}*rate) >= 1 - delta",
        given=[NOISE, "norm0(theta) <= k"],
        added=[POSITIVE_SIGMA, LEVEL],
        where="Theorem 14 (1)",
        bound=constant * rate,
        proof=[
            use("sequence_model.noise"),
            *on_the_event(
                f"norm2(X @ (hard - theta))^2/n <= {constant}*rate",
                use("threshold_squared"),
                use("sequence_model.largest_error"),
                use("sharp_error_on_event", xi="y - theta"),
                use("mse_is_distance"),
                "norm0(theta)*tau^2 <= k*tau^2",
            ),
        ],
    ).guarantee(label, estimator="hard_threshold", tau=tau, printed=constant == printed_constant)
regression.check(
    "design_support",
    f"P({RECOVERED}) >= 1 - delta",
    given=[NOISE, STRONG_SIGNAL],
    added=[POSITIVE_SIGMA, LEVEL],
    where="Theorem 14 (2)",
    proof=[
        use("sequence_model.noise"),
        *on_the_event(RECOVERED, use("sequence_model.largest_error"), use("same_support", xi="y - theta")),
    ],
)

# The hypotheses.
NO_SIGNAL = Witness(law={"z": "rademacher"}, n=1, d=1, k=0, sigma=1, delta="1/2", theta=[0], xi="[z]")
for claim in (mse, support):
    claim.needs(SEQUENCE_NOISE, NO_SIGNAL.but(xi="[9*z]"))
    claim.needs(POSITIVE_SIGMA, NO_SIGNAL.but(sigma=-1))
    claim.needs(LEVEL, NO_SIGNAL.but(delta=0))
mse.needs(SPARSITY, NO_SIGNAL.but(theta=[1]))
support.needs(STRONG_SIGNAL, RARE_DROP, instead=["all(abs(theta[i]) > 2.999*tau for i in support(theta))"])
