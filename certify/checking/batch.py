"""Deciding a file of claims, one JSON object a line."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from certify.checking.decide import check
from certify.checking.decision import Record
from certify.faults import describe_fault
from certify.kernel.errors import InputError
from certify.verification import strict_json
from certify.workers import Workers

MAX_BYTES = 64 * 2**20
_LISTS = ("given", "let", "hints")
_KEYS = (*_LISTS, "macros")


class Line(NamedTuple):
    number: int
    id: Any  # as it stands in the file, or else the line's number
    arguments: dict[str, Any]  # for `check`
    error: str = ""  # why it cannot be read


class Answer(NamedTuple):
    line: Line
    record: Record  # a line with no verdict has an `error`
    accident: bool = False  # the fault is certify's


def read_claims(path: Path) -> list[Line]:
    """Raises InputError unless some line holds a claim."""
    lines = [_line(number, text) for number, text in _numbered(path)]
    if all(line.error for line in lines):
        raise InputError(complaint(path, [_failed(line, line.error) for line in lines]) or f"{path} holds no claim")
    return lines


def decide_all(lines: Sequence[Line], jobs: int | None, macros: str = "", **options: Any) -> Iterator[Answer]:
    """The answers, in the order in which they are found. `macros` go before each line's own."""
    lines = [
        line._replace(arguments=line.arguments | {"macros": f"{macros}\n{line.arguments.get('macros')}"})
        for line in lines
    ]
    lost = partial(_failed, error="it ended each process that worked on it", accident=True)
    with Workers(jobs, alone_seconds=0 if jobs else 0.5) as workers:
        for _, answer in workers.run(partial(_answer, options), lines, lost):
            yield answer


def _answer(options: dict[str, Any], line: Line) -> Answer:
    if line.error:
        return _failed(line, line.error)
    try:
        decision = check(**line.arguments, **options)
        return Answer(line, {"id": line.id, **decision.to_json()}, decision.spoilt)
    except InputError as error:
        return _failed(line, str(error))
    except Exception as error:
        return _failed(line, describe_fault(error), accident=True)


def _failed(line: Line, error: str, accident: bool = False) -> Answer:
    return Answer(line, {"id": line.id, "verdict": None, "error": error}, accident)


def complaint(path: Path, answers: Sequence[Answer]) -> str:
    """Names the lines that could not be read, or met with an accident."""
    faults = [
        f"line {line.number}: {record.get('error') or record['reason']}"
        for line, record, accident in answers
        if accident or not record["verdict"]
    ]
    more = [f"and {len(faults) - 3} more lines"] * (len(faults) > 3)
    return f"{path}, " + "\n".join(faults[:3] + more) if faults else ""


def _numbered(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            text = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MiB")
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _line(number: int, text: str) -> Line:
    try:
        record = strict_json(text)
    except ValueError as error:
        return Line(number, number, {}, f"expected one JSON object on each line ({getattr(error, 'msg', error)})")
    name = record.get("id", number) if isinstance(record, dict) else number
    if not isinstance(record, dict) or not isinstance(record.get("claim"), str):
        return Line(number, name, {}, 'expected an object with a "claim" that is text')
    try:
        _refuse_misspelt(record)
        macros = {"macros": "\n".join(_texts(record, "macros"))}
        return Line(number, name, {"claim": record["claim"]} | {key: _texts(record, key) for key in _LISTS} | macros)
    except InputError as error:
        return Line(number, name, {}, str(error))


def _refuse_misspelt(record: dict[str, Any]) -> None:
    """Other keys are ignored, but a claim that lost its hypotheses to a slip would be refuted."""
    for key in record.keys() - _KEYS:
        for meant in _KEYS:
            if meant not in record and key.strip().lower().removesuffix("s") == meant.removesuffix("s"):
                raise InputError(f'the key "{key}" should be "{meant}"')


def _texts(record: dict[str, Any], key: str) -> list[str]:
    value = record.get(key)
    listed = [] if value in (None, "") else [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise InputError(f'"{key}" must be a list of texts')
    return listed
