"""How `certify design` scales with a table's length, through the CLI."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measuring import Cost, cost, draw, duration, table, verdict

SHORT, LONG, COLUMNS = 2_000, 20_000, 200
FORMATS = {"4 decimals": "%.4f", "17 digits": "%.17g"}
MOST_GROWTH = 12


def rows(rng: np.random.Generator, path: Path) -> Iterator[tuple[str, ...]]:
    def measure(n: int, form: str) -> Cost:
        np.savetxt(path, draw(rng, "Gaussian", n, COLUMNS), fmt=form, delimiter=",")
        return cost("-m", "certify", "design", path, "--standardize", "--jobs", 1, "--json")

    def growth(ratio: float) -> tuple[str, str, str]:
        return f"{ratio:.1f}×", f"at most {MOST_GROWTH}×", verdict(ratio <= MOST_GROWTH)

    measure(300, "%.4f")  # compiles the kernels
    for name, form in FORMATS.items():
        (_, short_time, short_memory, _), (_, long_time, long_memory, _) = measure(SHORT, form), measure(LONG, form)
        yield f"{name}, CPU time", duration(short_time), duration(long_time), *growth(long_time / short_time)
        yield f"{name}, memory", f"{short_memory:.0f} MB", f"{long_memory:.0f} MB", *growth(long_memory / short_memory)


def section(seed: int) -> Iterator[str]:
    yield f"## Long tables\n\n`certify design --standardize` on a CSV file of {COLUMNS} columns.\n"
    header = ("cells", f"{SHORT:,} rows", f"{LONG:,} rows", "growth", "target", "result")
    with tempfile.TemporaryDirectory() as folder:
        yield from table(header, rows(np.random.default_rng(seed), Path(folder, "table.csv")))
