"""What untrusted code knows of an operation, a law or an estimator. The kernel's record says what it means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb, fmpq, fmpq_mat
from numpy.typing import NDArray

from certify.kernel.terms import Term
from certify.kernel.values import Scalar

Array = NDArray[Any]
TOLERANCE = 1e-9


class Look(NamedTuple):
    """How an operation is typeset. The symbol of a `call` or a `law` is spelled like a variable's name."""

    shape: Literal[
        "call", "fenced", "raised", "lowered", "law", "root", "postfix", "stacked", "operand", "perpendicular"
    ]
    symbol: str = ""
    brackets: str = "()"
    below: str = ""  # below the closing bracket, or the first parameter of a law


@dataclass(frozen=True)
class Treatment:
    """Without `in_batch` or `instead`, a defined operation is computed by its definition."""

    look: Look | None = None  # by default its name and its operands
    in_batch: Callable[[Any, Term], Array] | None = None  # its value in floats, given a Batch
    instead: Callable[[Term], Term] | None = None  # an equivalent term that floats can compute
    margin: Callable[[Any, Any], arb] | None = None  # a bolder ball than the kernel's, for searching


@dataclass(frozen=True)
class Law:
    proxy: Callable[[Term], Term]  # noise of this variance proxy meets the hypothesis
    forces: str | None = None  # the one noise that meets it, where there is no choice


@dataclass(frozen=True)
class Estimator:
    """Its solvers take the design, the response, and the predicate's parameter if it has one."""

    title: str
    exactly: Callable[..., Sequence[fmpq]]
    in_floats: Callable[..., Array]
    # In the notation, with `level` for the parameter, `score` for XᵀY and `length` for the columns' squared norms.
    if_orthogonal: str = "pinv(X) @ Y"
    linear: bool = False  # in the response
    tries_subsets: bool = False  # so its time is exponential in the columns
    iterative: bool = False  # so its floats are less accurate
    # On a fixed support with fixed signs, it is the least-squares fit less a multiple of `pull`. This gives that
    # multiple from the design, the parameter, the fit's signed sum and the pull's.
    shrinkage: Callable[[fmpq_mat, Scalar, Scalar, Scalar], Scalar] | None = None


TREATMENTS: dict[str, Treatment] = {}
LAW_RECORDS: dict[str, Law] = {}
SOLVERS: dict[str, Estimator] = {}
Sampler = Callable[[np.random.Generator, int, int], Array]
SAMPLERS: dict[str, Sampler] = {}  # so many draws of a centred vector of a size, with variance proxy 1


def declare(name: str, look: Look | None = None, floats: Callable[..., Any] | None = None, **fields: Any) -> None:
    """`floats` is a function of the operands' values. An operation that needs more than those gives `in_batch`."""
    if floats:
        fields["in_batch"] = lambda batch, term: np.asarray(floats(*map(batch.value, term.args)))
    TREATMENTS[name] = Treatment(look, **fields)
