"""Proposition 2: a matrix of random signs is incoherent once it has about k² log d rows.

The proposition is true. Its proof has a 0 where t is meant, and counts each pair of columns twice in the union bound
but only once afterwards. The slides use k for a column too; here the two columns are j and l.

>>> rows_needed
784*k**2*log(d) + 392*k**2*log(1/delta)
>>> result["small_enough"].evaluate(n=1000, d=2, k=1, delta=0.5).held
True
"""

from sympy import exp, log

from certify import Result, link, reformulated, restored, slip

from ._model import IN_WORDS, SLIDES, d, delta, k, n

rows_needed = 392 * k**2 * log(1 / delta) + 784 * k**2 * log(d)
failure_chance = d**2 * exp(-n / (392 * k**2))

result = Result(
    "proposition_02",
    "Random signs are incoherent",
    document=SLIDES,
    let=[
        "X: random matrix(n, d)",
        "k: integer",
        {"rows_needed": rows_needed, "failure_chance": failure_chance},
        "G = X.T @ X/n",
        "deviation = norminf(G - eye(d))",
        "xi(a, b) = [X[r, a]*X[r, b] for r in index(n)]",
        "average(a, b) = sum(xi(a, b)[r] for r in index(n))/n",
    ],
    given=["rademacher(X)", "k >= 1", "n >= rows_needed"],
    added=["0 < delta < 1"],  # what the notes leave unsaid
)

result.heading("Proposition 2")
incoherence = result.statement(
    "incoherence", reformulated("P(norminf(X.T @ X/n - eye(d)) <= 1/(14*k)) >= 1 - delta", IN_WORDS), line=1387
)

result.heading("After Proposition 2")
SOME_DESIGN = "any(norminf(M.T @ M/n - eye(d)) <= 1/(14*k) for M in matrix(n, d))"
existence = result.apart(
    "rademacher(X)", "k >= 1", reformulated("n >= 784*k^2*log(d)", "The unnamed constant is taken as 784.")
).remark(
    "existence",
    reformulated(SOME_DESIGN, IN_WORDS),
    line=1391,
    note="X is the proposition's matrix of signs, which has any size.",
)
result.editorial(1393, "A constant C is announced, but the display before it has ≳ and no C.")
result.afresh("k >= 1", added=["n >= 196*k^2", "d == n + 1"], let=["k: integer"]).remark(
    "wide_designs",
    reformulated(
        SOME_DESIGN, "The slides give no sizes. For every k, these sizes have d > n, and such a matrix has them."
    ),
    line=1395,
)

# The proof brings in the number of rows only in its last line.
result.heading("Proof of Proposition 2, the entries")
any_matrix = result.apart(let=["i: index(n)", "j, l: index(d)"])
signs = any_matrix.assuming("rademacher(X)")
pair = signs.assuming("j != l")
signs.step("entries", "X[i, j] == 1 or X[i, j] == -1", line=1407)
any_matrix.step("diagonal", reformulated("G[j, j] == sum(X[r, j]^2 for r in index(n))/n", IN_WORDS), line=1409)
signs.step("diagonal_is_one", "sum(X[r, j]^2 for r in index(n))/n == 1", line=1411)
any_matrix.step("off_diagonal", "G[j, l] == sum(X[r, j]*X[r, l] for r in index(n))/n == average(j, l)", line=1415)
pair.step("products", "rademacher(xi(j, l))", line=1417)

result.heading("Proof of Proposition 2, the tail")
tail = result.apart("rademacher(X)", "t > 0")
ORDERED = "for j in index(d) for l in index(d) if j != l"
UNORDERED = "for j in index(d) for l in index(d) if j < l"
SOME_PAIR = f"any(abs(average(j, l)) > t {ORDERED})"
AS_SOME = "That the maximum over pairs exceeds t is written as: some pair does. So it also has a meaning for d = 1."
tail.step("largest_entry_is_off_diagonal", reformulated(f"P(deviation > t) == P({SOME_PAIR})", AS_SOME), line=1423)
tail.step(
    "level",
    reformulated(f"P(deviation > 0) == P({SOME_PAIR})", AS_SOME),
    line=1435,
    note="The witness has too few rows for the proposition. By `levels_differ`, the line fails for any number of rows.",
    fails=slip("The level on the left is 0. It was t when the line first appeared."),
).repair(f"P(deviation > t) == P({SOME_PAIR})")
tail.chain(
    "",
    f"P({SOME_PAIR})",
    link(reformulated(f"<= sum(P(abs(average(j, l)) > t) {ORDERED})", AS_SOME), part="union"),
    link(f"<= sum(2*exp(-n*t^2/2) {ORDERED})", part="hoeffding"),
    line=1435,
)
result.assuming("t > 0", without=["rademacher(X)"]).step(
    "counted",
    f"sum(2*exp(-n*t^2/2) {ORDERED}) <= d^2*exp(-n*t^2/2)",
    line=1435,
    note="The line does not mention X, so the witness gives only sizes, which meet the condition on n.",
    fails=slip(
        "There are d(d − 1) ordered pairs, and twice that exceeds d² from d = 3. "
        "The Gram matrix is symmetric, so each sum need only run over j < l."
    ),
).repair(f"sum(2*exp(-n*t^2/2) {UNORDERED}) == d*(d - 1)*exp(-n*t^2/2) <= d^2*exp(-n*t^2/2)", context=result.apart())
pair.step("products_subgaussian", "subgaussian(xi(j, l)[i], 1)", line=1437)

result.heading("Proof of Proposition 2, the number of rows")
SUBSCRIPT = "The norm of the deviation has lost its subscript ∞."
result.editorial(1443, SUBSCRIPT)
result.apart("rademacher(X)", "k >= 1").step(
    "at_the_level", restored("P(deviation > 1/(14*k)) <= failure_chance", SUBSCRIPT), line=1443
)
result.apart("k >= 1", "n >= rows_needed", added=["delta > 0"]).step(
    "small_enough", "failure_chance <= delta", line=1447
)
