"""Each command as users call it: through the CLI and from Python, on a usual input and on ten times as much."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from measuring import cost, draw_model, duration, table, verdict

from certify.verification import STORED

# Rows and columns, usual and ten times. A subset search is exponential in the columns, so it only gains rows.
SHAPES, SELECTION_SHAPES = ((500, 20), (5_000, 200)), ((500, 20), (5_000, 20))
FITS = {"least_squares": True, "lasso": "0.05", "l1_ball": "5", "subset": "3", "bic": "0.1"}
FEW_RESULTS = ("theorem_07", "theorem_14", "theorem_19")
_FROM_PYTHON = """
import time
{setup}
start = time.perf_counter()
succeeded = {call}
print(time.perf_counter() - start)
raise SystemExit(0 if succeeded else "the call did not give the result that is to be timed")
"""


class Job(NamedTuple):
    name: str
    input: str
    arguments: tuple[object, ...]
    setup: str = ""  # imports, and a first call on another input, which loads what is imported lazily
    call: str = ""  # an expression that is true if the work was done in full
    budget: float | None = None  # seconds through the CLI


def measure(job: Job) -> tuple[str, ...]:
    cli = cost("-m", "certify", *job.arguments)
    from_python = "", ""
    if job.call:
        python = cost("-c", _FROM_PYTHON.format(setup=job.setup, call=job.call))
        from_python = duration(float(python.output.split()[-1])), f"{python.megabytes:.0f} MB"
    budget = (f"{job.budget:g} s", verdict(cli.seconds <= job.budget)) if job.budget else ("", "")
    figures = duration(cli.seconds), duration(cli.cpu_seconds), f"{cli.megabytes:.0f} MB"
    return f"`{job.name}`", job.input, *figures, *from_python, *budget


def _table(jobs: Iterable[Job]) -> Iterator[str]:
    header = ("command", "input", "CLI", "its CPU time", "its memory", "Python", "its memory", "budget", "result")
    return table(header, map(measure, jobs))


def verify_jobs() -> Iterator[Job]:
    files = sorted(STORED[-1].glob("*.json"), key=lambda file: file.stat().st_size)
    median = str(files[len(files) // 2])
    setup = "from pathlib import Path\nfrom certify.verification import verify"
    for name, paths, budget in (("the median stored file", [median], None), ("every stored file", [], 5)):
        call = f"not any(one.failure for one in verify(list(map(Path, {paths!r}))))"
        yield Job("verify", name, ("verify", *paths), setup, call, budget)


def check_jobs(rng: np.random.Generator, folder: Path) -> Iterator[Job]:
    def claim() -> str:
        a, b, c = rng.integers(2, 100, 3)
        return f"{2 * a * b}*x*y + log(1 + {c}*z^2) <= {a * a}*x^2 + {b * b}*y^2 + {c}*z^2"

    setup = f"import certify\ncertify.check({claim()!r})"
    one, ten, path = [claim()], [claim() for _ in range(10)], folder / "claims.jsonl"
    path.write_text("".join(json.dumps({"id": str(i), "claim": text}) + "\n" for i, text in enumerate(ten)))
    call = "all(certify.check(claim).verdict == 'proved' for claim in {!r})".format
    yield Job("check", "one claim", ("check", *one), setup, call(one), 1)
    yield Job("check", "ten claims", ("check", "--from", path), setup, call(ten))


def table_jobs(rng: np.random.Generator, folder: Path) -> Iterator[Job]:
    def write(n: int, d: int) -> str:
        path, header = str(folder / f"{n}x{d}.csv"), ",".join([*(f"x{j}" for j in range(d)), "y"])
        values = np.hstack(draw_model(rng, "AR(0.7)", n, d, 1))
        np.savetxt(path, values, fmt="%.4f", delimiter=",", header=header, comments="")
        return path

    def jobs(command: str, options: dict[str, object], shapes: Iterable[tuple[int, int]], done: str) -> Iterator[Job]:
        flags = [f"--{key.replace('_', '-')}" + f"={value}" * (value is not True) for key, value in options.items()]
        call = f"certify.{command}({{!r}}, 'y', **options)".format
        setup = f"import certify\noptions = {options!r}\n{call(first)}"
        cost("-c", setup)  # compiles the kernels
        for n, d in shapes:
            arguments = command, paths[n, d], "--response=y", *flags
            yield Job(f"{command} {flags[0]}", f"{n:,} × {d}", arguments, setup, call(paths[n, d]) + done)

    first, paths = write(100, 16), {shape: write(*shape) for shape in sorted({*SHAPES, *SELECTION_SHAPES})}
    options = {"k": 2, "sigma": 1, "standardize": True}
    yield from jobs("design", options, SHAPES, ".restricted_eigenvalue.shortfall is None")
    for estimator, parameter in FITS.items():
        shapes = SELECTION_SHAPES if estimator in ("subset", "bic") else SHAPES
        yield from jobs("fit", {estimator: parameter, "intercept": True}, shapes, ".optimal")


def section(seed: int) -> Iterator[str]:
    yield (
        "## Commands\n\nElapsed time with the default `--jobs`, and the peak memory of the largest process. "
        "The CLI's time includes starting Python; Python's is for one call, once the imports are done.\n"
    )
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        usage = Job("--help", "", ("--help",), budget=0.3)
        yield from _table([usage, *verify_jobs(), *check_jobs(rng, folder), *table_jobs(rng, folder)])


def report_jobs(seed: int) -> Iterator[Job]:
    setup = (
        "from certify.audit.runner import Run, audit\nfrom certify.audit.suite import select\n"
        "from certify.workers import Workers\n"
        "def report(targets):\n"
        "    with Workers() as workers:\n"
        f"        return audit(select(targets, widen='result'), Run({seed}, False, workers)).exit_code == 0"
    )
    arguments = "report", "--seed", seed
    yield Job("report", "the notes, first run", arguments, budget=120)
    yield Job("report", "the notes", arguments, setup, "report(())", 40)
    yield Job("report", f"{len(FEW_RESULTS)} results", (*arguments, *FEW_RESULTS), setup, f"report({FEW_RESULTS!r})")


def report_section(seed: int) -> Iterator[str]:
    yield "## The report\n\nMeasured like the other commands. The first run starts with no compiled kernels.\n"
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        yield from _table(report_jobs(seed))
