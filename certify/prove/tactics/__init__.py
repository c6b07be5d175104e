"""The tactics, in the order in which the search tries them: the cheap and the likely first."""

from certify.prove.chance import by_probability
from certify.prove.state import KEEP, Opening, Tactic
from certify.prove.tactics import (
    algebra,
    arrays,
    cases,
    factoring,
    hypotheses,
    products,
    quantifiers,
    reductions,
    series,
    sums,
    suprema,
)

_SHORT, _LONG = (8_000, 60_000, 60_000), (60_000, 180_000, 300_000)

OPENINGS: tuple[Opening, ...] = (
    by_probability,
    suprema.bound_suprema,
    reductions.by_membership,
    quantifiers.by_sign,
    arrays.by_definition,
    hypotheses.add_stationarity,
    arrays.by_array_algebra,
    arrays.by_invertibility,
)
TACTICS = (
    Tactic(quantifiers.by_finiteness, (KEEP, KEEP, KEEP), shows_finite=True),
    Tactic(suprema.by_finite_supremum, (KEEP, KEEP, KEEP), shows_finite=True),
    Tactic(quantifiers.by_inhabitants, (KEEP, KEEP, KEEP)),
    Tactic(algebra.by_own_laws, (KEEP, KEEP, KEEP)),
    Tactic(algebra.give_up_if_false, (0, KEEP, KEEP)),
    Tactic(algebra.by_early_calculus, (0, KEEP, KEEP)),
    Tactic(suprema.add_upper_bounds, (0, KEEP, KEEP)),
    Tactic(reductions.add_recurrences, (0, KEEP, KEEP)),
    Tactic(arrays.add_constant_vectors, (0, 0, KEEP)),
    Tactic(arrays.add_supports, (0, KEEP, KEEP)),
    Tactic(series.add_largest_entries, (0, 0, KEEP)),
    Tactic(arrays.add_closed_forms, (0, 0, KEEP)),
    Tactic(algebra.by_related_laws, (0, KEEP, KEEP)),
    Tactic(cases.by_cases_of_goal, (0, 4_000, 4_000)),
    Tactic(reductions.by_reducing, (0, 40_000, 100_000)),
    Tactic(suprema.by_bounding, (0, 40_000, 200_000), likely=True),
    Tactic(sums.by_summing_first, (0, 60_000, 150_000)),
    Tactic(products.by_factors, (0, 60_000, 150_000)),
    Tactic(quantifiers.by_first_entries, (0, 5_000, 5_000)),
    Tactic(factoring.by_factoring, (0, 0, KEEP)),
    Tactic(algebra.by_tangents, (0, 0, 8_000)),
    Tactic(series.by_adding_up, (0, 0, 150_000)),
    Tactic(reductions.by_induction, (0, 0, 150_000), likely=True),
    Tactic(hypotheses.by_hypotheses, (0, 60_000, 500_000), likely=True),
    Tactic(algebra.by_products, (0, KEEP, KEEP)),
    Tactic(algebra.by_calculus, (0, 0, KEEP)),
    Tactic(cases.by_cases, _SHORT),
    Tactic(quantifiers.by_instances, _LONG),
    Tactic(suprema.by_bounding, (60_000, 0, 0)),
    Tactic(sums.by_summing_last, _LONG),
    Tactic(suprema.by_eigenvectors, (0, 0, 200_000)),
    Tactic(quantifiers.by_existence, _LONG),
    Tactic(algebra.by_inclusions, (0, KEEP, KEEP)),
    Tactic(algebra.by_new_atoms, (0, KEEP, KEEP)),
    Tactic(algebra.by_calculus_on_atoms, (0, 0, 60_000)),
    Tactic(cases.by_many_cases, (0, 0, 300_000)),
    Tactic(algebra.by_all_products, (0, 0, KEEP)),
)
