"""Every operation's floats against the reference interpreter, and each estimator's solvers against the kernel."""

from random import Random

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from certify.kernel.definedness import defined
from certify.kernel.evaluation import Evaluator
from certify.kernel.notation import parse
from certify.kernel.operations import ESTIMATORS, LAWS, OPERATIONS
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE
from certify.kernel.values import Undecided
from certify.theories.conversions import as_float
from certify.theories.floats import Batch
from certify.theories.records import LAW_RECORDS, SOLVERS, TREATMENTS
from certify.theories.solving import minimiser, minimisers

from .generating import NAMES, line
from .models import draw
from .reference import Model


def test_every_record_has_its_twin():
    assert TREATMENTS.keys() <= OPERATIONS.keys() and LAW_RECORDS.keys() == LAWS and SOLVERS.keys() == ESTIMATORS


def test_floats_agree_with_the_reference():
    rng, compared = Random(0), 0
    for _ in range(600):
        values = {var: draw(rng, var.sort.kind, Model({}).shape(var.sort)) for var in NAMES.values()}
        term, model = parse(line(rng, rng.choice("RRVM"), 2), NAMES), Model(values)
        arrays = {
            var: np.array([[at in value for at in (1, 2)]] if var.sort.kind == "subset" else [value * 1.0])
            for var, value in values.items()
        }
        try:
            if model.holds(defined(term)):
                assert np.allclose(Batch(arrays).value(term)[0], model.value(term), atol=1e-6), (term, values)
                compared += 1
        except Undecided:
            pass
    assert compared > 450


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.parametrize("last", ["3", "sqrt(2)"])
def test_an_estimator_is_solved_exactly_and_in_floats(name, last):
    text = f"{name}(b, X, [1, -2, {last}]{', 1' * (name != 'least_squares')})"
    statement = Statement.read(text, (), ["b: vector(2)", "X: matrix(3, 2)"])
    predicate, b, X = statement.conclusion, statement.names["b"], statement.names["X"]
    design = [[1, 2], [0, -3], [4, 1]]
    evaluator = Evaluator({X: fmpq_mat([list(map(fmpq, row)) for row in design])})
    solution = minimiser(predicate, evaluator)
    assert evaluator.where({b: solution}).value(predicate) is TRUE
    assert np.allclose(minimisers(predicate, Batch({X: np.array([design], float)})), list(map(as_float, solution)))
