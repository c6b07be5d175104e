"""Equality, finite sums, suprema and integrals. The normaliser knows that a finite sum is linear."""

from certify.kernel.axioms.table import EVERY, FINITE, Table

axiom = Table(
    "f, g: function(SORT)", "p: property(SORT)", "x, y: SORT", "h: function(integer)", "k: integer",
    "F: function(matrix(n, d))", "A, B: matrix(n, d)", "u: vector(d)",
)  # fmt: skip

axiom("congruence", "f(x) == f(y)", "x == y", over=EVERY)
axiom("congruence[matrix]", "F(A) == F(B)", "A == B")

axiom("sum_nonnegative", "sum(f(z) for z in SORT) >= 0", "all(f(z) >= 0 for z in SORT)", over=FINITE)
axiom("sum_term", "f(x) <= sum(f(z) for z in SORT)", "all(f(z) >= 0 for z in SORT)", over=FINITE)
axiom("sum_single", "sum(f(z) for z in SORT if z == x) == f(x)", over=FINITE)
axiom("index_count", "sum(1 for j in index(d)) == d")
axiom("index_sum", "2*sum(j for j in index(d)) == d*(d + 1)")
axiom("all_subsets", "sum(1 for S in subset(d)) == 2^d")
axiom("pair_count", "sum(1 for i in index(d) for j in index(d) if i < j) == d*(d - 1)/2")
axiom("subset_count", "sum(1 for S in subset(d) if card(S) == k) == binomial(d, k)")
axiom(
    "subsets_by_size",
    "sum(h(card(S)) for S in subset(d)) == h(0) + sum(binomial(d, j)*h(j) for j in index(d))",
)
axiom("binomial_theorem", "sum(a^card(S) for S in subset(d)) == (1 + a)^d")
axiom("geometric_sum", "(1 - a)*sum(a^j for j in index(d)) == a - a^(d + 1)")

_SUP = "sup(f(z) for z in SORT if p(z))"
axiom("sup_upper", f"f(x) <= {_SUP}", "p(x)", f"finite({_SUP})", over=EVERY)
axiom("sup_least", f"{_SUP} <= b", "any(p(z) for z in SORT)", "all(f(z) <= b for z in SORT if p(z))", over=EVERY)
axiom("sup_attained", f"any(f(w) == {_SUP} for w in SORT if p(w))", "any(p(z) for z in SORT)", over=FINITE)
axiom("sup_exists", f"finite({_SUP})", "any(p(z) for z in SORT)", over=FINITE)
axiom("sup_inhabited", "any(p(z) for z in SORT)", f"finite({_SUP})", over=EVERY)
