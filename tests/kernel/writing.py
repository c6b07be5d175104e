"""Certificates written by hand."""

import pytest

from certify.kernel.certificates import Library
from certify.kernel.errors import Rejected


def heading(claim, given, let, verdict):
    return {"format": 1, "claim": claim, "given": list(given), "let": list(let), "verdict": verdict}


def proof(claim, *steps, given=(), let=(), law=None, values=None, **fields):
    instance = {"values": values or {}, "law": law or {}}
    return heading(claim, given, let, "proved") | {"proof": list(steps), "instance": instance} | fields


def witness(claim, values, given=(), let=(), law=None, verdict="refuted"):
    return heading(claim, given, let, verdict) | {"witness": {"values": values, "law": law or {}}}


def have(claim, *steps):
    return {"rule": "have", "claim": claim, "steps": list(steps)}


def axiom(name, *lines, **values):
    return {"rule": "axiom", "name": name, "from": list(lines), "with": values}


def part(line, index):
    return {"rule": "part", "of": line, "index": index}


def added(*lines, weights=()):
    weights = weights or ["1"] * len(lines)
    return {"rule": "combine", "sum": [{"weight": w, "from": [at]} for w, at in zip(weights, lines, strict=True)]}


def verdict(certificate, *lemmas):
    return Library(lemmas).check(certificate).verdict


def rejected(certificate, why, *lemmas):
    with pytest.raises(Rejected, match=why):
        verdict(certificate, *lemmas)
