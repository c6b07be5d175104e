"""Best subset and BIC in floats: preparing a design for the compiled searches, and fitting what they find."""

import numpy as np
from numpy.typing import NDArray

from certify.estimators import l0_loops
from certify.estimators.l0_loops import Flags
from certify.estimators.rounding import Floats, unit_columns
from certify.kernel.errors import InputError

# Some tens of seconds of search for one draw.
_MAX_STEPS = 10_000_000_000
_MAX_TABLE_ENTRIES = 2**27
_WELL_CONDITIONED = 1e-4


def solve(X: Floats, Y: Floats, k: int, penalty: float) -> Floats:
    """Minimise |y - Xt|² + penalty·|t|₀ over |t|₀ ≤ k for each column y of Y."""
    solved = np.zeros((X.shape[1], Y.shape[1]))
    unit, norms = unit_columns(X)
    columns = _distinct_directions(unit)
    if k and len(columns):
        basis, design = np.linalg.qr(unit[:, columns])
        responses = Y.T @ basis
        supports = _supports(design, responses, min(k, len(design)), penalty)
        solved[columns] = _regress(design, responses, supports).T / norms[columns, None]
    return solved


def _distinct_directions(unit: Floats) -> NDArray[np.intp]:
    """The columns that are neither zero nor plus or minus an earlier one."""
    leading = unit[np.argmax(unit != 0, axis=0), np.arange(unit.shape[1])]
    first = {(column + 0.0).tobytes(): j for j, column in reversed(list(enumerate((unit * np.sign(leading)).T)))}
    return np.array(sorted(j for j in first.values() if leading[j]), dtype=np.intp)


def _supports(design: Floats, responses: Floats, k: int, penalty: float) -> Flags:
    (rows, d), draws = design.shape, len(responses)
    supports = np.zeros((draws, d), dtype=bool)
    if penalty:
        k = int(min(k, np.einsum("ij,ij->i", responses, responses).max() / max(penalty, 1e-200)))
    tall = rows == d and (d + 2) ** 3 < _MAX_TABLE_ENTRIES
    if tall and np.linalg.svd(design, compute_uv=False)[-1] > _WELL_CONDITIONED:
        root = np.linalg.inv(design)
        given = root @ root.T, responses @ root.T
        tables, vectors = np.empty((d + 1, d, d)), np.empty((d + 2, l0_loops.VECTORS, d))
        work = np.empty((d + 1, 2, d), np.int64), np.empty((d + 1, 2), np.int64), np.empty(d + 1)
        done = l0_loops.drop_columns(*given, k, penalty, _MAX_STEPS, tables, vectors, *work, supports)
    else:
        # The step limit ends a search long before it needs more tables than these.
        depth = min(k, max(_MAX_TABLE_ENTRIES // (d * rows), 4)) + 1
        tables = np.empty((depth, d + 1, rows))
        tables[0, :d] = design.T
        path, losses = np.empty(depth, np.int64), np.empty(depth)
        done = l0_loops.add_columns(responses, depth - 1, penalty, _MAX_STEPS, tables, path, losses, supports)
    if not done:
        raise InputError(f"there are too many supports to search among {d} columns; try a larger tau or smaller k")
    return supports


def _regress(design: Floats, responses: Floats, supports: Flags) -> Floats:
    """Least squares on each draw's support, with the draws of one size stacked."""
    solved, sizes = np.zeros(supports.shape), supports.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]):
        same = np.flatnonzero(sizes == size)
        for draws in np.array_split(same, 1 + len(same) * size * len(design) // 2**22):
            columns = np.nonzero(supports[draws])[1].reshape(-1, size)
            stacked = np.concatenate([design.T[columns], responses[draws, None]], axis=1)
            triangle = np.asarray(np.linalg.qr(stacked.transpose(0, 2, 1), mode="r"))[:, :size]
            solved[draws[:, None], columns] = np.linalg.solve(triangle[..., :size], triangle[..., size:])[..., 0]
    return solved
