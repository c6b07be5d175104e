"""One file for each subject: its operations, and the facts about them. No fact is a result of an audited document."""

from certify.kernel.facts import FACTS as FACTS
from certify.kernel.theories import (  # noqa: F401
    binders,
    estimators,
    independence,
    integrals,
    matrices,
    noise,
    orlicz,
    probability,
    scalars,
    vectors,
)
