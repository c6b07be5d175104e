"""`certify.design`: certified facts about a design matrix."""

from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq

from certify.designs.conditions import largest_k
from certify.designs.facts import Assumptions, Facts, Interval
from certify.designs.guarantees import Bound, bounds_for, conditions_on
from certify.estimators.restricted.enclose import enclose
from certify.estimators.restricted.records import Enclosure, Record
from certify.estimators.stopping import Timeout
from certify.kernel.datasets import MAX_COLUMNS
from certify.kernel.errors import InputError, Rejected
from certify.kernel.meter import Budget
from certify.kernel.rationals import as_fraction, as_rational, write_rational
from certify.kernel.spectrum import MAX_STEPS, check_facts
from certify.kernel.spectrum.eigenvalue import read_vector
from certify.kernel.spectrum.gram import Gram
from certify.tables.loading import load_table
from certify.tables.table import Table, dataset, inner_products
from certify.workers import Workers


class Design(Facts):
    """What `certify.design` returns. The proofs of the guarantees are checked when one is first read."""

    @cached_property
    def guarantees(self) -> tuple[Bound, ...]:
        """Which proved bounds apply, the least first."""
        return bounds_for(self)

    @cached_property
    def largest_inc_k(self) -> int | None:
        """0 if INC(1) fails; None under ORT, where every k holds."""
        return None if self.ort else max((largest_k(self, one) for one in conditions_on("incoherence")), default=0)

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
    standardize: bool = False,
    gap: Any = "0.01",
    timeout: Any = 120,
    jobs: int | None = None,
    scheduler: str | None = None,
    **reading: Any,
) -> Design:
    """The arguments are the options of `certify design`.

    `table` is a path, a DataFrame or an array, and `response` a column's name or its values. `reading` holds
    `ignore`, `skip_rows`, `header`, `decimal` and `sheet`. At the time-out or on Ctrl-C the enclosures are
    valid but wider.
    """
    assumptions = _assumptions(k, sigma, delta, l1_norm)
    gap, allowed, workers = as_rational(gap, "--gap"), Timeout(timeout), Workers(jobs, scheduler)
    _require(fmpq(1, 10**6) <= gap <= 1, "--gap must be between 1e-6 and 1; 0.01 is 1%")
    with allowed.needed("reading the table"):
        data = load_table(table, response, **reading)
    k = assumptions.k or 1
    _require(data.d <= MAX_COLUMNS, f"the table has {data.d:,} predictors; the limit is {MAX_COLUMNS:,}")
    _require(k <= data.d, f"--k is more than the number of predictors, {data.d}")
    work = Budget(MAX_STEPS, Rejected, "checking")
    try:
        with allowed.needed("finding the Gram matrix and its rank"):
            data = data.standardized() if standardize else data
            matrix = dataset(data.predictors, as_gram=data.n >= data.d)
            gram = Gram(matrix, work)
            certificate = _facts(data, gram, k) | {"matrix": matrix}
            check_facts(certificate, gram)
        with workers:
            enclosures = enclose(gram, k, gap, allowed, workers, work)
    except Rejected as error:
        raise InputError(f"the table cannot be certified: {error}") from None
    certificate |= {name: enclosure.part for name, enclosure in enclosures.items()}
    return _result(data, gram, enclosures, certificate, gap, assumptions)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


def _assumptions(k: Any, sigma: Any, delta: Any, l1_norm: Any) -> Assumptions:
    def given(value: Any, name: str) -> Fraction | None:
        return None if value is None else as_fraction(as_rational(value, name))

    k, sigma, l1_norm = given(k, "--k"), given(sigma, "--sigma"), given(l1_norm, "--l1-norm")
    delta = as_fraction(as_rational(delta, "--delta"))
    _require(k is None or (k >= 1 and k.denominator == 1), "--k must be a whole number, 1 or more")
    _require(sigma is None or sigma > 0, "--sigma must be above 0")
    _require(0 < delta < 1, "--delta is the probability of failure, and must lie strictly between 0 and 1")
    _require(l1_norm is None or l1_norm >= 0, "--l1-norm must not be negative")
    return Assumptions(None if k is None else int(k), sigma, delta, l1_norm)


def _facts(table: Table, gram: Gram, k: int) -> Record:
    facts: Record = {
        "format": 1,
        "kind": "design",
        "columns": list(table.names),
        "model": table.model,
        "k": k,
        "rank": gram.rank,
        "incoherence": write_rational(gram.incoherence[0]),
        "largest_squared_norm": write_rational(gram.entry(gram.longest_column, gram.longest_column)),
    }
    if table.response is not None:
        *products, square = (product / table.n for product in inner_products(table.columns, table.response))
        facts["response"] = {
            "products": list(map(write_rational, products)),
            "tau_zero": write_rational(max(map(abs, products))),
            "zero_error": write_rational(square),
        }
    return facts


def _result(
    table: Table, gram: Gram, enclosures: dict[str, Enclosure], certificate: Record,
    gap: fmpq, assumptions: Assumptions,
) -> Design:  # fmt: skip
    def of_response(key: str) -> Fraction | None:
        return as_fraction(as_rational(certificate["response"][key], key)) if table.response else None

    def interval(name: str) -> Interval:
        found = enclosures[name]
        return Interval(as_fraction(found.lower), as_fraction(found.upper), found.shortfall)

    names, (incoherence, (first, second)) = table.names, gram.incoherence
    squared_norms = tuple(as_fraction(gram.entry(j, j)) for j in range(gram.d))
    null_vector = None
    if enclosures["restricted_eigenvalue"].upper == 0:
        at, values = read_vector(gram, certificate["restricted_eigenvalue"]["witness"])
        largest = max(values, key=abs)
        null_vector = {names[j]: as_fraction(fmpq(x, largest)) for j, x in sorted(zip(at, values, strict=True))}
    return Design(
        n=gram.n,
        d=gram.d,
        columns=names,
        response=table.response.name if table.response else None,
        notes=table.notes,
        model=table.model,
        means=tuple(as_fraction(column.mean) for column in table.predictors),
        scales=tuple(as_fraction(column.scale) for column in table.predictors),
        rank=gram.rank,
        squared_norms=squared_norms,
        longest_column=names[gram.longest_column],
        largest_squared_norm=squared_norms[gram.longest_column],
        incoherence=as_fraction(incoherence),
        incoherence_at=(names[first], names[second]),
        ort=incoherence == 0,
        lambda_min=interval("lambda_min"),
        k=certificate["k"],
        restricted_eigenvalue=interval("restricted_eigenvalue"),
        compatibility=interval("compatibility"),
        null_vector=null_vector,
        tau_zero=of_response("tau_zero"),
        zero_error=of_response("zero_error"),
        gap=as_fraction(gap),
        assumptions=assumptions,
        certificate=certificate,
    )
