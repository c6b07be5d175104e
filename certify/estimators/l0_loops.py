"""Compiled loops for best subset and BIC: minimise rss + penalty·|S| over |S| ≤ k, for many draws.

Both searches give up, and return False, once they have taken `steps` steps on one draw.
"""

import math

import numpy as np
from numpy.typing import NDArray

from certify.estimators.compiled import compiled
from certify.estimators.rounding import Floats, Indices

Flags = NDArray[np.bool_]

BETA, DIAGONAL, RISE, FLOOR, VECTORS = range(5)
# The squared length below which what is left of a unit column counts as rounding.
_DEPENDENT = 1e-24


@compiled
def _stepwise(
    inverse: Floats, start: Floats, k: int, penalty: float, table: Floats, spare: Floats, used: Flags
) -> float:
    """From the full model, drop or take back the best column while that helps. Returns the objective."""
    d, beta, border = len(start), spare[BETA], spare[RISE]
    for i in range(d):
        used[i], beta[i] = True, start[i]
        for j in range(d):
            table[i, j] = inverse[i, j]
    rss, size = 0.0, d
    for _ in range(3 * d):
        # Sweeping makes the diagonal negative for a dropped column, so one formula gives the change in rss.
        column, least = -1, np.inf if size > k else -1e-9 * penalty
        for j in range(d):
            change = beta[j] * beta[j] / table[j, j] + (-penalty if used[j] else penalty)
            if change < least and (used[j] or size < k):
                column, least = j, change
        if column < 0:
            break
        scale, value, side = 1 / table[column, column], beta[column], 1 if used[column] else -1
        for j in range(d):
            border[j] = table[column, j]
        for i in range(d):
            weight = border[i] * scale
            beta[i] -= weight * value
            for j in range(d):
                table[i, j] -= weight * border[j]
        for j in range(d):
            table[column, j] = table[j, column] = side * border[j] * scale
        table[column, column], beta[column], used[column] = -scale, side * value * scale, side < 0
        rss, size = rss + value * value * scale, size - side
    return rss + penalty * size


@compiled
def _child_floors(table: Floats, vectors: Floats, spare: Floats, count: int, penalty: float) -> None:
    """Bound from below what each child adds to its parent's rss and to the penalty of the kept columns.

    For any u, dropping the set D raises the rss by at least 2u·β - uᵀHu on D. Counting only the positive
    terms of uᵀHu makes that a sum over D, so each column is charged its share or else the penalty.
    """
    beta, rise, floor, u, crowding = vectors[BETA], vectors[RISE], vectors[FLOOR], spare[BETA], spare[RISE]
    for i in range(count):
        u[i] = beta[i] / table[i, i] * (math.sqrt(1.5 * penalty / rise[i]) if rise[i] > 1.5 * penalty else 1.0)
    linear, quadratic = 0.0, 1e-300
    for i in range(count):
        total, own = 0.0, u[i]
        for j in range(count):
            term = own * table[i, j] * u[j]
            total += term if term > 0 else 0.0
        crowding[i] = total
        linear += own * beta[i]
        quadratic += total
    scale, later = linear / quadratic, 0.0
    for i in range(count - 1, -1, -1):
        share = scale * (2 * u[i] * beta[i] - scale * crowding[i])
        floor[i] = penalty * i + max(rise[i], share + later)
        later += min(share, penalty)


@compiled
def drop_columns(
    inverse: Floats,
    betas: Floats,
    k: int,
    penalty: float,
    steps: int,
    tables: Floats,
    vectors: Floats,
    places: Indices,
    counts: Indices,
    losses: Floats,
    supports: Flags,
) -> bool:
    """Search down from the full model, which must be well conditioned.

    A node at depth m has dropped m columns. Its free columns are sorted by the rise in rss without them;
    child i drops column i and keeps those before it for good. Children are visited from the last.
    `places[m]` holds the free columns' positions in the parent's table, and their names.
    """
    d = len(inverse)
    for draw in range(len(betas)):
        # The rss is counted from that of the full model, so a strong signal costs no digits.
        best = _stepwise(inverse, betas[draw], k, penalty, tables[0], vectors[0], supports[draw])
        rss, depth, free, left = 0.0, 0, d, steps
        beta, diagonal, rise = vectors[d + 1, BETA], vectors[d + 1, DIAGONAL], vectors[d + 1, RISE]
        for j in range(d):
            beta[j], diagonal[j] = betas[draw, j], inverse[j, j]
        child = -1
        while True:
            # A new node: `beta` and `diagonal` hold its free columns, in the parent's order after `child`.
            kept = d - depth - free
            if d - depth <= k and rss + penalty * (d - depth) < best:
                best = rss + penalty * (d - depth)
                for j in range(d):
                    supports[draw, j] = True
                for m in range(depth):
                    supports[draw, places[m, 1, counts[m, 1]]] = False
            # A column is kept for good if even the sparsest model without it loses.
            slack, count, previous = best - rss - penalty * kept, free, free + 1
            for j in range(free):
                rise[j] = beta[j] * beta[j] / diagonal[j]
            while count < previous and slack > 0:
                previous, count = count, 0
                for j in range(free):
                    count += rise[j] < slack
                slack -= penalty * (previous - count)
            left -= 20 + free
            if slack > 0 and count and d - depth - count <= k:
                order, sorted_rise = places[depth, 0], vectors[depth, RISE]
                for j in range(free):
                    if rise[j] < slack:
                        rank = 0
                        for i in range(free):
                            rank += (rise[i] < rise[j]) | ((rise[i] == rise[j]) & (i < j))
                        order[count - 1 - rank], sorted_rise[count - 1 - rank] = j, rise[j]
                table, offset = tables[depth], child + 1
                parent = tables[depth - 1] if depth else inverse
                border = vectors[d + 1, RISE]
                for i in range(count):
                    j = order[i]
                    vectors[depth, BETA, i], vectors[depth, DIAGONAL, i] = beta[j], diagonal[j]
                    places[depth, 1, i] = places[depth - 1, 1, offset + j] if depth else j
                    order[i] = j + offset
                for i in range(count):
                    border[i] = parent[child, order[i]] if depth else 0.0
                for i in range(count):
                    weight, row = border[i] / parent[child, child] if depth else 0.0, parent[order[i]]
                    for j in range(i, count):
                        table[i, j] = table[j, i] = row[order[j]] - weight * border[j]
                _child_floors(table, vectors[depth], vectors[d + 1], count, penalty)
                left -= count * count
                counts[depth, 0], counts[depth, 1], losses[depth] = count, count, rss
                depth += 1
            if left < 0:
                return False
            # Find the next child that its own rise does not rule out.
            child = -1
            while depth and child < 0:
                count, child = counts[depth - 1, 0], counts[depth - 1, 1] - 1
                kept = d - depth + 1 - count
                while child >= 0 and (
                    kept + child > k or losses[depth - 1] + vectors[depth - 1, FLOOR, child] + penalty * kept >= best
                ):
                    child -= 1
                counts[depth - 1, 1] = child
                depth -= child < 0
            if child < 0:
                break
            row, above = tables[depth - 1, child], vectors[depth - 1]
            rss, free = losses[depth - 1] + above[RISE, child], count - child - 1
            scale = 1 / row[child]
            weight = above[BETA, child] * scale
            for j in range(free):
                entry = row[child + 1 + j]
                beta[j] = above[BETA, child + 1 + j] - weight * entry
                diagonal[j] = above[DIAGONAL, child + 1 + j] - scale * entry * entry
    return True


@compiled
def add_columns(
    responses: Floats,
    k: int,
    penalty: float,
    steps: int,
    tables: Floats,
    path: Indices,
    losses: Floats,
    supports: Flags,
) -> bool:
    """Search up from the empty model, one size after another, for any design.

    `tables[0]` holds the unit columns as rows, and then the response. `tables[m]` holds what is left of
    them after projecting out the first m columns of the path.
    """
    d, rows = tables.shape[1] - 1, tables.shape[2]
    for draw in range(len(responses)):
        best, left = 0.0, steps
        for i in range(rows):
            tables[0, d, i] = responses[draw, i]
            best += responses[draw, i] ** 2
        losses[0], noise = best, _DEPENDENT * best
        for size in range(1, k + 1):
            depth, path[0] = 0, -1
            while depth >= 0 and penalty * size < best - noise:
                path[depth] += 1
                column, table = path[depth], tables[depth]
                if column > d - size + depth:
                    depth -= 1
                    continue
                norm, product = 0.0, 0.0
                for i in range(rows):
                    norm += table[column, i] * table[column, i]
                    product += table[column, i] * table[d, i]
                left -= 10 + rows // 4
                if left < 0:
                    return False
                if norm <= _DEPENDENT:
                    continue
                last = depth + 1 == size
                if last and losses[depth] * (1 - 1e-12) - product * product / norm + penalty * size > best:
                    continue
                for j in range(d if last else column + 1, d + 1):
                    weight = 0.0
                    for i in range(rows):
                        weight += table[column, i] * table[j, i]
                    weight /= norm
                    for i in range(rows):
                        tables[depth + 1, j, i] = table[j, i] - weight * table[column, i]
                rss = 0.0
                for i in range(rows):
                    rss += tables[depth + 1, d, i] ** 2
                if not last:
                    depth += 1
                    path[depth], losses[depth] = column, rss
                elif rss + penalty * size < best - noise:
                    best = rss + penalty * size
                    for j in range(d):
                        supports[draw, j] = False
                    for m in range(size):
                        supports[draw, path[m]] = True
    return True
