"""The restricted eigenvalue to a 1% gap, search and exact check. Both sides start from their Gram matrix."""

import math
import time
from collections.abc import Iterable, Iterator
from typing import Any

import cvxpy as cp
import numpy as np
from flint import fmpq
from measuring import DESIGNS, Row, beside, draw, duration, require, table, timed, verdict

from certify.estimators.restricted.bounds import Bounds
from certify.estimators.restricted.enclose import Search
from certify.kernel.meter import Budget
from certify.kernel.spectrum.gram import Gram
from certify.tables.loading import load_table
from certify.tables.table import dataset
from certify.workers import Workers

GAP = fmpq(1, 100)
RATIOS = {(100, 20, 2): 150, (200, 50, 3): 3000, (500, 200, 2): 3000, (100, 200, 2): 1000}
LARGE, SECONDS = ((500, 200, 3), (200, 50, 5), (500, 1000, 2)), 60
SAMPLE = 20


def ours(X: Any, k: int) -> tuple[float, Bounds]:
    gram = Gram(dataset(load_table(X).predictors, "gram" if len(X) >= len(X[0]) else "columns"), Budget())

    def enclose() -> Bounds:
        bounds, search = Bounds(gram, k, False, fmpq(0)), Search(gram, k, GAP, Workers(jobs=1))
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
        require(value >= lower - 1e-7, "cvxpy")
    return sum(times[1:]) / SAMPLE * math.comb(d, k) * 2 ** (k - 1)  # the first solve compiles the problem


def problems(rng: np.random.Generator, sizes: Iterable[tuple[int, int, int]]) -> Iterator[tuple[str, Any, int]]:
    ours(draw(rng, "Gaussian", 30, 30), 2)  # compiles the kernels
    for n, d, k in sizes:
        for design in DESIGNS:
            yield f"({n}, {d}, {k}) {design}", draw(rng, design, n, d), k


def rows(rng: np.random.Generator) -> Iterator[Row]:
    for name, X, k in problems(rng, RATIOS):
        seconds, bounds = ours(X, k)
        yield Row(name, seconds, peer(rng, X, k, float(bounds.lower)), RATIOS[*X.shape, k])


def section(seed: int) -> Iterator[str]:
    yield (
        "## The restricted eigenvalue\n\nSearch and exact check to a 1% gap, at sizes (n, d, k). cvxpy and Clarabel "
        "solve one program for each support and sign, which gives only an uncertified compatibility constant; "
        f"their time is extrapolated from {SAMPLE} programs.\n"
    )
    yield from beside("cvxpy", rows(np.random.default_rng(seed)))


def large_section(seed: int) -> Iterator[str]:
    yield "## The restricted eigenvalue where no peer finishes\n"
    times = ((name, ours(X, k)[0]) for name, X, k in problems(np.random.default_rng(seed), LARGE))
    cells = ((name, duration(seconds), f"{SECONDS} s", verdict(seconds <= SECONDS)) for name, seconds in times)
    yield from table(("problem", "certify", "target", "result"), cells)
