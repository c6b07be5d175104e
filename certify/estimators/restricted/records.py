"""The parts of a design's certificate, as the search writes them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from flint import fmpq

from certify.kernel.datasets import integer_text

DIGITS = 13  # of the ends of an enclosure

Record = dict[str, Any]


class Enclosure(NamedTuple):
    """lower ≤ the quantity ≤ upper. `shortfall` says why the gap is wider than was asked, if it is."""

    lower: fmpq
    upper: fmpq
    part: Record  # of the certificate
    shortfall: str | None = None


def vector_record(at: Iterable[int], values: Iterable[int]) -> Record:
    entries = [(j, value) for j, value in zip(at, values, strict=True) if value]
    return {"at": integer_text(j for j, _ in entries), "values": integer_text(value for _, value in entries)}
