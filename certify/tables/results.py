"""What the results of `fit` and `design` share."""

from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from certify import files
from certify.jupyter import Displayed
from certify.kernel.errors import InputError
from certify.kernel.optimality.loss import Sparse
from certify.kernel.rationals import as_fraction, as_rational


@dataclass(frozen=True, repr=False)
class Certified(Displayed):
    """A result for a table. Its fields are those of `--json`, with exact numbers as fractions."""

    n: int
    d: int
    model: str
    certificate: dict[str, Any] = field(compare=False)

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        names = [item.name for item in fields(self) if item.compare]
        names += [
            name for name, member in vars(type(self)).items() if isinstance(member, cached_property) and name[0] != "_"
        ]
        return {name: _plain(getattr(self, name)) for name in names}

    def write_certificate(self, path: files.FilePath) -> None:
        if not self.certificate:
            raise InputError(f"cannot write {path}: this result has no certificate")
        files.write_certificate(path, self.certificate)

    @property
    def holds_the_data(self) -> bool:
        """Whether the certificate gives away the table's rows, and not only their inner products."""
        return "gram" not in self.certificate.get("data", self.certificate.get("matrix", {}))


def noise_options(sigma: object, delta: object) -> tuple[fmpq | None, fmpq]:
    level, chance = None if sigma is None else as_rational(sigma, "--sigma"), as_rational(delta, "--delta")
    if level is not None and level <= 0:
        raise InputError("--sigma must be above 0")
    if not 0 < chance < 1:
        raise InputError("--delta is the probability of failure, and must lie strictly between 0 and 1")
    return level, chance


def fractions(theta: Sparse, d: int) -> list[Fraction]:
    found = [Fraction(0)] * d
    for j, value in theta.items():
        found[j] = as_fraction(value)
    return found


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    if isinstance(value, Fraction):
        return f"{fmpz(value.numerator)}" + f"/{fmpz(value.denominator)}" * (value.denominator > 1)
    return value
