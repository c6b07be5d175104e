"""Functions of matrices."""

import numpy as np

from certify.kernel.definedness import own_condition
from certify.kernel.terms import ZERO, Term, conjunction, make
from certify.theories.records import Look, declare


def _by_eigenvalue(psd: Term) -> Term:
    smallest = make("lambda_min", *psd.args)
    return conjunction([own_condition(smallest), make("le", ZERO, smallest)])


declare("rank", floats=lambda A: np.asarray(np.linalg.matrix_rank(A, rtol=1e-10), dtype=float))
declare("pinv", Look("raised", "+"), lambda A: np.linalg.pinv(A, rtol=1e-10))
declare("inv", Look("raised", "−1"))
declare("proj", floats=lambda A: A @ np.linalg.pinv(A, rtol=1e-10))
declare("lambda_min", Look("call", "lambda_min"), lambda G: np.linalg.eigvalsh(G)[..., 0])
declare("lambda_max", Look("call", "lambda_max"))
declare("trace", Look("call", "tr"), lambda G: np.einsum("...ii->...", G))
declare("psd", Look("postfix", "⪰ 0"), instead=_by_eigenvalue)
declare("opnorm", Look("fenced", "", "‖‖", "op"))
declare("frobenius", Look("fenced", "", "‖‖", "F"), lambda A: np.sqrt(np.einsum("...ij,...ij->...", A, A)))
