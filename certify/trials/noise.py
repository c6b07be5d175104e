"""Drawing the random variables of a statement, as its hypotheses describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from certify.instances.plan import Plan
from certify.kernel.operations import ESTIMATORS, LAWS
from certify.kernel.sorts import FINITE_KINDS
from certify.kernel.terms import Term, conjuncts
from certify.kernel.values import Undecided
from certify.theories.floats import Batch
from certify.theories.records import LAW_RECORDS, SAMPLERS, SOLVERS, Array
from certify.theories.solving import minimisers


@dataclass
class Source:
    """A random variable that is drawn, with the hypotheses on its law."""

    var: Term
    demands: list[tuple[Term, tuple[Term, ...]]] = field(default_factory=list)  # a predicate and its conditions

    @property
    def forced(self) -> str | None:
        return next(filter(None, (LAW_RECORDS[predicate.op].forces for predicate, _ in self.demands)), None)

    def draw(self, batch: Batch, law: str, rng: np.random.Generator, draws: int, aligned: bool) -> Array:
        """At the largest scale that the hypotheses allow. If `aligned`, dependent noise has equal coordinates."""
        shape = [batch.size(dim) for dim in self.var.sort.dims]
        size, law = int(np.prod(shape)), self.forced or law
        if law == "dependent" and aligned:
            mixing = np.ones((1, size))
            sample = np.repeat(SAMPLERS["gaussian"](rng, draws, 1), size, axis=1)
        else:
            mixing, sample = None, SAMPLERS[law](rng, draws, size)
        scales = [self._scale(batch, predicate, guards, mixing, shape) for predicate, guards in self.demands]
        scale = min(scales, default=1.0)
        if self.forced and max(scales) > scale * (1 + 1e-9):
            raise Undecided(f"the hypotheses on {self.var.name} ask for different scales")
        return np.reshape(sample * (scale if np.isfinite(scale) else 1.0), (draws, *shape))

    def _scale(
        self, batch: Batch, predicate: Term, guards: tuple[Term, ...], mixing: Array | None, shape: list[int]
    ) -> float:
        operand = predicate.args[0]
        if LAW_RECORDS[predicate.op].forces and operand is not self.var:
            raise Undecided(f"`{predicate.op}` of something other than a variable")
        proxy = batch.value(LAW_RECORDS[predicate.op].proxy(predicate))
        if operand is self.var and mixing is None:
            reach = np.ones(1)
        else:
            rows = np.eye(int(np.prod(shape))) if mixing is None else mixing
            probes = np.concatenate([rows, -2 * rows.sum(0, keepdims=True)]).reshape(-1, *shape)
            images = batch.where(self.var, probes).value(operand)
            images = images[..., None] if operand.scalar else images
            if not np.allclose(images[..., -1, :], -2 * images[..., :-1, :].sum(-2), atol=1e-9):
                raise Undecided(f"{operand} is not linear in {self.var.name}")
            reach = np.linalg.norm(images[..., :-1, :], 2, axis=(-2, -1))[..., None]
        with np.errstate(all="ignore"):
            allowed = np.where(reach > 0, np.sqrt(proxy) / reach, np.where(proxy >= 0, np.inf, np.nan))
        for guard in guards:
            allowed = np.where(batch.truth(guard), allowed, np.inf)
        if np.isnan(allowed).any():
            raise Undecided("a variance proxy is negative or undefined")
        return float(allowed.min())


class Model:
    """How every random variable comes about, and the hypotheses that are left to check on the draws."""

    def __init__(self, hypotheses: Sequence[Term], variables: Sequence[Term]) -> None:
        self.fixed = [formula for formula in hypotheses if not formula.random and not formula.probabilistic]
        self.sources: dict[Term, Source] = {}
        self.nonnegative = [f.args[3] for f in hypotheses if f.op in ESTIMATORS and f.args[3:] and not f.args[3].random]
        others = [formula for formula in hypotheses if formula not in self.fixed and not self._read_law(formula, ())]
        given = [var for var in variables if not var.random or var in self.sources]
        steps = Plan(others, variables, given).steps()
        self.rules = {
            step.var: step.rule
            for step in steps
            if step.rule and (step.rule.terms or step.rule.source.op in ESTIMATORS)
        }
        defining = [rule.source for rule in self.rules.values() if rule.binding]
        self.checks = [formula for formula in others if formula not in defining]
        for var in variables:
            if var.random and var not in self.rules:
                self.sources.setdefault(var, Source(var))
        if lawless := [var for var in self.sources if var.sort.kind not in ("real", "vector", "matrix")]:
            raise Undecided(f"the random {lawless[0].name} has no law")
        iterative = any(SOLVERS[rule.source.op].iterative for rule in self.rules.values() if rule.compute)
        self.tolerance = 1e-4 if iterative else 1e-7  # a duality gap of 1e-8 leaves errors near its square root

    def _read_law(self, formula: Term, guards: tuple[Term, ...]) -> bool:
        if formula.op == "all" and formula.args[0].sort.kind in FINITE_KINDS:
            return all(self._read_law(part, (*guards, formula.args[1])) for part in conjuncts(formula.args[2]))
        noisy = [var for var in formula.free if var.random]
        if formula.op not in LAWS or len(noisy) != 1:
            return False
        self.sources.setdefault(noisy[0], Source(noisy[0])).demands.append((formula, guards))
        self.nonnegative += [proxy for proxy in formula.args[1:] if not guards]
        return True

    def drawn(self, fixed: Batch, law: str, seed: Sequence[int], draws: int, aligned: bool) -> Batch:
        """The fixed values with so many outcomes. Under dependent noise, all sources share their randomness."""
        batch = Batch(fixed.known, self.tolerance)
        for at, (var, source) in enumerate(self.sources.items()):
            rng = np.random.default_rng([*seed, 0 if law == "dependent" else at])
            batch.known[var] = sample = source.draw(fixed, law, rng, draws, aligned)
            if not source.demands and seed[1] % 3 == 2:
                batch.known[var] = sample = sample * 300  # nothing bounds it
            own = [check for check in self.checks if {v for v in check.free if v.random} == {var} and check.random]
            if not source.demands and not all(batch.where(var, sample).truth(check, 1).all() for check in own):
                batch.known[var] = np.abs(sample)
        # What rounding leaves of a difference grows with the terms, which are at most quadratic in X @ theta.
        sizes = {kind: [1.0] for kind in ("matrix", "vector")}
        for var, value in batch.known.items():
            if var.op == "var" and var.sort.kind in sizes:
                sizes[var.sort.kind].append(float(np.abs(value).max()))
        batch.floor += 1e-13 * (max(sizes["matrix"]) * max(sizes["vector"])) ** 2
        for var, rule in self.rules.items():
            batch.known[var] = batch.value(rule.terms[0]) if rule.terms else minimisers(rule.source, batch)
        return batch
