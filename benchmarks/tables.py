"""How `certify design` scales with a table's length, in CPU seconds and peak memory, through the CLI.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/tables.py [--seed N]

A table ten times as long may take at most 12 times as much of each. The row's peer is the short table, and its
`target` the least allowed ratio of the peer's figure to ours.
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from solvers import Row

SHORT, LONG, COLUMNS = 2_000, 20_000, 200
FORMATS = {"4 decimals": "%.4f", "17 digits": "%.17g"}


def cost(path: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one run."""
    command = [sys.executable, "-m", "certify", "design", str(path), "--standardize", "--jobs", "1", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"certify design exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def costs(seed: int | None) -> Iterator[tuple[str, tuple[float, float], tuple[float, float]]]:
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")

        def measure(n: int, form: str) -> tuple[float, float]:
            np.savetxt(path, rng.standard_normal((n, COLUMNS)), fmt=form, delimiter=",")
            return cost(path)

        measure(300, "%.4f")  # compiles the kernels
        for name, form in FORMATS.items():
            yield name, measure(SHORT, form), measure(LONG, form)


def rows(seed: int | None = None) -> Iterator[Row]:
    for name, short, long in costs(seed):
        size = f"{LONG:,} × {COLUMNS}, {name}"
        yield Row("design from a file", size, long[0], f"{SHORT:,} rows", short[0], 1 / 12)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `certify design` on a short and a long table.")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    seed = parser.parse_args().seed
    print(f"seed {seed}")
    for name, short, long in costs(seed):
        print(
            f"{name:12}{short[0]:5.1f} s → {long[0]:5.1f} s ({long[0] / short[0]:.1f}×)  "
            f"{short[1]:5.0f} MB → {long[1]:5.0f} MB ({long[1] / short[1]:.1f}×)  target at most 12×",
            flush=True,
        )


if __name__ == "__main__":
    main()
