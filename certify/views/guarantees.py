"""A design's guarantees in words: the best one that is of use, and then all of them."""

from dataclasses import replace
from fractions import Fraction

from rich.text import Text

from certify.designs.design import Design
from certify.designs.guarantees import Bound
from certify.kernel.optimality.criterion import ESTIMATORS
from certify.views.display import Fact, Section, decimal, safe

_TITLES = {estimator.predicate: estimator.title for estimator in ESTIMATORS.values()}
_SYMBOLS = {"sigma": "σ", "l1_norm": "|θ*|₁", "kappa": "κ", "^2": "²", "*": "·", "θ·": "θ*"}


def _title(bound: Bound) -> str:
    return _TITLES.get(bound.estimator, bound.estimator.replace("_", " "))


def name_of(bound: Bound) -> str:
    return bound.label.removesuffix(", in expectation") + ", as printed" * (
        bound.printed and "printed" not in bound.label
    )


def _shown(value: Fraction | None, formula: str | None, digits: int = 4) -> str:
    if value is not None:
        return decimal(value, digits, "up")
    text = formula or ""
    for name, symbol in _SYMBOLS.items():
        text = text.replace(name, symbol)
    return text


def _tuning(bound: Bound) -> str:
    return f" at τ = {_shown(bound.tau, bound.tau_formula, 6)}" if bound.tau_formula else ""


def leading(design: Design) -> Bound | None:
    """The least bound that holds with probability 1 − δ. Where none is a number, one that awaits the fewest options."""
    held = [bound for bound in design.guarantees if bound.applies and not bound.in_expectation]
    return min(held, key=lambda bound: (bound.bound is None, bound.reason.count("--")), default=None)


def best_bound(design: Design) -> list[Fact]:
    best, assumed, variance = leading(design), design.assumptions, design.variance_of_y
    if best is None:
        return [("Bound", "None of the proved bounds applies to this table. The reasons are below.")]
    claim = (
        f"With probability {decimal(1 - assumed.delta, 10, 'down')}, the fitted values of {_title(best)}"
        f"{_tuning(best)} are within a mean squared error of {_shown(best.bound, best.formula)} of the true means."
    )
    rows: list[Fact] = [("Bound", Text(claim, "bold"))]
    if best.useful is False and variance is not None:
        useless = f"No bound is of use here. Even the least is above {decimal(variance, 4)}, the variance of y, "
        rows = [("Useless", Text(useless + "which is the error of predicting the mean.", "yellow")), ("Least", claim)]
    elif best.bound is not None and variance:
        share = decimal(100 * best.bound / variance, 2, "up")
        rows.append(("Of use", f"That is {share}% of the variance of y, which is the error of predicting the mean."))
    elif best.bound is None:
        rows.append(("For a number", best.reason.rpartition("for a number ")[2]))
    values = {"σ": assumed.sigma, "k": assumed.k, "|θ*|₁": assumed.l1_norm}
    meanings = {
        "σ": "sub-Gaussian noise with σ = {}",
        "k": "at most k = {} nonzero coefficients",
        "|θ*|₁": "|θ*|₁ ≤ {}",
    }
    given = [meanings[name].format(decimal(Fraction(value))) for name, value in values.items() if value is not None]
    rows.append(("You assume", ", ".join(["the model below", *given]) + ". No table can confirm that."))
    return [*rows, ("Proof", f"certify explain {best.id}")]


def _line(design: Design, bound: Bound) -> Text:
    line = Text(f"≤ {_shown(bound.bound, bound.formula)}{' in expectation' * bound.in_expectation}{_tuning(bound)}")
    if bound.useful is False:
        line.append(", useless", "yellow")
    if bound.estimator == "lasso" and bound.tau and design.tau_zero is not None and bound.tau >= design.tau_zero:
        line.append(", where the Lasso is zero", "yellow")
    line.append(f"  [{name_of(bound)}]", "dim")
    if bound.applies is None:
        line.append(f"\n  if it applies; {safe(bound.reason)}", "yellow")
    return line


def guarantee_sections(design: Design) -> list[Section]:
    """An estimator's bounds are shown with the least first. Of those that may not apply, one is enough."""
    usable: dict[str, list[Text]] = {}
    unusable: dict[str, dict[str, None]] = {}
    for bound in design.guarantees:
        if not bound.formula:
            why = f"{'Does not' if bound.applies is False else 'May'} apply: {safe(bound.reason)}."
            unusable.setdefault(why, {})[name_of(replace(bound, printed=False))] = None
        elif bound.applies or not (bound.printed or bound.in_expectation):
            usable.setdefault(_title(bound), []).append(_line(design, bound))
    bounds: list[Fact] = [(name, Text("\n").join(lines)) for name, lines in usable.items()]
    others: list[Fact] = [
        ("", Text.assemble("; ".join(names), (f"\n  {why}", "dim"))) for why, names in unusable.items()
    ]
    level = decimal(1 - design.assumptions.delta, 10, "down")
    sections = [(f"All bounds on the mean squared error, with probability {level}", bounds), ("Not available", others)]
    return [section for section in sections if section[1]]
