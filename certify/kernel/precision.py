"""The precision of ball arithmetic, which python-flint keeps in one variable for all threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

from certify.kernel.meter import check_time

_OURS = RLock()


@contextmanager
def working_bits(bits: int) -> Iterator[None]:
    """Compute with so many bits. Threads take turns, so that each puts back the precision that it found."""
    while not _OURS.acquire(timeout=0.1):
        check_time()
    try:
        with ctx.workprec(bits):
            yield
    finally:
        _OURS.release()
