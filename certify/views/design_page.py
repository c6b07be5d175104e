"""A design's facts and guarantees as one web page."""

from math import log10

from certify.designs.design import Design
from certify.views import design as design_view
from certify.views.display import decimal
from certify.views.frame import render
from certify.views.guarantees import name_of


def design_page(design: Design) -> str:
    """Each numeric bound, and the error of predicting the mean, has a bar on a log scale."""
    values = [(name_of(bound), bound.bound) for bound in design.guarantees if bound.bound and not bound.in_expectation]
    if values and design.variance_of_y:
        values.append(("predicting the mean", design.variance_of_y))
    values.sort(key=lambda item: item[1])
    logs = [log10(value.numerator) - log10(value.denominator) for _, value in values]
    bars = [
        (name, decimal(value, 4, "up"), 100 * (log - logs[0] + 0.3) / (logs[-1] - logs[0] + 0.3))
        for (name, value), log in zip(values, logs, strict=True)
    ]
    plain = [(heading, [(label, str(text)) for label, text in rows]) for heading, rows in design_view.sections(design)]
    return render("design.html", sections=plain, bars=bars)
