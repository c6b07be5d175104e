"""Tail bounds and maximal inequalities that a user states, proved with no outline."""

import pytest

from certify.kernel.certificates import Library
from certify.kernel.meter import Budget, OutOfBudget
from certify.kernel.statement import Statement
from certify.prove import library
from certify.prove.certifying import proof_certificate
from certify.prove.derivation import Unproved

LET = ["U: random real", "Z: random vector(d)", "eps: random vector(n)", "X: matrix(n, d)", "u: vector(d)"]
SCALAR = ["subgaussian(U, sigma^2)", "sigma > 0"]
VECTOR = ["subgaussian(Z, sigma^2)", "sigma > 0"]
COORDINATES = ["all(subgaussian(Z[j], sigma^2) for j in index(d))", "sigma > 0"]
DESIGN = ["subgaussian(eps, sigma^2)", "sigma > 0", "all(norm2(X[:, j]) <= sqrt(n) for j in index(d))"]
LEVEL, HEIGHT = ["0 < delta < 1"], ["t > 0"]
TOTAL = "sum(Z[j] for j in index(d))"
SHARES = ["independent(Z)", "all(0 <= Z[j] <= 3 for j in index(d))"]
COINS = ["independent(Z)", "all(0 <= Z[j] <= 1 and E(Z[j]) == u[j] for j in index(d))"]
CENTRED = ["independent(Z)", "all(abs(Z[j]) <= 1 and E(Z[j]) == 0 for j in index(d))"]
SMALL = ["abs(U) <= 2", "E(U) == 0", "E(U^2) <= v"]
BOTH = ["finite(E(exp(3*U)))", "finite(E(exp(3*Z[1]/2)))"]

TRUE = [
    ("P(U > t) <= exp(-t^2/(2*sigma^2))", SCALAR + HEIGHT),
    ("P(U < -t) <= exp(-t^2/(4*sigma^2))", SCALAR + HEIGHT),
    ("P(abs(U) > t) <= 2*exp(-t^2/(2*sigma^2))", SCALAR + HEIGHT),
    ("P(abs(U) <= sigma*sqrt(2*log(2/delta))) >= 1 - delta", SCALAR + LEVEL),
    ("P(U^2 > t) <= 2*exp(-t/(2*sigma^2))", SCALAR + HEIGHT),
    ("P(U >= t) <= exp(-t^2/2)", ["gaussian(U, 1)", *HEIGHT]),
    ("E(U^2) <= 4*sigma^2", SCALAR),
    ("E(abs(U)) <= sigma", SCALAR),
    ("E(exp(s*U)) <= exp(s^2*sigma^2/2)", SCALAR),
    ("subgaussian(3*U, 9*sigma^2)", SCALAR),
    ("P(dot(u, Z) > t) <= exp(-t^2/(2*sigma^2))", [*VECTOR, *HEIGHT, "norm2(u) == 1"]),
    ("P(dot(u, Z) > t) <= exp(-t^2/2)", ["subgaussian(Z, 1)", *HEIGHT, "norm2(u) <= 1"]),
    ("P(abs(dot(u, Z)) > t) <= 2*exp(-t^2/(2*sigma^2*R^2))", [*VECTOR, *HEIGHT, "norm2(u) <= R", "R > 0"]),
    ("P(dot(u, Z)/d <= sigma*sqrt(2*log(1/delta)/d)) >= 1 - delta", [*VECTOR, *LEVEL, "norm2(u)^2 <= d"]),
    ("P(sum(Z[j] for j in index(d))/d >= t) <= exp(-d*t^2/2)", ["rademacher(Z)", *HEIGHT]),
    ("E(norminf(Z)) <= sigma*sqrt(2*log(2*d))", VECTOR),
    ("E(max(Z[j] for j in index(d))) <= sigma*sqrt(2*log(d))", COORDINATES),
    ("P(norminf(Z) > t) <= 2*d*exp(-t^2/(2*sigma^2))", COORDINATES + HEIGHT),
    ("P(max(Z[j] for j in index(d)) <= sigma*sqrt(2*log(d/delta))) >= 1 - delta", VECTOR + LEVEL),
    ("P(norminf(X.T @ eps)/n <= sigma*sqrt(2*log(2*d/delta)/n)) >= 1 - delta", DESIGN + LEVEL),
    ("E(norm2(Z)^2) <= sigma^2*d", VECTOR),
    ("E(norm2(Z)) <= sigma*sqrt(d)", VECTOR),
    ("P(norm2(Z) <= sigma*(sqrt(d) + sqrt(2*log(1/delta)))) >= 1 - delta", VECTOR + LEVEL),
    ("P(U >= t) <= m/t", ["U >= 0", "E(U) <= m", *HEIGHT]),
    ("P(abs(U) >= t) <= v/t^2", ["E(U^2) <= v", *HEIGHT]),
    ("P(U >= t) <= m*exp(-s*t)", ["E(exp(s*U)) <= m", "s > 0", *HEIGHT]),
    (f"P({TOTAL} >= 2*E({TOTAL})) <= exp(-E({TOTAL})/9)", SHARES),
    (f"P({TOTAL} <= (1 - t)*E({TOTAL})) <= exp(-t^2*E({TOTAL})/2)", COINS + HEIGHT),
    (f"E(exp(s*{TOTAL})) <= (1 + (exp(s) - 1)*sum(u[j] for j in index(d))/d)^d", COINS),
    ("E(exp(U)) <= 1 + v*(exp(2) - 3)/4", SMALL),
    ("E(U^d) <= 2^(d - 2)*v", [*SMALL, "d >= 2"]),
    ("E(exp(U + Z[1])) <= E(exp(3*U))^(1/3)*E(exp(3*Z[1]/2))^(2/3)", BOTH),
    ("psi1(U*Z[1]) <= psi2(U)*psi2(Z[1])", ["psi2(U) <= 1", "psi2(Z[1]) <= 2"]),
    ("P(U >= 2) >= 3*exp(-2)/(8*sqrt(2*pi))", ["gaussian(U, 1)"]),
    ("integral(exp(-2*t*x) for x in real if x > 0) == 1/(2*t)", HEIGHT),
    ("sum(j*u[j]^2 for j in index(d)) > 0", ["u != 0"]),
    (f"P({TOTAL} <= -t) <= exp(-t^2/(2*Var({TOTAL}) + 2*t))", CENTRED + HEIGHT),
    ("P(U > t) >= (1/t - 1/t^3)*exp(-t^2/2)/sqrt(2*pi)", ["gaussian(U, 1)", *HEIGHT]),
    ("finite(E((U - 1)^4))", ["all(P(abs(U) > x) <= 9*exp(-x^2) for x in real if x > 0)"]),
]
FALSE = [
    ("E(exp(U + Z[1])) <= E(exp(3*U))^(1/3)*E(exp(3*Z[1]/2))^(1/3)", BOTH),
    ("P(U >= 2) >= exp(-2)/(2*sqrt(2*pi))", ["gaussian(U, 1)"]),
    ("P(abs(U) > t) <= exp(-t^2/(2*sigma^2))", SCALAR + HEIGHT),
    ("P(dot(u, Z) > t) <= exp(-t^2/(2*sigma^2))", [*COORDINATES, *HEIGHT, "norm2(u) == 1"]),
    ("P(dot(u, Z) > t) <= exp(-t^2/2)", ["subgaussian(Z, 1)", *HEIGHT, "norm2(u) <= 2"]),
    ("E(norminf(Z)) <= sigma*sqrt(2*log(d))", VECTOR),
    ("Var(sum(Z[j] for j in index(d))) <= d*sigma^2", COORDINATES),
    ("P(U >= t) <= E(U)/t", ["finite(E(U))", *HEIGHT]),
    ("subgaussian(U, 1)", ["abs(U) <= 1"]),
    ("finite(E(U^2))", ["finite(E(U))"]),
    ("independent(Z[1], Z[1]^2)", ["gaussian(Z, 1)"]),
]


@pytest.fixture(scope="module")
def judge():
    return Library(more=library.certificates)


@pytest.mark.parametrize(("claim", "given"), TRUE)
def test_a_standard_bound_is_proved(claim, given, judge):
    certificate = proof_certificate(Statement.read(claim, given, LET), budget=Budget(400_000))
    assert judge.check(certificate).verdict == "proved"


@pytest.mark.parametrize(("claim", "given"), FALSE)
def test_a_false_neighbour_is_not(claim, given):
    with pytest.raises((Unproved, OutOfBudget)):
        proof_certificate(Statement.read(claim, given, LET), budget=Budget(40_000))
