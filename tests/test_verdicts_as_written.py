"""Lines that could be misread on their way to the kernel, from end to end."""

import pytest

import certify

NOISE = ["U: random real"]
LARGEST_PRODUCT = "max(X[l, i]*X[l, j] for i in index(d) for j in index(d) for l in index(n) if i != j)"


@pytest.mark.parametrize(
    ("claim", "given", "let", "verdict"),
    [
        (f"{LARGEST_PRODUCT} <= norminf(X)^2", ["d >= 2"], ["X: matrix(n, d)"], "proved"),
        ("P(1/U > 0) >= 0 or P(1/(U - 1) > 0) >= 0", [], NOISE, "ill-formed"),
        ("k >= 1", [], ["k: integer", "H(k) = sum(1/l for l in index(k))"], "refuted"),
        ("H(n) >= 1", [], ["H(k) = sum(l for l in index(k))"], "proved"),
        ("2^600000 > 2", [], [], "proved"),
    ],
)
def test_a_line_gets_the_verdict_of_what_it_says(claim, given, let, verdict):
    assert certify.check(claim, given, let, timeout=30, verdict_only=True).verdict == verdict
