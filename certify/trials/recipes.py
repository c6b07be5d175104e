"""Running a function on the recipes that Hypothesis generates and steers."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, given, settings, target
from hypothesis import seed as seeded
from hypothesis import strategies as st

from certify.instances.drawing import Recipe

_BITS = 17


def _recipe(bits: tuple[bool, ...], seed: int) -> Recipe:
    def number(start: int, stop: int) -> int:
        return sum(bit << at for at, bit in enumerate(bits[start:stop]))

    extreme = number(12, 15) == 7
    return Recipe(
        seed=hash((seed, number(0, _BITS))) % 2**48,
        sizes=(number(0, 3), number(3, 6)),
        design=number(6, 9),
        signal=number(9, 12),
        edge=1.0 if extreme else (0.5, 1.0, 0.0, 1.0)[number(12, 14)],
        extreme=extreme,
        order=int(number(14, 17) == 6),
    )


def stark_recipes(count: int, seed: int) -> list[Recipe]:
    """Recipes for the worst designs, with every hypothesis on its boundary."""
    rng = Random(seed)
    recipes = [_recipe(tuple(rng.random() < 0.5 for _ in range(_BITS)), seed) for _ in range(count)]
    return [replace(recipe, edge=1.0, extreme=True, order=0) for recipe in recipes]


def explore(attempt: Callable[[Recipe], Mapping[str, float]], examples: int, seed: int) -> None:
    """Call `attempt` on about so many recipes, steered towards large values of the scores that it returns."""

    # Only Booleans are drawn. For other types Hypothesis mixes in constants from whichever modules happen to be
    # loaded, and caches them in the working directory, so a run would not depend on its seed alone.
    @seeded(seed)
    @settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.target),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(st.tuples(*[st.booleans()] * _BITS))
    def run(bits: tuple[bool, ...]) -> None:
        for label, score in attempt(_recipe(bits, seed)).items():
            target(score, label=label)

    run()
