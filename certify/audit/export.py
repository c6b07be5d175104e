"""Writing out a run's certificates, one file for each claim."""

import re
from pathlib import Path

from certify import files
from certify.audit import store
from certify.audit.verdicts import Audit
from certify.kernel.errors import InputError


def export(audit: Audit, folder: Path) -> int:
    """Each file holds the proofs of the claims that it cites, so it can be verified alone. Returns their number."""
    if folder.resolve() in {store.path_of(audited.result).parent for audited in audit.results}:
        raise InputError(f"{folder} holds the suite's stored certificates, which `certify prove` writes; name another")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    certified = [judged for judged in audit.everything() if judged.settled.certificate and not judged.contradicted]
    for judged in certified:
        lemmas = [audit.certifier.settle(cited).certificate for cited in audit.certifier.rests_on(judged.claim)]
        certificate = {**(judged.settled.certificate or {}), "id": judged.claim.id}
        if lemmas:
            certificate["lemmas"] = [*certificate.get("lemmas", ()), *lemmas]
        files.write_certificate(folder / re.sub(r"[^\w.]", "-", f"{judged.claim.id}.json"), certificate)
    return len(certified)
