"""A referee for the bounds of high-dimensional linear regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certify.audit.claims import Claim as Claim
    from certify.audit.findings import Outcome as Outcome
    from certify.audit.findings import Witness as Witness
    from certify.audit.findings import error as error
    from certify.audit.findings import slip as slip
    from certify.audit.results import Context as Context
    from certify.audit.results import Result as Result
    from certify.search.decide import check as check
    from certify.search.steps import Outline as Outline
    from certify.search.steps import Step as Step
    from certify.search.steps import at as at
    from certify.search.steps import averaged as averaged
    from certify.search.steps import by_contradiction as by_contradiction
    from certify.search.steps import case as case
    from certify.search.steps import choose as choose
    from certify.search.steps import define as define
    from certify.search.steps import fix as fix
    from certify.search.steps import have as have
    from certify.search.steps import induction as induction
    from certify.search.steps import mean_value as mean_value
    from certify.search.steps import obtain as obtain
    from certify.search.steps import summed as summed
    from certify.search.steps import suppose as suppose
    from certify.search.steps import use as use
    from certify.trials import Instances as Instances

__version__ = "0.1.0"

# Loaded on first use, so that `verify` and `--help` never import the solvers.
_HOMES = {
    "Claim": "certify.audit.claims",
    "Outcome": "certify.audit.findings",
    "Witness": "certify.audit.findings",
    "error": "certify.audit.findings",
    "slip": "certify.audit.findings",
    "Context": "certify.audit.results",
    "Result": "certify.audit.results",
    "Outline": "certify.search.steps",
    "Step": "certify.search.steps",
    "at": "certify.search.steps",
    "averaged": "certify.search.steps",
    "by_contradiction": "certify.search.steps",
    "case": "certify.search.steps",
    "choose": "certify.search.steps",
    "define": "certify.search.steps",
    "fix": "certify.search.steps",
    "have": "certify.search.steps",
    "induction": "certify.search.steps",
    "mean_value": "certify.search.steps",
    "obtain": "certify.search.steps",
    "summed": "certify.search.steps",
    "suppose": "certify.search.steps",
    "use": "certify.search.steps",
    "Instances": "certify.trials",
    "InputError": "certify.kernel.errors",
    "check": "certify.search.decide",
    "design": "certify.data.design",
    "fit": "certify.data.fit",
}
if not TYPE_CHECKING:  # a type checker reads the imports above instead
    __all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "estimators":
        return import_module("certify.estimators")
    if name not in _HOMES:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
