"""The errata and the table of constants in docs/ are what the suite gives now."""

from pathlib import Path

import pytest

from certify.audit.certifier import Certifier
from certify.audit.runner import Run, audit
from certify.audit.suite import select
from certify.views import markdown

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
