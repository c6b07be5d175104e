"""A design's facts in words, and on the terminal."""

from fractions import Fraction

from rich.console import Console
from rich.text import Text

from certify.designs.conditions import limit_at
from certify.designs.design import Design
from certify.designs.facts import Interval
from certify.designs.guarantees import conditions_on
from certify.views.display import SHORTFALLS, Fact, Section, decimal, safe, show_sections, table_facts
from certify.views.guarantees import best_bound, guarantee_sections

_UNCERTIFIED = {
    "size limit": "The table is past the limits of the search, which takes up to 2,000 predictors.",
    "time-out": "The time ran out before XᵀX was certified; give it a longer --timeout.",
}


def show(design: Design, console: Console) -> None:
    show_sections(sections(design), console)


def sections(design: Design) -> list[Section]:
    table = table_facts(design.n, design.columns, design.response, design.notes, design.model)
    if design.shortfall:
        table.append(("Limit", Text(f"{_UNCERTIFIED[design.shortfall]} Less is known, with no certificate.", "yellow")))
    return [
        ("The best bound", best_bound(design)),
        ("The table", table + _response(design)),
        *guarantee_sections(design),
        ("Conditions on the design", _conditions(design)),
        *[("How far the columns are from being dependent", _spectrum(design))] * (not design.shortfall),
    ]


def _response(design: Design) -> list[Fact]:
    if design.tau_zero is None or design.variance_of_y is None:
        return []
    return [
        ("Variance of y", f"{decimal(design.variance_of_y)}, the error of predicting the mean"),
        ("The Lasso", f"is zero for τ ≥ {decimal(design.tau_zero, 6, 'up')}"),
    ]


def _conditions(design: Design) -> list[Fact]:
    rank = "not known"
    if design.rank is not None:
        rank = f"{design.rank:,} of {design.d:,}" + ", so XᵀX is singular" * (design.rank < design.d)
    norms = _verdict(True, "every |X_j| ≤ √n")
    if design.largest_squared_norm > 1:
        size = decimal(design.largest_squared_norm, 6, "up")
        norms = _verdict(False, f"{safe(design.longest_column)} has |X_j|²/n = {size}, above 1")
    rows: list[Fact] = [("Rank", rank), ("Column norms", norms)]
    if design.incoherence is None or design.incoherence_at is None:
        return rows
    first, second = map(safe, design.incoherence_at)
    place = f"from the norm of {first}" if first == second else f"between {first} and {second}"
    size = "0" if design.ort else f"{decimal(design.incoherence, 6, 'up')}, {place}"
    rows += [
        ("Incoherence", f"{size}. This is the largest entry of |XᵀX/n − I|."),
        ("ORT", _verdict(bool(design.ort), "it means orthogonal columns of norm √n, so that XᵀX/n = I")),
    ]
    most = design.largest_inc_k
    held = "every k" if most is None else f"k up to {most:,}" if most else "no k"
    for condition in conditions_on("incoherence"):
        if limit := limit_at(design, condition, design.k):
            meaning = f"it means an incoherence of at most {limit}. INC(k) holds for {held}."
            rows.append((f"INC({design.k})", _verdict(most is None or most >= design.k, meaning)))
    return rows


def _verdict(holds: bool, detail: str) -> Text:
    return Text.assemble(("holds", "green") if holds else ("fails", "red"), f": {detail}")


def _spectrum(design: Design) -> list[Fact]:
    sparse = f"for t that is close to having {design.k} nonzero entr{'y' if design.k == 1 else 'ies'}"
    rows: list[Fact] = [
        ("λ_min", _interval(design.lambda_min, design.gap, "the least eigenvalue of XᵀX/n")),
        ("Restricted eigenvalue", _interval(design.restricted_eigenvalue, design.gap, f"the same, {sparse}")),
        ("Compatibility", _interval(design.compatibility, design.gap, "the same again, with t's size in the ℓ₁ norm")),
    ]
    if design.null_vector is not None:
        entries = sorted(design.null_vector.items(), key=lambda entry: -abs(entry[1]))
        shown = ", ".join(f"{safe(name)}: {decimal(value, 4)}" for name, value in entries[:6])
        more = f", and {len(entries) - 6:,} more in --json" * (len(entries) > 6)
        rows.append(("Null vector", f"Xt = 0 for such a t, with {shown}{more}"))
    return rows


def _interval(interval: Interval, gap: Fraction, meaning: str) -> Text:
    digits = 3 + len(str(int(1 / gap)))
    lower, upper = decimal(interval.lower, digits, "down"), decimal(interval.upper, digits, "up")
    text = Text.assemble(
        f"exactly {lower}" if lower == upper else f"between {lower} and {upper}", (f": {meaning}", "dim")
    )
    if interval.shortfall:
        text.append(f"\nWider than {decimal(100 * gap)}%: {SHORTFALLS[interval.shortfall]}.", "yellow")
    return text
