"""Comparing integrals, and the integrals of exponential and Gaussian tails."""

from certify.prove.library.lemma import Shelf
from certify.prove.steps import use

lemma = Shelf("f, g: function(real)", "p: property(real)", "U: random real")
LEMMAS = lemma.lemmas

_OVER = "integral({} for t in real if {})".format
_OF_T = "({} for t in real)".format

lemma(
    "integral_below",
    f"{_OVER('f(t)', 'p(t)')} <= {_OVER('g(t)', 'p(t)')}",
    "all(f(t) >= 0 for t in real if p(t))",
    "all(f(t) <= g(t) for t in real if p(t))",
    f"finite({_OVER('g(t)', 'p(t)')})",
    proof=[use("integral_dominated", q=_OF_T("p(t)")), use("integral_monotone", q=_OF_T("p(t)"))],
    instance={
        "values": {"f": _OF_T("exp(-t)/2"), "g": _OF_T("exp(-t)"), "p": _OF_T("t >= 0")},
        "proof": [use("integral_of_exp")],
    },
)
lemma(
    "tail_integral_head",
    f"{_OVER('P(U >= t)', '0 <= t <= b')} <= b",
    "b >= 0",
    proof=[
        use("interval_length", a="0"),
        use("integral_below", f=_OF_T("P(U >= t)"), g=_OF_T("1"), p=_OF_T("0 <= t <= b")),
    ],
)
_CUT, _FLAT = (_OF_T("ind(t <= c)"), _OF_T("t >= 0")), (_OF_T("1"), _OF_T("0 <= t <= c"))
lemma(
    "tail_of_constant",
    f"{_OVER('ind(t <= c)', 't >= 0')} == c",
    "c >= 0",
    proof=[
        use("interval_length", a="0", b="c"),
        use("integral_dominated", f=_CUT[0], p=_CUT[1], g=_FLAT[0], q=_FLAT[1]),
        use("integral_monotone", f=_CUT[0], p=_CUT[1], g=_FLAT[0], q=_FLAT[1]),
        use("integral_monotone", f=_FLAT[0], p=_FLAT[1], g=_CUT[0], q=_CUT[1]),
    ],
)
lemma(
    "exponential_integral",
    f"{_OVER('m*exp(-t/c)', 't >= 0')} == m*c",
    "c > 0",
    proof=[
        use("integral_of_exp"),
        use("integral_affine", f=_OF_T("exp(-t)"), c="1/c", b="0"),
        use("integral_linear", f=_OF_T("exp(-t/c)"), g=_OF_T("exp(-t/c)"), p=_OF_T("t >= 0"), a="m", b="0"),
    ],
)
lemma(
    "gaussian_integral",
    f"{_OVER('exp(-((t - a)/b)^2)', 't >= a')} == sqrt(pi)*b/2",
    "b > 0",
    proof=[
        use("half_gaussian_integral"),
        use("integral_affine", f=_OF_T("exp(-t^2)"), c="1/b", b="0"),
        use("integral_affine", f=_OF_T("exp(-((t - a)/b)^2)"), c="1", b="a"),
    ],
)
