"""Proving the library's lemmas, and storing their certificates: python -m certify.prove.refreshing [TOPIC ...]"""

import json
import sys

from certify import files
from certify.kernel.certificates import Certificate, Library, statement_of
from certify.kernel.errors import Rejected
from certify.kernel.meter import Budget
from certify.kernel.statement import Statement
from certify.prove.certifying import proof_certificate
from certify.prove.derivation import Unproved
from certify.prove.library import FOLDER, LEMMAS, SHELVES, TOPICS, certificates, stored_on


def refresh(budget: Budget, topics: tuple[str, ...] = TOPICS, force: bool = False) -> dict[str, str]:
    """Prove the lemmas whose certificates are missing or stale, and store them. Returns why any failed."""

    failures = {}
    judge = Library(certificates())
    for topic in topics:
        stored, kept = stored_on(topic), {}
        for lemma in SHELVES[topic]:
            statement, certificate = statement_of(lemma.citation), stored.get(lemma.name, {})
            try:
                if force or not _proves(judge, certificate, statement):
                    later = list(LEMMAS)[list(LEMMAS).index(lemma.name) :]
                    certificate = proof_certificate(
                        statement, lemma.proof, instance=lemma.instance, budget=budget, withheld=later
                    )
                    judge.check(certificate)
                judge.add(certificate)
                kept[lemma.name] = certificate
            except (Unproved, Rejected) as error:
                failures[lemma.name] = str(error)
        if list(kept.items()) != list(stored.items()):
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


if __name__ == "__main__":
    failed = refresh(Budget(), tuple(sys.argv[1:]) or TOPICS)
    sys.exit("\n".join(f"{name}: {why}" for name, why in failed.items()) or None)
