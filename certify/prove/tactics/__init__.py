"""The tactics, in the order in which the search tries them: the cheap and the likely first."""

from certify.prove.chance import by_probability
from certify.prove.state import KEEP, Opening, Tactic
from certify.prove.tactics import algebra, cases, factoring, quantifiers, sums

_SHORT, _LONG = (8_000, 60_000, 60_000), (60_000, 180_000, 300_000)

OPENINGS: tuple[Opening, ...] = (by_probability, quantifiers.bound_suprema)
TACTICS = (
    Tactic(quantifiers.by_finiteness, (KEEP, KEEP, KEEP), shows_finite=True),
    Tactic(algebra.by_own_laws, (KEEP, KEEP, KEEP)),
    Tactic(algebra.by_early_calculus, (0, 0, KEEP)),
    Tactic(algebra.relate, (0, KEEP, KEEP)),
    Tactic(factoring.by_factoring, (0, 0, KEEP)),
    Tactic(algebra.by_tangents, (0, 0, 8_000)),
    Tactic(algebra.by_products, (0, KEEP, KEEP)),
    Tactic(algebra.by_calculus, (0, 0, KEEP)),
    Tactic(cases.by_cases, _SHORT),
    Tactic(quantifiers.by_instances, _LONG),
    Tactic(quantifiers.by_bounding, _LONG),
    Tactic(sums.by_summing, _LONG),
    Tactic(quantifiers.by_existence, _LONG),
    Tactic(algebra.by_inclusions, (0, KEEP, KEEP)),
    Tactic(algebra.by_new_atoms, (0, KEEP, KEEP)),
    Tactic(algebra.by_calculus_on_atoms, (0, 0, 60_000)),
    Tactic(cases.by_many_cases, (0, 0, 300_000)),
    Tactic(algebra.by_all_products, (0, 0, KEEP)),
)
