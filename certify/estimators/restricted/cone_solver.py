"""The convex program behind every bound, solved by an active-set method.

For a support S and signed rays v_r, minimise tᵀGt over t_S = Σ a_r·v_r with a ≥ 0, Σ e_r·a_r = 1 and
|t_off|₁ ≤ Σ ρ_r·a_r. An ℓ₁ penalty that falls to zero step by step keeps the iterates sparse and makes each
one a good dual vector, so callers stop as soon as one is good enough.

The variables x are the a_r and the |t_j|. Writing the constraints as eᵀx = 1 and cᵀx ≤ 0, the matrix that is
factored is G + ω(eeᵀ + ccᵀ), which stays definite on active sets where G itself is singular.
"""

from typing import NamedTuple

import numpy as np

from certify.estimators.compiled import compiled
from certify.estimators.rounding import Floats, Indices

MOST_STEPS = 400
# Places in `Program.scalars`.
OMEGA, PENALTY, MULTIPLIER, VALUE, DUAL, PEAK = range(6)


class Program(NamedTuple):
    """The problem, and the solver's state. The number of active variables travels beside it."""

    gram: Floats
    support: Indices
    rays: Floats
    weights: Floats  # e
    radii: Floats  # ρ
    active: Indices  # a column j, or −1 − r for ray r
    signs: Floats
    x: Floats
    factor: Floats  # lower Cholesky factor L
    solved: Floats  # L⁻¹e and L⁻¹c
    target: Floats
    taken: Indices  # for each column, then for each ray from the end: whether it is in S or active
    waiting: Indices
    t: Floats
    z: Floats  # Gt
    scalars: Floats


def new_program(gram: Floats, k: int) -> Program:
    d = len(gram)
    scalars = np.zeros(6)
    scalars[OMEGA] = gram.diagonal().min()
    return Program(
        gram=gram,
        support=np.zeros(k, np.int64),
        rays=np.zeros((k, k)),
        weights=np.zeros(k),
        radii=np.zeros(k),
        active=np.zeros(d + 1, np.int64),
        signs=np.zeros(d + 1),
        x=np.zeros(d + 1),
        factor=np.empty((d + 1, d + 1)),
        solved=np.zeros((2, d + 1)),
        target=np.zeros(d + 1),
        taken=np.zeros(d + k, np.int64),
        waiting=np.zeros(d, np.int64),
        t=np.zeros(d),
        z=np.zeros(d),
        scalars=scalars,
    )


@compiled
def _add(p: Program, size: int, variable: int, sign: float) -> int:
    """Make a variable active at zero, unless it depends on those that are."""
    gram, support, rays, factor, active, signs = p.gram, p.support, p.rays, p.factor, p.active, p.signs
    weights, radii, solved, omega = p.weights, p.radii, p.solved, p.scalars[OMEGA]
    active[size], signs[size] = variable, sign
    e, c = (weights[-1 - variable], -radii[-1 - variable]) if variable < 0 else (0.0, 1.0)
    for i in range(size + 1):
        other, entry = active[i], 0.0
        if other >= 0 and variable >= 0:
            entry = sign * signs[i] * gram[other, variable]  # a row that is in the cache
        elif other >= 0 or variable >= 0:
            for a in range(len(support)):
                entry += rays[-1 - min(other, variable), a] * gram[support[a], max(other, variable)]
            entry *= sign * signs[i]
        else:
            for a in range(len(support)):
                for b in range(len(support)):
                    entry += rays[-1 - other, a] * rays[-1 - variable, b] * gram[support[a], support[b]]
        factor[size, i] = entry + omega * (c if other >= 0 else e * weights[-1 - other] - c * radii[-1 - other])
    for i in range(size + 1):
        entry, explained = factor[size, i], 0.0
        for j in range(i):
            explained += factor[i, j] * factor[size, j]
        if i < size:
            factor[size, i] = (entry - explained) / factor[i, i]
        elif entry - explained > 1e-15 * entry:
            factor[size, size] = np.sqrt(entry - explained)
        else:
            return size
    for j in range(size):
        e -= factor[size, j] * solved[0, j]
        c -= factor[size, j] * solved[1, j]
    solved[0, size], solved[1, size] = e / factor[size, size], c / factor[size, size]
    p.x[size], p.taken[variable] = 0.0, 1
    return size + 1


@compiled
def _drop(p: Program, size: int, place: int) -> int:
    """Delete a row of the factor, and rotate the rest back to a triangle."""
    factor, solved, active, signs, x = p.factor, p.solved, p.active, p.signs, p.x
    p.taken[active[place]] = 0
    size -= 1
    for i in range(place, size):
        active[i], signs[i], x[i] = active[i + 1], signs[i + 1], x[i + 1]
        for j in range(i + 2):
            factor[i, j] = factor[i + 1, j]
    for j in range(place, size):
        length = np.sqrt(factor[j, j] ** 2 + factor[j, j + 1] ** 2)
        cosine, sine = factor[j, j] / length, factor[j, j + 1] / length
        for i in range(j, size):
            left, right = factor[i, j], factor[i, j + 1]
            factor[i, j], factor[i, j + 1] = cosine * left + sine * right, cosine * right - sine * left
        for i in range(2):
            left, right = solved[i, j], solved[i, j + 1]
            solved[i, j], solved[i, j + 1] = cosine * left + sine * right, cosine * right - sine * left
    return size


@compiled
def _settle(p: Program, size: int) -> int:
    """Move to the optimum over the active variables, dropping each one that reaches zero on the way."""
    factor, solved, target, x, omega = p.factor, p.solved, p.target, p.x, p.scalars[OMEGA]
    while True:
        ee = ec = spread = 0.0
        for i in range(size):
            ee += solved[0, i] ** 2
            ec += solved[0, i] * solved[1, i]
        ratio = ec / ee
        for i in range(size):
            spread += (solved[1, i] - ratio * solved[0, i]) ** 2
        # cᵀx = ratio − beta·spread; beta is set by the penalty, or by cᵀx ≤ 0 if that asks for more.
        beta = (p.scalars[PENALTY] - omega * ratio) / max(1 - omega * spread, 1e-15)
        if ratio > beta * spread and spread > 0:
            beta = ratio / spread
        p.scalars[MULTIPLIER] = max(beta + omega * (ratio - beta * spread), 0.0)
        for i in range(size):
            target[i] = solved[0, i] / ee - beta * (solved[1, i] - ratio * solved[0, i])
        for i in range(size - 1, -1, -1):
            target[i] = entry = target[i] / factor[i, i]
            for j in range(i):
                target[j] -= entry * factor[i, j]
        length, blocking = 1.0, -1
        for i in range(size):
            if target[i] < 0 and x[i] <= length * (x[i] - target[i]):
                length, blocking = x[i] / (x[i] - target[i]), i
        for i in range(size):
            x[i] = max(x[i] + length * (target[i] - x[i]), 0.0)
        if blocking < 0 or size == 1:
            return size
        size = _drop(p, size, blocking)


@compiled
def measure(p: Program) -> None:
    """From t, find z, the VALUE tᵀGt, the PEAK of |z| off S, and a DUAL that meets VALUE at the optimum."""
    gram, support, t, z = p.gram, p.support, p.t, p.z
    used, count = p.waiting, 0
    for j in range(len(t)):
        z[j], used[count] = 0.0, j
        count += t[j] != 0
    # Four rows at a time, which saves most of the traffic to and from z.
    for i in range(0, count - 3, 4):
        r0, r1, r2, r3 = gram[used[i]], gram[used[i + 1]], gram[used[i + 2]], gram[used[i + 3]]
        t0, t1, t2, t3 = t[used[i]], t[used[i + 1]], t[used[i + 2]], t[used[i + 3]]
        for j in range(len(z)):
            z[j] += t0 * r0[j] + t1 * r1[j] + t2 * r2[j] + t3 * r3[j]
    for i in range(count - count % 4, count):
        r0, t0 = gram[used[i]], t[used[i]]
        for j in range(len(z)):
            z[j] += t0 * r0[j]
    value = peak = 0.0
    for j in range(len(z)):
        value += t[j] * z[j]
    for a in range(len(support)):
        p.target[a] = z[support[a]]
        z[support[a]] = 0.0
    for j in range(len(z)):
        peak = max(peak, abs(z[j]))
    for a in range(len(support)):
        z[support[a]] = p.target[a]
    dual = np.inf
    for r in range(len(support)):
        dual = min(dual, reach(p, r, peak) / p.weights[r])
    p.scalars[VALUE], p.scalars[PEAK], p.scalars[DUAL] = value, peak, dual


@compiled
def reach(p: Program, ray: int, peak: float) -> float:
    total: float = -p.radii[ray] * peak
    for a in range(len(p.support)):
        total += p.rays[ray, a] * p.z[p.support[a]]
    return total


@compiled
def _finish(p: Program, size: int) -> int:
    size = _settle(p, size)
    t = p.t
    t[:] = 0.0
    for i in range(size):
        if p.active[i] >= 0:
            t[p.active[i]] = p.signs[i] * p.x[i]
        else:
            for a in range(len(p.support)):
                t[p.support[a]] += p.x[i] * p.rays[-1 - p.active[i], a]
    measure(p)
    return size


@compiled
def start(p: Program) -> int:
    """Solve with t_off = 0."""
    p.taken[:] = 0
    size = len(p.support) * 0  # not a literal, for which numba would compile `_add` a second time
    for r in range(len(p.support)):
        p.taken[p.support[r]] = 1
        size = _add(p, size, -1 - r, 1.0)
    p.x[0] = 1 / p.weights[-1 - p.active[0]]
    p.scalars[PENALTY] = 0.0
    size = _finish(p, size)
    p.scalars[PENALTY] = p.scalars[PEAK]
    return size


@compiled
def step(p: Program, size: int, decay: float) -> int:
    """Scale the penalty by `decay`, let in the variables that then want to move, and solve. 0 at the end."""
    scalars, z, taken, waiting = p.scalars, p.z, p.taken, p.waiting
    penalty, multiplier, before = scalars[PENALTY], scalars[MULTIPLIER], size
    constrained = multiplier > penalty * (1 + 1e-6)
    scalars[PENALTY] = 0.0 if constrained else penalty * decay
    threshold = (multiplier if constrained else scalars[PENALTY]) * (1 + 1e-10)
    count, top = 0, 0.0
    for j in range(len(z)):
        if abs(z[j]) > threshold and not taken[j]:
            waiting[count] = j
            if abs(z[j]) > top:
                top, waiting[count], waiting[0] = abs(z[j]), waiting[0], j
            count += 1
    room = 16 + size
    for _ in range(12):
        if count <= room:
            break
        threshold, kept = threshold + (top - threshold) / 5, 0
        for i in range(count):
            if abs(z[waiting[i]]) >= threshold:
                waiting[kept], kept = waiting[i], kept + 1
        count = kept
    level = np.inf
    for r in range(len(p.support)):
        if taken[-1 - r]:
            level = min(level, reach(p, r, multiplier) / p.weights[r])
    for r in range(len(p.support)):
        if not taken[-1 - r] and reach(p, r, multiplier) / p.weights[r] < level - 1e-10 * abs(level):
            size = _add(p, size, -1 - r, 1.0)
    for i in range(min(count, room)):
        size = _add(p, size, waiting[i], -1.0 if z[waiting[i]] > 0 else 1.0)
    if size == before and (constrained or penalty == 0):
        return 0
    return _finish(p, size)


@compiled
def solve(p: Program, tolerance: float, floor: float) -> None:
    """Iterate until the relative duality gap is within `tolerance`, or the value is down to `floor`."""
    size, idle = start(p), 0
    for count in range(MOST_STEPS):
        value = p.scalars[VALUE]
        if size == 0 or idle > 20 or value <= floor or p.scalars[DUAL] >= value * (1 - tolerance):
            return
        size = step(p, size, 0.5 if count < 5 else 0.0)
        idle = idle + 1 if p.scalars[VALUE] >= value * (1 - 1e-12) else 0
