"""Trying deterministic claims on generated instances, each decided by the kernel's evaluator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from math import inf
from random import Random
from typing import Any

from certify.instances.building import WORK, Builder
from certify.instances.drawing import Instance, Recipe
from certify.instances.hints import Instances
from certify.instances.plan import Plan
from certify.instances.records import read_values, record_of, written
from certify.instances.special_cases import Problem, is_open, problem_of, variables_of
from certify.instances.tightness import NO_VALUE, holds, tightest
from certify.kernel.definedness import meaning
from certify.kernel.errors import InputError, Rejected, TooLarge
from certify.kernel.printing import show
from certify.kernel.statement import Statement
from certify.kernel.terms import FALSE, TRUE, Term, negate
from certify.kernel.values import Undecided, entries
from certify.kernel.witnesses import read_witness
from certify.trials.nudges import nudged, simpler
from certify.trials.recipes import explore, stark_recipes
from certify.trials.results import ENOUGH_EXAMPLES, Record, Trial

EXAMPLES, STARK, CLIMBS, SHRINKS = 36, 8, 6, 200  # for each set of hypotheses, at an effort of 1
_ROUNDS, _PATIENCE = 8, 12
Peak = tuple[float, Instance]  # with its strain


def try_exactly(
    statements: Sequence[Statement], instances: Instances | None = None, seed: int = 0, effort: float = 1.0
) -> list[Trial]:
    """Try deterministic statements on generated instances. `effort` multiplies their number."""
    results: dict[int, Trial] = {}
    groups: dict[frozenset[Term], dict[int, Tally]] = {}
    for at, statement in enumerate(statements):
        if statement.conclusion.probabilistic:
            results[at] = Trial(reason="it speaks of probability, so it is simulated")
        elif statement.hides_constant:
            results[at] = Trial(reason="its <~ has no constant")
        else:
            problem = problem_of(statement)
            groups.setdefault(frozenset(problem.hypotheses), {})[at] = Tally(problem)
    for group in groups.values():
        session = Session(list(group.values()), instances or Instances(), seed)
        session.run(effort)
        results |= {at: session.result(tally) for at, tally in group.items()}
    return [results[at] for at in range(len(statements))]


@dataclass(eq=False)
class Tally:
    """What one claim has met so far."""

    problem: Problem
    seen: set[tuple[str, ...]] = field(default_factory=set)
    undecided: int = 0
    exhausted: bool = False  # further instances were nearly all old ones
    obstacle: str | None = None
    tightest: float | None = None
    example: Instance | None = None
    peaks: list[Peak] = field(default_factory=list)  # the nearest to failing
    failing: Instance | None = None

    @cached_property
    def goal(self) -> Term:
        return meaning(self.problem.conclusion)

    @cached_property
    def patience(self) -> int:
        return 3 if is_open(self.problem.conclusion) else _PATIENCE

    @property
    def active(self) -> bool:
        return self.failing is None and (self.undecided < self.patience or len(self.seen) > self.undecided // 4)

    def verdict(self, instance: Instance) -> Term | None:
        """TRUE, FALSE or, if the evaluator cannot tell, None."""
        instance.evaluator.work[0] = WORK
        try:
            value = instance.evaluator.value(self.goal)
        except NO_VALUE as error:
            self.obstacle = f"the kernel cannot evaluate {error}"
            return None
        if value not in (TRUE, FALSE):
            self.obstacle = "the kernel's evaluator leaves it open"
        return value if value in (TRUE, FALSE) else None

    def observe(self, instance: Instance, texts: dict[Term, str]) -> float | None:
        """Judge the claim on an instance, and say how near it came to failing."""
        verdict = self.verdict(instance)
        if verdict is not TRUE:
            self.undecided += verdict is None
            self.failing = instance if verdict is FALSE else None
            return None
        sides = tightest(self.problem.conclusion, instance.evaluator)
        bounded = sides is not None and sides.op != "eq"
        if _trivial(self.problem.variables, instance.values) or (bounded and sides and sides.left == sides.right == 0):
            return None
        self.seen.add(tuple(texts[var] for var in self.problem.variables))
        self.example = self.example or instance
        if sides is None or not bounded:
            return None
        self.tightest = max(self.tightest or 0.0, min(1.0, sides.ratio or 0.0))
        return sides.strain


def _trivial(variables: Iterable[Term], values: dict[Term, Any]) -> bool:
    """Whether a matrix is zero, or all the vectors are."""
    zero: dict[str, list[bool]] = {"matrix": [], "vector": []}
    for var in variables:
        if var.sort.kind in zero:
            zero[var.sort.kind].append(all(cell == 0 for cell in entries(values[var])))
    return any(zero["matrix"]) or (bool(zero["vector"]) and all(zero["vector"]))


def builder_for(problems: Sequence[Problem], hint: Instances) -> Builder:
    """For problems with the same hypotheses."""
    variables = list(dict.fromkeys(var for problem in problems for var in problem.variables))
    return Builder(Plan(problems[0].hypotheses, variables), [problem.conclusion for problem in problems], hint)


def pinned_cases(hint: Instances, problems: Sequence[Problem], variables: Sequence[Term]) -> list[dict[Term, Any]]:
    """The hint's extreme cases, as values for these variables."""
    names = {name: entry for problem in problems for name, entry in problem.statement.names.items()}
    names |= {var.name: var for var in variables}
    declared = {name for name, entry in names.items() if isinstance(entry, Term) and entry.op == "var"}
    cases = [read_values(names, {k: str(v) for k, v in case.items() if k in declared}) for case in hint.extremes]
    return [kept for case in cases if (kept := {var: case[var] for var in variables if var in case})]


class Session:
    """Claims with the same hypotheses, on the same instances."""

    def __init__(self, tallies: list[Tally], hint: Instances, seed: int) -> None:
        problems = [tally.problem for tally in tallies]
        self.tallies, self.builder = tallies, builder_for(problems, hint)
        self.seed = hash((seed, *[var.digest for var in variables_of(problems[0].hypotheses)])) % 2**32
        self.cases = pinned_cases(hint, problems, self.builder.plan.variables)
        self.built = self.missed = 0
        self.witnesses: dict[Tally, tuple[str, Record]] = {}

    def run(self, effort: float) -> None:
        for at, case in enumerate(self.cases):
            self._judge(self.builder.build(Recipe(self.seed + at, edge=1.0, extreme=True), case), self.tallies)
        plan = self.builder.plan
        for at, var in enumerate(plan.variables):
            if var not in plan.rules and var.sort.kind not in ("dimension", "index"):
                recipe = Recipe(self.seed + at, sizes=(at % 2, at % 2), blank=var)
                if blanked := self.builder.complete(recipe, {}):
                    self._judge(blanked, self.tallies)
        self._explore(self.tallies, round(STARK * effort), ~self.seed, stark=True)
        self._explore(self.tallies, round(EXAMPLES * effort) or 1, self.seed)
        self._climb(round(CLIMBS * effort))
        wanted = ENOUGH_EXAMPLES * min(effort, 1.0)
        for again in range(1, _ROUNDS + 1):
            short = {t: len(t.seen) for t in self.tallies if t.active and not t.exhausted and 0 < len(t.seen) < wanted}
            if not short:
                break
            # A claim with few variables may vary too little beside the others, so the poorest chooses the sizes.
            poorest = min(short, key=short.__getitem__)
            if 2 * short[poorest] < wanted:
                short = {t: seen for t, seen in short.items() if {*t.problem.variables} <= {*poorest.problem.variables}}
            self.builder = builder_for([tally.problem for tally in short], self.builder.hint)
            self._explore(
                list(short),
                round(min(2, 1 + again / 4) * (wanted - min(short.values()))) + again,
                self.seed + again,
                enough=wanted,
            )
            for tally, before in short.items():
                tally.exhausted = 8 * (len(tally.seen) - before) < wanted - before - 4

    def _explore(
        self, tallies: list[Tally], examples: int, seed: int, stark: bool = False, enough: float = inf
    ) -> None:
        def attempt(recipe: Recipe) -> dict[str, float]:
            hopeless = self.missed >= _PATIENCE and not self.built
            if hopeless or not any(tally.active and len(tally.seen) < enough for tally in tallies):
                return {}
            strains = self._judge(self.builder.build(recipe), tallies)
            return {str(self.tallies.index(tally)): strain for tally, strain in strains.items()}

        if stark:
            # Hypothesis starts from the simplest choices, and a short run might never reach the worst designs.
            for recipe in stark_recipes(examples, seed):
                attempt(recipe)
        else:
            explore(attempt, examples if self.builder.plan.variables else 1, seed)

    def _judge(self, instance: Instance | None, tallies: list[Tally]) -> dict[Tally, float]:
        if instance is None:
            self.missed += 1
            return {}
        self.built += 1
        texts = {var: written(value) for var, value in instance.values.items()}
        strains = {}
        for tally in [tally for tally in tallies if tally.active]:
            strain = tally.observe(instance, texts)
            if tally.failing:
                self._confirm(tally, tally.failing)
            elif strain is not None:
                strains[tally] = strain
                # A claim that is met with equality says nothing about the way to a failure.
                if -1 < strain < 0:
                    tally.peaks = _varied([*tally.peaks, (strain, instance)])[:32]
        return strains

    def _climb(self, steps: int) -> None:
        """Nudge the instances that came nearest to failing, and keep each change that comes nearer still."""
        rng, climbers = Random(self.seed), [tally for tally in self.tallies if tally.peaks]
        for tally in climbers:
            share = steps // len(climbers)
            # Many starts get a few steps each, and then the better half of them twice as many.
            peaks = tally.peaks[: 1 + share // 24]
            stage = share // len(peaks).bit_length()
            while peaks:
                peaks = [self._ascended(tally, peak, stage // len(peaks), rng) for peak in peaks]
                peaks = sorted(peaks, key=lambda peak: -peak[0])[: len(peaks) // 2]

    def _ascended(self, tally: Tally, peak: Peak, steps: int, rng: Random) -> Peak:
        move, left = rng.getrandbits(32), steps
        for _ in range(4 * steps):
            if not tally.active or left <= 0:
                break
            left -= 1
            best, instance = peak
            moved = self.builder.complete(instance.recipe, nudged(self.builder.plan, instance, Random(move)))
            strain = self._judge(moved, self.tallies if steps < 16 else [tally]).get(tally, -1.0)
            if moved and best <= strain < 0:
                peak = strain, moved
            # A move that helped is made again, and earns more steps.
            if best * 0.95 < strain < 0 and best < -1e-4:
                left += 1 + steps // 6
            else:
                move = rng.getrandbits(32)
        return peak

    def _confirm(self, tally: Tally, instance: Instance) -> None:
        """Shrink a failure, and keep it unless the kernel rejects it or a hypothesis was only sampled."""
        refuted = meaning(negate(tally.problem.conclusion))
        verdict = "refuted" if holds(refuted, instance.evaluator) else "ill-formed"
        if self.builder.sampled:
            tally.failing, tally.obstacle = None, "it fails where a hypothesis could be checked only on samples"
            tally.undecided += 1
            return
        instance = self._shrunk(tally, instance, refuted)
        record = record_of(tally.problem, instance.values)
        try:
            read_witness(tally.problem.statement, record).obligation(verdict)
        except (Undecided, TooLarge):
            pass  # the point is exact, and what the evaluator leaves open is for a proof
        except (Rejected, InputError) as error:
            tally.failing, tally.obstacle = None, f"the kernel rejects a failing instance: {error}"
            tally.undecided += _PATIENCE
            return
        self.witnesses[tally] = verdict, record

    def _shrunk(self, tally: Tally, instance: Instance, refuted: Term) -> Instance:
        """The same kind of failure with fewer and shorter numbers. A change may be followed back to the boundary."""
        kind, left = holds(refuted, instance.evaluator), SHRINKS
        while True:
            changes = ((values, edge) for values in simpler(self.builder.plan, instance) for edge in (0.0, 1.0))
            for values, edge in islice(changes, left):
                left -= 1
                smaller = self.builder.complete(replace(instance.recipe, edge=edge), values)
                fails = smaller and _length(smaller) < _length(instance) and tally.verdict(smaller) is FALSE
                if smaller and fails and holds(refuted, smaller.evaluator) == kind:
                    instance = smaller
                    break
            else:
                return instance

    def result(self, tally: Tally) -> Trial:
        problem, reason = tally.problem, None
        failure, witness = self.witnesses.get(tally, (None, None))
        if witness is None and len(tally.seen) < ENOUGH_EXAMPLES:
            reason = tally.obstacle or "there are few distinct instances on which it is not trivial"
            if self.missed > self.built and (obstacle := self.builder.obstacle):
                cause = "the kernel cannot evaluate" if is_open(obstacle) else "few generated instances meet"
                reason = f"{cause} {show(obstacle, problem.statement.names)}"
        example = record_of(problem, tally.example.values) if tally.example else None
        return Trial(len(tally.seen), tally.tightest, witness, failure, example, reason)


def _length(instance: Instance) -> tuple[int, int]:
    cells = [cell for value in instance.values.values() for cell in entries(value)]
    return len(cells), sum(len(str(cell)) + (cell != 0) for cell in cells)


def _varied(peaks: list[Peak]) -> list[Peak]:
    """One peak for each height, since equal heights are mostly one plateau."""
    rising = sorted(peaks, key=lambda peak: peak[0])
    return list({round(strain, 2): (strain, instance) for strain, instance in rising}.values())[::-1]
