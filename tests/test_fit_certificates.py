import copy
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from flint import fmpq, fmpz, fmpz_mat

import certify
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget
from certify.kernel.optimality import check_fit
from certify.kernel.optimality.branches import Branch, Selection
from certify.kernel.optimality.loss import DataLoss
from certify.kernel.optimality.tree import check_tree

RNG = np.random.default_rng(0)
TALL, Y = RNG.integers(-9, 10, (30, 16)), RNG.integers(-30, 30, 30)
TWINS = [[1, 1, 0], [2, 2, 1], [0, 0, 3]]
GREEDY = [[1, 0, "2/3"], [0, 1, "2/3"], [0, 0, "1/3"], [0, 0, 0]], [3, 3, 0, 1]
FITS = {
    "least squares": (TALL[:, :3], Y, {"least_squares": True, "intercept": True}),
    "shortest": (TALL[:3, :5], Y[:3], {"least_squares": True, "intercept": True}),
    "lasso": (TALL[:, :4], Y, {"lasso": 2}),
    "twins": (TWINS, [5, 3, 1], {"lasso": "0.1"}),
    "ball": (TALL[:3, :5], Y[:3], {"l1_ball": 1}),
    "sphere": ([[1, 0, 1], [0, 1, 1]], [1, 1], {"l1_ball": 1}),
    "subset": (*GREEDY, {"subset": 2}),
    "bic": (TALL, Y, {"bic": 1}),
}


def certificate(name):
    design, y, options = FITS[name]
    return certify.fit(design, y, **options).certificate


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield from places(value[key], (*path, key))


def changed(original, path, change):
    damaged = parent = copy.deepcopy(original)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = change(parent[path[-1]])
    return damaged


@pytest.mark.parametrize("name", FITS)
def test_malformed_fields_are_rejected_and_raise_nothing_else(name):
    good = certificate(name)
    assert "minimiser" in check_fit(good)
    for path in list(places(good))[1:]:
        if {"names", "model"} & set(path) or path[-1] == "unique":  # labels, and a claim that may be null
            continue
        for junk in (None, [], {}, "", "1/0", "1e999", -1, 1.5, [[]], "٣"):
            with pytest.raises(Rejected):
                check_fit(changed(good, path, lambda _, junk=junk: junk))


@pytest.mark.parametrize("name", FITS)
def test_a_number_off_by_a_hair_is_rejected(name):
    good = certificate(name)
    paths = [("objective",), ("lower_bound",), ("intercept",), ("coefficients", 0), ("data", "units", -1)]
    paths += [(key, 0) for key in ("another", "weights") if key in good]
    for path in paths:
        with pytest.raises(Rejected):
            check_fit(changed(good, path, lambda text: str(Fraction(text) + Fraction(1, 10**40))))
    with pytest.raises(Rejected, match=r"unique|tree"):
        check_fit({**good, "unique": not good["unique"], "another": good["coefficients"]})


@pytest.mark.parametrize(
    ("options", "worse", "step"),
    [
        ({"lasso": "0.1"}, [0, 0, 4], "KKT"),
        ({"l1_ball": 5}, [0, 0, 4], "KKT"),
        ({"least_squares": True}, [0, 0, 4], "KKT"),
        ({"subset": 2}, ["9/5", 0, "14/5"], "tree"),
        ({"bic": "0.1"}, [0, 0, 4], "tree"),
        ({"subset": 1}, [3, 3, 0], "constraint"),
        ({"l1_ball": 5}, [3, 3, 0], "constraint"),
    ],
)
def test_a_consistent_claim_for_the_wrong_vector_is_rejected(options, worse, step):
    fit = certify.fit(*GREEDY, coefficients=worse, **options)
    value = str(fit.compared.objective)
    claim = {"coefficients": list(map(str, worse)), "objective": value, "lower_bound": value, "unique": None}
    with pytest.raises(Rejected, match=step):
        check_fit(fit.certificate | claim)


def test_no_separator_makes_twin_columns_unique():
    good, rng = certificate("twins"), random.Random(0)
    for _ in range(50):
        with pytest.raises(Rejected, match="separator"):
            check_fit(good | {"unique": True, "separator": [str(rng.randint(-2, 2)) for _ in range(3)]})


def test_a_tree_must_cover_every_support():
    good = certificate("bic")
    tree = good["tree"]
    for damaged in (
        tree[:-1],
        [*tree, "list"],
        ["size"],
        ["drop"],
        ["exact"],
        [0, 0, "list", "list", "list"],
    ):
        with pytest.raises(Rejected, match="tree"):
            check_fit(good | {"tree": damaged})


@pytest.mark.parametrize(
    ("gram", "n"), [(["1", "2 1", "0 0 1"], 3), (["10", "9 10", "9 -9 10"], 3), (["1", "0 1", "0 0 1"], 2)]
)
def test_the_gram_matrix_must_belong_to_some_data(gram, n):
    with pytest.raises(Rejected, match="data: the"):
        check_fit(certificate("lasso") | {"data": {"n": n, "units": ["1"] * 3, "gram": gram}})


def test_work_is_limited():
    loss = DataLoss(fmpz_mat(TALL.tolist()), Y.tolist(), fmpz(1))
    with pytest.raises(Rejected, match="limit"):
        check_tree(Selection(loss, 8, fmpq(0), Budget(10_000, Rejected)), ["list"], fmpq(1), None)


def test_no_tree_proves_more_than_the_optimum():
    """Random trees on degenerate designs, against enumeration. Lists alone reach the optimum exactly."""
    rng = random.Random(1)

    def grow(branch, leaves):
        if branch.free and rng.random() < 0.5:
            column = rng.choice(branch.free)
            return [column, *(step for part in branch.split(column) for step in grow(part, leaves))]
        return [rng.choice(leaves)]

    for _ in range(400):
        n, d = rng.randint(1, 8), rng.randint(1, 6)
        pool = [[rng.randint(-2, 2) for _ in range(n)] for _ in range(rng.randint(1, 9))]
        design = fmpz_mat(rng.choices([*pool, [0] * n], k=d)).transpose()
        loss = DataLoss(design, [rng.randint(-3, 3) for _ in range(n)], fmpz(1))
        k, penalty = (rng.randint(0, d), fmpq(0)) if rng.random() < 0.5 else (d, fmpq(rng.randint(1, 6), 8))
        best = min(loss.regress(s)[0] + penalty * m for m in range(k + 1) for s in combinations(range(d), m))
        problem = Selection(loss, k, penalty, Budget())
        root = Branch(problem, (), tuple(range(d)))
        check_tree(problem, grow(root, ["list"]), best, None)
        for leaves in (["list"], ["drop"], ["list", "drop", "exact", "size"]):
            with pytest.raises(Rejected):
                check_tree(problem, grow(root, leaves), best + fmpq(1, 10**30), None)
