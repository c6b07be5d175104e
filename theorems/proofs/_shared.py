"""What many proofs share: the usual hypotheses by name, and the passage from an event to its probability."""

from certify import Step, Witness, case, have, suppose, use

NOISE = "subgaussian(eps, sigma^2)"
POSITIVE_SIGMA = "sigma > 0"
LEVEL = "0 < delta < 1"
ORT = "X.T @ X/n == eye(d)"
LEAST_SQUARES = "least_squares(theta_hat, X, Y)"
LASSO = "lasso(theta_hat, X, Y, tau)"
TUNED = "tau == printed_tau"
SLOPE = "slope = X.T @ (Y - X @ theta_hat)/n"
FITTED_NOISE = "fitted_noise = norm2(proj(X) @ eps)^2/n"  # the error of least squares

# One observation of one coefficient, with a random sign for its noise, fitted by least squares.
ONE_SIGN = Witness(
    law={"z": "rademacher"}, n=1, d=1, X=[[1]], theta=[1], eps="[z]", theta_hat="[1 + z]", sigma=1, delta="1/e"
)

# With σ a hair above 1, ball arithmetic confirms the noise's proxy, and no exact elimination is needed.
MANY_GAUSSIANS = Witness(
    law={"g": "gaussian(170)"},
    n=170, d=170, X="eye(170)", theta="zeros(170)", eps="g", theta_hat="g", sigma="1 + exp(-20)", delta="exp(-389.9)",
)  # fmt: skip

# A Hadamard matrix of order 16 without its row of ones: any two columns have the inner product −1.
SIMPLEX = [[(-1) ** (row & column).bit_count() for column in range(16)] for row in range(1, 16)]

# For the line that divides by the length D of the fitted error: where D = 0, the noise term is 0 too.
DIVIDED = (case("D > 0"), use("cauchy_schwarz", u="eps", v="X @ Delta"), "D == 0")


def wherever(event: str, conclusion: str, *steps: Step | str) -> list[Step | str]:
    """The steps prove the conclusion on the event, so it is at least as likely."""
    return [have(f"implies({event}, {conclusion})", suppose(event), *steps), use("inclusion", A=event, B=conclusion)]
