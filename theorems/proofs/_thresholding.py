"""What the proofs about thresholding share."""

from certify import Step, Witness, use

from ._shared import wherever

SEQUENCE_NOISE = "subgaussian(xi, sigma^2/n)"
POSITIVE_TAU = "tau > 0"
QUIET = "norminf(xi) <= tau"
STRONG_SIGNAL = "all(abs(theta[i]) > 3*tau for i in support(theta))"

_SIGNAL = {"n": 4, "d": 2, "k": 1, "sigma": 1, "delta": "1/2", "theta": [9, 0]}
A_SEQUENCE = Witness(_SIGNAL, law={"z": "rademacher(2)"}, xi="z/2")
A_REGRESSION = Witness(_SIGNAL, law={"z": "rademacher(4)"}, X=[[1, 1], [1, -1], [1, 1], [1, -1]], eps="z")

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


def on_the_event(conclusion: str, *steps: Step | str) -> list[Step | str]:
    """The steps prove the conclusion wherever the noise is at most τ, and that has probability 1 − δ."""
    return [use("hard_threshold.quiet_event"), *wherever(QUIET, conclusion, *steps)]
