"""Curves."""

from certify.kernel.statement import Statement
from certify.trials.hints import Instances
from certify.trials.results import Curve


def curves(statement: Statement, instances: Instances | None = None, seed: int = 0) -> list[Curve]:
    """The bound beside the simulated error as each dimension and the confidence level vary; [] if there is none."""
    return []
