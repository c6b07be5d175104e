"""A small seeded part of the mutation benchmark."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from certify.audit.suite import default_suite
from certify.workers import Workers


@pytest.fixture(scope="module")
def mutants():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "mutants.py")))


def test_each_slip_changes_one_place(mutants):
    edited = {(kind, "".join(text.split())) for kind, text in mutants.edits("a^2/n <= b + c")}
    assert edited == {
        ("lost square", "a/n<=b+c"),
        ("lost divisor", "a^2<=b+c"),
        ("flipped relation", "a^2/n>=b+c"),
        ("flipped sign", "a^2/n<=b-c"),
    }


def test_the_check_for_a_proof_accepts_a_true_claim(mutants):
    claim = default_suite().result("lemma_10")["bound"]
    assert mutants.is_proved(claim.statement, claim)


def test_mutants_are_caught_and_none_is_proved(mutants):
    with Workers(1) as workers:
        judged = mutants.measure(["lemma_10", "soft_threshold", "theorem_05"], 0, 10, workers)
    assert len(judged) == 10
    assert [mutant for mutant, fate in judged if fate.proved or not fate.caught_by] == []
