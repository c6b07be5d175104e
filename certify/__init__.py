"""A referee for the bounds of high-dimensional linear regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certify.audit.claims import Claim as Claim
    from certify.audit.findings import Outcome as Outcome
    from certify.audit.findings import Witness as Witness
    from certify.audit.findings import error as error
    from certify.audit.findings import slip as slip
    from certify.audit.marks import implied as implied
    from certify.audit.marks import literal as literal
    from certify.audit.marks import reformulated as reformulated
    from certify.audit.marks import restored as restored
    from certify.audit.records import Document as Document
    from certify.audit.results import Context as Context
    from certify.audit.results import Result as Result
    from certify.audit.results import link as link
    from certify.checking.decide import check as check
    from certify.prove.steps import Outline as Outline
    from certify.prove.steps import Step as Step
    from certify.prove.steps import at as at
    from certify.prove.steps import averaged as averaged
    from certify.prove.steps import by_contradiction as by_contradiction
    from certify.prove.steps import case as case
    from certify.prove.steps import choose as choose
    from certify.prove.steps import define as define
    from certify.prove.steps import fix as fix
    from certify.prove.steps import have as have
    from certify.prove.steps import induction as induction
    from certify.prove.steps import mean_value as mean_value
    from certify.prove.steps import obtain as obtain
    from certify.prove.steps import summed as summed
    from certify.prove.steps import suppose as suppose
    from certify.prove.steps import use as use
    from certify.trials import Instances as Instances

__version__ = "0.1.0"

# Loaded on first use, so that `verify` and `--help` never import the solvers.
_HOMES = {
    "Claim": "certify.audit.claims",
    "Outcome": "certify.audit.findings",
    "Witness": "certify.audit.findings",
    "error": "certify.audit.findings",
    "slip": "certify.audit.findings",
    "implied": "certify.audit.marks",
    "literal": "certify.audit.marks",
    "reformulated": "certify.audit.marks",
    "restored": "certify.audit.marks",
    "link": "certify.audit.results",
    "Document": "certify.audit.records",
    "Context": "certify.audit.results",
    "Result": "certify.audit.results",
    "Outline": "certify.prove.steps",
    "Step": "certify.prove.steps",
    "at": "certify.prove.steps",
    "averaged": "certify.prove.steps",
    "by_contradiction": "certify.prove.steps",
    "case": "certify.prove.steps",
    "choose": "certify.prove.steps",
    "define": "certify.prove.steps",
    "fix": "certify.prove.steps",
    "have": "certify.prove.steps",
    "induction": "certify.prove.steps",
    "mean_value": "certify.prove.steps",
    "obtain": "certify.prove.steps",
    "summed": "certify.prove.steps",
    "suppose": "certify.prove.steps",
    "use": "certify.prove.steps",
    "Instances": "certify.trials",
    "InputError": "certify.kernel.errors",
    "check": "certify.checking.decide",
    "design": "certify.designs.design",
    "fit": "certify.fitting.fit",
}
if not TYPE_CHECKING:  # a type checker reads the imports above instead
    __all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "estimators":
        return import_module("certify.estimators")
    if name not in _HOMES:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
