"""Simulation."""

from collections.abc import Sequence

from certify.kernel.statement import Statement
from certify.trials.hints import Instances
from certify.trials.results import Simulation


def simulate(
    statements: Sequence[Statement], instances: Instances | None = None, seed: int = 0, effort: float = 1.0
) -> list[Simulation]:
    """Simulate probabilistic statements. `effort` multiplies the draws."""
    return [Simulation(reason="not implemented") for _ in statements]
