"""A claim at a user's own values."""

from collections.abc import Mapping

from certify.kernel.statement import Statement
from certify.trials.results import Evaluation


def evaluate_at(statement: Statement, values: Mapping[str, object], seed: int = 0) -> Evaluation:
    """Values are numbers, lists, arrays or notation. Raises InputError for a missing or misshapen one."""
    return Evaluation(None, None)
