"""Enclosures of the restricted eigenvalue and the compatibility constant.

Only |S| = k needs checking: adding a column to S widens the cone and lowers the ratio. For given S and signs,
w = |t_S| ranges over an orthant. Where the screen is not enough, a tree bisects the orthant into simplicial
cones, and a leaf offers a vector y. With z = Gy and ℓ_i = s_i·z_i − 3·max_{j∉S} |z_j|, we have yᵀGt ≥ ℓ·w.
So where ℓ·w ≥ 0, Cauchy–Schwarz gives tᵀGt ≥ (ℓ·w)²/yᵀGy. Any mean of that bound and the screen's is a bound
too; the leaf's "mix" is the weight of the screen's, out of 32.
"""

import math
from itertools import product
from operator import mul

from flint import fmpq

from certify.kernel import datasets
from certify.kernel.errors import Rejected
from certify.kernel.fields import field
from certify.kernel.meter import Budget
from certify.kernel.spectrum.eigenvalue import read_vector
from certify.kernel.spectrum.gram import Gram
from certify.kernel.spectrum.screen import CONE, Matrix, Screen
from certify.kernel.spectrum.supports import doubtful_supports

MAX_K = 30  # of a proof with a screen
MAX_DEPTH = 100
MIX = 32


def witness_ratio(gram: Gram, k: int, compatibility: bool, witness: object, work: Budget) -> fmpq:
    """The ratio that a vector of the cone attains, with S at its k largest entries: an upper bound."""
    at, values = read_vector(gram, witness)
    sizes = sorted(map(abs, values), reverse=True)
    if sum(sizes[k:]) > CONE * sum(sizes[:k]):
        raise Rejected("the witness is outside the cone")
    divisor = fmpq(sum(sizes[:k]) ** 2, k) if compatibility else fmpq(sum(size**2 for size in sizes[:k]))
    return gram.form(at, values, work) / divisor


def check_enclosure(
    gram: Gram, k: int, compatibility: bool, part: object, known: fmpq, work: Budget
) -> tuple[fmpq, fmpq]:
    """G must be positive semidefinite, and `known` a lower bound that is already established."""
    lower, upper = (datasets.number(part, end) for end in ("lower", "upper"))
    if witness_ratio(gram, k, compatibility, field(part, "witness", dict), work) > upper:
        raise Rejected("the witness has a ratio above the upper end")
    if not 0 <= lower <= upper:
        raise Rejected("the ends are not in order")
    if lower > known:
        check_lower(gram, k, compatibility, lower, field(part, "proof", dict), work)
    return lower, upper


def check_lower(gram: Gram, k: int, compatibility: bool, lower: fmpq, proof: object, work: Budget) -> None:
    if k > MAX_K:
        raise Rejected(f"a proof by cones is limited to k ≤ {MAX_K}")
    screen = Screen(gram, k, compatibility, lower, proof, work)
    covered = set()
    for tree in field(proof, "trees", list):
        support = tuple(datasets.indices(field(tree, "support", str), gram.d, "a support"))
        pattern = field(tree, "signs", str)
        if len(support) != k or len(pattern) != k or pattern.strip("+-"):
            raise Rejected(f"a tree does not have {k} columns, each with a sign")
        signs = tuple(1 if sign == "+" else -1 for sign in pattern)
        _check_tree(screen, support, signs, tree)
        covered.add((support, signs))
    for support in doubtful_supports(screen.products, screen.drift, screen.level, k, compatibility, work):
        if k > 2 and screen.clears_every_sign(support):
            continue
        # t and −t are alike, so the first sign is fixed.
        for signs in product((1,), *[(1, -1)] * (k - 1)):
            work.spend(k)
            if (support, signs) not in covered:
                check_leaf(screen, support, signs, None, {})


def _check_tree(screen: Screen, support: tuple[int, ...], signs: tuple[int, ...], tree: object) -> None:
    k = screen.k
    pending: list[tuple[object, Matrix | None, int]] = [(tree, None, 0)]
    while pending:
        node, rays, depth = pending.pop()
        if not isinstance(node, dict) or depth > MAX_DEPTH:
            raise Rejected(f"a tree is malformed, or deeper than {MAX_DEPTH}")
        if "split" not in node:
            check_leaf(screen, support, signs, rays, node)
            continue
        # Any combination of the rays holds more of a than of b, or less, and so lies in one of the halves.
        a, b = datasets.sized(datasets.indices(node["split"], k, "a split"), 2, "a split")
        rays = rays or [[int(i == j) for j in range(k)] for i in range(k)]
        total = math.lcm(sum(rays[a]), sum(rays[b]))
        first, second = total // sum(rays[a]), total // sum(rays[b])
        middle = [first * x + second * y for x, y in zip(rays[a], rays[b], strict=True)]
        for replaced, half in zip((a, b), datasets.sized(node.get("halves"), 2, "the halves"), strict=True):
            pending.append((half, [*rays[:replaced], middle, *rays[replaced + 1 :]], depth + 1))


def check_leaf(
    screen: Screen,
    support: tuple[int, ...],
    signs: tuple[int, ...],
    rays: Matrix | None,
    leaf: dict[str, object],
) -> None:
    """The bound minus the claim must be copositive on the rays; None stands for those of the orthant."""
    screen.work.spend((100 + 4 * screen.k**3) * datasets.words(screen.bits))
    mix, square, reach = MIX, 1, [0] * screen.k
    if "values" in leaf:
        mix = datasets.bounded(leaf, "mix", 0, MIX)
        square, reach = _dual_vector(screen, support, signs, leaf)
    form = [
        [
            square * (mix * bound - MIX * claim) + (MIX - mix) * x * y
            for bound, claim, y in zip(bounds, claims, reach, strict=True)
        ]
        for bounds, claims, x in zip(screen.bound(support, signs), screen.claim, reach, strict=True)
    ]
    if rays is not None:
        images = [[sum(map(mul, row, ray)) for row in form] for ray in rays]
        form = [[sum(map(mul, ray, image)) for image in images] for ray in rays]
        reach = [sum(map(mul, reach, ray)) for ray in rays]
    if square <= 0 or min(reach) < 0 or not screen.is_copositive(form):
        pattern = "".join("+" if sign > 0 else "-" for sign in signs)
        raise Rejected(f"the lower end is not shown on columns {list(support)} with signs {pattern}")


def _dual_vector(
    screen: Screen, support: tuple[int, ...], signs: tuple[int, ...], leaf: dict[str, object]
) -> tuple[int, list[int]]:
    """At least yᵀGy, and at most ℓ, in the screen's units.

    Rounding G moves yᵀGy by at most |y|₁², and yᵀGt by at most |y|₁·|t|₁ ≤ 4|y|₁·|w|₁.
    """
    at = datasets.indices(leaf.get("at"), screen.d, "a leaf's columns")
    values = datasets.integers(leaf["values"], len(at), "a leaf's vector")
    length = sum(map(abs, values))
    image, peak = screen.rounded.times(at, values, support, screen.work)
    square = sum(map(mul, map(image.__getitem__, at), values)) + length**2
    inside = [sign * image[i] for i, sign in zip(support, signs, strict=True)]
    drift = CONE * peak + (CONE + 1) * length
    return square, [screen.denominator * (entry - drift) for entry in inside]
