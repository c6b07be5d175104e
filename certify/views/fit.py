"""A fit in words, and on the terminal."""

from fractions import Fraction

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from certify.fitting.comparison import Compared
from certify.fitting.fit import Fit
from certify.kernel.optimality.criterion import ESTIMATORS
from certify.views.display import SHORTFALLS, Fact, Section, decimal, listed, safe, show_sections, table_facts

_UNIQUE = {True: "yes", False: "no; the certificate holds a second minimiser", None: "undecided"}
_VERDICTS = {
    "exact": ("exactly optimal", "green"),
    "within tolerance": ("optimal, to within a solver's tolerance", "green"),
    "off": ("not optimal", "red"),
    "undecided": ("undecided, as the optimum is not known", "yellow"),
}
_MOST_ROWS = 60
_DIGITS = 10


def show(fit: Fit, console: Console) -> None:
    *opening, guarantee = sections(fit)
    show_sections(opening, console)
    console.print("", coefficients(fit), "")
    show_sections([guarantee], console)


def sections(fit: Fit) -> list[Section]:
    _, name, symbol, addition = ESTIMATORS[fit.estimator]
    setting = "" if fit.parameter is None else f", {symbol} = {decimal(fit.parameter, 12)}"
    rows = table_facts(fit.n, fit.columns, fit.response, fit.notes, fit.model)
    rows += [
        ("Estimator", f"{name}{setting}: min (1/n)|y − Xθ|²{addition}"),
        ("Objective", decimal(fit.objective, _DIGITS)),
    ]
    why = f", as {SHORTFALLS[fit.shortfall]}" if fit.shortfall else ""
    if fit.optimal:
        unique = _UNIQUE[fit.unique] + why * (fit.unique is None)
        unique += ". This one is the shortest" * ("weights" in fit.certificate)
        rows += [("Optimal", Text("yes, checked exactly", "green")), ("Unique", unique)]
    else:
        lower = decimal(fit.lower_bound, _DIGITS, "down")
        rows.append(("Optimal", Text(f"not shown{why}. The optimum is at least {lower}.", "yellow")))
    judged = [("Your answer", _judgement(fit, fit.compared))] if fit.compared else []
    return [*judged, ("The fit", rows), ("How far it is from the truth", _guarantee(fit))]


def coefficients(fit: Fit) -> Table:
    columns = {"coefficient": [fit.intercept, *fit.coefficients]}
    if fit.model == "standardized":
        columns = {"standardized": columns["coefficient"]}
        columns["table's units"] = [fit.original_intercept, *fit.original_coefficients]
    if (theirs := fit.compared) and theirs.units == "table":
        columns["yours"] = [theirs.original_intercept, *theirs.original_coefficients]
    elif theirs:
        columns["yours"] = [theirs.intercept, *theirs.coefficients]
    names = ["(intercept)", *fit.columns]
    used = [j for j in range(1, len(names)) if any(values[j] for values in columns.values())]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, min_width=40, caption_justify="left")
    table.add_column("column", overflow="fold")
    for title in columns:
        table.add_column(title, justify="right", no_wrap=True)
    for j in [0] * (fit.model != "as given") + used[:_MOST_ROWS]:
        table.add_row(Text(safe(names[j])), *(decimal(values[j], _DIGITS) for values in columns.values()))
    remarks = [f"{len(used) - _MOST_ROWS:,} more are in --json."] * (len(used) > _MOST_ROWS)
    remarks += [f"Exactly zero: {fit.d - len(used):,} of {fit.d:,}."] * (len(used) < fit.d)
    table.caption = " ".join(remarks) or None
    return table


def _judgement(fit: Fit, theirs: Compared) -> list[Fact]:
    verdict = Text(*_VERDICTS[theirs.verdict])
    if not theirs.feasible:
        size = f"|θ|₀ = {len(theirs.support)}"
        if fit.estimator == "l1_ball" and fit.parameter is not None:
            size = f"|θ|₁ exceeds R by {decimal(sum(map(abs, theirs.coefficients)) - fit.parameter, 3)}"
        verdict.append(f"; it is outside the constraint, as {size}")
    rows: list[Fact] = [
        ("" if place else "It solves", Text(f"{'or' if place else 'the problem'} with {convention}", "bold"))
        for place, convention in enumerate(theirs.conventions)
    ]
    rows.append(("For this problem" if rows else "Verdict", verdict))
    rows += [("Read as", safe("; ".join(theirs.reading)))] * bool(theirs.reading)
    rows.append(("Gap", _gap(fit, theirs.objective)))
    for title, these, those in (("Extra", theirs.support, fit.support), ("Missing", fit.support, theirs.support)):
        if fit.unique and (different := set(these) - set(those)):
            rows.append((title, listed([name for name in these if name in different])))
    if theirs.rounded:
        rows.append(("Rounding", f"taken as zero: {listed(theirs.rounded)}"))
    if fit.model != "as given" and not theirs.intercept_given:
        rows.append(("Intercept", "none was given, so the best one for your slopes is used"))
    return rows


def _gap(fit: Fit, objective: Fraction) -> str:
    if fit.gap is None:
        least, most = objective - fit.objective, objective - fit.lower_bound
        return f"between {decimal(least, 6, 'down')} and {decimal(most, 6, 'up')}"
    return decimal(fit.gap) + (f", or {decimal(100 * fit.relative_gap, 3)}% of the optimum" if fit.relative_gap else "")


def _guarantee(fit: Fit) -> list[Fact]:
    if (found := fit.guarantee) is None:
        return [("No guarantee", fit.guarantee_reason or "")]
    whose = "both these fitted values and yours" if fit.compared else "the fitted values"
    claim = (
        f"With probability {decimal(1 - found.delta, 10, 'down')}, {whose} are within a mean squared error of "
        f"{decimal(found.bound, 4, 'up')} of the true means."
    )
    variance = f"the variance of y, {decimal(found.variance_of_y, 4)}, which is the error of predicting the mean."
    use = Text(f"Useless: that is no less than {variance}", "yellow")
    if found.bound < found.variance_of_y:
        use = Text(f"That is {decimal(100 * found.bound / found.variance_of_y, 2, 'up')}% of {variance}")
    sigma = decimal(found.sigma, 4, "up")
    return [
        ("Guarantee", Text(claim, "bold")),
        ("", use),
        (
            "σ",
            f"{sigma}, as you gave it" if found.sigma_given else f"at most {sigma}, by the residuals of least squares",
        ),
        ("It assumes", "that " + ", and that ".join(found.assumes)),
        ("Proof", f"certify explain {found.id}"),
    ]
