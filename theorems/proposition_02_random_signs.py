"""Proposition 2: a matrix of random signs is incoherent once it has about k² log d rows.

The proposition is true. Its proof has a 0 where t is meant, and counts each pair of columns twice in the union bound
but only once afterwards. The slides use k for a column too; here the two columns are j and l.
"""

import sympy

from certify import (
    Result,
    Step,
    Witness,
    at,
    averaged,
    by_contradiction,
    case,
    choose,
    define,
    fix,
    have,
    obtain,
    slip,
    summed,
    suppose,
    use,
)

from ._model import INC, LEVEL, d, delta, k, n

rows_needed = 392 * k**2 * sympy.log(1 / delta) + 784 * k**2 * sympy.log(d)
failure_chance = d**2 * sympy.exp(-n / (392 * k**2))

SIGNS, POSITIVE, ENOUGH_ROWS = "rademacher(X)", "k >= 1", "n >= rows_needed"
ONE_COLUMN = Witness(law={"z": "rademacher(2, 1)"}, n=2, d=1, k=1, delta="0.999", t="1/2", i=1, j=1, X="z")
TWO_COLUMNS = Witness(law={"z": "rademacher(2, 2)"}, n=2, d=2, k=1, delta="1/2", t=1, i=1, j=1, l=2, X="z")

result = Result(
    "proposition_02",
    "Random signs are incoherent",
    document="slides",
    let=[
        "X: random matrix(n, d)",
        "k: integer",
        {"rows_needed": rows_needed, "failure_chance": failure_chance},
        "G = X.T @ X/n",
        "deviation = norminf(G - eye(d))",
        "xi(a, b) = [X[r, a]*X[r, b] for r in index(n)]",
        "average(a, b) = sum(xi(a, b)[r] for r in index(n))/n",
    ],
    given=[SIGNS, POSITIVE, ENOUGH_ROWS],
    added=[LEVEL],
    instance=ONE_COLUMN,
)
incoherence = result.statement(
    "incoherence",
    f"P({INC}) >= 1 - delta",
    line=1387,
    where="Proposition 2",
    proof=[use("at_the_level"), use("small_enough")],
)

# The printed proof. It brings in the number of rows only in its last line.
PROOF = "Proof of Proposition 2"
any_matrix = result.apart(let=["i: index(n)", "j, l: index(d)"])
signs = any_matrix.assuming(SIGNS, instance=TWO_COLUMNS)
pair = signs.assuming("j != l")

signs.step(
    "entries",
    "X[i, j] == 1 or X[i, j] == -1",
    line=1407,
    where=PROOF,
    proof=[use("squared_entry"), "(X[i, j] - 1)*(X[i, j] + 1) == 0", case("X[i, j] >= 0", "X[i, j] == 1")],
)
signs.check(
    "squared_entry",
    "X[i, j]^2 == 1",
    proof=[
        use("rademacher_column", R="X"),
        use("rademacher_entry", Z="X[:, j]", j="i"),
        use("rademacher_mean", U="X[i, j]", s="0"),
    ],
)
SQUARES = "sum(X[r, j]^2 for r in index(n))/n"
any_matrix.step(
    "diagonal", f"G[j, j] == {SQUARES}", line=1409, where=PROOF, proof=[use("dot_definition", u="X[:, j]", v="X[:, j]")]
)
signs.step(
    "diagonal_is_one",
    f"{SQUARES} == 1",
    line=1411,
    where=PROOF,
    proof=[summed("all(X[r, j]^2 == 1 for r in index(n))", use("squared_entry", i="r"))],
)
any_matrix.step(
    "off_diagonal",
    "G[j, l] == sum(X[r, j]*X[r, l] for r in index(n))/n == average(j, l)",
    line=1415,
    where=PROOF,
    proof=[use("dot_definition", u="X[:, j]", v="X[:, l]")],
)
pair.step("products", "rademacher(xi(j, l))", line=1417, where=PROOF, proof=[use("rademacher_products", R="X", k="l")])
pair.step(
    "products_subgaussian",
    "subgaussian(xi(j, l)[i], 1)",
    line=1437,
    where=PROOF,
    proof=[
        use("products"),
        use("rademacher_entry", Z="xi(j, l)", j="i"),
        use("rademacher_subgaussian", U="xi(j, l)[i]"),
    ],
)

tail = result.apart(SIGNS, "t > 0", instance=TWO_COLUMNS)
ORDERED = "for j in index(d) for l in index(d) if j != l"
UNORDERED = "for j in index(d) for l in index(d) if j < l"
LARGE, HOEFFDING = "abs(average(j, l)) > t", "2*exp(-n*t^2/2)"
SOME_PAIR = f"any({LARGE} {ORDERED})"

tail.step(
    "largest_entry_is_off_diagonal",
    f"P(deviation > t) == P({SOME_PAIR})",
    line=1423,
    where=PROOF,
    note="That the maximum over pairs exceeds t is read as: some pair does. So it also has a meaning for d = 1.",
    proof=[
        use("same_event"),
        use("inclusion", A="deviation > t", B=SOME_PAIR),
        use("inclusion", B="deviation > t", A=SOME_PAIR),
    ],
)
tail.check(
    "same_event",
    f"iff(deviation > t, {SOME_PAIR})",
    proof=[
        have(
            f"implies(deviation > t, {SOME_PAIR})",
            suppose("deviation > t"),
            use("largest_entry_attained", A="G - eye(d)"),
            obtain("j"),
            obtain("l"),
            case(
                "j == l",
                use("congruence", f="(abs((G - eye(d))[a, l]) for a in index(d))", x="j", y="l"),
                use("diagonal", j="l"),
                use("diagonal_is_one", j="l"),
                "abs(G[l, l] - 1) == 0",
                "False",
            ),
            choose("j"),
            choose("l"),
            use("off_diagonal"),
            "ind(j == l) == 0",
        ),
        have(
            f"implies({SOME_PAIR}, deviation > t)",
            suppose(SOME_PAIR),
            obtain("j"),
            obtain("l"),
            use("off_diagonal"),
            use("largest_entry", A="G - eye(d)", i="j", j="l"),
            "ind(j == l) == 0",
        ),
    ],
)
tail.step(
    "level",
    f"P(deviation > 0) == P({SOME_PAIR})",
    line=1435,
    where=PROOF,
    note="The witness has too few rows for the proposition. By `levels_differ`, the line fails for any number of rows.",
    fails=slip("The level on the left is 0. It was t when the line first appeared.", TWO_COLUMNS),
).repair(f"P(deviation > t) == P({SOME_PAIR})", proof=[use("largest_entry_is_off_diagonal")])
signs.check(
    "average_is_bounded",
    "abs(average(j, l)) <= 1",
    proof=[
        summed(
            "all(-1 <= X[r, j]*X[r, l] <= 1 for r in index(n))",
            use("squared_entry", i="r"),
            use("squared_entry", i="r", j="l"),
        ),
        "-1 <= average(j, l) <= 1",
    ],
)
pair.check(
    "levels_differ",
    "P(deviation > 0) > 0 and P(any(abs(average(a, b)) > 1 for a in index(d) for b in index(d) if a != b)) == 0",
    note="So with 0 on the left the line fails at t = 1 for every n, as soon as there are two columns.",
    proof=[
        have(
            "all(abs(average(a, b)) <= 1 for a in index(d) for b in index(d) if a != b)",
            fix("a", "b"),
            use("average_is_bounded", j="a", l="b"),
        ),
        use("certain", A="all(abs(average(a, b)) <= 1 for a in index(d) for b in index(d) if a != b)"),
        define("total = dot(ones(n), xi(j, l))"),
        use("products"),
        use("rademacher_independence", Z="xi(j, l)", u="ones(n)"),
        have("E(exp(total)) > 1", use("exp_increasing", a="0", b="sum(log(cosh(1)) for r in index(n))")),
        averaged(
            "exp(total) <= 1 + exp(n)*ind(deviation > 0)",
            have("total == n*average(j, l)", use("dot_definition", u="ones(n)", v="xi(j, l)")),
            case("deviation > 0", use("average_is_bounded"), use("exp_monotone", a="total", b="n")),
            use("off_diagonal"),
            use("largest_entry", A="G - eye(d)", i="j", j="l"),
            "ind(j == l) == 0",
            use("exp_monotone", a="total", b="0"),
        ),
    ],
)


def union_over(condition: str) -> list[Step | str]:
    """The union bound over j, and for each j over l."""
    each = f"for l in index(d) if {condition}"
    return [
        summed(
            f"all(P(any({LARGE} {each})) <= sum(P({LARGE}) {each}) for j in index(d))",
            summed(
                f"all(P({condition} and {LARGE}) <= ind({condition})*P({LARGE}) for l in index(d))",
                case(condition, use("inclusion", A=f"{condition} and {LARGE}", B=LARGE)),
                use("certain", A=f"not ({condition} and {LARGE})"),
            ),
            use("union_bound", p=f"({condition} and {LARGE} for l in index(d))"),
        ),
        use("union_bound", p=f"(any({LARGE} {each}) for j in index(d))"),
    ]


def hoeffding_over(condition: str) -> list[Step | str]:
    each = f"for l in index(d) if {condition}"
    return [
        summed(
            f"all(sum(P({LARGE}) {each}) <= sum({HOEFFDING} {each}) for j in index(d))",
            summed(f"all(P({LARGE}) <= {HOEFFDING} {each})", use("one_pair")),
        )
    ]


tail.step("union", f"P({SOME_PAIR}) <= sum(P({LARGE}) {ORDERED})", line=1435, where=PROOF, proof=union_over("j != l"))
pair.check(
    "one_pair",
    f"P({LARGE}) <= {HOEFFDING}",
    given=["t > 0"],
    proof=[
        use("products"),
        use("rademacher_vector_subgaussian", Z="xi(j, l)"),
        have("dot(ones(n), ones(n)) == n", use("dot_definition", u="ones(n)", v="ones(n)")),
        use("subgaussian_projection", Z="xi(j, l)", v="1", u="ones(n)/n", w="1/n"),
        use("subgaussian_tail_abs", U="dot(ones(n)/n, xi(j, l))", v="1/n"),
        have("dot(ones(n)/n, xi(j, l)) == average(j, l)", use("dot_definition", u="ones(n)", v="xi(j, l)")),
        use("inclusion", A=LARGE, B="abs(dot(ones(n)/n, xi(j, l))) >= t"),
    ],
)
tail.step(
    "hoeffding",
    f"sum(P({LARGE}) {ORDERED}) <= sum({HOEFFDING} {ORDERED})",
    line=1435,
    where=PROOF,
    proof=hoeffding_over("j != l"),
)
counted = result.assuming("t > 0", without=[SIGNS]).step(
    "counted",
    f"sum({HOEFFDING} {ORDERED}) <= d^2*exp(-n*t^2/2)",
    line=1435,
    where=PROOF,
    note="The line does not mention X, so the witness gives only sizes, which meet the condition on n.",
    fails=slip(
        "There are d(d − 1) ordered pairs, and twice that exceeds d² from d = 3. "
        "The Gram matrix is symmetric, so each sum need only run over j < l.",
        Witness(n=1200, d=3, k=1, delta="1/2", t="1/14"),
    ),
)
counted.repair(
    f"sum({HOEFFDING} {UNORDERED}) == d*(d - 1)*exp(-n*t^2/2) <= d^2*exp(-n*t^2/2)",
    context=result.apart(),
    proof=[use("pair_count")],
)
tail.check(
    "unordered_union",
    f"P({SOME_PAIR}) <= sum({HOEFFDING} {UNORDERED})",
    note="The union bound and Hoeffding's inequality again, with each pair taken once.",
    proof=[
        have(
            f"implies({SOME_PAIR}, any({LARGE} {UNORDERED}))",
            suppose(SOME_PAIR),
            obtain("j"),
            obtain("l"),
            case("j < l", choose("j"), choose("l")),
            choose("l"),
            choose("j"),
        ),
        use("inclusion", A=SOME_PAIR, B=f"any({LARGE} {UNORDERED})"),
        *union_over("j < l"),
        *hoeffding_over("j < l"),
    ],
)
tail.check(
    "tail_bound",
    "P(deviation > t) <= d*(d - 1)*exp(-n*t^2/2)",
    proof=[use("level_repaired"), use("unordered_union"), use("counted_repaired")],
)
result.assuming(without=[ENOUGH_ROWS, LEVEL], instance=TWO_COLUMNS).step(
    "at_the_level",
    "P(deviation > 1/(14*k)) <= failure_chance",
    line=1443,
    where=PROOF,
    proof=[use("tail_bound", t="1/(14*k)")],
)
result.editorial(1443, "The norm of the deviation has lost its subscript ∞.")
result.apart(POSITIVE, ENOUGH_ROWS, added=["delta > 0"]).step(
    "small_enough",
    "failure_chance <= delta",
    line=1447,
    where=PROOF,
    proof=[
        "n/(392*k^2) >= log(d^2/delta)",
        use("exp_monotone", a="-n/(392*k^2)", b="-log(d^2/delta)"),
    ],
)

# Incoherent designs exist, and may be as wide as one likes.
CONSEQUENCE = "After Proposition 2"
SOME_DESIGN = "any(norminf(M.T @ M/n - eye(d)) <= 1/(14*k) for M in matrix(n, d))"
result.apart(SIGNS, POSITIVE, "n >= 784*k^2*log(d)", instance=ONE_COLUMN).remark(
    "existence",
    SOME_DESIGN,
    line=1391,
    where=CONSEQUENCE,
    note="The unnamed constant is taken as 784. The proof draws the proposition's matrix of signs, which has any size.",
    proof=[
        have(
            "P(deviation > 1/(14*k)) < 1",
            use("tail_bound", t="1/(14*k)"),
            use("small_enough", delta="1"),
        ),
        by_contradiction(),
        at("", "X"),
        use("certain", A="deviation > 1/(14*k)"),
    ],
)
result.editorial(1393, "A constant C is announced, but the display before it has ≳ and no C.")
result.afresh(POSITIVE, "c >= 1", let=["k, c: integer"]).remark(
    "wide_designs",
    "any(m >= 784*k^2*log(c*m) for m in integer if m >= 1)",
    line=1395,
    where=CONSEQUENCE,
    note="For every k and c, some size with d = c·n meets the condition for existence.",
    proof=[
        choose("c*(1568*k^2)^2"),
        "k^2 >= 1",
        "k^4 >= 1",
        have("log(1568*k^2*c) <= 1568*k^2*c", use("log_tangent", a="1568*k^2*c", b="1")),
    ],
)

# The hypotheses.
incoherence.needs(SIGNS, ONE_COLUMN.but(X="0*z"))
incoherence.needs(ENOUGH_ROWS, TWO_COLUMNS.but(delta="1/4"))
incoherence.needs(POSITIVE, ONE_COLUMN.but(k=-1))
incoherence.does_not_need(LEVEL, proof=["delta > 0", *incoherence.proof])
