"""The errata, the table of constants and the README's excerpt are what the suite gives now."""

from pathlib import Path

import pytest
from rich.console import Console

from certify.audit.certifier import Certifier
from certify.audit.runner import Run, audit
from certify.audit.suite import select
from certify.views import markdown, terminal

DOCS = Path(__file__).parent.parent / "docs"


@pytest.fixture(scope="module")
def found():
    selection = select()
    return audit(selection, Run(checkers=False), Certifier(selection.suites, stored_only=True))


@pytest.mark.parametrize(
    ("page", "write", "refresh"),
    [
        ("errata.md", markdown.errata, "certify report --markdown docs/errata.md"),
        ("constants.md", markdown.constants, "certify constants --markdown > docs/constants.md"),
    ],
)
def test_the_page_is_current(found, page, write, refresh):
    if (DOCS / page).read_text(encoding="utf-8") != write(found):
        pytest.fail(f"docs/{page} is out of date. Run `certify prove`, and then: {refresh}", pytrace=False)


def test_the_readme_quotes_the_report(found):
    console = Console(width=80, force_terminal=False)
    with console.capture() as capture:
        terminal.show(found, console)
    quoted = (DOCS.parent / "README.md").read_text(encoding="utf-8").split("```text\n")[1].partition("```")[0]
    assert set(quoted.splitlines()) - {line.rstrip() for line in capture.get().splitlines()} == {"..."}
