"""Vectors and subsets. In floats, a subset is a vector of Booleans."""

from typing import Any

import numpy as np

from certify.kernel.terms import Term
from certify.theories.records import TOLERANCE, Array, Look, declare


def _largest_entry(batch: Any, term: Term) -> Array:
    (array,) = term.args
    return np.asarray(np.abs(batch.value(array)).max(axis=tuple(range(-len(array.sort.dims), 0))))


def _dot(u: Array, v: Array) -> Any:
    return np.einsum("...i,...i->...", u, v)


declare("zeros", Look("lowered", "𝟎"), lambda size: np.zeros((1, int(size[0]))))
declare("ones", Look("lowered", "𝟏"), lambda size: np.ones((1, int(size[0]))))
declare("eye", Look("lowered", "I"), lambda size: np.eye(int(size[0]))[None])
declare("position", Look("operand"), lambda place, _: place)
declare("unit", Look("lowered", "e"), in_batch=lambda batch, term: batch.marked(term.args[0]).astype(float))
declare("diag", floats=lambda members: members[..., None] * np.eye(members.shape[-1]))
declare("dot", Look("fenced", brackets="⟨⟩"), _dot)
declare("norm0", Look("fenced", "", "‖‖", "0"), lambda v: (np.abs(v) > TOLERANCE).sum(-1).astype(float))
declare("norm1", Look("fenced", "", "‖‖", "1"), lambda v: np.einsum("...i->...", np.abs(v)))
declare("norm2", Look("fenced", "", "‖‖", "2"), lambda v: np.sqrt(_dot(v, v)))
declare("norminf", Look("fenced", "", "‖‖", "∞"), in_batch=_largest_entry)
declare("card", Look("fenced", brackets="||"), lambda members: members.sum(-1).astype(float))
declare("support", Look("call", "supp"), lambda v: np.abs(v) > TOLERANCE)
