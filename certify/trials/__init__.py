"""Untrusted evidence for claims: exact trials on generated instances, and simulation.

    try_exactly(statements, instances=None, seed=0, effort=1.0) -> list[Trial]
    simulate(statements, instances=None, seed=0, effort=1.0) -> list[Simulation]
    curves(statement, instances=None, seed=0) -> list[Curve]
    evaluate_at(statement, values, seed=0) -> Evaluation
    try_cone(statement, instances=None, seed=0, effort=1.0) -> ConeTrial

The first two give one result for each statement, in order. Pass all of a module's claims in one call, since those
with the same hypotheses share their instances. A `<~` needs its constant first: see `Statement.with_constant`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from certify.instances.hints import Instances
from certify.trials.results import (
    ENOUGH_DRAWS,
    ENOUGH_EXAMPLES,
    FALSE_ALARM_RATE,
    ConeTrial,
    Curve,
    Estimate,
    Evaluation,
    Scenario,
    Simulation,
    Trial,
)

if TYPE_CHECKING:
    from certify.trials.bound_curves import curves
    from certify.trials.cone import try_cone
    from certify.trials.exact import try_exactly
    from certify.trials.given_values import evaluate_at
    from certify.trials.simulation import simulate

__all__ = [
    "ENOUGH_DRAWS",
    "ENOUGH_EXAMPLES",
    "FALSE_ALARM_RATE",
    "ConeTrial",
    "Curve",
    "Estimate",
    "Evaluation",
    "Instances",
    "Scenario",
    "Simulation",
    "Trial",
    "curves",
    "evaluate_at",
    "simulate",
    "try_cone",
    "try_exactly",
]
_HOMES = {
    "try_exactly": "exact",
    "simulate": "simulation",
    "curves": "bound_curves",
    "evaluate_at": "given_values",
    "try_cone": "cone",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a module's `Instances` costs no import of Hypothesis, numba or cvxpy.
    if name not in _HOMES:
        raise AttributeError(f"module 'certify.trials' has no attribute {name!r}")
    return getattr(import_module(f"certify.trials.{_HOMES[name]}"), name)
