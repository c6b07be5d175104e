"""`certify.design`: certified facts about a design matrix."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz_mat

from certify.designs.conditions import largest_k
from certify.designs.facts import Assumptions, Facts, Interval
from certify.designs.guarantees import Bound, bounds_for, conditions_on
from certify.estimators.restricted.enclose import enclose
from certify.estimators.restricted.records import Record
from certify.estimators.stopping import SIZE_LIMIT, TIME_OUT, TimedOut, Timeout
from certify.kernel import datasets
from certify.kernel.errors import InputError, Rejected
from certify.kernel.meter import Budget, check_time
from certify.kernel.rationals import as_fraction, as_rational, write_rational
from certify.kernel.spectrum import MAX_STEPS, check_facts
from certify.kernel.spectrum.eigenvalue import read_vector
from certify.kernel.spectrum.gram import Gram
from certify.tables.loading import load_table
from certify.tables.results import noise_options
from certify.tables.table import Table, dataset, inner_product, model_named
from certify.workers import Workers

_MOST_CELLS_FOR_RANK = 3_000_000


class Design(Facts):
    """What `certify.design` returns. The guarantees are worked out when they are first read."""

    @cached_property
    def guarantees(self) -> tuple[Bound, ...]:
        """Which proved bounds apply, the least first."""
        return bounds_for(self)

    @cached_property
    def largest_inc_k(self) -> int | None:
        """0 if INC(1) fails. None under ORT, where every k holds, and where the incoherence is not known."""
        return (
            max((largest_k(self, one) for one in conditions_on("incoherence")), default=0) if self.incoherence else None
        )

    def __repr__(self) -> str:
        return f"<Design: {self.n} × {self.d}, rank {self.rank}, {self.model}>"


def design(
    table: Any,
    response: Any = None,
    *,
    k: Any = None,
    sigma: Any = None,
    delta: Any = "0.05",
    l1_norm: Any = None,
    intercept: bool = False,
    standardize: bool = False,
    gap: Any = "0.01",
    timeout: Any = 120,
    jobs: int | None = None,
    scheduler: str | None = None,
    **reading: Any,
) -> Design:
    """The arguments are the options of `certify design`.

    `table` is a path, a DataFrame or an array, and `response` a column's name or its values. `reading` holds
    `ignore`, `drop_missing`, `skip_rows`, `header`, `decimal` and `sheet`. At the time-out or on Ctrl-C the
    enclosures are valid but wider.
    """
    assumptions = _assumptions(k, sigma, delta, l1_norm)
    gap, allowed, workers = as_rational(gap, "--gap"), Timeout(timeout), Workers(jobs, scheduler)
    _require(fmpq(1, 10**6) <= gap <= 1, "--gap must be between 1e-6 and 1; 0.01 is 1%")
    with allowed.needed("reading the table"):
        given = load_table(table, response, intercept or standardize, **reading)
        _require((assumptions.k or 1) <= given.d, f"--k is more than the number of predictors, {given.d}")
        data = given.as_model(model_named(intercept, standardize))
        plain, products = _by_columns(given, data, gap, assumptions)
    try:
        if data.d <= datasets.MAX_COLUMNS:
            return _certified(plain, data, products, allowed, workers)
    except TimedOut:
        plain = replace(plain, shortfall=TIME_OUT)
    except Rejected:  # the numbers are too long for the kernel
        pass
    rank = _evident_rank(data, allowed)
    shortest = min(plain.squared_norms)
    return replace(
        plain,
        rank=rank,
        lambda_min=Interval(Fraction(0), Fraction(0))
        if data.d > data.n
        else Interval(Fraction(0), shortest, plain.shortfall),
        restricted_eigenvalue=Interval(Fraction(0), shortest, plain.shortfall),
        compatibility=Interval(Fraction(0), plain.k * shortest, plain.shortfall),
    )


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


def _assumptions(k: Any, sigma: Any, delta: Any, l1_norm: Any) -> Assumptions:
    k = None if k is None else as_rational(k, "--k")
    l1_norm = None if l1_norm is None else as_fraction(as_rational(l1_norm, "--l1-norm"))
    sigma, delta = noise_options(sigma, delta)
    _require(k is None or (k >= 1 and k.q == 1), "--k must be a whole number, 1 or more")
    _require(l1_norm is None or l1_norm >= 0, "--l1-norm must not be negative")
    return Assumptions(k and int(k), sigma and as_fraction(sigma), as_fraction(delta), l1_norm)


def _by_columns(given: Table, table: Table, gap: fmpq, assumptions: Assumptions) -> tuple[Design, list[fmpq]]:
    """What one pass over the columns gives, and Xᵀy/n."""
    n, y, squared_norms, products = table.n, table.response, [], []
    for column in table.predictors:
        check_time()
        squared_norms.append(as_fraction(column.squared_norm() / n))
        products += [column.unit * y.unit * inner_product(column, y) / n] if y else []
    longest, unknown = max(range(table.d), key=squared_norms.__getitem__), Interval(Fraction(0), Fraction(0))
    return Design(
        n=n,
        d=table.d,
        model=table.model,
        certificate={},
        columns=table.names,
        response=y.name if y else None,
        notes=table.notes,
        means=tuple(as_fraction(column.mean) for column in table.predictors),
        scales=tuple(as_fraction(column.scale) for column in table.predictors),
        constant_columns=tuple(column.name for column in table.predictors if column.is_constant),
        squared_norms=tuple(squared_norms),
        longest_column=table.names[longest],
        largest_squared_norm=squared_norms[longest],
        k=assumptions.k or 1,
        tau_zero=as_fraction(max(map(abs, products))) if y else None,
        zero_error=as_fraction(y.squared_norm() / n) if y else None,
        variance_of_y=as_fraction(given.variance_of_y()) if y else None,
        gap=as_fraction(gap),
        assumptions=assumptions,
        shortfall=SIZE_LIMIT,
        lambda_min=unknown,
        restricted_eigenvalue=unknown,
        compatibility=unknown,
    ), products


def _evident_rank(table: Table, timeout: Timeout) -> int | None:
    """The rank, if some of the columns show that it is as large as it can be."""
    most = min(table.d, table.n - (table.model != "as given"))
    count = min(table.d, most + most // 4 + 50)
    rows = slice(min(table.n, 2 * count))
    with suppress(TimedOut), timeout.needed("finding the rank"):
        if count * rows.stop <= _MOST_CELLS_FOR_RANK:
            lines = []
            for place in range(count):
                check_time()
                lines.append(table.predictors[place * table.d // count].integers(rows))
            if datasets.modulo_a_prime(fmpz_mat(lines)).rank() == most:
                return most
    return None


def _certified(plain: Design, table: Table, products: list[fmpq], timeout: Timeout, workers: Workers) -> Design:
    work, names = Budget(MAX_STEPS, Rejected, "checking"), table.names
    with timeout.needed("finding the Gram matrix"):
        matrix = dataset(table.predictors, "gram" if table.n >= table.d else "columns")
        gram = Gram(matrix, work)
    incoherence, (first, second) = gram.incoherence
    certificate: Record = {"format": 1, "kind": "design", "columns": list(names), "model": table.model, "k": plain.k}
    certificate |= {"rank": gram.rank, "incoherence": write_rational(incoherence), "matrix": matrix}
    certificate["largest_squared_norm"] = write_rational(as_rational(plain.largest_squared_norm, "a norm"))
    if products:
        certificate["response"] = {
            "products": list(map(write_rational, products)),
            "tau_zero": write_rational(max(map(abs, products))),
            "zero_error": write_rational(as_rational(plain.zero_error, "a norm")),
        }
    check_facts(certificate, gram)
    with workers:
        found = enclose(gram, plain.k, as_rational(plain.gap, "--gap"), timeout, workers, work)
    null_vector = None
    if found["restricted_eigenvalue"].upper == 0:
        at, values = read_vector(gram, found["restricted_eigenvalue"].part["witness"])
        largest = max(values, key=abs)
        null_vector = {names[j]: as_fraction(fmpq(x, largest)) for j, x in sorted(zip(at, values, strict=True))}
    intervals: dict[str, Any] = {
        name: Interval(as_fraction(one.lower), as_fraction(one.upper), one.shortfall) for name, one in found.items()
    }
    return replace(
        plain,
        certificate=certificate | {name: enclosure.part for name, enclosure in found.items()},
        shortfall=None,
        rank=gram.rank,
        incoherence=as_fraction(incoherence),
        incoherence_at=(names[first], names[second]),
        ort=incoherence == 0,
        null_vector=null_vector,
        **intervals,
    )
