"""A limit on the algebra that one certificate may cause. Outside a check, nothing is counted."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from certify.kernel.errors import TooLarge

MAX_ALGEBRA = 5_000_000  # a step is about a microsecond

_LEFT: ContextVar[list[int] | None] = ContextVar("steps left", default=None)


@contextmanager
def metered() -> Iterator[None]:
    token = _LEFT.set([MAX_ALGEBRA])
    try:
        yield
    finally:
        _LEFT.reset(token)


def spend(steps: int) -> None:
    if left := _LEFT.get():
        left[0] -= steps
        if left[0] < 0:
            raise TooLarge(f"the algebra takes more than {MAX_ALGEBRA:,} steps")
