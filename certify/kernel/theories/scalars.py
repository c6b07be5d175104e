"""Real and integer arithmetic, powers, exp and log."""

from collections.abc import Callable
from functools import partial
from math import factorial

from flint import arb, ctx, fmpq

from certify.kernel import values as exact
from certify.kernel.definedness import compared, is_whole
from certify.kernel.precision import working_bits
from certify.kernel.terms import ZERO, Term, conjunction
from certify.kernel.theories.theory import Theory, of_values

MAX_FACTORIAL = 5000
MAX_TAIL_BITS = 1024

theory = Theory("k, m: integer", "A: formula", "p: property(integer)", "j: index(d)")


def _function(
    name: str,
    signature: str,
    fold: Callable[..., fmpq | None] | None,
    ball: Callable[..., arb | None],
    domain: Callable[[Term], Term] | None = None,
    synonyms: str = "",
) -> None:
    evaluate = of_values(partial(exact.function, name))
    theory.operation(name, signature, evaluate, fold=fold, ball=ball, domain=domain, synonyms=synonyms)


def _of_naturals(term: Term) -> Term:
    return conjunction([compared("le", ZERO, term.args[0]), *map(is_whole, term.args)])


def _binomial(m: fmpq, k: fmpq) -> fmpq | None:
    if m.q != 1 or k.q != 1 or m < 0:
        return None
    if not 0 <= k <= m:
        return fmpq(0)
    fewer = int(min(k, m - k).p)
    return fmpq((m.p - fewer + 1).rising(fewer), factorial(fewer)) if fewer * m.height_bits() <= 100_000 else None


def _binomial_ball(term: Term, m: arb, k: arb) -> arb | None:
    if not (term.args[0].whole and term.args[1].whole and k >= 0 and m >= k):
        return None
    return ((m + 1).lgamma() - (k + 1).lgamma() - (m - k + 1).lgamma()).exp()


_OF_TWO = "integer integer -> integer | real real -> real"
_function("abs", "integer -> integer | real -> real", abs, lambda _, x: abs(x))
_function("min", _OF_TWO, min, lambda _, x, y: x.min(y), synonyms="minimum")
_function("max", _OF_TWO, max, lambda _, x, y: x.max(y), synonyms="maximum")
_function("floor", "real -> integer", lambda x: fmpq(x.floor()), lambda _, x: x.floor())
_function("ceil", "real -> integer", lambda x: fmpq(x.ceil()), lambda _, x: x.ceil(), synonyms="ceiling")
_function("exp", "real -> real", lambda x: None if x else fmpq(1), lambda _, x: x.exp())
_function(
    "log",
    "real -> real",
    lambda x: fmpq(0) if x == 1 else None,
    lambda _, x: x.log(),
    lambda term: compared("lt", ZERO, term.args[0]),
)
_function(
    "sqrt",
    "real -> real",
    lambda x: fmpq((x.p * x.q).isqrt(), x.q) if (x.p * x.q).is_square() else None,
    lambda _, x: x.sqrt(),
    lambda term: compared("le", ZERO, term.args[0]),
)
_function(
    "factorial",
    "real -> integer",
    lambda x: fmpq(factorial(int(x.p))) if x.q == 1 and 0 <= x <= MAX_FACTORIAL else None,
    lambda term, x: (x + 1).gamma() if term.args[0].whole and x >= 0 else None,
    _of_naturals,
)
_function("binomial", "real real -> integer", _binomial, _binomial_ball, _of_naturals, "choose comb binom")


def _chi2_tail_ball(_: Term, x: arb, freedom: arb) -> arb | None:
    # At full precision one call can take minutes, and no time limit interrupts it.
    with working_bits(min(ctx.prec, MAX_TAIL_BITS)):
        return (x / 2).gamma_upper(freedom / 2, regularized=1) if x > 0 else None


_function("chi2_tail", "real dimension -> real", None, _chi2_tail_ball)
theory.operation("ind", "formula -> integer", of_values(exact.indicator), synonyms="indicator I one")

theory.axiom("trichotomy", "a < b or a > b", "a != b")
theory.axiom("inverse", "a*(1/a) == 1", "a != 0")
theory.lemma("inverse_positive", "1/a > 0", "a > 0")
theory.lemma("abs_bounds", "abs(a) >= a and abs(a) >= -a and abs(a) >= 0 and abs(a)^2 == a^2")
theory.axiom("abs_cases", "a >= 0 and abs(a) == a or a < 0 and abs(a) == -a")
theory.lemma("abs_product", "abs(a*b) == abs(a)*abs(b)")
theory.lemma("min_bounds", "min(a, b) <= a and min(a, b) <= b")
theory.axiom("min_cases", "a <= b and min(a, b) == a or a > b and min(a, b) == b")
theory.lemma("max_bounds", "max(a, b) >= a and max(a, b) >= b")
theory.axiom("max_cases", "a >= b and max(a, b) == a or a < b and max(a, b) == b")
theory.lemma("indicator_bounds", "0 <= ind(A) <= 1 and ind(A)^2 == ind(A)")
theory.axiom("indicator_cases", "A and ind(A) == 1 or not A and ind(A) == 0")

theory.axiom("integer_gap", "k + 1 <= m", "k < m")
theory.axiom("floor_bounds", "floor(a) <= a < floor(a) + 1")
theory.axiom("dimension_positive", "d >= 1")
theory.axiom("index_range", "1 <= j <= d")
theory.axiom("index_exists", "any(i == k for i in index(d))", "1 <= k <= d")
theory.axiom("induction", "p(k)", "k >= m", "p(m)", "all(p(l + 1) for l in integer if l >= m and p(l))")

theory.axiom("sqrt_square", "sqrt(a) >= 0 and sqrt(a)^2 == a", "a >= 0")
theory.lemma("sqrt_positive", "sqrt(a) > 0", "a > 0")
theory.lemma("sqrt_unique", "sqrt(a) == b", "b >= 0", "b^2 == a")
theory.lemma("sqrt_monotone", "sqrt(a) <= sqrt(b)", "0 <= a <= b")

theory.axiom("exp_positive", "exp(a) > 0")
theory.axiom("exp_sum", "exp(a + b) == exp(a)*exp(b)")
theory.axiom("exp_multiple", "exp(a*b) == exp(a)^b")
theory.lemma("exp_monotone", "exp(a) <= exp(b)", "a <= b")
theory.lemma("exp_increasing", "exp(a) < exp(b)", "a < b")
theory.axiom("exp_tangent", "exp(a) >= exp(b)*(1 + a - b)")
theory.axiom("exp_log", "exp(log(a)) == a", "a > 0")
theory.lemma("log_exp", "log(exp(a)) == a")
theory.lemma("log_product", "log(c) == log(a) + log(b)", "a > 0", "b > 0", "c == a*b")
theory.lemma("log_power", "log(a^b) == b*log(a)", "a > 0")
theory.lemma("log_monotone", "log(a) <= log(b)", "0 < a <= b")
theory.lemma("log_increasing", "log(a) < log(b)", "0 < a < b")
theory.lemma("log_tangent", "log(a) <= log(b) + a/b - 1", "a > 0", "b > 0")

theory.axiom("power_exp", "a^b == exp(b*log(a))", "a > 0")
theory.lemma("power_nonnegative", "a^b >= 0", "a >= 0", "b >= 0")
theory.axiom("power_of_zero", "a^b == 0", "a == 0", "b > 0")
theory.axiom("power_zero", "a^b == 1", "b == 0")
theory.axiom("power_step", "a^(k + 1) == a*a^k", "k >= 0")

theory.lemma("factorial_positive", "factorial(k) >= 1", "k >= 0")
theory.axiom("factorial_step", "factorial(k + 1) == (k + 1)*factorial(k)", "k >= 0")
theory.axiom("binomial_positive", "binomial(m, k) >= 1", "0 <= k <= m")
theory.lemma("binomial_nonnegative", "binomial(m, k) >= 0", "m >= 0")
theory.axiom("binomial_outside", "binomial(m, k) == 0", "m >= 0", "k < 0 or k > m")
theory.axiom("binomial_factorials", "binomial(m, k)*factorial(k)*factorial(m - k) == factorial(m)", "0 <= k <= m")
theory.axiom("binomial_pascal", "binomial(m + 1, k + 1) == binomial(m, k) + binomial(m, k + 1)", "m >= 0")
theory.axiom("binomial_step", "(k + 1)*binomial(m, k + 1) == (m - k)*binomial(m, k)", "m >= 0")
theory.lemma("binomial_absorption", "(k + 1)*binomial(m + 1, k + 1) == (m + 1)*binomial(m, k)", "m >= 0")
theory.axiom("binomial_edge", "binomial(m, k) == 1", "m >= 0", "k == 0 or k == m")
