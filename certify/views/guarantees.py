"""A design's guarantees in words: the best proved bound first, with the printed one beside it."""

from fractions import Fraction

from rich.text import Text

from certify.designs.design import Design
from certify.designs.guarantees import Bound
from certify.kernel.optimality.criterion import ESTIMATORS
from certify.views.display import Fact, decimal, safe

_TITLES = {estimator.predicate: estimator.title for estimator in ESTIMATORS.values()}
_SYMBOLS = {"sigma": "σ", "l1_norm": "|θ*|₁", "kappa": "κ", "^2": "²", "*": "·", "θ·": "θ*"}


def _shown(value: Fraction | None, formula: str | None) -> str:
    if value is not None:
        return decimal(value, 4, "up")
    text = formula or ""
    for name, symbol in _SYMBOLS.items():
        text = text.replace(name, symbol)
    return text


def _line(design: Design, bound: Bound, best: bool) -> Text:
    line = Text.assemble((f"≤ {_shown(bound.bound, bound.formula)}", "bold green" if best else ""))
    line.append(" in expectation" * bound.in_expectation)
    if bound.tau_formula:
        line.append(
            f" at τ = {decimal(bound.tau, 6, 'up') if bound.tau is not None else _shown(None, bound.tau_formula)}"
        )
    line.append(f"  {bound.id}{' (printed)' * bound.printed}", "dim")
    if bound.applies is None:
        line.append(f"\n  if it applies; {safe(bound.reason)}", "yellow")
    if (
        bound.estimator == "lasso"
        and None not in (bound.tau, design.tau_zero)
        and (bound.tau or 0) >= (design.tau_zero or 0)
    ):
        line.append("\n  the Lasso is zero at this τ", "yellow")
    if bound.bound is not None and design.zero_error is not None and bound.bound >= design.zero_error:
        line.append("\n  above the error of predicting zero", "yellow")
    return line


def guarantee_sections(design: Design) -> list[tuple[str, list[Fact]]]:
    usable: dict[str, list[Text]] = {}
    unusable: dict[str, list[str]] = {}
    for bound in design.guarantees:
        if bound.formula:
            lines = usable.setdefault(_TITLES.get(bound.estimator, bound.estimator.replace("_", " ")), [])
            lines.append(_line(design, bound, best=not lines and bool(bound.applies)))
        else:
            verdict = "does not apply" if bound.applies is False else "may apply"
            unusable.setdefault(f"{verdict}: {safe(bound.reason)}", []).append(bound.id.partition(".")[0])
    probability = decimal(1 - design.assumptions.delta, 10, "down")
    sections: list[tuple[str, list[Fact]]] = [
        (
            f"Mean squared error, with probability {probability}, under your assumptions",
            [(name, Text("\n").join(lines)) for name, lines in usable.items()],
        ),
        ("Not available for this design", [("\n".join(dict.fromkeys(ids)), why) for why, ids in unusable.items()]),
    ]
    return [section for section in sections if section[1]]
