"""What the results of `fit` and `design` share."""

from dataclasses import asdict, dataclass, field, fields, is_dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from certify import files
from certify.jupyter import Displayed
from certify.kernel.rationals import as_rational, write_rational


@dataclass(frozen=True, repr=False)
class Certified(Displayed):
    """A result for a table. Its fields are those of `--json`, with exact numbers as fractions."""

    n: int
    d: int
    model: str
    certificate: dict[str, Any] = field(compare=False)

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        names = [item.name for item in fields(self) if item.name != "certificate"]
        names += [name for name, member in vars(type(self)).items() if isinstance(member, cached_property)]
        return {name: _plain(getattr(self, name)) for name in names}

    def write_certificate(self, path: files.FilePath) -> None:
        files.write_certificate(path, self.certificate)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    return write_rational(as_rational(value, "a result")) if isinstance(value, Fraction) else value
