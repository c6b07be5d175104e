"""What the proofs about least squares over k-sparse vectors share. The slides have d columns and the scribe p."""

from certify import Claim, Outline, Step, Witness, case, have, use

from ._shared import NOISE

POSITIVE_K = "1 <= k"
SPARSE = "norm0(theta) <= k"
BEST_SUBSET = "best_subset(theta_hat, X, Y, k)"


def one_row(columns: str = "d", proof: Outline = (), **changes: object) -> Witness:
    """One observation and two equal columns, so that the fit takes up all the noise."""
    values = {
        "n": 1, columns: 2, "k": 1, "sigma": 1, "delta": "1/2",
        "X": [[1, 1]], "theta": [1, 0], "eps": "[z]", "theta_hat": "[1 + eps[1], 0]",
    }  # fmt: skip
    return Witness(values | changes, law={"z": "rademacher"}, proof=proof)


def rare_switch(columns: str = "d") -> Witness:
    """Once in e^5000 draws the noise reaches halfway to a second column, and the fit jumps all the way there."""
    return Witness(
        {"n": 2, columns: 2},
        law={"z": "two_point(exp(-5000))"},
        k=1,
        sigma="1/100",
        delta="0.999*exp(-5000)",
        X=[[1000, 1000], [0, 2]],
        theta=[1, 0],
        eps="[0, z]",
        theta_hat="[0, (1000^2 + 2*z)/(1000^2 + 4)] if z > 0 else theta",
    )


def needs_the_model(claim: Claim, columns: str = "d", noise: str = NOISE) -> None:
    """A bound on the error fails for every constant without sparsity, the noise's tails or the estimator."""
    claim.needs(
        SPARSE,
        one_row(columns, n=2, X="eye(2)", theta="[C + 4, C + 4]", eps="[0, 0]", theta_hat="[C + 4, 0]"),
        name="sparsity",
    )
    claim.needs(noise, one_row(columns, eps="[C + 4]"), name="noise")
    claim.needs(BEST_SUBSET, one_row(columns, eps=[0], theta_hat="[C + 5, 0]"), name="estimator")


def by_sign_of_sigma(part: str, level: str = "") -> Outline:
    """From a bound for σ > 0 to the same for every σ. `level` is the bound, if it holds with high probability."""
    inclusion = [use("inclusion", A="mse <= 0", B=f"mse <= {level}")] if level else []
    return [
        case("sigma > 0", use(part)),
        case("sigma < 0", use(part, sigma="-sigma")),
        "sigma == 0",
        use("theorem_09.basic_inequality"),
        use("linear_model.noiseless"),
        *inclusion,
    ]


def by_deviation(bound: str, *steps: Step | str) -> Outline:
    """The steps and Lemma 10 show that this bound is above the sharpest one of Theorem 9."""
    sharpest = "8*sigma^2/n*(log(binomial(d, k)) + k*log(2) + log(1/delta))"
    return [
        use("theorem_09.deviation"),
        have(f"{sharpest} <= {bound}", use("lemma_10.log_form", n="d"), "log(1/delta) > 0", *steps),
        use("inclusion", A=f"mse <= {sharpest}", B=f"mse <= {bound}"),
    ]
