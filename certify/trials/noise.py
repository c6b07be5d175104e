"""Drawing the random variables of a statement, as its hypotheses describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from certify.instances.plan import Plan
from certify.kernel.operations import ESTIMATORS, LAWS
from certify.kernel.sorts import FINITE_KINDS
from certify.kernel.terms import TRUE, Term, conjuncts, make, number
from certify.kernel.values import Undecided
from certify.theories.floats import Batch
from certify.theories.records import LAW_RECORDS, SAMPLERS, SOLVERS, Array
from certify.theories.solving import minimisers

_BOUNDED, _WIDEST = ("rademacher", "uniform"), 3**0.5  # the samplers whose values are bounded, and by what


class Demand(NamedTuple):
    """What a hypothesis asks of an operand that is affine in one random variable."""

    operand: Term
    proxy: Term | None = None  # the most that its variance proxy may be
    centred: bool = True
    exact: bool = False  # whether the variance must be the proxy
    forces: str | None = None
    radius: Term | None = None  # a bound on its size
    guards: tuple[Term, ...] = ()


def _demand(formula: Term, beside: Sequence[Term]) -> Demand | None:
    """`beside` are the other hypotheses, among which the other end of an interval may be."""
    op, args = formula.op, formula.args
    if op in LAWS:
        return Demand(args[0], LAW_RECORDS[op].proxy(formula), True, bool(forces := LAW_RECORDS[op].forces), forces)
    if op not in ("le", "eq") or not args[0].scalar:
        return None
    left, right = args[::-1] if op == "eq" and args[1].probabilistic else args
    if right.random and not left.random and op == "le":
        ends = [other.args[1] for other in beside if other.op == "le" and other.args[0] is right]
        return Demand(right - (left + ends[0]) / 2, centred=False, radius=(ends[0] - left) / 2) if ends else None
    if right.random or right.probabilistic:
        return None
    match op, left.op:
        case "eq", "E":
            return Demand(left.args[0] - right)
        case _, "Var":
            return Demand(left.args[0], right, centred=False, exact=op == "eq")
        case "le", "psi2" | "psi1":  # a proxy v gives ψ₂² ≤ 8v/3, and ψ₁² ≤ ψ₂²/log 2
            share = make("log", number(2)) if left.op == "psi1" else number(1)
            return Demand(left.args[0], right * make("abs", right) * share * 3 / 8)
        case "le", "abs" if left.random:
            return Demand(left.args[0], centred=False, radius=right)
    return None


@dataclass
class Source:
    """A random variable that is drawn, with the hypotheses on its law."""

    var: Term
    demands: list[Demand] = field(default_factory=list)

    @property
    def forced(self) -> str | None:
        return next((demand.forces for demand in self.demands if demand.forces), None)

    def draw(self, batch: Batch, law: str, rng: np.random.Generator, draws: int, aligned: bool) -> Array:
        """At the largest scale that the hypotheses allow. If `aligned`, dependent noise has equal coordinates."""
        shape = [batch.size(dim) for dim in self.var.sort.dims]
        size, law = int(np.prod(shape)), self.forced or law
        aligned = aligned and law == "dependent"
        sample = SAMPLERS["gaussian"](rng, draws, 1) if aligned else SAMPLERS[law](rng, draws, size)
        forms = [(demand, *self._affine(batch, demand, shape)) for demand in self.demands]
        centre = _centre(
            [form[1:3] for form in forms if form[0].centred] or [f[1:3] for f in forms if f[0].radius], size
        )
        limits = [_allowed(*form, centre, aligned) for form in forms]
        scale = np.min([np.full(size, np.inf), *limits], axis=0)
        scale = np.nan_to_num(np.full(size, scale.min()) if aligned else scale, posinf=1.0)
        for demand, limit in zip(self.demands, limits, strict=True):
            if demand.exact and (scale < limit * (1 - 1e-9))[np.isfinite(limit)].any():
                raise Undecided(f"the hypotheses on {self.var.name} ask for different scales")
        return np.reshape(centre + sample * scale, (draws, *shape))

    def _affine(self, batch: Batch, demand: Demand, shape: list[int]) -> tuple[Array | None, Array, Array]:
        """The operand's matrix, its value at 0, and its bound, for each value of the bound variables that counts.

        The matrix is None where the operand is the variable itself.
        """
        bound = demand.radius or demand.proxy
        limit, size = batch.value(bound)[..., 0] if bound else np.array(np.inf), int(np.prod(shape))
        if demand.operand is self.var and not demand.guards:
            return None, np.zeros((1, size)), limit.reshape(1)
        probes = np.concatenate([np.eye(size), np.zeros((1, size)), -2 * np.ones((1, size))]).reshape(-1, *shape)
        images = batch.where(self.var, probes).value(demand.operand)
        images = images.reshape(*images.shape[: images.ndim - len(demand.operand.sort.dims)], -1)
        counted, limit, _ = np.broadcast_arrays(
            np.all(np.broadcast_arrays(*[batch.truth(g)[..., 0] for g in (TRUE, *demand.guards)]), axis=0),
            limit,
            images[..., 0, 0],
        )
        images = np.broadcast_to(images, (*counted.shape, size + 2, images.shape[-1]))[counted]
        slopes = images - images[:, -2:-1]
        if not np.allclose(slopes[:, -1], -2 * slopes[:, :-2].sum(1), atol=1e-9 * (1 + np.abs(images).max(initial=0))):
            raise Undecided(f"{demand.operand} is not linear in {self.var.name}")
        return np.swapaxes(slopes[:, :-2], 1, 2), images[:, -2], limit[counted]


def _centre(forms: list[tuple[Array | None, Array]], size: int) -> Array:
    """The point at which all these operands are 0."""
    if not any(offsets.any() for _, offsets in forms):
        return np.zeros(size)
    rows = np.concatenate([np.eye(size) if slopes is None else slopes.reshape(-1, size) for slopes, _ in forms])
    wanted = -np.concatenate([offsets.ravel() for _, offsets in forms])
    if not np.isfinite(wanted).all() or not np.allclose(rows @ (centre := np.linalg.lstsq(rows, wanted)[0]), wanted):
        raise Undecided("the hypotheses ask for different means")
    return np.asarray(centre)


def _allowed(demand: Demand, slopes: Array | None, offsets: Array, limit: Array, centre: Array, aligned: bool) -> Array:
    """The largest scale that the demand allows for each coordinate."""
    if slopes is None:
        reach, touched, there = np.array([len(centre) ** (aligned / 2)]), np.ones((1, len(centre)), bool), centre[None]
    else:
        moved = slopes.sum(-1, keepdims=True) if aligned else slopes
        reach = np.abs(moved).sum((1, 2)) if demand.radius else np.linalg.norm(moved, 2, axis=(1, 2))
        touched, there = np.abs(slopes).max(1) > 1e-12, offsets + slopes @ centre
        if demand.exact and not np.allclose(np.abs(slopes).max(2), reach[:, None]):
            raise Undecided(f"the law of {demand.operand} is fixed, but it mixes entries")
    with np.errstate(all="ignore"):
        room = (limit - np.abs(there).max(1)) / _WIDEST if demand.radius else np.sqrt(limit)
        if not (room >= 0).all():
            raise Undecided("a variance proxy or a bound is negative or undefined")
        allowed = np.where(touched & (reach > 0)[:, None], (room / reach)[:, None], np.inf)
    return np.asarray(allowed.min(axis=0, initial=np.inf))


class Model:
    """How every random variable comes about, and the hypotheses that are left to check on the draws."""

    def __init__(self, hypotheses: Sequence[Term], variables: Sequence[Term]) -> None:
        self.sources: dict[Term, Source] = {}
        self.nonnegative = [f.args[3] for f in hypotheses if f.op in ESTIMATORS and f.args[3:] and not f.args[3].random]
        self.independent = False  # whether a hypothesis rules out dependent noise
        self._defined = {f.args[0] for f in hypotheses if f.random and f.op in ("eq", *ESTIMATORS)}
        self.fixed = [formula for formula in hypotheses if not formula.random and not formula.probabilistic]
        others = [f for f in hypotheses if f not in self.fixed and not self._read_law(f, (), hypotheses)]
        given = [var for var in variables if not var.random or var in self.sources]
        steps = Plan(others, variables, given).steps()
        self.rules = {
            step.var: step.rule
            for step in steps
            if step.rule and (step.rule.terms or step.rule.source.op in ESTIMATORS)
        }
        defining = [rule.source for rule in self.rules.values() if rule.binding]
        self.checks = [
            formula for formula in others if formula not in defining and not self._read_independence(formula)
        ]
        for var in variables:
            if var.random and var not in self.rules:
                self.sources.setdefault(var, Source(var))
        if lawless := [var for var in self.sources if var.sort.kind not in ("real", "vector", "matrix")]:
            raise Undecided(f"the random {lawless[0].name} has no law")
        iterative = any(SOLVERS[rule.source.op].iterative for rule in self.rules.values() if rule.compute)
        self.tolerance = 1e-4 if iterative else 1e-7  # a duality gap of 1e-8 leaves errors near its square root

    def _read_law(self, formula: Term, guards: tuple[Term, ...], beside: Sequence[Term]) -> bool:
        """Whether the draws are sure to meet it. A bound on every outcome shapes the draws, but is checked too."""
        if formula.op == "all" and formula.args[0].sort.kind in FINITE_KINDS:
            inner = conjuncts(formula.args[2])
            return all([self._read_law(part, (*guards, formula.args[1]), inner) for part in inner])  # noqa: C419
        noisy, demand = [var for var in formula.free if var.random], _demand(formula, beside)
        if demand is None or len(noisy) != 1 or (formula.op not in LAWS and noisy[0] in self._defined):
            return False
        self.sources.setdefault(noisy[0], Source(noisy[0])).demands.append(demand._replace(guards=guards))
        self.nonnegative += [demand.proxy] if demand.proxy and demand.proxy.free and not guards else []
        return demand.radius is None

    def _read_independence(self, formula: Term) -> bool:
        """Whether it is met once the variables are drawn apart, each with independent entries."""
        noises = [{var for var in operand.free if var.random} for operand in formula.args]
        if formula.op != "independent" or any(not noise.isdisjoint(self.rules) for noise in noises):
            return False
        entrywise = [
            part for part in (formula.args[0].args if formula.args[0].op == "add" else formula.args[:1]) if part.random
        ]
        met = noises[0].isdisjoint(noises[1]) if noises[1:] else len(entrywise) == 1 and entrywise[0].op == "var"
        self.independent |= met
        return met

    def laws(self, wanted: Sequence[str]) -> Sequence[str]:
        """Those of the wanted laws that can meet the hypotheses."""
        forced = [source.forced for source in self.sources.values()]
        if forced and all(forced):
            return [forced[0] or ""]
        bounded = any(demand.radius for source in self.sources.values() for demand in source.demands)
        able = [law for law in (_BOUNDED if bounded else SAMPLERS) if not (self.independent and law == "dependent")]
        return [law for law in wanted if law in able] or able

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
