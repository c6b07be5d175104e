"""Hypothesis as the source of the choices: it draws every size and entry, steers them, and shrinks a failure."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import click
from hypothesis import HealthCheck, Phase, Verbosity, given, settings, target
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from certify.instances.choices import Choices, Enough, Failure

T = TypeVar("T")
# Into a range that reaches 100, Hypothesis mixes constants from whichever modules happen to be loaded.
_DIGIT = 100
_MOST_SHRINKS, _MOST_SHRUNK = 300, 120  # calls, and choices: Hypothesis can take minutes over more
_DIGITS = [st.integers(0, largest) for largest in range(_DIGIT)]


@st.composite
def strategy(draw: st.DrawFn, make: Callable[[Choices], T]) -> T:
    def below(count: int) -> int:
        if count > _DIGIT:
            return (below(-(-count // _DIGIT)) * _DIGIT + below(_DIGIT)) % count
        return draw(_DIGITS[count - 1]) if count > 1 else 0

    return make(Choices(below))


def steer(make: Callable[[Choices], T], attempt: Callable[[T], Mapping[str, float]], examples: int, seed: int) -> None:
    """Call `attempt` so many times, steered towards large scores. If it raises Failure, the last call is shrunk."""
    drawn, shrinks = 0, None

    def counted(choices: Choices) -> T:
        nonlocal drawn, shrinks

        def below(count: int) -> int:
            nonlocal drawn
            drawn += 1
            return choices.below(count)

        drawn, shrinks = 0, None if shrinks is None else shrinks + 1
        return make(Choices(below))

    @seeded(seed)
    @settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.target, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy(counted))
    def run(made: T) -> None:
        nonlocal shrinks
        if shrinks and shrinks > _MOST_SHRINKS:
            raise Enough
        try:
            scores = attempt(made)
        except Failure:
            shrinks = shrinks or 0
            raise (Enough if drawn > _MOST_SHRUNK else Failure) from None
        for label, score in scores.items():
            target(score, label=label)

    # Hypothesis would keep its cache of those constants in the working directory.
    home = storage_directory(intent_to_write=False).path
    set_hypothesis_home_dir(Path(click.get_app_dir("certify")) / "hypothesis")
    try:
        with suppress(Failure, Enough):
            run()
    finally:
        set_hypothesis_home_dir(home)
