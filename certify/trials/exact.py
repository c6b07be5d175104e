"""Exact trials."""

from collections.abc import Sequence

from certify.kernel.statement import Statement
from certify.trials.hints import Instances
from certify.trials.results import Trial


def try_exactly(
    statements: Sequence[Statement], instances: Instances | None = None, seed: int = 0, effort: float = 1.0
) -> list[Trial]:
    """Try deterministic statements on generated instances. `effort` multiplies their number."""
    return [Trial(reason="not implemented") for _ in statements]
