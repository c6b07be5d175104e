"""The pytest plugin. It imports nothing more until a theorem module is collected."""

import re
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import pytest

_IMPORTS_CERTIFY = re.compile(rb"^(from|import) certify\b", re.MULTILINE)


class TheoremModule(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        # pytest also makes collectors for the files beside those that it runs, so the import waits until here.
        from certify.audit.pytest_items import tests_of

        return tests_of(self)


def _is_theorem_module(path: Path) -> bool:
    with suppress(OSError):
        # Another project's `Result` is not ours, and such a project should pay for no import.
        if path.suffix == ".py" and not path.name.startswith("test_") and _IMPORTS_CERTIFY.search(path.read_bytes()):
            from certify.audit.discovery import declared_results

            return bool(declared_results(path))
    return False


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
