"""The one source of variety in an instance: a stream of small whole numbers, from a seed or from Hypothesis."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from certify.kernel.terms import Term

T = TypeVar("T")


class Failure(Exception):
    """What was made from the choices breaks a claim."""


class Enough(BaseException):
    """Ends a run early. Hypothesis would take an Exception for a failure."""


class Choices:
    """`below(n)` gives one of 0, ..., n − 1. Lower numbers make plainer values, and Hypothesis shrinks to them."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    @staticmethod
    def seeded(*key: int) -> "Choices":
        uniform = Random(hash(key)).random
        return Choices(lambda count: int(uniform() * count))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        return [options[self.below(len(options))] for _ in range(count)]

    def chance(self, probability: float) -> bool:
        return probability >= 1 or (probability > 0 and self.below(64) >= 64 * (1 - probability))

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        left = list(options)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]


@dataclass(frozen=True)
class Style:
    """How one instance is drawn. What is left open here is chosen too."""

    choices: Choices
    edge: float = 0.0  # the chance that a hypothesis is met on its boundary
    extreme: bool = False  # flat vectors and the worst designs
    order: int = 0  # of the plan's steps
    sizes: tuple[int, ...] = ()  # positions in the lists of sizes, for the first dimensions
    design: str | None = None
    signal: str | None = None
    blank: Term | None = None  # a variable that starts as zero

    @staticmethod
    def drawn(choices: Choices, extreme: float = 1 / 8) -> "Style":
        if choices.chance(extreme):
            return Style(choices, edge=1.0, extreme=True)
        return Style(choices, edge=choices.pick((0.0, 1.0, 0.5, 1.0)), order=int(choices.chance(1 / 8)))
