"""Upper bounds on the means of exponentials, norms and maxima."""

from certify.prove.library.lemma import Shelf
from certify.prove.steps import at, averaged, by_contradiction, case, fix, have, use

lemma = Shelf("U, V: random real", "Z: random vector(d)", "f: random function(index(d))", "g: function(index(d))")
LEMMAS = lemma.lemmas

for law, sign in (("subgaussian", "<="), ("gaussian", "==")):
    lemma(
        f"{law}_multiple",
        f"{law}(V, w)",
        *(f"{law}(U, v)", "V == c*U", f"c^2*v {sign} w"),
        proof=[
            use(f"{law}_mgf", s="0"),
            averaged("V == c*U"),
            have(
                f"all(finite(E(exp(s*V))) and E(exp(s*V)) {sign} exp(w*s^2/2) for s in real)",
                *(fix("s"), use(f"{law}_mgf", s="s*c"), averaged("exp(s*V) == exp(s*c*U)")),
                f"exp(v*(s*c)^2/2) {sign} exp(w*s^2/2)",
            ),
            use(f"{law}_definition", U="V", v="w"),
        ],
    )
lemma("mean_of_multiple", "E(c*U) <= c*m", "c >= 0", "E(U) <= m", answers={"upper": "E(c*U)"})
lemma(
    "shifted_mgf",
    "E(exp(U)) <= exp(m + v/2)",
    "subgaussian(U - m, v)",
    proof=[use("subgaussian_mgf", U="U - m", s="1"), averaged("exp(U) <= exp(m)*exp(U - m)")],
    answers={"upper": "E(exp(U))"},
)
lemma(
    "mean_squared_norm",
    "E(norm2(Z)^2) <= v*d",
    "subgaussian(Z, v)",
    proof=[use("squared_norm_variance", M="eye(d)"), averaged("norm2(Z)^2 == norm2(proj(eye(d)) @ Z)^2")],
    answers={"upper": "E(norm2(Z)^2)"},
)
for name, size, square in [("mean_of_abs", "abs(U)", "U^2"), ("mean_of_norm", "norm2(Z)", "norm2(Z)^2")]:
    lemma(
        name,
        f"E({size}) <= sqrt(m)",
        f"E({square}) <= m",
        proof=[
            averaged(f"{size} <= {square} + 1"),
            averaged(f"2*E({size})*{size} - E({size})^2 <= {square}"),
            f"E({size})^2 <= m",
        ],
        answers={"upper": f"E({size})"},
    )
lemma(
    "root_from_above",
    "a <= sqrt(v*c)",
    *("all(a <= sqrt(w*c) for w in real if w > v)", "v >= 0", "c >= 0"),
    proof=[
        *(case("a <= 0"), by_contradiction(), "a^2 - v*c > 0", at("", "v + (a^2 - v*c)/(c + 1)")),
        "a^2 <= (v + (a^2 - v*c)/(c + 1))*c",
    ],
    instance={"values": {"a": "0", "v": "0", "c": "0"}},
)
for name, peak, member, signs in [
    ("mean_of_max", "max(f(j) for j in index(d))", "f(j)", ()),
    ("mean_of_max_abs", "max(g(j)*abs(f(j)) for j in index(d))", "g(j)*f(j)", ("all(g(j) >= 0 for j in index(d))",)),
    ("mean_of_norminf", "norminf(Z)", "Z[j]", ()),
]:
    count, released = ("d", "mean_of_maximum") if name == "mean_of_max" else ("2*d", "mean_of_absolute_maximum")
    lemma(
        name,
        f"E({peak}) <= sqrt(2*v*log({count}))",
        *(f"all(subgaussian({member}, v) for j in index(d))", *signs),
        proof=[
            *(at("", "position(1, d)"), use("subgaussian_mgf", U=member.replace("j", "position(1, d)"), s="0")),
            have(
                f"all(finite(E({peak})) and E({peak}) <= sqrt(2*w*log({count})) for w in real if w > v)",
                *(fix("w"), use(released, U=peak, f=f"({member} for j in index(d))", v="w")),
            ),
            at("", "v + 1"),
            use("root_from_above", a=f"E({peak})", c=f"2*log({count})"),
        ],
        answers={"upper": f"E({peak})"},
    )

design = Shelf("Z: random vector(n)", "X: matrix(n, d)", "peak = norminf(X.T @ Z)")
design(
    "largest_correlation_mean",
    "E(peak) <= sqrt(2*w*log(2*d))",
    *("subgaussian(Z, v)", "all(v*norm2(X[:, j])^2 <= w for j in index(d))", "v > 0", "w > 0"),
)
LEMMAS += design.lemmas
