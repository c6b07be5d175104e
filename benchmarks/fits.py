"""A certified Lasso beside scikit-learn's uncertified one, from arrays and from files."""

import math
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measuring import cost, draw_model, duration, figure, require, table, timed, verdict

import certify

SHAPES = ((10_000, 100), (100_000, 20), (200, 5_000), (500, 20_000))
LARGEST = ((1_000, 50_000), (1_000_000, 50))
FORMATS = {"4 decimals": "%.4f", "17 digits": "%.17g"}
FROM_ARRAYS, FROM_FILES, MOST_MEGABYTES = 100, 5, 4_000


def level(n: int, d: int) -> float:
    return round(math.sqrt(2 * math.log(d) / n), 4)


def beside(ours: Callable[[], Any], theirs: Callable[[], Any], most: int) -> tuple[str, ...]:
    (seconds, fit), (peer_seconds, model) = (
        min(timed(work), timed(work), key=lambda run: run[0]) for work in (ours, theirs)
    )
    require(fit.optimal and np.allclose(np.array(fit.coefficients, float), model.coef_, atol=1e-7), "scikit-learn")
    ratio = seconds / peer_seconds
    return duration(seconds), duration(peer_seconds), f"{figure(ratio)}×", f"{most}×", verdict(ratio <= most)


def rows(rng: np.random.Generator, path: Path) -> Iterator[tuple[str, ...]]:
    import pandas as pd
    from sklearn.linear_model import Lasso

    def from_file(model: Any) -> Any:
        values = pd.read_csv(path, header=None).to_numpy()
        return model.fit(values[:, 1:], values[:, 0])

    for n, d in SHAPES:
        (X, Y), size, model = draw_model(rng, "Gaussian", n, d, 1), f"{n:,} × {d:,}", Lasso(level(n, d), tol=1e-10)
        fit = partial(certify.fit, lasso=level(n, d), intercept=True, timeout=1000)
        yield size, "doubles", *beside(partial(fit, X, Y[:, 0]), partial(model.fit, X, Y[:, 0]), FROM_ARRAYS)
        for name, form in FORMATS.items():
            np.savetxt(path, np.c_[Y, X], fmt=form, delimiter=",")
            yield size, f"CSV, {name}", *beside(partial(fit, path, "x1"), partial(from_file, model), FROM_FILES)


def section(seed: int) -> Iterator[str]:
    yield "## A certified Lasso\n"
    yield "With an intercept, beside scikit-learn's uncertified fit at `tol=1e-10`, which reads files by pandas.\n"
    header = ("table", "from", "certify", "scikit-learn", "ratio", "at most", "result")
    with tempfile.TemporaryDirectory() as folder:
        yield from table(header, rows(np.random.default_rng(seed), Path(folder, "table.csv")))


def largest_section(seed: int) -> Iterator[str]:
    def row(n: int, d: int) -> tuple[str, ...]:
        code = (
            f"import numpy, certify; X = numpy.random.default_rng({seed}).standard_normal(({n}, {d + 1}))\n"
            f"fit = certify.fit(X[:, 1:], X[:, :6].sum(axis=1), lasso={level(n, d)}, intercept=True, timeout=1000)\n"
            "assert fit.optimal"
        )
        spent = cost("-c", code)
        return (
            f"{n:,} × {d:,}",
            duration(spent.cpu_seconds),
            f"{spent.megabytes:,.0f} MB",
            verdict(spent.megabytes <= MOST_MEGABYTES),
        )

    yield "## The largest Lasso\n\nFrom doubles, for the whole process with its array.\n"
    yield from table(("table", "CPU time", "memory", "within 4 GB"), (row(*shape) for shape in LARGEST))
