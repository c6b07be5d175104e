"""Certificates that a release wrote must be accepted by every later one. Never write these files again."""

from pathlib import Path

import pytest

from certify.verification import verify

RELEASED = sorted((Path(__file__).parent / "cases").glob("format_*/*.json"))


def test_there_are_certificates_of_every_kind_and_verdict():
    statements = [one.statement for one in verify(RELEASED)]
    assert {statement["kind"] for statement in statements} == {"claim", "design", "fit"}
    assert {statement.get("verdict") for statement in statements} >= {"proved", "refuted", "ill-formed", "vacuous"}


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_released_certificate_is_accepted(file):
    assert [one.failure for one in verify([file])] == [""]
