"""Outlines for the facts that the kernel lists as lemmas: python tools/kernel_lemmas.py [NAME ...]

Each may cite axioms, definitions and the lemmas before it here. The kernel checks the stored proofs for itself.
"""

import json
import sys

from certify.kernel.facts import FACTS
from certify.kernel.meter import Budget
from certify.kernel.proofs import LEMMA_PROOFS
from certify.prove.certifying import prove_formula
from certify.prove.library import LEMMAS
from certify.prove.steps import (
    Outline,
    Step,
    at,
    averaged,
    by_contradiction,
    case,
    choose,
    define,
    fix,
    have,
    induction,
    obtain,
    summed,
    use,
)  # fmt: skip


def _unit_length(index: str) -> Step:
    return have(
        f"norm1(unit({index})) == 1",
        use("norm1_definition", u=f"unit({index})"),
        summed(f"all(abs(unit({index})[l]) == ind(l == {index}) for l in index(d))"),
        use("sum_single", f="(1 for l in index(d))", x=index),
    )


def _beaten_by_none(name: str, objective: str, feasible: str, *steps: Step | str) -> Outline:
    beats = f"all({objective.format('b')} <= {objective.format('t')} for t in vector(d) if {feasible})"
    return [have(beats, fix("t"), *steps), use(f"{name}_definition")]


_EXPANDED = "loss(t) >= loss(b) - 2*dot(slope, t - b)"
_REFIT_IS_BEST = (
    define("T = support(t)"),
    use("support_definition", u="t"),
    have(
        "refit(T) <= loss(t)",
        use("projection_fixes_columns", A="X[:, T]"),
        "norm2(proj(X[:, T]) @ Y - X[:, T] @ t)^2 >= 0",
        "refit(T) <= norm2(Y - X[:, T] @ t)^2",
    ),
    at("", "T"),
)


def _against_refit(name: str) -> tuple[Step | str, ...]:
    return (
        fix("S"),
        define("w = (pinv(X[:, S]) @ Y)[S]"),
        use("restricted_support", u="pinv(X[:, S]) @ Y"),
        have("loss(w) == refit(S)", use("projection_definition", A="X[:, S]")),
        use(f"{name}_minimises", u="w"),
    )


def _no_descent(name: str, gap: str, way: str, *steps: Step | str, penalty: str = "0") -> Step:
    """If `gap` were positive, a short step along `way` would lower the objective."""
    curvature = f"(norm2(X @ ({way}))^2 + {penalty})"
    return have(
        f"{gap} <= 0",
        by_contradiction(),
        have(f"any(g == {gap} and q == {curvature} for g in real for q in real)", choose(gap), choose(curvature)),
        obtain("g"),
        obtain("q"),
        "g > 0",
        "q >= 0",
        have("any(0 < s <= 1 and s*q <= g for s in real)", choose("g/(g + q)")),
        obtain("s"),
        *steps,
        have("2*s*g <= s^2*q", use(f"{name}_minimises", u=f"b + s*({way})")),
        have("s*s*q <= s*g", only=("s*q <= g",)),
        have("s*g > 0", only=("g > 0",)),
    )


_STEEPEST = (use("norminf_attained", u="slope"), obtain("j"), _unit_length("j"))

OUTLINES: dict[str, Outline] = {
    "abs_bounds": [use("abs_cases")],
    "abs_product": [use("abs_cases"), use("abs_cases", a="b"), use("abs_cases", a="a*b")],
    "min_bounds": [use("min_cases")],
    "max_bounds": [use("max_cases")],
    "indicator_bounds": [use("indicator_cases")],
    "inverse_positive": [use("inverse")],
    "sqrt_positive": [use("sqrt_square"), by_contradiction(), "sqrt(a)^2 <= 0"],
    "sqrt_unique": [use("sqrt_square")],
    "sqrt_monotone": [use("sqrt_square"), use("sqrt_square", a="b")],
    "exp_monotone": [use("exp_tangent", a="b", b="a")],
    "exp_increasing": [use("exp_tangent", a="b", b="a")],
    "log_increasing": [
        by_contradiction(),
        use("exp_monotone", a="log(b)", b="log(a)"),
        use("exp_log"),
        use("exp_log", a="b"),
    ],
    "log_monotone": [
        by_contradiction(),
        use("exp_increasing", a="log(b)", b="log(a)"),
        use("exp_log"),
        use("exp_log", a="b"),
    ],
    "log_tangent": [use("exp_tangent", a="log(a)", b="log(b)"), use("exp_log"), use("exp_log", a="b")],
    "power_nonnegative": [case("a > 0", use("power_exp")), case("b > 0", use("power_of_zero")), use("power_zero")],
    "factorial_positive": [induction("k", 0, use("factorial_step"))],
    "binomial_nonnegative": [case("0 <= k <= m", use("binomial_positive")), use("binomial_outside")],
    "binomial_absorption": [use("binomial_pascal"), use("binomial_step")],
    "index_count": [use("telescoping", h="(l for l in integer)")],
    "index_sum": [use("telescoping", h="(l*(l + 1) for l in integer)")],
    "geometric_sum": [
        use("telescoping", h="(a^(l + 1) for l in integer)"),
        summed("all(a^(j + 1) == a*a^j for j in index(d))", use("power_step", k="j")),
    ],
    "all_subsets": [
        use("binomial_theorem", a=1),
        summed("all(1^card(S) == 1 for S in subset(d))", use("power_exp", a=1, b="card(S)")),
    ],
    **{
        f"sum_term[{kind}]": [
            use("sum_single"),
            summed(f"all(ind(z == x)*f(z) <= f(z) for z in {kind}(d))", at("", "z")),
        ]
        for kind in ("index", "subset")
    },
    "log_exp": [
        use("exp_log", a="exp(a)"),
        case("log(exp(a)) < a", use("exp_increasing", a="log(exp(a))", b="a")),
        by_contradiction(),
        use("exp_increasing", b="log(exp(a))"),
    ],
    "log_product": [
        use("exp_log"),
        use("exp_log", a="b"),
        use("exp_sum", a="log(a)", b="log(b)"),
        use("log_exp", a="log(a) + log(b)"),
        use("congruence", f="(log(x) for x in real)", x="c", y="exp(log(a) + log(b))"),
    ],
    "log_power": [
        use("power_exp"),
        use("log_exp", a="b*log(a)"),
        use("congruence", f="(log(x) for x in real)", x="a^b", y="exp(b*log(a))"),
    ],
    "pair_count": [
        use("sums_swapped", A="[[ind(i < j) for j in index(d)] for i in index(d)]", n="d"),
        summed(
            "all(sum(ind(i < j) + ind(j < i) for j in index(d)) == d - 1 for i in index(d))",
            use("sum_single", f="(1 for l in index(d))", x="i"),
            summed("all(ind(i < j) + ind(j < i) + ind(j == i) == 1 for j in index(d))"),
        ),
    ],
    **{f"sup_exists[{kind}]": [use("sup_attained"), obtain("w")] for kind in ("index", "subset")},
    "zero_length": [
        use("dot_definition", u="u - v", v="u - v"),
        have(
            "all(u[l] == v[l] for l in index(d))",
            fix("j"),
            use("sum_term", f="((u - v)[l]^2 for l in index(d))", x="j"),
        ),
        use("same_entries"),
    ],
    "cauchy_schwarz": [
        use("norm2_definition"),
        use("norm2_definition", u="v"),
        case("norm2(u) == 0", use("zero_length", v="zeros(d)")),
        case("norm2(v) == 0", use("zero_length", u="v", v="zeros(d)")),
        "norm2(u)*norm2(v) > 0",
        *[
            have(
                f"{sign}dot(u, v) <= norm2(u)*norm2(v)",
                use("norm2_definition", u=f"norm2(v)*u - {sign}norm2(u)*v"),
                f"norm2(u)*norm2(v)*(norm2(u)*norm2(v) - {sign}dot(u, v)) >= 0",
            )
            for sign in "+-"
        ],
    ],
    "card_bounds": [
        use("card_definition"),
        summed("all(ind(l in S) <= 1 for l in index(d))"),
        summed("all(0 <= ind(l in S) for l in index(d))"),
    ],
    "card_complement": [
        use("card_definition"),
        use("card_definition", S="~S"),
        summed("all(ind(l in S) + ind(l in ~S) == 1 for l in index(d))"),
    ],
    "card_union": [
        *[use("card_definition", S=members) for members in ("S", "T", "S | T", "S & T")],
        summed("all(ind(l in S | T) + ind(l in S & T) == ind(l in S) + ind(l in T) for l in index(d))"),
    ],
    "norm0_nonnegative": [use("norm0_definition"), summed("all(0 <= ind(u[l] != 0) for l in index(d))")],
    "norm0_bound": [use("norm0_definition"), summed("all(ind(u[l] != 0) <= 1 for l in index(d))")],
    "norm1_nonnegative": [use("norm1_definition"), summed("all(0 <= abs(u[l]) for l in index(d))")],
    "norminf_nonnegative": [use("norminf_attained"), obtain("l")],
    "largest_entry_nonnegative": [use("largest_entry_attained"), obtain("a"), obtain("b")],
    **{
        f"{norm}_{law}": [
            *[use(f"{norm}_definition", u=vector) for vector in vectors],
            summed(f"all({terms.format(*[size.format(f'({v})[l]') for v in vectors])} for l in index(d))"),
        ]
        for norm, size in (("norm0", "ind({} != 0)"), ("norm1", "abs({})"))
        for law, vectors, terms in (
            ("triangle", ("u + v", "u", "v"), "{} <= {} + {}"),
            ("splitting", ("u", "u[S]", "u[~S]"), "{} == {} + {}"),
        )
    },
    "norm0_restricted": [use("norm0_splitting")],
    "norm1_restricted": [use("norm1_splitting")],
    "restricted_support": [
        use("norm0_definition", u="u[S]"),
        use("card_definition"),
        summed("all(ind(u[S][l] != 0) <= ind(l in S) for l in index(d))"),
    ],
    "norm1_scaled": [
        use("norm1_definition"),
        use("norm1_definition", u="c*u"),
        summed("all(abs(c*u[l]) == abs(c)*abs(u[l]) for l in index(d))", use("abs_product", a="c", b="u[l]")),
    ],
    "norm2_scaled": ["norm2(c*u)^2 == (abs(c)*norm2(u))^2"],
    "norm2_restricted": ["norm2(u)^2 == norm2(u[S])^2 + norm2(u[~S])^2"],
    "norm2_triangle": [use("cauchy_schwarz"), "norm2(u + v)^2 <= (norm2(u) + norm2(v))^2"],
    "norminf_triangle": [
        use("norminf_attained", u="u + v"),
        obtain("j"),
        use("norminf_entry"),
        use("norminf_entry", u="v"),
    ],
    "norminf_restricted": [use("norminf_attained", u="u[S]"), obtain("j"), use("norminf_entry")],
    "norminf_scaled": [
        have(
            "norminf(c*u) <= abs(c)*norminf(u)",
            use("norminf_attained", u="c*u"),
            obtain("j"),
            use("norminf_entry"),
            use("abs_product", a="c", b="u[j]"),
        ),
        have(
            "norminf(c*u) >= abs(c)*norminf(u)",
            use("norminf_attained"),
            obtain("j"),
            use("norminf_entry", u="c*u"),
            use("abs_product", a="c", b="u[j]"),
        ),
    ],
    "holder": [
        use("dot_definition"),
        use("norm1_definition"),
        *[
            summed(
                f"all({sign}u[j]*v[j] <= abs(u[j])*norminf(v) for j in index(d))",
                use("norminf_entry", u="v"),
                use("abs_product", a="u[j]", b="v[j]"),
            )
            for sign in "+-"
        ],
    ],
    "holder_matrix": [
        use("norminf_attained", u="A @ u"),
        obtain("i"),
        use("holder", v="A[i, :]"),
        have("norminf(A[i, :]) <= norminf(A)", use("norminf_attained", u="A[i, :]"), obtain("j"), use("largest_entry")),
    ],
    "norms_ordered": [
        use("dot_definition", v="u"),
        use("norm1_definition"),
        use("norm0_definition"),
        have(
            "norminf(u) <= norm2(u)",
            use("norminf_attained"),
            obtain("j"),
            use("sum_term", f="(u[l]^2 for l in index(d))", x="j"),
        ),
        have(
            "norm2(u) <= norm1(u)",
            summed(
                "all(u[j]^2 <= abs(u[j])*norm1(u) for j in index(d))",
                use("sum_term", f="(abs(u[l]) for l in index(d))", x="j"),
            ),
        ),
        summed("all(abs(u[j]) <= ind(u[j] != 0)*norminf(u) for j in index(d))", use("norminf_entry")),
    ],
    "sparse_cauchy_schwarz": [
        use("dot_definition", v="u"),
        use("norm1_definition"),
        use("norm0_definition"),
        summed(
            "all(2*norm0(u)*norm1(u)*abs(u[j]) <= norm0(u)^2*u[j]^2 + norm1(u)^2*ind(u[j] != 0) for j in index(d))",
            "(norm0(u)*abs(u[j]) - norm1(u))^2 >= 0",
        ),
        case("norm0(u) == 0", use("norms_ordered")),
        "norm0(u) > 0",
    ],
    "support_definition": [
        use("norm0_definition"),
        use("card_definition", S="support(u)"),
        have("all(u[support(u)][l] == u[l] for l in index(d))"),
        use("same_entries", u="u[support(u)]", v="u"),
    ],
    "rank_scaled": [
        use("rank_product", M="c*eye(d)"),
        use("rank_product", A="c*A", M="eye(d)/c"),
        use("congruence", F="(rank(B) for B in matrix(n, d))", A="c*A/c", B="A"),
    ],
    "rank_identity": [
        use("rank_is_trace", A="eye(d)"),
        use("projection_fixes_columns", A="eye(d)"),
        summed("all(proj(eye(d))[l, l] == 1 for l in index(d))"),
    ],
    "rank_of_transpose": [
        use("rank_of_gram"),
        use("rank_of_gram", A="A.T"),
        use("rank_product", A="A.T", M="A"),
        use("rank_product", M="A.T"),
    ],
    "least_squares_sufficiency": _beaten_by_none(
        "least_squares", "loss({})", "True", "norm2(X @ (t - b))^2 >= 0", _EXPANDED
    ),
    "lasso_sufficiency": [
        "tau >= 0",
        *_beaten_by_none(
            "lasso",
            "loss({0})/n + 2*tau*norm1({0})",
            "tau >= 0",
            have(_EXPANDED, "norm2(X @ (t - b))^2 >= 0"),
            use("holder", u="t", v="slope"),
            "loss(b) + 2*n*tau*norm1(b) <= loss(t) + 2*n*tau*norm1(t)",
        ),
    ],
    "l1_ball_sufficiency": _beaten_by_none(
        "l1_ball",
        "loss({})",
        "norm1(t) <= R",
        have(_EXPANDED, "norm2(X @ (t - b))^2 >= 0"),
        use("holder", u="t", v="slope"),
    ),
    "ridge_sufficiency": _beaten_by_none(
        "ridge",
        "loss({0})/n + mu*norm2({0})^2",
        "mu >= 0",
        have(_EXPANDED, "norm2(X @ (t - b))^2 >= 0"),
        "mu*norm2(t - b)^2 >= 0",
        "loss(b) + n*mu*norm2(b)^2 <= loss(t) + n*mu*norm2(t)^2",
    ),
    "best_subset_sufficiency": _beaten_by_none("best_subset", "loss({})", "norm0(t) <= k", *_REFIT_IS_BEST),
    "bic_sufficiency": _beaten_by_none("bic", "loss({0})/n + penalty*norm0({0})", "penalty >= 0", *_REFIT_IS_BEST),
    "best_subset_optimality": [
        use("best_subset_minimises", u="b"),
        have("all(loss(b) <= refit(S) for S in subset(d) if card(S) <= k)", *_against_refit("best_subset")),
    ],
    "bic_optimality": [
        use("bic_minimises", u="b"),
        have(
            "all(loss(b)/n + penalty*norm0(b) <= refit(S)/n + penalty*card(S) for S in subset(d))",
            *_against_refit("bic"),
        ),
    ],
    "lasso_optimality": [
        use("lasso_minimises", u="b"),
        have(
            "all(dot(slope, w) <= n*tau*norm1(w) for w in vector(d))",
            fix("w"),
            _no_descent(
                "lasso",
                "dot(slope, w) - n*tau*norm1(w)",
                "w",
                have(
                    "norm1(b + s*w) <= norm1(b) + s*norm1(w)",
                    use("norm1_triangle", u="b", v="s*w"),
                    use("norm1_scaled", c="s", u="w"),
                ),
            ),
        ),
        have("norminf(slope) <= n*tau", *_STEEPEST, at("", "unit(j)"), at("", "-unit(j)")),
        at("", "b"),
        _no_descent(
            "lasso",
            "n*tau*norm1(b) - dot(slope, b)",
            "-b",
            have("norm1(b + s*(-b)) == (1 - s)*norm1(b)", use("norm1_scaled", c="1 - s", u="b")),
        ),
    ],
    "l1_ball_optimality": [
        use("l1_ball_minimises", u="b"),
        have(
            "all(dot(slope, w - b) <= 0 for w in vector(d) if norm1(w) <= R)",
            fix("w"),
            _no_descent(
                "l1_ball",
                "dot(slope, w - b)",
                "w - b",
                have(
                    "norm1(b + s*(w - b)) <= R",
                    use("norm1_triangle", u="(1 - s)*b", v="s*w"),
                    use("norm1_scaled", c="s", u="w"),
                    use("norm1_scaled", c="1 - s", u="b"),
                ),
            ),
        ),
        have(
            "R*norminf(slope) <= dot(slope, b)",
            *_STEEPEST,
            have("norm1(R*unit(j)) == R", use("norm1_scaled", c="R", u="unit(j)")),
            at("", "R*unit(j)"),
            at("", "-R*unit(j)"),
        ),
        use("holder", u="b", v="slope"),
    ],
    "ridge_optimality": [
        use("ridge_minimises", u="b"),
        define("w = slope - n*mu*b"),
        _no_descent("ridge", "dot(w, w)", "w", penalty="n*mu*dot(w, w)"),
        use("zero_length", u="slope", v="n*mu*b"),
    ],
    "probability_complement": [
        use("mean_of_indicator"),
        use("mean_of_indicator", A="not A"),
        averaged("ind(A) + ind(not A) == 1"),
    ],
    "probability_bounds": [use("mean_of_indicator"), averaged("ind(A) <= 1"), averaged("0 <= ind(A)")],
    "certain": [use("mean_of_indicator"), averaged("ind(A) == 1")],
    "inclusion": [use("mean_of_indicator"), use("mean_of_indicator", A="B"), averaged("ind(A) <= ind(B)")],
    "union_of_two": [
        *[use("mean_of_indicator", A=event) for event in ("A", "B", "A or B")],
        averaged("ind(A or B) <= ind(A) + ind(B)"),
    ],
    "markov": [use("mean_of_indicator", A="U >= t"), averaged("t*ind(U >= t) <= U")],
    **{
        f"union_bound[{kind}]": [
            use("mean_of_indicator", A=f"any(p(z) for z in {kind}(d))"),
            summed(f"all(E(ind(p(z))) == P(p(z)) for z in {kind}(d))", use("mean_of_indicator", A="p(z)")),
            have(f"all(finite(E(ind(p(z)))) for z in {kind}(d))", fix("z"), use("mean_of_indicator", A="p(z)")),
            use("mean_of_sum", f=f"(ind(p(z)) for z in {kind}(d))"),
            averaged(
                f"ind(any(p(z) for z in {kind}(d))) <= sum(ind(p(z)) for z in {kind}(d))",
                summed(f"all(0 <= ind(p(z)) for z in {kind}(d))"),
                case(
                    f"any(p(z) for z in {kind}(d))",
                    obtain("w", f"any(p(z) for z in {kind}(d))"),
                    use("sum_term", f=f"(ind(p(z)) for z in {kind}(d))", x="w"),
                ),
            ),
        ]
        for kind in ("index", "subset")
    },
    "rademacher_mean": [
        use("rademacher_unfolded"),
        averaged(
            "exp(s*U) == cosh(s) + sinh(s)*U",
            case("U == 1", use("congruence", f="(exp(s*x) for x in real)", x="U", y="1")),
            "U == -1",
            use("congruence", f="(exp(s*x) for x in real)", x="U", y="-1"),
        ),
    ],
    "rademacher_column": [
        use("rademacher_matrix_unfolded", i="position(1, n)"),
        "independent([R[l, :][j] for l in index(n)])",
        have("all(rademacher(R[l, j]) for l in index(n))", fix("i"), use("rademacher_matrix_unfolded")),
        use("rademacher_vector_definition", Z="R[:, j]"),
    ],
    "rademacher_products": [
        use("rademacher_matrix_unfolded", i="position(1, n)"),
        "independent([R[l, :][j]*R[l, :][k] for l in index(n)])",
        have(
            "all(rademacher(R[l, j]*R[l, k]) for l in index(n))",
            fix("i"),
            "independent([R[i, l] for l in index(d)])",
            use("independent_entries", Z="R[i, :]"),
            use("rademacher_matrix_unfolded"),
            use("rademacher_matrix_unfolded", j="k"),
            use("rademacher_unfolded", U="R[i, j]"),
            use("rademacher_unfolded", U="R[i, k]"),
            use("mean_of_product", U="R[i, j]", V="R[i, k]"),
            use("rademacher_definition", U="R[i, j]*R[i, k]"),
        ),
        use("rademacher_vector_definition", Z="[R[l, j]*R[l, k] for l in index(n)]"),
    ],
    "rademacher_independence": [
        use("rademacher_independent"),
        "independent([exp(u[l]*Z[l]) for l in index(d)])",
        have(
            "all(E(exp(u[l]*Z[l])) == cosh(u[l]) > 0 for l in index(d))",
            fix("j"),
            use("rademacher_entry"),
            use("rademacher_mean", U="Z[j]", s="u[j]"),
        ),
        have(
            "all(finite(E(exp(u[l]*Z[l]))) for l in index(d))",
            fix("j"),
            use("rademacher_entry"),
            use("rademacher_mean", U="Z[j]", s="u[j]"),
        ),
        use("mean_of_prod", Z="[exp(u[l]*Z[l]) for l in index(d)]"),
        use("prod_positive", f="(E(exp(u[l]*Z[l])) for l in index(d))", p="(True for l in index(d))"),
        summed("all(log(E(exp(u[l]*Z[l]))) == log(cosh(u[l])) for l in index(d))", at("", "l")),
        averaged(
            "exp(dot(u, Z)) == prod(exp(u[l]*Z[l]) for l in index(d))",
            use("dot_definition", v="Z"),
            use("prod_positive", f="(exp(u[l]*Z[l]) for l in index(d))", p="(True for l in index(d))"),
            summed("all(log(exp(u[l]*Z[l])) == u[l]*Z[l] for l in index(d))"),
        ),
    ],
}


def prove(name: str) -> list[dict[str, object]]:
    statement, names = FACTS[name].statement, list(OUTLINES)
    withheld = {*LEMMAS, *names[names.index(name) :]}
    return prove_formula(
        statement.names, statement.premises, statement.goal, Budget(), OUTLINES[name], withheld=withheld
    )[0]


if __name__ == "__main__":
    stored = json.loads(LEMMA_PROOFS.read_text(encoding="utf-8"))
    proofs = {name: stored[name] if name in stored and name not in sys.argv else prove(name) for name in OUTLINES}
    lines = [f"{json.dumps(name)}:{json.dumps(steps, separators=(',', ':'))}" for name, steps in proofs.items()]
    LEMMA_PROOFS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
