"""The restricted eigenvalue to a 1% gap, search and exact check, beside cvxpy. CPU seconds on one thread.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/restricted_eigenvalue.py [--seed N] [--small]

Both sides start from their Gram matrix. cvxpy solves one parametrised program for each support and sign, which
gives only an uncertified compatibility constant; it is timed on a sample, and extrapolated. In a row with no
peer, `target` is a number of seconds.
"""

import argparse
import math
import secrets
import time
from collections.abc import Iterator
from typing import Any

import cvxpy as cp
import numpy as np
from flint import fmpq
from solvers import DESIGNS, Row, timed

from certify.data.design import matrix_record
from certify.data.table_input import load_table
from certify.estimators.restricted.bounds import Bounds
from certify.estimators.restricted.enclose import Search
from certify.estimators.restricted.numbers import Clock
from certify.kernel.spectrum.fields import Work
from certify.kernel.spectrum.gram import Gram
from certify.workers import Workers

GAP = fmpq(1, 100)
RATIOS = {(100, 20, 2): 150, (200, 50, 3): 3000, (500, 200, 2): 3000, (100, 200, 2): 1000}
SECONDS = {(500, 200, 3): 60, (200, 50, 5): 60, (500, 1000, 2): 60}
SAMPLE = 20


def draw(rng: np.random.Generator, design: str, n: int, d: int) -> Any:
    X = rng.standard_normal((n, d))
    if design == "AR(0.7)":
        for j in range(1, d):
            X[:, j] = 0.7 * X[:, j - 1] + math.sqrt(1 - 0.7**2) * X[:, j]
    return np.sign(X) if design == "Rademacher" else X


def ours(X: Any, k: int) -> tuple[float, Bounds]:
    gram = Gram(matrix_record(load_table(X)), Work())

    def enclose() -> Bounds:
        bounds, search = Bounds(gram, k, False, fmpq(0)), Search(gram, k, GAP, Clock(), Workers(jobs=1))
        search.lower_the_upper(bounds)
        search.raise_the_lower(bounds)  # the kernel checks each proof before it counts
        return bounds

    seconds, bounds = timed(enclose)
    if not bounds.is_within(GAP):
        raise RuntimeError("the enclosure did not reach its gap")
    return seconds, bounds


def peer(rng: np.random.Generator, X: Any, k: int, lower: float) -> float:
    n, d = X.shape
    t, signs, outside = cp.Variable(d), cp.Parameter(d), cp.Parameter(d, nonneg=True)
    problem = cp.Problem(
        cp.Minimize(k * cp.quad_form(t, cp.psd_wrap(X.T @ X / n))),
        [signs @ t == 1, cp.multiply(signs, t) >= 0, outside @ cp.abs(t) <= 3],
    )
    times = []
    for _ in range(SAMPLE + 1):
        pattern = rng.permutation(np.r_[rng.choice([-1.0, 1.0], k), np.zeros(d - k)])
        signs.value, outside.value = pattern, 1 - np.abs(pattern)
        start = time.process_time()
        value = problem.solve(solver=cp.CLARABEL)
        times.append(time.process_time() - start)
        if value < lower - 1e-7:
            raise RuntimeError("cvxpy found a value below the certified lower bound")
    return sum(times[1:]) / SAMPLE * math.comb(d, k) * 2 ** (k - 1)  # the first solve compiles the problem


def rows(seed: int | None = None, large: bool = True) -> Iterator[Row]:
    rng = np.random.default_rng(seed)
    ours(draw(rng, "Gaussian", 30, 30), 2)  # compiles the kernels
    for (n, d, k), target in (RATIOS | SECONDS if large else RATIOS).items():
        for design in DESIGNS:
            X = draw(rng, design, n, d)
            seconds, bounds = ours(X, k)
            against = ("cvxpy", peer(rng, X, k, float(bounds.lower))) if (n, d, k) in RATIOS else ("", None)
            yield Row("Restricted eigenvalue", f"({n}, {d}, {k}) {design}", seconds, *against, target)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the restricted eigenvalue beside cvxpy.")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--small", action="store_true", help="only the sizes that have a peer")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    for row in rows(options.seed, large=not options.small):
        verdict = f"(target {row.target} s)"
        if row.peer_seconds is not None:
            verdict = f"{row.peer_seconds / row.ours_seconds:8,.0f}× {row.peer} (target {row.target:,}×)"
        print(f"{row.size:28}{row.ours_seconds:9.4f} s {verdict}", flush=True)


if __name__ == "__main__":
    main()
