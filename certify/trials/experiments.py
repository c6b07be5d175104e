"""One set of hypotheses, simulated: its fixed settings, its draws, and each claim's reading on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq

from certify.instances.building import Builder, Instance
from certify.instances.choices import Choices, Style
from certify.instances.drawing import Scope
from certify.instances.hints import Instances
from certify.instances.plan import Plan
from certify.instances.records import written
from certify.instances.special_cases import SpecialCase
from certify.kernel.operations import LAWS
from certify.kernel.sorts import Sort
from certify.kernel.terms import ONE, TRUE, ZERO, Term, bind, conjunction, fresh, make, number, opened
from certify.kernel.values import Undecided, entries
from certify.kernel.vocabulary import entry
from certify.theories.conversions import as_float
from certify.theories.floats import Batch
from certify.theories.records import LAW_RECORDS, Array
from certify.trials.judging import Judge, Reading, tail_of
from certify.trials.noise import Model
from certify.trials.results import Scenario

MODERATE = Scope((1, 2, 3, 4, 6, 8, 12, 20), 5, 5000, moderate=True)
HARSH = Scope((1, 1, 2, 2, 3, 4, 5, 8), 5, 5000, True, [fmpq(k, 64) for k in (64, 64, 64, -64, 1, 4096)])
_FIRST_SETTINGS = (((0, 0), "signs"), ((5, 3), "identity"), ((3, 5), "generic"))
_TILTS = (fmpq(1, 2), fmpq(-1, 2), fmpq(1), fmpq(-1), fmpq(2))


def testable(formula: Term) -> Term:
    """The formula with each statement of a law replaced by a few of its consequences for means."""
    op, args = formula.op, formula.args
    if op == "and":
        return conjunction(map(testable, args))
    if op == "or":
        return make("or", *map(testable, args))
    if op == "all" and formula.probabilistic:
        var, condition, body = opened(formula)
        return bind(op, var, condition, testable(body))
    if op == "independent":
        return _uncorrelated_events(formula)
    if op not in LAWS:
        return formula
    operand, proxy = args[0], LAW_RECORDS[op].proxy(formula)
    if not operand.scalar:
        size = operand.sort.dims[-1]
        index = fresh(Sort("index", (size,)), formula)
        if operand.sort.kind == "matrix":
            return bind("all", index, TRUE, testable(make(op, operand @ make("unit", index))))
        each = bind("all", index, TRUE, testable(make(op, entry(operand, index), *args[1:])))
        alternating = bind("entries", index, TRUE, (index - make("floor", index / 2) * 2) * 2 - 1)
        law = "gaussian" if op == "gaussian" else "subgaussian"
        sums = [make(law, make("dot", u, operand), proxy * size) for u in (make("ones", size), alternating)]
        return conjunction([each, *map(testable, sums)])
    if op == "rademacher":
        fair = make("eq", make("P", make("lt", ZERO, operand)), number(fmpq(1, 2)))
        return conjunction([make("le", make("P", make("ne", operand**2, ONE)), ZERO), fair])
    # The tilt is scaled by the proxy, and a proxy of 0 by a small number.
    scale = make("sqrt", make("max", proxy, number(fmpq(1, 10**12))))
    # A sub-exponential law speaks only of tilts below the inverse of its last operand.
    scale = make("max", scale, args[2] * 3) if args[2:] else scale
    moments = [(make("E", make("exp", operand * s / scale)), make("exp", proxy * s * s / scale**2 / 2)) for s in _TILTS]
    moments.insert(0, (make("E", operand**2), proxy))
    compared = [make("eq" if op == "gaussian" else "le", *pair) for pair in moments]
    return conjunction([make("le", ZERO, proxy), *compared])


def _uncorrelated_events(formula: Term) -> Term:
    """Independence, as far as the signs and sizes of two numbers, or of any two entries, can show it."""
    first, second = formula.args[0], formula.args[-1]
    if first.scalar and second.scalar:
        events = [[make("lt", ZERO, side), make("lt", ONE, side**2)] for side in (first, second)]
        pairs = product(*events)
        return conjunction(make("eq", make("P", make("and", a, b)), make("P", a) * make("P", b)) for a, b in pairs)
    if formula.args[1:] or first.sort.kind != "vector":
        return formula
    j = fresh(Sort("index", first.sort.dims), formula)
    k = fresh(j.sort, formula, j)
    pair = _uncorrelated_events(make("independent", entry(first, j), entry(first, k)))
    return bind("all", j, TRUE, bind("all", k, make("lt", j, k), pair))


def as_array(var: Term, value: Any, sizes: Sequence[int]) -> Array:
    if var.sort.kind == "subset":
        return np.array([[position in value for position in range(1, sizes[0] + 1)]])
    cells = np.array([as_float(cell) for cell in entries(value)])
    return cells if var.scalar else cells.reshape(1, *sizes)


def fixed_batch(instance: Instance) -> Batch:
    size = instance.evaluator.size
    return Batch({var: as_array(var, v, list(map(size, var.sort.dims))) for var, v in instance.values.items()})


def is_harsh(number: int) -> bool:
    return number > 3 and number % 4 != 3


class Experiment:
    """Raises Undecided if the hypotheses describe nothing that can be drawn."""

    def __init__(self, claims: Sequence[SpecialCase], hint: Instances, seed: int) -> None:
        self.hint, self.seed = hint, seed
        self.everything = list(dict.fromkeys(var for claim in claims for var in claim.variables))
        self.model = Model(claims[0].hypotheses, self.everything)
        self.variables = [var for var in self.everything if not var.random]
        self.uses = [*claims[0].hypotheses, *[claim.conclusion for claim in claims]]

    @cached_property
    def harsh(self) -> Builder:
        """For settings with signs and scales that only the hypotheses rule out."""
        return Builder(self.builder.plan, self.uses, replace(self.hint, values={}), HARSH, self.everything)

    @cached_property
    def builder(self) -> Builder:
        # Nothing can be drawn with a negative proxy, or solved with a negative penalty.
        implied = [make("le", ZERO, term) for term in self.model.nonnegative]
        plan = Plan([*self.model.fixed, *implied], self.variables)
        return Builder(plan, self.uses, self.hint, MODERATE, self.everything)

    @property
    def laws(self) -> Sequence[str]:
        return self.model.laws(self.hint.noise)

    def setting(self, number: int, pinned: Mapping[Term, Any] | None = None) -> Instance | None:
        """The first settings are small, square and wide, and later ones are random."""
        choices = Choices.seeded(self.seed, number)
        style = Style(choices, edge=choices.pick((0.5, 1.0, 1.0)))
        if number < len(_FIRST_SETTINGS):
            style = replace(style, sizes=_FIRST_SETTINGS[number][0], design=_FIRST_SETTINGS[number][1])
        if pinned or not is_harsh(number):
            return self.builder.build(style, pinned)
        blanks = [var for var in self.variables if var.sort.kind == "vector"]
        blank = choices.pick(blanks) if blanks and choices.chance(0.15) else None
        return self.harsh.build(Style(choices, choices.pick((0.0, 1.0)), choices.chance(0.2), blank=blank))

    def judge(self, fixed: Batch, law: str, draws: int, key: Sequence[int]) -> Judge:
        """Draw, and check the hypotheses that the draws were not built to meet."""
        cells = max([1, *[int(np.prod([fixed.size(dim) for dim in var.sort.dims])) for var in self.model.sources]])
        if cells * draws > 60_000_000:
            raise Undecided("the draws do not fit in memory")
        judge = Judge(self.model.drawn(fixed, law, (self.seed, *key), draws, aligned=key[0] % 2 == 1))
        for check in self.model.checks:
            if check.random and not check.probabilistic:
                met = bool(judge.batch.truth(check, 1).all())
            else:
                met = _only_finiteness(check) or (testable(check) is check and judge.reading(check).certain)
            if not met:
                raise Undecided(f"the draws are not known to meet {check}")
        return judge


def _only_finiteness(formula: Term) -> bool:
    """Integrability is taken on trust, since the laws have light tails."""
    return formula.op == "finite" or (formula.op == "all" and _only_finiteness(formula.args[2]))


def error_and_bound(reading: Reading, batch: Batch, quantile: bool = True) -> tuple[str, float, float] | None:
    """What is measured, its simulated value and its bound, for a claim with one probability or mean on a side."""
    formula = reading.formula
    if formula is None or formula.op == "eq":
        return None
    tail = tail_of(formula)
    if tail is None:
        return "probability" if formula.args[0].op == "P" else "mean", reading.left.value, reading.right.value
    quantified = any(var.name.startswith("#") for var in formula.free)
    if not quantile or quantified or tail.event.op not in ("le", "lt") or tail.event.args[1].random:
        rate = reading.left.value if formula.args[0].op == "P" else 1 - reading.right.value
        return "probability", rate, reading.right.value if formula.args[0].op == "P" else 1 - reading.left.value
    level, bound = float(batch.value(tail.level)[0]), float(batch.value(tail.event.args[1])[0])
    if not 0 < level < 1:
        return None
    return "quantile", float(np.quantile(batch.value(tail.event.args[0]), 1 - level, method="inverted_cdf")), bound


def scenario_of(reading: Reading, batch: Batch, law: str, draws: int, values: Mapping[Term, Any]) -> Scenario:
    measured = error_and_bound(reading, batch)
    slack = measured[2] / measured[1] if measured and measured[1] > 1e-12 and 0 < measured[2] < np.inf else None
    texts = {var.name: written(value) for var, value in values.items()}
    return Scenario(law, texts, draws, reading.left, reading.right, slack, reading.failed)
