"""The numeric checkers as tasks. A task is plain data, so any worker can run it and the seed alone fixes its result."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import click

import certify
from certify import trials
from certify.audit.findings import Outcome
from certify.audit.records import ClaimRecord
from certify.audit.searching import constant_of, heading
from certify.files import Kind, write
from certify.kernel.certificates import statement_of
from certify.kernel.errors import InputError
from certify.workers import Workers

UNPROVED_EFFORT = 16
DEEP_EFFORT = 140  # the trials have a fixed part, so this is what gives a hundred times the examples and draws


@dataclass(frozen=True)
class Evidence:
    """What a numeric checker saw of one claim."""

    method: str  # "exact", "simulation" or "own checker"
    examples: int = 0  # non-trivial instances, or simulated draws
    enough: bool = False  # for the verdict `tested`
    slack: float | None = None  # the least ratio of the bound to what it bounds
    against: str = ""  # in words, what contradicts the claim
    witness: dict[str, Any] | None = None
    failure: str = "refuted"  # what the witness would show
    false_alarm: float = 0.0
    reason: str = ""  # why there are too few examples
    mistake: str = ""  # in the module's own checker or instances
    figures: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """Statements that share their instances and solves."""

    method: str
    statements: tuple[dict[str, Any], ...]
    instances: trials.Instances | None
    seed: int
    effort: int


def run(task: Task) -> list[Evidence]:
    arguments = list(map(statement_of, task.statements)), task.instances, task.seed, task.effort
    try:
        if task.method == "exact":
            return list(map(_of_trial, trials.try_exactly(*arguments)))
        return list(map(_of_simulation, trials.simulate(*arguments)))
    except Exception as error:  # the trials are untrusted, and a fault in one must not hide the other results
        if task.instances and type(error) is InputError:
            return [Evidence(task.method, mistake=f"its Instances cannot be used: {error}")] * len(task.statements)
        return [Evidence(task.method, reason=f"the checker stopped with {error!r}")] * len(task.statements)


def _of_trial(trial: trials.Trial) -> Evidence:
    return Evidence(
        "exact",
        trial.examples,
        trial.tested,
        1 / trial.tightest if trial.tightest and trial.tightest > 0 else None,
        f"it fails at {json.dumps(trial.witness['values'])}" if trial.witness else "",
        trial.witness,
        trial.failure or "refuted",
        reason=trial.reason or "",
    )


def _of_simulation(simulation: trials.Simulation) -> Evidence:
    return Evidence(
        "simulation",
        simulation.draws,
        simulation.tested,
        simulation.slack,
        f"simulation gives {simulation.alarm}" if simulation.alarm else "",
        false_alarm=simulation.false_alarm,
        reason=simulation.reason or "",
        figures={"laws": ", ".join(dict.fromkeys(s.law for s in simulation.scenarios))} if simulation.draws else {},
    )


def run_own_checker(claim: ClaimRecord, seed: int, effort: int, journal: Journal | None = None) -> Evidence:
    """It runs in this process, since other workers may not have the module."""
    key = claim.id, seed, effort, Path(claim.place.file).read_bytes()
    if journal and (kept := journal.read(key)):
        return kept[0]
    try:
        with redirect_stdout(sys.stderr):
            outcome = claim.checker(seed, effort) if claim.checker else Outcome(True, 0)
        evidence = Evidence(
            "own checker",
            int(outcome.examples),
            bool(outcome.held) and outcome.examples >= trials.ENOUGH_EXAMPLES,
            against="" if outcome.held else "its own checker fails",
            witness=outcome.witness.record() if outcome.witness else None,
            figures={name: str(figure) for name, figure in outcome.figures.items()},
        )
    except Exception as error:  # a module's own code
        return Evidence("own checker", mistake=f"its checker raised {error!r}")
    if journal:
        journal.write(key, [evidence])
    return evidence


def run_all(
    tasks: Sequence[Task], workers: Workers, journal: Journal | None = None
) -> Iterator[tuple[int, list[Evidence]]]:
    """(index of the task, its evidence) as tasks finish. The journal supplies those that an earlier run finished."""
    pending = []
    for index, task in enumerate(tasks):
        if journal and (kept := journal.read(task)) is not None:
            yield index, kept
        else:
            pending.append(index)
    for at, evidence in workers.run(run, [tasks[index] for index in pending]):
        if journal:
            journal.write(tasks[pending[at]], evidence)
        yield pending[at], evidence


class Journal:
    """The finished tasks of a deep run, kept until the whole run is done."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(click.get_app_dir("certify")) / "deep"
        self.resumed = 0
        self._used: list[Path] = []

    def _path(self, task: object) -> Path:
        self._used.append(self.folder / f"{sha256(f'{_code_digest()}{task!r}'.encode()).hexdigest()[:32]}.json")
        return self._used[-1]

    def read(self, task: object) -> list[Evidence] | None:
        try:
            kept = [Evidence(**fields) for fields in json.loads(self._path(task).read_bytes())]
        except (OSError, ValueError, TypeError):
            return None
        self.resumed += 1
        return kept

    def write(self, task: object, evidence: list[Evidence]) -> None:
        text = json.dumps(list(map(asdict, evidence)))
        write(self._path(task), text, Kind("a finished task", opening=""), make_folder=True)

    def clear(self) -> None:
        for path in self._used:
            path.unlink(missing_ok=True)


@cache
def _code_digest() -> str:
    """Work done by other code is not resumed."""
    files = sorted(Path(certify.__file__).parent.rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def evaluate_claim(claim: ClaimRecord, values: Mapping[str, object]) -> trials.Evaluation:
    """A `<~` is evaluated with the constant that the module declares, or else with the one that is proved."""
    constant = constant_of(claim)
    if claim.statement.hides_constant and constant is None:
        from certify.audit.certifier import Certifier
        from certify.audit.suite import Suites

        if (constant := Certifier(Suites()).settle(claim).constant) is None:
            raise InputError(f"{claim.id} has no constant to put behind <~; give one as `constant=` in its module")
    return trials.evaluate_at(statement_of(heading(claim.statement, constant)), values)
