"""The pytest plugin. It imports nothing more until a theorem module is collected."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

_DECLARES_RESULT = re.compile(rb"^\w+(: *[\w.]+)? *= *(certify\.)?Result\(", re.MULTILINE)
_IMPORTS_CERTIFY = re.compile(rb"^(from|import) certify\b", re.MULTILINE)


class TheoremModule(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        # pytest also makes collectors for the files beside those that it runs, so the import waits until here.
        from certify.audit.collection import tests_of

        return tests_of(self)


def _is_theorem_module(path: Path) -> bool:
    if path.suffix != ".py" or path.name.startswith(("_", "test_", "conftest.")) or path.name.endswith("_test.py"):
        return False
    try:
        source = path.read_bytes()
    except OSError:
        return False
    return b"certify" in source and bool(_IMPORTS_CERTIFY.search(source) and _DECLARES_RESULT.search(source))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    if not _is_theorem_module(file_path):
        return collectors
    # pytest would also import a file that is named on the command line, outside its suite.
    others = [collector for collector in collectors if type(collector) is not pytest.Module]
    return [*others, TheoremModule.from_parent(parent, path=file_path)]
