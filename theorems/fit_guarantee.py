"""A bound on the error of any coefficients at all, which `certify fit` evaluates for the ones that it shows.

The error of a fit θ̂ is at most its distance from the least-squares fit b, plus the error of b that Theorem 7 bounds.
The squared distance is the `excess` of θ̂'s mean squared residual over b's, so the data give it. Under Gaussian noise
b's residual sum of squares, at most `rss`, is σ² times a chi-square, and is seldom below c times its mean.

>>> values = dict(X=[[1], [1]], theta=[0], eps=[1, 3], b=[2], theta_hat=[5], excess=9)
>>> result["triangle"].evaluate(**values).held
True
"""

from certify import Result

result = Result(
    "fit_guarantee",
    "The error of any fit",
    let=[
        "X: matrix(n, d)",
        "theta: vector(d)",
        "eps: random vector(n)",
        "theta_hat, b: random vector(d)",
        "excess, rss: random real",
        "Y = X @ theta + eps",
        "mse = norm2(X @ (theta_hat - theta))^2/n",
        "r = rank(X)",
        "quantile(L) = r + 2*sqrt(r*L) + 2*L",
    ],
    given=["least_squares(b, X, Y)", "norm2(Y - X @ theta_hat)^2 <= norm2(Y - X @ b)^2 + n*excess"],
)

result.check("triangle", "mse <= (sqrt(excess) + norm2(proj(X) @ eps)/sqrt(n))^2")

known = result.assuming("subgaussian(eps, sigma^2)", "sigma > 0", "0 < delta < 1")
known.check("known_sigma", "P(mse <= (sqrt(excess) + sqrt(sigma^2*quantile(log(1/delta))/n))^2) >= 1 - delta")

unknown = result.assuming(
    "gaussian(eps, sigma^2)",
    "sigma > 0",
    "0 < delta < 1",
    "norm2(Y - X @ b)^2 <= rss",
    "r < n",
    "0 < c < 1",
    "(n - r)*(c - 1 - log(c)) >= 2*log(2/delta)",
    let=["variance = rss/(c*(n - r))"],
)
unknown.check("estimated_sigma", "P(mse <= (sqrt(excess) + sqrt(variance*quantile(log(2/delta))/n))^2) >= 1 - delta")

# On centred columns the intercept is the mean of Y. So its error is the mean of the noise, which `certify design` adds.
centred = result.apart(
    "subgaussian(eps, sigma^2)",
    "sigma > 0",
    "X.T @ ones(n) == 0",
    let=["whole = norm2(X @ (theta_hat - theta) + dot(ones(n), eps)/n*ones(n))^2/n"],
)
centred.check("intercept_mean", "E(whole) <= slopes + sigma^2/n", given=["E(mse) <= slopes"])
centred.check(
    "intercept",
    "P(whole <= slopes + 2*sigma^2*log(4/delta)/n) >= 1 - delta",
    given=["0 < delta < 1", "P(mse <= slopes) >= 1 - delta/2"],
)
