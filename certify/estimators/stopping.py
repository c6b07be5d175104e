"""How `--timeout` and Ctrl-C end the work of `fit` and `design`."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from certify.kernel.errors import InputError
from certify.kernel.meter import Deadline, OutOfBudget, OutOfTime, now, time_limit
from certify.kernel.rationals import as_rational

# Why a search gave less than was asked.
TIME_OUT, INTERRUPTED, SIZE_LIMIT, ROUNDING = "time-out", "interrupted", "size limit", "rounding"
_LEAST_SECONDS = 2


class TimedOut(InputError):
    """The time ran out before there was any result."""


@dataclass
class Ending:
    shortfall: str | None = None


class Timeout:
    """The seconds that a whole command has, counted from now."""

    def __init__(self, seconds: object) -> None:
        if (allowed := as_rational(seconds, "--timeout")) <= 0:
            raise InputError("--timeout must be above 0")
        self._cause = TIME_OUT
        self._end = now() + (float(allowed) if allowed < 10**9 else 10**9)

    @property
    def seconds_left(self) -> float:
        """For work that is needed, which gets a moment even when the time is up."""
        return max(self._end - now(), _LEAST_SECONDS)

    @contextmanager
    def needed(self, work: str) -> Iterator[None]:
        """Work without which there is no result."""
        try:
            with time_limit(self.seconds_left):
                yield
        except OutOfTime:
            raise TimedOut(f"the time ran out while {work}; give a longer --timeout") from None

    @contextmanager
    def search(self, share: float = 1) -> Iterator[Ending]:
        """Work that is left quietly at its share of the time that remains, at its limit on steps, or on Ctrl-C."""
        ending = Ending()
        with time_limit((self._end - now()) * share) as deadline, _ended_by_ctrl_c(deadline):
            try:
                yield ending
            except OutOfTime:
                ending.shortfall = self._cause
            except OutOfBudget:
                ending.shortfall = SIZE_LIMIT
        if deadline.interrupted:
            ending.shortfall = self._cause = INTERRUPTED
            self._end = now()


@contextmanager
def _ended_by_ctrl_c(deadline: Deadline) -> Iterator[None]:
    """A second Ctrl-C aborts. A program's own handler is left in place."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def stop(*_: object) -> None:
        deadline.interrupt()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
