"""Simulating probabilistic claims under several noise laws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from certify.instances.building import Instance
from certify.instances.hints import Instances
from certify.instances.records import pinned_cases
from certify.instances.special_cases import SpecialCase, by_hypotheses
from certify.kernel.printing import show
from certify.kernel.statement import Statement
from certify.kernel.terms import Term
from certify.kernel.values import Undecided
from certify.theories.floats import Batch
from certify.trials.confidence import RISK
from certify.trials.experiments import Experiment, fixed_batch, is_harsh, scenario_of, testable
from certify.trials.judging import Reading
from certify.trials.results import ENOUGH_DRAWS, Scenario, Simulation

SETTINGS = 8  # at an effort of 1
CLOSER_LOOK = 16  # times the draws, where the estimates break a claim but their limits do not


def simulate(
    statements: Sequence[Statement], instances: Instances | None = None, seed: int = 0, effort: float = 1.0
) -> list[Simulation]:
    """Simulate probabilistic statements. `effort` multiplies the settings, and past 20 the draws in each."""
    results = {s: Simulation(reason="its <~ has no constant") for s in statements if s.hides_constant}
    for claims in by_hypotheses(s for s in statements if s not in results):
        logs = [Log(claim, testable(claim.conclusion)) for claim in claims]
        try:
            _run(Experiment(claims, instances or Instances(), seed % 2**32), logs, effort)
        except Undecided as error:
            for log in logs:
                log.obstacle = str(error)
        results |= {log.claim.statement: log.result() for log in logs}
    return [results[statement] for statement in statements]


@dataclass
class Log:
    """What one claim has met so far."""

    claim: SpecialCase
    formula: Term
    scenarios: list[Scenario] = field(default_factory=list)
    limits: int = 0
    looks: int = 2
    obstacle: str | None = None

    @property
    def alarm(self) -> Scenario | None:
        return next((scenario for scenario in self.scenarios if scenario.failed), None)

    def result(self) -> Simulation:
        slacks = [scenario.slack for scenario in self.scenarios if scenario.slack is not None]
        return Simulation(
            draws=sum(scenario.draws for scenario in self.scenarios),
            scenarios=tuple(self.scenarios),
            alarm=self.alarm,
            slack=min(slacks, default=None) if self.formula is self.claim.conclusion else None,
            false_alarm=min(1.0, self.limits * RISK),
            reason=None if self.scenarios else f"not simulated: {self.obstacle}",
        )


def _run(experiment: Experiment, logs: list[Log], effort: float) -> None:
    draws = round(ENOUGH_DRAWS * max(1.0, effort / 20))
    count = max(2, round(SETTINGS * effort * ENOUGH_DRAWS / draws))
    cases = pinned_cases(experiment.hint, [log.claim for log in logs], experiment.variables)
    laws = experiment.laws
    for log in logs:
        log.looks += count // 16
    for number in range(3 * count + len(cases)):
        wanting = [log for log in logs if not log.alarm and (number < count + len(cases) or not log.scenarios)]
        if not wanting:
            break
        case = cases[number - count] if count <= number < count + len(cases) else None
        if (instance := experiment.setting(number, case)) is None:
            unmet = experiment.builder.obstacle
            cause = show(unmet, logs[0].claim.statement.names) if unmet else "the limits of size"
            for log in logs:
                log.obstacle = log.obstacle or f"no generated setting meets {cause}"
            continue
        # The first setting is the smallest, and there as in an extreme case every law is cheap and telling.
        turn = (
            range(len(laws))
            if case or not number
            else [(number + number // 4 + k) % len(laws) for k in ((0,) if is_harsh(number) else (0, 1))]
        )
        for at in dict.fromkeys(turn):
            observe(experiment, wanting, instance, laws[at], draws, (number, at))


def observe(
    experiment: Experiment, logs: list[Log], instance: Instance, law: str, draws: int, key: tuple[int, ...]
) -> None:
    """Add one scenario to each log, or else the reason why there is none."""
    fixed = fixed_batch(instance)
    doubtful = []
    for log, reading, batch in _readings(experiment, logs, fixed, law, draws, key):
        log.scenarios.append(scenario_of(reading, batch, law, draws, _own(log, instance.values)))
        if log.looks and _doubtful(reading):
            log.looks -= 1
            doubtful.append(log)
    for log, reading, batch in _readings(experiment, doubtful, fixed, law, CLOSER_LOOK * draws, (*key, 1)):
        log.scenarios[-1] = scenario_of(reading, batch, law, CLOSER_LOOK * draws, _own(log, instance.values))


def _own(log: Log, values: Mapping[Term, Any]) -> dict[Term, Any]:
    return {var: values[var] for var in log.claim.variables if var in values}


def _doubtful(reading: Reading) -> bool:
    """Whether the estimates break the claim by enough for narrower limits to show it."""
    left, right = reading.left, reading.right
    room = (left.value - left.lower) + (right.upper - right.value)
    return not reading.failed and left.value - right.value > 0.35 * room + 1e-9


def _readings(
    experiment: Experiment, logs: list[Log], fixed: Batch, law: str, draws: int, key: tuple[int, ...]
) -> list[tuple[Log, Reading, Batch]]:
    found = []
    judge = None
    for log in [log for log in logs if not log.alarm]:
        try:
            judge = judge or experiment.judge(fixed, law, draws, key)
            found.append((log, judge.reading(log.formula), judge.batch))
        except Undecided as error:
            for unlucky in [log] if judge else logs:
                unlucky.obstacle = str(error)
            if not judge:
                break
    for log, _, _ in found:
        # The claims share their limits, so the shares add up to a bound for the run.
        log.limits += -(-(judge.limits if judge else 0) // len(found))
    return found
