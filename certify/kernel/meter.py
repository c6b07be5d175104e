"""Limits on steps and on time. They need no signals, and each thread has its own.

A `Budget` counts steps, so that a result does not depend on the machine. A `time_limit` holds for everything that
runs inside it, since the clock is read wherever steps are counted: in a search, and in the kernel's own algebra.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic, thread_time
from typing import TypeVar

from certify.kernel.errors import TooLarge

MAX_ALGEBRA = 5_000_000  # for one certificate; a step is about a microsecond

T = TypeVar("T")


class OutOfBudget(Exception):
    """The work ran out of steps or of time."""


class OutOfTime(OutOfBudget):
    """The time limit has passed. Every further step raises this again, so it cannot be lost by being caught."""


class Deadline:
    """The end of a `time_limit`, which is never later than that of the limit around it."""

    def __init__(self, seconds: float, clock: Callable[[], float], outer: Deadline | None) -> None:
        self._clock, self._end, self._outer = clock, clock() + seconds, outer
        self._interrupted = False
        self._next_look = -inf

    @property
    def seconds_left(self) -> float:
        own = 0.0 if self._interrupted else max(self._end - self._clock(), 0.0)
        return min(own, self._outer.seconds_left) if self._outer else own

    @property
    def interrupted(self) -> bool:
        return self._interrupted or bool(self._outer and self._outer.interrupted)

    def interrupt(self) -> None:
        """End the time now. Another thread or a signal handler may call this."""
        self._interrupted, self._next_look = True, -inf

    def check(self) -> None:
        if (now := monotonic()) >= self._next_look:
            if not (left := self.seconds_left):
                raise OutOfTime
            self._next_look = now + min(left, 0.01)


_CLOCK: ContextVar[Callable[[], float]] = ContextVar("clock", default=monotonic)
_DEADLINE: ContextVar[Deadline | None] = ContextVar("deadline", default=None)
_ALGEBRA: ContextVar[Budget | None] = ContextVar("algebra", default=None)


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def counting_cpu_time() -> AbstractContextManager[None]:
    """Time limits that begin in the body count this thread's CPU time, which a busy machine does not use up."""
    return _setting(_CLOCK, thread_time)


def now() -> float:
    """A reading of the clock that time limits use."""
    return _CLOCK.get()()


@contextmanager
def time_limit(seconds: float) -> Iterator[Deadline]:
    """After so many seconds, the next step of the body raises OutOfTime. A generator must not yield inside it."""
    deadline = Deadline(seconds, _CLOCK.get(), _DEADLINE.get())
    with _setting(_DEADLINE, deadline):
        yield deadline


@contextmanager
def time_share(seconds: float) -> Iterator[Deadline]:
    """Like `time_limit`, but if only these seconds run out, the body is left quietly."""
    try:
        with time_limit(seconds) as deadline:
            yield deadline
    except OutOfTime:
        if not seconds_left():
            raise


def seconds_left() -> float:
    deadline = _DEADLINE.get()
    return deadline.seconds_left if deadline else inf


def check_time() -> None:
    """For a loop that counts no steps."""
    if deadline := _DEADLINE.get():
        deadline.check()


class Budget:
    """A number of steps. In a search, a step is about ten microseconds of work.

    Past the limit it raises `refusal`, with a message that names the `work`.
    """

    def __init__(self, steps: float = inf, refusal: type[Exception] = OutOfBudget, work: str = "the search") -> None:
        self.spent: float = 0
        self.limit = steps
        self._refusal, self._work = refusal, work

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def spend(self, steps: float = 1) -> None:
        self.spent += steps
        if self.spent > self.limit:
            raise self._refusal(f"{self._work} takes more than the limit of {self.limit:,.0f} steps")
        if deadline := _DEADLINE.get():
            deadline.check()

    @contextmanager
    def share(self, steps: float) -> Iterator[None]:
        """Give the body at most so many steps. If only those run out, the body is left quietly."""
        limit, self.limit = self.limit, min(self.limit, self.spent + steps)
        try:
            yield
        except OutOfBudget as error:
            # Steps are counted before they are taken, so a vast count that was refused cost next to nothing.
            self.spent = min(self.spent, self.limit + max(steps, 1))
            if self.spent > limit or isinstance(error, OutOfTime):
                raise
        finally:
            self.limit = limit


def metered() -> AbstractContextManager[None]:
    """Limit the algebra that one certificate may cause. Outside it, the kernel's algebra is limited by time alone."""
    return _setting(_ALGEBRA, Budget(MAX_ALGEBRA, TooLarge, "the algebra"))


def spend(steps: int) -> None:
    """Count steps of the kernel's algebra."""
    if algebra := _ALGEBRA.get():
        algebra.spend(steps)
    elif deadline := _DEADLINE.get():
        deadline.check()
