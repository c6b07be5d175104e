"""Tying an answer to its question. The kernel checks a certificate, whichever statement it is about."""

from collections.abc import Sequence

from certify.kernel.certificates import Certificate, Checked, Library
from certify.kernel.errors import InputError, Rejected
from certify.kernel.fields import field, texts
from certify.kernel.statement import Statement


def answers(certificate: Certificate, claim: str, given: Sequence[str], let: Sequence[str]) -> bool:
    """Whether the certificate is about this statement. A statement whose shapes do not fit has only its text."""
    try:
        stated = field(certificate, "claim", str), tuple(texts(certificate, "given")), tuple(texts(certificate, "let"))
        if stated == (claim, tuple(given), tuple(let)):
            return True
        return Statement.read(*stated).same_as(Statement.read(claim, given, let))
    except (Rejected, InputError):
        return False


def accept(certificate: Certificate, claim: str, given: Sequence[str], let: Sequence[str], library: Library) -> Checked:
    """The kernel's verdict on this statement. Raises Rejected if the certificate is wrong, or about another."""
    if not answers(certificate, claim, given, let):
        raise Rejected("it is about another statement")
    return library.check(certificate)


def standing_alone(certificate: Certificate, judge: Library) -> Certificate:
    """With the certificate of every lemma that it rests on."""
    lemmas = [certificate]
    for citing in lemmas:
        for citation in citing.get("cites", {}).values():
            if not any((lemma := judge.find(citation)[0]) is other for other in lemmas):
                lemmas.append(lemma)
    return certificate | ({"lemmas": lemmas[1:]} if lemmas[1:] else {})
