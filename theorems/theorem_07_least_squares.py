"""Theorem 7: least squares has mean squared error of order σ²r/n, for a design of rank r.

The fitted error is exactly the projection of the noise on the columns of X, which gives the sharp constants.
The remarks that follow the theorem pass from the fit to the coefficients, through the least eigenvalue of XᵀX/n.
"""

import sympy

from certify import (
    Result,
    Witness,
    averaged,
    by_contradiction,
    case,
    choose,
    error,
    fix,
    have,
    obtain,
    slip,
    summed,
    use,
)

from ._model import LEAST_SQUARES, LEVEL, LINEAR_MODEL, NOISE, ONE_SIGN, POSITIVE_SIGMA, delta, n, r, sigma

L = sympy.log(1 / delta)
mean_rate = sigma**2 * r / n
tail_rate = sigma**2 * (r + L) / n
deviation_bound = sigma**2 * (r + 2 * sympy.sqrt(r * L) + 2 * L) / n

result = Result(
    "theorem_07",
    "Least squares",
    document="slides",
    let=[
        *LINEAR_MODEL,
        "L = log(1/delta)",
        "D = norm2(X @ theta - X @ theta_hat)",
        "cross = dot(eps, X @ Delta)",
        "length = norm2(proj(X) @ eps)",
        "largest = sup(dot(x, proj(X) @ eps)^2 for x in vector(n) if norm2(x) <= 1)",
        {"mean_rate": mean_rate, "tail_rate": tail_rate, "deviation_bound": deviation_bound},
    ],
    given=[NOISE, LEAST_SQUARES],
    added=[POSITIVE_SIGMA],
)
at_level = result.assuming(added=[LEVEL])
fitted, any_data = result.apart(LEAST_SQUARES), result.apart()
noise = result.assuming(without=[LEAST_SQUARES])
PROOF = "Proof of Theorem 7"
PROJECTED = {"Z": "eps", "M": "X", "v": "sigma^2"}

expectation = result.statement(
    "expectation",
    "E(mse) <~ mean_rate",
    bound=mean_rate,
    constant=1,
    line=188,
    where="Theorem 7",
    proof=[use("expectation_sharp")],
)
high_probability = at_level.statement(
    "high_probability",
    "P(mse <~ tail_rate) >= 1 - delta",
    bound=tail_rate,
    constant="2.314",
    line=192,
    where="Theorem 7",
    proof=[use("high_probability_sharp")],
)
result.remark(
    "mean_of_mse",
    "E(mse) == E(norm2(X @ theta_hat - X @ theta)^2)/n",
    line=188,
    where="Theorem 7",
    proof=[use("expectation_sharp"), averaged("norm2(X @ theta_hat - X @ theta)^2 == n*mse")],
)
any_data.remark(
    "rank_of_gram",
    "rank(X.T @ X) == r",
    line=190,
    where="Theorem 7",
    note="So r may be taken as the rank of X, as it is in every claim here.",
)

# The basic inequality.
fitted.step(
    "beats_truth",
    "norm2(Y - X @ theta_hat)^2 <= norm2(Y - X @ theta)^2",
    line=204,
    where=PROOF,
    proof=[use("least_squares_minimises", u="theta")],
)
any_data.step("residual_of_truth", "norm2(Y - X @ theta)^2 == norm2(eps)^2", line=204, where=PROOF)
any_data.step(
    "model_substituted",
    "norm2(Y - X @ theta_hat)^2 == norm2(X @ theta + eps - X @ theta_hat)^2",
    line=208,
    where=PROOF,
)
any_data.step(
    "square_expanded", "norm2(X @ theta + eps - X @ theta_hat)^2 == D^2 - 2*cross + norm2(eps)^2", line=208, where=PROOF
)
fitted.step("basic_inequality", "D^2 <= 2*cross", line=212, where=PROOF, proof=[use("beats_truth")])
result.step(
    "normalised",
    "2*cross == 2*D*(cross/D)",
    line=212,
    where=PROOF,
    fails=error(
        "This divides by the length of the fitted error, which is 0 when the noise is orthogonal to the columns. "
        "The bound is trivial in that case.",
        ONE_SIGN.but(n=2, X=[[1], [0]], eps="[0, z]", theta_hat=[1]),
    ),
).repair(context=any_data, given=["D > 0"])

# Coordinates in an orthonormal basis Phi of the range of X. It has m columns, so these lines have r = m >= 1.
BASIS = ["Phi.T @ Phi == eye(m)", "Phi @ Phi.T == proj(X)", "m == r"]
IN_BASIS = [
    "Phi: matrix(n, m)",
    "u: vector(m)",
    "nu: random vector(m)",
    "eps_tilde = Phi.T @ eps",
    "peak = sup(dot(eps_tilde, x) for x in vector(m) if norm2(x) <= 1)",
    "peak_square = sup(dot(eps_tilde, x)^2 for x in vector(m) if norm2(x) <= 1)",
    "second_moments = sum(E(eps_tilde[i]^2) for i in index(m))",
]
LINE = ONE_SIGN.but(m=1, Phi=[[1]], u=[1], nu="[z]", s=1)
basis = result.apart(*BASIS, let=IN_BASIS, instance=LINE)
coordinates = basis.assuming("X @ Delta == Phi @ nu", added=["D > 0"])
rotated = basis.assuming(NOISE)

result.editorial(256, "The last vector of the basis has the subscript 2, where r is meant.")
basis.step(
    "coordinates_exist",
    "any(X @ Delta == Phi @ x for x in vector(m))",
    line=256,
    where=PROOF,
    proof=[choose("Phi.T @ X @ Delta")],
)
coordinates.step(
    "in_coordinates",
    "cross/D == dot(eps, Phi @ nu)/norm2(Phi @ nu)",
    line=258,
    where=PROOF,
    proof=[
        use("congruence", f="(norm2(x) for x in vector(n))", x="X @ Delta", y="Phi @ nu"),
        use("congruence", f="(dot(eps, x) for x in vector(n))", x="X @ Delta", y="Phi @ nu"),
    ],
)
coordinates.step(
    "isometry",
    "dot(eps, Phi @ nu)/norm2(Phi @ nu) == dot(eps, Phi @ nu)/norm2(nu)",
    line=258,
    where=PROOF,
    proof=[use("same_length")],
)
coordinates.step(
    "rotated_noise",
    "dot(eps, Phi @ nu)/norm2(nu) == dot(eps_tilde, nu)/norm2(nu)",
    line=258,
    where=PROOF,
    proof=[use("same_length")],
)
coordinates.step(
    "sup_out",
    "dot(eps_tilde, nu)/norm2(nu) <= peak",
    line=258,
    where=PROOF,
    proof=[use("same_length"), use("dual_norm2", u="eps_tilde"), use("cauchy_schwarz", u="eps_tilde", v="nu")],
)
coordinates.check(
    "same_length",
    "norm2(Phi @ nu) == norm2(nu) and norm2(nu) > 0",
    proof=[
        use("congruence", f="(norm2(x) for x in vector(n))", x="X @ Delta", y="Phi @ nu"),
        "norm2(Phi @ nu)^2 == norm2(nu)^2",
        "norm2(Phi @ nu) == norm2(nu)",
    ],
)
FREE_OF_BASIS = "Written without the basis, so that r = 0 is covered. The check `same_supremum` links the two forms."
fitted.step(
    "squared_sup_out",
    "D^2 <= 4*largest",
    line=262,
    where=PROOF,
    note=FREE_OF_BASIS,
    proof=[
        use("basic_inequality"),
        use("length_by_projection", A="X", u="Delta", w="eps"),
        use("dual_norm2_squared", u="proj(X) @ eps"),
    ],
)
basis.check(
    "same_supremum",
    "peak_square == largest",
    proof=[
        use("dual_norm2_squared", u="eps_tilde"),
        use("dual_norm2_squared", u="proj(X) @ eps"),
        "dot(eps, Phi @ Phi.T @ eps) == dot(eps, proj(X) @ eps)",
    ],
)

# The rotated noise is sub-Gaussian.
UNIT = "norm2(u) == 1"
basis.step("image_squared", "norm2(Phi @ u)^2 == dot(u, Phi.T @ Phi @ u)", given=[UNIT], line=295, where=PROOF)
basis.step("orthonormal", "dot(u, Phi.T @ Phi @ u) == dot(u, u)", given=[UNIT], line=295, where=PROOF)
basis.step("unit_length", "dot(u, u) == 1", given=[UNIT], line=295, where=PROOF)
basis.step(
    "image_on_sphere",
    "any(Phi @ u == x and norm2(x) == 1 for x in vector(m))",
    given=[UNIT],
    line=295,
    where=PROOF,
    fails=slip("The image has n entries, so it lies on the sphere of R^n and not on that of R^r."),
).repair("norm2(Phi @ u) == 1", proof=["norm2(Phi @ u)^2 == 1"])
DIRECTION = (
    use("image_on_sphere_repaired"),
    use("subgaussian_projection", Z="eps", u="Phi @ u", v="sigma^2", w="sigma^2"),
    use("subgaussian_mgf", U="dot(Phi @ u, eps)", v="sigma^2"),
)
rotated.step(
    "same_mgf",
    "E(exp(s*dot(eps_tilde, u))) == E(exp(s*dot(eps, Phi @ u)))",
    given=[UNIT],
    line=297,
    where=PROOF,
    proof=DIRECTION,
)
rotated.step(
    "mgf_bound",
    "E(exp(s*dot(eps, Phi @ u))) <= exp(s^2*sigma^2/2)",
    given=[UNIT],
    line=297,
    where=PROOF,
    proof=DIRECTION,
)
rotated.step(
    "subgaussian_vector",
    "subgaussian(eps_tilde, sigma^2)",
    without=BASIS[1:],
    line=299,
    where=PROOF,
    proof=[
        have(
            "all(subgaussian(dot(x, eps_tilde), sigma^2*dot(x, x)) for x in vector(m))",
            fix("x"),
            "norm2(Phi @ x)^2 == dot(x, x)",
            use("subgaussian_projection", Z="eps", u="Phi @ x", v="sigma^2", w="sigma^2*dot(x, x)"),
        ),
        use("subgaussian_vector_definition", Z="eps_tilde", v="sigma^2"),
    ],
)
rotated.step(
    "subgaussian_entries",
    "all(subgaussian(eps_tilde[i], sigma^2) for i in index(m))",
    line=299,
    where=PROOF,
    proof=[use("subgaussian_vector"), fix("i"), use("subgaussian_direction", Z="eps_tilde", u="unit(i)", v="sigma^2")],
)

# The bound in expectation.
rotated.step(
    "mean_of_supremum",
    "E(peak_square) == E(norm2(eps_tilde)^2)",
    line=301,
    where=PROOF,
    proof=[
        use("mean_by_entries"),
        use("dual_norm2_squared", u="eps_tilde"),
        averaged("peak_square == norm2(eps_tilde)^2"),
    ],
)
EACH_MOMENT = have(
    "all(finite(E(eps_tilde[i]^2)) and E(eps_tilde[i]^2) <= 4*sigma^2 for i in index(m))",
    use("subgaussian_entries"),
    fix("i"),
    use("second_moment", U="eps_tilde[i]"),
)
rotated.step(
    "mean_by_entries",
    "E(norm2(eps_tilde)^2) == second_moments",
    line=301,
    where=PROOF,
    proof=[
        EACH_MOMENT,
        use("mean_of_sum", f="(eps_tilde[i]^2 for i in index(m))"),
        averaged(
            "norm2(eps_tilde)^2 == sum(eps_tilde[i]^2 for i in index(m))",
            use("dot_definition", u="eps_tilde", v="eps_tilde"),
        ),
    ],
)
rotated.step(
    "moments_summed",
    "second_moments <= 4*sigma^2*r",
    line=301,
    where=PROOF,
    proof=[EACH_MOMENT, summed("all(E(eps_tilde[i]^2) <= 4*sigma^2 for i in index(m))")],
)
noise.step(
    "mean_bound",
    "E(largest) <= 4*sigma^2*r",
    line=301,
    where=PROOF,
    note=f"The two ends of the chain. {FREE_OF_BASIS}",
    proof=[
        use("dual_norm2_squared", u="proj(X) @ eps"),
        use("squared_norm_mean", **PROJECTED),
        averaged("largest == length^2"),
    ],
)
result.afresh("subgaussian(U, sigma^2)", let=["U: random real"]).step(
    "second_moment", "E(U^2) <= 4*sigma^2", line=303, where=PROOF, proof=[use("subgaussian_variance", v="sigma^2")]
)

# The bound in probability.
QUANTILE = "(4*sigma*sqrt(r) + 2*sigma*sqrt(2*L))^2"
noise.step(
    "quantile",
    f"P(largest <= {QUANTILE}) >= 1 - delta",
    added=[LEVEL],
    line=311,
    where=PROOF,
    note=FREE_OF_BASIS,
    proof=[
        use("dual_norm2_squared", u="proj(X) @ eps"),
        use("squared_norm_linear_tail", **PROJECTED),
        "L > 0",
        f"2.314*sigma^2*(r + L) <= {QUANTILE}",
        use("inclusion", A=f"largest > {QUANTILE}", B="length^2 > 2.314*sigma^2*(r + L)"),
    ],
)
any_data.step(
    "quantile_squared",
    f"{QUANTILE} <= 32*sigma^2*r + 16*sigma^2*L",
    added=[POSITIVE_SIGMA, LEVEL],
    line=311,
    where=PROOF,
    proof=["L > 0", use("square_of_sum", a="4*sigma*sqrt(r)", b="2*sigma*sqrt(2*L)")],
)
result.afresh().step("square_of_sum", "(a + b)^2 <= 2*a^2 + 2*b^2", line=313, where=PROOF)

# From the fit to the coefficients.
REMARKS = "Remarks after Theorem 7"
FULL_RANK = ["d <= n", "rank(B) == d"]
regular = result.apart(*FULL_RANK, let=["B = X.T @ X/n"], instance=ONE_SIGN.but(delta="1/2"))
regular.remark(
    "positive_eigenvalue",
    "lambda_min(B) > 0",
    line=331,
    where=REMARKS,
    proof=[
        use("eigenvector", G="B"),
        obtain("x"),
        "norm2(X @ x)^2/n == lambda_min(B)",
        by_contradiction(),
        "norm2(X @ x)^2 <= 0",
        "X @ x == 0",
        use("congruence", f="(norm2(X.T @ y/n) for y in vector(n))", x="X @ x", y="zeros(n)"),
        "B @ x == 0",
        use("full_rank", A="B", u="x"),
        use("congruence", f="(dot(x, y) for y in vector(d))", y="zeros(d)"),
    ],
)
regular.remark(
    "coefficient_error",
    "norm2(Delta)^2 <= mse/lambda_min(B)",
    line=331,
    where=REMARKS,
    proof=[use("positive_eigenvalue"), use("rayleigh", G="B", u="Delta")],
)
estimated = regular.assuming(NOISE, LEAST_SQUARES, added=[POSITIVE_SIGMA])
estimated.remark(
    "coefficient_expectation",
    "E(norm2(Delta)^2) <~ mean_rate/lambda_min(B)",
    constant=1,
    line=333,
    where=REMARKS,
    proof=[
        use("positive_eigenvalue"),
        use("coefficient_error"),
        use("expectation"),
        averaged("norm2(Delta)^2 <= mse/lambda_min(B)"),
        "E(mse)/lambda_min(B) <= mean_rate/lambda_min(B)",
    ],
)
estimated.remark(
    "coefficient_high_probability",
    "P(norm2(Delta)^2 <~ tail_rate/lambda_min(B)) >= 1 - delta",
    added=[LEVEL],
    constant="2.314",
    line=333,
    where=REMARKS,
    proof=[
        use("positive_eigenvalue"),
        use("coefficient_error"),
        use("high_probability"),
        use("inclusion", A="mse <= 2.314*tail_rate", B="norm2(Delta)^2 <= 2.314*tail_rate/lambda_min(B)"),
    ],
)

result.cited("spectral_theorem", "A symmetric matrix is diagonal in some orthonormal basis.", line=335, where=REMARKS)
spectral = result.afresh(
    "B == B.T",
    "B == U @ Sigma @ U.T",
    "U.T @ U == eye(d)",
    "U @ U.T == eye(d)",
    "all(Sigma[i, :] == eigenvalues[i]*unit(i) for i in index(d))",
    "norm2(u) == 1",
    let=[
        "B, U, Sigma: matrix(d, d)",
        "u, alpha, eigenvalues: vector(d)",
        "weighted = sum(eigenvalues[i]*alpha[i]^2 for i in index(d))",
        "total = sum(alpha[i]^2 for i in index(d))",
    ],
    instance=Witness(
        d=2, B=[[2, 0], [0, 1]], U=[[0, 1], [1, 0]], Sigma=[[1, 0], [0, 2]], eigenvalues=[1, 2], u=[1, 0], alpha=[0, 1]
    ),
)
spectral.remark(
    "eigen_coordinates",
    "any(u == U @ x and norm2(x) == 1 for x in vector(d))",
    line=335,
    where=REMARKS,
    proof=[choose("U.T @ u"), "norm2(U.T @ u)^2 == 1"],
)
rayleigh = spectral.assuming("u == U @ alpha", "norm2(alpha) == 1")
DECOMPOSED = "dot(U @ alpha, U @ Sigma @ U.T @ (U @ alpha))"
rayleigh.remark("form_decomposed", f"dot(u, B @ u) == {DECOMPOSED}", line=339, where=REMARKS)
rayleigh.remark("form_rotated", f"{DECOMPOSED} == dot(alpha, Sigma @ alpha)", line=339, where=REMARKS)
rayleigh.remark(
    "form_as_sum",
    "dot(alpha, Sigma @ alpha) == weighted",
    line=339,
    where=REMARKS,
    proof=[
        summed(
            "all(alpha[i]*(Sigma @ alpha)[i] == eigenvalues[i]*alpha[i]^2 for i in index(d))",
            use("congruence", f="(dot(x, alpha) for x in vector(d))", x="Sigma[i, :]", y="eigenvalues[i]*unit(i)"),
        ),
        use("dot_definition", u="alpha", v="Sigma @ alpha"),
    ],
)
rayleigh.remark(
    "least_eigenvalue",
    "weighted >= lambda_min(B)*total",
    line=339,
    where=REMARKS,
    proof=[
        use("form_decomposed"),
        use("form_rotated"),
        use("form_as_sum"),
        use("unit_weights"),
        use("rayleigh", G="B"),
    ],
)
rayleigh.remark(
    "unit_weights",
    "lambda_min(B)*total == lambda_min(B)",
    line=339,
    where=REMARKS,
    proof=[use("dot_definition", u="alpha", v="alpha"), "total == 1"],
)

# Sharper forms.
fitted.check(
    "error_is_projected_noise",
    "mse == length^2/n",
    proof=[
        use("proposition_01.projection"),
        use("projection_fixes_columns", A="X"),
        use("congruence", f="(norm2(x - X @ theta) for x in vector(n))", x="X @ theta_hat", y="proj(X) @ Y"),
        "norm2(X @ Delta) == length",
    ],
)
MEAN_OF_PROJECTION = (
    use("error_is_projected_noise"),
    use("squared_norm_variance", **PROJECTED),
    averaged("mse == length^2/n"),
    "E(length^2)/n <= mean_rate",
)
TAIL_OF_PROJECTION = (
    use("error_is_projected_noise"),
    use("squared_norm_linear_tail", **PROJECTED),
    use("inclusion", A="mse > 2.314*tail_rate", B="length^2 > 2.314*sigma^2*(r + L)"),
)
expectation.sharper("expectation_sharp", constant=1, proof=MEAN_OF_PROJECTION).guarantee(
    "Least squares, in expectation", estimator="least_squares"
)
high_probability.sharper("high_probability_sharp", constant="2.314", proof=TAIL_OF_PROJECTION)
high_probability.sharper(
    "deviation",
    "P(mse <= deviation_bound) >= 1 - delta",
    bound=deviation_bound,
    note="The rank enters with the constant 1, which is exact for Gaussian noise as the rank grows.",
    proof=[
        use("error_is_projected_noise"),
        use("squared_norm_deviation", **PROJECTED),
        use("inclusion", A="mse > deviation_bound", B="length^2 > sigma^2*(r + 2*sqrt(r*L) + 2*L)"),
    ],
).guarantee("Least squares", estimator="least_squares")

# Constants.
expectation.yields(
    16,
    [use("squared_sup_out"), use("mean_bound"), averaged("mse <= 4*largest/n"), "E(largest)/n <= 4*mean_rate"],
).guarantee("Least squares, in expectation", estimator="least_squares", printed=True)
high_probability.yields(
    128,
    [
        use("squared_sup_out"),
        use("quantile"),
        use("quantile_squared"),
        "sigma^2*L >= 0",
        have(
            f"implies(largest <= {QUANTILE}, mse <= 128*tail_rate)",
            case(f"largest > {QUANTILE}"),
            "D^2 <= 128*sigma^2*(r + L)",
        ),
        use("inclusion", A=f"largest <= {QUANTILE}", B="mse <= 128*tail_rate"),
    ],
).guarantee("Least squares", estimator="least_squares", printed=True)
expectation.false_below("0.999", ONE_SIGN)
# With sigma a hair above 1, ball arithmetic confirms the noise's proxy, and no exact elimination is needed.
high_probability.false_below(
    "2.2915",
    Witness(
        law={"g": "gaussian(170)"},
        n=170,
        d=170,
        X="eye(170)",
        theta="zeros(170)",
        eps="g",
        theta_hat="g",
        sigma="1 + exp(-20)",
        delta="exp(-389.9)",
    ),
)

# Needed hypotheses. The witnesses grow with the hidden constant C.
for statement in (expectation, high_probability):
    statement.needs(NOISE, ONE_SIGN.but(eps="[2*(C + 1)*z]", theta_hat="[1 + 2*(C + 1)*z]"))
    statement.needs(LEAST_SQUARES, ONE_SIGN.but(theta_hat="[1 + 2*(C + 1)]"))
expectation.does_not_need(POSITIVE_SIGMA, proof=MEAN_OF_PROJECTION)
high_probability.does_not_need(
    POSITIVE_SIGMA,
    proof=[
        case("sigma^2 > 0", *TAIL_OF_PROJECTION),
        "sigma^2 == 0",
        use("error_is_projected_noise"),
        use("squared_norm_vanishes", **PROJECTED),
        use("inclusion", A="mse > 2.314*tail_rate", B="length^2 > 0"),
    ],
)
high_probability.needs(LEVEL, ONE_SIGN.but(delta=0))
