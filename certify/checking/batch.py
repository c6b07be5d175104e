"""Reading a file of claims, one JSON object a line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from certify.checking.decide import read_statement
from certify.kernel.errors import InputError, ShapeError
from certify.verification import strict_json

MAX_BYTES = 64 * 2**20


class Line(NamedTuple):
    number: int
    id: Any  # as it stands in the file, or else the line's number
    claim: str = ""
    given: Sequence[str] = ()
    let: Sequence[str] = ()
    fault: str = ""  # why it cannot be read


def read_claims(path: Path) -> list[Line]:
    """Raises InputError unless some line holds a claim."""
    lines = [_line(number, text) for number, text in _numbered(path)]
    if all(line.fault for line in lines):
        raise InputError(fault_message(path, lines) or f"{path} holds no claim")
    return lines


def fault_message(path: Path, lines: Sequence[Line]) -> str:
    faults = [f"line {line.number}: {line.fault}" for line in lines if line.fault]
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
        return Line(number, number, fault=f"expected one JSON object on each line ({getattr(error, 'msg', error)})")
    name = record.get("id", number) if isinstance(record, dict) else number
    if not isinstance(record, dict) or not isinstance(record.get("claim"), str):
        return Line(number, name, fault='expected an object with a "claim" that is text')
    try:
        given, let = _texts(record, "given"), _texts(record, "let")
        with suppress(ShapeError):  # that is a verdict, and no fault of the file
            read_statement(record["claim"], given, let)
    except InputError as error:
        return Line(number, name, fault=str(error))
    return Line(number, name, record["claim"], given, let)


def _texts(record: dict[str, Any], key: str) -> list[str]:
    value = record.get(key)
    listed = [] if value in (None, "") else [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise InputError(f'"{key}" must be a list of texts')
    return listed
