"""Testing a Lasso solver of your own with certify's strategies. Run it with `pytest examples/test_lasso_solver.py`."""

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from certify import strategies


def lasso(X, y, tau):
    """Coordinate descent on |y − Xθ|²/n + 2τ|θ|₁. Gives None if it does not settle."""
    n, d = X.shape
    theta, lengths = np.zeros(d), (X**2).sum(axis=0)
    for _ in range(300):
        before = theta.copy()
        for j in np.flatnonzero(lengths):
            score = X[:, j] @ (y - X @ theta) + lengths[j] * theta[j]
            theta[j] = np.sign(score) * max(abs(score) - n * tau, 0) / lengths[j]
        if np.allclose(theta, before, rtol=1e-13, atol=0):
            return theta
    return None


# With the default scales, which reach 1e160, Hypothesis finds that `lengths` overflows.
@given(strategies.regressions(scales=(1, 1e-4, 1e6)), st.data())
@settings(deadline=None, derandomize=True)
def test_the_solution_meets_the_kkt_conditions(regression, data):
    X, y = regression
    tau = data.draw(strategies.penalties(X, y))
    theta = lasso(X, y, tau)
    assume(theta is not None)
    slope = X.T @ (y - X @ theta) / len(y)
    rounding = 1e-9 * np.abs(X).T @ (np.abs(y) + np.abs(X) @ np.abs(theta))
    assert np.all(np.abs(slope) <= tau + rounding)
    assert np.all((np.abs(slope - tau * np.sign(theta)) <= rounding)[theta != 0])
