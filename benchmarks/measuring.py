"""What the benchmarks share: inputs, clocks and Markdown tables."""

import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

DESIGNS = ("Gaussian", "Rademacher", "AR(0.7)")
SPARSITY = 5


def draw(rng: np.random.Generator, design: str, n: int, d: int) -> Any:
    X = rng.choice([-1.0, 1.0], (n, d)) if design == "Rademacher" else rng.standard_normal((n, d))
    if design == "AR(0.7)":
        for j in range(1, d):
            X[:, j] = 0.7 * X[:, j - 1] + math.sqrt(1 - 0.7**2) * X[:, j]
    return X


def draw_model(rng: np.random.Generator, design: str, n: int, d: int, draws: int) -> tuple[Any, Any]:
    """A design with columns of norm √n, and responses with a sparse signal and unit Gaussian noise."""
    X = draw(rng, design, n, d)
    X *= math.sqrt(n) / np.linalg.norm(X, axis=0)
    support = rng.choice(d, min(SPARSITY, d // 2), replace=False)
    signal = X[:, support] @ (rng.choice([-1, 1], len(support)) * rng.uniform(1, 2, len(support)))
    return X, signal[:, None] + rng.standard_normal((n, draws))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """CPU seconds for one call, repeated until the clock's resolution does not matter."""
    start, calls = time.process_time(), 0
    while True:
        result, calls = work(), calls + 1
        if (spent := time.process_time() - start) > 0.05:
            return spent / calls, result


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def cost(*arguments: object) -> Cost:
    """Of a new Python process with these arguments. It must exit with 0."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("launch.py"), *command], capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    return Cost(*json.loads(figures), output)


def require(agreement: bool, peer: str) -> None:
    if not agreement:
        raise RuntimeError(f"certify and {peer} do not reach the same accuracy")


def figure(value: float) -> str:
    """Three digits, or the whole number."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    unit, name = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{figure(seconds / unit)} {name}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The lines of a Markdown table, each as soon as its row is measured."""
    yield f"| {' | '.join(header)} |"
    yield "|---" * len(header) + "|"
    for row in rows:
        yield f"| {' | '.join(map(str, row))} |"


class Row(NamedTuple):
    """One problem beside the peer. `peer_seconds` is None if the peer is not installed."""

    problem: str
    seconds: float
    peer_seconds: float | None
    target: float  # the least ratio


def beside(peer: str, rows: Iterable[Row], mean_target: float | None = None) -> Iterator[str]:
    def cells() -> Iterator[tuple[str, ...]]:
        ratios = []
        for problem, seconds, peer_seconds, target in rows:
            if peer_seconds is None:
                yield problem, duration(seconds), "not installed", "", f"{target:,}×", "not measured"
            else:
                ratios.append(peer_seconds / seconds)
                yield problem, duration(seconds), duration(peer_seconds), *_against(ratios[-1], target)
        if ratios and mean_target:
            yield "geometric mean", "", "", *_against(math.exp(np.log(ratios).mean()), mean_target)

    return table(("problem", "certify", peer, "ratio", "target", "result"), cells())


def _against(ratio: float, target: float) -> tuple[str, str, str]:
    return f"{figure(ratio)}×", f"{target:,}×", verdict(ratio >= target)
