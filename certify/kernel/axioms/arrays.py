"""Vectors, matrices and subsets."""

from certify.kernel.axioms.table import Table

axiom = Table(
    "u, v: vector(d)", "w: vector(n)", "A, B: matrix(n, d)", "M: matrix(d, m)", "G: matrix(d, d)",
    "S, T: subset(d)", "j: index(d)", "i: index(n)", "k: integer",
)  # fmt: skip

# What the norms are.
axiom("dot_definition", "dot(u, v) == sum(u[l]*v[l] for l in index(d))")
axiom("norm0_definition", "norm0(u) == sum(ind(u[l] != 0) for l in index(d))")
axiom("norm1_definition", "norm1(u) == sum(abs(u[l]) for l in index(d))")
axiom("norm2_definition", "norm2(u)^2 == dot(u, u)")
axiom("norminf_entry", "abs(u[j]) <= norminf(u)")
axiom("norminf_attained", "any(abs(u[l]) == norminf(u) for l in index(d))")
axiom("largest_entry", "abs(A[i, j]) <= norminf(A)")
axiom("largest_entry_attained", "any(abs(A[a, b]) == norminf(A) for a in index(n) for b in index(d))")
axiom("card_definition", "card(S) == sum(ind(l in S) for l in index(d))")

# Equality.
axiom("same_entries", "u == v", "all(u[l] == v[l] for l in index(d))")
axiom("same_columns", "A == B", "all(A[:, l] == B[:, l] for l in index(d))")
axiom("same_members", "S == T", "all(iff(l in S, l in T) for l in index(d))")
axiom("zero_length", "u == v", "dot(u - v, u - v) <= 0")

# Norms against one another.
axiom("norms_ordered", "norminf(u) <= norm2(u) <= norm1(u) <= norm0(u)*norminf(u)")
axiom("largest_entry_nonnegative", "norminf(A) >= 0")
axiom("cauchy_schwarz", "dot(u, v) <= norm2(u)*norm2(v) and -dot(u, v) <= norm2(u)*norm2(v)")
axiom("holder", "dot(u, v) <= norm1(u)*norminf(v) and -dot(u, v) <= norm1(u)*norminf(v)")
axiom("holder_matrix", "norminf(A @ u) <= norminf(A)*norm1(u)")
for norm in ("norm0", "norm1", "norm2", "norminf"):
    axiom(f"{norm}_nonnegative", f"{norm}(u) >= 0")
    axiom(f"{norm}_triangle", f"{norm}(u + v) <= {norm}(u) + {norm}(v)")
    axiom(f"{norm}_restricted", f"{norm}(u[S]) <= {norm}(u)")
for norm in ("norm1", "norm2", "norminf"):
    axiom(f"{norm}_scaled", f"{norm}(c*u) == abs(c)*{norm}(u)")
axiom("sparse_cauchy_schwarz", "norm1(u)^2 <= norm0(u)*norm2(u)^2")
for norm in ("norm0", "norm1"):
    axiom(f"{norm}_splitting", f"{norm}(u) == {norm}(u[S]) + {norm}(u[~S])")
axiom("norm0_bound", "norm0(u) <= d")

# Subsets.
axiom("card_bounds", "0 <= card(S) <= d")
axiom("card_complement", "card(S) + card(~S) == d")
axiom("card_union", "card(S | T) + card(S & T) == card(S) + card(T)")
axiom("restricted_support", "norm0(u[S]) <= card(S)")
axiom("support_definition", "card(support(u)) == norm0(u) and u[support(u)] == u")
axiom("superset_exists", "any(S <= U and card(U) == k for U in subset(d))", "card(S) <= k <= d")

# Projections, rank and eigenvalues. The normaliser knows that a projection is symmetric and idempotent.
axiom("projection_fixes_columns", "proj(A) @ A == A")
axiom("projection_definition", "proj(A) == A @ pinv(A)")
axiom("pseudoinverse_of_gram", "pinv(A.T @ A) @ A.T == pinv(A)")
axiom("rank_bounds", "0 <= rank(A) <= d and rank(A) <= n")
axiom("rank_of_gram", "rank(A.T @ A) == rank(A)")
axiom("rank_of_transpose", "rank(A.T) == rank(A)")
axiom("rank_product", "rank(A @ M) <= rank(A) and rank(A @ M) <= rank(M)")
axiom("rank_scaled", "rank(c*A) == rank(A)", "c != 0")
axiom("rank_diagonal", "rank(diag(S)) == card(S)")
axiom("rank_identity", "rank(eye(d)) == d")
axiom("rank_is_trace", "sum(proj(A)[l, l] for l in index(n)) == rank(A)")
axiom("full_rank", "u == 0", "rank(A) == d", "A @ u == 0")
axiom("rayleigh", "dot(u, G @ u) >= lambda_min(G)*dot(u, u)", "G == G.T")
axiom("eigenvector", "any(dot(x, x) == 1 and G @ x == lambda_min(G)*x for x in vector(d))", "G == G.T")
