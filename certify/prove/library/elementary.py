"""Inequalities of one or two real variables."""

from certify.prove.library.lemma import Shelf

lemma = Shelf()
LEMMAS = lemma.lemmas

lemma("log_one_plus", "x/(1 + x) <= log(1 + x) <= x", "x > -1")
lemma("log_below_line", "log(x) <= x/e", "x > 0")
lemma("sqrt_subadditive", "sqrt(a + b) <= sqrt(a) + sqrt(b)", "a >= 0", "b >= 0")
lemma("sqrt_concave", "sqrt(a) + sqrt(b) <= sqrt(2*(a + b))", "a >= 0", "b >= 0")
lemma("ratio_squared", "(a/b if b > 0 else 0)^2 <= c^2", "abs(a) <= c*b")
