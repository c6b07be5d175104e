"""Inequalities that no linear programme settles: a search by calculus and algebra, steered by numerical samples."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from certify.kernel import polynomials as ring
from certify.kernel.errors import InputError, Rejected
from certify.kernel.normal import canonical, gap
from certify.kernel.terms import Term, negate
from certify.kernel.values import Undecided
from certify.prove.context import Context, is_comparison
from certify.prove.derivation import Known
from certify.prove.strategies.algebra import is_arithmetic, leaves, parts
from certify.prove.strategies.cases import afresh, as_inequalities
from certify.prove.strategies.learning import learn
from certify.prove.strategies.region import Goal, Region, goal_of
from certify.prove.strategies.samples import Samples
from certify.prove.strategies.signs import solve

MAX_DEPTH, MAX_VARIABLES, MAX_FACTS = 12, 14, 40
_DEAD_ENDS = (Undecided, InputError, Rejected, ArithmeticError, RecursionError)


def is_about_numbers(formula: Term) -> bool:
    return is_arithmetic(formula) and all(leaf.op == "var" for leaf in leaves(formula))


def is_transcendental(formula: Term) -> bool:
    hard = [
        part for part in parts(canonical(formula)) if part.op in ("log", "exp", "pow", "factorial", "binomial", "floor")
    ]
    return any(
        leaves(part.args[-1] if part.op == "pow" else part) or not part.args[-1].whole for part in hard if leaves(part)
    )


class Strategies:
    """A search for a contradiction with the context's latest goal, if that is an inequality of numbers."""

    def __init__(self, context: Context) -> None:
        self.context, self.depth = context, 0
        denials = [
            known for known in context.goals if is_comparison(known.formula) and known.formula.op in ("le", "lt")
        ]
        self.denial = denials[-1] if denials else None

    def resumed(self, steps: float) -> Known | None:
        """Go on for so many steps from where the last call stopped."""
        with self.context.budget.share(steps), np.errstate(all="ignore"), suppress(*_DEAD_ENDS):
            while self.denial and self._region and self.depth < MAX_DEPTH:
                if known := afresh(self._region, goal_of(negate(self.denial.formula)), self.depth):
                    return self._region.clash(self.denial, known)
                self.depth += 1
        return None

    @cached_property
    def _region(self) -> Region | None:
        """None where the samples show that the goal does not follow from the facts about its variables."""
        if not self.denial:
            return None
        context, goal = self.context, goal_of(negate(self.denial.formula))
        if (facts := _bearing_on(context, goal, self.denial)) is None:
            return None
        samples = Samples.meeting([canonical(fact.formula) for fact in facts], [goal.formula], context.budget)
        if not len(samples) or not samples.allow(*goal):
            return None
        region = Region(context, samples, solve)
        for fact in facts:
            region.logic.remember(fact)
        halves = [half for fact in facts if fact.formula.op == "eq" for half in as_inequalities(region, fact)]
        learn(region, [fact for fact in facts if fact.formula.op in ("le", "lt")] + halves)
        return region


def _bearing_on(context: Context, goal: Goal, denial: Known) -> list[Known] | None:
    """The stated facts that are linked to the goal, and the laws about nothing but their variables."""
    at = context.stated.index(denial) if denial in context.stated else len(context.stated)
    supposition = max(denial.scopes, key=lambda scope: scope.depth, default=None)
    later = [known for known in context.stated[at + 1 :] if supposition not in known.scopes]
    stated = [known for known in context.stated[:at] + later if is_arithmetic(known.formula)]
    variables, chosen = set(leaves(goal.formula)), []
    while new := [k for k in stated if k not in chosen and not variables.isdisjoint(leaves(canonical(k.formula)))]:
        chosen += new
        variables.update(leaf for known in new for leaf in leaves(canonical(known.formula)))
    opaque = {leaf for leaf in variables if leaf.op != "var" or leaf.sort.kind in ("dimension", "index")}
    for known in context.facts.values():
        if known not in context.stated and is_comparison(known.formula) and known.formula.op in ("le", "lt", "eq"):
            atoms = set(ring.atoms_of(gap(known.formula)))
            if atoms and atoms <= variables and not opaque.isdisjoint(atoms) and supposition not in known.scopes:
                chosen.append(known)
    return chosen if len(variables) <= MAX_VARIABLES and len(chosen) <= MAX_FACTS else None
