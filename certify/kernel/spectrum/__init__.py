"""Checking the certificates of `design`.

With G = XᵀX/n, and t ranging over the cone |t_{S^c}|₁ ≤ 3|t_S|₁,

    restricted eigenvalue  = min over |S| ≤ k of   tᵀGt / |t_S|₂²,
    compatibility constant = min over |S| = k of k·tᵀGt / |t_S|₁²,

so λ_min ≤ restricted eigenvalue ≤ compatibility constant.
"""

from flint import fmpq

from certify.kernel import datasets
from certify.kernel.errors import Rejected
from certify.kernel.fields import field, step
from certify.kernel.meter import Budget
from certify.kernel.rationals import write_decimal
from certify.kernel.spectrum.cones import check_enclosure
from certify.kernel.spectrum.eigenvalue import check_lambda_min
from certify.kernel.spectrum.gram import Gram

MAX_STEPS = 3 * 10**9  # a step is about one operation on small integers


def check_design(certificate: dict[str, object]) -> str:
    """What the certificate establishes, in words. Raises Rejected, and nothing else, if it does not."""
    work = Budget(MAX_STEPS, Rejected, "checking")
    if field(certificate, "format", int) != 1 or certificate.get("kind") != "design":
        raise Rejected('expected "format": 1 and "kind": "design"')
    with step("matrix"):
        gram = Gram(certificate.get("matrix"), work)
    check_facts(certificate, gram)
    k = datasets.bounded(certificate, "k", 1, gram.d)
    with step("lambda_min"):
        smallest = check_lambda_min(gram, certificate.get("lambda_min"), work)
    if gram.rank > gram.n:
        raise Rejected("rank: it exceeds the number of rows, so no design has this Gram matrix")
    with step("restricted_eigenvalue"):
        restricted = check_enclosure(gram, k, False, certificate.get("restricted_eigenvalue"), smallest[0], work)
    with step("compatibility"):
        known = max(smallest[0], restricted[0])
        compatibility = check_enclosure(gram, k, True, certificate.get("compatibility"), known, work)
    return (
        f"The {gram.n} × {gram.d} design in the certificate has rank {gram.rank}, incoherence at most "
        f"{write_decimal(gram.incoherence[0], rounding='up')} and λ_min {_shown(*smallest)}. For k = {k}, "
        f"its restricted eigenvalue is {_shown(*restricted)} "
        f"and its compatibility constant is {_shown(*compatibility)}."
    )


def check_facts(certificate: dict[str, object], gram: Gram) -> None:
    """The figures that follow from the data by plain arithmetic. Xᵀy/n and |y|²/n are data, like G."""
    if field(certificate, "rank", int) != gram.rank:
        raise Rejected(f"rank: it is {gram.rank}")
    _require_equal(certificate, "incoherence", gram.incoherence[0])
    _require_equal(certificate, "largest_squared_norm", gram.entry(gram.longest_column, gram.longest_column))
    if "response" in certificate:
        with step("response"):
            response = certificate["response"]
            texts = datasets.sized(field(response, "products", list), gram.d, "Xᵀy/n")
            products = [datasets.rational(text, "Xᵀy/n") for text in texts]
            _require_equal(response, "tau_zero", max(map(abs, products)))
            square = datasets.number(response, "zero_error")
            if square < 0 or any(x * x > gram.entry(j, j) * square for j, x in enumerate(products)):
                raise Rejected("no vector y has these inner products")


def _require_equal(certificate: object, key: str, value: fmpq) -> None:
    if datasets.number(certificate, key) != value:
        raise Rejected(f"{key}: the stated value is not that of the data, about {write_decimal(value)}")


def _shown(lower: fmpq, upper: fmpq) -> str:
    if upper == 0:
        return "exactly 0"
    return f"in [{write_decimal(lower, rounding='down')}, {write_decimal(upper, rounding='up')}]"
