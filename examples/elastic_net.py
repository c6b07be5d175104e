"""An oracle inequality for the elastic net, when the mean f of the response need not be linear in X.

With probability 1 − δ the fit is as near to f as any linear fit Xu is, but for the penalties of u.
"""

import sympy

from certify import Result

n, d, sigma, delta = sympy.symbols("n d sigma delta")
threshold = sigma * sympy.sqrt(2 * sympy.log(2 * d / delta) / n)

result = Result(
    "elastic_net",
    "An oracle inequality for the elastic net",
    let=[
        "X: matrix(n, d)",
        "f: vector(n)",
        "eps: random vector(n)",
        "theta_hat: random vector(d)",
        "mu: real",
        {"tau": threshold},
        "Y = f + eps",
        "error(t) = norm2(X @ t - f)^2/n",
        "oracle = all(error(theta_hat) <= error(u) + 4*tau*norm1(u) + mu*norm2(u)^2 for u in vector(d))",
    ],
    given=[
        "minimises(theta_hat, norm2(Y - X @ t)^2/n + 2*tau*norm1(t) + mu*norm2(t)^2 for t in vector(d))",
        "mu >= 0",
        "subgaussian(eps, sigma^2)",
        "sigma > 0",
        "0 < delta < 1",
        "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))",
    ],
)
result.statement("oracle", "P(oracle) >= 1 - delta")
