"""Equality, finite sums and products, and suprema. The normaliser knows that a finite sum is linear."""

from certify.kernel.theories.theory import EVERY, FINITE, Theory

theory = Theory(
    "f, g: function(SORT)", "p: property(SORT)", "x, y: SORT", "h: function(integer)", "k: integer",
    "F: function(matrix(n, d))", "A, B: matrix(n, d)", "u: vector(d)",
)  # fmt: skip

theory.axiom("congruence", "f(x) == f(y)", "x == y", over=EVERY)
theory.axiom("congruence[matrix]", "F(A) == F(B)", "A == B")

theory.axiom("sum_nonnegative", "sum(f(z) for z in SORT) >= 0", "all(f(z) >= 0 for z in SORT)", over=FINITE)
theory.lemma("sum_term", "f(x) <= sum(f(z) for z in SORT)", "all(f(z) >= 0 for z in SORT)", over=FINITE)
theory.axiom("sum_single", "sum(f(z) for z in SORT if z == x) == f(x)", over=FINITE)
theory.axiom("telescoping", "sum(h(j) - h(j - 1) for j in index(d)) == h(d) - h(0)")
theory.axiom(
    "sums_swapped",
    "sum(A[i, j] for i in index(n) for j in index(d)) == sum(A[i, j] for j in index(d) for i in index(n))",
)
theory.lemma("index_count", "sum(1 for j in index(d)) == d")
theory.lemma("index_sum", "2*sum(j for j in index(d)) == d*(d + 1)")
theory.lemma("all_subsets", "sum(1 for S in subset(d)) == 2^d")
theory.lemma("pair_count", "sum(1 for i in index(d) for j in index(d) if i < j) == d*(d - 1)/2")
theory.axiom("subset_count", "sum(1 for S in subset(d) if card(S) == k) == binomial(d, k)")
theory.axiom(
    "subsets_by_size",
    "sum(h(card(S)) for S in subset(d)) == h(0) + sum(binomial(d, j)*h(j) for j in index(d))",
)
theory.axiom("binomial_theorem", "sum(a^card(S) for S in subset(d)) == (1 + a)^d")
theory.lemma("geometric_sum", "(1 - a)*sum(a^j for j in index(d)) == a - a^(d + 1)")

_PROD = "prod({} for z in index(d) if p(z))".format
theory.axiom(
    "prod_positive",
    f"{_PROD('f(z)')} == exp(sum(log(f(z)) for z in index(d) if p(z)))",
    "all(f(z) > 0 for z in index(d) if p(z))",
    over=("index",),
)
theory.axiom("prod_zero", f"{_PROD('f(z)')} == 0", "any(f(z) == 0 for z in index(d) if p(z))", over=("index",))
theory.axiom("prod_product", f"{_PROD('f(z)*g(z)')} == {_PROD('f(z)')}*{_PROD('g(z)')}", over=("index",))

_SUP = "sup(f(z) for z in SORT if p(z))"
theory.axiom("sup_upper", f"f(x) <= {_SUP}", "p(x)", f"finite({_SUP})", over=EVERY)
theory.axiom("sup_least", f"{_SUP} <= b", "any(p(z) for z in SORT)", "all(f(z) <= b for z in SORT if p(z))", over=EVERY)
theory.axiom("sup_attained", f"any(f(w) == {_SUP} for w in SORT if p(w))", "any(p(z) for z in SORT)", over=FINITE)
theory.lemma("sup_exists", f"finite({_SUP})", "any(p(z) for z in SORT)", over=FINITE)
theory.definition("sup_inhabited", "any(p(z) for z in SORT)", f"finite({_SUP})", over=EVERY)
