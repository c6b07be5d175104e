"""The float twin of the kernel's test of a leaf, and the search for a vector that passes it."""

import numpy as np

from certify.estimators.compiled import compiled
from certify.estimators.restricted.cone_solver import (
    DUAL,
    MOST_STEPS,
    MULTIPLIER,
    PEAK,
    VALUE,
    Program,
    measure,
    reach,
    start,
    step,
)
from certify.estimators.rounding import Floats, Indices

# What became of a cone. A leaf with a vector has its mix instead, which is not negative.
SCREENED, SPLIT, STALLED = -1, -2, -3
# As in the kernel, which has the last word; numba's cache would not notice a change made there.
_CONE, _MIX = 3.0, 32


def new_room(k: int) -> Floats:
    """Scratch matrices, since compiled code allocates nothing."""
    return np.empty((5, k, k))


@compiled
def _is_copositive(form: Floats, scratch: Floats) -> bool:
    k = len(form)
    for attempt in range(2 if k > 2 else 1):
        definite = True
        for i in range(k):
            for j in range(i + 1):
                entry = form[i, j] if attempt or i == j else min(form[i, j], 0.0)
                for m in range(j):
                    entry -= scratch[i, m] * scratch[j, m] / scratch[m, m]
                scratch[i, j] = entry
            if not scratch[i, i] > 0:
                definite = False
                break
        if definite:
            return True
    return False


@compiled
def _passing_mix(bound: Floats, claim: Floats, reaches: Floats, value: float, room: Floats) -> int:
    """A mix with which the leaf holds, or −1."""
    k, form, scratch = len(bound), room[0], room[1]
    for a in range(k):
        if not (value > 0 and reaches[a] > 0.01 * np.sqrt(value * claim[a, a])):  # 0, with room for rounding
            return -1
    for mix in range(0, _MIX, 2):
        share = mix / _MIX
        for a in range(k):
            for b in range(a + 1):
                form[a, b] = share * bound[a, b] + (1 - share) * reaches[a] * reaches[b] / value - claim[a, b]
        if _is_copositive(form, scratch):
            return mix
    return -1


@compiled
def _weakest_direction(form: Floats, direction: Floats, image: Floats) -> float:
    """Roughly the unit vector w ≥ 0 with the least wᵀ·form·w, by power iteration; and that value."""
    k, ceiling, value = len(form), 1e-300, 0.0
    for a in range(k):
        direction[a] = 1 / np.sqrt(k)
        row = 0.0
        for b in range(k):
            row += abs(form[a, b])
        ceiling = max(ceiling, row)
    for _ in range(12):
        value = length = 0.0
        for a in range(k):
            image[a] = direction[a]
            for b in range(k):
                image[a] -= form[a, b] * direction[b] / ceiling
                value += direction[a] * form[a, b] * direction[b]
            image[a] = max(image[a], 0.05)
            length += image[a] ** 2
        for a in range(k):
            direction[a] = image[a] / np.sqrt(length)
    return value


@compiled
def shortfalls(
    products: Floats, drift: Floats, level: float, compatibility: bool,
    supports: Indices, room: Floats, found: Floats,
) -> None:  # fmt: skip
    """For each support and sign pattern, infinity if the screen clears it, and else by how much it fails.

    Bit a − 1 of a pattern is set if column a has a minus sign.
    """
    k = supports.shape[1]
    form, scratch, direction, image = room[0], room[1], room[2, 0], room[3, 0]
    for index in range(len(supports)):
        for pattern in range(found.shape[1]):
            for a in range(k):
                for b in range(k):
                    i, j = supports[index, a], supports[index, b]
                    sign = 1 - 2 * (((2 * pattern >> a) ^ (2 * pattern >> b)) & 1)
                    claim = level / k if compatibility else level * (a == b)
                    form[a, b] = sign * products[i, j] - drift[i] - drift[j] - claim
            cleared = _is_copositive(form, scratch)
            found[index, pattern] = np.inf if cleared else _weakest_direction(form, direction, image)


@compiled
def _load(
    p: Program, products: Floats, drift: Floats, level: float, compatibility: bool,
    signs: Floats, rays: Floats, bound: Floats, claim: Floats,
) -> None:  # fmt: skip
    """Set up the program for a cone whose rays sum to 1, with the screen's bound and the claim on them."""
    k = len(signs)
    for r in range(k):
        for other in range(k):
            total = inner = 0.0
            for a in range(k):
                inner += rays[r, a] * rays[other, a]
                for b in range(k):
                    i, j = p.support[a], p.support[b]
                    entry = signs[a] * signs[b] * products[i, j] - drift[i] - drift[j]
                    total += rays[r, a] * entry * rays[other, b]
            bound[r, other], claim[r, other] = total, level * (1 / k if compatibility else inner)
            p.rays[r, other] = signs[other] * rays[r, other]
        p.weights[r], p.radii[r] = np.sqrt(claim[r, r] / level), _CONE


@compiled
def _mix_of_iterate(p: Program, peak: float, bound: Floats, claim: Floats, room: Floats) -> int:
    reaches = room[2, 0]
    for r in range(len(bound)):
        reaches[r] = reach(p, r, peak)
    return _passing_mix(bound, claim, reaches, p.scalars[VALUE], room)


@compiled
def _search(p: Program, bound: Floats, claim: Floats, room: Floats) -> int:
    size = start(p)
    for count in range(MOST_STEPS):
        if _mix_of_iterate(p, p.scalars[PEAK], bound, claim, room) >= 0:
            return 0
        # At the optimum each ray reaches value·e, and the value only falls from here.
        value, hoped = p.scalars[VALUE], room[2, 0]
        for r in range(len(bound)):
            hoped[r] = value * p.weights[r]
        if _passing_mix(bound, claim, hoped, value, room) < 0 or p.scalars[DUAL] >= value * (1 - 1e-9):
            return SPLIT
        # If the optimum at this penalty looks good enough, go there: a lower one would need more columns.
        hoped_peak = 1.02 * p.scalars[MULTIPLIER]
        stay = 0 < hoped_peak < p.scalars[PEAK] and _mix_of_iterate(p, hoped_peak, bound, claim, room) >= 0
        decay = 0.6 if count == 0 else (0.8 if size < 24 else 0.88) if count < 12 else 0.1 if count < 24 else 0.0
        size = step(p, size, 1.0 if stay else decay)
        if size == 0:
            break
    return STALLED


@compiled
def _round(p: Program, bound: Floats, claim: Floats, room: Floats, vector: Floats) -> int:
    """Put into `vector` short integers that are proportional to t and still pass, and return their mix."""
    t, exact, largest = p.t, p.x, 0.0
    for j in range(len(t)):
        exact[j], largest = t[j], max(largest, abs(t[j]))
    for bits in (7, 9, 13, 18, 24, 32, 44, 60, 120):
        scale = 2.0**bits / largest
        for j in range(len(t)):
            vector[j] = np.rint(exact[j] * scale)
            t[j] = vector[j] / scale
        measure(p)
        mix = _mix_of_iterate(p, p.scalars[PEAK], bound, claim, room)
        if mix >= 0:
            return mix
    return STALLED


@compiled
def settle_cones(
    p: Program, products: Floats, drift: Floats, level: float, compatibility: bool,
    supports: Indices, signs: Floats, rays: Floats, outcomes: Indices, vectors: Floats, room: Floats,
) -> None:  # fmt: skip
    """Decide each cone. Its row of `vectors` gets the leaf's vector, or else the best t that was seen."""
    k = supports.shape[1]
    bound, claim = room[3], room[4]
    for index in range(len(supports)):
        for a in range(k):
            p.support[a] = supports[index, a]
        _load(p, products, drift, level, compatibility, signs[index], rays[index], bound, claim)
        is_orthant = not compatibility
        for a in range(k):
            is_orthant &= rays[index, a, a] == 1
            for b in range(k):
                room[0, a, b] = bound[a, b] - claim[a, b]
        if _is_copositive(room[0], room[1]):
            outcomes[index] = SCREENED
            continue
        if is_orthant:  # Aim at the direction in which the screen fails, and leave it the rest.
            _weakest_direction(room[0], p.weights, room[2, 0])
        outcomes[index] = _search(p, bound, claim, room)
        if outcomes[index] == 0:
            outcomes[index] = _round(p, bound, claim, room, vectors[index])
        else:
            for j in range(len(p.t)):
                vectors[index, j] = p.t[j]
