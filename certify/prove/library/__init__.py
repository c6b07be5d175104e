"""General lemmas that any outline may cite. None is trusted: each has a stored certificate."""

import json
from functools import cache
from importlib import import_module
from pathlib import Path

from certify.kernel.certificates import Certificate, Library, statement_of
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget
from certify.kernel.statement import Statement

TOPICS = ("elementary", "geometry", "concentration", "maxima", "correlations", "counting", "independence", "integrals")
FOLDER = Path(__file__).with_name("certificates")
SHELVES = {topic: import_module(f"{__name__}.{topic}").LEMMAS for topic in TOPICS}
LEMMAS = {lemma.name: lemma for shelf in SHELVES.values() for lemma in shelf}


def _stored(topic: str) -> dict[str, Certificate]:
    path = FOLDER / f"{topic}.json"
    return json.loads(path.read_text(encoding="utf-8"))["certificates"] if path.exists() else {}


@cache
def certificates() -> list[Certificate]:
    return [certificate for topic in TOPICS for certificate in _stored(topic).values()]


def refresh(budget: Budget, topics: tuple[str, ...] = TOPICS, force: bool = False) -> dict[str, str]:
    """Prove the lemmas whose certificates are missing or stale, and store them. Returns why any failed."""
    from certify import files
    from certify.prove.certifying import proof_certificate
    from certify.prove.derivation import Unproved

    failures = {}
    judge = Library(certificates())
    for topic in topics:
        stored, kept = _stored(topic), {}
        for lemma in SHELVES[topic]:
            statement, certificate = statement_of(lemma.citation), stored.get(lemma.name, {})
            try:
                if force or not _proves(judge, certificate, statement):
                    certificate = proof_certificate(statement, lemma.proof, instance=lemma.instance, budget=budget)
                    judge.check(certificate)
                judge.add(certificate)
                kept[lemma.name] = certificate
            except (Unproved, Rejected) as error:
                failures[lemma.name] = str(error)
        if kept != stored:
            lines = ",\n".join(f"{json.dumps(k)}:{json.dumps(v, separators=(',', ':'))}" for k, v in kept.items())
            text = f'{{"format":1,"kind":"claims","certificates":{{\n{lines}\n}}}}\n'
            files.write(FOLDER / f"{topic}.json", text, files.STORED_CERTIFICATES)
    certificates.cache_clear()
    return failures


def _proves(judge: Library, certificate: Certificate, statement: Statement) -> bool:
    try:
        proved = judge.check(certificate).statement
    except Rejected:
        return False
    return proved is not None and proved.same_as(statement)
