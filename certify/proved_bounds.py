"""The claims that theorem modules offer to `fit` and `design`, once the kernel has accepted their stored proofs."""

import json
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from flint import fmpq

from certify import files
from certify.kernel import balls
from certify.kernel.certificates import statement_of
from certify.kernel.errors import InputError
from certify.kernel.rationals import round_to_digits
from certify.kernel.statement import Statement
from certify.kernel.terms import Term
from certify.kernel.values import Scalar

# In place of an estimator: a bound for whatever coefficients, and one that adds the error of an intercept.
ANY_ESTIMATOR, INTERCEPT = "any", "intercept"

_DIGITS = 6
_PACKAGE = Path(__file__).parent


class ProvedBound(NamedTuple):
    """The claim is `E(error) <= bound`, or `P(error <= bound) >= 1 - delta`."""

    id: str
    label: str
    estimator: str
    printed: bool
    tau: str | None  # in the notation
    citation: dict[str, Any]

    @property
    def statement(self) -> Statement:
        return statement_of(self.citation)

    @property
    def in_expectation(self) -> bool:
        return self.statement.conclusion.args[0].op == "E"

    @property
    def bound(self) -> Term:
        conclusion = self.statement.conclusion
        return (conclusion if self.in_expectation else conclusion.args[1].args[0]).args[1]


def rounded_up(value: Scalar) -> fmpq | None:
    """None if the value holds a symbol."""
    if isinstance(value, Term):
        enclosure = balls.ball(value, 256)
        if not enclosure.is_finite():
            return None
        value = enclosure.upper().fmpq()
    return round_to_digits(value, _DIGITS, "up")


@cache
def proved_bounds(command: Literal["fit", "design"]) -> list[ProvedBound]:
    """Checking takes a second or two. So the outcome is kept beside Python's compiled files, until any file changes."""
    digest, kept = sha256(), _PACKAGE / "__pycache__" / f"bounds_for_{command}.json"
    for folder in (_PACKAGE, _PACKAGE.parent / "theorems"):
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".json") and path.parent.name != "__pycache__":
                digest.update(path.read_bytes())
    with suppress(OSError, ValueError, KeyError, TypeError):
        return [ProvedBound(*fields) for fields in json.loads(kept.read_bytes())[digest.hexdigest()]]
    found = _checked(command == "fit")
    with suppress(InputError):
        files.write(kept, json.dumps({digest.hexdigest(): found}), files.Kind("a cache", opening=""), make_folder=True)
    return found


def _checked(for_any_estimator: bool) -> list[ProvedBound]:
    from certify.audit.certifier import Certifier
    from certify.audit.suite import Suites, default_suite
    from certify.from_sympy import notation

    certifier, found = Certifier(Suites(), stored_only=True), []
    for offer in (one for result in default_suite().load_all() for one in result.guarantees):
        if (offer.estimator == ANY_ESTIMATOR) != for_any_estimator:
            continue
        settled = certifier.settle(offer.claim)
        if settled.checked and settled.checked.verdict == "proved" and settled.certificate:
            citation = {
                key: text for key, text in settled.certificate.items() if key in ("claim", "given", "let", "constant")
            }
            tau = offer.tau if offer.tau is None or isinstance(offer.tau, str) else notation(offer.tau)
            found.append(ProvedBound(offer.claim.id, offer.label, offer.estimator, offer.printed, tau, citation))
    return found
