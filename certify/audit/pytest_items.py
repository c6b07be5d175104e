"""Each claim of a theorem module as a pytest test, under its id."""

import doctest
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from certify.audit.certifier import Certifier
from certify.audit.records import ClaimRecord, ResultRecord
from certify.audit.runner import Run, audit
from certify.audit.suite import Mistake, Selection, Suites
from certify.audit.verdicts import Judged


class _Session:
    """A result is audited once for all its tests, so that its lines share their instances and solves."""

    def __init__(self) -> None:
        self.certifier = Certifier(Suites())
        self._audited: dict[ResultRecord, dict[ClaimRecord, Judged]] = {}

    def judged(self, claim: ClaimRecord) -> Judged:
        if claim.result not in self._audited:
            selection = Selection(self.certifier.suites, {claim.result: list(claim.result.claims.values())})
            self._audited[claim.result] = audit(selection, Run(steered=True), self.certifier).results[0].judged
        return self._audited[claim.result][claim]


_SESSION = pytest.StashKey[_Session]()


def tests_of(module: pytest.File) -> Iterator[pytest.Item]:
    file = module.path.resolve()
    suite = module.config.stash.setdefault(_SESSION, _Session()).certifier.suites.at(file.parent)
    for result in suite.load(file):
        for claim in result.claims.values():
            yield ClaimTest.from_parent(module, name=claim.id, claim=claim)
    if (loaded := suite.modules.get(file)) and ">>>" in (loaded.__doc__ or ""):
        yield ExampleTest.from_parent(module, name="doctest", module=loaded)
    if file in suite.mistakes:  # a failing test, since an error in collection would stop the other modules
        yield ImportTest.from_parent(module, name="import", mistake=suite.mistakes[file])


class ExampleTest(pytest.Item):
    """The examples in a module's docstring, which see the module's names."""

    def __init__(self, *, module: ModuleType, **options: Any) -> None:
        super().__init__(**options)
        self.module = module

    def runtest(self) -> None:
        text, names = self.module.__doc__ or "", dict(vars(self.module))
        examples = doctest.DocTestParser().get_doctest(text, names, self.path.name, str(self.path), 0)
        said: list[str] = []
        if doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(examples, out=said.append).failed:
            pytest.fail("".join(said), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"the examples of {self.path.name}"


class ImportTest(pytest.Item):
    def __init__(self, *, mistake: Mistake, **options: Any) -> None:
        super().__init__(**options)
        self.mistake = mistake

    def runtest(self) -> None:
        pytest.fail(str(self.mistake), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.mistake.place.line - 1, f"importing {self.path.name}"


class ClaimTest(pytest.Item):
    """Passes if the claim holds, or fails just as its module records. One that is undecided is skipped."""

    def __init__(self, *, claim: ClaimRecord, **options: Any) -> None:
        super().__init__(**options)
        self.claim = claim

    def runtest(self) -> None:
        judged = self.config.stash[_SESSION].judged(self.claim)
        self.user_properties.append(("verdict", judged.verdict))
        if trouble := judged.settled.mistake or judged.trouble:
            pytest.fail(f"{self.claim.place}: {self.claim.id}: {trouble}{_counterexample(judged)}", pytrace=False)
        if judged.verdict in ("unknown", "cited"):
            pytest.skip(f"{self.claim.id} is {judged.verdict}" + (f": {judged.reason}" if judged.reason else ""))
        if judged.verdict == "tested" and self.claim.proof:
            self.warn(pytest.PytestWarning(f"{self.claim.id} is tested, but not proved: {judged.reason}"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.place.line - 1, f"{self.claim.id} ({self.claim.role})"


def _counterexample(judged: Judged) -> str:
    witness = (judged.settled.certificate or {}).get("witness", {})
    lines = [f"{name} ~ {text}" for name, text in witness.get("law", {}).items()]
    lines += [f"{name} = {text}" for name, text in witness.get("values", {}).items()]
    if sides := judged.sides:
        lines.append(f"{sides.left} {sides.relation} {sides.right}")
    if judged.settled.checked and judged.settled.checked.reason:
        lines.append(judged.settled.checked.reason)
    return "".join(f"\n  {line}" for line in lines)
