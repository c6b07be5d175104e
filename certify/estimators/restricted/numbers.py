"""Passing between the exact Gram matrix, floats and the text of a certificate."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from certify.kernel.spectrum.fields import MAX_STEPS, Work

Floats = NDArray[np.float64]
Record = dict[str, Any]

# Why an enclosure is wider than was asked.
TIME_OUT, INTERRUPTED, SIZE_LIMIT, ROUNDING = "time-out", "interrupted", "size limit", "rounding"


class Stopped(Exception):
    """The search gives up. The message says why, for the user."""


class Clock:
    def __init__(self, seconds: float = math.inf) -> None:
        self.deadline = time.monotonic() + seconds
        self.reason = TIME_OUT

    def interrupt(self) -> None:
        self.deadline, self.reason = -math.inf, INTERRUPTED

    def check(self) -> None:
        if time.monotonic() >= self.deadline:
            raise Stopped(self.reason)


class TimedWork(Work):
    """The kernel's count of steps, which also stops when the clock does.

    The default limit is a share of the kernel's, which is for a whole certificate.
    """

    def __init__(self, clock: Clock, limit: int = MAX_STEPS // 3) -> None:
        super().__init__()
        self.clock, self.limit = clock, limit

    def spend(self, steps: int) -> None:
        self.clock.check()
        if self.steps + steps > self.limit:
            raise Stopped(SIZE_LIMIT)
        self.steps += steps


@dataclass(frozen=True)
class Enclosure:
    """lower ≤ the quantity ≤ upper. `shortfall` says why the gap is wider than was asked, if it is."""

    lower: fmpq
    upper: fmpq
    part: Record  # of the certificate
    shortfall: str | None = None


def integer_text(values: Iterable[int]) -> str:
    values = list(values)
    try:
        return repr(values)[1:-1].replace(",", "")
    except ValueError:  # past Python's limit on digits
        return " ".join(str(fmpz(value)) for value in values)


def vector_record(at: Iterable[int], values: Iterable[int]) -> Record:
    entries = [(j, value) for j, value in zip(at, values, strict=True) if value]
    return {"at": integer_text(j for j, _ in entries), "values": integer_text(value for _, value in entries)}


def to_floats(rows: Any, exponent: int) -> Floats:
    """Integers over 2^exponent, also where the integers themselves are too large for a float."""
    if abs(exponent) < 900:
        try:
            return np.array(rows, dtype=np.float64) * 2.0**-exponent
        except OverflowError:
            pass
    integers = np.array(rows, dtype=object)
    return np.array(integers / (1 << exponent), dtype=np.float64)


def to_integers(values: Floats, bits: int) -> Any:
    """Nested lists of the integers nearest to values·2^bits."""
    scaled = np.rint(np.ldexp(values, bits))
    if np.abs(scaled).max() < 2.0**62:
        return scaled.astype(np.int64).tolist()
    return np.vectorize(int, otypes=[object])(scaled).tolist()


def binary_exponent(value: fmpq) -> int:
    """An integer within 1 of log₂ of a positive value."""
    return int(value.p.bit_length() - value.q.bit_length())
