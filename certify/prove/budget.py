"""How long a search may go on."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfBudget(Exception):
    """The search ran out of steps or of time."""


class Budget:
    """A number of steps, which makes a search repeatable, and optionally a time limit.

    A step is about ten microseconds of work.
    """

    def __init__(self, steps: float = float("inf"), seconds: float = float("inf")) -> None:
        self.spent = 0.0
        self.limit = steps
        self.deadline = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def spend(self, steps: float = 1) -> None:
        self.spent += steps
        if self.spent > self.limit or time.monotonic() > self.deadline:
            raise OutOfBudget

    @contextmanager
    def share(self, steps: float) -> Iterator[None]:
        """Give the body at most so many steps. If only those run out, the body is left quietly."""
        limit, self.limit = self.limit, min(self.limit, self.spent + steps)
        try:
            yield
        except OutOfBudget:
            if self.spent > limit or time.monotonic() > self.deadline:
                raise
        finally:
            self.limit = limit
