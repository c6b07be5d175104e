import json
import subprocess
import sys

import pytest

import certify
from certify import verification

X, Y = [[1, 0], [0, 1], [1, 1], [2, -1]], [1, 2, 2, 5]


@pytest.fixture(scope="module")
def text():
    return json.dumps(certify.check("log(1 + x) <= x", "x > -1").certificate)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("certificates")
    (path / "claim.json").write_text(text)
    certify.fit(X, Y, least_squares=True).write_certificate(path / "fit.json")
    certify.design(X, k=1, jobs=1).write_certificate(path / "design.json")
    return path


def test_every_kind_is_checked_without_a_solver(folder):
    script = """
import sys
from certify.cli import main
try:
    main()
finally:
    print(*sorted({name.partition('.')[0] for name in sys.modules}), file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", script, "verify", folder], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "3 accepted, 0 rejected.")
    loaded = set(done.stderr.split())
    assert "flint" in loaded
    assert loaded.isdisjoint({"sympy", "numpy", "scipy", "highspy", "cvxpy", "numba", "pandas", "hypothesis", "z3"})


DAMAGE = {
    "truncated": (lambda text: text[: len(text) // 2], "truncated"),
    "empty": (lambda text: "", "truncated"),
    "not an object": (lambda text: "[1]", "must be an object"),
    "deep": (lambda text: "[" * 100_000, "nested"),
    "repeated key": (lambda text: '{"claim": "1 <= 0", ' + text[1:], "twice"),
    "not a number": (lambda text: '{"x": NaN, ' + text[1:], "NaN"),
    "another claim": (lambda text: text.replace("log(1 + x) <= x", "log(1 + x) <= x/2", 1), "does not reach"),
    "another hypothesis": (lambda text: text.replace("x > -1", "x > -2", 1), "step "),
    "another kind": (lambda text: text.replace('"kind": "claim"', '"kind": "oath"'), "no kind"),
    "no certificates": (lambda text: '{"format": 1, "kind": "claims", "certificates": {}}', "no certificate"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_rejected_and_named(run_certify, tmp_path, text, name):
    damage, cause = DAMAGE[name]
    (tmp_path / "file.json").write_text(damage(text))
    ran = run_certify("verify", tmp_path / "file.json", "--json")
    assert (ran.code, ran.json["accepted"], ran.json["rejected"]) == (1, 0, 1)
    assert cause in ran.json["certificates"][0]["reason"]


def test_an_oversized_file_is_rejected(run_certify, folder, monkeypatch):
    monkeypatch.setattr(verification, "MAX_BYTES", 100)
    ran = run_certify("verify", folder / "claim.json")
    assert ran.code == 1
    assert "larger than" in ran.out


def test_a_path_without_certificates_is_bad_input(run_certify, tmp_path):
    assert run_certify("verify", tmp_path).code == 2
    assert run_certify("verify", tmp_path / "absent.json").code == 2


def test_text_from_the_file_is_escaped(run_certify, tmp_path, text):
    certificate = json.loads(text) | {"given": ["x >\r\n-1"]}
    bundle = {"format": 1, "kind": "claims", "certificates": {"\x1b[2Jname": certificate}}
    (tmp_path / "file.json").write_text(json.dumps(bundle))
    ran = run_certify("verify", tmp_path / "file.json")
    assert ran.code == 0
    assert r"\x1b[2Jname" in ran.out
    assert r"x >\r\n-1" in ran.out


def test_a_lemma_is_found_among_the_stored_certificates(tmp_path, monkeypatch):
    certificate = certify.check("E(Z^2) <= 4*v", "subgaussian(Z, v)", "Z: random real", timeout=60).certificate
    del certificate["lemmas"]
    (file := tmp_path / "file.json").write_text(json.dumps(certificate))
    assert [result.failure for result in verification.verify([file])] == [""]
    monkeypatch.setattr(verification, "STORED", ())
    assert "no certificate" in verification.verify([file])[0].failure
