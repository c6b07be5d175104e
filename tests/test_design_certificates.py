"""The checker must reject what is false or malformed, whatever the search would have written."""

import copy
import json
import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import certify
from certify.kernel import spectrum
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget
from certify.kernel.spectrum import check_design
from certify.kernel.spectrum.gram import Gram, Rounded
from certify.kernel.spectrum.supports import doubtful_supports


def certificate_of(seed, n, d):
    table = np.random.default_rng(seed).standard_normal((n, d + 1)).round(2)
    return certify.design(table, "x1", k=2, jobs=1).certificate


@pytest.fixture(scope="module")
def original():
    return certificate_of(3, 26, 25)


@pytest.fixture
def certificate(original):
    return copy.deepcopy(original)


def scaled(text, factor):
    return str(Fraction(text) * Fraction(factor))


def nodes(tree):
    yield tree
    for half in tree.get("halves", []):
        yield from nodes(half)


def test_the_statement_is_put_in_words(certificate):
    assert check_design(certificate).startswith("The 26 × 25 design in the certificate has rank 25")


@pytest.mark.parametrize("name", ["lambda_min", "restricted_eigenvalue", "compatibility"])
def test_a_false_end_is_rejected(certificate, name):
    part = certificate[name]
    above = scaled(part["upper"], "1.000000001")
    below = scaled(part["lower"], "0.999999999")
    for lower, upper in ((above, above), (below, below), ("-1", part["upper"])):
        with pytest.raises(Rejected, match=name):
            check_design(certificate | {name: part | {"lower": lower, "upper": upper}})


@pytest.mark.parametrize("shift", [0, 8, 12, 14, 16, 18, 20, 24, 40])
def test_coarse_rounding_never_proves_a_false_bound(certificate, shift):
    part = certificate["restricted_eigenvalue"]
    part["lower"] = part["upper"] = scaled(part["upper"], "1.000000001")
    part["proof"]["shift"] += shift
    with pytest.raises(Rejected, match="not shown"):
        check_design(certificate)


@pytest.mark.parametrize(
    ("key", "value"),
    [("rank", 24), ("k", 3), ("k", 1), ("k", 0), ("incoherence", "1/14"), ("largest_squared_norm", "1"),
     ("format", 2), ("format", True), ("kind", "fit")],
)  # fmt: skip
def test_a_changed_fact_is_rejected(certificate, key, value):
    with pytest.raises(Rejected):
        check_design(certificate | {key: value})


@pytest.mark.parametrize("key", ["tau_zero", "zero_error"])
def test_a_changed_response_is_rejected(certificate, key):
    certificate["response"][key] = "1e-9"
    with pytest.raises(Rejected, match="response"):
        check_design(certificate)


def test_the_compatibility_constant_cannot_pass_for_the_restricted_eigenvalue():
    certificate = certify.design([[2, 0, 0], [0, 6, 0], [0, 0, 6], [0, 0, 0]], k=2).certificate
    with pytest.raises(Rejected, match=r"restricted_eigenvalue: .*not shown"):
        check_design(certificate | {"restricted_eigenvalue": certificate["compatibility"] | {"upper": "2"}})


def test_the_cones_must_cover_everything(certificate):
    trees = certificate["restricted_eigenvalue"]["proof"]["trees"]
    split = next(tree for tree in trees if "split" in tree)
    for damaged in (
        [tree for tree in trees if tree is not split],
        [*trees, split | {"halves": split["halves"][:1]}],
        [*trees, split | {"halves": [{}, {}]}],
        [*trees, split | {"split": "0 0"}],
    ):
        certificate["restricted_eigenvalue"]["proof"]["trees"] = damaged
        with pytest.raises(Rejected):
            check_design(certificate)


def test_a_dual_vector_that_points_away_is_rejected(certificate):
    trees = certificate["restricted_eigenvalue"]["proof"]["trees"]
    leaf = next(node for tree in trees for node in nodes(tree) if "values" in node)
    leaf["values"] = " ".join(str(-int(value)) for value in leaf["values"].split())
    with pytest.raises(Rejected, match="not shown"):
        check_design(certificate)


def test_a_witness_outside_the_cone_is_rejected(certificate):
    certificate["compatibility"]["witness"] = {"at": "0 1 2 3 4 5 6 7 8", "values": "1 1 1 1 1 1 1 1 1"}
    with pytest.raises(Rejected, match="outside the cone"):
        check_design(certificate)


def test_a_matrix_that_is_no_gram_matrix_is_rejected():
    zero = {"lower": "0", "upper": "0", "witness": {"at": "2", "values": "1"}}
    certificate = {
        "format": 1, "kind": "design", "k": 1, "rank": 2, "incoherence": "2", "largest_squared_norm": "1",
        "matrix": {"n": 1, "units": ["1"] * 3, "gram": ["1", "2 1", "0 0 0"]},
        "restricted_eigenvalue": zero, "compatibility": zero,
    }  # fmt: skip
    for basis, congruence in (("0 1", ["1 0", "0 1"]), ("0", ["1"])):
        certificate["lambda_min"] = zero | {"proof": {"basis": basis, "shift": -20, "congruence": congruence}}
        with pytest.raises(Rejected, match="lambda_min"):
            check_design(certificate)


def test_work_past_the_limit_is_rejected(certificate, monkeypatch):
    monkeypatch.setattr(spectrum, "MAX_STEPS", 50_000)
    with pytest.raises(Rejected, match="limit"):
        check_design(certificate)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 1)):
            yield from places(value[key], (*path, key))


def replaced(value, path, junk):
    if not path:
        return junk
    changed = copy.copy(value)
    changed[path[0]] = replaced(value[path[0]], path[1:], junk)
    return changed


@pytest.mark.parametrize("shape", [(8, 5), (4, 5)])
def test_junk_anywhere_is_rejected_or_changes_nothing(shape):
    certificate = certificate_of(1, *shape)
    statement, rejections = check_design(certificate), 0
    for path in places(certificate):
        for junk in (None, True, 1.5, -(10**30), "", "x", "1/0", "1 " * 9, "9" * 50_000 + "x", [], [[]], {}):
            try:
                assert check_design(replaced(certificate, path, junk)) == statement
            except Rejected:
                rejections += 1
    assert rejections > 300


@pytest.mark.parametrize("compatibility", [False, True])
@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_no_failing_support_is_passed_over(k, compatibility):
    rng, d, skipped, failing = np.random.default_rng(k), 9, 0, 0
    for _ in range(25):
        products = np.triu(rng.integers(-1000, 1000, (d, d)), 1)
        products += products.T + np.diag(rng.integers(100, 1500 * k, d) + 400 * (k - 1))
        drift, level = rng.integers(0, 60, d), 150
        found = list(doubtful_supports(products.tolist(), drift.tolist(), level, k, compatibility, Budget()))
        assert len(found) == len(set(found))
        worst = -np.abs(products) + 2 * np.diag(products.diagonal()) - drift - drift[:, None]
        worst = worst - level * (1 if compatibility else np.eye(d))
        for support in combinations(range(d), k):
            if np.linalg.eigvalsh(worst[np.ix_(support, support)])[0] < 0:
                assert support in found
                failing += 1
            skipped += support not in found
    assert min(failing, skipped) > 5


def test_packed_rows_multiply_exactly_at_every_width():
    rng = random.Random(0)
    for bits in range(1, 140):
        edge = 2**bits - 1
        lines = [" ".join(str(rng.choice([edge, -edge, 0])) for _ in range(i + 1)) for i in range(4)]
        rounded = Rounded(Gram({"n": 1, "units": ["1"] * 4, "gram": lines}, Budget()), 0, Budget())
        values = [rng.choice([-5, 5]) for _ in range(3)]
        expected = [sum(row[j] * value for j, value in zip([3, 0, 1], values, strict=True)) for row in rounded.rows]
        image, peak = rounded.times([3, 0, 1], values, (), Budget())
        assert (list(image), peak) == (expected, max(map(abs, expected)))


def test_packed_rows_and_their_peak_are_exact_with_a_large_diagonal_or_a_large_rest():
    rng = random.Random(1)
    for _ in range(1500):
        d, (on, off) = rng.randint(1, 7), (2 ** rng.choice([0, *range(26, 33), *range(58, 65)]) - 1 for _ in range(2))
        lower = [
            [*(rng.choice([off, -off, off - 1, off // 2]) for _ in range(i)), rng.choice([on, -on])] for i in range(d)
        ]
        lines = [" ".join(map(str, line)) for line in lower]
        rounded = Rounded(Gram({"n": 1, "units": ["1"] * d, "gram": lines}, Budget()), 0, Budget())
        at = rng.sample(range(d), rng.randint(1, d))
        values = [rng.choice([0, 1, -1, 2, 3, -3]) for _ in at]
        expected = [sum(row[j] * value for j, value in zip(at, values, strict=True)) for row in rounded.rows]
        without = rng.sample(range(d), rng.randint(0, d))
        image, peak = rounded.times(at, values, without, Budget())
        assert list(image) == expected
        assert peak == max((abs(z) for j, z in enumerate(expected) if j not in without), default=0)


def test_checking_needs_no_solver(original):
    script = (
        "import json, sys; from certify.kernel.spectrum import check_design; check_design(json.load(sys.stdin));"
        "print(sorted({'numpy', 'numba', 'scipy'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script], input=json.dumps(original), capture_output=True, text=True)
    assert run.stdout == "[]\n"
