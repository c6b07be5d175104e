"""The cone check."""

from certify.kernel.statement import Statement
from certify.trials.hints import Instances
from certify.trials.results import ConeTrial


def try_cone(statement: Statement, instances: Instances | None = None, seed: int = 0, effort: float = 1.0) -> ConeTrial:
    """For a claim like norm2(theta[S])^2 <= c*norm2(X @ theta)^2/n, given norm1(theta[~S]) <= a*norm1(theta[S])."""
    return ConeTrial(reason="not implemented")
