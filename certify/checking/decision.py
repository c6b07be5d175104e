"""What `check` returns."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from certify import files
from certify.kernel.certificates import Certificate, Checked
from certify.kernel.errors import InputError
from certify.kernel.notation import parse
from certify.kernel.printing import show
from certify.kernel.statement import Statement

Record = dict[str, Any]


@dataclass
class Decision:
    """What `check` found. Every verdict but `unknown` comes with a certificate that the kernel has accepted."""

    verdict: str
    claim: str
    given: tuple[str, ...]
    let: tuple[str, ...]
    reason: str = ""  # why the shapes do not fit, or why there is no verdict
    evidence: Record | None = None  # for `unknown`: values at which the claim seems to fail
    fault: str = field(default="", repr=False)  # an accident in certify itself, which cost a part of the search
    seconds: float = field(default=0.0, repr=False)
    certificate: Certificate | None = field(default=None, repr=False)
    checked: Checked | None = field(default=None, repr=False)
    statement: Statement | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        """So that `assert certify.check(...)` passes for a proved claim only."""
        return self.verdict == "proved"

    @property
    def spoilt(self) -> bool:
        """Whether an accident may be why there is no verdict."""
        return self.verdict == "unknown" and bool(self.fault)

    @property
    def constant(self) -> str | None:
        """The number that stands behind a proved `<~`."""
        text = (self.certificate or {}).get("constant")
        return text and str(parse(text, {}).value)

    @property
    def witness(self) -> dict[str, str] | None:
        """Each variable's value in the counterexample, in the notation."""
        record = (self.certificate or {}).get("witness")
        return record and _readable(record)

    @property
    def reading(self) -> str:
        """The claim as it was understood."""
        return show(self.statement.conclusion, self.statement.names) if self.statement else self.claim

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "claim": self.claim,
            "witness": self.witness,
            "constant": self.constant,
            "given": list(self.given),
            "let": list(self.let),
            "reading": self.reading,
            "law": (self.certificate or {}).get("witness", {}).get("law"),
            "axioms": sorted(self.checked.axioms) if self.checked else [],
            "reason": self.reason or None,
            "evidence": self.evidence,
            "seconds": round(self.seconds, 3),
        }

    def write_certificate(self, path: str | os.PathLike[str]) -> None:
        if self.certificate is None:
            raise InputError("there is no certificate, since the verdict is unknown")
        files.write_certificate(path, self.certificate)


def _readable(record: Record) -> dict[str, str]:
    """A rational is written so that `fractions.Fraction` reads it, also where the certificate has 10^65."""
    values = {}
    for name, text in record["values"].items():
        values[name] = text
        with suppress(InputError):
            if (number := parse(text, {}).value) is not None and number.height_bits() < 14_000:
                values[name] = str(number)
    return values
