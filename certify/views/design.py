"""A design's facts in words, and on the terminal."""

from fractions import Fraction

from rich.console import Console
from rich.text import Text

from certify.designs.design import Design
from certify.designs.facts import Interval
from certify.views.display import SHORTFALLS, Fact, decimal, facts, listed, safe
from certify.views.guarantees import guarantee_sections

_MODELS = {
    "as given": "y = Xθ + ε for the table as it stands, with no intercept",
    "standardized": "y = intercept + Xθ + ε for predictors centred and scaled to norm √n; θ is in those units",
}


def show(design: Design, console: Console) -> None:
    gap: list[Fact] = [("", "")]
    console.print(facts([fact for _, section in sections(design) for fact in gap + section][1:]))
    for heading, rows in guarantee_sections(design):
        console.print()
        console.rule(heading, align="left", style="dim")
        console.print(facts(rows))


def sections(design: Design) -> list[tuple[str, list[Fact]]]:
    return [
        ("The table", _table(design)),
        ("Conditions on the design", _conditions(design)),
        ("Certified enclosures", _spectrum(design)),
        ("For comparison", _use(design)),
    ]


def _table(design: Design) -> list[Fact]:
    response = "no response" if design.response is None else f"response {safe(design.response)}"
    return [
        ("Table", f"{design.n:,} rows × {design.d:,} predictor{'s' * (design.d > 1)}, {response}"),
        ("Predictors", listed(design.columns)),
        *(("Note", safe(note)) for note in design.notes),
        ("Model", _MODELS[design.model]),
    ]


def _conditions(design: Design) -> list[Fact]:
    first, second = map(safe, design.incoherence_at)
    place = f"from the norm of {first}" if first == second else f"between {first} and {second}"
    longest = f"{safe(design.longest_column)} has |X_j|²/n = {decimal(design.largest_squared_norm, 6, 'up')}"
    norms = _verdict(True, "every |X_j| ≤ √n")
    if design.largest_squared_norm > 1:
        norms = _verdict(False, f"{longest}, above 1; --standardize mends this")
    if design.largest_inc_k is None:
        inc = _verdict(True, "for every k")
    elif design.largest_inc_k:
        inc = _verdict(design.largest_inc_k >= design.k, f"the largest k that holds is {design.largest_inc_k:,}")
    else:
        inc = _verdict(False, "the incoherence is too large even for k = 1")
    return [
        ("Rank", f"{design.rank:,} of {design.d:,}" + ", so XᵀX is singular" * (design.rank < design.d)),
        ("Column norms", norms),
        ("Incoherence", "0" if design.ort else f"{decimal(design.incoherence, 6, 'up')}, {place}"),
        ("ORT", _verdict(design.ort, "XᵀX/n = I" if design.ort else "XᵀX/n is not I")),
        (f"INC({design.k})", inc),
    ]


def _verdict(holds: bool, detail: str) -> Text:
    return Text.assemble(("holds", "green") if holds else ("fails", "red"), f": {detail}")


def _spectrum(design: Design) -> list[Fact]:
    chosen = f" for k = {design.k}"
    rows: list[Fact] = [
        ("λ_min of XᵀX/n", _interval(design.lambda_min, design.gap, "")),
        ("Restricted eigenvalue", _interval(design.restricted_eigenvalue, design.gap, chosen)),
        ("Compatibility", _interval(design.compatibility, design.gap, chosen)),
    ]
    if design.null_vector is not None:
        entries = sorted(design.null_vector.items(), key=lambda entry: -abs(entry[1]))
        shown = ", ".join(f"{safe(name)}: {decimal(value, 4)}" for name, value in entries[:6])
        more = f", and {len(entries) - 6:,} more in --json" * (len(entries) > 6)
        rows.append(("Null vector", f"Xt = 0 for t in the cone with {shown}{more}"))
    return rows


def _interval(interval: Interval, gap: Fraction, suffix: str) -> Text:
    digits = 3 + len(str(int(1 / gap)))
    lower, upper = decimal(interval.lower, digits, "down"), decimal(interval.upper, digits, "up")
    text = Text((f"exactly {lower}" if lower == upper else f"between {lower} and {upper}") + suffix)
    if interval.shortfall:
        text.append(f"\nWider than {decimal(100 * gap)}%: {SHORTFALLS[interval.shortfall]}.", "yellow")
    return text


def _use(design: Design) -> list[Fact]:
    rows: list[Fact] = []
    if design.tau_zero is not None and design.zero_error is not None:
        rows.append(("The Lasso is zero", f"for τ ≥ {decimal(design.tau_zero, 6, 'up')}"))
        rows.append(("Predicting zero", f"has a mean squared error |y|²/n of {decimal(design.zero_error)}"))
    assumed = design.assumptions
    values = {"k": assumed.k, "σ": assumed.sigma, "|θ*|₁": assumed.l1_norm, "δ": assumed.delta}
    given = [f"{name} = {decimal(Fraction(value))}" for name, value in values.items() if value is not None]
    absent = [name for name, value in values.items() if value is None]
    return [*rows, ("Your assumptions", ", ".join(given) + f"; not given: {', '.join(absent)}" * bool(absent))]
