"""Results as Jupyter shows them: a fragment of HTML with typeset mathematics, which loads nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from markupsafe import Markup

from certify.audit.certifier import Certifier
from certify.audit.records import ClaimRecord, Scope
from certify.audit.suite import Suites
from certify.checking.decision import Decision
from certify.kernel.optimality.criterion import ESTIMATORS
from certify.views import decision as in_words
from certify.views import words
from certify.views.formulas import Sheet
from certify.views.frame import render
from certify.views.narration import Narration

if TYPE_CHECKING:  # these bring in the solvers
    from certify.designs.design import Design
    from certify.fitting.fit import Fit

Row = tuple[str, object]
_REGRESSION = Scope(None, (), {"let": ["X: matrix(n, d)", "y: vector(n)", "theta, theta_hat: vector(d)", "k: integer"]})


def _apart(parts: Iterable[str]) -> Markup:
    return Markup(",&emsp;").join(parts)


def _fragment(*sections: tuple[str, Iterable[Row]], **more: object) -> str:
    shown = [(heading, [row for row in rows if row[1]]) for heading, rows in sections]
    return render("notebook.html", sections=shown, **{"table": None, "told": None, **more})


def decision(shown: Decision) -> str:
    sheet, told = Sheet(), Narration(shown.checked) if shown.checked and shown else None
    return _fragment(("", _decided(shown, sheet)), told=told, sheet=sheet)


def _decided(shown: Decision, sheet: Sheet) -> Iterator[Row]:
    scope = Scope(None, (), {"let": shown.let})
    yield shown.verdict, sheet.formula(shown.claim, scope)
    yield "Given", _apart(sheet.formula(text, scope) for text in shown.given)
    yield "Where", _apart(sheet.legend())
    yield "Why", shown.reason
    if shown.statement and shown.evidence:
        yield "Seems to fail at", _apart(sheet.instance(shown.statement, shown.evidence))
    if shown.statement and shown.counterexample:
        yield "At", _apart(sheet.instance(shown.statement, shown.counterexample))
    yield from ((label, text) for label, text in in_words.failure(shown) if label != "At")
    for number, link in enumerate([] if shown else shown.links, 1):
        yield f"Link {number}: {link.verdict}", sheet.formula(link.claim, scope)
    yield "To be shown", _apart(sheet.formula(text, scope) for text in shown.stuck)
    yield "Constant", shown.constant
    if shown.pinned:
        yield "", in_words.about_the_constant(shown.pinned.to_json())
        for label, text in in_words.both_sides(shown.pinned):
            yield label, sheet.formula(str(text), scope) if label == "Proved" else text
    for number, repair in enumerate(shown.repairs, 1):
        yield f"Repair {number}", _apart([sheet.formula(repair["claim"], scope), repair["change"]])


def claim(shown: ClaimRecord) -> str:
    """The verdict is that of its stored certificate, so that showing a claim starts no search."""
    shown.result.load_proofs()
    sheet, settled = Sheet(), Certifier(Suites(), stored_only=True).settle(shown)
    hypotheses = (
        sheet.formula(text, shown.context) + f" ({words.marked(mark)})" * ((text, mark) in words.departures(shown))
        for text, mark in shown.context.marks.items()
    )
    rows: list[Row] = [
        (words.mark_name(shown.mark).capitalize(), sheet.claim(shown)),
        ("Note", shown.mark.note if shown.mark else ""),
        ("Given", "" if shown.quoted else _apart(hypotheses)),
        ("Where", _apart(sheet.legend())),
        ("Verdict", settled.verdict or settled.mistake or "none is stored"),
        ("Constant", settled.constant and sheet.number(settled.constant)),
        ("Why", shown.fails.why if shown.fails else ""),
    ]
    return _fragment((words.claim_name(shown), rows))


def fit(shown: Fit) -> str:
    from certify.views import fit as view

    predicate, _, symbol, _ = ESTIMATORS[shown.estimator]
    parameter = ", tau^2" if predicate == "bic" else f", {symbol.replace('τ', 'tau')}" * bool(symbol)
    problem = Sheet().formula(f"{predicate}(theta_hat, X, y{parameter})", _REGRESSION)
    *opening, (title, facts), (heading, guarantee) = view.sections(shown)
    table = view.coefficients(shown)
    return _fragment(*opening, (title, [("Problem", problem), *facts]), (heading, [_error(), *guarantee]), table=table)


def design(shown: Design) -> str:
    from certify.views.design import sections

    (heading, best), *others = sections(shown)
    return _fragment((heading, [_error(), *best]), *others)


def _error() -> Row:
    """With an intercept, X holds a column of ones."""
    return "What is bounded", Sheet().formula("mse == norm2(X @ (theta_hat - theta))^2/n", _REGRESSION)
