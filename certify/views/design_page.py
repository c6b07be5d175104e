"""A design's facts and guarantees as one web page."""

from math import log10

from certify.designs.design import Design
from certify.views.design import sections
from certify.views.display import decimal
from certify.views.frame import render
from certify.views.guarantees import guarantee_sections


def _bars(design: Design) -> list[tuple[str, str, float]]:
    """Each numeric bound, and the error of predicting zero, with the length of its bar on a log scale."""
    values = [(bound.id, bound.bound) for bound in design.guarantees if bound.bound and not bound.in_expectation]
    if values and design.zero_error:
        values.append(("predicting zero", design.zero_error))
    values.sort(key=lambda item: item[1])
    logs = [log10(value.numerator) - log10(value.denominator) for _, value in values]
    return [
        (name, decimal(value, 4, "up"), 100 * (log - logs[0] + 0.3) / (logs[-1] - logs[0] + 0.3))
        for (name, value), log in zip(values, logs, strict=True)
    ]


def design_page(design: Design) -> str:
    table, *facts, comparison = sections(design)
    ordered = [table, *guarantee_sections(design), comparison, *facts]
    plain = [(heading, [(label, str(text)) for label, text in rows]) for heading, rows in ordered]
    return render("design.html", sections=plain, bars=_bars(design))
