"""A fit on the terminal."""

from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from certify.fitting.comparison import NEGLIGIBLE, Compared
from certify.fitting.fit import Fit
from certify.kernel.optimality.criterion import ESTIMATORS
from certify.kernel.rationals import as_rational
from certify.views.display import SHORTFALLS, Fact, decimal, facts, listed, safe

_MODELS = {
    "as given": "the table as it stands, with no intercept",
    "centred": "a free intercept",
    "standardized": "a free intercept, and predictors centred and scaled to norm √n",
}
_UNIQUE = {True: "yes", False: "no; the certificate holds a second minimiser", None: "undecided"}
_MOST_ROWS = 60
_DIGITS = 10


def show(fit: Fit, console: Console, certificate: Path | None) -> None:
    written: list[Fact] = [] if certificate is None else [("Certificate", safe(str(certificate)))]
    console.print(facts([*summary(fit), *written]), "", coefficients(fit))
    if fit.compared is not None:
        console.print("", facts(judgement(fit, fit.compared)))


def summary(fit: Fit) -> list[Fact]:
    _, name, symbol, addition = ESTIMATORS[fit.estimator]
    setting = "" if fit.parameter is None else f", {symbol} = {decimal(fit.parameter, 12)}"
    rows: list[Fact] = [
        ("Table", f"{fit.n:,} rows × {fit.d:,} predictor{'s' * (fit.d > 1)}, response {safe(fit.response)}"),
        ("Predictors", listed(fit.columns)),
        *(("Note", safe(note)) for note in fit.notes),
        ("Model", _MODELS[fit.model]),
        ("Estimator", f"{name}{setting}: min (1/n)|y − Xθ|²{addition}"),
        ("Objective", decimal(fit.objective, _DIGITS)),
    ]
    if fit.optimal:
        shortest = ". This one is the shortest" * ("weights" in fit.certificate)
        rows += [
            ("Optimal", Text("yes, checked exactly", "green")),
            ("Unique", _UNIQUE[fit.unique] + shortest),
        ]
    else:
        lower = decimal(fit.lower_bound, _DIGITS, "down")
        verdict = f"not shown, as {SHORTFALLS[fit.shortfall or '']}. The optimum is at least {lower}."
        rows.append(("Optimal", Text(verdict, "yellow")))
    return rows


def coefficients(fit: Fit) -> Table:
    columns = {"coefficient": [fit.intercept, *fit.coefficients]}
    if fit.model == "standardized":
        columns = {"standardized": columns["coefficient"]}
        columns["original units"] = [fit.original_intercept, *fit.original_coefficients]
    if fit.compared is not None:
        columns["yours"] = [fit.compared.intercept, *fit.compared.coefficients]
    names = ["(intercept)", *fit.columns]
    used = [j for j in range(1, len(names)) if any(values[j] for values in columns.values())]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, min_width=40, caption_justify="left")
    table.add_column("column", overflow="fold")
    for title in columns:
        table.add_column(title, justify="right", no_wrap=True)
    for j in [0] * (fit.model != "as given") + used[:_MOST_ROWS]:
        table.add_row(safe(names[j]), *(decimal(values[j], _DIGITS) for values in columns.values()))
    remarks = [f"{len(used) - _MOST_ROWS:,} more are in --json."] * (len(used) > _MOST_ROWS)
    remarks += [f"Exactly zero: {fit.d - len(used):,} of {fit.d:,}."] * (len(used) < fit.d)
    table.caption = " ".join(remarks) or None
    return table


def judgement(fit: Fit, theirs: Compared) -> list[Fact]:
    excess = theirs.objective - fit.objective
    close = as_rational(abs(excess), "gap") <= NEGLIGIBLE * as_rational(theirs.objective, "objective")
    if not theirs.feasible:
        size = f"|θ|₀ = {len(theirs.support)}"
        if fit.estimator == "l1_ball" and fit.parameter is not None:
            size = f"|θ|₁ exceeds R by {decimal(sum(map(abs, theirs.coefficients)) - fit.parameter, 3)}"
        verdict = Text(f"outside the constraint: {size}", "yellow" if close else "red")
    elif not fit.optimal:
        verdict = Text("undecided, as the optimum is not known", "yellow")
    elif close:
        verdict = Text("optimal to 8 digits of the objective" if excess else "exactly optimal", "green")
    else:
        verdict = Text("not optimal", "red")
    if fit.optimal:
        share = f", or {decimal(100 * excess / fit.objective, 3)}% of the optimum"
        gap = decimal(excess, 6) + share if excess and fit.objective else decimal(excess, 6)
    else:
        most = decimal(theirs.objective - fit.lower_bound, 6, "up")
        gap = f"between {decimal(excess, 6, 'down')} and {most}"
    rows: list[Fact] = [("Your answer", verdict), ("Gap", gap)]
    for title, these, those in (
        ("Extra", theirs.support, fit.support),
        ("Missing", fit.support, theirs.support),
    ):
        if fit.unique and (different := sorted(set(these) - set(those), key=fit.columns.index)):
            rows.append((title, listed(different)))
    if theirs.rounded:
        rows.append(("Rounding", f"taken as zero: {listed(theirs.rounded)}"))
    if fit.model != "as given" and not theirs.intercept_given:
        rows.append(("Intercept", "none was given, so the best one for your slopes is used"))
    for position, convention in enumerate(theirs.conventions):
        rows.append(("Convention", f"{'or with' if position else 'it fits the problem with'} {convention}"))
    return rows
