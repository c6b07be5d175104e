"""What the trials report. These are evidence and never verdicts: a witness still has to pass the kernel."""

from dataclasses import dataclass, field
from typing import Any

ENOUGH_EXAMPLES = 50
ENOUGH_DRAWS = 2000
FALSE_ALARM_RATE = 1e-3  # of a whole run with at most MAX_COMPARISONS confidence limits
MAX_COMPARISONS = 1_000_000


@dataclass(frozen=True)
class Trial:
    """A deterministic claim on generated instances, each decided exactly."""

    examples: int = 0  # distinct and non-trivial; the hypotheses and the claim held on each
    tightest: float | None = None  # the largest ratio of an inequality's smaller side to its larger one
    witness: dict[str, Any] | None = None  # shrunk, and accepted by the kernel's witness check
    failure: str | None = None  # what the witness shows: "refuted" or "ill-formed"
    instance: dict[str, Any] | None = None  # one small non-trivial example
    reason: str | None = None  # why there are too few examples

    @property
    def tested(self) -> bool:
        return self.witness is None and self.examples >= ENOUGH_EXAMPLES


@dataclass(frozen=True)
class Estimate:
    """A number with its confidence limits."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Scenario:
    """One setting of the fixed variables and one noise law, with the tightest comparison `left <= right` in it."""

    law: str
    values: dict[str, str]  # in the notation
    draws: int
    left: Estimate
    right: Estimate
    slack: float | None  # the bound over the simulated quantile or mean; below 1 where it is exceeded
    failed: bool  # the limits exclude the claim

    def __str__(self) -> str:
        scalars = ", ".join(f"{name} = {text}" for name, text in self.values.items() if text[0] not in "[{(")
        return f"{self.left.value:.4g} against {self.right.value:.4g} under {self.law} noise, {scalars}"


@dataclass(frozen=True)
class Simulation:
    """A probabilistic claim under simulated noise."""

    draws: int = 0  # over all scenarios
    scenarios: tuple[Scenario, ...] = ()
    alarm: Scenario | None = None  # a scenario that contradicts the claim beyond its confidence limits
    slack: float | None = None  # the least over the scenarios
    false_alarm: float = 0.0  # added up over a run, a bound on the chance that any true claim raises an alarm
    reason: str | None = None  # why it was not run

    @property
    def tested(self) -> bool:
        return self.alarm is None and self.draws >= ENOUGH_DRAWS


@dataclass(frozen=True)
class Curve:
    """A bound beside the simulated error as one variable moves. Every tuple has one entry for each x."""

    variable: str
    x: tuple[float, ...]
    bound: tuple[float, ...]
    simulated: dict[str, tuple[float, ...]]  # by noise law
    measure: str  # "mean", "quantile" or "probability"
    fixed: dict[str, str] = field(default_factory=dict)  # the other scalars


@dataclass(frozen=True)
class Evaluation:
    """A claim at a user's values. None means undecided."""

    hypotheses_held: bool | None
    held: bool | None
    left: float | None = None  # of the claim's tightest comparison, read as `left <= right`
    right: float | None = None
    unmet: tuple[str, ...] = ()  # the hypotheses that fail, as written
    values: dict[str, str] = field(default_factory=dict)  # those given and those computed, in the notation
    draws: int = 0  # 0 unless it was simulated


@dataclass(frozen=True)
class ConeTrial:
    """The least of |X theta|^2 / (n |theta_S|^2) over the cone, on generated designs."""

    examples: int = 0  # on which the rounded dual proved the claim for all theta off S
    smallest: str | None = None  # the least exact ratio of a rounded primal
    lower: str | None = None  # the least exact bound of a rounded dual
    witness: dict[str, Any] | None = None
    reason: str | None = None

    @property
    def tested(self) -> bool:
        return self.witness is None and self.examples >= ENOUGH_EXAMPLES
