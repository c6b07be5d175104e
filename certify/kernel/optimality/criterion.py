"""The five estimators, as objectives and constraints on a loss."""

from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from certify.kernel.optimality.loss import Loss, Sparse, norm1


class Estimator(NamedTuple):
    predicate: str  # its name in the notation
    title: str
    symbol: str  # of its parameter
    addition: str  # to the loss


# By their names in a certificate, which are also the keywords of `fit`.
ESTIMATORS = {
    "least_squares": Estimator("least_squares", "least squares", "", ""),
    "lasso": Estimator("lasso", "the Lasso", "τ", " + 2τ|θ|₁"),
    "l1_ball": Estimator("l1_ball", "ℓ₁-ball least squares", "R", " over |θ|₁ ≤ R"),
    "subset": Estimator("best_subset", "best subset", "k", " over |θ|₀ ≤ k"),
    "bic": Estimator("bic", "BIC", "τ", " + τ²|θ|₀"),
}


@dataclass(frozen=True)
class Criterion:
    """Minimise loss(t) + 2·l1_penalty·|t|₁ + l0_penalty·|t|₀ over |t|₁ ≤ radius and |t|₀ ≤ most_columns."""

    loss: Loss
    estimator: str
    parameter: fmpq

    @property
    def is_selection(self) -> bool:
        return self.estimator in ("subset", "bic")

    @property
    def l1_penalty(self) -> fmpq:
        return self.parameter if self.estimator == "lasso" else fmpq(0)

    @property
    def l0_penalty(self) -> fmpq:
        return self.parameter**2 if self.estimator == "bic" else fmpq(0)

    @property
    def radius(self) -> fmpq | None:
        return self.parameter if self.estimator == "l1_ball" else None

    @property
    def most_columns(self) -> int:
        return min(int(self.parameter.floor()), self.loss.d) if self.estimator == "subset" else self.loss.d

    def penalty(self, theta: Sparse) -> fmpq:
        return 2 * self.l1_penalty * norm1(theta) if self.l1_penalty else self.l0_penalty * len(theta)

    def objective(self, theta: Sparse) -> fmpq:
        return self.loss.value(theta) + self.penalty(theta)

    def feasible(self, theta: Sparse) -> bool:
        return len(theta) <= self.most_columns and (self.radius is None or norm1(theta) <= self.radius)
