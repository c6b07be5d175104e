"""Matching another solver's coefficients to the columns of a table."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from flint import fmpq

from certify.fitting import printed
from certify.kernel.errors import InputError
from certify.kernel.optimality.loss import Sparse, dot, sparse
from certify.kernel.rationals import as_rational, quoted
from certify.tables.table import Table

_INTERCEPT_NAMES = {"intercept", "(intercept)", "const", "constant", "_cons"}


class Answer(NamedTuple):
    """`reading` says how the numbers were read, where they can be read in more than one way."""

    slopes: Sparse
    intercept: fmpq | None
    reading: tuple[str, ...] = ()
    in_table_units: bool = False  # though the model's predictors are scaled


def readings(source: Any, table: Table) -> list[Answer]:
    """The ways to read the coefficients, the plainest first. Each is in the units of the model."""
    try:
        is_file = isinstance(source, str | os.PathLike)
        names, cells = printed.of_file(Path(source), set(table.names)) if is_file else printed.of_object(source)
        values = [as_rational(cell, f"entry {position}") for position, cell in enumerate(cells, 1)]
        if names is not None:
            answers = [_by_name(names, values, table)]
        else:
            answers = _in_order(values, table.d)
            if is_file and cells[0] == "0":
                skipped = ("the 0 in the first line is pandas' header",)
                answers += [answer._replace(reading=skipped) for answer in _in_order(values[1:], table.d)]
            if not answers:
                raise InputError(f"expected {table.d} numbers, or an intercept and then those, but found {len(values)}")
    except InputError as error:
        raise InputError(f"--coefficients: {error}") from None
    if table.model == "as given":
        if answers[0].intercept:
            raise InputError("--coefficients holds an intercept, but the model has none; add --intercept")
        return [answers[0]._replace(intercept=None)]
    if table.model == "centred":
        return [_constant_as_intercept(answer, table) for answer in answers]
    scaled = [answer._replace(reading=(*answer.reading, "in standardized units")) for answer in answers]
    return scaled + [_from_table_units(answer, table) for answer in answers]


def _in_order(values: list[fmpq], d: int) -> list[Answer]:
    if len(values) == d:
        return [Answer(sparse(values), None)]
    return [Answer(sparse(values[1:]), values[0])] if len(values) == d + 1 else []


def _by_name(names: list[str], values: list[fmpq], table: Table) -> Answer:
    """A predictor that is left out is 0."""
    places = {name: j for j, name in enumerate(table.names)}
    if any(name not in places and name.lower() not in _INTERCEPT_NAMES for name in names):
        places = _other_spellings(table, names) | places
    found: dict[int | None, fmpq] = {}
    for name, value in zip(names, values, strict=True):
        if name not in places and name.lower() not in _INTERCEPT_NAMES:
            advice = "use the table's names, or one bare number a line"
            for factor in {factor for factor, _ in table.levels if name.removeprefix("C(").startswith(factor)}:
                coded = ", ".join(quoted(word) for one, word in table.levels if one == factor)
                advice = f"{quoted(factor)} has columns here for {coded}, so refit against the level that is left"
            raise InputError(f"{quoted(name)} is not a predictor; {advice}")
        place = places.get(name)
        # Given model.matrix's column of ones, glmnet lists a second intercept, which is 0.
        if place in found and (place is not None or (value and found[place])):
            raise InputError(f"{quoted(name)} is given twice")
        found[place] = found.get(place, 0) + value
    return Answer({j: value for j, value in found.items() if j is not None and value}, found.get(None))


def _other_spellings(table: Table, given: list[str]) -> dict[str, int]:
    """What R, pandas and statsmodels call the columns. A spelling that fits two columns names neither."""
    levels = {factor + word: (factor, word) for factor, word in table.levels}
    pairs: set[tuple[str, int]] = set()
    for j, name in enumerate(table.names):
        spellings = [re.sub(r"[^\w.]", ".", name), f"`{name}`", f"Q('{name}')", f'Q("{name}")']
        spellings += [f"X{spellings[0]}", f"{name}TRUE", f"{name}[T.True]"]
        if name in levels:
            factor, word = levels[name]
            spellings += [f"{factor}_{word}", f"{factor}[T.{word}]", f"C({factor})[T.{word}]", f"{factor}[{word}]"]
        pairs |= {(spelling, j) for spelling in spellings}
    counts = Counter(spelling for spelling, _ in pairs)
    found = {spelling: j for spelling, j in pairs if counts[spelling] == 1}
    # A matrix without names gets V1, V2, … from glmnet and x1, x2, … from statsmodels.
    slopes = [name for name in given if name.lower() not in _INTERCEPT_NAMES]
    if any(slopes == [f"{letter}{j + 1}" for j in range(table.d)] for letter in "Vx"):
        return {name: j for j, name in enumerate(slopes)}
    return found


def _constant_as_intercept(answer: Answer, table: Table) -> Answer:
    """statsmodels fits its intercept as the coefficient of a column of ones."""
    for j, value in answer.slopes.items():
        column = table.predictors[j]
        if column.mean and column.is_constant:
            slopes = {other: slope for other, slope in answer.slopes.items() if other != j}
            reading = (*answer.reading, f"the constant column {column.name} is the intercept")
            answer = Answer(slopes, (answer.intercept or 0) + value * column.mean, reading)
    return answer


def _from_table_units(answer: Answer, table: Table) -> Answer:
    columns = table.predictors
    shift = dot(answer.slopes, [columns[j].mean for j in answer.slopes])
    slopes = {j: value / columns[j].scale for j, value in answer.slopes.items()}
    intercept = None if answer.intercept is None else answer.intercept + shift
    return Answer(slopes, intercept, (*answer.reading, "in the table's units, as glmnet reports them"), True)
