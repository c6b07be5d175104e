"""Writes example.csv: a simulated screening experiment in which 2 of 8 factors matter.

Every combination of low (−1) and high (+1) is run twice, and 12 runs are lost, so the design is incoherent
but not orthogonal. y = 3·temperature − 2·catalyst + Gaussian noise with σ = 1.
"""

import random
from itertools import product
from pathlib import Path

RUNS = 500
EFFECTS = {
    "temperature": 3,
    "pressure": 0,
    "catalyst": -2,
    "stirring": 0,
    "solvent": 0,
    "acidity": 0,
    "time": 0,
    "supplier": 0,
}


def example() -> str:
    rng = random.Random(0)
    lines = [",".join([*EFFECTS, "y"])]
    planned = 2 * list(product((-1, 1), repeat=len(EFFECTS)))
    for levels in sorted(planned, key=lambda _: rng.random())[:RUNS]:
        signal = sum(level * effect for level, effect in zip(levels, EFFECTS.values(), strict=True))
        lines.append(",".join([*map(str, levels), f"{signal + rng.gauss(0, 1):.2f}"]))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("example.csv").write_text(example(), newline="\n")
