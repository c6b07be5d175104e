"""Random lines of notation, of every sort, over a fixed set of names."""

from certify.kernel.statement import Statement

LET = ["x, y: real", "k: integer", "u, v: vector(2)", "A, B: matrix(2, 2)", "S, T: subset(2)", "i, j: index(2)"]
NAMES = Statement.read("True", (), LET).names

# A capital after a backtick is a hole: Real, Vector, Matrix, Set, Formula, Index or Differentiable.
FORMS = {
    "R": (
        "x; y; k; i; 0; 1; 2; 0.5; e; 3",
        "`R + `R; `R - `R; `R*`R; `R/`R; -`R; `R^2; `R^3; `R^-1; `R^0; `R^0.5; e^`R; sqrt(`R); log(`R); abs(`R); "
        "min(`R, `R); max(`R, `R); floor(`R); ceil(`R); sign(`R); ind(`F); `R if `F else `R; dot(`V, `V); `V[`I]; "
        "`M[`I, `I]; norm0(`V); norm1(`V); norm2(`V); norm2(`V)^2; norminf(`V); norminf(`M); card(`S); rank(`M); "
        "sum(`R for j in index(2)); sum(`R for i in `S if `F); sum(`R for S in subset(2) if card(S) <= `R); "
        "max(`R for i in index(2)); min(`R for S in subset(2)); factorial(card(`S)); binomial(3, k); "
        "trace(`M); trace(`M @ `M @ `M); frobenius(`M); opnorm(`M); prod(`R for j in index(2) if `F)",
    ),
    "V": (
        "u; v; ones(2); zeros(2); unit(i); unit(j)",
        "`V + `V; `V - `V; `R*`V; `V/`R; `M @ `V; `V @ `M; `V[`S]; `M[:, `I]; `M[`I, :]; [`R, `R]; abs(`V); "
        "[`R for j in index(2)]; `V if `F else `V",
    ),
    "M": (
        "A; B; eye(2)",
        "`M + `M; `M - `M; `R*`M; `M @ `M; `M.T; diag(`S); proj(`M); pinv(`M); `M[:, `S]; `M[`S, :]; [`V, `V]; "
        "[`V for i in index(2)]; inv(`M); inv(`M).T",
    ),
    "S": ("S; T", "~`S; `S | `S; `S & `S; support(`V); {j for j in index(2) if `F}; {`I}"),
    "F": (
        "x <= y; i in S; i == j; True",
        "`R <= `R; `R > `R; `R == `R; `R != `R; `V == `V; `M != `M; `S == `S; `S <= `S; `I in `S; `I not in `S; "
        "not `F; `F and `F; `F or `F; implies(`F, `F); all(`F for j in `S); any(`F for i in index(2) if `F); "
        "iff(`F, `F); psd(`M)",
    ),
    "I": ("i; j", "i; j"),
    "D": ("x; y; 2; 0.5", "`D + `D; `D*`D*`D; `D/`D; -`D; `D^3; `D^-2; `D^`D; exp(`D); log(`D); sqrt(`D)"),
}


def line(rng, sort, depth):
    first, *rest = rng.choice(FORMS[sort][depth > 0 and rng.random() < 0.9].split("; ")).split("`")
    return first + "".join(f"({line(rng, piece[0], depth - 1)}){piece[1:]}" for piece in rest)
