"""What it costs to compute the BIC estimator of Definition 15 by trying every support."""

from certify import Result, at, by_contradiction, case, choose, define, fix, have, obtain, summed, use

from ._model import d

order = d**3 * 2**d

result = Result(
    "bic_cost",
    "The cost of BIC",
    document="slides",
    let=[
        "X: matrix(n, d)",
        "Y: vector(n)",
        "u: vector(d)",
        "S: subset(d)",
        "k: integer",
        "tau: real",
        "loss(t) = norm2(Y - X @ t)^2/n",
        "objective(t) = loss(t) + tau^2*norm0(t)",
        "refit(T) = norm2(Y - proj(X[:, T]) @ Y)^2/n",
        "cost = sum(binomial(d, j)*j^3 for j in index(d))",
        {"order": order},
    ],
)
WHERE = "The cost of BIC"

result.editorial(1009, "Both sentences of Definition 15 have lost the words after “in”, which should name the model.")
result.cited(
    "np_hard", "Computing the BIC estimator is NP-hard, and nothing much faster than brute force is known.", line=1033
)
result.remark("patterns", "sum(1 for T in subset(d)) == 2^d", line=1033, where=f"{WHERE}, the sparsity patterns")

_OVERALL = "min(objective(t) for t in vector(d))"
_OF_SIZE = "min(objective(t) for t in vector(d) if norm0(t) == {})".format
_BY_SIZE = f"min({_OF_SIZE('m')} for m in integer if 0 <= m <= d)"
sized = result.assuming("0 <= k <= d")
sized.check(
    "size_is_taken",
    "any(norm0(t) == k for t in vector(d))",
    proof=[
        obtain("T", "any(card(T) == k for T in subset(d))"),
        choose("ones(d)[T]"),
        "norm0(ones(d)[T]) == card(T)",
    ],
)
result.check("overall_exists", f"{_OVERALL} >= 0")
sized.check(
    "one_size",
    f"{_OVERALL} <= {_OF_SIZE('k')}",
    proof=[
        use("overall_exists"),
        use("size_is_taken"),
        have(f"all({_OVERALL} <= objective(t) for t in vector(d) if norm0(t) == k)", fix("t"), at(_OVERALL, "t")),
        use(
            "sup_least",
            f="(-objective(t) for t in vector(d))",
            p="(norm0(t) == k for t in vector(d))",
            b=f"-{_OVERALL}",
        ),
    ],
)
result.remark(
    "by_size",
    f"{_OVERALL} == {_BY_SIZE}",
    line=1035,
    where=f"{WHERE}, one size at a time",
    note="The inner minimum is read as an infimum, and as covering the penalty too.",
    proof=[
        use("overall_exists"),
        have(
            "all(finite(sup(-objective(t) for t in vector(d) if norm0(t) == m)) for m in integer if 0 <= m <= d)",
            fix("m"),
            use("one_size", k="m"),
        ),
        have(f"all({_OVERALL} <= {_OF_SIZE('m')} for m in integer if 0 <= m <= d)", fix("m"), use("one_size", k="m")),
        have("any(0 <= m <= d for m in integer)", choose("0")),
        use(
            "sup_least", f=f"(-{_OF_SIZE('m')} for m in integer)", p="(0 <= m <= d for m in integer)", b=f"-{_OVERALL}"
        ),
        have(
            f"all({_BY_SIZE} <= objective(v) for v in vector(d))",
            fix("v"),
            use("one_size", k="norm0(v)"),
            at(_OF_SIZE("norm0(v)"), "v"),
            at(_BY_SIZE, "norm0(v)"),
        ),
        use("sup_least", f="(-objective(t) for t in vector(d))", p="(True for t in vector(d))", b=f"-{_BY_SIZE}"),
    ],
)
result.editorial(1035, "A minimum over ‖θ‖₀ = k need not be attained, as for Y = 0 and X = I; over ‖θ‖₀ ≤ k it is.")

sized.remark(
    "supports_of_one_size",
    "sum(1 for T in subset(d) if card(T) == k) == binomial(d, k)",
    line=1037,
    where=f"{WHERE}, the number of fits",
)
result.check(
    "refit_is_best",
    "refit(support(u)) <= loss(u)",
    proof=[
        define("M = X[:, support(u)]"),
        "M @ u == X @ u",
        "norm2(Y - M @ u)^2 == norm2(Y - proj(M) @ Y)^2 + norm2(proj(M) @ Y - M @ u)^2",
    ],
)
result.check(
    "exact_support",
    "norm0(u[S] + h*ones(d)[~support(u)][S]) == card(S)",
    given=["h > 0"],
    proof=[
        define("v = u[S] + h*ones(d)[~support(u)][S]"),
        summed("all(ind(v[j] != 0) == ind(j in S) for j in index(d))", case("not j in S"), case("u[j] == 0")),
    ],
)
result.check(
    "refit_perturbed",
    "loss((pinv(X[:, S]) @ Y)[S] + h*u[S]) == refit(S) + h^2*norm2(X @ u[S])^2/n",
    proof=[use("projection_definition", A="X[:, S]"), "X @ (pinv(X[:, S]) @ Y)[S] == proj(X[:, S]) @ Y"],
)
result.afresh("gap > 0", "c >= 0").check(
    "small_step",
    "any(h > 0 and h^2*c <= gap for h in real)",
    proof=[choose("sqrt(gap/(c + 1))"), "gap/(c + 1) > 0", "c*gap/(c + 1) <= gap"],
)
result.check(
    "refit_is_approached",
    "any(norm0(t) == card(S) and loss(t) <= refit(S) + gap for t in vector(d))",
    given=["gap > 0"],
    note="Fill the zeros of the least squares fit on S with a small number.",
    proof=[
        define("fit = pinv(X[:, S]) @ Y"),
        define("holes = ones(d)[~support(fit)]"),
        use("small_step", c="norm2(X @ holes[S])^2/n"),
        obtain("h"),
        use("exact_support", u="fit"),
        use("refit_perturbed", u="holes"),
        choose("fit[S] + h*holes[S]"),
    ],
)
_LEAST_LOSS = "min(loss(t) for t in vector(d) if norm0(t) == k)"
_BEST_REFIT = "min(refit(T) for T in subset(d) if card(T) == k)"
sized.remark(
    "fits_suffice",
    f"{_LEAST_LOSS} == {_BEST_REFIT}",
    line=1037,
    where=f"{WHERE}, one fit for each support",
    note="The left side is read as an infimum.",
    proof=[
        "any(card(T) == k for T in subset(d))",
        "finite(max(-refit(T) for T in subset(d) if card(T) == k))",
        use("size_is_taken"),
        have(
            f"all({_BEST_REFIT} <= loss(t) for t in vector(d) if norm0(t) == k)",
            fix("t"),
            use("refit_is_best", u="t"),
            at(_BEST_REFIT, "support(t)"),
        ),
        use(
            "sup_least", f="(-loss(t) for t in vector(d))", p="(norm0(t) == k for t in vector(d))", b=f"-{_BEST_REFIT}"
        ),
        have(
            f"{_LEAST_LOSS} <= {_BEST_REFIT}",
            by_contradiction(),
            obtain("best", _BEST_REFIT),
            use("refit_is_approached", S="best", gap=f"({_LEAST_LOSS} - {_BEST_REFIT})/2"),
            obtain("near"),
            at(_LEAST_LOSS, "near"),
        ),
    ],
)

result.cited("one_fit", "One least squares fit on k columns costs O(k³), for inverting a matrix.", line=1037)
_BY_SUPPORT = have("cost == sum(card(T)^3 for T in subset(d))", use("subsets_by_size", h="(m^3 for m in integer)"))
result.remark(
    "cost_at_most",
    "cost <~ order",
    constant=1,
    bound=order,
    line=1039,
    where=f"{WHERE}, the total from above",
    note="The term for k = 0 is zero, and the factor C plays no part in Θ.",
    proof=[_BY_SUPPORT, summed("all(card(T)^3 <= d^3 for T in subset(d))", "0 <= card(T) <= d", "card(T)^2 <= d^2")],
)
result.afresh("x >= 0", "a >= 0").check(
    "cube_above",
    "a^3*(1 - exp(a)*exp(-x)) <= x^3",
    proof=[case("x <= a", "exp(a - x) >= 1", "a^3*(exp(a - x) - 1) >= 0"), "a^2 <= x^2", "a^3 <= x^3"],
)
result.remark(
    "cost_at_least",
    "order <~ cost",
    constant=534,
    line=1039,
    where=f"{WHERE}, the total from below",
    proof=[
        # A fixed share of the supports have more than d/4 members.
        _BY_SUPPORT,
        summed(
            "all((d/4)^3*(1 - exp(d/4)*(1/e)^card(T)) <= card(T)^3 for T in subset(d))",
            use("cube_above", a="d/4", x="card(T)"),
            use("power_exp", a="1/e", b="card(T)"),
            use("exp_monotone", a="-card(T)", b="card(T)*log(1/e)"),
            "exp(-card(T)) <= (1/e)^card(T)",
        ),
        use("binomial_theorem", a="1/e"),
        have(
            "exp(d/4)*(1 + 1/e)^d <= 0.88*2^d",
            use("exp_monotone", a="d/4 + d*log(1 + 1/e)", b="log(0.88) + d*log(2)"),
        ),
        "d^3*exp(d/4)*(1 + 1/e)^d <= 0.88*order",
    ],
)
