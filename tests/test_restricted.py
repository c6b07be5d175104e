"""The search for enclosures, against answers that are found without it."""

import json
import random
from fractions import Fraction
from itertools import combinations, count, product

import cvxpy as cp
import numpy as np
import pytest
from flint import fmpq

import certify
from certify.estimators.restricted import cover
from certify.estimators.restricted import enclose as search
from certify.estimators.stopping import Timeout
from certify.kernel import meter
from certify.kernel.spectrum import check_design
from certify.kernel.spectrum.gram import Gram
from certify.tables.loading import load_table
from certify.tables.table import dataset
from certify.workers import Workers


def gaussian(seed, n, d):
    return np.random.default_rng(seed).standard_normal((n, d)).round(2)


def certified(X, **options):
    result = certify.design(X, jobs=1, **options)
    check_design(json.loads(json.dumps(result.certificate)))
    return result


def assert_closed(result):
    for interval in (result.lambda_min, result.restricted_eigenvalue, result.compatibility):
        assert interval.shortfall is None
        assert interval.lower <= interval.upper <= interval.lower * (1 + result.gap)


def cvxpy_grid(X, angles):
    """For k = 2: the restricted eigenvalue over a grid of directions, and the compatibility constant."""
    n, d = X.shape
    t, fixed, inside, radius = cp.Variable(d), cp.Parameter(d), cp.Parameter(d), cp.Parameter()
    objective = cp.Minimize(cp.sum_squares(X @ t) / n)
    by_direction = cp.Problem(objective, [cp.multiply(inside, t) == fixed, cp.norm1(t) <= radius])
    by_signs = cp.Problem(objective, [inside @ t == 1, cp.multiply(inside, t) >= 0, cp.norm1(t) <= 4])
    restricted, compatibility = [], []
    for (i, j), sign in product(combinations(range(d), 2), (1, -1)):
        first, second = np.eye(d)[i], sign * np.eye(d)[j]
        inside.value = first + second
        compatibility.append(2 * by_signs.solve(solver=cp.CLARABEL))
        for angle in np.linspace(0, np.pi / 2, angles):
            fixed.value = np.cos(angle) * first + np.sin(angle) * np.abs(second)
            radius.value = 4 * (np.cos(angle) + np.sin(angle))
            restricted.append(by_direction.solve(solver=cp.CLARABEL))
    return min(restricted), min(compatibility)


@pytest.mark.parametrize(
    "X",
    [gaussian(0, 12, 4), gaussian(1, 9, 5) * [1, 1, 3, 0.2, 1], gaussian(2, 40, 5) + 2 * gaussian(3, 40, 1)],
)
def test_enclosures_agree_with_a_cvxpy_grid(X):
    result = certified(X, k=2)
    restricted, compatibility = cvxpy_grid(X, 25)
    assert_closed(result)
    assert result.restricted_eigenvalue.lower <= restricted <= result.restricted_eigenvalue.upper * 1.03
    assert result.compatibility.lower <= compatibility <= result.compatibility.upper * (1 + 1e-6)
    assert float(result.lambda_min.lower) == pytest.approx(np.linalg.eigvalsh(X.T @ X / len(X))[0], rel=1e-9)


def test_a_binding_cone_agrees_with_cvxpy():
    X = gaussian(4, 25, 30)
    t, column, values = cp.Variable(30), cp.Parameter(30), []
    problem = cp.Problem(cp.Minimize(cp.sum_squares(X @ t) / 25), [column @ t == 1, cp.norm1(t) <= 4])
    for column.value in np.eye(30):
        values.append(problem.solve(solver=cp.CLARABEL))
    result = certified(X, gap="1e-4")
    assert_closed(result)
    assert 0 == result.lambda_min.upper < result.restricted_eigenvalue.lower <= min(values)
    assert min(values) <= result.restricted_eigenvalue.upper * (1 + 1e-6)


def test_the_two_constants_differ_where_they_should():
    result = certified([[2, 0, 0], [0, 6, 0], [0, 0, 6], [0, 0, 0]], k=2, gap="1e-6")  # G = diag(1, 9, 9)
    assert result.restricted_eigenvalue.lower == result.restricted_eigenvalue.upper == 1
    assert result.compatibility.lower <= Fraction(9, 5) <= result.compatibility.upper
    assert_closed(result)


def test_a_null_vector_counts_up_to_the_edge_of_the_cone():
    def with_null_vector(weight):  # (1, −weight, …, −weight), with six weights
        return [[weight, *row] for row in np.eye(6, dtype=int).tolist()]

    on_edge, outside = certified(with_null_vector("1/2")), certified(with_null_vector("0.500001"))
    assert on_edge.compatibility.upper == 0
    assert list(on_edge.null_vector.values()) == [1] + [Fraction(-1, 2)] * 6
    assert outside.null_vector is None
    assert 0 < outside.restricted_eigenvalue.lower < 1e-11
    assert_closed(outside)


def test_a_wide_design_has_an_exact_null_vector():
    X = gaussian(5, 15, 60)
    result = certified(X, k=2)
    t = [result.null_vector.get(name, 0) for name in result.columns]
    sizes = sorted(map(abs, t), reverse=True)
    assert sum(sizes[2:]) <= 3 * sum(sizes[:2]) > 0
    assert all(sum(Fraction(str(x)) * entry for x, entry in zip(row, t, strict=True)) == 0 for row in X)


def awkward_design(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(1, 25), rng.integers(2, 12)
    return [
        rng.integers(-1, 2, (n, d)),
        rng.integers(0, 2, (n, d)) * rng.choice([1, 10, 100], d),
        gaussian(seed, n, d) * 10.0 ** rng.integers(-4, 5, d),
        gaussian(seed, n, d) + 1000 * gaussian(seed + 1, n, 1),
        np.vander(rng.integers(1, 50, n), min(d, 7)),
        np.c_[np.ones(n + d), np.eye(d)[rng.integers(0, d, n + d)]],
    ][seed % 6]


@pytest.mark.parametrize("seed", range(60))
def test_awkward_designs_reach_the_gap(seed):
    X = awkward_design(seed)
    assert_closed(certified(X, k=random.Random(seed).randint(1, min(3, X.shape[1]))))


@pytest.mark.parametrize("power", [-400, 160])
def test_units_only_scale_the_answer(power):
    rows = np.random.default_rng(6).integers(-9, 10, (12, 9)).tolist()
    plain, scaled = certified(rows, k=2), certified([[f"{x}e{power}" for x in row] for row in rows], k=2)
    factor = Fraction(10) ** (2 * power)
    assert_closed(scaled)
    assert scaled.compatibility.lower <= plain.compatibility.upper * factor
    assert plain.compatibility.lower * factor <= scaled.compatibility.upper


def enclosures(X, k, workers):
    with workers:
        gram = Gram(dataset(load_table(X).predictors, "gram" if len(X) >= len(X[0]) else "columns"), meter.Budget())
        return search.enclose(gram, k, fmpq(1, 100), Timeout(10**6), workers, meter.Budget(10**9))


def test_stopping_at_any_moment_leaves_a_valid_enclosure(monkeypatch):
    def stopped_at(last):
        """The search's time runs out at that look at the clock, whatever the machine's speed."""
        looks, begun = count(), []

        def check(deadline):
            if begun and next(looks) >= last:
                raise meter.OutOfTime

        monkeypatch.setattr(meter.Deadline, "check", check)
        monkeypatch.setattr(search, "Search", lambda *given: begun.append(True) or real(*given))
        return enclosures(X, 2, Workers(1)), next(looks)

    monkeypatch.setattr(search, "_QUICK_ENTRIES", 1200)
    X, real = gaussian(1, 60, 60), search.Search
    whole, lowers, (_, total) = certified(X, k=2), set(), stopped_at(10**9)
    for last in range(0, total, total // 6):
        found, _ = stopped_at(last)
        check_design(whole.certificate | {name: enclosure.part for name, enclosure in found.items()})
        if found["restricted_eigenvalue"].shortfall:
            assert found["restricted_eigenvalue"].shortfall == "time-out"
            lowers.add(found["restricted_eigenvalue"].lower)
    assert whole.lambda_min.lower == Fraction(str(min(lowers))) < Fraction(str(max(lowers)))


def test_the_result_does_not_depend_on_the_workers(monkeypatch):
    monkeypatch.setattr(search.cover, "TASK_ENTRIES", 0)
    X = gaussian(7, 40, 45)
    alone = enclosures(X, 2, Workers(1))
    assert len(alone["restricted_eigenvalue"].part["proof"]["trees"]) > 32
    assert enclosures(X, 2, Workers(2, alone_seconds=0)) == alone
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=60
    ) as cluster:
        assert enclosures(X, 2, Workers(scheduler=cluster.scheduler_address, patience_seconds=60)) == alone


def test_the_screen_of_a_wide_design_is_scaled_to_leave_fewer_pairs(monkeypatch):
    X = gaussian(0, 60, 70)
    X[:, 1:] += X[:, :-1]
    scaled = certified(X, k=2)
    monkeypatch.setattr(cover, "_MANY_COLUMNS", 71)
    plain = certified(X, k=2)
    assert_closed(scaled)
    assert scaled.restricted_eigenvalue.lower <= plain.restricted_eigenvalue.upper
    trees = [len(result.certificate["restricted_eigenvalue"]["proof"]["trees"]) for result in (scaled, plain)]
    assert trees[0] < trees[1]
